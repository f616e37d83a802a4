#include "common/search/bitstring.h"

#include "common/search/optimiser.h"

#define refuse(...) evo_fail(EVO_BAD_INPUT, __VA_ARGS__)

evo_status evo_bit_layout_check(const evo_bit_layout *layout, size_t *length) {
    if (!layout->fields || layout->count == 0) return refuse("a bit string needs a field");
    *length = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const evo_bit_field *field = &layout->fields[i];
        const char *name = field->name ? field->name : "unnamed";
        if (field->bits < 1 || field->bits > EVO_MAX_FIELD_BITS)
            return refuse("field %zu (%s) has %d bits; allowed are 1 to %d", i, name, field->bits,
                          EVO_MAX_FIELD_BITS);
        if (!(-EVO_FAR <= field->low && field->low <= field->high && field->high <= EVO_FAR))
            return refuse(
                "field %zu (%s) runs from %g to %g, which must be in order and within ±%g", i, name,
                field->low, field->high, EVO_FAR);
        *length += (size_t)field->bits;
        if (*length > EVO_MAX_BITS) return refuse("a bit string has at most %d bits", EVO_MAX_BITS);
    }
    return EVO_OK;
}

evo_status evo_bit_layout_find(const evo_bit_layout *layout, const char *name, size_t *field) {
    for (*field = 0; *field < layout->count; ++*field) {
        const char *candidate = layout->fields[*field].name;
        if (candidate && strcmp(candidate, name) == 0) return EVO_OK;
    }
    return refuse("the bit string has no field \"%s\"", name);
}

static uint32_t ones(int bits) { return (uint32_t)((UINT64_C(1) << bits) - 1); }

uint32_t evo_bitstring_get(const uint64_t *string, size_t first, int bits) {
    size_t word = first / 64, shift = first % 64;
    uint64_t value = string[word] >> shift;
    if (shift + (size_t)bits > 64) value |= string[word + 1] << (64 - shift);
    return (uint32_t)value & ones(bits);
}

void evo_bitstring_set(uint64_t *string, size_t first, int bits, uint32_t value) {
    size_t word = first / 64, shift = first % 64;
    uint64_t change = (evo_bitstring_get(string, first, bits) ^ value) & ones(bits);
    string[word] ^= change << shift;
    if (shift + (size_t)bits > 64) string[word + 1] ^= change >> (64 - shift);
}

void evo_bitstring_encode(const evo_bit_layout *layout, const double *values, size_t length,
                          uint64_t *string) {
    memset(string, 0, evo_bitstring_words(length) * sizeof *string);
    if (layout->encode) {
        layout->encode(layout->user, values, string);
        return;
    }
    for (size_t i = 0, first = 0; i < layout->count; first += (size_t)layout->fields[i++].bits) {
        const evo_bit_field *field = &layout->fields[i];
        double share = (values[i] - field->low) / (field->high - field->low);
        uint32_t level =
            share > 0 ? (uint32_t)floor(EVO_MIN(share, 1) * ones(field->bits) + 0.5) : 0;
        evo_bitstring_set(string, first, field->bits, level ^ level >> 1);
    }
}

void evo_bitstring_decode(const evo_bit_layout *layout, const uint64_t *string, double *values) {
    if (layout->decode) {
        layout->decode(layout->user, string, values);
        return;
    }
    for (size_t i = 0, first = 0; i < layout->count; first += (size_t)layout->fields[i++].bits) {
        const evo_bit_field *field = &layout->fields[i];
        uint32_t level = evo_bitstring_get(string, first, field->bits), top = ones(field->bits);
        for (int shift = 1; shift < EVO_MAX_FIELD_BITS; shift *= 2) level ^= level >> shift;
        /* In this order, a range of whole numbers decodes to exactly those. */
        values[i] =
            level == top ? field->high : field->low + level * ((field->high - field->low) / top);
    }
}

void evo_bitstring_flip(uint64_t *string, size_t length, double rate, evo_random *random) {
    size_t words = evo_bitstring_words(length);
    for (size_t word = 0; word < words; word++) string[word] ^= evo_chances(random, rate);
    if (length % 64) string[words - 1] &= (UINT64_C(1) << length % 64) - 1;
}

static void cross_fields(const evo_bit_layout *layout, int crossover, uint64_t *first,
                         uint64_t *second, evo_random *random) {
    evo_crossing crossing = evo_crossing_draw(crossover, layout->count, random);
    uint64_t mask = 0;
    for (size_t i = 0, at = 0; i < crossing.to; at += (size_t)layout->fields[i++].bits) {
        if (i % 64 == 0) mask = evo_crossing_mask(crossing, i, random);
        if (!(mask >> i % 64 & 1)) continue;
        int bits = layout->fields[i].bits;
        uint32_t kept = evo_bitstring_get(first, at, bits);
        evo_bitstring_set(first, at, bits, evo_bitstring_get(second, at, bits));
        evo_bitstring_set(second, at, bits, kept);
    }
}

void evo_bitstring_cross(const evo_bit_layout *layout, int crossover, size_t length,
                         uint64_t *first, uint64_t *second, evo_random *random) {
    if (layout->whole_fields) {
        cross_fields(layout, crossover, first, second, random);
        return;
    }
    evo_crossing crossing = evo_crossing_draw(crossover, length, random);
    for (size_t word = crossing.from / 64; word < evo_bitstring_words(crossing.to); word++) {
        uint64_t change =
            (first[word] ^ second[word]) & evo_crossing_mask(crossing, word * 64, random);
        first[word] ^= change;
        second[word] ^= change;
    }
}
