#include "common/maths.h"
#include "check.h"
#include "common/isa.h"
#include "common/memory.h"
#include "common/random.h"
#include "maths_probe.h"

EVO_ISA_DECLARE(maths_probe, probe);

Test(maths, doubles_agree_with_libm) {
    evo_random random = {1};
    for (int i = 0; i < 20000; i++) {
        double x = 1400 * evo_uniform(&random) - 700, near_one = 0.5 + evo_uniform(&random), s, c;
        evo_sincos(x, &s, &c);
        cr_assert(fabs(s - sin(x)) < 1e-15 && fabs(c - cos(x)) < 1e-15, "sincos(%a)", x);
        cr_assert(fabs(evo_exp(x) / exp(x) - 1) < 1e-15, "exp(%a)", x);
        cr_assert(fabs(evo_log(exp(x)) / log(exp(x)) - 1) < 1e-15, "log(%a)", exp(x));
        cr_assert(fabs(evo_log(near_one) / log(near_one) - 1) < 1e-15, "log(%a)", near_one);
        cr_assert(fabs(evo_pow(near_one, x / 70) / pow(near_one, x / 70) - 1) < 1e-14);
    }
}

Test(maths, edges_are_libms) {
    cr_assert(evo_exp(0) == 1 && evo_exp(-INFINITY) == 0 && evo_exp(1000) == INFINITY);
    cr_assert(evo_log(1) == 0 && evo_log(0) == -INFINITY && evo_log(INFINITY) == INFINITY);
    cr_assert(isnan(evo_log(-1)) && isnan(evo_exp(NAN)));
    cr_assert(evo_pow(0, 2) == 0 && evo_pow(0, 0) == 1);
}

Test(maths, lanes_agree_with_libm_and_each_other) {
    evo_random random = {2};
    for (int i = 0; i < 5000; i++) {
        float x = (float)((evo_uniform(&random) - 0.5) * (i % 2 ? 160 : 16)), first[4] = {0},
              found[4];
        for (int n = 0; evo_isa_available(n); n++) {
            assert_ok(evo_isa_force(evo_isa_available(n)->name));
            EVO_ISA_PICK(probe)->functions(x, n ? found : first);
            if (n) cr_assert_arr_eq(found, first, sizeof first);
        }
        double exact = x;
        cr_assert(fabs(first[0] - sin(exact)) < 2e-7 && fabs(first[1] - cos(exact)) < 2e-7, "%a",
                  x);
        cr_assert(fabs(first[2] / exp(exact) - 1) < 4e-7, "exp(%a)", x);
        cr_assert(fabs(first[3] - tanh(exact)) < 1e-5 && fabsf(first[3]) <= 1, "tanh(%a)", x);
    }
}

Test(random, a_lanes_stream_follows_the_plain_one) {
    evo_random32 stream = evo_random32_of(0x123456789abcdef);
    evo_random32_bits(&stream);
    float second = evo_random32_uniform(&stream);
    for (int n = 0; evo_isa_available(n); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n)->name));
        cr_assert_eq(EVO_ISA_PICK(probe)->second_draw(0x123456789abcdef), second);
    }
}

enum { DRAWS = 1000000, BINS = 64 };

/* With 63 degrees of freedom, chance exceeds 125 once in 200,000 times. */
static void assert_even(const int counts[BINS]) {
    double expected = (double)DRAWS / BINS, chi_square = 0;
    for (int i = 0; i < BINS; i++) chi_square += pow(counts[i] - expected, 2) / expected;
    cr_assert_lt(chi_square, 125);
}

Test(random, normals_have_the_right_body_and_tails) {
    evo_random random = evo_stream(1, EVO_BREEDING, 0, 0);
    int counts[BINS] = {0}, far = 0;
    for (int i = 0; i < DRAWS; i++) {
        double x = evo_normal(&random);
        counts[(int)(BINS * 0.5 * erfc(-x / sqrt(2)))]++;
        far += fabs(x) > 3.7;
    }
    assert_even(counts);
    cr_assert_float_eq(far, DRAWS * erfc(3.7 / sqrt(2)), 60);
}

Test(random, normals_drawn_together_are_those_drawn_one_by_one) {
    evo_random together = {1}, apart = {1};
    double normals[300];
    int differing = 0;
    for (size_t count = 0; count <= EVO_COUNT(normals); count++) {
        evo_normals(&together, normals, count);
        for (size_t i = 0; i < count; i++) differing += normals[i] != evo_normal(&apart);
    }
    cr_assert_eq(differing, 0);
    cr_assert_eq(together.counter, apart.counter);
}

Test(random, neighbouring_draws_and_streams_are_unrelated) {
    int in_a_row[BINS] = {0}, across_streams[BINS] = {0};
    evo_random32 stream = evo_random32_of(0);
    for (int i = 0; i < DRAWS; i++) {
        uint32_t first = evo_random32_below(&stream, 8);
        in_a_row[first * 8 + evo_random32_below(&stream, 8)]++;
        evo_random training = evo_stream(1, EVO_TRAINING, 0, i),
                   test = evo_stream(1, EVO_TEST, 0, i);
        across_streams[evo_below(&training, 8) * 8 + evo_below(&test, 8)]++;
    }
    assert_even(in_a_row);
    assert_even(across_streams);
}
