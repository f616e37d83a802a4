#include "master/methods/dqn/priorities.h"

#include "check.h"

#include <math.h>

enum { SLOTS = 300, BATCH = 27, ROOM = 32 };

Test(priorities, slots_are_drawn_in_proportion_to_a_power_of_their_errors) {
    enum { REPEATS = 20000 };
    EVO_AUTO(evo_priorities) tree = {0};
    assert_ok(evo_priorities_init(&tree, SLOTS));
    evo_random random = {1};
    double known[SLOTS] = {0}, total = 0, drawn[SLOTS] = {0};
    _Alignas(64) float errors[ROOM] = {0}, importance[ROOM] = {0};
    for (int change = 0; change < 2 * SLOTS; change++) { /* some twice, and some never */
        uint32_t slot = evo_below(&random, SLOTS);
        errors[0] = (float)(3 * evo_normal(&random));
        tree.kernels->update(&tree, 1, &slot, errors, 0.6F);
        known[slot] = pow(fabsf(errors[0]) + 1e-3, 0.6);
    }
    for (int slot = 0; slot < SLOTS; slot++) total += known[slot];

    for (int repeat = 0; repeat < REPEATS; repeat++) {
        uint32_t slots[BATCH];
        tree.kernels->draw(&tree, &random, BATCH, 0.4F, slots, importance);
        double lowest = INFINITY;
        for (int i = 0; i < BATCH; i++) {
            drawn[slots[i]]++;
            lowest = fmin(lowest, known[slots[i]]);
        }
        for (int i = 0; repeat < 20 && i < BATCH; i++)
            cr_assert_float_eq(importance[i], pow(lowest / known[slots[i]], 0.4), 1e-3);
    }
    double chi_square = 0, freedom = -1;
    for (int slot = 0; slot < SLOTS; slot++) {
        double expected = known[slot] / total * REPEATS * BATCH;
        cr_assert_leq(fabs(drawn[slot] - expected), 5 * sqrt(expected), "slot %d", slot);
        if (expected == 0) continue;
        chi_square += pow(drawn[slot] - expected, 2) / expected;
        freedom++;
    }
    cr_assert_lt(chi_square, freedom + 4 * sqrt(2 * freedom));
}

Test(priorities, a_lone_slot_is_always_found_in_a_tree_of_any_size) {
    const uint32_t sizes[] = {1, 2, 16, 17, 256, 257, 70000};
    evo_random random = {2};
    for (size_t n = 0; n < EVO_COUNT(sizes); n++) {
        EVO_AUTO(evo_priorities) tree = {0};
        assert_ok(evo_priorities_init(&tree, sizes[n]));
        const uint32_t lone[] = {0, sizes[n] / 2, sizes[n] - 1};
        for (size_t i = 0; i < EVO_COUNT(lone); i++) {
            uint32_t slots[BATCH];
            _Alignas(64) float importance[ROOM] = {0};
            tree.kernels->set(&tree, lone[i], i % 2 ? EVO_MAX_PRIORITY : 1);
            tree.kernels->draw(&tree, &random, BATCH, 1, slots, importance);
            for (int j = 0; j < BATCH; j++) cr_assert(slots[j] == lone[i] && importance[j] == 1);
            tree.kernels->set(&tree, lone[i], 0);
        }
    }
}

Test(priorities, errors_that_are_zero_huge_or_not_numbers_still_give_a_priority) {
    EVO_AUTO(evo_priorities) tree = {0};
    assert_ok(evo_priorities_init(&tree, 4));
    const _Alignas(64) float errors[ROOM] = {0, 1e30F, INFINITY, NAN};
    cr_assert_eq(tree.kernels->update(&tree, 4, (uint32_t[]){0, 1, 2, 3}, errors, 1),
                 EVO_MAX_PRIORITY);
    for (int slot = 0; slot < 4; slot++) cr_assert_gt(evo_priority_at(&tree, slot), 0);
}
