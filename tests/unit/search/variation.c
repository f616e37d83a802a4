#include "common/search/variation.h"

#include "check.h"

enum { GENES = 150, TRIALS = 600 };

static const evo_problem UNBOUNDED = {.dimensions = GENES};

static void vary_zeros_and_ones(evo_variation how, evo_random *random, double *first,
                                double *second) {
    for (int i = 0; i < GENES; i++) {
        first[i] = 0;
        second[i] = 1;
    }
    evo_vary(&how, &UNBOUNDED, first, second, random);
}

Test(variation, chances_come_up_as_often_as_asked) {
    static const double PROBABILITIES[] = {0, 0.001, 0.15, 0.5, 0.9, 1};
    evo_random random = {1};
    for (size_t i = 0; i < EVO_COUNT(PROBABILITIES); i++) {
        double p = PROBABILITIES[i], set = 0, trials = 64 * 10000;
        for (int n = 0; n < 10000; n++) set += __builtin_popcountll(evo_chances(&random, p));
        cr_assert_float_eq(set / trials, p, 4 * sqrt(p * (1 - p) / trials));
    }
}

Test(variation, crossovers_swap_genes_and_cut_as_often_as_their_names_say) {
    static const double MEAN_CUTS[] = {
        [EVO_UNIFORM] = (GENES - 1) / 2., [EVO_ONE_POINT] = 1, [EVO_TWO_POINT] = 2};
    evo_random random = {2};
    for (int crossover = EVO_UNIFORM; crossover <= EVO_TWO_POINT; crossover++) {
        double first[GENES], second[GENES], cuts = 0, lost = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            vary_zeros_and_ones((evo_variation){.crossover = crossover, .crossover_rate = 1},
                                &random, first, second);
            for (int i = 0; i < GENES; i++)
                lost += first[i] + second[i] != 1 || first[i] * second[i] != 0;
            for (int i = 1; i < GENES; i++) cuts += first[i] != first[i - 1];
        }
        cr_assert_eq(lost, 0);
        cr_assert_float_eq(cuts / TRIALS / MEAN_CUTS[crossover], 1,
                           crossover == EVO_ONE_POINT ? 0 : 0.02);
    }
}

/* Deb's spread factor b has P(b < x) = x^(index + 1) / 2 below 1, and 1 / b is distributed alike.
 */
Test(variation, sbx_keeps_the_parents_mean_and_spreads_as_published) {
    evo_variation how = {.crossover = EVO_SBX, .crossover_rate = 1, .crossover_index = 2};
    evo_random random = {3};
    double first[GENES], second[GENES], crossed = 0, near = 0, far = 0, drift = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        vary_zeros_and_ones(how, &random, first, second);
        for (int i = 0; i < GENES; i++) {
            drift = fmax(drift, fabs(first[i] + second[i] - 1));
            crossed += first[i] != 0;
            near += fabs(first[i] - second[i]) < 0.5;
            far += fabs(first[i] - second[i]) > 2;
        }
    }
    cr_assert_lt(drift, 1e-12);
    cr_assert_float_eq(crossed / (TRIALS * GENES), 0.5, 0.01);
    cr_assert_float_eq(near / crossed, 1 / 16., 0.005);
    cr_assert_float_eq(far / crossed, 1 / 16., 0.005);
}

Test(variation, both_mutations_have_the_rate_and_the_size_asked_for) {
    evo_random random = {4};
    for (int mutation = EVO_GAUSSIAN; mutation <= EVO_POLYNOMIAL; mutation++) {
        evo_variation how = {
            .mutation = mutation, .mutation_rate = 0.3, .mutation_size = 2, .mutation_index = 20};
        double first[GENES], second[GENES], mutated = 0, sum = 0, squares = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            vary_zeros_and_ones(how, &random, first, second);
            for (int i = 0; i < GENES; i++) {
                mutated += first[i] != 0;
                sum += first[i];
                squares += first[i] * first[i];
            }
        }
        cr_assert_float_eq(mutated / (TRIALS * GENES), 0.3, 0.01);
        cr_assert_float_eq(sum / mutated, 0, 0.05);
        cr_assert_float_eq(sqrt(squares / mutated), 2, 0.06);
    }
}
