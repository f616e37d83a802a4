#include "master/run/game_marks.h"

#include "common/wording.h"
#include "master/run/changes.h"
#include "master/store/checkpoint.h"
#include "worker/foreign/loader.h"
#include "worker/foreign/simulator.h"

#define SAVED_MARKS EVO_NOTES "game"

typedef struct marks {
    uint64_t fingerprint;
    struct {
        uint64_t inputs, actions, controls, objectives;
    } sizes;
} marks;

enum { MARK_COUNT = sizeof(marks) / sizeof(uint64_t) };

static marks marks_of(const evo_model *model) {
    const evo_game_shape *shape = &model->shape;
    return (marks){model->fingerprint,
                   {shape->inputs, shape->actions, shape->controls, shape->objectives}};
}

evo_status evo_game_marks_save(const evo_model *model, evo_state *state) {
    if (!model->game->foreign) return EVO_OK;
    marks now = marks_of(model);
    return evo_state_put(state, SAVED_MARKS, EVO_U64, 1, MARK_COUNT, &now);
}

static evo_status load(const evo_model *model, const evo_state *saved, marks *old) {
    *old = marks_of(model);
    if (!model->game->foreign) return EVO_OK;
    EVO_TRY(evo_state_get(saved, SAVED_MARKS, EVO_U64, 1, MARK_COUNT, old));
    /* Version 0.1.0 took no fingerprint of a command. */
    if (!old->fingerprint && !evo_is_plugin(model)) old->fingerprint = model->fingerprint;
    return EVO_OK;
}

evo_status evo_game_marks_check(const evo_model *model, const evo_state *saved,
                                bool accept_changed_code) {
    marks old, now = marks_of(model);
    EVO_TRY(load(model, saved, &old));
    if (memcmp(&old.sizes, &now.sizes, sizeof old.sizes) != 0)
        return evo_fail(EVO_BAD_INPUT,
                        "the game %s has other inputs, actions or objectives than when this run "
                        "began, so the run cannot go on with it",
                        model->title);
    if (old.fingerprint == now.fingerprint || accept_changed_code) return EVO_OK;
    const evo_plugin_settings *plugin = model->settings;
    const evo_simulator_settings *simulator = model->settings;
    bool is_plugin = evo_is_plugin(model);
    return evo_fail(EVO_BAD_INPUT,
                    "the %s %s has changed since this run used it. Put the old file back, or "
                    "go on with the new one by %s",
                    is_plugin ? "plugin" : "program of",
                    is_plugin ? plugin->plugin : simulator->command, EVO_ACCEPT_CHANGED_GAME);
}

evo_status evo_game_marks_list_change(const evo_model *model, const evo_state *saved,
                                      cJSON *changes) {
    marks old;
    EVO_TRY(load(model, saved, &old));
    if (old.fingerprint == model->fingerprint) return EVO_OK;
    EVO_AUTO(evo_json) from = cJSON_CreateString(evo_hash_as_text(old.fingerprint).text);
    EVO_AUTO(evo_json) to = cJSON_CreateString(evo_hash_as_text(model->fingerprint).text);
    return evo_changes_add(
        changes, evo_is_plugin(model) ? "the plugin's hash" : "the program's hash", from, to);
}
