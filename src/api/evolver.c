/* Points come from an optimiser (common/search), and networks from a method that has no game. */
#include "api/common.h"
#include "common/search/search.h"
#include "master/store/checkpoint.h"

#include <math.h>

struct evo_evolver {
    evo_bytes identity;       /* the goal and the settings, as text */
    const evo_setting *table; /* of those settings */
    size_t settings_size;
    uint64_t generation;
    size_t count; /* 0 until an ask */

    evo_search *search;
    double *bounds; /* [2][dimensions] */
    const double *points;

    evo_config config;
    evo_method_context context;
    void *method;
    evo_blobs networks;
};

static evo_status take_bounds(evo_evolver *self, const evo_goal *goal, evo_problem *problem) {
    size_t size = goal->dimensions;
    for (size_t i = 0; goal->start && i < size; i++)
        if (!isfinite(goal->start[i])) return evo_fail(EVO_BAD_INPUT, "the start must be finite");
    if (!goal->low != !goal->high) return evo_fail(EVO_BAD_INPUT, "give both bounds, or neither");
    if (!goal->low) return EVO_OK;
    for (size_t i = 0; i < size; i++)
        if (!(goal->low[i] <= goal->high[i]) || !isfinite(goal->high[i] - goal->low[i]))
            return evo_fail(EVO_BAD_INPUT, "the bounds of dimension %zu must be finite, and rise",
                            i);
    EVO_TRY(EVO_NEW(self->bounds, 2 * size));
    problem->low = memcpy(self->bounds, goal->low, size * sizeof(double));
    problem->high = memcpy(self->bounds + size, goal->high, size * sizeof(double));
    return EVO_OK;
}

static evo_status open_for_points(evo_evolver *self, const cJSON *section, const evo_goal *goal,
                                  cJSON *identity) {
    static const evo_optimiser *const OPTIMISERS[] = {&evo_optimiser_ga, &evo_optimiser_cmaes,
                                                      &evo_optimiser_es, &evo_optimiser_nsga2};
    const char *names[EVO_COUNT(OPTIMISERS) + 1] = {0};
    int n;
    for (n = 0; n < (int)EVO_COUNT(OPTIMISERS); n++) names[n] = OPTIMISERS[n]->name;
    EVO_TRY(evo_choose_name(evo_json_get_text(section, "name"), names, "method for points", &n));
    const evo_optimiser *optimiser = OPTIMISERS[n];
    EVO_AUTO_FREE void *settings = NULL;
    EVO_TRY(evo_allocate(&settings, 1, optimiser->settings_size));
    evo_settings_default(optimiser->settings, settings);
    EVO_TRY(evo_settings_read(optimiser->settings, section, "method",
                              (const char *[]){"name", NULL}, settings));

    evo_problem problem = {.dimensions = goal->dimensions,
                           .noisy = goal->noisy,
                           .objectives = optimiser->multi_objective ? goal->layout.objectives : 0};
    if (goal->dimensions > EVO_MAX_DIMENSIONS)
        return evo_fail(EVO_BAD_INPUT, "a point may have up to %d dimensions", EVO_MAX_DIMENSIONS);
    EVO_TRY(take_bounds(self, goal, &problem));
    EVO_TRY(evo_search_create(optimiser, settings, &problem, &self->search));
    evo_search_restart(self->search, evo_subkey(goal->seed, 0), goal->start, goal->start != NULL);
    self->table = optimiser->settings;
    self->settings_size = optimiser->settings_size;
    EVO_TRY(evo_json_add_text(identity, "name", optimiser->name));
    return evo_settings_write(optimiser->settings, settings, false, identity);
}

/* The names stay with the caller. */
static evo_status take_layout(evo_setup setup, evo_game_spec *spec) {
    setup.layout.input_names = setup.layout.action_names = setup.layout.objective_names = NULL;
    EVO_TRY_IN("the layout", evo_spec_of_setup(&setup, spec));
    for (int i = 0; i < spec->controls; i++) spec->control[i].name = NULL;
    return EVO_OK;
}

static evo_status open_for_networks(evo_evolver *self, const cJSON *section, const evo_goal *goal,
                                    cJSON *identity) {
    evo_config *config = &self->config;
    EVO_TRY(evo_choices_to_json(&config->model.spec, identity));
    config->model.spec.deterministic = !goal->noisy;
    const evo_method *method;
    EVO_TRY(evo_method_find(evo_json_get_text(section, "name"), &method));
    if (method->traced || method->hosted || !method->create)
        return evo_fail(EVO_BAD_INPUT, "%s needs a game, and cannot be told a fitness",
                        method->name);
    EVO_TRY(evo_config_read_method(config, section));
    self->context =
        (evo_method_context){goal->seed, config->method_settings, &config->model.spec, NULL};
    EVO_TRY(method->create(&self->context, NULL, &self->method));
    self->table = method->settings;
    self->settings_size = method->settings_size;
    EVO_TRY(evo_json_add_text(identity, "name", method->name));
    return evo_settings_write(method->settings, config->method_settings, false, identity);
}

static evo_status open_evolver(evo_evolver *self, const char *method, const evo_goal *goal,
                               evo_setup setup) {
    EVO_AUTO(evo_json) section = NULL, identity = NULL;
    EVO_TRY(evo_section_of_text(method, &section));
    EVO_TRY(evo_json_new_object(&identity));
    if (!goal->dimensions)
        EVO_TRY(take_layout(setup, &self->config.model.spec));
    else if (setup.options || setup.masked)
        return evo_fail(EVO_BAD_INPUT, "options and masks are for networks, not points");
    EVO_TRY(
        (goal->dimensions ? open_for_points : open_for_networks)(self, section, goal, identity));
    const evo_layout *layout = &goal->layout;
    uint64_t numbers[] = {goal->seed,      goal->dimensions, goal->noisy,       layout->inputs,
                          layout->actions, layout->controls, layout->objectives};
    uint64_t hash = evo_hash(0, numbers, sizeof numbers);
    if (self->bounds) hash = evo_hash(hash, self->bounds, 2 * goal->dimensions * sizeof(double));
    EVO_TRY(evo_json_add_number(identity, "goal", (double)(hash >> 11)));
    return evo_json_print(identity, false, &self->identity);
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
    evo_search_destroy(evolver->search);
    if (evolver->method) evolver->config.method->destroy(evolver->method);
    evo_config_free(&evolver->config);
    evo_blobs_free(&evolver->networks);
    evo_bytes_free(&evolver->identity);
    free(evolver->bounds);
    free(evolver);
}

evo_status evo_evolver_ask(evo_evolver *evolver, size_t *count) {
    const evo_method *method = evolver->config.method;
    if (evolver->search) evolver->count = evo_search_ask(evolver->search, &evolver->points);
    if (!evolver->count) {
        evo_blobs_clear(&evolver->networks);
        EVO_TRY(method->ask(evolver->method, evolver->generation, &evolver->networks));
        if (method->meanwhile) EVO_TRY(method->meanwhile(evolver->method, evolver->generation));
        evolver->count = evolver->networks.count;
    }
    *count = evolver->count;
    return EVO_OK;
}

const double *evo_evolver_point(const evo_evolver *evolver, size_t index) {
    if (!evolver->search || index >= evolver->count) return NULL;
    return evolver->points + index * evolver->search->problem.dimensions;
}

evo_status evo_evolver_agent(const evo_evolver *evolver, size_t index, evo_agent **agent) {
    *agent = NULL;
    if (evolver->search) return evo_fail(EVO_BAD_INPUT, "this evolver has points, not networks");
    if (index >= evolver->count)
        return evo_fail(EVO_BAD_INPUT,
                        "there is no candidate %zu among the %zu that were asked for", index,
                        evolver->count);
    return evo_agent_of_network(evo_blobs_at(&evolver->networks, index),
                                &evolver->config.model.spec, agent);
}

static evo_status tell_method(evo_evolver *self, const double *fitness) {
    const evo_method *method = self->config.method;
    size_t stride = method->multi_objective ? self->config.model.spec.objectives : 1;
    EVO_AUTO_FREE double *first = NULL;
    EVO_TRY(EVO_NEW(first, self->count));
    for (size_t i = 0; i < self->count; i++) first[i] = fitness[i * stride];
    evo_results results = {
        .count = self->count, .fitness = first, .objectives = fitness, .episodes = 1};
    return method->tell(self->method, self->generation, &results);
}

evo_status evo_evolver_tell(evo_evolver *evolver, const double *fitness) {
    if (!evolver->count) return evo_fail(EVO_BAD_INPUT, "a tell must follow an ask");
    if (evolver->search)
        evo_search_tell(evolver->search, fitness);
    else
        EVO_TRY(tell_method(evolver, fitness));
    evolver->generation++;
    evolver->count = 0;
    return EVO_OK;
}

evo_status evo_evolver_save(const evo_evolver *evolver, const char *path) {
    EVO_AUTO(evo_state) state = {0};
    EVO_TRY(evo_state_put_text(&state, "evolver", evolver->identity.data));
    EVO_TRY(evo_state_put(&state, "generations", EVO_U64, 1, 1, &evolver->generation));
    EVO_TRY(evolver->search ? evo_search_save(evolver->search, "method/", &state)
                            : evolver->config.method->save(evolver->method, &state));
    return evo_checkpoint_write(path, &state);
}

static evo_status load_method(evo_evolver *self, const evo_state *state) {
    const evo_method *method = self->config.method;
    void *loaded = NULL;
    evo_status status = method->create(&self->context, state, &loaded);
    void *spare = status == EVO_OK ? self->method : loaded;
    if (status == EVO_OK) self->method = loaded;
    if (spare) method->destroy(spare);
    return status;
}

static evo_status load_search(evo_evolver *self, const evo_state *state) {
    evo_search *loaded = NULL, *old = self->search;
    evo_status status = evo_search_create(old->optimiser, old->settings, &old->problem, &loaded);
    if (status == EVO_OK) status = evo_search_load(loaded, "method/", state);
    if (status == EVO_OK) self->search = loaded;
    evo_search_destroy(status == EVO_OK ? old : loaded);
    return status;
}

/* A saved identity as it would be written now: settings that are newer than it have their defaults.
 */
static evo_status restate(const evo_evolver *self, const char *saved, evo_bytes *text) {
    EVO_AUTO(evo_json) old = NULL, now = NULL;
    EVO_AUTO_FREE void *settings = NULL;
    EVO_TRY(evo_json_parse(evo_span_of_text(saved), &old));
    EVO_TRY(evo_allocate(&settings, 1, self->settings_size));
    evo_settings_default(self->table, settings);
    EVO_TRY(evo_settings_read(self->table, old, "method", (const char *[]){"name", "goal", NULL},
                              settings));
    EVO_TRY(evo_json_new_object(&now));
    EVO_TRY(evo_json_add_text(now, "name", evo_json_get_text(old, "name")));
    EVO_TRY(evo_settings_write(self->table, settings, false, now));
    EVO_TRY(
        evo_json_add_number(now, "goal", cJSON_GetNumberValue(cJSON_GetObjectItem(old, "goal"))));
    return evo_json_print(now, false, text);
}

evo_status evo_evolver_load(evo_evolver *evolver, const char *path) {
    EVO_IN_C_LOCALE;
    EVO_AUTO(evo_bytes) restated = {0};
    EVO_AUTO(evo_state) state = {0};
    const char *identity;
    uint64_t generation;
    EVO_TRY(evo_checkpoint_read(path, &state));
    EVO_TRY_IN(path, evo_state_get_text(&state, "evolver", &identity));
    evo_status status = restate(evolver, identity, &restated);
    if (status == EVO_FAILED) return status;
    if (status != EVO_OK || strcmp(restated.data, evolver->identity.data) != 0)
        return evo_fail(EVO_BAD_INPUT, "%s was saved with another goal or other settings: %s", path,
                        identity);
    EVO_TRY_IN(path, evo_state_get(&state, "generations", EVO_U64, 1, 1, &generation));
    EVO_TRY_IN(path, (evolver->search ? load_search : load_method)(evolver, &state));
    evolver->generation = generation;
    evolver->count = 0;
    return EVO_OK;
}
