#include "common/search/selection.h"

#include "check.h"
#include "common/isa.h"

static bool goes_before(const double *fitness, uint32_t a, uint32_t b) {
    if (!isfinite(fitness[b])) return isfinite(fitness[a]) || a < b;
    return isfinite(fitness[a]) && (fitness[a] > fitness[b] || (fitness[a] == fitness[b] && a < b));
}

Test(selection, ranks_any_count_with_ties_by_index_and_what_is_not_finite_last) {
    static const double ODD[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1.7e308, -1.7e308};
    static double fitness[3000];
    EVO_AUTO(evo_ranking) ranking = {0};
    evo_random random = {1};
    for (int isa = 0; evo_isa_available(isa); isa++) {
        assert_ok(evo_isa_force(evo_isa_available(isa)->name));
        for (size_t count = 1; count < EVO_COUNT(fitness); count += 1 + count / 8) {
            size_t finite = 0, misplaced = 0;
            for (size_t i = 0; i < count; i++) {
                uint32_t draw = evo_below(&random, 60);
                fitness[i] = draw < EVO_COUNT(ODD) ? ODD[draw] : draw - 30.5;
                finite += isfinite(fitness[i]) != 0;
            }
            assert_ok(evo_ranking_reserve(&ranking, count));
            evo_rank(&ranking, fitness, count);
            for (size_t place = 1; place < count; place++)
                misplaced += !goes_before(fitness, ranking.order[place - 1], ranking.order[place]);
            cr_assert_eq(misplaced, 0, "of %zu", count);
            cr_assert_eq(ranking.finite, finite);
        }
    }
}

enum { COUNT = 5, DRAWS = 40000 };

static void assert_shares(evo_selection how, const double fitness[COUNT],
                          const double shares[COUNT]) {
    EVO_AUTO(evo_ranking) ranking = {0};
    double wheel[COUNT];
    int chosen[COUNT] = {0};
    assert_ok(evo_ranking_reserve(&ranking, COUNT));
    evo_rank(&ranking, fitness, COUNT);
    evo_roulette_wheel(&ranking, fitness, wheel);
    evo_random random = {2};
    for (int i = 0; i < DRAWS; i++) chosen[evo_select(&how, &ranking, wheel, &random)]++;
    for (int i = 0; i < COUNT; i++)
        cr_assert_float_eq(chosen[i] / (double)DRAWS, shares[i], shares[i] > 0 ? 0.008 : 0,
                           "index %d was chosen %d times", i, chosen[i]);
}

Test(selection, each_way_gives_its_textbook_shares_whatever_constant_is_added) {
    for (int thousands = -1; thousands <= 1; thousands++) {
        double c = 1000 * thousands, fitness[COUNT] = {c + 1, NAN, c + 4, c, c + 3};
        assert_shares((evo_selection){EVO_TOURNAMENT, 2, 0}, fitness,
                      (double[]){3 / 16., 0, 7 / 16., 1 / 16., 5 / 16.});
        assert_shares((evo_selection){EVO_TRUNCATION, 0, 0.5}, fitness,
                      (double[]){0, 0, 0.5, 0, 0.5});
        assert_shares((evo_selection){EVO_ROULETTE, 0, 0}, fitness,
                      (double[]){1.1 / 8.4, 0, 4.1 / 8.4, 0.1 / 8.4, 3.1 / 8.4});
    }
}

Test(selection, roulette_survives_flat_huge_and_missing_fitness) {
    const evo_selection roulette = {EVO_ROULETTE, 0, 0};
    const double even[] = {0.2, 0.2, 0.2, 0.2, 0.2};
    assert_shares(roulette, (double[]){0, 0, 0, 0, 0}, even);
    assert_shares(roulette, (double[]){NAN, NAN, INFINITY, NAN, NAN}, even);
    assert_shares(roulette, (double[]){1.7e308, -1.7e308, NAN, NAN, NAN},
                  (double[]){1.05 / 1.1, 0.05 / 1.1, 0, 0, 0});
}
