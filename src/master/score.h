/* An agent's score over many episodes, with its uncertainty. */
#pragma once

#include "master/config.h"
#include "master/dispatch/dispatch.h"

typedef struct evo_score {
    size_t episodes, broken; /* a broken episode counts as the worst of the others */
    double mean, min, max, win_rate;
    double ci95; /* the half-width of Student's interval; NaN for a single episode */
    double objectives[EVO_MAX_OBJECTIVES];
    uint64_t steps;
} evo_score;

evo_score evo_score_of(const evo_outcome *outcomes, size_t count);
/* Adds the score's fields to an object. */
evo_status evo_score_to_json(const evo_score *score, const evo_game_shape *shape, cJSON *object);

static inline evo_episodes evo_test_episodes(const evo_config *config) {
    return evo_episodes_of(config->evaluation.test_seed, EVO_TEST, 0,
                           config->evaluation.test_episodes);
}

/* Adds the agent to the round, with a job that brings back each episode's outcome. */
evo_status evo_round_add_scored(evo_round *round, evo_span agent, evo_episodes episodes);
