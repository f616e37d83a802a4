#include "worker/user_games/loader.h"

#include "common/wording.h"
#include "worker/user_games/batch_game.h"
#include "worker/user_games/compiled/build.h"
#include "worker/user_games/compiled/columns.h"
#include "worker/user_games/fingerprint.h"
#include "worker/user_games/guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_PARAMETERS = 64, MAX_NAME = 200 };

_Thread_local evo_host_game evo_host;
evo_environment_maker *evo_make_environment;

const evo_setting EVO_TABLE_SETTINGS[] = {
    EVO_JSON(evo_plugin_settings, title, "the game's own name; it is filled in"),
    EVO_JSON(evo_plugin_settings, settings,
             "an object with the game's own settings; `evocade check` lists a plugin's"),
    EVO_STEP_LIMIT_SETTING(evo_plugin_settings),
    EVO_FRESH_SETTING(evo_plugin_settings),
    EVO_REAL(evo_plugin_settings, timeout, NAN, 0.001, 1e9, "the same as evaluation.timeout"),
    {0},
};

typedef struct loaded {
    evo_user_game user_game;
    void *library;
    const evo_game *batch_table; /* if the library has that and no plugin's table */
    bool guarded;
    evo_bytes label;
    evo_value values[MAX_PARAMETERS];
    cJSON *settings; /* all of them, in the table's order; the values' texts lie in here */
    evo_environment environment; /* zeroed unless it was made from an id */

    /* Of a source game. */
    evo_bytes build, obstacle;
    int memory_file; /* it holds the library, and its number is that library's name; or -1 */
} loaded;

/* `path` is the user's file, and `file` the library. */
static evo_status load_library(loaded *self, const char *path, const char *file) {
    EVO_TRY(evo_guard_against_crashes());
    self->guarded = true;
    EVO_TRY(evo_bytes_print(&self->label, "the plugin %s", path));
    evo_make_printable(self->label.data);
    evo_enter_plugin(self->user_game.label = self->label.data); /* loading runs its constructors */
    self->library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    evo_leave_plugin();
    if (!self->library) return evo_fail(EVO_BAD_INPUT, "cannot load the plugin %s", dlerror());
    self->user_game.table = dlsym(self->library, "evocade_plugin");
    self->batch_table = self->user_game.table ? NULL : dlsym(self->library, "evocade_game");
    if (self->user_game.table || self->batch_table) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "%s is no plugin: it does not define evocade_plugin or evocade_game", path);
}

static void unload(loaded *self) {
    evo_batch_game_close(&self->user_game);
    evo_user_game_close(&self->user_game);
    if (self->environment.release) self->environment.release();
    if (self->library) dlclose(self->library);
    if (self->memory_file >= 0) close(self->memory_file);
    if (self->guarded) evo_release_crash_guard();
    evo_bytes_free(&self->label);
    evo_json_free(&self->settings);
    *self = (loaded){.build = self->build, .obstacle = self->obstacle, .memory_file = -1};
}

/* From memory, since a worker may share no file system with rank 0. */
static evo_status load_compiled(loaded *self, const char *path, const char *isa) {
    evo_path name;
    EVO_TRY(evo_path_print(&name, "%s.so", isa));
    evo_span library = evo_build_find(evo_bytes_span(&self->build), name.text);
    if (!library.data)
        return evo_fail(EVO_BAD_INPUT,
                        "%s was compiled for another kind of processor; compile it again by %s",
                        path, EVO_ACCEPT_CHANGED_GAME);
    self->memory_file = memfd_create("evocade game", MFD_CLOEXEC);
    if (self->memory_file < 0 ||
        write(self->memory_file, library.data, library.size) != (ssize_t)library.size)
        return evo_fail(EVO_FAILED, "cannot load what was compiled from %s: %s", path,
                        strerror(errno));
    EVO_TRY(evo_path_print(&name, "/proc/self/fd/%d", self->memory_file));
    EVO_TRY(load_library(self, path, name.text));
    self->user_game.compiled = true;
    self->user_game.lane_step = dlsym(self->library, "evocade_lane_step");
    return EVO_OK;
}

static evo_status load_source(evo_model *model, loaded *self, const char *path) {
    const char *isa = evo_isa_current()->name;
    EVO_AUTO(evo_json) about = NULL;
    EVO_TRY_IN(path, evo_build_get(path, &self->build));
    model->fingerprint = evo_build_fingerprint(evo_bytes_span(&self->build));
    EVO_TRY(evo_build_about(evo_bytes_span(&self->build), &about));
    const char *obstacle = evo_json_get_text(cJSON_GetObjectItem(about, "obstacles"), isa);
    EVO_TRY(evo_bytes_print(&self->obstacle, "%s",
                            model->lanes > 1 ? obstacle : "the instruction set has no vectors"));
    EVO_TRY(load_compiled(self, path, isa));
    const evo_lane_step *compiled = self->user_game.lane_step;
    if (!compiled || compiled->version == EVO_LANE_STEP_VERSION) return EVO_OK;
    unload(self);
    self->obstacle.size = 0;
    EVO_TRY(evo_bytes_print(&self->obstacle, "another version of Evocade compiled it"));
    return load_compiled(self, path, "scalar");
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

static bool is_gymnasium(const evo_model *model) {
    return strcmp(model->game->name, "gymnasium") == 0;
}

static evo_status read_given_settings(const evo_model *model, cJSON **given) {
    const char *text = ((const evo_plugin_settings *)model->settings)->settings;
    EVO_TRY(evo_json_parse_names(evo_span_of_text(*text ? text : "{}"), given));
    return cJSON_IsObject(*given) ? EVO_OK
                                  : evo_json_refuse(*given, "game.settings", "an object, in { }");
}

static evo_status take_host_table(loaded *self, const evo_plugin *table, const char *description) {
    EVO_TRY(evo_bytes_print(&self->label, "the game"));
    self->user_game = (evo_user_game){
        .table = table,
        .label = self->label.data, /* a watchdog knows its game by this address */
        .description = description,
        .interrupt_signal = evo_host.interrupt_signal,
    };
    return EVO_OK;
}

/* `setting` holds the id as JSON, and `key` is its name. */
static evo_status make_environment(evo_model *model, loaded *self, const char *key,
                                   const char *setting) {
    EVO_AUTO(evo_json) id = cJSON_Parse(setting), given = NULL;
    EVO_AUTO(evo_bytes) keywords = {0};
    if (!cJSON_IsString(id) || !*id->valuestring)
        return evo_json_refuse(id, key, "a Gymnasium id, such as \"CartPole-v1\"");
    EVO_TRY(read_given_settings(model, &given));
    if (is_gymnasium(model)) EVO_TRY(evo_json_print(given, false, &keywords));
    if (!evo_make_environment)
        return evo_fail(EVO_BAD_INPUT,
                        "%s is a Gymnasium environment, which needs Python. Run `pip install .` in "
                        "Evocade's source folder, and use the %s that it installs",
                        id->valuestring, evo_wording("`evocade` program", "package"));
    const char *error = evo_make_environment(id->valuestring, keywords.data, &self->environment);
    if (error) return evo_fail(EVO_BAD_INPUT, "%s", error);
    return take_host_table(self, self->environment.table, self->environment.description);
}

static evo_status find_table(evo_model *model, loaded *self) {
    evo_plugin_settings *settings = model->settings;
    const char *key = model->game->name, *path = evo_plugin_path(model);
    if ((*path || is_gymnasium(model)) && evo_host.table)
        return evo_fail(EVO_BAD_INPUT, "the program supplies a game, so game.%s must be empty",
                        key);
    if (is_gymnasium(model))
        return make_environment(model, self, "game.gymnasium", settings->gymnasium);
    if (*settings->source) return load_source(model, self, path);
    if (*path) EVO_TRY(evo_fingerprint_file(path, &model->fingerprint));
    if (*path) return load_library(self, path, path);
    if (strcmp(key, "source") == 0) return evo_json_refuse(NULL, "game.source", "a C file's path");
    if (evo_host.table) {
        EVO_AUTO(evo_json) id = evo_host.id ? cJSON_CreateString(evo_host.id) : cJSON_CreateNull();
        EVO_TRY(settle(settings->env, id));
        return take_host_table(self, evo_host.table, evo_host.description);
    }
    if (*settings->env) return make_environment(model, self, "game.env", settings->env);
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

static evo_status read_parameters(loaded *self, const cJSON *given) {
    const evo_parameter *parameters = self->user_game.table->parameters;
    const char *names[MAX_PARAMETERS + 1] = {0};
    int count = 0, known;
    for (; parameters && parameters[count].name; count++) {
        if (count == MAX_PARAMETERS)
            return evo_fail(EVO_BAD_INPUT, "it has over %d parameters", MAX_PARAMETERS);
        names[count] = parameters[count].name;
    }
    const cJSON *item;
    if (given->child && !count) return evo_json_refuse(given, "game.settings", "{}: it has none");
    const cJSON *values[MAX_PARAMETERS] = {0};
    cJSON_ArrayForEach (item, given) {
        EVO_TRY(evo_choose_name(item->string, names, "game.settings key", &known));
        if (values[known])
            return evo_fail(EVO_BAD_INPUT, "game.settings.%s is given twice; keep one",
                            names[known]);
        values[known] = item;
    }
    for (int n = 0; n < count; n++)
        EVO_TRY(read_parameter(&parameters[n], values[n], self->settings, &self->values[n]));
    self->user_game.setup.settings = self->values;
    return EVO_OK;
}

static evo_status check_heading(int abi, int latest, const char *header, const char *name) {
    if (abi < 1 || abi > latest)
        return evo_fail(EVO_BAD_INPUT,
                        "it has ABI version %d, but this Evocade takes 1 to %d; build it again "
                        "with this one's <evocade/%s>",
                        abi, latest, header);
    if (name && *name && strlen(name) <= MAX_NAME) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "its table needs a name, of up to %d bytes", MAX_NAME);
}

static evo_status open_table(evo_model *model, loaded *self) {
    evo_plugin_settings *settings = model->settings;
    const evo_plugin *table = self->user_game.table;
    const evo_game *batch = self->batch_table;
    const char *name = batch ? batch->name : table->name;
    EVO_TRY(batch ? check_heading(batch->abi, EVO_GAME_ABI, "game.h", name)
                  : check_heading(table->abi, EVO_PLUGIN_ABI, "plugin.h", name));
    EVO_AUTO(evo_json) title = cJSON_CreateString(name), given = NULL;
    EVO_TRY(settle(settings->title, title));
    EVO_TRY(read_given_settings(model, &given));
    EVO_TRY(evo_json_new_object(&self->settings));
    EVO_TRY(batch ? evo_batch_game_read(&self->user_game, batch, given, self->settings)
            : is_gymnasium(model) ? evo_json_copy_members(self->settings, given)
                                  : read_parameters(self, given));
    EVO_TRY(settle(settings->settings, self->settings));
    return (batch ? evo_batch_game_open : evo_user_game_open)(model, &settings->max_steps,
                                                              settings->fresh);
}

static bool has_compiled_sizes(const evo_model *model, const evo_user_game *game) {
    const evo_lane_step *compiled = game->lane_step;
    return compiled->state_size == game->setup.state_size &&
           compiled->inputs == model->spec.inputs && compiled->actions == model->spec.actions &&
           compiled->action_size == evo_spec_action_size(&model->spec);
}

evo_status evo_plugin_open(evo_model *model) {
    const evo_game *game = model->game;
    const char *path = evo_plugin_path(model);
    loaded *self;
    EVO_TRY(EVO_NEW(self, 1));
    model->data = self;
    self->memory_file = -1;
    EVO_TRY(find_table(model, self));
    const char *nameless = self->environment.table ? "the environment" : "the program's game";
    EVO_TRY_IN(*path ? path : nameless, open_table(model, self));
    if (!self->user_game.lane_step || has_compiled_sizes(model, &self->user_game)) return EVO_OK;
    model->game = game;
    unload(self);
    self->obstacle.size = 0;
    EVO_TRY(
        evo_bytes_print(&self->obstacle, "its settings give it other sizes than its defaults do"));
    EVO_TRY(load_compiled(self, path, "scalar"));
    EVO_TRY_IN(path, open_table(model, self));
    return EVO_OK;
}

void evo_plugin_close(evo_model *model) {
    loaded *self = model->data;
    if (!self) return;
    unload(self);
    evo_bytes_free(&self->build);
    evo_bytes_free(&self->obstacle);
    free(self);
}

evo_span evo_plugin_build(const evo_model *model) {
    const loaded *self = evo_is_plugin(model) ? model->data : NULL;
    return self ? evo_bytes_span(&self->build) : (evo_span){0};
}

const evo_environment *evo_plugin_environment(const evo_model *model) {
    const loaded *self = evo_is_plugin(model) ? model->data : NULL;
    return self && self->environment.table ? &self->environment : NULL;
}

const char *evo_plugin_obstacle(const evo_model *model) {
    const loaded *self = model->data;
    return self->obstacle.size && !self->batch_table ? self->obstacle.data : NULL;
}
