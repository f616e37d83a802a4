#include "worker/planner/trials.h"

#include <math.h>

evo_status evo_trials_init(evo_trials *trials, const evo_model *model,
                           const evo_planner_settings *settings, const evo_plan_form *form) {
    *trials = (evo_trials){.settings = settings, .form = form};
    EVO_TRY(evo_batch_init(&trials->position, model));
    EVO_TRY(evo_batch_init(&trials->batch, model));
    return EVO_NEW(trials->actions, evo_plan_size(form) * model->lanes);
}

void evo_trials_free(evo_trials *trials) {
    evo_batch_free(&trials->position);
    evo_batch_free(&trials->batch);
    free(trials->actions);
}

void evo_trials_start_from(evo_trials *trials, const evo_batch *batch, int lane, uint64_t key) {
    const evo_game *game = batch->model->game;
    game->copy(&trials->position, 1, batch, lane);
    trials->position.live = 1;
    if (game->reseed) game->reseed(&trials->position, 0, key);
}

/* Returns how the episode stands. */
static uint32_t note_objectives(const evo_batch *batch, int lane, evo_trial *result) {
    evo_outcome outcome = {0};
    batch->model->game->outcome(batch, lane, &outcome);
    memcpy(result->objectives, outcome.objectives, sizeof result->objectives);
    return outcome.flags;
}

/* A later loss costs less, since it leaves more time to find a way out. */
static void judge_ending(const evo_planner_settings *settings, const evo_batch *batch, int lane,
                         int frames, evo_trial *result) {
    result->lost = !(note_objectives(batch, lane, result) & (EVO_WON | EVO_TRUNCATED));
    if (result->lost)
        result->value -= settings->loss_penalty * (2 - (double)frames / settings->horizon);
}

/* The sums run over every lane, so that they vectorise; a lane's is read as its episode ends. */
static evo_status run_lanes(evo_trials *trials, int count, evo_trial *results) {
    const evo_planner_settings *settings = trials->settings;
    _Alignas(64) float rewards[EVO_MAX_LANES] = {0}, prospects[EVO_MAX_LANES] = {0};
    float sums[EVO_MAX_LANES] = {0}, weight = 1;
    evo_batch batch = trials->batch;
    const evo_game *game = batch.model->game;
    batch.action = trials->actions;
    batch.reward = rewards;
    batch.live = (1U << count) - 1;
    game->copy(&batch, batch.live, &trials->position, 0);

    for (int frames = 1, held = 1; frames <= settings->horizon && batch.live; frames++, held++) {
        unsigned ended = game->step(&batch) & batch.live;
        EVO_TRY(batch.status);
        for (int lane = 0; lane < EVO_MAX_LANES; lane++) sums[lane] += weight * rewards[lane];
        EVO_EACH_LANE (lane, ended) {
            results[lane] = (evo_trial){.value = sums[lane]};
            judge_ending(settings, &batch, lane, frames, &results[lane]);
            trials->frames += frames;
        }
        batch.live &= ~ended;
        weight *= (float)settings->discount;
        if (held < settings->hold) continue;
        held = 0;
        batch.action += trials->form->width * batch.model->lanes;
    }

    if (game->prospects && settings->prospects > 0) game->prospects(&batch, prospects);
    EVO_EACH_LANE (lane, batch.live) {
        results[lane] =
            (evo_trial){.value = sums[lane] + settings->prospects * weight * prospects[lane]};
        if (settings->search == EVO_PLAN_BY_NSGA2) note_objectives(&batch, lane, &results[lane]);
        trials->frames += settings->horizon;
    }
    return EVO_OK;
}

evo_status evo_trials_run(evo_trials *trials, const double *plans, size_t count,
                          evo_trial *results) {
    const evo_game_shape *shape = trials->form->shape;
    size_t lanes = trials->batch.model->lanes, size = evo_plan_size(trials->form);
    for (size_t first = 0; first < count; first += lanes) {
        size_t filled = EVO_MIN(lanes, count - first);
        for (size_t lane = 0; lane < filled; lane++, plans += size)
            for (size_t i = 0; i < size; i++) trials->actions[i * lanes + lane] = (float)plans[i];
        EVO_TRY(run_lanes(trials, (int)filled, results + first));
        for (size_t lane = 0; lane < filled; lane++) {
            evo_trial *result = &results[first + lane];
            result->waits = shape->actions && trials->actions[lane] == (float)shape->idle_action;
            if (!isfinite(result->value)) result->value = -INFINITY;
        }
    }
    return EVO_OK;
}
