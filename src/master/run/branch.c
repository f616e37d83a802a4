#include "master/run/branch.h"

#include "master/config/changes.h"

static const char NETWORK[] = "its networks are already built that way",
                  SIZE[] = "what it has saved is of that size",
                  START[] = "that only says how the run starts";

static const struct {
    const char *key, *reason;
    const char *method; /* for which it is fixed; NULL for all */
} FIXED[] = {
    {"game.name", "its networks are for that game", NULL},
    {"method.name", "no other method can take up its state; use method.start_from", NULL},
    {"method.genome", NETWORK, NULL},
    {"method.hidden", NETWORK, NULL},
    {"method.activation", NETWORK, NULL},
    {"method.recurrent", NETWORK, NULL},
    {"method.change_gain", NETWORK, NULL},
    {"method.input_centre", NETWORK, NULL},
    {"method.input_scale", NETWORK, NULL},
    {"method.dueling", NETWORK, NULL},
    {"method.population", SIZE, "cmaes"},
    {"method.population", SIZE, "ga"},
    {"method.population", SIZE, "neat"},
    {"method.population", SIZE, "nsga2"},
    {"method.covariance", SIZE, NULL},
    {"method.doublings", SIZE, NULL},
    {"method.replay", SIZE, NULL},
    {"method.prioritized", SIZE, NULL},
    {"method.initial_scale", START, NULL},
    {"method.initial_links", START, NULL},
    {"method.sigma", START, "cmaes"},
    {"method.threshold", START, NULL},
    {"evaluation.normalise", NETWORK, NULL},
    {"opponent", "an opponent evolves from the first generation on, or not at all", NULL},
    {"opponent.population", SIZE, NULL},
    {"opponent.hall", SIZE, NULL},
};

static const char *reason_against(const char *key, const evo_method *method) {
    for (size_t i = 0; i < EVO_COUNT(FIXED); i++) {
        bool applies = !FIXED[i].method || strcmp(FIXED[i].method, method->name) == 0;
        if (applies && strcmp(key, FIXED[i].key) == 0) return FIXED[i].reason;
    }
    return NULL;
}

static bool same_names(const char *const *a, const char *const *b, int count) {
    for (int i = 0; a && b && i < count; i++)
        if (strcmp(a[i], b[i]) != 0) return false;
    return true;
}

static bool same_interface(const evo_game_spec *a, const evo_game_spec *b) {
    for (int i = 0; i < EVO_MIN(a->controls, b->controls); i++)
        if (evo_spec_options(a, i) != evo_spec_options(b, i)) return false;
    return a->masked == b->masked && a->inputs == b->inputs && a->actions == b->actions &&
           a->controls == b->controls && a->objectives == b->objectives &&
           same_names(a->input_names, b->input_names, a->inputs);
}

evo_status evo_branch_refuse(const cJSON *changes, const evo_config *before,
                             const evo_config *after) {
    const cJSON *change;
    EVO_AUTO(evo_bytes) text = {0};
    cJSON_ArrayForEach (change, changes) {
        const char *reason = reason_against(evo_json_get_text(change, "key"), before->method);
        if (!reason) continue;
        EVO_TRY(evo_change_describe(change, &text));
        return evo_fail(EVO_BAD_INPUT, "a branch cannot change %s: %s", text.data, reason);
    }
    if (same_interface(&before->model.spec, &after->model.spec)) return EVO_OK;
    EVO_TRY(evo_changes_describe(changes, &text));
    return evo_fail(EVO_BAD_INPUT,
                    "a branch cannot change %s: the game would have other inputs, actions or "
                    "objectives than its networks know",
                    text.data);
}
