/* A table of settings describes the fields of a plain struct, and ends with {0}. It drives their
 * parsing, defaults, range checks and help. */
#pragma once

#include <stddef.h>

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
