#include "worker/interface/game.h"

#include "common/choices.h"
#include "registry.h"

#include <stdarg.h>
#include <stdio.h>

#define DECLARE(name) EVO_ISA_DECLARE(evo_game, evo_game_##name);
EVO_GAMES(DECLARE)

const evo_game *evo_game_at(int n) {
#define PICK(name) EVO_ISA_PICK(evo_game_##name),
    const evo_game *const games[] = {EVO_GAMES(PICK) NULL};
    return games[n];
}

evo_status evo_game_find(const char *name, const evo_game **game) {
#define NO_NAME(name) NULL,
    const char *names[] = {EVO_GAMES(NO_NAME) NULL};
    int n;
    for (n = 0; evo_game_at(n); n++) names[n] = evo_game_at(n)->name;
    EVO_TRY(evo_choose_name(name, names, "game", &n));
    *game = evo_game_at(n);
    return EVO_OK;
}

EVO_PRINTF(2) static evo_status fail(evo_status status, const char *format, ...) {
    char text[EVO_ERROR_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return evo_fail(status, "%s", text);
}

evo_status evo_model_init(evo_model *model, const evo_game *game) {
    *model = (evo_model){.game = game, .lanes = evo_isa_current()->lanes, .fail = fail};
    EVO_TRY(evo_allocate(&model->settings, 1, game->settings_size));
    evo_settings_default(game->settings, model->settings);
    return EVO_OK;
}

evo_status evo_model_open(evo_model *model) {
    EVO_TRY(model->game->open(model));
    model->spec.can_copy = model->game->copy != NULL;
    EVO_TRY_IN(evo_model_title(model), evo_spec_check_choices(&model->spec));
    return EVO_OK;
}

/* A game that has a setting of its own name, as in {"plugin": "game.so"}, is named by that. */
static const char *name_in(const cJSON *section) {
    const cJSON *name = cJSON_GetObjectItem(section, "name");
    for (int n = 0; !name && evo_game_at(n); n++) {
        const evo_game *game = evo_game_at(n);
        evo_setting first;
        if (evo_setting_at(game->settings, 0, &first) && strcmp(first.name, game->name) == 0 &&
            cJSON_GetObjectItem(section, game->name))
            return game->name;
    }
    return cJSON_GetStringValue(name);
}

evo_status evo_model_read(evo_model *model, const cJSON *section) {
    if (!cJSON_IsObject(section) || !name_in(section))
        return evo_json_refuse(section, "game", "an object such as {\"name\": \"asteroids\"}");
    const evo_game *game;
    EVO_TRY(evo_game_find(name_in(section), &game));
    EVO_TRY(evo_model_init(model, game));
    const cJSON *training = cJSON_GetObjectItem(section, "training");
    if (training && !cJSON_IsObject(training))
        return evo_json_refuse(training, "game.training", "an object with keys of the game");
    if (training && training->child) EVO_TRY(evo_json_copy(training, &model->training));
    return evo_settings_read(game->settings, section, "game",
                             (const char *[]){"name", "training", NULL}, model->settings);
}

evo_status evo_model_from_json(evo_model *model, const cJSON *section) {
    EVO_TRY(evo_model_read(model, section));
    return evo_model_open(model);
}

evo_status evo_model_to_json(const evo_model *model, bool with_paths, cJSON *section) {
    EVO_TRY(evo_json_add_text(section, "name", model->game->name));
    EVO_TRY(evo_settings_write(model->game->settings, model->settings, with_paths, section));
    for (const char *const *key = model->game->changeable; !with_paths && key && *key; key++)
        cJSON_DeleteItemFromObject(section, *key);
    return model->training
               ? evo_json_add(section, "training", cJSON_Duplicate(model->training, true))
               : EVO_OK;
}

double *evo_model_timeout(const evo_model *model) {
    return evo_settings_find(model->game->settings, model->settings, "timeout");
}

void evo_model_free(evo_model *model) {
    if (model->settings && model->game->close) model->game->close(model);
    free(model->settings);
    if (model->training) evo_json_free(&model->training);
    *model = (evo_model){0};
}

evo_status evo_batch_init(evo_batch *batch, const evo_model *model) {
    size_t lanes = model->lanes;
    *batch = (evo_batch){.model = model};
    EVO_TRY(evo_allocate(&batch->state, 1, model->state_size));
    EVO_TRY(EVO_NEW(batch->observation, lanes * model->spec.inputs));
    EVO_TRY(EVO_NEW(batch->action, lanes * evo_spec_action_size(&model->spec)));
    return EVO_NEW(batch->reward, lanes);
}

void evo_batch_free(evo_batch *batch) {
    if (batch->state && batch->model->game && batch->model->game->release)
        batch->model->game->release(batch);
    free(batch->state);
    free(batch->observation);
    free(batch->action);
    free(batch->reward);
    *batch = (evo_batch){0};
}
