/* Built with ThreadSanitizer: the game reports and removes while each population's thread is in the
 * middle of breeding. It prints what went wrong, if anything. */
#include <evocade/live.h>

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) exit(fprintf(stderr, "%s: %s\n", #condition, evo_last_error()) > 0);     \
    } while (0)

enum { MOST = 24, CYCLES = 60 };

typedef struct kind {
    evo_population *population;
    atomic_int breeding; /* relaxed, so that it hides no race */
    int creatures, removed_while_breeding;
} kind;

static pthread_t game_thread;
static atomic_bool ending;

static void *spawn(void *game, const evo_individual *one) {
    require(pthread_equal(pthread_self(), game_thread) && one->values[0] <= 1);
    require(++((kind *)game)->creatures <= MOST);
    return malloc(1);
}

static void take_away(void *game, const evo_individual *one) {
    require(pthread_equal(pthread_self(), game_thread));
    ((kind *)game)->creatures--;
    free(one->creature);
}

/* Waits, in mid-breeding, until the game has removed somebody. */
static evo_status select_slowly(void *context, const double *fitness, size_t count, size_t *parents,
                                size_t wanted, uint64_t *chance) {
    kind *own = context;
    require(!pthread_equal(pthread_self(), game_thread));
    atomic_store_explicit(&own->breeding, 1, memory_order_relaxed);
    while (atomic_load_explicit(&own->breeding, memory_order_relaxed) && !ending) sched_yield();
    return evo_select_by_roulette(NULL, fitness, count, parents, wanted, chance);
}

static void play_a_tick(kind *own, uint64_t *chance) {
    bool breeding = atomic_load_explicit(&own->breeding, memory_order_relaxed);
    for (evo_individual one = {0}; evo_population_next(own->population, one.id, &one);) {
        require(evo_population_report(own->population, one.id, one.values[0] - 0.5) == EVO_OK);
        if (!breeding || evo_roll(chance) > 0.2) continue;
        require(evo_population_remove(own->population, one.id) == EVO_OK);
        own->removed_while_breeding++;
    }
    if (breeding) atomic_store_explicit(&own->breeding, 0, memory_order_relaxed);
    require(own->creatures == (int)evo_population_count(own->population));
}

int main(void) {
    static const evo_bit_field FIELD = {"size", 16, 0, 1};
    static kind kinds[2];
    evo_manager *manager;
    uint64_t chance = 1;
    game_thread = pthread_self();
    require(evo_manager_open(&manager) == EVO_OK);
    for (int i = 0; i < 2; i++) {
        evo_population_plan plan = evo_population_usual_plan(i ? "slow" : "fast");
        plan.layout = (evo_bit_layout){.fields = &FIELD, .count = 1};
        plan.max_count = MOST;
        plan.cycle_seconds = i * 0.001;
        plan.increase_rate = 0.6;
        plan.select = select_slowly;
        plan.spawn = spawn;
        plan.remove = take_away;
        plan.game = plan.operators = &kinds[i];
        require(evo_manager_add(manager, &plan, &kinds[i].population) == EVO_OK);
        require(evo_manager_start_threads(manager) == EVO_OK);
    }
    while (evo_population_cycles(kinds[0].population) < CYCLES ||
           evo_population_cycles(kinds[1].population) < CYCLES) {
        play_a_tick(&kinds[0], &chance);
        play_a_tick(&kinds[1], &chance);
        require(evo_manager_tick(manager) == EVO_OK);
        sched_yield();
    }
    require(evo_population_load(kinds[0].population, "any.h5") == EVO_BAD_INPUT);

    /* A thread that would sleep for a year stops at once. */
    evo_population_plan plan = evo_population_usual_plan("asleep");
    plan.layout = (evo_bit_layout){.fields = &FIELD, .count = 1};
    plan.cycle_seconds = 3e7;
    require(evo_manager_add(manager, &plan, NULL) == EVO_OK);
    ending = true;
    evo_manager_close(manager);
    for (int i = 0; i < 2; i++)
        require(kinds[i].creatures == 0 && kinds[i].removed_while_breeding > CYCLES);
}
