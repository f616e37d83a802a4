#include "chain.h"

#include "check.h"
#include "play.h"
#include "worker/interface/game.h"

int chain_breaks_at;

float chain_reward(int cell, int action) {
    return action == LEFT ? (cell == 0 ? 0.2F : 0) : (cell == CELLS - 1 ? 1 : -0.05F);
}

int chain_next(int cell, int action) { return action == LEFT ? EVO_MAX(cell - 1, 0) : cell + 1; }

int chain_cell(const float *observation) {
    int cell = 0;
    while (cell < CELLS && observation[cell] == 0) cell++;
    return cell;
}

typedef struct walker {
    int cell, steps;
} walker;

static void reset(evo_batch *batch, int lane, const evo_episode *episode) {
    ((walker *)batch->state)[lane] = (walker){.cell = (int)(episode->key % CELLS)};
}

static void observe(evo_batch *batch) {
    const walker *walkers = batch->state;
    EVO_EACH_LANE (lane, batch->live)
        for (int i = 0; i < CELLS; i++)
            batch->observation[i * batch->model->lanes + lane] = i != walkers[lane].cell ? 0
                                                                 : i == CELLS - 1        ? 0.5F
                                                                                         : 1;
}

static unsigned step(evo_batch *batch) {
    unsigned ended = 0;
    EVO_EACH_LANE (lane, batch->live) {
        walker *w = (walker *)batch->state + lane;
        batch->reward[lane] = chain_reward(w->cell, (int)batch->action[lane]);
        w->cell = chain_next(w->cell, (int)batch->action[lane]);
        w->steps++;
        if (w->cell == CELLS || w->steps == TIME_LIMIT || w->steps == chain_breaks_at)
            ended |= 1U << lane;
    }
    return ended;
}

static void outcome(const evo_batch *batch, int lane, evo_outcome *result) {
    const walker *w = (const walker *)batch->state + lane;
    result->flags = w->steps == chain_breaks_at ? EVO_BROKEN : w->cell < CELLS ? EVO_TRUNCATED : 0;
}

static evo_status open_chain(evo_model *model) {
    model->spec = (evo_game_spec){.inputs = CELLS, .actions = 2};
    model->state_size = model->lanes * sizeof(walker);
    return EVO_OK;
}

evo_status chain_load(chain_run *run, const evo_state *state) {
    evo_method_dqn.destroy(run->dqn);
    void *self = NULL;
    evo_status status = evo_method_dqn.create(&run->context, state, &self);
    run->dqn = self;
    return status;
}

void chain_start(chain_run *run, const char *settings) {
    static const evo_setting NONE[] = {{0}};
    static const evo_game GAME = {.name = "chain",
                                  .settings = NONE,
                                  .open = open_chain,
                                  .reset = reset,
                                  .observe = observe,
                                  .step = step,
                                  .outcome = outcome};
    assert_ok(evo_model_init(&run->model, &GAME));
    assert_ok(evo_model_open(&run->model));
    EVO_AUTO(evo_json) json = NULL;
    assert_ok(evo_json_parse(evo_span_of_text(settings), &json));
    evo_settings_default(EVO_DQN_SETTINGS, &run->settings);
    run->settings.warmup_steps = 0;
    assert_ok(evo_settings_read(EVO_DQN_SETTINGS, json, "method", NULL, &run->settings));
    assert_ok(evo_method_dqn.prepare(&run->settings, &run->model.spec));
    run->context = (evo_method_context){1, &run->settings, &run->model.spec, NULL};
    assert_ok(chain_load(run, NULL));
}

void chain_play(chain_run *run, evo_span agent) {
    evo_outcome outcomes[EPISODES];
    for (int i = 0; i < EPISODES; i++) run->traces[i].size = 0;
    evo_running_job task = {.agent = agent,
                            .episodes = evo_episodes_of(1, EVO_TRAINING, run->generation, EPISODES),
                            .outcomes = outcomes,
                            .traces = run->traces};
    assert_ok(play_job(&run->model, &task));
}

void chain_train(chain_run *run, int generations) {
    for (int i = 0; i < generations; i++, run->generation++) {
        EVO_AUTO(evo_blobs) candidates = {0};
        assert_ok(evo_method_dqn.ask(run->dqn, run->generation, &candidates));
        chain_play(run, evo_blobs_at(&candidates, 0));
        evo_results results = {.count = 1, .traces = run->traces, .episodes = EPISODES};
        assert_ok(evo_method_dqn.tell(run->dqn, run->generation, &results));
    }
}

void chain_run_free(chain_run *run) {
    evo_method_dqn.destroy(run->dqn);
    evo_model_free(&run->model);
    for (int i = 0; i < EPISODES; i++) evo_bytes_free(&run->traces[i]);
}
