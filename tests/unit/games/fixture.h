/* An open game and one batch of it, for tests that play it by hand. */
#pragma once

#include "check.h"
#include "worker/interface/game.h"

#include <math.h>
#include <stdio.h>

typedef struct fixture {
    evo_model model;
    evo_batch batch;
} fixture;

static inline void fixture_free(fixture *f) {
    evo_batch_free(&f->batch);
    evo_model_free(&f->model);
}

/* `settings` are the members of a "game" section, with ' for ". */
static inline evo_status fixture_open(fixture *f, const char *game, const char *settings) {
    char text[1024];
    snprintf(text, sizeof text, "{'name': '%s', %s}", game, settings);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    EVO_AUTO(evo_json) section = NULL;
    fixture_free(f);
    EVO_TRY(evo_json_parse(evo_span_of_text(text), &section));
    EVO_TRY(evo_model_from_json(&f->model, section));
    return evo_batch_init(&f->batch, &f->model);
}

static inline void start_episode(fixture *f, int lane, evo_episode episode) {
    f->model.game->reset(&f->batch, lane, &episode);
    f->batch.live |= 1U << lane;
}

static inline void observe(fixture *f) { f->model.game->observe(&f->batch); }

static inline float input_of(const fixture *f, int lane, int input) {
    return f->batch.observation[input * f->model.lanes + lane];
}

/* Returns the lanes whose episode this step ended. */
static inline unsigned step_lanes(fixture *f) {
    unsigned ended = f->model.game->step(&f->batch) & f->batch.live;
    f->batch.live &= ~ended;
    return ended;
}

static inline evo_outcome outcome_of(const fixture *f, int lane) {
    evo_outcome outcome = {0};
    f->model.game->outcome(&f->batch, lane, &outcome);
    return outcome;
}

/* For inner loops: Criterion's own assertions are slow even when they hold. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) cr_assert_fail(__VA_ARGS__);                                             \
    } while (0)

/* The inputs of lane 0 are the `expected` ones. */
static inline void require_inputs(fixture *f, const double *expected, int count, double tolerance) {
    require(count == f->model.spec.inputs, "%d inputs", f->model.spec.inputs);
    observe(f);
    for (int i = 0; i < count; i++)
        require(fabs(input_of(f, 0, i) - expected[i]) <= tolerance, "\"%s\" is %.9g, not %.9g",
                f->model.spec.input_names[i], input_of(f, 0, i), expected[i]);
}

/* Plays one action in lane 0, and returns whether that ended the episode. */
static inline bool play(fixture *f, double action) {
    f->batch.action[0] = (float)action;
    return step_lanes(f) & 1;
}
