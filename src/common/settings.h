/* Reads, writes and checks the values that a table of settings describes. */
#pragma once

#include "common/json.h"

#include <evocade/setting.h>

/* Walks a table and those that it includes: rising `n` gives each setting, with its offset in the
 * outermost struct, and then false. */
bool evo_setting_at(const evo_setting *table, int n, evo_setting *setting);

/* The field of the setting that has this name; NULL if the table has none. */
void *evo_settings_find(const evo_setting *table, void *values, const char *name);

void evo_settings_default(const evo_setting *table, void *values);
/* Refuses a number, choice or flag that the table does not allow, in values that came as bytes. */
evo_status evo_settings_check(const evo_setting *table, const void *values);
/* The name of the first setting that differs, paths aside; NULL if none does. */
const char *evo_settings_first_difference(const evo_setting *table, const void *a, const void *b);

/* Sets the fields that `object` names (NULL names none), and refuses any other key but those in
 * `other_keys` (then NULL; may be NULL). Errors call a key "section.key". */
evo_status evo_settings_read(const evo_setting *table, const cJSON *object, const char *section,
                             const char *const *other_keys, void *values);
/* Adds every setting to `object`, so that reading it back gives the same bits. */
evo_status evo_settings_write(const evo_setting *table, const void *values, bool with_paths,
                              cJSON *object);

/* Appends what a setting allows, such as "a whole number from 1 to 8". */
evo_status evo_setting_describe(const evo_setting *setting, evo_bytes *text);

/* The index of `name` among `names` (then NULL), in any letter case. The error suggests the
 * nearest; `what` is a phrase such as "game". */
evo_status evo_choose_name(const char *name, const char *const *names, const char *what,
                           int *index);
