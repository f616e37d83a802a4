/* Makes a method of an optimiser: its points are the weights of a fixed network. */
#pragma once

#include "common/search/search.h"
#include "master/methods/shared/layers.h"
#include "master/methods/shared/method.h"

/* Whether the search still makes progress. */
typedef struct evo_stall {
    double restarts, age, idle; /* the last two in generations */
    double level, record;       /* of the smoothed mean fitness */
} evo_stall;

typedef struct evo_weights {
    uint64_t seed;
    const evo_normaliser *normaliser;
    evo_stall stall;
    evo_layers_settings layers;
    evo_network design;
    evo_search *search;
    double *spread, *point; /* [weights] */
} evo_weights;

/* `settings` are the optimiser's. */
evo_status evo_weights_prepare(const evo_optimiser *optimiser, void *settings,
                               const evo_layers_settings *layers, const evo_game_spec *spec);
evo_status evo_weights_create(const evo_optimiser *optimiser, const void *settings,
                              const evo_layers_settings *layers, const evo_method_context *context,
                              const evo_state *saved, void **self);

/* Adds the network that has these weights. */
evo_status evo_weights_add(const evo_weights *self, const double *point, evo_blobs *agents);

/* For a method's `choose`, and these keys for its `chosen`. The first weights and the restarts are
 * chosen only along with the optimiser's steps, and `tuned` says that those are given. */
evo_status evo_weights_choose(evo_chooser *chooser, bool tuned, double linear_scale);
#define EVO_WEIGHTS_CHOSEN "hidden", "activation", "initial_scale", "patience", "population"

/* These fit evo_method as they are. */
void evo_weights_destroy(void *self);
evo_status evo_weights_ask(void *self, uint64_t generation, evo_blobs *candidates);
evo_status evo_weights_tell(void *self, uint64_t generation, const evo_results *results);
evo_status evo_weights_save(const void *self, evo_state *state);
evo_status evo_weights_forget_scores(void *self);
evo_status evo_weights_nominate(void *self, evo_blobs *nominees);

/* Defines evo_method_NAME over evo_optimiser_NAME. The last arguments are more of its members. */
#define EVO_WEIGHTS_METHOD(NAME, table, ...)                                                       \
    typedef struct method_settings {                                                               \
        evo_layers_settings layers;                                                                \
        evo_##NAME##_settings search;                                                              \
    } method_settings;                                                                             \
    static const evo_setting SETTINGS[] = {                                                        \
        EVO_INCLUDE(method_settings, layers, EVO_LAYERS_SETTINGS),                                 \
        EVO_INCLUDE(method_settings, search, table),                                               \
        {0},                                                                                       \
    };                                                                                             \
    static evo_status prepare(void *values, const evo_game_spec *spec) {                           \
        method_settings *settings = values;                                                        \
        return evo_weights_prepare(&evo_optimiser_##NAME, &settings->search, &settings->layers,    \
                                   spec);                                                          \
    }                                                                                              \
    static evo_status create(const evo_method_context *context, const evo_state *saved,            \
                             void **self) {                                                        \
        const method_settings *settings = context->settings;                                       \
        return evo_weights_create(&evo_optimiser_##NAME, &settings->search, &settings->layers,     \
                                  context, saved, self);                                           \
    }                                                                                              \
    const evo_method evo_method_##NAME = {.name = #NAME,                                           \
                                          .settings = SETTINGS,                                    \
                                          .settings_size = sizeof(method_settings),                \
                                          .prepare = prepare,                                      \
                                          .create = create,                                        \
                                          .destroy = evo_weights_destroy,                          \
                                          .ask = evo_weights_ask,                                  \
                                          .tell = evo_weights_tell,                                \
                                          .save = evo_weights_save,                                \
                                          .forget_scores = evo_weights_forget_scores,              \
                                          __VA_ARGS__}
