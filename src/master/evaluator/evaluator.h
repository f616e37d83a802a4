/* Plays jobs on all ranks, and gives results that depend neither on the ranks nor on who played
 * what. Training, the test, `eval` and the library's callers all go through it. Only rank 0 calls
 * it. */
#pragma once

#include "master/evaluator/journal.h"
#include "master/evaluator/submission.h"

#include <evocade/evaluator.h>

typedef struct evo_evaluator_options {
    unsigned wanted; /* columns, as for evo_columns_for */
    /* Optional. It must be open by the first submission. */
    evo_journal *journal;
    uint64_t game_hash; /* of all that makes this game what it is */
    void *owner;        /* for evo_evaluator_owner */
} evo_evaluator_options;

/* It plays nothing until it has been started. */
evo_status evo_evaluator_new(const evo_model *model, evo_evaluator_options options,
                             evo_evaluator **evaluator);
/* Has every worker open the model's game, or with `alone` none. One evaluator at a time may have
 * the workers. Stop or destroy it after a failure too. */
evo_status evo_evaluator_start(evo_evaluator *evaluator, bool alone);
/* Lets the workers go. What it has learnt of the game's pace stays for the next start. */
void evo_evaluator_stop(evo_evaluator *evaluator);
/* A new one, started on all ranks. It is NULL after a failure. */
evo_status evo_evaluator_create(const evo_model *model, evo_evaluator_options options,
                                evo_evaluator **evaluator);
/* Stops it too. Takes NULL. */
void evo_evaluator_destroy(evo_evaluator *evaluator);
void *evo_evaluator_owner(const evo_evaluator *evaluator);

/* Starts the workers on it, and returns at once. Several may be in flight: they are played in
 * order, and one's last episodes overlap the next one's first. Each must stay as it is until it has
 * been collected or cancelled. */
evo_status evo_evaluator_submit(evo_evaluator *evaluator, evo_submission *submission);
/* Plays until that submission has all its results. A failure of this or of a submit cancels all
 * that are in flight, and so does a request to stop. */
evo_status evo_evaluator_collect(evo_evaluator *evaluator, evo_submission *submission);
/* Cancels them all, and returns `status` unless that fails too. */
evo_status evo_evaluator_cancel(evo_evaluator *evaluator, evo_status status);

static inline evo_status evo_evaluator_play(evo_evaluator *evaluator, evo_submission *submission) {
    EVO_TRY(evo_evaluator_submit(evaluator, submission));
    return evo_evaluator_collect(evaluator, submission);
}

/* Whether two ranks have played the same episodes with different results. */
bool evo_evaluator_saw_mismatch(const evo_evaluator *evaluator);
