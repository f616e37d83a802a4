/* Genomes that are strings of bits, in named fields. Bit i is bit i % 64 of word i / 64, and the
 * bits past the end are zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its 2^bits values are evenly spaced from low to high, both included. */
typedef struct evo_bit_field {
    const char *name; /* may be NULL */
    int bits;         /* 1 to 32 */
    double low, high;
} evo_bit_field;

typedef struct evo_bit_layout {
    const evo_bit_field *fields;
    size_t count;
    bool whole_fields; /* crossover cuts only between fields */
    /* In place of Gray code, between a string and values[count]. Either may be NULL. `encode` gets
     * a string of zeros. */
    void (*encode)(void *user, const double *values, uint64_t *string);
    void (*decode)(void *user, const uint64_t *string, double *values);
    void *user;
} evo_bit_layout;
