#include "master/store/snapshot.h"

#include "master/config/identity.h"
#include "master/config/stored.h"
#include "master/store/checkpoint.h"
#include "master/store/folder.h"

#define TOTAL_STEPS EVO_NOTES "total_steps"

static const struct {
    const char *name;
    size_t offset;
} COUNTS[] = {
    {"generations", offsetof(evo_counts, generations)},
    {"evaluations", offsetof(evo_counts, evaluations)},
    {"steps", offsetof(evo_counts, steps)},
    {"population", offsetof(evo_counts, population)},
};

evo_status evo_counts_save(const evo_counts *counts, evo_state *state) {
    for (size_t i = 0; i < EVO_COUNT(COUNTS); i++)
        EVO_TRY(evo_state_put(state, COUNTS[i].name, EVO_U64, 1, 1,
                              (const char *)counts + COUNTS[i].offset));
    EVO_TRY(evo_state_put(state, TOTAL_STEPS, EVO_U64, 1, 1, &counts->total_steps));
    return evo_state_put(state, EVO_NOTES "seconds", EVO_F64, 1, 1, &counts->seconds);
}

evo_status evo_counts_load(evo_counts *counts, const evo_state *state) {
    for (size_t i = 0; i < EVO_COUNT(COUNTS); i++)
        EVO_TRY(
            evo_state_get(state, COUNTS[i].name, EVO_U64, 1, 1, (char *)counts + COUNTS[i].offset));
    /* Up to 0.2.0, only the steps of training were counted. */
    EVO_TRY(evo_state_get(state, evo_state_find(state, TOTAL_STEPS) ? TOTAL_STEPS : "steps",
                          EVO_U64, 1, 1, &counts->total_steps));
    return evo_state_get(state, EVO_NOTES "seconds", EVO_F64, 1, 1, &counts->seconds);
}

evo_status evo_state_put_json(evo_state *state, const char *name, const cJSON *json) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_print(json, false, &text));
    return evo_state_put_text(state, name, text.data);
}

evo_status evo_state_get_json(const evo_state *state, const char *name, cJSON **json) {
    const char *text;
    EVO_TRY(evo_state_get_text(state, name, &text));
    EVO_TRY_IN(name, evo_json_parse(evo_span_of_text(text), json));
    return EVO_OK;
}

evo_status evo_snapshot_config(const evo_state *state, const char *file,
                               const char *const *overrides, evo_config *config) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY_IN(file, evo_state_get_json(state, EVO_SAVED_CONFIG, &json));
    EVO_TRY(evo_stored_settings_complete(json));
    return evo_config_adopt(config, file, json, overrides);
}

evo_status evo_snapshot_describe(const evo_state *state, cJSON *summary) {
    evo_counts counts;
    EVO_TRY(evo_counts_load(&counts, state));
    for (size_t i = 0; i < EVO_COUNT(COUNTS); i++)
        EVO_TRY(evo_json_add_number(summary, COUNTS[i].name,
                                    (double)*(uint64_t *)((char *)&counts + COUNTS[i].offset)));
    EVO_TRY(evo_json_add_number(summary, "total_steps", (double)counts.total_steps));
    EVO_AUTO(evo_json) identity = NULL, measures = NULL;
    EVO_TRY(evo_identity_in_checkpoint(state, &identity));
    EVO_TRY(evo_identity_add_repeatable(identity, summary));
    EVO_TRY(evo_state_get_json(state, EVO_SAVED_MEASURES, &measures));
    EVO_TRY(evo_json_copy_members(summary, measures));
    if (evo_state_find(state, EVO_SAVED_ORIGIN)) {
        cJSON *origin;
        EVO_TRY(evo_state_get_json(state, EVO_SAVED_ORIGIN, &origin));
        EVO_TRY(evo_json_add(summary, "branched_from", origin));
    }
    evo_hash_text hash = evo_hash_as_text(evo_state_hash(state, false));
    return evo_json_add_text(summary, "state_hash", hash.text);
}

evo_status evo_snapshot_read(const char *path, evo_state *state, evo_path *file) {
    if (!evo_is_folder(path)) {
        EVO_TRY(evo_path_print(file, "%s", path));
        return evo_checkpoint_read(path, state);
    }
    if (!evo_folder_has_run(path)) return evo_fail(EVO_BAD_INPUT, "%s holds no run", path);
    return evo_folder_read_newest(path, state, file);
}
