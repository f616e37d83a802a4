/* Ask and tell: the evolutionary methods, on a fitness function of your own.
 *
 *     evo_evolver_open("cmaes", &goal, &evolver);
 *     while (...) {
 *         evo_evolver_ask(evolver, &count);
 *         for (size_t i = 0; i < count; i++) fitness[i] = f(evo_evolver_point(evolver, i));
 *         evo_evolver_tell(evolver, fitness);
 *     }
 */
#pragma once

#include <evocade/agent.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evo_evolver evo_evolver;

/* What to evolve: points, if `dimensions` is set, or else networks. It is all copied. */
typedef struct evo_goal {
    uint64_t seed;
    size_t dimensions;
    const double *low, *high; /* [dimensions], the bounds of points. NULL or infinity is none */
    const double *start;      /* [dimensions], a point to start from; may be NULL */
    evo_layout layout;        /* of networks. Points use only its number of objectives */
    bool noisy;               /* a candidate's fitness differs from one generation to the next */
} evo_goal;

/* `method` is ga, cmaes, es, nsga2 or, for networks, neat too: a name, or the JSON of a
 * configuration's "method" section. */
EVO_API evo_status evo_evolver_open(const char *method, const evo_goal *goal,
                                    evo_evolver **evolver);
/* The same for networks with several choices or a mask: `options` and `masked` are as in a plugin's
 * table. */
EVO_API evo_status evo_evolver_open_choices(const char *method, const evo_goal *goal,
                                            const int *options, bool masked, evo_evolver **evolver);
/* Takes NULL too. */
EVO_API void evo_evolver_close(evo_evolver *evolver);

/* Breeds a generation, whose size may vary. Asking again before a tell gives the same one. */
EVO_API evo_status evo_evolver_ask(evo_evolver *evolver, size_t *count);
/* A candidate point, valid until the tell; NULL if there is no such one. The points lie end to end.
 */
EVO_API const double *evo_evolver_point(const evo_evolver *evolver, size_t index);
/* A candidate network, which is yours to keep and to close. Threads may call this side by side. */
EVO_API evo_status evo_evolver_agent(const evo_evolver *evolver, size_t index, evo_agent **agent);
/* fitness[count], or for nsga2 [count][objectives]. Higher is better; NaN ranks last. */
EVO_API evo_status evo_evolver_tell(evo_evolver *evolver, const double *fitness);

/* The best candidate of all that were told, and its fitness; for nsga2, by the first objective.
 * The fitness is NaN, and the other two refuse, until a finite one has been told. */
EVO_API double evo_evolver_best_fitness(const evo_evolver *evolver);
EVO_API evo_status evo_evolver_best_point(const evo_evolver *evolver, double *point);
EVO_API evo_status evo_evolver_best_agent(const evo_evolver *evolver, evo_agent **agent);
/* The centre of the distribution of cmaes or es. Under noise it is a better answer than the best
 * candidate, which was lucky. Other methods have none. A point has room for the dimensions. */
EVO_API evo_status evo_evolver_mean_point(const evo_evolver *evolver, double *point);
EVO_API evo_status evo_evolver_mean_agent(evo_evolver *evolver, evo_agent **agent);

/* Writes a verified HDF5 file, atomically, with the state after the latest tell. */
EVO_API evo_status evo_evolver_save(const evo_evolver *evolver, const char *path);
/* Goes on from such a file, exactly. The evolver must have been opened as the saved one was. */
EVO_API evo_status evo_evolver_load(evo_evolver *evolver, const char *path);

#ifdef __cplusplus
}
#endif
