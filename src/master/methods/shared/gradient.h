/* Makes a learner of a network's settings, for the methods that train by gradient descent. */
#pragma once

#include "common/learn/learner.h"
#include "master/methods/shared/layers.h"
#include "master/methods/shared/method.h"

/* The rows of such a method's table over evo_layers_settings. */
#define EVO_GRADIENT_ROWS(usual_hidden)                                                            \
    EVO_NETWORK_ROWS(usual_hidden, EVO_RELU), EVO_INITIAL_SCALE_ROW, EVO_START_FROM_ROW

/* With an output for each action or option. The method adds its loss. */
evo_learner_design evo_gradient_design(const evo_layers_settings *layers, const evo_game_spec *spec,
                                       int batch);

/* Refuses a game or a network that `method`, a name, cannot learn. */
evo_status evo_gradient_check(const char *method, const evo_layers_settings *layers,
                              const evo_game_spec *spec);

/* Gives it its first weights, unless saved ones will follow. Free it after a failure too. */
evo_status evo_gradient_start(evo_learner *learner, evo_learner_design design,
                              const evo_layers_settings *layers, const evo_method_context *context,
                              bool resumes);
