#include "master/run/continuity.h"

#include "master/run/changes.h"
#include "master/run/game_marks.h"

/* Reads the old settings as a configuration, so that one that is newer than they are takes its
 * default. A user's game is not opened for that: it may have moved. */
static evo_status recall(const cJSON *settings, const evo_model *now, evo_config *before) {
    EVO_AUTO(evo_model) model = {0};
    EVO_TRY(evo_model_read(&model, cJSON_GetObjectItem(settings, "game")));
    return evo_config_with_game_shut(before, settings, model.game->foreign ? now : NULL);
}

evo_status evo_refuse_changes(const cJSON *settings, const char *file, const evo_config *after) {
    EVO_AUTO(evo_config) before = {0};
    EVO_TRY_IN(file, recall(settings, &after->model, &before));
    EVO_AUTO(evo_json) old = NULL;
    EVO_AUTO(evo_json) new = NULL;
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_config_identity(&before, &old));
    EVO_TRY(evo_config_identity(after, &new));
    EVO_TRY(evo_changes_between(old, new, &changes));
    if (!changes->child) return EVO_OK;
    EVO_AUTO(evo_bytes) change = {0};
    EVO_TRY(evo_change_describe(changes->child, &change));
    return evo_fail(EVO_BAD_INPUT,
                    "a run that goes on cannot change %s. Only stop, checkpoint and the test "
                    "settings may change; for others, start a new run in another folder",
                    change.data);
}

evo_status evo_refuse_changes_since(const evo_state *saved, const char *file,
                                    const evo_config *after) {
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY_IN(file, evo_state_get_json(saved, EVO_SAVED_CONFIG, &settings));
    return evo_refuse_changes(settings, file, after);
}

static evo_status changes_since(const cJSON *settings, const evo_config *config, cJSON **changes) {
    EVO_AUTO(evo_json) now = NULL;
    EVO_TRY(evo_config_to_json(config, &now));
    return evo_changes_between(settings, now, changes);
}

evo_status evo_record_changes(evo_training *run, const evo_state *saved) {
    EVO_AUTO(evo_json) before = NULL;
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_state_get_json(saved, EVO_SAVED_CONFIG, &before));
    EVO_TRY(changes_since(before, run->config, &changes));
    EVO_TRY(evo_game_marks_list_change(&run->config->model, saved, changes));
    for (cJSON *change; (change = cJSON_DetachItemFromArray(changes, 0));) {
        EVO_AUTO(evo_bytes) text = {0};
        EVO_TRY(evo_json_add(run->changes, NULL, change));
        EVO_TRY(evo_json_add_number(change, "generation", (double)run->tally.generations));
        EVO_TRY(evo_change_describe(change, &text));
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
