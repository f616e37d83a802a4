/* An open game and one batch of it, for tests that play it by hand. */
#pragma once

#include "check.h"
#include "worker/game.h"

#include <math.h>
#include <stdio.h>

typedef struct cabinet {
    evo_model model;
    evo_batch batch;
} cabinet;

static inline void cabinet_free(cabinet *c) {
    evo_batch_free(&c->batch);
    evo_model_free(&c->model);
}

/* `settings` are the members of a "game" section, with ' for ". */
static inline evo_status cabinet_open(cabinet *c, const char *game, const char *settings) {
    char text[1024];
    snprintf(text, sizeof text, "{'name': '%s', %s}", game, settings);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    EVO_AUTO(evo_json) section = NULL;
    cabinet_free(c);
    EVO_TRY(evo_json_parse(evo_span_of_text(text), &section));
    EVO_TRY(evo_model_from_json(&c->model, section));
    return evo_batch_init(&c->batch, &c->model);
}

static inline void start_episode(cabinet *c, int lane, evo_episode episode) {
    c->model.game->reset(&c->batch, lane, &episode);
    c->batch.live |= 1U << lane;
}

static inline void observe(cabinet *c) { c->model.game->observe(&c->batch); }

static inline float input_of(const cabinet *c, int lane, int input) {
    return c->batch.observation[input * c->model.lanes + lane];
}

/* Returns the lanes whose episode this step ended. */
static inline unsigned step_lanes(cabinet *c) {
    unsigned ended = c->model.game->step(&c->batch) & c->batch.live;
    c->batch.live &= ~ended;
    return ended;
}

static inline evo_outcome outcome_of(const cabinet *c, int lane) {
    evo_outcome outcome = {0};
    c->model.game->outcome(&c->batch, lane, &outcome);
    return outcome;
}

/* For inner loops: Criterion's own assertions are slow even when they hold. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) cr_assert_fail(__VA_ARGS__);                                             \
    } while (0)

/* The inputs of lane 0 are the `expected` ones. */
static inline void require_inputs(cabinet *c, const double *expected, int count, double tolerance) {
    require(count == c->model.shape.inputs, "%d inputs", c->model.shape.inputs);
    observe(c);
    for (int i = 0; i < count; i++)
        require(fabs(input_of(c, 0, i) - expected[i]) <= tolerance, "\"%s\" is %.9g, not %.9g",
                c->model.shape.input_names[i], input_of(c, 0, i), expected[i]);
}

/* Plays one action in lane 0, and returns whether that ended the episode. */
static inline bool play(cabinet *c, double action) {
    c->batch.action[0] = (float)action;
    return step_lanes(c) & 1;
}
