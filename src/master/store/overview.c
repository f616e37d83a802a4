#include "master/store/overview.h"

#include "common/network_json.h"
#include "master/agents/champion.h"
#include "master/config/identity.h"
#include "master/store/folder.h"
#include "master/store/layout.h"
#include "master/store/snapshot.h"

static evo_status add_choices(const cJSON *identity, cJSON *summary) {
    static const char *const KEYS[] = {"options", "masked"};
    for (size_t i = 0; i < EVO_COUNT(KEYS); i++) {
        const cJSON *item = cJSON_GetObjectItem(cJSON_GetObjectItem(identity, "sizes"), KEYS[i]);
        if (item) EVO_TRY(evo_json_add(summary, KEYS[i], cJSON_Duplicate(item, true)));
    }
    return EVO_OK;
}

static evo_status add_names(const cJSON *config, const cJSON *identity, cJSON *summary) {
    EVO_TRY(evo_json_add_text(
        summary, "game",
        evo_json_get_text(identity ? identity : cJSON_GetObjectItem(config, "game"), "name")));
    EVO_TRY(add_choices(identity, summary));
    EVO_TRY(evo_json_add_text(summary, "method",
                              evo_json_get_text(cJSON_GetObjectItem(config, "method"), "name")));
    return evo_json_add_number(summary, "seed", evo_json_get_number(config, "seed"));
}

static evo_status add_checkpoint(const evo_state *state, const char *file, cJSON *summary) {
    EVO_AUTO(evo_json) config = NULL, identity = NULL;
    EVO_AUTO(evo_champion) champion = {0};
    evo_counts counts;
    EVO_TRY(evo_state_get_json(state, EVO_SAVED_CONFIG, &config));
    EVO_TRY(evo_counts_load(&counts, state));
    EVO_TRY(evo_champion_load(&champion, state));
    EVO_TRY(evo_json_add_text(summary, "checkpoint", file));
    EVO_TRY(evo_identity_in_checkpoint(state, &identity));
    EVO_TRY(add_names(config, identity, summary));
    EVO_TRY(evo_snapshot_describe(state, summary));
    EVO_TRY(evo_json_add_number(summary, "training_seconds", counts.seconds));
    return evo_validation_to_json(champion.validation, summary);
}

static evo_status add_unstarted(const char *folder, cJSON *summary) {
    evo_path file;
    EVO_AUTO(evo_json) config = NULL, identity = NULL;
    EVO_TRY(evo_path_print(&file, "%s/" EVO_CONFIG_FILE, folder));
    EVO_TRY(evo_json_load(file.text, EVO_MAX_CONFIG_FILE, &config));
    EVO_TRY(evo_identity_in_folder(folder, false, &identity));
    EVO_TRY(add_names(config, identity, summary));
    return evo_json_add_number(summary, "generations", 0);
}

static evo_status add_status(const char *folder, cJSON *summary) {
    evo_path file;
    EVO_TRY(evo_path_print(&file, "%s/" EVO_RESULT_FILE, folder));
    bool live = evo_folder_is_live(folder); /* asked first: the run may finish meanwhile */
    if (!evo_exists(file.text))
        return evo_json_add_text(summary, "status", live ? "running" : "stopped");

    static const char *const KEYS[] = {"stop_reason", "validation", "validation_failures",
                                       "repeatable",  "test_score", "test",
                                       "baselines"};
    EVO_AUTO(evo_json) result = NULL;
    EVO_TRY(evo_json_load(file.text, EVO_MAX_AGENT_FILE, &result));
    for (size_t i = 0; i < EVO_COUNT(KEYS); i++) {
        cJSON *item = cJSON_DetachItemFromObject(result, KEYS[i]);
        if (item) EVO_TRY(evo_json_set(summary, KEYS[i], item));
    }
    return evo_json_add_text(summary, "status", "finished");
}

evo_status evo_overview(const char *path, cJSON *summary) {
    EVO_AUTO(evo_state) state = {0};
    evo_path file;
    EVO_TRY(evo_json_add_text(summary, "path", path));
    EVO_TRY(evo_snapshot_read(path, &state, &file));
    if (*file.text) EVO_TRY_IN(file.text, add_checkpoint(&state, file.text, summary));
    if (!*file.text) EVO_TRY(add_unstarted(path, summary));
    return evo_is_folder(path) ? add_status(path, summary) : EVO_OK;
}
