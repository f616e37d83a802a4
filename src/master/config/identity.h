/* What makes two games the same game. An identity is a JSON object, which runs, checkpoints and
 * agents' files keep:
 *
 *   name         what summaries call it
 *   game         its settings, without paths
 *   score        what the score is, where that differs between versions
 * and for a user's game
 *   code         a hash of the plugin, or of the command's scripts or program
 *   program, arguments   of a command
 *   sizes        of its inputs, actions, controls and objectives
 *   environment  what a host program says of it: for Gymnasium, keywords, wrappers, spaces and code
 *   replay       what the replay check found: `repeatable`, `fresh` and `samples`
 *
 * One from an earlier version lacks parts, which then count as unchanged. */
#pragma once

#include "master/config/config.h"
#include "worker/user_games/replay_check.h"

/* These three give a new object, or NULL if the file does not say. */
evo_status evo_identity_in_agent_file(const cJSON *file, cJSON **identity);
evo_status evo_identity_in_checkpoint(const evo_state *state, cJSON **identity);
/* With `thorough`, a run of 0.2.0 has its checkpoint read for it; else only its settings. */
evo_status evo_identity_in_folder(const char *folder, bool thorough, cJSON **identity);

/* Sets config->identity for the open game, and adds to `changes` how that differs from `recorded`,
 * which may be NULL. If nothing else does, it plays the recorded samples, and takes over what the
 * replay check found. */
evo_status evo_identify(evo_config *config, const cJSON *recorded, cJSON *changes);
/* Adds how an open game differs from `recorded`, and plays nothing. */
evo_status evo_identity_compare(const evo_model *model, const cJSON *recorded, cJSON *changes);
/* Whether a user's game, though changed, still gives the recorded samples. */
evo_status evo_identity_plays_alike(const evo_model *model, const cJSON *recorded, bool *alike);
/* Whether a network for the one fits the other. */
bool evo_identity_has_same_sizes(const cJSON *recorded, const cJSON *identity);

/* Whether it is a user's game that has not had the replay check. */
bool evo_identity_is_unchecked(const evo_config *config);
/* Runs the replay check, adds what it finds to config->identity, and tells the user of trouble. */
evo_status evo_identity_check_replay(evo_config *config, evo_replay_check *check);
/* Records that the game did not repeat itself after all. */
evo_status evo_identity_set_unrepeatable(evo_config *config);
/* Whether the replay check has found it so. */
bool evo_identity_is_repeatable(const cJSON *identity);
/* Adds "repeatable" to a summary: null if a user's game has not had the check. */
evo_status evo_identity_add_repeatable(const cJSON *identity, cJSON *summary);

/* Of all that decides an episode besides its job: the identity, the scaling and this build. */
evo_status evo_identity_hash(const evo_config *config, uint64_t *hash);

/* A copy for an agent's file, with only the samples that every replay check plays. */
evo_status evo_identity_add_to_agent_file(const cJSON *identity, cJSON *file);
