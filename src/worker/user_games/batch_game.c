#include "worker/user_games/batch_game.h"

#include "common/choices.h"
#include "worker/user_games/bounds_check.h"
#include "worker/user_games/description.h"
#include "worker/user_games/guard.h"

EVO_ISA_DECLARE(evo_batch_game_kernels, evo_batch_game_lanes);

static size_t size_of(evo_setting_type type) {
    switch (type) {
    case EVO_SETTING_INT:
    case EVO_SETTING_CHOICE: return sizeof(int);
    case EVO_SETTING_LONG:
    case EVO_SETTING_REAL: return sizeof(double);
    case EVO_SETTING_BOOL: return sizeof(bool);
    case EVO_SETTING_LIST: return sizeof(evo_int_list);
    default: return sizeof(evo_setting_text);
    }
}

static evo_status check_settings(const evo_game *table) {
    evo_setting setting;
    for (int n = 0; evo_setting_at(table->settings, n, &setting); n++) {
        if (setting.offset + size_of(setting.type) > table->settings_size)
            return evo_fail(EVO_BAD_INPUT,
                            "its setting %s lies beyond its settings_size; set that to the sizeof "
                            "its struct",
                            setting.name);
        if ((setting.type == EVO_SETTING_CHOICE && !setting.choices) ||
            (setting.type == EVO_SETTING_LIST && !setting.fallback_list))
            return evo_fail(EVO_BAD_INPUT, "its setting %s needs a list", setting.name);
    }
    return EVO_OK;
}

static evo_status check_table(const evo_game *table) {
    const evo_isa *isa = evo_isa_current();
    if (table->lanes && table->lanes != isa->lanes)
        return evo_fail(EVO_BAD_INPUT,
                        "it was built for %d lanes, but %s has %d. Give its C file as game.source, "
                        "which is compiled for every instruction set",
                        table->lanes, isa->name, isa->lanes);
    if (!table->open || !table->reset || !table->observe || !table->step || !table->outcome)
        return evo_fail(EVO_BAD_INPUT, "its table needs open, reset, observe, step and outcome");
    return check_settings(table);
}

evo_status evo_batch_game_read(evo_user_game *user_game, const evo_game *table, const cJSON *given,
                               cJSON *all) {
    EVO_TRY(check_table(table));
    EVO_TRY(evo_model_init(&user_game->inner, table));
    void *values = user_game->inner.settings;
    EVO_TRY(evo_settings_read(table->settings, given, "game.settings", NULL, values));
    return evo_settings_write(table->settings, values, true, all);
}

static evo_status check_digits(const evo_game_spec *spec) {
    double combinations = 1;
    for (int i = 0; i < spec->controls; i++) {
        int levels = spec->control[i].levels;
        if (levels < 2 || levels > 3 || (combinations *= levels) > spec->actions)
            return evo_fail(EVO_BAD_INPUT,
                            "its control %d has %d levels. With actions, each has 2 or 3, and all "
                            "their combinations are actions",
                            i, levels);
    }
    return evo_spec_check_choices(spec);
}

/* As a plugin's is checked, which also gives each choice its range. */
static evo_status check_spec(evo_game_spec *spec) {
    evo_description description = {0};
    evo_game_spec checked;
    if (spec->controls < 0 || spec->controls > EVO_MAX_CONTROLS)
        return evo_fail(EVO_BAD_INPUT, "it has %d controls, but must have 0 to %d", spec->controls,
                        EVO_MAX_CONTROLS);
    if (spec->exam_episodes < 0 || spec->opponent_parameters < 0)
        return evo_fail(EVO_BAD_INPUT,
                        "its exam_episodes and opponent_parameters must be 0 or more");
    evo_description_of_spec(&description, spec);
    evo_setup setup = {.layout = description.layout,
                       .options = spec->actions ? NULL : description.own_options,
                       .masked = spec->masked};
    EVO_TRY(evo_spec_of_setup(&setup, &checked));
    EVO_TRY(evo_check_names(&setup.layout));
    if (spec->actions) return check_digits(spec);
    memcpy(spec->control, checked.control, sizeof spec->control);
    return EVO_OK;
}

/* The model gets a table of its own, with just the entries that the user's table can back. */
static void adopt(evo_model *model, evo_user_game *user_game) {
    const evo_batch_game_kernels *kernels = EVO_ISA_PICK(evo_batch_game_lanes);
    const evo_game *table = user_game->inner.game;
    evo_game *game = &user_game->game;
    *game = *model->game;
#define WRAP(entry) game->entry = table->entry ? kernels->entries.entry : NULL
    WRAP(reset), WRAP(observe), WRAP(step), WRAP(outcome), WRAP(step_many), WRAP(release);
    WRAP(copy), WRAP(costliest_lane), WRAP(reseed), WRAP(prospects), WRAP(passed), WRAP(draw);
    WRAP(action_for_keys);
    game->frames_per_second = EVO_MAX(table->frames_per_second, 0);
    model->game = game;
    model->slow = user_game->inner.slow;
    model->state_size = kernels->state_offset + user_game->inner.state_size;
}

evo_status evo_batch_game_open(evo_model *model, int *max_steps, bool fresh) {
    evo_user_game *user_game = model->data;
    evo_model *inner = &user_game->inner;
    const evo_game *table = inner->game;
    evo_status status;
    model->title = table->name;
    model->fresh = fresh;
    if (table->costliest_lane && !table->copy)
        return evo_fail(EVO_BAD_INPUT, "it has costliest_lane, so its table needs copy");
    evo_set_error("its open failed");
    EVO_VISIT(user_game, status = table->open(inner));
    evo_user_game_mend_float_modes(model);
    EVO_TRY(status);
    inner->spec.can_copy = table->copy != NULL;
    EVO_TRY(check_spec(&inner->spec));
    model->spec = inner->spec;
    user_game->setup.state_size = inner->state_size;
    EVO_TRY(evo_user_game_settle(model, max_steps));
    adopt(model, user_game);
    return EVO_OK;
}

void evo_batch_game_close(evo_user_game *user_game) {
    EVO_VISIT(user_game, evo_model_free(&user_game->inner));
}
