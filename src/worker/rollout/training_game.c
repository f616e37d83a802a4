#include "worker/rollout/training_game.h"

#include "worker/user_games/compiled/build.h"
#include "worker/user_games/loader.h"

#include <strings.h>

/* Only the game's own `settings` are merged key by key. */
static evo_status lay_over(cJSON *section, const cJSON *changes) {
    static const char *const FIXED[] = {"name", "plugin", "source", "gymnasium", "training"};
    const cJSON *change, *inner;
    cJSON_ArrayForEach (change, changes) {
        for (size_t i = 0; i < EVO_COUNT(FIXED); i++)
            if (strcasecmp(change->string, FIXED[i]) == 0)
                return evo_fail(EVO_BAD_INPUT, "it cannot change game.%s", FIXED[i]);
        cJSON *own = cJSON_GetObjectItem(section, change->string);
        if (!cJSON_IsObject(own) || !cJSON_IsObject(change))
            EVO_TRY(evo_json_set(section, change->string, cJSON_Duplicate(change, true)));
        else
            cJSON_ArrayForEach (inner, change)
                EVO_TRY(evo_json_set(own, inner->string, cJSON_Duplicate(inner, true)));
    }
    return EVO_OK;
}

static bool same_control(evo_control a, evo_control b) {
    return a.levels == b.levels && a.low == b.low && a.high == b.high;
}

static bool same_interface(const evo_game_spec *a, const evo_game_spec *b) {
    bool same = a->inputs == b->inputs && a->actions == b->actions && a->masked == b->masked &&
                a->controls == b->controls && a->objectives == b->objectives &&
                a->opponent_parameters == b->opponent_parameters;
    for (int i = 0; same && i < a->controls; i++) same = same_control(a->control[i], b->control[i]);
    return same;
}

static evo_status open_game(const evo_model *model, evo_model *training) {
    EVO_AUTO(evo_json) section = NULL;
    EVO_WITH_BUILDS(.given = evo_plugin_build(model));
    EVO_TRY(evo_json_new_object(&section));
    EVO_TRY(evo_model_to_json(model, true, section));
    cJSON_DeleteItemFromObject(section, "training");
    EVO_TRY(lay_over(section, model->training));
    EVO_TRY(evo_model_from_json(training, section));
    EVO_AUTO(evo_json) names =
        evo_user_game_scales(model) ? evo_user_game_input_names(model) : NULL;
    EVO_TRY(evo_user_game_keep_scaling(training, names));
    training->fresh |= model->fresh;
    if (same_interface(&model->spec, &training->spec)) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "it gives the game other inputs, actions or objectives");
}

evo_status evo_training_game_open(const evo_model *model, evo_model *training) {
    EVO_TRY_IN("game.training", open_game(model, training));
    return EVO_OK;
}
