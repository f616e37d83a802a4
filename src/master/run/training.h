/* A run in progress. The files of this folder share it. */
#pragma once

#include "master/agents/champion.h"
#include "master/run/effort.h"
#include "master/run/opponent.h"
#include "master/run/run.h"
#include "master/store/folder.h"

typedef struct evo_training {
    evo_config *config;
    const evo_run_options *options;
    evo_method_context context;
    void *method;
    evo_opponents *opponents; /* NULL without co-evolution */
    evo_evaluator *evaluator;
    evo_journal journal;
    evo_folder *folder;
    evo_path path;

    evo_counts counts;
    evo_normaliser inputs;
    evo_effort effort;
    evo_champion champion;
    bool validating; /* in this generation */
    evo_evaluation evaluation;
    evo_bytes settings, fixed;  /* as text, printed once for all checkpoints */
    evo_bytes start_agent;      /* method.start_from's file, until the folder has its copy */
    evo_milestones *milestones; /* that earlier settings kept */
    size_t milestone_count;
    cJSON *changes; /* of settings, made on resumes */
    cJSON *origin;  /* the run that this one branched from; or NULL */
    uint64_t saved; /* the generation of the newest checkpoint */
    const char *stop_reason;
    bool can_save; /* all that a checkpoint holds is still as the last generation left it */

    struct {
        evo_bytes lines; /* of the generation in play */
        size_t agents;
        bool told; /* the user, once */
    } failures;

    struct {
        double total, breed, evaluate, checkpoint;
    } seconds;
} evo_training;

/* training.c */
/* Makes the method: afresh, or with `saved` from a checkpoint. */
evo_status evo_training_prepare(evo_training *run, const evo_state *saved);
/* Gives a user's game the replay check if it needs one, and has every rank open the game. */
evo_status evo_training_open_game(evo_training *run);
/* Records it if two ranks have disagreed on an episode. */
evo_status evo_training_heed_mismatch(evo_training *run);
void evo_training_free(evo_training *run);

/* start_from.c */
/* These are for a new run, which starts from the agent that method.start_from names, if it names
 * one, or from the copy of it in the run's folder. The first has the game give that agent its
 * inputs as it knows them. */
evo_status evo_training_suit_start(evo_training *run);
evo_status evo_training_start_method(evo_training *run);
evo_status evo_training_load_start(const evo_training *run, evo_bytes *agent);

/* inputs.c */
/* Before the method is made. `saved` may be NULL. */
evo_status evo_inputs_prepare(evo_training *run, const evo_state *saved);
/* Before a run's first generation, the agent that it starts from, or else the random baseline,
 * plays a few episodes for the first statistics. */
evo_status evo_inputs_begin(evo_training *run);
/* Makes the method's networks take the game's own inputs. */
evo_status evo_inputs_fold(const evo_training *run, evo_blobs *networks);

/* loop.c */
/* Plays generations until a stop, and leaves a checkpoint of the last whole one. */
evo_status evo_training_loop(evo_training *run);

/* stop.c */
/* The first stop setting that is met, or NULL. */
const char *evo_training_stop_reason(const evo_training *run);
double evo_training_share_done(const evo_training *run);

/* records.c */
/* The method's, and then the opponents'. Returns how many. */
enum { EVO_MAX_RUN_MEASURES = 2 * EVO_MAX_MEASURES };
int evo_training_measure(const evo_training *run, evo_measure measures[EVO_MAX_RUN_MEASURES]);
evo_status evo_training_history_header(const evo_training *run, evo_bytes *header);

enum {
    EVO_RECORD_HISTORY = 1,
    EVO_RECORD_NEW_CHAMPION = 2,
    EVO_RECORD_CHAMPION = 4,
    EVO_RECORD_FRONT = 8,
    EVO_RECORD_STATE = 16,
    EVO_RECORD_CHECKPOINT = EVO_RECORD_STATE | EVO_RECORD_FRONT, /* front.csv numbers its members */
};
/* Sends the chosen EVO_RECORD_* parts to the run's folder, as far as the run has them yet. */
evo_status evo_training_record(evo_training *run, unsigned parts);

evo_status evo_training_write_identity(evo_training *run);

/* saving.c */
evo_status evo_training_save(const evo_training *run, evo_state *state);

/* failures.c */
/* Notes the agents whose episodes failed. */
evo_status evo_training_note_failures(evo_training *run, const evo_submission *submission);
/* After the last round, writes what was noted, if anything was. */
evo_status evo_training_log_failures(evo_training *run);

/* finish.c */
/* After the loop, which ended with `status`: tests the champion and writes result.json, or only
 * sums up. */
evo_status evo_training_finish(evo_training *run, evo_status status, cJSON **summary);
