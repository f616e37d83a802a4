#include "worker/user_games/description.h"

#include "common/choices.h"

#include <math.h>

static evo_status check_list(const char *what, int count, int least, int most,
                             const char *const *names) {
    if (count < least || count > most)
        return evo_fail(EVO_BAD_INPUT, "it has %d %s, but must have %d to %d", count, what, least,
                        most);
    for (int i = 0; names && i < count; i++)
        if (!names[i]) return evo_fail(EVO_BAD_INPUT, "only %d of its %s have names", i, what);
    return EVO_OK;
}

static evo_status take_controls(const evo_layout *layout, const int *options, evo_game_spec *spec) {
    for (int i = 0; i < layout->controls; i++) {
        evo_range range = layout->ranges ? layout->ranges[i] : (evo_range){NULL, -1, 1};
        if (options && options[i]) {
            spec->control[i] = (evo_control){range.name, options[i], 0, (float)options[i] - 1};
            continue;
        }
        if (!(-EVO_MAX_VALUE <= range.low && range.low <= range.high &&
              range.high <= EVO_MAX_VALUE))
            return evo_fail(EVO_BAD_INPUT,
                            "its control %d goes from %g to %g, but must rise, within -%g to %g", i,
                            range.low, range.high, EVO_MAX_VALUE, EVO_MAX_VALUE);
        spec->control[i] = (evo_control){range.name, 0, range.low, range.high};
    }
    return EVO_OK;
}

evo_status evo_spec_of_setup(const evo_setup *setup, evo_game_spec *spec) {
    const evo_layout *layout = &setup->layout;
    static const char *const UNNAMED[EVO_MAX_OBJECTIVES] = {"objective 0", "objective 1",
                                                            "objective 2", "objective 3"};
    const char *const *objectives = layout->objective_names ? layout->objective_names : UNNAMED;
    EVO_TRY(check_list("inputs", layout->inputs, 1, EVO_MAX_INPUTS, layout->input_names));
    EVO_TRY(check_list("actions", layout->actions, 0, EVO_MAX_OUTPUTS, layout->action_names));
    EVO_TRY(check_list("controls", layout->controls, 0, EVO_MAX_CONTROLS, NULL));
    EVO_TRY(check_list("objectives", layout->objectives, 0, EVO_MAX_OBJECTIVES, objectives));
    if (setup->options && layout->actions)
        return evo_fail(EVO_BAD_INPUT, "it has both actions and options; for several choices, "
                                       "give it controls in place of the actions");
    if (!layout->actions == !layout->controls)
        return evo_fail(EVO_BAD_INPUT,
                        "it must have either discrete actions or continuous controls");
    if (layout->idle_action < 0 || layout->idle_action >= EVO_MAX(layout->actions, 1))
        return evo_fail(EVO_BAD_INPUT, "its idle action, %d, is none of its actions",
                        layout->idle_action);
    *spec = (evo_game_spec){
        .inputs = layout->inputs,
        .input_names = layout->input_names,
        .actions = layout->actions,
        .action_names = layout->action_names,
        .idle_action = layout->idle_action,
        .controls = layout->controls,
        .objectives = layout->objectives,
        .can_win = layout->can_win,
        .masked = setup->masked,
    };
    memcpy(spec->objective_names, objectives, layout->objectives * sizeof *objectives);
    EVO_TRY(take_controls(layout, setup->options, spec));
    return evo_spec_check_choices(spec);
}

evo_status evo_choices_to_json(const evo_game_spec *spec, cJSON *object) {
    if (evo_spec_has_options(spec)) {
        cJSON *list;
        EVO_TRY(evo_json_add_array(object, "options", &list));
        for (int i = 0; i < spec->controls; i++)
            EVO_TRY(evo_json_add_number(list, NULL, evo_spec_options(spec, i)));
    }
    return spec->masked ? evo_json_add(object, "masked", cJSON_CreateTrue()) : EVO_OK;
}

static evo_status read_count(const cJSON *list, const char *key, int *count) {
    double number = cJSON_IsArray(list) ? cJSON_GetArraySize(list) : cJSON_GetNumberValue(list);
    if (list && !(number >= 0 && number <= INT32_MAX && number == floor(number)))
        return evo_json_refuse(list, key, "a whole number, or a list of names");
    *count = list ? (int)number : 0;
    return EVO_OK;
}

static evo_status read_names(const cJSON *json, const char *key, int *count, const char ***names) {
    const cJSON *list = cJSON_GetObjectItem(json, key), *item;
    EVO_TRY(read_count(list, key, count));
    if (!cJSON_IsArray(list)) return EVO_OK;
    EVO_TRY(EVO_NEW(*names, *count));
    const char **name = *names;
    cJSON_ArrayForEach (item, list) *name++ = cJSON_GetStringValue(item);
    return EVO_OK;
}

static float bound_of(const cJSON *control, const char *key, float usual) {
    return cJSON_HasObjectItem(control, key) ? (float)evo_json_get_number(control, key) : usual;
}

static evo_status read_options(evo_description *self, const cJSON *control, int index) {
    const cJSON *options = cJSON_IsObject(control) ? cJSON_GetObjectItem(control, "options") : NULL;
    if (!options) return EVO_OK;
    double number = cJSON_GetNumberValue(options);
    if (!(fabs(number) <= INT32_MAX && number == floor(number)))
        return evo_json_refuse(options, "a control's \"options\"", "a whole number");
    self->own_options[index] = (int)number;
    self->options = self->own_options;
    return EVO_OK;
}

static evo_status read_controls(evo_description *self, const char *key) {
    const cJSON *list = cJSON_GetObjectItem(self->json, key);
    EVO_TRY(read_count(list, key, &self->layout.controls));
    for (int i = 0; i < EVO_MIN(self->layout.controls, EVO_MAX_CONTROLS); i++) {
        const cJSON *item = cJSON_GetArrayItem(list, i);
        const cJSON *name = cJSON_IsObject(item) ? cJSON_GetObjectItem(item, "name") : item;
        self->ranges[i] = (evo_range){cJSON_GetStringValue(name), bound_of(item, "low", -1),
                                      bound_of(item, "high", 1)};
        EVO_TRY(read_options(self, item, i));
    }
    self->layout.ranges = self->ranges;
    return EVO_OK;
}

static evo_status read_lists(evo_description *self, const cJSON *json) {
    static const char *const KEYS[] = {"inputs", "actions", "objectives", "controls", "outputs"};
    EVO_TRY(evo_json_new_object(&self->json));
    for (size_t i = 0; i < EVO_COUNT(KEYS); i++) {
        const cJSON *list = cJSON_GetObjectItem(json, KEYS[i]);
        if (list) EVO_TRY(evo_json_add(self->json, KEYS[i], cJSON_Duplicate(list, true)));
    }
    const cJSON *masked = cJSON_GetObjectItem(json, "masked");
    if (masked && !cJSON_IsBool(masked)) return evo_json_refuse(masked, "masked", "true or false");
    self->masked = cJSON_IsTrue(masked);
    evo_layout *layout = &self->layout;
    EVO_TRY(read_names(self->json, "inputs", &layout->inputs, &self->inputs));
    EVO_TRY(read_names(self->json, "actions", &layout->actions, &self->actions));
    EVO_TRY(read_names(self->json, "objectives", &layout->objectives, &self->objectives));
    layout->input_names = self->inputs;
    layout->action_names = self->actions;
    layout->objective_names = self->objectives;
    return EVO_OK;
}

evo_status evo_description_read(evo_description *description, const cJSON *json) {
    EVO_TRY(read_lists(description, json));
    return read_controls(description, "controls");
}

/* Outputs that each give one digit of a discrete action. */
static evo_status read_levels(const cJSON *outputs, evo_game_spec *spec) {
    const cJSON *item;
    double combinations = 1;
    cJSON_ArrayForEach (item, outputs) {
        double levels = evo_json_get_number(item, "levels");
        if (levels != 2 && levels != 3)
            return evo_json_refuse(item, "an output", "an object with 2 or 3 \"levels\"");
        if ((combinations *= levels) > spec->actions)
            return evo_fail(EVO_BAD_INPUT, "its outputs' levels give more than its %d actions",
                            spec->actions);
        spec->control[spec->controls++] =
            (evo_control){.name = evo_json_get_text(item, "name"), .levels = (int)levels};
    }
    return EVO_OK;
}

evo_status evo_description_of_agent(evo_description *description, const cJSON *json,
                                    evo_game_spec *spec) {
    EVO_TRY(read_lists(description, json));
    const char *controls = cJSON_HasObjectItem(json, "controls") ? "controls" : "outputs";
    if (!description->layout.actions) EVO_TRY(read_controls(description, controls));
    evo_setup setup = {.layout = description->layout,
                       .options = description->options,
                       .masked = description->masked};
    EVO_TRY(evo_spec_of_setup(&setup, spec));
    const cJSON *outputs = cJSON_GetObjectItem(description->json, "outputs");
    bool digits = spec->actions && cJSON_IsObject(cJSON_GetArrayItem(outputs, 0));
    if (digits) EVO_TRY(read_levels(outputs, spec));
    return evo_spec_check_choices(spec);
}

void evo_description_of_spec(evo_description *description, const evo_game_spec *spec) {
    description->layout = (evo_layout){
        .inputs = spec->inputs,
        .input_names = spec->input_names,
        .actions = spec->actions,
        .action_names = spec->action_names,
        .idle_action = spec->idle_action,
        .controls = spec->actions ? 0 : spec->controls,
        .ranges = description->ranges,
        .objectives = spec->objectives,
        .objective_names = spec->objective_names,
        .can_win = spec->can_win,
    };
    for (int i = 0; i < description->layout.controls; i++) {
        const evo_control *control = &spec->control[i];
        description->ranges[i] = (evo_range){control->name, control->low, control->high};
        description->own_options[i] = evo_spec_options(spec, i);
    }
    description->options = evo_spec_has_options(spec) ? description->own_options : NULL;
    description->masked = spec->masked;
}

void evo_description_free(evo_description *description) {
    free((void *)description->inputs);
    free((void *)description->actions);
    free((void *)description->objectives);
    evo_json_free(&description->json);
}
