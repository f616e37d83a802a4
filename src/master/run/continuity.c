#include "master/run/continuity.h"

#include <inttypes.h>
#include <stdio.h>

#define SAVED_GAME_MARKS EVO_NOTES "game"
enum { FINGERPRINT, INPUTS, ACTIONS, CONTROLS, OBJECTIVES, MARKS };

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

/* Reads the old settings as a configuration, so that one that is newer than they are takes its
 * default. A user's game is not opened for that: it may have moved. */
static evo_status recall(const cJSON *settings, const evo_model *now, evo_config *before) {
    EVO_AUTO(evo_model) model = {0};
    EVO_TRY(evo_model_read(&model, cJSON_GetObjectItem(settings, "game")));
    return evo_config_like(before, settings, model.game->foreign ? now : NULL);
}

evo_status evo_refuse_changes(const cJSON *settings, const char *file, const evo_config *after) {
    EVO_AUTO(evo_config) before = {0};
    EVO_TRY_IN(file, recall(settings, &after->model, &before));
    EVO_AUTO(evo_json) old = NULL;
    EVO_AUTO(evo_json) new = NULL;
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_config_identity(&before, &old));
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
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY_IN(file, evo_state_get_json(saved, EVO_SAVED_CONFIG, &settings));
    return evo_refuse_changes(settings, file, after);
}

static void take_marks(const evo_model *model, uint64_t marks[MARKS]) {
    marks[FINGERPRINT] = model->fingerprint;
    marks[INPUTS] = model->shape.inputs;
    marks[ACTIONS] = model->shape.actions;
    marks[CONTROLS] = model->shape.controls;
    marks[OBJECTIVES] = model->shape.objectives;
}

evo_status evo_save_game_marks(const evo_model *model, evo_state *state) {
    uint64_t marks[MARKS];
    take_marks(model, marks);
    return model->game->foreign ? evo_state_put(state, SAVED_GAME_MARKS, EVO_U64, 1, MARKS, marks)
                                : EVO_OK;
}

static evo_status compare_marks(const evo_model *model, const evo_state *saved,
                                uint64_t *old_fingerprint) {
    uint64_t old[MARKS], new[MARKS];
    *old_fingerprint = model->fingerprint;
    if (!model->game->foreign) return EVO_OK;
    take_marks(model, new);
    EVO_TRY(evo_state_get(saved, SAVED_GAME_MARKS, EVO_U64, 1, MARKS, old));
    *old_fingerprint = old[FINGERPRINT];
    if (memcmp(old + INPUTS, new + INPUTS, (MARKS - INPUTS) * sizeof *old) == 0) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "the game %s has other inputs, actions or objectives than when this run "
                    "began, so the run cannot go on with it",
                    model->title);
}

evo_status evo_refuse_changed_game(const evo_training *run, const evo_state *saved) {
    const evo_model *model = &run->config->model;
    uint64_t fingerprint;
    EVO_TRY(compare_marks(model, saved, &fingerprint));
    if (fingerprint == model->fingerprint || run->options->accept_changed_game) return EVO_OK;
    EVO_AUTO(evo_json) game = NULL;
    EVO_TRY(evo_json_new_object(&game));
    EVO_TRY(evo_model_to_json(model, true, game));
    return evo_fail(EVO_BAD_INPUT,
                    "the plugin %s has changed since this run used it. Put the old file back, or "
                    "go on with the new one by --accept-changed-game",
                    evo_json_get_text(game, "plugin"));
}

static evo_status list_changed_game(const evo_model *model, const evo_state *saved,
                                    cJSON *changes) {
    uint64_t fingerprint;
    EVO_TRY(compare_marks(model, saved, &fingerprint));
    if (fingerprint == model->fingerprint) return EVO_OK;
    char from[17], to[17];
    snprintf(from, sizeof from, "%016" PRIx64, fingerprint);
    snprintf(to, sizeof to, "%016" PRIx64, model->fingerprint);
    cJSON *change;
    EVO_TRY(evo_json_add_object(changes, NULL, &change));
    EVO_TRY(evo_json_add_text(change, "key", "the plugin's hash"));
    EVO_TRY(evo_json_add_text(change, "from", from));
    return evo_json_add_text(change, "to", to);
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
    EVO_TRY(list_changed_game(&run->config->model, saved, changes));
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
