#include "worker/user_games/loader.h"

#include "worker/user_games/fingerprint.h"
#include "worker/user_games/guard.h"

#include <dlfcn.h>
#include <math.h>

enum { MAX_PARAMETERS = 64, MAX_NAME = 200 };

_Thread_local evo_host_game evo_host;

typedef struct loaded {
    evo_user_game user_game;
    void *library;
    bool guarded;
    evo_bytes label;
    evo_value values[MAX_PARAMETERS];
    cJSON *settings; /* all of them, in the table's order; the values' texts lie in here */
} loaded;

static evo_status load_library(evo_model *model, loaded *self, const char *path) {
    EVO_TRY(evo_fingerprint_file(path, &model->fingerprint));
    EVO_TRY(evo_guard_against_crashes());
    self->guarded = true;
    EVO_TRY(evo_bytes_print(&self->label, "the plugin %s", path));
    evo_make_printable(self->label.data);
    evo_enter_plugin(self->user_game.label = self->label.data); /* loading runs its constructors */
    self->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    evo_leave_plugin();
    if (!self->library) return evo_fail(EVO_BAD_INPUT, "cannot load the plugin %s", dlerror());
    self->user_game.table = dlsym(self->library, "evocade_plugin");
    if (self->user_game.table) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "%s is no plugin: it does not define evocade_plugin", path);
}

static evo_status find_table(evo_model *model, loaded *self) {
    const evo_plugin_settings *settings = model->settings;
    if (*settings->plugin && evo_host.table)
        return evo_fail(EVO_BAD_INPUT, "the program supplies a game, so game.plugin must be empty");
    if (*settings->plugin) return load_library(model, self, settings->plugin);
    self->user_game = (evo_user_game){.table = evo_host.table,

                                      .description = evo_host.description,
                                      .interrupt_signal = evo_host.interrupt_signal};
    if (evo_host.table) {
        EVO_TRY(evo_bytes_print(&self->label, "the game"));
        self->user_game.label = self->label.data; /* a watchdog knows its game by this address */
        return EVO_OK;
    }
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
        value->text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(all, parameter->name));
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
    const evo_parameter *parameters = self->user_game.table->parameters;
    const char *names[MAX_PARAMETERS + 1] = {0};
    int count = 0, known;
    for (; parameters && parameters[count].name; count++) {
        if (count == MAX_PARAMETERS)
            return evo_fail(EVO_BAD_INPUT, "it has over %d parameters", MAX_PARAMETERS);
        names[count] = parameters[count].name;
    }
    EVO_AUTO(evo_json) given = NULL;
    const cJSON *item;
    EVO_TRY(evo_json_parse_names(evo_span_of_text(*text ? text : "{}"), &given));
    if (!cJSON_IsObject(given)) return evo_json_refuse(given, "game.settings", "an object, in { }");
    if (given->child && !count) return evo_json_refuse(given, "game.settings", "{}: it has none");
    const cJSON *values[MAX_PARAMETERS] = {0};
    cJSON_ArrayForEach (item, given) {
        EVO_TRY(evo_choose_name(item->string, names, "game.settings key", &known));
        if (values[known])
            return evo_fail(EVO_BAD_INPUT, "game.settings.%s is given twice; keep one",
                            names[known]);
        values[known] = item;
    }
    EVO_TRY(evo_json_new_object(&self->settings));
    for (int n = 0; n < count; n++)
        EVO_TRY(read_parameter(&parameters[n], values[n], self->settings, &self->values[n]));
    self->user_game.setup.settings = self->values;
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
    const evo_plugin *table = self->user_game.table;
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
    return evo_user_game_open(model, &settings->max_steps, settings->fresh);
}

evo_status evo_plugin_open(evo_model *model) {
    loaded *self;
    EVO_TRY(EVO_NEW(self, 1));
    model->data = self;
    EVO_TRY(find_table(model, self));
    const char *file = ((const evo_plugin_settings *)model->settings)->plugin;
    EVO_TRY_IN(*file ? file : "the program's game", open_table(model, self));
    return EVO_OK;
}

void evo_plugin_close(evo_model *model) {
    loaded *self = model->data;
    if (!self) return;
    evo_user_game_close(&self->user_game);
    if (self->library) dlclose(self->library);
    if (self->guarded) evo_release_crash_guard();
    evo_bytes_free(&self->label);
    evo_json_free(&self->settings);
    free(self);
}
