/* A snapshot as named arrays: what a method saves, the store writes, and state_hash covers. */
#pragma once

#include "common/bytes.h"

/* The values enter state_hash. */
typedef enum evo_type {
    EVO_TEXT = 0,
    EVO_U8 = 1,
    EVO_I32 = 2,
    EVO_U32 = 3,
    EVO_U64 = 4,
    EVO_F32 = 5,
    EVO_F64 = 6,
} evo_type;

size_t evo_type_size(evo_type type);

enum { EVO_ARRAY_NAME_SIZE = 64 };

typedef struct evo_array {
    char name[EVO_ARRAY_NAME_SIZE]; /* a path, such as "method/links/weight" */
    evo_type type;
    size_t rows, columns;
    void *data; /* a NUL follows it */
} evo_array;

/* Arrays under this path do not decide a run's future, and stay out of state_hash. */
#define EVO_NOTES "notes/"

/* The arrays are kept sorted by name. A zeroed state is an empty one. */
typedef struct evo_state {
    evo_array *arrays;
    size_t count, capacity;
} evo_state;

/* Adds an array for the caller to fill; `room` is the address of a pointer to set to it. */
evo_status evo_state_add(evo_state *state, const char *name, evo_type type, size_t rows,
                         size_t columns, void *room);
/* Adds a copy of `data`. */
evo_status evo_state_put(evo_state *state, const char *name, evo_type type, size_t rows,
                         size_t columns, const void *data);
evo_status evo_state_put_text(evo_state *state, const char *name, const char *text);
evo_status evo_state_put_blobs(evo_state *state, const char *name, const evo_blobs *blobs);

/* NULL if there is none. */
const evo_array *evo_state_find(const evo_state *state, const char *name);
/* Borrows an array of any number of rows; `data` is the address of a pointer to set. */
evo_status evo_state_view(const evo_state *state, const char *name, evo_type type, size_t *rows,
                          size_t columns, void *data);
/* Copies out an array of exactly this size. */
evo_status evo_state_get(const evo_state *state, const char *name, evo_type type, size_t rows,
                         size_t columns, void *data);
evo_status evo_state_get_text(const evo_state *state, const char *name, const char **text);
/* Replaces what `blobs` holds. Each blob must be a multiple of four bytes long, as agents are. */
evo_status evo_state_get_blobs(const evo_state *state, const char *name, evo_blobs *blobs);

uint64_t evo_state_hash(const evo_state *state, bool with_notes);
void evo_state_free(evo_state *state);
