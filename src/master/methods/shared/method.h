/* A training method is a table. methods/NAME.c, or methods/NAME/NAME.c, defines
 * `const evo_method evo_method_NAME`, and the build registers it.
 *
 * A generation is one ask, `meanwhile`, and one tell. A stop may cut it short after the ask; the
 * method is then thrown away, and the run goes on from what `save` gave after the previous tell.
 * Whatever ask and meanwhile change, `save` between them must therefore still give that state.
 * So must a `save` after a tell that returned EVO_STOPPED. */
#pragma once

#include "common/normaliser.h"
#include "common/settings.h"
#include "common/state.h"
#include "master/methods/shared/chooser.h"
#include "worker/interface/episode.h"

enum { EVO_MAX_POPULATION = 1000000 };

/* It and all that it points to outlive the method. */
typedef struct evo_method_context {
    uint64_t seed;
    const void *settings;
    const evo_game_spec *spec;
    /* NULL for none. The run folds it into the networks of a method that is not traced. */
    const evo_normaliser *normaliser;
} evo_method_context;

/* How a generation's candidates did, all on the same episodes. */
typedef struct evo_results {
    size_t count;
    const double *fitness;    /* [count], higher is better. What is not finite must rank last */
    const double *objectives; /* [count][spec->objectives], means, for a multi_objective method */
    const evo_bytes *traces;  /* [count][episodes], for a traced method */
    size_t episodes;
} evo_results;

/* A column of history.csv. Numbers are in the run's summary too. */
typedef struct evo_measure {
    const char *name;
    double value;
    const char *text; /* stands in for the value if set; no commas, quotes or line ends */
} evo_measure;

enum { EVO_MAX_MEASURES = 8 };

typedef struct evo_method {
    const char *name, *summary;
    const evo_setting *settings;
    size_t settings_size;
    bool multi_objective; /* it ranks by objectives */
    bool traced;          /* it learns from what its players record */
    bool has_mean;        /* which it nominates, and which is likelier to win than any candidate */
    bool hosted;          /* the program that hosts the library supplies it */

    /* Refuses settings that do not fit each other, the game or memory, with the reason. It may
     * settle values that were left to it; on those, a second call changes nothing. */
    evo_status (*prepare)(void *settings, const evo_game_spec *spec);
    /* Starts a run, or with `saved` continues one. Saved arrays may come from any file: check them.
     */
    evo_status (*create)(const evo_method_context *context, const evo_state *saved, void **self);
    /* Takes a half-made method too. */
    void (*destroy)(void *self);
    /* Adds the agents of `generation`, which counts from 0, to an empty list. */
    evo_status (*ask)(void *self, uint64_t generation, evo_blobs *candidates);
    evo_status (*tell)(void *self, uint64_t generation, const evo_results *results);
    /* Adds all that decides the method's future, under "method/". */
    evo_status (*save)(const void *self, evo_state *state);

    /* The rest is optional. */

    /* Fits to the game those of the `chosen` keys (then NULL) that a run's configuration leaves
     * out. */
    evo_status (*choose)(evo_chooser *chooser);
    const char *const *chosen;
    /* Work that needs no fitness, done while the workers play. */
    evo_status (*meanwhile)(void *self, uint64_t generation);
    /* After a tell, adds networks to validate, such as a distribution's mean. The generation's best
     * candidates fill the places that are left, unless the method is traced. */
    evo_status (*nominate)(void *self, evo_blobs *nominees);
    /* After create, if the game has changed so that new scores cannot be compared with old ones. */
    evo_status (*forget_scores)(void *self);
    /* Always the same names, from create on. Returns how many. */
    int (*measure)(const void *self, evo_measure measures[EVO_MAX_MEASURES]);
    /* Adds the Pareto front's networks, and appends their objectives as doubles. */
    evo_status (*front)(const void *self, evo_blobs *members, evo_bytes *objectives);
    /* In place of create and all after it, for a method that is evaluated and not trained. */
    evo_status (*ready_agent)(const evo_method_context *context, evo_bytes *agent);
} evo_method;

/* By rising `n`; then NULL. */
const evo_method *evo_method_at(int n);
evo_status evo_method_find(const char *name, const evo_method **method);
