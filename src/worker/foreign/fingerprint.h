/* Hashes of a user's code, by which a resume notices that it has changed. */
#pragma once

#include "common/error.h"

#include <stdint.h>

/* Takes the file's contents into `fingerprint`. */
evo_status evo_fingerprint_file(const char *path, uint64_t *fingerprint);
/* Of the scripts among a command's words (then NULL), or else of its program, if a path names that.
 * Other files may be its logs, or belong to the system. 0 if there is nothing to read. */
uint64_t evo_fingerprint_command(char *const *words, const char *folder);
