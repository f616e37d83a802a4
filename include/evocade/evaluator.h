/* Scores any batch of weights, or of agents, on any game.
 *
 * Under mpirun or srun, every rank makes the same calls. Rank 0's batch and options count, all
 * ranks play, and all get the same status and scores. The scores do not depend on the ranks. */
#pragma once

#include <evocade/agent.h>
#include <evocade/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evo_evaluator evo_evaluator;

/* The weights of `count` networks, one network after another. */
typedef struct evo_weight_rows {
    const double *weights;
    size_t count, dimensions;
} evo_weight_rows;

/* Zeroed options, or NULL, are the defaults. */
typedef struct evo_evaluate_options {
    int episodes;  /* for each network; 0 picks 16, or 1 for a slow or deterministic game */
    uint64_t seed; /* picks them, as `evocade eval --seed` does */
    /* SIGINT, SIGTERM and SIGUSR1 end the call with EVO_STOPPED, and are then raised again. */
    bool catch_signals;
} evo_evaluate_options;

typedef struct evo_scores {
    /* One for each network, until the evaluator's next call. -INFINITY if an episode failed. */
    const double *means;
    size_t count;
    uint64_t steps; /* of all their episodes */
} evo_scores;

/* `game` and `table` are as for evo_env_open. `network` is JSON such as {"hidden": [6]}, with the
 * settings that a layered method has for its network; NULL gives their defaults. */
EVO_API evo_status evo_evaluator_open(const char *game, const evo_plugin *table,
                                      const char *network, evo_evaluator **evaluator);
/* Takes NULL too. */
EVO_API void evo_evaluator_close(evo_evaluator *evaluator);

/* How many weights the network has. Layer by layer, they are the biases, and then each source's
 * weight into every node. */
EVO_API size_t evo_evaluator_dimensions(const evo_evaluator *evaluator);
/* The agent that has the weights of one row. */
EVO_API evo_status evo_evaluator_agent(const evo_evaluator *evaluator, evo_weight_rows row,
                                       evo_agent **agent);

/* All networks play the same episodes. A call from within a run is played by its rank alone. */
EVO_API evo_status evo_evaluate_weights(evo_evaluator *evaluator, evo_weight_rows rows,
                                        const evo_evaluate_options *options, evo_scores *scores);
/* The agents may have any networks that fit the game. */
EVO_API evo_status evo_evaluate_agents(evo_evaluator *evaluator, const evo_agent *const *agents,
                                       size_t count, const evo_evaluate_options *options,
                                       evo_scores *scores);

#ifdef __cplusplus
}
#endif
