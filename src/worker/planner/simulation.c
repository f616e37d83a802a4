#include "worker/planner/simulation.h"

#include <math.h>

evo_status evo_simulation_init(evo_simulation *simulation, const evo_model *model,
                               const evo_planner_settings *settings, const evo_plan_form *form) {
    *simulation = (evo_simulation){.settings = settings, .form = form};
    EVO_TRY(evo_batch_init(&simulation->position, model));
    EVO_TRY(evo_batch_init(&simulation->batch, model));
    return EVO_NEW(simulation->actions, evo_plan_size(form) * model->lanes);
}

void evo_simulation_free(evo_simulation *simulation) {
    evo_batch_free(&simulation->position);
    evo_batch_free(&simulation->batch);
    free(simulation->actions);
}

void evo_simulation_start_from(evo_simulation *simulation, const evo_batch *batch, int lane,
                               uint64_t key) {
    const evo_game *game = batch->model->game;
    game->copy(&simulation->position, 1, batch, lane);
    simulation->position.live = 1;
    if (game->reseed) game->reseed(&simulation->position, 0, key);
}

/* Returns the outcome's flags. */
static uint32_t read_objectives(const evo_batch *batch, int lane, evo_plan_result *result) {
    evo_outcome outcome = {0};
    batch->model->game->outcome(batch, lane, &outcome);
    memcpy(result->objectives, outcome.objectives, sizeof result->objectives);
    return outcome.flags;
}

/* A later loss costs less, since it leaves more time to find a way out. */
static void score_ending(const evo_planner_settings *settings, const evo_batch *batch, int lane,
                         int frames, evo_plan_result *result) {
    result->lost = !(read_objectives(batch, lane, result) & (EVO_WON | EVO_TRUNCATED));
    if (result->lost)
        result->value -= settings->loss_penalty * (2 - (double)frames / settings->horizon);
}

/* Plays one frame of each lane's move. The plans stay as they are, since a move may be held. */
static unsigned step_masked(evo_simulation *simulation, evo_batch *batch) {
    const evo_game *game = batch->model->game;
    float *moves = batch->action;
    size_t size = (size_t)simulation->form->width * batch->model->lanes * sizeof *moves;
    game->observe(batch);
    batch->action = memcpy(simulation->batch.action, moves, size);
    EVO_EACH_LANE (lane, batch->live) evo_plan_make_legal(batch, (int)lane);
    unsigned ended = game->step(batch);
    batch->action = moves;
    return ended;
}

/* The sums run over every lane, so that they vectorise; a lane's is read as its episode ends. */
static evo_status run_lanes(evo_simulation *simulation, int count, evo_plan_result *results) {
    const evo_planner_settings *settings = simulation->settings;
    _Alignas(64) float rewards[EVO_MAX_LANES] = {0}, prospects[EVO_MAX_LANES] = {0};
    float sums[EVO_MAX_LANES] = {0}, weight = 1;
    evo_batch batch = simulation->batch;
    const evo_game *game = batch.model->game;
    bool masked = batch.model->spec.masked;
    batch.action = simulation->actions;
    batch.reward = rewards;
    batch.live = (1U << count) - 1;
    game->copy(&batch, batch.live, &simulation->position, 0);

    for (int frames = 1, held = 1; frames <= settings->horizon && batch.live; frames++, held++) {
        unsigned ended =
            (masked ? step_masked(simulation, &batch) : game->step(&batch)) & batch.live;
        EVO_TRY(batch.status);
        for (int lane = 0; lane < EVO_MAX_LANES; lane++) sums[lane] += weight * rewards[lane];
        EVO_EACH_LANE (lane, ended) {
            results[lane] = (evo_plan_result){.value = sums[lane]};
            score_ending(settings, &batch, lane, frames, &results[lane]);
            simulation->frames += frames;
        }
        batch.live &= ~ended;
        weight *= (float)settings->discount;
        if (held < settings->hold) continue;
        held = 0;
        batch.action += simulation->form->width * batch.model->lanes;
    }

    if (game->prospects && settings->prospects > 0) game->prospects(&batch, prospects);
    EVO_EACH_LANE (lane, batch.live) {
        results[lane] =
            (evo_plan_result){.value = sums[lane] + settings->prospects * weight * prospects[lane]};
        if (settings->search == EVO_PLAN_BY_NSGA2) read_objectives(&batch, lane, &results[lane]);
        simulation->frames += settings->horizon;
    }
    return EVO_OK;
}

static bool waits(const evo_simulation *simulation, size_t lane) {
    const evo_model *model = simulation->batch.model;
    const evo_game_spec *spec = &model->spec;
    if (spec->actions) return simulation->actions[lane] == (float)spec->idle_action;
    for (int i = 0; i < spec->controls; i++)
        if (!evo_spec_options(spec, i) || simulation->actions[i * model->lanes + lane] != 0)
            return false;
    return true;
}

evo_status evo_simulation_run(evo_simulation *simulation, const double *plans, size_t count,
                              evo_plan_result *results) {
    size_t lanes = simulation->batch.model->lanes, size = evo_plan_size(simulation->form);
    for (size_t first = 0; first < count; first += lanes) {
        size_t filled = EVO_MIN(lanes, count - first);
        for (size_t lane = 0; lane < filled; lane++, plans += size)
            for (size_t i = 0; i < size; i++)
                simulation->actions[i * lanes + lane] = (float)plans[i];
        EVO_TRY(run_lanes(simulation, (int)filled, results + first));
        for (size_t lane = 0; lane < filled; lane++) {
            evo_plan_result *result = &results[first + lane];
            result->waits = waits(simulation, lane);
            if (!isfinite(result->value)) result->value = -INFINITY;
        }
    }
    return EVO_OK;
}
