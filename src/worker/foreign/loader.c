#include "worker/foreign/loader.h"

#include "worker/foreign/fingerprint.h"
#include "worker/foreign/guard.h"

#include <dlfcn.h>
#include <math.h>

enum { MAX_PARAMETERS = 64, MAX_NAME = 200 };

_Thread_local const evo_plugin *evo_host_table;

typedef struct loaded {
    evo_guest guest;
    void *library;
    evo_value values[MAX_PARAMETERS];
    cJSON *settings; /* all of them, in the table's order; the values' texts lie in here */
} loaded;

static evo_status load_library(evo_model *model, loaded *self, const char *path) {
    EVO_TRY(evo_fingerprint_file(path, &model->fingerprint));
    EVO_TRY(evo_guard_against_crashes());
    self->guest.file = path;
    evo_enter_plugin(path); /* loading runs its constructors */
    self->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    evo_leave_plugin();
    if (!self->library) return evo_fail(EVO_BAD_INPUT, "cannot load the plugin %s", dlerror());
    self->guest.table = dlsym(self->library, "evocade_plugin");
    if (self->guest.table) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "%s is no plugin: it does not define evocade_plugin", path);
}

static evo_status find_table(evo_model *model, loaded *self) {
    const evo_plugin_settings *settings = model->settings;
    if (*settings->plugin && evo_host_table)
        return evo_fail(EVO_BAD_INPUT, "the program supplies a game, so game.plugin must be empty");
    if (*settings->plugin) return load_library(model, self, settings->plugin);
    if ((self->guest.table = evo_host_table)) return EVO_OK;
    if (!*settings->title) return evo_json_refuse(NULL, "game.plugin", "a shared object's path");
    return evo_fail(EVO_BAD_INPUT,
                    "the game %s came from a program, such as a Python script, and only that can "
                    "play it",
                    settings->title);
}

static evo_status read_parameter(const evo_parameter *parameter, const cJSON *given, cJSON *all,
                                 evo_value *value) {
    EVO_AUTO(evo_bytes) place = {0}, allowed = {0};
    EVO_TRY(evo_bytes_print(&place, "game.settings.%s", parameter->name));
    if (parameter->usual_text) {
        if (given && !cJSON_IsString(given)) return evo_json_refuse(given, place.data, "a text");
        EVO_TRY(evo_json_add_text(all, parameter->name,
                                  given ? given->valuestring : parameter->usual_text));
        value->text = evo_json_get_text(all, parameter->name);
        return EVO_OK;
    }
    value->number = !given                ? parameter->usual
                    : cJSON_IsBool(given) ? cJSON_IsTrue(given)
                                          : cJSON_GetNumberValue(given);
    if (isfinite(value->number) && value->number >= parameter->min &&
        value->number <= parameter->max)
        return evo_json_add_number(all, parameter->name, value->number);
    EVO_TRY(evo_bytes_print(&allowed, "a number from %g to %g", parameter->min, parameter->max));
    return evo_json_refuse(given, place.data, allowed.data);
}

static evo_status read_parameters(loaded *self, const char *text) {
    const evo_parameter *parameters = self->guest.table->parameters;
    const char *names[MAX_PARAMETERS + 1] = {0};
    int count = 0, known;
    for (; parameters && parameters[count].name; count++) {
        if (count == MAX_PARAMETERS)
            return evo_fail(EVO_BAD_INPUT, "it has over %d parameters", MAX_PARAMETERS);
        names[count] = parameters[count].name;
    }
    EVO_AUTO(evo_json) given = NULL;
    const cJSON *item;
    EVO_TRY(evo_json_parse(evo_span_of_text(*text ? text : "{}"), &given));
    if (!cJSON_IsObject(given)) return evo_json_refuse(given, "game.settings", "an object, in { }");
    if (given->child && !count) return evo_json_refuse(given, "game.settings", "{}: it has none");
    cJSON_ArrayForEach (item, given)
        EVO_TRY(evo_choose_name(item->string, names, "game.settings key", &known));
    EVO_TRY(evo_json_new_object(&self->settings));
    for (int n = 0; n < count; n++)
        EVO_TRY(read_parameter(&parameters[n], cJSON_GetObjectItem(given, names[n]), self->settings,
                               &self->values[n]));
    self->guest.setup.settings = self->values;
    return EVO_OK;
}

static evo_status settle(evo_setting_text setting, const cJSON *value) {
    EVO_AUTO(evo_bytes) text = {0};
    if (!value) return evo_fail(EVO_FAILED, "out of memory");
    EVO_TRY(evo_json_print(value, false, &text));
    if (text.size >= sizeof(evo_setting_text))
        return evo_fail(EVO_BAD_INPUT, "its settings are over %zu bytes", sizeof(evo_setting_text));
    memcpy(setting, text.data, text.size + 1);
    return EVO_OK;
}

static evo_status open_table(evo_model *model, loaded *self) {
    evo_plugin_settings *settings = model->settings;
    const evo_plugin *table = self->guest.table;
    if (table->abi != EVO_PLUGIN_ABI)
        return evo_fail(EVO_BAD_INPUT,
                        "it has ABI version %d, but this Evocade takes %d; build it again with "
                        "this one's <evocade/plugin.h>",
                        table->abi, EVO_PLUGIN_ABI);
    if (!table->name || !*table->name || strlen(table->name) > MAX_NAME)
        return evo_fail(EVO_BAD_INPUT, "its table needs a name, of up to %d bytes", MAX_NAME);
    EVO_AUTO(evo_json) title = cJSON_CreateString(table->name);
    EVO_TRY(settle(settings->title, title));
    EVO_TRY(read_parameters(self, settings->settings));
    EVO_TRY(settle(settings->settings, self->settings));
    return evo_guest_open(model, &settings->max_steps);
}

evo_status evo_plugin_open(evo_model *model) {
    loaded *self;
    EVO_TRY(EVO_NEW(self, 1));
    model->data = self;
    EVO_TRY(find_table(model, self));
    EVO_TRY_IN(self->guest.file ? self->guest.file : "the program's game", open_table(model, self));
    return EVO_OK;
}

void evo_plugin_close(evo_model *model) {
    loaded *self = model->data;
    if (!self) return;
    evo_guest_close(&self->guest);
    if (self->library) dlclose(self->library);
    evo_json_free(&self->settings);
    free(self);
}
