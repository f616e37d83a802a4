/* How settings differ: an array of {"key", "from", "to"}, as result.json shows it. */
#pragma once

#include "common/json.h"

/* A new array, with each value of `after` that is not as in `before`. Both are objects such as
 * evo_config_to_json gives. */
evo_status evo_changes_between(const cJSON *before, const cJSON *after, cJSON **changes);
evo_status evo_changes_add(cJSON *changes, const char *key, const cJSON *from, const cJSON *to);
/* Appends "KEY from OLD to NEW". */
evo_status evo_change_describe(const cJSON *change, evo_bytes *text);
