#include "common/search/bitstring.h"

#include "common/search/ga.h"
#include "search/fixture.h"

/* The last two fields lie across and beyond the first word. */
static const evo_bit_field FIELDS[] = {{"armed", 1, 0, 1},
                                       {"speed", 8, -100, 155},
                                       {"aim", 32, 0, 1},
                                       {"hue", 31, 0, 1},
                                       {"legs", 3, 1, 8}};
static const evo_bit_layout LAYOUT = {.fields = FIELDS, .count = EVO_COUNT(FIELDS)};
enum { LENGTH = 75 };

Test(bitstring, values_come_back_and_neighbours_differ_in_one_bit) {
    uint64_t string[2], previous[2] = {0};
    double decoded[5];
    for (int speed = -100; speed <= 155; speed++) {
        evo_bitstring_encode(&LAYOUT, (double[]){1, speed + 0.3, 0.123, 0.9, 99}, LENGTH, string);
        evo_bitstring_decode(&LAYOUT, string, decoded);
        cr_assert(decoded[0] == 1 && decoded[1] == speed && decoded[4] == 8);
        cr_assert(fabs(decoded[2] - 0.123) < 1e-9 && fabs(decoded[3] - 0.9) < 1e-9);
        if (speed > -100) cr_assert_eq(__builtin_popcountll(string[0] ^ previous[0]), 1);
        memcpy(previous, string, sizeof string);
    }
}

Test(bitstring, crossover_splits_a_field_only_if_allowed) {
    evo_random random = {1};
    for (int kind = 0; kind < 2 * EVO_SBX; kind++) {
        evo_bit_layout layout = LAYOUT;
        layout.whole_fields = kind % 2;
        int split = 0, last_swapped = 0;
        for (int trial = 0; trial < 200; trial++) {
            uint64_t zeros[2] = {0}, ones[2] = {0};
            evo_bitstring_flip(ones, LENGTH, 1, &random);
            evo_bitstring_cross(&layout, kind / 2, LENGTH, zeros, ones, &random);
            cr_assert((zeros[0] ^ ones[0]) == UINT64_MAX && (zeros[1] ^ ones[1]) == 0x7ff);
            for (size_t i = 0, at = 0; i < layout.count; at += FIELDS[i++].bits)
                split += evo_bitstring_get(zeros, at, FIELDS[i].bits) &&
                         evo_bitstring_get(ones, at, FIELDS[i].bits);
            last_swapped += evo_bitstring_get(zeros, LENGTH - 1, 1) != 0;
        }
        cr_assert_eq(split == 0, layout.whole_fields);
        cr_assert_gt(last_swapped, 0);
    }
}

Test(bitstring, fields_are_found_by_name_and_bad_ones_are_refused) {
    size_t number;
    assert_ok(evo_bit_layout_find(&LAYOUT, "hue", &number));
    cr_assert_eq(number, 3);
    assert_refused(evo_bit_layout_find(&LAYOUT, "wings", &number), "wings");
    evo_bit_field field = {"wide", 33, 0, 1};
    evo_bit_layout layout = {.fields = &field, .count = 1};
    assert_refused(evo_bit_layout_check(&layout, &number), "(wide) has 33 bits");
    field = (evo_bit_field){"wide", 3, 0, NAN};
    assert_refused(evo_bit_layout_check(&layout, &number), "in order");
    evo_search *search;
    evo_problem problem = {.dimensions = 5, .layout = &LAYOUT};
    assert_refused(try_search(&evo_optimiser_ga, "{\"crossover\": \"sbx\"}", problem, &search),
                   "sbx");
    assert_refused(try_search(&evo_optimiser_es, "{}", problem, &search), "ga can");
}

enum { ONEMAX_FIELDS = 10, ONEMAX_BITS = 20 };

static void count_ones(void *user, const uint64_t *string, double *values) {
    (void)user;
    for (size_t i = 0; i < ONEMAX_FIELDS; i++)
        values[i] = __builtin_popcount(evo_bitstring_get(string, i * ONEMAX_BITS, ONEMAX_BITS));
}

Test(bitstring, ga_solves_onemax_by_every_selection_and_resumes_on_the_way) {
    static const char *const SETTINGS[] = {
        "{}", "{\"selection\": \"roulette\", \"crossover\": \"one-point\"}",
        "{\"selection\": \"truncation\", \"crossover\": \"two-point\"}"};
    evo_bit_field fields[ONEMAX_FIELDS];
    for (int i = 0; i < ONEMAX_FIELDS; i++) fields[i] = (evo_bit_field){.bits = ONEMAX_BITS};
    evo_bit_layout layout = {.fields = fields, .count = ONEMAX_FIELDS, .decode = count_ones};
    evo_problem problem = {.dimensions = ONEMAX_FIELDS, .layout = &layout};
    for (size_t n = 0; n < EVO_COUNT(SETTINGS); n++) {
        EVO_AUTO(owned_search) search =
            started_search(&evo_optimiser_ga, SETTINGS[n], problem, NULL);
        for (int generation = 0; generation < 200; generation++) {
            const double *points;
            double fitness[100] = {0};
            size_t count = evo_search_ask(search, &points);
            for (size_t i = 0; i < count * ONEMAX_FIELDS; i++)
                fitness[i / ONEMAX_FIELDS] += points[i];
            evo_search_tell(search, fitness);

            EVO_AUTO(evo_state) state = {0};
            assert_ok(evo_search_save(search, "", &state));
            evo_search_restart(search, 99, NULL, 0);
            assert_ok(evo_search_load(search, "", &state));
        }
        const double *points;
        evo_search_ask(search, &points);
        double ones = 0;
        for (size_t i = 0; i < ONEMAX_FIELDS; i++) ones += points[i];
        cr_assert_eq(ones, 200, "%s", SETTINGS[n]);
    }
}
