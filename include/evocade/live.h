/* Live populations: creatures that evolve while your game runs. See docs/live-populations.md.
 *
 * Make all calls from one thread, the game's. It needs no MPI. */
#pragma once

#include <evocade/bits.h>
#include <evocade/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evo_manager evo_manager;
typedef struct evo_population evo_population;

/* Its pointers hold until the next tick or load. */
typedef struct evo_individual {
    uint64_t id;    /* from 1 up; never used twice in a population */
    double fitness; /* 0 until the game reports one */
    const uint64_t *genes;
    const double *values; /* one for each field of the layout */
    void *creature;       /* what `spawn` returned */
} evo_individual;

/* Operators take all their chance from evo_roll(chance). With threads, they run on the population's
 * own. Each gets the plan's `operators` as its context. */

/* Fills parents[wanted] with indices into fitness[count]. */
typedef evo_status evo_selector(void *context, const double *fitness, size_t count, size_t *parents,
                                size_t wanted, uint64_t *chance);
/* Mixes copies of two parents in place. */
typedef void evo_breeder_function(void *context, const evo_bit_layout *layout, size_t bits,
                                  uint64_t *first, uint64_t *second, uint64_t *chance);
typedef void evo_mutator(void *context, uint64_t *genes, size_t bits, double rate,
                         uint64_t *chance);

/* By each one's lead over the worst, so zero and negative fitness are fine. */
EVO_API evo_selector evo_select_by_roulette;
EVO_API evo_breeder_function evo_cross_at_one_point;
EVO_API evo_mutator evo_flip_bits;

typedef enum evo_extinction {
    EVO_REFOUND,      /* the next cycle spawns first_count mutants of the last one that lived */
    EVO_STAY_EXTINCT, /* nothing is born again, unless a saved population is loaded */
} evo_extinction;

typedef struct evo_population_plan {
    const char *name;
    evo_bit_layout layout;
    uint64_t seed;
    size_t max_count;   /* up to 1,000,000 */
    size_t first_count; /* random founders; 0 is max_count */

    uint32_t cycle_ticks; /* between breedings */
    double cycle_seconds; /* the same, while threads breed */
    double dying_rate;    /* the share that dies in a cycle, the least fit first, to the nearest */
    double increase_rate; /* births for each that was alive, rounded up, as far as there is room */
    double mutation_rate; /* the mutator's rate: the chance that a bit flips */
    evo_extinction extinction;

    evo_selector *select;
    evo_breeder_function *breed;
    evo_mutator *mutate;
    void *operators;

    /* Always on the game's thread, and once each for every individual; either may be NULL. They may
     * report, remove and read, but not tick, load, add or close. */
    void *(*spawn)(void *game, const evo_individual *individual);
    void (*remove)(void *game, const evo_individual *individual);
    void *game;
} evo_population_plan;

/* Start from this, and set at least the layout. */
EVO_API evo_population_plan evo_population_usual_plan(const char *name);

EVO_API evo_status evo_manager_open(evo_manager **manager);
/* Stops the threads, and removes every creature. Takes NULL too. */
EVO_API void evo_manager_close(evo_manager *manager);
/* Copies the plan and its layout, and spawns the founders. `population` may be NULL. */
EVO_API evo_status evo_manager_add(evo_manager *manager, const evo_population_plan *plan,
                                   evo_population **population);
/* NULL if there is none. */
EVO_API evo_population *evo_manager_find(const evo_manager *manager, const char *name);

/* Call this once in each tick of the game. Without threads it breeds the populations that are due,
 * and the same calls always give the same creatures. With threads it delivers what they have bred.
 */
EVO_API evo_status evo_manager_tick(evo_manager *manager);
/* From now on each population breeds on a thread of its own, by the clock. */
EVO_API evo_status evo_manager_start_threads(evo_manager *manager);
/* Waits for any breeding in progress, and goes back to ticks. What was not delivered is dropped. */
EVO_API void evo_manager_stop_threads(evo_manager *manager);

/* Both refuse an id that is not a living member's, and change nothing then. */
EVO_API evo_status evo_population_report(evo_population *population, uint64_t id, double fitness);
/* For one that was killed in the game. It calls the plan's `remove`. */
EVO_API evo_status evo_population_remove(evo_population *population, uint64_t id);

/* Sets `individual` to the living member with the lowest id above `after`; false if there is none.
 */
EVO_API bool evo_population_next(const evo_population *population, uint64_t after,
                                 evo_individual *individual);
EVO_API size_t evo_population_count(const evo_population *population);
/* The count over max_count. */
EVO_API double evo_population_life_rate(const evo_population *population);
/* How many times it has bred. */
EVO_API uint64_t evo_population_cycles(const evo_population *population);

/* Writes a verified HDF5 file, atomically. */
EVO_API evo_status evo_population_save(const evo_population *population, const char *path);
/* Removes the members, and spawns the file's in their place. The plan must have the saved one's
 * fields, and threads must be stopped. After a failure the population is as it was. */
EVO_API evo_status evo_population_load(evo_population *population, const char *path);

#ifdef __cplusplus
}
#endif
