/* Coding, crossover and mutation of bit strings. */
#pragma once

#include "common/search/variation.h"

#include <evocade/bits.h>

enum { EVO_MAX_FIELD_BITS = 32, EVO_MAX_BITS = 1 << 28 };

/* Refuses one that cannot work, and otherwise gives its length in bits. */
evo_status evo_bit_layout_check(const evo_bit_layout *layout, size_t *length);
evo_status evo_bit_layout_find(const evo_bit_layout *layout, const char *name, size_t *field);

static inline size_t evo_bitstring_words(size_t length) { return (length + 63) / 64; }

/* Up to EVO_MAX_FIELD_BITS bits from `first` on, as a plain binary number. */
uint32_t evo_bitstring_get(const uint64_t *string, size_t first, int bits);
void evo_bitstring_set(uint64_t *string, size_t first, int bits, uint32_t value);

/* Each value becomes the nearest that its field has. */
void evo_bitstring_encode(const evo_bit_layout *layout, const double *values, size_t length,
                          uint64_t *string);
void evo_bitstring_decode(const evo_bit_layout *layout, const uint64_t *string, double *values);

/* Flips each bit with probability `rate`. At 0.5, that makes any string a random one. */
void evo_bitstring_flip(uint64_t *string, size_t length, double rate, evo_random *random);
/* In place, by any crossover but EVO_SBX. */
void evo_bitstring_cross(const evo_bit_layout *layout, int crossover, size_t length,
                         uint64_t *first, uint64_t *second, evo_random *random);
