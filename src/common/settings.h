/* One table for each component drives its parsing, defaults, range checks, help and reference.
 * A table describes the fields of a plain struct, and ends with {0}. */
#pragma once

#include "common/json.h"

typedef enum evo_setting_type {
    EVO_SETTING_INT,    /* int */
    EVO_SETTING_LONG,   /* int64_t, up to 2^53 */
    EVO_SETTING_REAL,   /* double; a default of NAN is written null and means "not set" */
    EVO_SETTING_BOOL,   /* bool */
    EVO_SETTING_CHOICE, /* int: an index into the choices */
    EVO_SETTING_LIST,   /* evo_int_list */
    EVO_SETTING_PATH,   /* evo_setting_text; paths stay out of state_hash */
    EVO_SETTING_JSON,   /* evo_setting_text: any JSON value, printed; "" if not given */
    EVO_SETTING_TABLE,  /* a struct with its own table, whose keys stand beside this one's */
} evo_setting_type;

typedef struct evo_int_list {
    int count, items[16];
} evo_int_list;

typedef char evo_setting_text[4096];

typedef struct evo_setting {
    const char *name, *help;
    evo_setting_type type;
    size_t offset;
    double fallback, min, max;
    const char *const *choices; /* then NULL */
    const evo_int_list *fallback_list;
    const struct evo_setting *table;
} evo_setting;

#define EVO_MAX_LONG 9007199254740991.0

#define EVO_SETTING_(kind, owner, field, text, ...)                                                \
    {                                                                                              \
        .name = #field, .help = (text), .type = (kind), .offset = offsetof(owner, field),          \
        __VA_ARGS__                                                                                \
    }
#define EVO_RANGE_(usual, low, high) .fallback = (usual), .min = (low), .max = (high)

#define EVO_INT(owner, field, usual, low, high, help)                                              \
    EVO_SETTING_(EVO_SETTING_INT, owner, field, help, EVO_RANGE_(usual, low, high))
#define EVO_LONG(owner, field, usual, low, high, help)                                             \
    EVO_SETTING_(EVO_SETTING_LONG, owner, field, help, EVO_RANGE_(usual, low, high))
#define EVO_REAL(owner, field, usual, low, high, help)                                             \
    EVO_SETTING_(EVO_SETTING_REAL, owner, field, help, EVO_RANGE_(usual, low, high))
#define EVO_BOOL(owner, field, usual, help)                                                        \
    EVO_SETTING_(EVO_SETTING_BOOL, owner, field, help, .fallback = (usual))
#define EVO_CHOICE(owner, field, usual, names, help)                                               \
    EVO_SETTING_(EVO_SETTING_CHOICE, owner, field, help, .fallback = (usual), .choices = (names))
/* `usual` points to an evo_int_list; the range is each item's. */
#define EVO_LIST(owner, field, usual, low, high, help)                                             \
    EVO_SETTING_(EVO_SETTING_LIST, owner, field, help, .fallback_list = (usual), .min = (low),     \
                 .max = (high))
#define EVO_PATH(owner, field, help) EVO_SETTING_(EVO_SETTING_PATH, owner, field, help, .min = 0)
#define EVO_JSON(owner, field, help) EVO_SETTING_(EVO_SETTING_JSON, owner, field, help, .min = 0)
#define EVO_INCLUDE(owner, field, settings)                                                        \
    EVO_SETTING_(EVO_SETTING_TABLE, owner, field, NULL, .table = (settings))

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
