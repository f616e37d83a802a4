/* The settings and the first weights of a fixed, layered network, for any method that trains one.
 */
#pragma once

#include "common/game_spec.h"
#include "common/normaliser.h"
#include "common/random.h"
#include "common/settings.h"
#include "master/methods/shared/chooser.h"

#include <evocade/evaluator.h>

typedef struct evo_layers_settings {
    evo_int_list hidden;
    int activation;
    evo_setting_text start_from;
    bool recurrent;
    int change_gain;
    double input_centre, input_scale, initial_scale;
    int patience;
} evo_layers_settings;

/* For EVO_INCLUDE. */
extern const evo_setting EVO_LAYERS_SETTINGS[];
/* The same without those of the first weights. */
extern const evo_setting EVO_NETWORK_SETTINGS[];
/* Only those that say how the first layer reads the inputs. */
extern const evo_setting EVO_INPUT_SETTINGS[];
extern const evo_int_list EVO_USUAL_HIDDEN;

/* Their rows, for a method with other defaults or another order. The order is in the state hash. */
#define EVO_HIDDEN_ROW(usual)                                                                      \
    EVO_LIST(evo_layers_settings, hidden, usual, 1, EVO_MAX_HIDDEN,                                \
             "the width of each hidden layer; [] is a linear policy")
#define EVO_INPUT_ROWS                                                                             \
    { .type = EVO_SETTING_TABLE, .name = "inputs", .table = EVO_INPUT_SETTINGS }
#define EVO_NETWORK_ROWS(usual_hidden, usual_activation)                                           \
    EVO_HIDDEN_ROW(usual_hidden),                                                                  \
        EVO_CHOICE(evo_layers_settings, activation, usual_activation, EVO_ACTIVATIONS,             \
                   "of the hidden nodes"),                                                         \
        EVO_BOOL(                                                                                  \
            evo_layers_settings, recurrent, false,                                                 \
            "the first hidden layer also reads its own values of the step before, which gives "    \
            "the network a memory"),                                                               \
        EVO_INPUT_ROWS
#define EVO_INITIAL_SCALE_ROW                                                                      \
    EVO_REAL(evo_layers_settings, initial_scale, 1, 0, 1e6,                                        \
             "multiplies the random first weights; with small ones, a search's first candidates "  \
             "act more unlike each other")
#define EVO_START_FROM_ROW                                                                         \
    EVO_PATH(evo_layers_settings, start_from,                                                      \
             "a run or an exported network with the same layers, to start from")

/* For a method's `choose`, and these keys for its `chosen`: the layers of start_from, if given. */
evo_status evo_layers_choose_as_start(evo_chooser *chooser);
#define EVO_LAYERS_CHOSEN "hidden", "activation"

/* A network without weights. Its widths are those of `settings`, which must outlive it. `outputs`
 * is evo_spec_outputs, or the number of actions. Refuses one that is too large. */
evo_status evo_layers_design_in(const char *section, const evo_layers_settings *settings,
                                const evo_game_spec *spec, int outputs, evo_network *design);

static inline evo_status evo_layers_design(const evo_layers_settings *settings,
                                           const evo_game_spec *spec, int outputs,
                                           evo_network *design) {
    return evo_layers_design_in("method", settings, spec, outputs, design);
}

/* Adds the network that has these weights. */
evo_status evo_layers_add(const evo_layers_settings *settings, const evo_network *design,
                          const double *point, evo_blobs *agents);
/* The same for each row of a user's weights, which it checks. */
evo_status evo_layers_add_rows(const evo_layers_settings *settings, const evo_network *design,
                               evo_weight_rows rows, evo_blobs *agents);

/* The deviation of each first weight: He's sqrt(2 / inputs), and for a bias 0. */
void evo_layers_spread(const evo_network *design, double *spread);

/* From weights for (input - centre) * scale to those for the inputs as they are. */
void evo_layers_absorb(const evo_network *design, double centre, double scale, float *weights);

/* Those of start_from, which must have the same layers; or else random ones. They are
 * for the inputs that `normaliser` gives, unless that is NULL. */
evo_status evo_layers_first_weights(const evo_layers_settings *settings, const evo_network *design,
                                    const evo_normaliser *normaliser, evo_random *random,
                                    float *weights);
