/* Saves and loads an evolver. */
#include "api/evolution.h"
#include "master/store/checkpoint.h"

static evo_status save_best(const evo_evolution *self, evo_state *state) {
    const evo_bytes *best = &self->best;
    if (!best->size) return EVO_OK;
    EVO_TRY(evo_state_put(state, "best/fitness", EVO_F64, 1, 1, &self->best_fitness));
    return self->search ? evo_state_put(state, "best/point", EVO_F64, best->size / sizeof(double),
                                        1, best->data)
                        : evo_state_put(state, "best/network", EVO_U8, best->size, 1, best->data);
}

evo_status evo_evolver_save(const evo_evolver *evolver, const char *path) {
    const evo_evolution *self = evolver->evolution;
    EVO_AUTO(evo_state) state = {0};
    EVO_TRY(evo_state_put_text(&state, "evolver", self->identity.data));
    EVO_TRY(evo_state_put(&state, "generations", EVO_U64, 1, 1, &self->generation));
    EVO_TRY(self->search ? evo_search_save(self->search, "method/", &state)
                         : self->config.method->save(self->method, &state));
    EVO_TRY(save_best(self, &state));
    return evo_checkpoint_write(path, &state);
}

static evo_status load_best(evo_evolution *self, const evo_state *state) {
    if (!evo_state_find(state, "best/fitness")) return EVO_OK;
    EVO_TRY(evo_state_get(state, "best/fitness", EVO_F64, 1, 1, &self->best_fitness));
    size_t size;
    void *data;
    if (self->search) {
        size = self->search->problem.dimensions;
        EVO_TRY(evo_bytes_extend(&self->best, size * sizeof(double), &data));
        return evo_state_get(state, "best/point", EVO_F64, size, 1, data);
    }
    EVO_TRY(evo_state_view(state, "best/network", EVO_U8, &size, 1, &data));
    evo_agent *agent; /* making one checks the network */
    EVO_TRY(evo_agent_of_network((evo_span){data, size}, &self->config.model.spec, &agent));
    evo_agent_close(agent);
    return evo_bytes_append(&self->best, data, size);
}

static evo_status copy_member(const cJSON *from, const char *key, cJSON *to) {
    const cJSON *member = cJSON_GetObjectItem(from, key);
    return member ? evo_json_add(to, key, cJSON_Duplicate(member, true)) : EVO_OK;
}

/* A saved identity as it would be written now, with the settings that are newer than it. */
static evo_status restate(const evo_evolution *self, const char *saved, evo_bytes *text) {
    static const char *const NO_SETTINGS[] = {"options", "masked", "name", "goal", NULL};
    EVO_AUTO(evo_json) old = NULL, now = NULL;
    EVO_AUTO_FREE void *settings = NULL;
    EVO_TRY(evo_json_parse(evo_span_of_text(saved), &old));
    EVO_TRY(evo_allocate(&settings, 1, self->settings_size));
    evo_settings_default(self->table, settings);
    EVO_TRY(evo_settings_read(self->table, old, "method", NO_SETTINGS, settings));
    evo_use_defaults_of_0_2(self->table, old, settings);
    EVO_TRY(evo_json_new_object(&now));
    EVO_TRY(copy_member(old, "options", now));
    EVO_TRY(copy_member(old, "masked", now));
    EVO_TRY(copy_member(old, "name", now));
    EVO_TRY(evo_settings_write(self->table, settings, false, now));
    EVO_TRY(copy_member(old, "goal", now));
    return evo_json_print(now, false, text);
}

/* The evolution that has the saved identity, by either set of defaults. Free it even if this fails.
 */
static evo_status create_as_saved(const evo_evolver *evolver, const char *path,
                                  const char *identity, evo_evolution **loaded) {
    static const evo_defaults DEFAULTS[] = {EVO_CURRENT_DEFAULTS, EVO_DEFAULTS_OF_0_2};
    EVO_AUTO(evo_bytes) restated = {0};
    evo_status status = restate(evolver->evolution, identity, &restated);
    if (status == EVO_FAILED) return status;
    for (size_t n = 0; status == EVO_OK && n < EVO_COUNT(DEFAULTS); n++) {
        evo_evolution_destroy(*loaded);
        *loaded = NULL;
        EVO_TRY(evo_evolution_create(evolver, DEFAULTS[n], loaded));
        if (strcmp(restated.data, (*loaded)->identity.data) == 0) return EVO_OK;
    }
    return evo_fail(EVO_BAD_INPUT, "%s was saved with another goal or other settings: %s", path,
                    identity);
}

static evo_status load(const evo_evolver *evolver, const char *path, evo_evolution **loaded) {
    EVO_AUTO(evo_state) state = {0};
    const char *identity;
    EVO_TRY(evo_checkpoint_read(path, &state));
    EVO_TRY_IN(path, evo_state_get_text(&state, "evolver", &identity));
    EVO_TRY(create_as_saved(evolver, path, identity, loaded));
    EVO_TRY_IN(path, evo_state_get(&state, "generations", EVO_U64, 1, 1, &(*loaded)->generation));
    EVO_TRY_IN(path, evo_evolution_resume(*loaded, &state));
    EVO_TRY_IN(path, load_best(*loaded, &state));
    return EVO_OK;
}

evo_status evo_evolver_load(evo_evolver *evolver, const char *path) {
    EVO_IN_C_LOCALE;
    evo_evolution *loaded = NULL;
    evo_status status = load(evolver, path, &loaded);
    evo_evolution_destroy(status == EVO_OK ? evolver->evolution : loaded);
    if (status == EVO_OK) evolver->evolution = loaded;
    return status;
}
