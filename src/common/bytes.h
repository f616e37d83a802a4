/* Byte strings: borrowed, growing, and in lists. A zeroed struct is an empty one. */
#pragma once

#include "common/memory.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "wire formats are little-endian");

typedef struct evo_span {
    const void *data;
    size_t size;
} evo_span;

static inline evo_span evo_span_of_text(const char *text) { return (evo_span){text, strlen(text)}; }

/* Takes count * size bytes from the front. NULL if there are fewer. */
static inline const void *evo_span_take(evo_span *span, size_t count, size_t size) {
    size_t bytes;
    if (!span->data || __builtin_mul_overflow(count, size, &bytes) || bytes > span->size)
        return NULL;
    const char *front = span->data;
    *span = (evo_span){front + bytes, span->size - bytes};
    return front;
}

/* Once anything was added, a NUL follows the data, so text in it is a C string. */
typedef struct evo_bytes {
    char *data;
    size_t size, capacity;
} evo_bytes;

static inline evo_span evo_bytes_span(const evo_bytes *bytes) {
    return (evo_span){bytes->data, bytes->size};
}

/* Adds `size` bytes for the caller to fill; `room` is the address of a pointer to set to them. */
evo_status evo_bytes_extend(evo_bytes *bytes, size_t size, void *room);
evo_status evo_bytes_append(evo_bytes *bytes, const void *data, size_t size);
EVO_PRINTF(2) evo_status evo_bytes_print(evo_bytes *bytes, const char *format, ...);
void evo_bytes_free(evo_bytes *bytes);

/* Byte strings end to end. Append one to `bytes`, then close it. */
typedef struct evo_blobs {
    evo_bytes bytes;
    uint64_t *ends;
    size_t count, capacity;
} evo_blobs;

evo_status evo_blobs_close(evo_blobs *blobs);
evo_status evo_blobs_add(evo_blobs *blobs, evo_span blob);
void evo_blobs_clear(evo_blobs *blobs);
void evo_blobs_free(evo_blobs *blobs);

static inline evo_span evo_blobs_at(const evo_blobs *blobs, size_t index) {
    size_t start = index ? blobs->ends[index - 1] : 0;
    return (evo_span){blobs->bytes.data + start, blobs->ends[index] - start};
}

/* Detects accidents, not forgery. Chain calls by passing one's result as the next `seed`. */
uint64_t evo_hash(uint64_t seed, const void *data, size_t size);

/* A hash as files and summaries show it. */
typedef struct evo_hash_text {
    char text[17];
} evo_hash_text;

evo_hash_text evo_hash_as_text(uint64_t hash);
