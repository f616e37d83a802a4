/* What every evolutionary method must do, whatever fitness it is told. */
#include "check.h"
#include "master/methods/shared/method.h"

#include <math.h>

static const evo_game_spec SPEC = {
    .inputs = 3, .actions = 2, .objectives = 2, .objective_names = {"a", "b"}};

enum { POPULATION = 24 };

typedef struct subject {
    const evo_method *method;
    void *settings, *self;
    evo_method_context context;
    evo_blobs candidates;
    uint64_t generation;
} subject;

static void subject_free(subject *s) {
    if (s->self) s->method->destroy(s->self);
    free(s->settings);
    evo_blobs_free(&s->candidates);
}

static void set_up(subject *s, const evo_method *method, const evo_state *saved,
                   uint64_t generation) {
    *s = (subject){.method = method, .generation = generation};
    assert_ok(evo_allocate(&s->settings, 1, method->settings_size));
    evo_settings_default(method->settings, s->settings);
    EVO_AUTO(evo_json) section = cJSON_CreateObject();
    assert_ok(evo_json_add_number(section, "population", POPULATION));
    assert_ok(evo_settings_read(method->settings, section, "method", NULL, s->settings));
    if (method->prepare) assert_ok(method->prepare(s->settings, &SPEC));
    s->context = (evo_method_context){5, s->settings, &SPEC, NULL};
    assert_ok(method->create(&s->context, saved, &s->self));
}

static uint64_t state_hash(const subject *s) {
    EVO_AUTO(evo_state) state = {0};
    assert_ok(s->method->save(s->self, &state));
    return evo_state_hash(&state, false);
}

/* Returns a hash of the candidates. */
static uint64_t ask(subject *s) {
    evo_blobs_clear(&s->candidates);
    assert_ok(s->method->ask(s->self, s->generation, &s->candidates));
    if (s->method->meanwhile) assert_ok(s->method->meanwhile(s->self, s->generation));
    return evo_hash(0, s->candidates.bytes.data, s->candidates.bytes.size);
}

/* From a whole number below 1,024 that stands for how the candidate played. */
typedef double fitness_rule(double score, size_t candidate);

static void tell(subject *s, fitness_rule *rule) {
    size_t count = s->candidates.count;
    EVO_AUTO_FREE double *values = NULL;
    cr_assert(EVO_NEW(values, 3 * count) == EVO_OK);
    for (size_t i = 0; i < count; i++) {
        evo_span agent = evo_blobs_at(&s->candidates, i);
        evo_network network;
        if (evo_network_read(agent, &network) != EVO_OK)
            cr_assert_fail("%s: %s", s->method->name, evo_last_error());
        uint64_t hash = evo_hash(0, agent.data, agent.size);
        values[i] = values[count + 2 * i] = rule((double)(hash % 1024), i);
        values[count + 2 * i + 1] = rule((double)(hash >> 54), i);
    }
    evo_results results = {
        .count = count, .fitness = values, .objectives = values + count, .episodes = 1};
    assert_ok(s->method->tell(s->self, s->generation++, &results));
}

static double plain(double score, size_t i) { return (void)i, score; }
static double negative(double score, size_t i) { return (void)i, score - 4096; }
static double zero(double score, size_t i) { return (void)score, (void)i, 0; }
static double all_nan(double score, size_t i) { return (void)score, (void)i, NAN; }
static double some_nan(double score, size_t i) { return i % 5 ? score : NAN; }
static double some_infinite(double score, size_t i) { return i % 5 ? score : INFINITY; }
static double some_minus_infinity(double score, size_t i) { return i % 5 ? score : -INFINITY; }

#define EACH_METHOD(method)                                                                        \
    for (int n_ = 0; ((method) = evo_method_at(n_)); n_++)                                         \
        if ((method)->create && !(method)->traced && !(method)->hosted)

static void assert_same_candidates(fitness_rule *first, fitness_rule *second) {
    const evo_method *method;
    EACH_METHOD(method) {
        EVO_AUTO(subject) a;
        EVO_AUTO(subject) b;
        set_up(&a, method, NULL, 0);
        set_up(&b, method, NULL, 0);
        uint64_t previous = 0;
        for (int generation = 0; generation < 30; generation++) {
            uint64_t candidates = ask(&a);
            cr_assert(candidates == ask(&b) && candidates != previous, "%s, generation %d",
                      method->name, generation);
            tell(&a, first);
            tell(&b, second);
            previous = candidates;
        }
    }
}

Test(methods, adding_a_constant_to_every_fitness_changes_nothing) {
    assert_same_candidates(plain, negative);
}

Test(methods, what_is_not_finite_ranks_last) {
    assert_same_candidates(some_nan, some_minus_infinity);
    assert_same_candidates(some_infinite, some_minus_infinity);
}

Test(methods, a_thousand_flat_generations_are_survived_at_full_size) {
    const evo_method *method;
    EACH_METHOD(method) {
        EVO_AUTO(subject) s;
        set_up(&s, method, NULL, 0);
        for (int generation = 0; generation < 1050; generation++) {
            ask(&s);
            /* CMA-ES doubles its population at each restart, and NSGA-II replays the parents. */
            cr_assert(s.candidates.count % POPULATION == 0 && s.candidates.count, "%s",
                      method->name);
            tell(&s, generation < 1000 ? zero : all_nan);
        }
    }
}

Test(methods, a_copy_saved_at_any_moment_goes_on_as_one_never_saved) {
    const evo_method *method;
    EACH_METHOD(method) {
        EVO_AUTO(subject) unsaved;
        EVO_AUTO(evo_state) state = {0};
        set_up(&unsaved, method, NULL, 0);
        for (int generation = 0; generation < 40; generation++) {
            EVO_AUTO(subject) resumed;
            set_up(&resumed, method, generation ? &state : NULL, generation);
            uint64_t before = state_hash(&resumed);
            if (generation) cr_assert_eq(before, evo_state_hash(&state, false), "%s", method->name);
            cr_assert_eq(ask(&resumed), ask(&unsaved), "%s, generation %d", method->name,
                         generation);
            cr_assert_eq(state_hash(&resumed), before,
                         "%s: an unfinished generation changed the state", method->name);
            tell(&resumed, some_nan);
            tell(&unsaved, some_nan);
            evo_state_free(&state);
            assert_ok(method->save(resumed.self, &state));
        }
        cr_assert_eq(state_hash(&unsaved), evo_state_hash(&state, false), "%s", method->name);
    }
}
