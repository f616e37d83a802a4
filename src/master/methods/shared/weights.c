#include "master/methods/shared/weights.h"

static const char PREFIX[] = "method/";

static evo_problem problem_of(const evo_optimiser *optimiser, const evo_network *design,
                              const evo_game_spec *spec) {
    return (evo_problem){.dimensions = design->header.weights,
                         .objectives = optimiser->multi_objective ? spec->objectives : 1,
                         .noisy = !spec->deterministic,
                         /* Under noise the width is capped: scaling a network up hardly changes its
                            choices, so sigma would drift upward. */
                         .widest = spec->deterministic ? 0 : 1};
}

evo_status evo_weights_prepare(const evo_optimiser *optimiser, void *settings,
                               const evo_layers_settings *layers, const evo_game_spec *spec) {
    evo_network design;
    EVO_TRY(evo_layers_design(layers, spec, evo_spec_outputs(spec), &design));
    evo_problem problem = problem_of(optimiser, &design, spec);
    EVO_TRY_IN("method", evo_search_prepare(optimiser, settings, &problem));
    return EVO_OK;
}

/* A distribution centres on one network. A population spreads around zero, or around a given one.
 */
static evo_status initialise(evo_weights *self, const evo_method_context *context) {
    uint64_t seed = context->seed;
    const evo_layers_settings *layers = &self->layers;
    size_t count = self->design.header.weights;
    EVO_AUTO_FREE float *weights = NULL;
    EVO_TRY(EVO_NEW(weights, count));
    evo_random random = evo_stream(seed, EVO_INITIALISING, 0, UINT64_MAX);
    EVO_TRY(evo_layers_first_weights(layers, &self->design, context->normaliser, &random, weights));
    if (*layers->start_from) /* the inverse, which gives the weights as the search sees them */
        evo_layers_absorb(&self->design, -layers->input_centre * layers->input_scale,
                          1 / layers->input_scale, weights);
    evo_layers_spread(&self->design, self->spread);
    for (size_t i = 0; i < count; i++) {
        self->point[i] = weights[i] * (*layers->start_from ? 1 : layers->initial_scale);
        self->spread[i] *= *layers->start_from ? 0.25 : layers->initial_scale;
    }
    bool centred = *layers->start_from || !self->search->optimiser->has_population;
    evo_search_restart(self->search, seed, self->point, centred);
    return EVO_OK;
}

evo_status evo_weights_create(const evo_optimiser *optimiser, const void *settings,
                              const evo_layers_settings *layers, const evo_method_context *context,
                              const evo_state *saved, void **made) {
    evo_weights *self;
    EVO_TRY(EVO_NEW(self, 1));
    *made = self;
    const evo_game_spec *spec = context->spec;
    self->layers = *layers;
    EVO_TRY(evo_layers_design(&self->layers, spec, evo_spec_outputs(spec), &self->design));
    evo_problem problem = problem_of(optimiser, &self->design, spec);
    EVO_TRY(EVO_NEW(self->spread, problem.dimensions));
    EVO_TRY(EVO_NEW(self->point, problem.dimensions));
    problem.spread = self->spread;
    EVO_TRY(evo_search_create(optimiser, settings, &problem, &self->search));
    return saved ? evo_search_load(self->search, PREFIX, saved) : initialise(self, context);
}

void evo_weights_destroy(void *made) {
    evo_weights *self = made;
    if (!self) return;
    evo_search_destroy(self->search);
    free(self->spread);
    free(self->point);
    free(self);
}

evo_status evo_weights_add(const evo_weights *self, const double *point, evo_blobs *agents) {
    return evo_layers_add(&self->layers, &self->design, point, agents);
}

evo_status evo_weights_ask(void *made, uint64_t generation, evo_blobs *candidates) {
    (void)generation;
    const evo_weights *self = made;
    const double *points;
    size_t count = evo_search_ask(self->search, &points);
    for (size_t i = 0; i < count; i++)
        EVO_TRY(evo_weights_add(self, points + i * self->design.header.weights, candidates));
    return EVO_OK;
}

evo_status evo_weights_tell(void *made, uint64_t generation, const evo_results *results) {
    (void)generation;
    evo_search *search = ((evo_weights *)made)->search;
    evo_search_tell(search,
                    search->optimiser->multi_objective ? results->objectives : results->fitness);
    return EVO_OK;
}

evo_status evo_weights_save(const void *made, evo_state *state) {
    return evo_search_save(((const evo_weights *)made)->search, PREFIX, state);
}

evo_status evo_weights_nominate(void *made, evo_blobs *nominees) {
    evo_weights *self = made;
    evo_search_recommend(self->search, self->point);
    return evo_weights_add(self, self->point, nominees);
}
