/* Makes a search or a method from an evolver's goal and settings. */
#include "api/evolution.h"

#include "common/search/cmaes.h"

static const evo_optimiser *const OPTIMISERS[] = {&evo_optimiser_ga, &evo_optimiser_cmaes,
                                                  &evo_optimiser_es, &evo_optimiser_nsga2};

static bool has_mean(const char *name) {
    for (size_t n = 0; n < EVO_COUNT(OPTIMISERS); n++)
        if (strcmp(name, OPTIMISERS[n]->name) == 0) return !OPTIMISERS[n]->has_population;
    return false;
}

void evo_use_defaults_of_0_2(const evo_setting *table, const cJSON *section, void *settings) {
    static const char *const WERE_OFF[] = {"stagnation_restarts", "bipop", "relative"};
    for (size_t n = 0; n < EVO_COUNT(WERE_OFF); n++) {
        bool *on = evo_settings_find(table, settings, WERE_OFF[n]);
        if (on && !cJSON_GetObjectItem(section, WERE_OFF[n])) *on = false;
    }
}

static evo_status find_optimiser(const cJSON *section, const evo_optimiser **optimiser) {
    const char *names[EVO_COUNT(OPTIMISERS) + 1] = {0};
    int n;
    for (n = 0; n < (int)EVO_COUNT(OPTIMISERS); n++) names[n] = OPTIMISERS[n]->name;
    EVO_TRY(evo_choose_name(evo_json_get_text(section, "name"), names, "method for points", &n));
    *optimiser = OPTIMISERS[n];
    return EVO_OK;
}

/* The optimiser's own settings, and after them `relative`. ga and nsga2 need none, since their
 * mutations are always shares of the ranges. */
static void list_point_settings(evo_evolution *self, const evo_optimiser *optimiser) {
    self->point_table[0] =
        (evo_setting){.name = "search", .type = EVO_SETTING_TABLE, .table = optimiser->settings};
    if (!optimiser->has_population)
        self->point_table[1] = (evo_setting){
            .name = "relative", .type = EVO_SETTING_BOOL, .offset = optimiser->settings_size};
    self->table = self->point_table;
    self->settings_size = optimiser->settings_size + sizeof(bool);
}

/* The defaults for a search of the whole box. A fifth of the range is the usual sigma on BBOB. */
static void suit_cmaes_to_box(const cJSON *section, evo_cmaes_settings *settings) {
    if (!cJSON_GetObjectItem(section, "sigma")) settings->sigma = 0.2;
    if (!cJSON_GetObjectItem(section, "bipop")) settings->bipop = true;
}

static evo_status create_for_points(const evo_evolver *evolver, evo_defaults defaults,
                                    evo_evolution *self, cJSON *identity) {
    const cJSON *section = evolver->section;
    const evo_box *box = &evolver->box;
    const evo_optimiser *optimiser;
    EVO_TRY(find_optimiser(section, &optimiser));
    list_point_settings(self, optimiser);
    EVO_AUTO_FREE void *settings = NULL;
    EVO_TRY(evo_allocate(&settings, 1, self->settings_size));
    evo_settings_default(self->table, settings);

    /* A step size that the caller gives is in the problem's own units, unless it says otherwise. */
    bool *relative = evo_settings_find(self->table, settings, "relative");
    if (relative)
        *relative = box->has_width && !cJSON_GetObjectItem(section, "sigma") &&
                    !cJSON_GetObjectItem(section, "learning_rate");
    EVO_TRY(evo_settings_read(self->table, section, "method", (const char *[]){"name", NULL},
                              settings));
    if (defaults == EVO_DEFAULTS_OF_0_2) evo_use_defaults_of_0_2(self->table, section, settings);
    self->relative = relative && *relative && box->has_width;
    if (self->relative && optimiser == &evo_optimiser_cmaes) suit_cmaes_to_box(section, settings);

    const evo_goal *goal = &evolver->goal;
    evo_problem problem = {.dimensions = goal->dimensions,
                           .low = self->relative ? box->scaled_low : box->low,
                           .high = self->relative ? box->scaled_high : box->high,
                           .noisy = goal->noisy,
                           .objectives = optimiser->multi_objective ? goal->layout.objectives : 0};
    EVO_TRY(evo_search_create(optimiser, settings, &problem, &self->search));
    if (self->relative) EVO_TRY(EVO_NEW(self->unscaled, self->search->capacity * goal->dimensions));
    EVO_TRY(evo_json_add_text(identity, "name", optimiser->name));
    return evo_settings_write(self->table, settings, false, identity);
}

static evo_status create_for_networks(const evo_evolver *evolver, evo_defaults defaults,
                                      evo_evolution *self, cJSON *identity) {
    evo_config *config = &self->config;
    config->model.spec = evolver->spec;
    EVO_TRY(evo_choices_to_json(&config->model.spec, identity));
    const evo_method *method;
    EVO_TRY(evo_method_find(evo_json_get_text(evolver->section, "name"), &method));
    if (method->traced || method->hosted || !method->create)
        return evo_fail(EVO_BAD_INPUT, "%s needs a game, and cannot be told a fitness",
                        method->name);
    EVO_TRY(evo_config_read_method(config, evolver->section));
    if (defaults == EVO_DEFAULTS_OF_0_2)
        evo_use_defaults_of_0_2(method->settings, evolver->section, config->method_settings);
    self->context = (evo_method_context){evolver->goal.seed, config->method_settings,
                                         &config->model.spec, NULL};
    self->table = method->settings;
    self->settings_size = method->settings_size;
    EVO_TRY(evo_json_add_text(identity, "name", method->name));
    return evo_settings_write(method->settings, config->method_settings, false, identity);
}

static uint64_t hash_of_goal(const evo_evolver *evolver) {
    const evo_goal *goal = &evolver->goal;
    const evo_layout *layout = &goal->layout;
    uint64_t numbers[] = {goal->seed,      goal->dimensions, goal->noisy,       layout->inputs,
                          layout->actions, layout->controls, layout->objectives};
    uint64_t hash = evo_hash(0, numbers, sizeof numbers);
    const double *bounds = evolver->box.low;
    return bounds ? evo_hash(hash, bounds, 2 * goal->dimensions * sizeof *bounds) : hash;
}

evo_status evo_evolution_create(const evo_evolver *evolver, evo_defaults defaults,
                                evo_evolution **evolution) {
    EVO_AUTO(evo_json) identity = NULL;
    EVO_TRY(EVO_NEW(*evolution, 1));
    evo_evolution *self = *evolution;
    EVO_TRY(evo_json_new_object(&identity));
    EVO_TRY((evolver->goal.dimensions ? create_for_points : create_for_networks)(evolver, defaults,
                                                                                 self, identity));
    self->has_mean = has_mean(evo_json_get_text(identity, "name"));
    EVO_TRY(evo_json_add_number(identity, "goal", (double)(hash_of_goal(evolver) >> 11)));
    return evo_json_print(identity, false, &self->identity);
}

evo_status evo_evolution_start(const evo_evolver *evolver, evo_evolution *self,
                               const double *start) {
    if (!self->search) return self->config.method->create(&self->context, NULL, &self->method);
    if (start && self->relative) {
        evo_box_scale(&evolver->box, start, self->unscaled); /* which is free until an ask */
        start = self->unscaled;
    }
    evo_search_restart(self->search, evo_subkey(evolver->goal.seed, 0), start, start != NULL);
    return EVO_OK;
}

evo_status evo_evolution_resume(evo_evolution *self, const evo_state *saved) {
    return self->search ? evo_search_load(self->search, "method/", saved)
                        : self->config.method->create(&self->context, saved, &self->method);
}

void evo_evolution_destroy(evo_evolution *self) {
    if (!self) return;
    evo_search_destroy(self->search);
    if (self->method) self->config.method->destroy(self->method);
    evo_config_free(&self->config);
    evo_blobs_free(&self->networks);
    evo_bytes_free(&self->identity);
    evo_bytes_free(&self->best);
    free(self->unscaled);
    free(self);
}
