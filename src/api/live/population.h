/* A live population. Only the game's thread changes the members, and it holds the lock when it
 * does, so that a breeding thread can copy them. */
#pragma once

#include "common/search/bitstring.h"

#include <evocade/live.h>
#include <pthread.h>

typedef struct evo_live_member {
    uint64_t id;
    double fitness;
    void *creature;
    bool removed;  /* its slot is freed when the next cycle is applied */
    bool spawning; /* its creature does not exist yet */
} evo_live_member;

/* One cycle: a copy of the members to breed from, and what comes of it. */
typedef struct evo_cycle {
    uint64_t number;
    size_t count, deaths, births;
    uint64_t *ids, *genes; /* [count], [count or 1][words] */
    double *fitness;
    uint64_t *dying, *children; /* [deaths], [births + 1][words] */
} evo_cycle;

struct evo_population {
    evo_population_plan plan;
    evo_manager *manager;
    evo_population *next;
    char *name;
    evo_bit_field *fields;
    evo_bytes *field_names;
    size_t bits, words;

    evo_live_member *members; /* [used], by rising id */
    uint64_t *genes;          /* [used][words] */
    double *values;           /* [used][fields] */
    size_t used, count;
    uint64_t *last_genes; /* of the member last removed */
    uint64_t last_id, cycles, ticks;
    evo_cycle cycle;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool has_thread, stopping, bred; /* `bred`: the cycle is ready to be applied */
    evo_status failure;
    char why[256];
};

struct evo_manager {
    evo_population *first;
    bool threaded;
    int callbacks; /* in progress */
};

/* population.c */
evo_status evo_population_create(evo_manager *manager, const evo_population_plan *plan,
                                 evo_population **population);
/* Removes every creature first. */
void evo_population_destroy(evo_population *population);
void evo_population_clear(evo_population *population);
/* There must be a free slot, and the id above all others. */
void evo_population_add_member(evo_population *population, uint64_t id, double fitness,
                               const uint64_t *genes);
/* Removes the cycle's dying members, and spawns its children. */
void evo_population_apply_cycle(evo_population *population);
evo_status evo_manager_refuse_in_callback(const evo_manager *manager);

/* breeding.c */
void evo_cycle_initialise(evo_population *population);
/* On another thread than the game's, hold the lock for this. */
void evo_cycle_copy_members(evo_population *population);
/* Touches only the cycle and the plan. */
evo_status evo_cycle_breed(evo_population *population);
