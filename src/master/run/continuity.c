#include "master/run/continuity.h"

static evo_status list_changes(const cJSON *before, const cJSON *after, cJSON **changes) {
    EVO_TRY(evo_json_parse(evo_span_of_text("[]"), changes));
    return evo_config_compare(before, after, *changes);
}

static evo_status describe(const cJSON *change, evo_bytes *text) {
    EVO_TRY(evo_bytes_print(text, "%s from ", evo_json_get_text(change, "key")));
    EVO_TRY(evo_json_print(cJSON_GetObjectItem(change, "from"), false, text));
    EVO_TRY(evo_bytes_print(text, " to "));
    return evo_json_print(cJSON_GetObjectItem(change, "to"), false, text);
}

evo_status evo_refuse_changes(const evo_config *before, const evo_config *after) {
    EVO_AUTO(evo_json) old = NULL;
    EVO_AUTO(evo_json) new = NULL;
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_config_identity(before, &old));
    EVO_TRY(evo_config_identity(after, &new));
    EVO_TRY(list_changes(old, new, &changes));
    if (!changes->child) return EVO_OK;
    EVO_AUTO(evo_bytes) change = {0};
    EVO_TRY(describe(changes->child, &change));
    return evo_fail(EVO_BAD_INPUT,
                    "a run that goes on cannot change %s. Only stop, checkpoint and the test "
                    "settings may change; for others, start a new run in another folder",
                    change.data);
}

evo_status evo_refuse_changes_since(const evo_state *saved, const char *file,
                                    const evo_config *after) {
    /* Read as a configuration, so that a setting that is newer than the file takes its default. */
    EVO_AUTO(evo_config) before = {0};
    EVO_TRY(evo_snapshot_config(saved, file, NULL, &before));
    return evo_refuse_changes(&before, after);
}

static evo_status changes_since(const cJSON *settings, const evo_config *config, cJSON **changes) {
    EVO_AUTO(evo_json) now = NULL;
    EVO_TRY(evo_config_to_json(config, &now));
    return list_changes(settings, now, changes);
}

evo_status evo_record_changes(evo_training *run, const evo_state *saved) {
    EVO_AUTO(evo_json) before = NULL;
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_state_get_json(saved, EVO_SAVED_CONFIG, &before));
    EVO_TRY(changes_since(before, run->config, &changes));
    for (cJSON *change; (change = cJSON_DetachItemFromArray(changes, 0));) {
        EVO_AUTO(evo_bytes) text = {0};
        EVO_TRY(evo_json_add(run->changes, NULL, change));
        EVO_TRY(evo_json_add_number(change, "generation", (double)run->tally.generations));
        EVO_TRY(describe(change, &text));
        evo_notice("changed %s", text.data);
    }
    return EVO_OK;
}

evo_status evo_same_settings(const cJSON *settings, const evo_config *config, bool *same) {
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(changes_since(settings, config, &changes));
    *same = !changes->child;
    return EVO_OK;
}
