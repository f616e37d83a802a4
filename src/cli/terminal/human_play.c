#include "cli/terminal/human_play.h"

#include "cli/episode.h"
#include "cli/format.h"
#include "cli/terminal/default_keys.h"
#include "cli/terminal/keyboard.h"
#include "cli/terminal/screen.h"
#include "common/choices.h"
#include "common/clock.h"

#include <math.h>

#define OTHER_KEYS "p pause   r again   n next   q quit"

enum { SLOWEST_REAL_TIME = 20 /* frames a second */ };

typedef struct human_play {
    const evo_config *config;
    evo_span agent;
    uint32_t episode;
    evo_stepper stepper;
    evo_keyboard keyboard;
    bool waiting;
    double agent_score; /* NaN until it has played this episode */
} human_play;

static void human_play_free(human_play *p) { evo_stepper_free(&p->stepper); }

/* A user's action_for_keys gives an index, which is of no use to controls. */
static bool has_own_keys(const evo_model *model) {
    return model->game->action_for_keys && (model->spec.actions || !model->game->from_user);
}

/* The built-in games are made for lingering keys. In a user's game, each repeat may count. */
static evo_key_timing timing_of(const evo_model *model) {
    if (evo_steps_a_second(model) < SLOWEST_REAL_TIME) return EVO_TURN_BASED;
    return model->game->from_user ? EVO_TAPS : EVO_LINGERING;
}

static evo_status start(human_play *p) {
    const evo_model *model = &p->config->model;
    p->keyboard = (evo_keyboard){.timing = timing_of(model)};
    p->waiting = true;
    p->agent_score = NAN;
    return evo_stepper_start(&p->stepper, model, (evo_span){0},
                             evo_test_episode(p->config, p->episode));
}

static evo_status score_agent(human_play *p) {
    if (!p->agent.size || !isnan(p->agent_score)) return EVO_OK;
    EVO_AUTO(evo_stepper) stepper = {0};
    EVO_TRY(evo_stepper_start(&stepper, &p->config->model, p->agent,
                              evo_test_episode(p->config, p->episode)));
    while (!stepper.over) EVO_TRY(evo_stepper_step(&stepper, NULL));
    p->agent_score = evo_stepper_outcome(&stepper).score;
    return EVO_OK;
}

static evo_status tick(human_play *p, double now) {
    if (p->waiting || p->stepper.over) return EVO_OK;
    unsigned keys = evo_keyboard_read(&p->keyboard, now);
    const evo_model *model = &p->config->model;
    float action[EVO_MAX_CONTROLS] = {0};
    if (has_own_keys(model))
        action[0] = (float)model->game->action_for_keys(&p->stepper.batch, 0,
                                                        keys & ((1U << EVO_FIRST_DIGIT) - 1));
    else
        evo_default_action(&model->spec, keys, action);
    evo_make_legal(&model->spec, p->stepper.batch.observation, model->lanes, action);
    EVO_TRY(evo_stepper_step(&p->stepper, action));
    return p->stepper.over ? score_agent(p) : EVO_OK;
}

static evo_status handle_key(human_play *p, int key) {
    if (evo_keyboard_press(&p->keyboard, key, evo_seconds())) p->waiting = false;
    if (key == 'p') p->waiting = !p->waiting;
    if (key == 'n') p->episode++;
    return key == 'n' || key == 'r' ? start(p) : EVO_OK;
}

static evo_status show(const human_play *p, evo_screen *screen) {
    EVO_AUTO(evo_bytes) status = {0};
    EVO_AUTO(evo_bytes) banner = {0};
    EVO_AUTO(evo_bytes) legend = {0};
    const evo_model *model = &p->config->model;
    if (!has_own_keys(model)) EVO_TRY(evo_default_legend(&model->spec, &legend));
    evo_outcome outcome = evo_stepper_outcome(&p->stepper);
    evo_words score = evo_pretty_score(outcome.score);
    EVO_TRY(evo_bytes_print(&status, "score %s   step %u   episode %u", score.text, outcome.steps,
                            p->episode));
    if (p->stepper.over)
        EVO_TRY(evo_bytes_print(&banner, " %s. You: %s ", evo_ending_of(outcome), score.text));
    else
        EVO_TRY(evo_bytes_print(&banner, "%s",
                                !p->waiting     ? ""
                                : outcome.steps ? " Paused "
                                                : " Press an arrow or space to start "));
    if (!isnan(p->agent_score))
        EVO_TRY(
            evo_bytes_print(&banner, "  The agent: %s ", evo_pretty_score(p->agent_score).text));
    return evo_screen_show(screen, &p->stepper, false,
                           (evo_captions){status.data,
                                          legend.size
                                              ? OTHER_KEYS
                                              : "arrows or wasd   space fire or jump   " OTHER_KEYS,
                                          banner.data, legend.data});
}

static evo_status play_until_quit(human_play *p) {
    EVO_AUTO(evo_screen) screen = {0};
    EVO_TRY(evo_screen_open(&screen));
    double period = 1.0 / evo_steps_a_second(&p->config->model), next = evo_seconds() + period;
    for (;;) {
        EVO_TRY(show(p, &screen));
        int key = evo_screen_key(&screen, next);
        if (key == 'q') return EVO_OK;
        EVO_TRY(handle_key(p, key));
        double now = evo_seconds();
        if (now < next) continue;
        EVO_TRY(tick(p, now));
        next = fmax(next + period, now); /* after a delay, the game does not catch up */
    }
}

evo_status evo_human_play_run(const evo_config *config, evo_span agent, uint32_t episode,
                              cJSON *output) {
    EVO_AUTO(human_play) p = {.config = config, .agent = agent, .episode = episode};
    EVO_TRY(start(&p));
    EVO_TRY(play_until_quit(&p));
    EVO_TRY(score_agent(&p));
    EVO_TRY(
        evo_describe_episode(p.episode, evo_stepper_outcome(&p.stepper), p.stepper.over, output));
    return agent.size ? evo_json_add_number(output, "agent_score", p.agent_score) : EVO_OK;
}
