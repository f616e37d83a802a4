#include "master/methods/shared/weights.h"

#include <math.h>

static const char PREFIX[] = "method/", SAVED_STALL[] = "method/stall";

enum { STALL_FIELDS = sizeof(evo_stall) / sizeof(double) };

static evo_problem problem_of(const evo_optimiser *optimiser, const evo_network *design,
                              const evo_game_spec *spec) {
    return (evo_problem){.dimensions = design->header.weights,
                         .objectives = optimiser->multi_objective ? spec->objectives : 1,
                         .noisy = !spec->deterministic,
                         /* Under noise the width is capped: scaling a network up hardly changes its
                            choices, so sigma would drift upward. */
                         .widest = spec->deterministic ? 0 : 1};
}

evo_status evo_weights_choose(evo_chooser *chooser, bool tuned, double linear_scale) {
    enum { PATIENCE = 40, WIDEST = 32 };
    if (*evo_json_get_text(chooser->given, "start_from"))
        return evo_layers_choose_as_start(chooser);
    if (tuned) return EVO_OK;
    bool linear = evo_suits_linear_policy(chooser->spec) && !EVO_IS_GIVEN(chooser, "recurrent");
    const cJSON *given = cJSON_GetObjectItem(chooser->given, "hidden");
    int width = EVO_MAX(*EVO_USUAL_HIDDEN.items, EVO_MIN(evo_spec_outputs(chooser->spec), WIDEST));
    EVO_TRY(evo_choose(chooser, "hidden", cJSON_CreateIntArray(&width, !linear)));
    /* From zero, a hidden layer would give both candidates of a mirrored pair the same outputs. */
    if (evo_suits_linear_policy(chooser->spec))
        EVO_TRY(evo_choose_number(chooser, "initial_scale",
                                  linear && !cJSON_GetArraySize(given) ? linear_scale : 0.25));
    return evo_choose_number(chooser, "patience", PATIENCE);
}

evo_status evo_weights_prepare(const evo_optimiser *optimiser, void *settings,
                               const evo_layers_settings *layers, const evo_game_spec *spec) {
    evo_network design;
    if (layers->patience && *layers->start_from)
        return evo_fail(EVO_BAD_INPUT, "method.patience would give up what method.start_from "
                                       "has learnt; set it to 0");
    EVO_TRY(evo_layers_design(layers, spec, evo_spec_outputs(spec), &design));
    evo_problem problem = problem_of(optimiser, &design, spec);
    EVO_TRY_IN("method", evo_search_prepare(optimiser, settings, &problem));
    return EVO_OK;
}

/* A distribution centres on one network. A population spreads around zero, or around a given one.
 */
static evo_status initialise(evo_weights *self) {
    uint64_t restarts = (uint64_t)self->stall.restarts;
    uint64_t seed = restarts ? evo_subkey(self->seed, restarts) : self->seed;
    const evo_layers_settings *layers = &self->layers;
    size_t count = self->design.header.weights;
    EVO_AUTO_FREE float *weights = NULL;
    EVO_TRY(EVO_NEW(weights, count));
    evo_random random = evo_stream(seed, EVO_INITIALISING, 0, UINT64_MAX);
    EVO_TRY(evo_layers_first_weights(layers, &self->design, self->normaliser, &random, weights));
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
    self->seed = context->seed;
    self->normaliser = context->normaliser;
    if (!saved) return initialise(self);
    EVO_TRY(evo_search_load(self->search, PREFIX, saved));
    if (!evo_state_find(saved, SAVED_STALL)) return EVO_OK;
    EVO_TRY(evo_state_get(saved, SAVED_STALL, EVO_F64, STALL_FIELDS, 1, &self->stall));
    if (self->stall.restarts >= 0 && self->stall.restarts <= EVO_MAX_LONG) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "the saved number of restarts is impossible");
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

/* Noise sets a new record now and then, but ever more rarely, so a search that has stalled is found
 * out in the end. */
static bool has_stalled(evo_stall *stall, const evo_results *results, int patience) {
    const double MEMORY = 10; /* generations */
    double sum = 0, count = 0;
    for (size_t i = 0; i < results->count; i++)
        if (isfinite(results->fitness[i])) sum += results->fitness[i], count++;
    double mean = sum / count;
    if (!isfinite(mean)) return false;
    stall->level += (mean - stall->level) / fmin(++stall->age, MEMORY);
    stall->idle = stall->age <= MEMORY || stall->level > stall->record ? 0 : stall->idle + 1;
    if (!stall->idle) stall->record = stall->level;
    return stall->idle >= fmax(patience, stall->age / 2);
}

evo_status evo_weights_forget_scores(void *made) {
    evo_weights *self = made;
    self->stall = (evo_stall){.restarts = self->stall.restarts};
    return EVO_OK;
}

evo_status evo_weights_tell(void *made, uint64_t generation, const evo_results *results) {
    (void)generation;
    evo_weights *self = made;
    evo_search *search = self->search;
    if (self->layers.patience && has_stalled(&self->stall, results, self->layers.patience)) {
        self->stall = (evo_stall){.restarts = self->stall.restarts + 1};
        return initialise(self);
    }
    evo_search_tell(search,
                    search->optimiser->multi_objective ? results->objectives : results->fitness);
    return EVO_OK;
}

evo_status evo_weights_save(const void *made, evo_state *state) {
    const evo_weights *self = made;
    if (self->layers.patience)
        EVO_TRY(evo_state_put(state, SAVED_STALL, EVO_F64, STALL_FIELDS, 1, &self->stall));
    return evo_search_save(self->search, PREFIX, state);
}

evo_status evo_weights_nominate(void *made, evo_blobs *nominees) {
    evo_weights *self = made;
    evo_search_recommend(self->search, self->point);
    return evo_weights_add(self, self->point, nominees);
}
