/* Hashes of a user's code, by which a change in it is noticed. */
#pragma once

#include "common/json.h"

/* Takes the file's contents into `fingerprint`. */
evo_status evo_fingerprint_file(const char *path, uint64_t *fingerprint);
/* Of the scripts among a command's words (then NULL), or else of its program, if a path names that.
 * Other files may be its logs, or belong to the system. 0 if there is nothing to read. */
uint64_t evo_fingerprint_command(char *const *words, const char *folder);
/* Adds the command's other words to a list. Paths lose their folders, since files may move. */
evo_status evo_command_arguments(const cJSON *command, cJSON *arguments);
