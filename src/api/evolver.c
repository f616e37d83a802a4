/* Ask and tell. */
#include "api/evolution.h"

#include <math.h>

static evo_status take_points(evo_evolver *self, const evo_goal *goal, evo_setup setup) {
    if (setup.options || setup.masked)
        return evo_fail(EVO_BAD_INPUT, "options and masks are for networks, not points");
    if (goal->dimensions > EVO_MAX_DIMENSIONS)
        return evo_fail(EVO_BAD_INPUT, "a point may have up to %d dimensions", EVO_MAX_DIMENSIONS);
    for (size_t i = 0; goal->start && i < goal->dimensions; i++)
        if (!isfinite(goal->start[i])) return evo_fail(EVO_BAD_INPUT, "the start must be finite");
    return evo_box_create(&self->box, goal->dimensions, goal->low, goal->high);
}

/* The names stay with the caller. */
static evo_status take_layout(evo_evolver *self, const evo_goal *goal, evo_setup setup) {
    evo_game_spec *spec = &self->spec;
    setup.layout.input_names = setup.layout.action_names = setup.layout.objective_names = NULL;
    EVO_TRY_IN("the layout", evo_spec_of_setup(&setup, spec));
    for (int i = 0; i < spec->controls; i++) spec->control[i].name = NULL;
    spec->deterministic = !goal->noisy;
    return EVO_OK;
}

static evo_status open_evolver(evo_evolver *self, const char *method, const evo_goal *goal,
                               evo_setup setup) {
    self->goal = *goal;
    EVO_TRY(evo_section_of_text(method, &self->section));
    EVO_TRY((goal->dimensions ? take_points : take_layout)(self, goal, setup));
    EVO_TRY(evo_evolution_create(self, EVO_CURRENT_DEFAULTS, &self->evolution));
    return evo_evolution_start(self, self->evolution, goal->start);
}

evo_status evo_evolver_open(const char *method, const evo_goal *goal, evo_evolver **evolver) {
    return evo_evolver_open_choices(method, goal, NULL, false, evolver);
}

evo_status evo_evolver_open_choices(const char *method, const evo_goal *goal, const int *options,
                                    bool masked, evo_evolver **evolver) {
    EVO_IN_C_LOCALE;
    EVO_TRY(EVO_NEW(*evolver, 1));
    evo_status status =
        open_evolver(*evolver, method, goal,
                     (evo_setup){.layout = goal->layout, .options = options, .masked = masked});
    if (status == EVO_OK) return EVO_OK;
    evo_evolver_close(*evolver);
    *evolver = NULL;
    return status;
}

void evo_evolver_close(evo_evolver *evolver) {
    if (!evolver) return;
    evo_evolution_destroy(evolver->evolution);
    evo_box_free(&evolver->box);
    evo_json_free(&evolver->section);
    free(evolver);
}

static void ask_search(evo_evolution *self, const evo_box *box) {
    self->count = evo_search_ask(self->search, &self->points);
    if (!self->relative) return;
    for (size_t at = 0; at < self->count * box->dimensions; at += box->dimensions)
        evo_box_unscale(box, self->points + at, self->unscaled + at);
    self->points = self->unscaled;
}

evo_status evo_evolver_ask(evo_evolver *evolver, size_t *count) {
    evo_evolution *self = evolver->evolution;
    const evo_method *method = self->config.method;
    if (self->search) {
        ask_search(self, &evolver->box);
    } else if (!self->count) {
        evo_blobs_clear(&self->networks);
        EVO_TRY(method->ask(self->method, self->generation, &self->networks));
        if (method->meanwhile) EVO_TRY(method->meanwhile(self->method, self->generation));
        self->count = self->networks.count;
    }
    *count = self->count;
    return EVO_OK;
}

const double *evo_evolver_point(const evo_evolver *evolver, size_t index) {
    const evo_evolution *self = evolver->evolution;
    if (!self->search || index >= self->count) return NULL;
    return self->points + index * evolver->goal.dimensions;
}

static evo_status need_points(const evo_evolution *self) {
    return self->search ? EVO_OK : evo_fail(EVO_BAD_INPUT, "this evolver has networks, not points");
}

static evo_status need_networks(const evo_evolution *self) {
    return self->search ? evo_fail(EVO_BAD_INPUT, "this evolver has points, not networks") : EVO_OK;
}

evo_status evo_evolver_agent(const evo_evolver *evolver, size_t index, evo_agent **agent) {
    const evo_evolution *self = evolver->evolution;
    *agent = NULL;
    EVO_TRY(need_networks(self));
    if (index >= self->count)
        return evo_fail(EVO_BAD_INPUT,
                        "there is no candidate %zu among the %zu that were asked for", index,
                        self->count);
    return evo_agent_of_network(evo_blobs_at(&self->networks, index), &evolver->spec, agent);
}

static size_t values_per_candidate(const evo_evolver *evolver) {
    const evo_evolution *self = evolver->evolution;
    bool several = self->search ? self->search->optimiser->multi_objective
                                : self->config.method->multi_objective;
    return several ? (size_t)evolver->goal.layout.objectives : 1;
}

static evo_status keep_best(evo_evolver *evolver, const double *fitness, size_t stride) {
    evo_evolution *self = evolver->evolution;
    double highest = self->best.size ? self->best_fitness : -INFINITY;
    size_t best = self->count;
    for (size_t i = 0; i < self->count; i++) {
        if (!isfinite(fitness[i * stride]) || fitness[i * stride] <= highest) continue;
        highest = fitness[i * stride];
        best = i;
    }
    if (best == self->count) return EVO_OK;
    evo_span candidate = self->search ? (evo_span){evo_evolver_point(evolver, best),
                                                   evolver->goal.dimensions * sizeof(double)}
                                      : evo_blobs_at(&self->networks, best);
    self->best_fitness = highest;
    self->best.size = 0;
    return evo_bytes_append(&self->best, candidate.data, candidate.size);
}

static evo_status tell_method(evo_evolution *self, const double *fitness, size_t stride) {
    EVO_AUTO_FREE double *first = NULL;
    EVO_TRY(EVO_NEW(first, self->count));
    for (size_t i = 0; i < self->count; i++) first[i] = fitness[i * stride];
    evo_results results = {
        .count = self->count, .fitness = first, .objectives = fitness, .episodes = 1};
    return self->config.method->tell(self->method, self->generation, &results);
}

evo_status evo_evolver_tell(evo_evolver *evolver, const double *fitness) {
    evo_evolution *self = evolver->evolution;
    if (!self->count) return evo_fail(EVO_BAD_INPUT, "a tell must follow an ask");
    size_t stride = values_per_candidate(evolver);
    EVO_TRY(keep_best(evolver, fitness, stride));
    if (self->search)
        evo_search_tell(self->search, fitness);
    else
        EVO_TRY(tell_method(self, fitness, stride));
    self->generation++;
    self->count = 0;
    return EVO_OK;
}

double evo_evolver_best_fitness(const evo_evolver *evolver) {
    return evolver->evolution->best.size ? evolver->evolution->best_fitness : NAN;
}

static evo_status need_best(const evo_evolution *self) {
    return self->best.size
               ? EVO_OK
               : evo_fail(EVO_BAD_INPUT, "there is no best until a finite fitness was told");
}

evo_status evo_evolver_best_point(const evo_evolver *evolver, double *point) {
    const evo_evolution *self = evolver->evolution;
    EVO_TRY(need_points(self));
    EVO_TRY(need_best(self));
    memcpy(point, self->best.data, self->best.size);
    return EVO_OK;
}

evo_status evo_evolver_best_agent(const evo_evolver *evolver, evo_agent **agent) {
    const evo_evolution *self = evolver->evolution;
    *agent = NULL;
    EVO_TRY(need_networks(self));
    EVO_TRY(need_best(self));
    return evo_agent_of_network(evo_bytes_span(&self->best), &evolver->spec, agent);
}

static evo_status need_mean(const evo_evolution *self) {
    return self->has_mean ? EVO_OK
                          : evo_fail(EVO_BAD_INPUT, "only cmaes and es have a mean; take the best");
}

evo_status evo_evolver_mean_point(const evo_evolver *evolver, double *point) {
    const evo_evolution *self = evolver->evolution;
    EVO_TRY(need_points(self));
    EVO_TRY(need_mean(self));
    evo_search_recommend(self->search, point);
    if (self->relative) evo_box_unscale(&evolver->box, point, point);
    return EVO_OK;
}

evo_status evo_evolver_mean_agent(evo_evolver *evolver, evo_agent **agent) {
    evo_evolution *self = evolver->evolution;
    EVO_AUTO(evo_blobs) nominees = {0};
    *agent = NULL;
    EVO_TRY(need_networks(self));
    EVO_TRY(need_mean(self));
    EVO_TRY(self->config.method->nominate(self->method, &nominees));
    return evo_agent_of_network(evo_blobs_at(&nominees, 0), &evolver->spec, agent);
}
