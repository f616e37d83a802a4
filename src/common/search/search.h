/* Ask/tell optimisers over vectors of numbers. They know nothing of games or networks.
 *
 *     evo_search_create(&evo_optimiser_cmaes, &settings, &problem, &search);
 *     evo_search_restart(search, key, start, 1);
 *     for (...) {
 *         size_t count = evo_search_ask(search, &points);
 *         ... fitness[i] = f(points + i * problem.dimensions) ...
 *         evo_search_tell(search, fitness);
 *     }
 *
 * Only create allocates. Every optimiser maximises, and ranks what is not finite last. */
#pragma once

#include "common/random.h"
#include "common/settings.h"
#include "common/state.h"

enum {
    EVO_MAX_SEARCH_POPULATION = 1000000,
    EVO_MAX_DIMENSIONS = 1 << 24,
    EVO_MAX_SEARCH_OBJECTIVES = 16,
};

/* All but the dimensions may be left zero. What it points to must outlive the search. */
typedef struct evo_problem {
    size_t dimensions;
    int objectives; /* for a multi_objective optimiser */
    /* [dimensions], both or neither; an infinite bound is none. Points stay within them. */
    const double *low, *high;
    /* [dimensions]: ga and nsga2 draw initial points around the start with these deviations.
     * Without: evenly within the bounds, or else with deviations of 1. */
    const double *spread;
    bool noisy;    /* a point's fitness differs from one generation to the next */
    double widest; /* cmaes deviates by no more than this, or than its first sigma */

    /* For ga and nsga2, in place of their own mutation. It leaves genes finite; bounds clamp them.
     */
    void (*mutate)(void *user, double *genes, evo_random *random);
    void *user;
    /* For ga: genomes are bit strings, with a field for each dimension, and points are decoded. */
    const struct evo_bit_layout *layout;
} evo_problem;

struct evo_serialiser;

/* The first member of each optimiser's own struct. Callers may read it. */
typedef struct evo_search {
    const struct evo_optimiser *optimiser;
    void *settings; /* its own copy, prepared */
    evo_problem problem;
    uint64_t key, generation; /* tells since the restart */
    size_t count;             /* points in the coming generation */
    size_t capacity;          /* the most in any generation */
    double *points;           /* [count][dimensions] */
    bool asked;               /* the points are the coming generation's */
} evo_search;

typedef struct evo_optimiser {
    const char *name;
    const evo_setting *settings;
    size_t settings_size, size;
    bool multi_objective;
    bool has_population; /* and not a distribution around a mean */

    /* Callers use the functions below, which do what all optimisers share. */
    evo_status (*prepare)(void *settings, const evo_problem *problem, size_t *capacity,
                          double *bytes);
    evo_status (*create)(evo_search *search);
    void (*destroy)(evo_search *search);
    void (*restart)(evo_search *search, const double *starts, size_t count);
    void (*ask)(evo_search *search);
    void (*tell)(evo_search *search, const double *fitness);
    void (*recommend)(const evo_search *search, double *point);
    evo_status (*serialise)(evo_search *search, struct evo_serialiser *serialiser);
} evo_optimiser;

/* Their settings are in ga.h, cmaes.h, es.h and nsga2.h. */
extern const evo_optimiser evo_optimiser_ga, evo_optimiser_cmaes, evo_optimiser_es,
    evo_optimiser_nsga2;

/* Refuses settings that do not fit each other, the problem or this machine's memory, and settles
 * those that were left to the optimiser. Creating a search does this too, on its copy. */
evo_status evo_search_prepare(const evo_optimiser *optimiser, void *settings,
                              const evo_problem *problem);
/* NULL settings are the defaults. Restart or load it before the first ask. */
evo_status evo_search_create(const evo_optimiser *optimiser, const void *settings,
                             const evo_problem *problem, evo_search **search);
/* Takes NULL too. */
void evo_search_destroy(evo_search *search);

/* Forgets everything. Every random draw comes from `key`. Of starts[count][dimensions], which may
 * be none, cmaes and es centre on the first; ga and nsga2 take all as their first individuals.
 * Without a start, the centre is the middle of the bounds, or else the nearest point to zero that
 * lies 1 or more inside them. */
void evo_search_restart(evo_search *search, uint64_t key, const double *starts, size_t count);
/* The coming generation, [count][dimensions], valid until the tell. Asking again gives the same
 * points, and changes nothing that is saved. */
size_t evo_search_ask(evo_search *search, const double **points);
/* After an ask: fitness[count], or for a multi_objective optimiser [count][objectives]. */
void evo_search_tell(evo_search *search, const double *fitness);
/* The optimiser's best guess: the mean of cmaes and es; the last generation's best of ga; the
 * member of nsga2's front that leads in the first objective. */
void evo_search_recommend(const evo_search *search, double *point);

/* Arrays are named `prefix` and then their own name. Loading needs the same problem and settings,
 * and checks what it reads; if it fails, restart or destroy the search. */
evo_status evo_search_save(const evo_search *search, const char *prefix, evo_state *state);
evo_status evo_search_load(evo_search *search, const char *prefix, const evo_state *state);
