/* Co-evolution: a population of bit strings sets the game's opponent, as an automatic curriculum.
 * An opponent is fit if the generation's best candidates score much more against it than its worst
 * do, and the more so the harder it is. */
#pragma once

#include "master/run/evaluation.h"

typedef struct evo_opponents evo_opponents;

/* Starts afresh, or with `saved` goes on. Destroy it after a failure too. */
evo_status evo_opponents_create(const evo_config *config, const evo_state *saved,
                                evo_opponents **opponents);
/* Takes NULL too. */
void evo_opponents_destroy(evo_opponents *opponents);

/* Gives the candidates this generation's opponents: the latest winner, and some from the hall of
 * fame. */
evo_status evo_opponents_add_to(const evo_opponents *opponents, uint64_t generation,
                                evo_evaluation *evaluation);
/* After the evaluation: scores each opponent against its candidates, breeds, and adds to `steps`.
 * If the play is stopped, nothing that is saved has changed. */
evo_status evo_opponents_advance(evo_opponents *opponents, uint64_t generation,
                                 const evo_evaluation *evaluation, evo_evaluator *evaluator,
                                 uint64_t *steps);

evo_status evo_opponents_save(const evo_opponents *opponents, evo_state *state);
/* Adds two measures, and returns that number. */
int evo_opponents_measure(const evo_opponents *opponents, evo_measure *measures);

/* Appends the parameters of the latest in a checkpoint's hall of fame that was bred by
 * `generation`. */
evo_status evo_opponent_from_hall(const evo_state *saved, const evo_game_spec *spec,
                                  uint64_t generation, evo_bytes *parameters);
