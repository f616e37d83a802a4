#include "trouble.h"

#include "worker/interface/game.h"
#include "worker/transport/cluster.h"

#include <math.h>
#include <signal.h>
#include <time.h>

enum { NONE, CRAWL, HANG, DIFFER, FAIL, REFUSE, REMARK };
static const char *const TROUBLES[] = {"none", "crawl",  "hang",   "differ",
                                       "fail", "refuse", "remark", NULL};

typedef struct settings {
    double shortest, longest;
    bool slow;
    int trouble, rank;
} settings;

static const evo_setting SETTINGS[] = {
    EVO_REAL(settings, shortest, 0, 0, 10, "seconds an episode"),
    EVO_REAL(settings, longest, 0, 0, 10, "seconds an episode"),
    EVO_BOOL(settings, slow, false, "play one episode at a time"),
    EVO_CHOICE(settings, trouble, NONE, TROUBLES, "what goes wrong"),
    EVO_INT(settings, rank, 1, 0, 1000, "and where"),
    {0},
};

static int trouble_here(const evo_model *model) {
    const settings *given = model->settings;
    return given->rank == evo_cluster_rank() ? given->trouble : NONE;
}

double trouble_score(const evo_episode *episode) {
    double score = ldexp((double)(episode->key >> 11), (int)(episode->key % 40) - 60);
    return episode->opponent ? score + episode->opponent[TROUBLE_OPPONENT_PARAMETERS - 1] : score;
}

double trouble_seconds(const evo_model *model, uint64_t key) {
    const settings *given = model->settings;
    return given->shortest + (given->longest - given->shortest) * evo_uniform(&(evo_random){key});
}

static void rest(double seconds) {
    if (seconds > 0) nanosleep(&(struct timespec){(time_t)seconds, fmod(seconds, 1) * 1e9}, NULL);
}

static evo_status begin(const evo_model *model, double *score, const evo_episode *episode) {
    static bool remarked;
    *score = trouble_score(episode);
    rest(trouble_seconds(model, episode->key));
    switch (trouble_here(model)) {
    case CRAWL: rest(9 * trouble_seconds(model, episode->key)); break;
    case HANG: raise(SIGSTOP); break;
    case DIFFER:
        rest(0.3);
        *score = -1;
        break;
    case FAIL: return evo_fail(EVO_FAILED, "the simulator caught fire");
    case REMARK:
        if (!remarked) evo_notice("the simulator is warm");
        remarked = true;
        break;
    default: break;
    }
    return EVO_OK;
}

static void reset(evo_batch *batch, int lane, const evo_episode *episode) {
    if (batch->status == EVO_OK)
        batch->status = begin(batch->model, (double *)batch->state + lane, episode);
}

static void observe(evo_batch *batch) { (void)batch; }

static unsigned step(evo_batch *batch) {
    EVO_EACH_LANE (lane, batch->live) batch->reward[lane] = 2;
    return batch->live;
}

static void outcome(const evo_batch *batch, int lane, evo_outcome *result) {
    result->score = ((const double *)batch->state)[lane];
}

static evo_status open_game(evo_model *model) {
    if (trouble_here(model) == REFUSE) return evo_fail(EVO_BAD_INPUT, "no simulator on this node");
    model->spec = (evo_game_spec){
        .inputs = 1, .actions = 2, .opponent_parameters = TROUBLE_OPPONENT_PARAMETERS};
    model->state_size = model->lanes * sizeof(double);
    model->slow = ((const settings *)model->settings)->slow;
    return EVO_OK;
}

evo_status trouble_open_from_json(evo_model *model, const cJSON *section) {
    static const evo_game GAME = {.name = "trouble",
                                  .settings = SETTINGS,
                                  .settings_size = sizeof(settings),
                                  .open = open_game,
                                  .reset = reset,
                                  .observe = observe,
                                  .step = step,
                                  .outcome = outcome};
    EVO_TRY(evo_model_init(model, &GAME));
    EVO_TRY(evo_settings_read(SETTINGS, section, "game", (const char *[]){"name", NULL},
                              model->settings));
    return evo_model_open(model);
}
