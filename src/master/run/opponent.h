/* Co-evolution: a population of bit strings sets the game's opponent, as an automatic curriculum.
 * Each is fit as far as its course tells the generation's best candidates from its worst, and the
 * more so the harder it is. */
#pragma once

#include "master/run/evaluation.h"

typedef struct evo_opponents evo_opponents;

/* Starts afresh, or with `saved` goes on. Destroy it after a failure too. */
evo_status evo_opponents_create(const evo_config *config, const evo_state *saved,
                                evo_opponents **opponents);
/* Takes NULL too. */
void evo_opponents_destroy(evo_opponents *opponents);

/* Puts this generation's courses, from the latest winners and the hall of fame, into the trial. */
evo_status evo_opponents_field(const evo_opponents *opponents, uint64_t generation,
                               evo_evaluation *trial);
/* After the trial: scores each opponent against its candidates, and breeds. If the play is stopped,
 * nothing that is saved has changed. */
evo_status evo_opponents_advance(evo_opponents *opponents, uint64_t generation,
                                 evo_evaluation *trial, evo_evaluator *evaluator,
                                 evo_evaluator_hooks hooks);

evo_status evo_opponents_save(const evo_opponents *opponents, evo_state *state);
/* Adds two measures, and returns that number. */
int evo_opponents_measure(const evo_opponents *opponents, evo_measure *measures);

/* Appends the parameters of the latest in a checkpoint's hall of fame that was bred by
 * `generation`. */
evo_status evo_opponent_from_hall(const evo_state *saved, const evo_game_shape *shape,
                                  uint64_t generation, evo_bytes *parameters);
