#include "master/methods/shared/gradient.h"

evo_learner_design evo_gradient_design(const evo_layers_settings *layers, const evo_game_spec *spec,
                                       int batch) {
    return (evo_learner_design){.inputs = spec->inputs,
                                .outputs = evo_spec_all_options(spec),
                                .batch = batch,
                                .hidden = layers->hidden,
                                .activation = layers->activation,
                                .input_centre = layers->input_centre,
                                .input_scale = layers->input_scale};
}

evo_status evo_gradient_check(const char *method, const evo_layers_settings *layers,
                              const evo_game_spec *spec) {
    if (!evo_spec_is_discrete(spec))
        return evo_fail(
            EVO_BAD_INPUT, "%s needs a game with discrete actions, and %s continuous", method,
            evo_spec_has_options(spec) ? "some of this one's controls are" : "this one's are");
    if (layers->recurrent || layers->change_gain)
        return evo_fail(EVO_BAD_INPUT,
                        "method.%s needs the step before, but %s learns from single observations, "
                        "drawn at random "
                        "from its replay memory; have the game observe what must be remembered, or "
                        "use es, cmaes or ga",
                        layers->recurrent ? "recurrent" : "change_gain", method);
    if (!layers->initial_scale && layers->hidden.count && !*layers->start_from)
        return evo_fail(EVO_BAD_INPUT,
                        "method.initial_scale must be above 0 with %s: no gradient reaches a "
                        "hidden layer through weights of zero",
                        method);
    return EVO_OK;
}

static evo_status start_from_file(evo_learner *learner, const evo_layers_settings *layers,
                                  const evo_game_spec *spec) {
    evo_network network;
    EVO_AUTO_FREE float *weights = NULL;
    EVO_TRY(evo_layers_design(layers, spec, learner->design.outputs, &network));
    EVO_TRY(EVO_NEW(weights, network.header.weights));
    EVO_TRY(evo_layers_first_weights(layers, &network, learner->design.normaliser, NULL, weights));
    /* The inverse, which gives the weights as the learner sees them. */
    evo_layers_absorb(&network, -layers->input_centre * layers->input_scale,
                      1 / layers->input_scale, weights);
    evo_learner_set_weights(learner, weights);
    return EVO_OK;
}

evo_status evo_gradient_start(evo_learner *learner, evo_learner_design design,
                              const evo_layers_settings *layers, const evo_method_context *context,
                              bool resumes) {
    design.normaliser = context->normaliser;
    evo_random random = evo_stream(context->seed, EVO_INITIALISING, 0, 0);
    EVO_TRY(evo_learner_init(learner, &design, &random));
    if (resumes) return EVO_OK;
    if (*layers->start_from) return start_from_file(learner, layers, context->spec);
    for (size_t i = 0; i < learner->weight_count; i++)
        learner->weights[i] *= (float)layers->initial_scale;
    return EVO_OK;
}
