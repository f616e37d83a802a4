#include "check.h"
#include "common/bytes.h"
#include "store/scratch.h"

#include <evocade/live.h>
#include <math.h>

static const evo_bit_field FIELDS[] = {{"a", 20, 0, 1}, {"b", 30, -5, 5}, {"c", 21, 0, 9}};

typedef struct game {
    evo_manager *manager;
    evo_population *population;
    int spawned, removed;
    bool kills_newborns;
} game;

static void *spawn(void *context, const evo_individual *one) {
    game *g = context;
    g->spawned++;
    if (g->kills_newborns) {
        assert_refused(evo_manager_tick(g->manager), "callback");
        assert_ok(evo_population_remove(g->population, one->id));
    }
    return malloc(1);
}

static void take_away(void *context, const evo_individual *one) {
    ((game *)context)->removed++;
    free(one->creature);
}

static void game_free(game *g) {
    evo_manager_close(g->manager);
    cr_assert_eq(g->spawned, g->removed);
}

static evo_population_plan plan_for(game *g, size_t first, size_t most, double dying,
                                    double increase) {
    evo_population_plan plan = evo_population_usual_plan("wolves");
    plan.layout = (evo_bit_layout){.fields = FIELDS, .count = 3};
    plan.first_count = first;
    plan.max_count = most;
    plan.cycle_ticks = 3;
    plan.dying_rate = dying;
    plan.increase_rate = increase;
    plan.spawn = spawn;
    plan.remove = take_away;
    plan.game = g;
    return plan;
}

static void start(game *g, evo_population_plan plan) {
    assert_ok(evo_manager_open(&g->manager));
    assert_ok(evo_manager_add(g->manager, &plan, &g->population));
}

/* Reports scale x b + shift for each, runs a cycle, and returns a hash of the members. */
static uint64_t cycle(game *g, double scale, double shift) {
    evo_individual one = {0};
    while (evo_population_next(g->population, one.id, &one))
        assert_ok(evo_population_report(g->population, one.id,
                                        scale * round(one.values[1] * 64) + shift));
    for (int tick = 0; tick < 3; tick++) assert_ok(evo_manager_tick(g->manager));
    uint64_t hash = 0;
    for (one.id = 0; evo_population_next(g->population, one.id, &one);)
        hash = evo_hash(hash + one.id, one.genes, 16);
    return hash;
}

Test(live, the_least_fit_share_dies_survivors_stay_and_the_maximum_holds) {
    EVO_AUTO(game) g = {0};
    start(&g, plan_for(&g, 20, 30, 0.25, 0.5));
    cr_assert(evo_manager_find(g.manager, "wolves") == g.population &&
              !evo_manager_find(g.manager, "sheep"));
    for (uint64_t id = 1; id <= 20; id++)
        assert_ok(evo_population_report(g.population, id, id % 4 ? -1 : id == 4 ? NAN : -2));
    for (int tick = 0; tick < 3; tick++) {
        cr_assert_eq(evo_population_cycles(g.population), 0);
        assert_ok(evo_manager_tick(g.manager));
    }
    cr_assert(g.removed == 5 && g.spawned == 30 && evo_population_count(g.population) == 25);
    for (uint64_t id = 1; id <= 20; id++)
        cr_assert_eq(evo_population_report(g.population, id, 0) == EVO_OK, id % 4 != 0);
    for (int i = 0; i < 5; i++) cycle(&g, 1, 0);
    cr_assert(evo_population_count(g.population) == 30 &&
              evo_population_life_rate(g.population) == 1);
}

Test(live, zero_and_negative_fitness_breed_as_any_other) {
    EVO_AUTO(game) positive = {0};
    EVO_AUTO(game) negative = {0};
    EVO_AUTO(game) flat = {0};
    start(&positive, plan_for(&positive, 0, 30, 0.5, 0.5));
    start(&negative, plan_for(&negative, 0, 30, 0.5, 0.5));
    start(&flat, plan_for(&flat, 0, 30, 1, 1));
    for (int i = 0; i < 30; i++) {
        cr_assert_eq(cycle(&positive, 1, 1000), cycle(&negative, 1, -1000));
        cycle(&flat, 0, 0);
    }
    evo_individual oldest;
    cr_assert(evo_population_next(negative.population, 0, &oldest) && oldest.values[1] > 4.9);
    cr_assert(evo_population_count(flat.population) == 30 && flat.removed == 900);
}

Test(live, removing_a_non_member_is_refused_and_harmless) {
    EVO_AUTO(game) g = {0};
    start(&g, plan_for(&g, 4, 8, 0, 0));
    assert_ok(evo_population_remove(g.population, 2));
    assert_refused(evo_population_remove(g.population, 2), "wolves has no living member 2");
    assert_refused(evo_population_remove(g.population, 0), "no living member");
    assert_refused(evo_population_report(g.population, 99, 1), "no living member");
    cr_assert(g.removed == 1 && evo_population_life_rate(g.population) == 3. / 8);
}

Test(live, extinction_has_the_planned_outcome) {
    for (int outcome = EVO_REFOUND; outcome <= EVO_STAY_EXTINCT; outcome++) {
        EVO_AUTO(game) g = {0};
        evo_population_plan plan = plan_for(&g, 3, 8, 0, 0);
        plan.extinction = outcome;
        plan.mutation_rate = 0;
        start(&g, plan);
        evo_individual one = {0};
        while (evo_population_next(g.population, one.id, &one))
            assert_ok(evo_population_remove(g.population, one.id));
        double last = one.values[0];
        cycle(&g, 1, 0);
        cr_assert_eq(evo_population_count(g.population), outcome == EVO_REFOUND ? 3 : 0);
        while (evo_population_next(g.population, one.id, &one)) cr_assert_eq(one.values[0], last);
    }
}

Test(live, a_creature_may_die_as_it_spawns) {
    EVO_AUTO(game) g = {0};
    start(&g, plan_for(&g, 4, 8, 0, 1));
    g.kills_newborns = true;
    cycle(&g, 1, 0);
    cr_assert(g.spawned == 8 && g.removed == 4 && evo_population_count(g.population) == 4);
}

static evo_status choose_by_context(void *context, const double *fitness, size_t count,
                                    size_t *parents, size_t wanted, uint64_t *chance) {
    (void)fitness, (void)count, (void)chance;
    for (size_t i = 0; i < wanted; i++) parents[i] = *(size_t *)context;
    return EVO_OK;
}

static void set_every_bit(void *context, uint64_t *genes, size_t bits, double rate,
                          uint64_t *chance) {
    (void)context, (void)bits, (void)rate, (void)chance;
    genes[0] = genes[1] = UINT64_MAX;
}

Test(live, the_users_operators_are_used_and_checked) {
    EVO_AUTO(game) g = {0};
    size_t choice = 0;
    evo_population_plan plan = plan_for(&g, 2, 9, 0, 0.5);
    plan.select = choose_by_context;
    plan.mutate = set_every_bit;
    plan.operators = &choice;
    plan.cycle_ticks = 1;
    start(&g, plan);
    assert_ok(evo_manager_tick(g.manager));
    evo_individual child;
    cr_assert(evo_population_next(g.population, 2, &child) && child.genes[0] == UINT64_MAX &&
              child.genes[1] == 127);
    choice = 3;
    assert_refused(evo_manager_tick(g.manager), "chose index 3 of 3");
    assert_refused(evo_manager_add(g.manager, &plan, NULL), "name");
    plan.name = "sheep";
    plan.dying_rate = NAN;
    assert_refused(evo_manager_add(g.manager, &plan, NULL), "sheep: dying_rate");
}

Test(live, a_loaded_population_goes_on_as_the_saved_one, .init = enter_scratch,
     .fini = leave_scratch) {
    EVO_AUTO(game) saved = {0};
    EVO_AUTO(game) loaded = {0};
    EVO_AUTO(game) other = {0};
    start(&saved, plan_for(&saved, 10, 30, 0.3, 0.5));
    start(&loaded, plan_for(&loaded, 2, 30, 0.3, 0.5));
    for (int i = 0; i < 3; i++) cycle(&saved, 1, 0);
    assert_ok(evo_manager_tick(saved.manager));
    assert_ok(evo_population_save(saved.population, "wolves.h5"));
    assert_ok(evo_population_load(loaded.population, "wolves.h5"));
    for (int i = 0; i < 5; i++) cr_assert_eq(cycle(&saved, 1, 0), cycle(&loaded, 1, 0));

    evo_population_plan plan = plan_for(&other, 2, 30, 0, 0);
    plan.layout.count = 2;
    start(&other, plan);
    assert_refused(evo_population_load(other.population, "wolves.h5"), "fields");
    cr_assert_eq(evo_population_count(other.population), 2);
}
