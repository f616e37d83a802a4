/* How two JSON objects differ: an array of {"key", "from", "to"}, as result.json shows it. */
#pragma once

#include "common/json.h"

/* Adds each value of `after` that is not as in `before`, under its dotted key. Within the objects
 * at `newer_depth`, a key that `before` lacks is taken to be newer than it, and is no change. */
evo_status evo_changes_between(const cJSON *before, const cJSON *after, int newer_depth,
                               cJSON *changes);
/* `from` and `to` may be NULL. */
evo_status evo_changes_add(cJSON *changes, const char *key, const cJSON *from, const cJSON *to);

/* Appends "KEY from OLD to NEW". */
evo_status evo_change_describe(const cJSON *change, evo_bytes *text);
/* The same for the first few of a list. */
evo_status evo_changes_describe(const cJSON *changes, evo_bytes *text);
