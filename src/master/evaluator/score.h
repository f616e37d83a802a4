/* An agent's score over many episodes, with its uncertainty. */
#pragma once

#include "master/config/config.h"
#include "master/evaluator/evaluator.h"

typedef struct evo_score {
    size_t episodes, failed;
    double mean, min, max, win_rate;
    double ci95; /* the half-width of Student's interval; NaN for a single episode */
    double objectives[EVO_MAX_OBJECTIVES];
    uint64_t steps;
} evo_score;

/* Of a job that came back as rows. A failed episode counts as the worst of the others, or as
 * `worst` if that is lower. Give the baselines' worst, since an agent that fails whenever it would
 * lose has no bad episode of its own. */
evo_score evo_score_of(const evo_submission *submission, size_t job, double worst);
/* The lowest score in the rows of all its jobs; infinite if every episode failed. */
double evo_worst_score(const evo_submission *submission);
/* Adds the score's fields to an object. */
evo_status evo_score_to_json(const evo_score *score, const evo_game_spec *spec, cJSON *object);

static inline evo_episodes evo_test_episodes(const evo_config *config) {
    return evo_episodes_of(config->evaluation.test_seed, EVO_TEST, 0,
                           config->evaluation.test_episodes);
}

/* Adds a job for the idle baseline, and one for the random one. */
evo_status evo_submission_add_baselines(evo_submission *submission, evo_episodes episodes);
/* Plays those, for the `worst` of evo_score_of. */
evo_status evo_find_baselines_worst(evo_episodes episodes, evo_evaluator *evaluator, double *worst);
