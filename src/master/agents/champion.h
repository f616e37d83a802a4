/* The best agent so far, and those that wait to challenge it. Only validation decides: the fewest
 * failed episodes, and then the highest score. */
#pragma once

#include "master/agents/agent_file.h"
#include "master/evaluator/score.h"

typedef struct evo_champion {
    evo_bytes agent;  /* empty until the first validation */
    uint64_t bred;    /* the generation that made it, counting from 1 */
    uint64_t crowned; /* the generation in which it became champion */
    evo_validation validation;
    bool outdated; /* that is from another game, so it is validated again with the challengers */
    evo_blobs challengers;
    bool solver; /* the one challenger passed the problem's own success test */

    /* Not saved. */
    double effort;             /* multiplies evaluation.validation_episodes; 0 is 1 */
    evo_submission submission; /* of the latest validation */
    evo_validation *results;   /* of its jobs */
    size_t capacity;
    bool knows_worst;
    double worst; /* that the baselines score in a validation episode */
} evo_champion;

void evo_champion_free(evo_champion *champion);
evo_status evo_champion_save(const evo_champion *champion, evo_state *state);
evo_status evo_champion_load(evo_champion *champion, const evo_state *state);

/* Validation plays other episodes from now on, so the champion plays them too. */
void evo_champion_set_effort(evo_champion *champion, double effort);

/* Submits a job for each agent that awaits validation. */
evo_status evo_champion_submit(evo_champion *champion, const evo_config *config,
                               evo_evaluator *evaluator);
/* Collects and scores them. The first failed episode has the baselines play too. */
evo_status evo_champion_collect(evo_champion *champion, evo_evaluator *evaluator);
/* Then makes the best challenger, bred in generation `bred`, the champion if it beats the present
 * one. No challengers are left. */
evo_status evo_champion_judge(evo_champion *champion, uint64_t bred);

/* All three, for the challengers that are left when a run ends. */
evo_status evo_champion_settle(evo_champion *champion, const evo_config *config, uint64_t bred,
                               evo_evaluator *evaluator);
