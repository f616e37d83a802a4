#include "api/call.h"
#include "api/common.h"
#include "common/signals.h"
#include "master/methods/own.h"
#include "master/run/training.h"
#include "worker/user_games/guard.h"
#include "worker/user_games/loader.h"

typedef enum start { FROM_FILE, FROM_JSON, FROM_RUN } start;

typedef struct request {
    start from;
    const char *text;
    evo_train_options options;
} request;

static void pass_on_progress(void *context, const evo_progress *progress) {
    const evo_train_options *options = context;
    const evo_counts *counts = &progress->counts;
    evo_column columns[EVO_MAX_RUN_MEASURES];
    for (int i = 0; i < progress->measure_count; i++) {
        const evo_measure *measure = &progress->measures[i];
        columns[i] = (evo_column){measure->name, measure->value, measure->text};
    }
    evo_standing standing = {
        .folder = progress->folder,
        .generations = counts->generations,
        .evaluations = counts->evaluations,
        .steps = counts->steps,
        .seconds = counts->seconds,
        .best = progress->best,
        .validation = progress->validation.score,
        .done = progress->done,
        .total_steps = counts->total_steps,
        .validation_failures = progress->validation.failures,
        .mean = progress->mean,
        .non_finite = progress->non_finite,
        .measures = columns,
        .measure_count = progress->measure_count,
    };
    if (options->on_progress(options->context, &standing)) evo_stop_signal = EVO_NO_SIGNAL;
    evo_restore_float_modes();
}

static evo_status name_host_method(cJSON *config) {
    cJSON *section = cJSON_GetObjectItem(config, "method");
    if (!section) EVO_TRY(evo_json_add_object(config, "method", &section));
    if (!cJSON_IsObject(section) || cJSON_HasObjectItem(section, "name")) return EVO_OK;
    EVO_TRY(evo_json_add_text(section, "name", evo_method_own.name));
    const char *title = evo_host_method->name;
    return evo_json_set(section, "title", cJSON_CreateString(title ? title : ""));
}

static evo_status read_config(start from, const char *text, const evo_train_options *options,
                              evo_config *config) {
    const char *origin = from == FROM_FILE ? text : "the configuration";
    EVO_AUTO(evo_json) json = NULL;
    if (from == FROM_FILE)
        EVO_TRY(evo_json_load(text, EVO_MAX_CONFIG_FILE, &json));
    else
        EVO_TRY_IN(origin, evo_json_parse(evo_span_of_text(text), &json));
    if (options->game && cJSON_IsObject(json)) {
        cJSON *game = cJSON_GetObjectItem(json, "game");
        if (!game) EVO_TRY(evo_json_add_object(json, "game", &game));
        EVO_TRY(evo_name_host_game(game));
    }
    if (evo_host_method && cJSON_IsObject(json)) EVO_TRY(name_host_method(json));
    EVO_TRY(evo_config_adopt_for(config, origin, json, options->overrides, options->out));
    if (options->game && !evo_is_plugin(&config->model))
        return evo_fail(EVO_BAD_INPUT, "%s names the game %s, but the program supplies its own",
                        origin, config->model.game->name);
    EVO_TRY_IN(origin, evo_refuse_untrainable(config));
    return EVO_OK;
}

static evo_status lead(void *context, evo_bytes *answer) {
    const request *asked = context;
    const char *text = asked->text;
    start from = asked->from;
    evo_train_options options = asked->options;
    evo_run_options run = {
        .out = options.out,
        .resume = options.resume,
        .accept_changed_game = options.accept_changed_game,
        .time_limit = options.time_limit,
        .on_progress = options.on_progress ? pass_on_progress : NULL,
        .context = &options,
    };
    if (!(options.time_limit >= 0))
        return evo_fail(EVO_BAD_INPUT, "the time limit must be 0 or more");
    if (from != FROM_RUN && options.resume && !options.out)
        return evo_fail(EVO_BAD_INPUT, "resume needs out, to know which run to go on with");
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_json) summary = NULL;
    EVO_WITH_BUILDS(.run = evo_run_that_keeps_game(options.out, options.accept_changed_game));
    if (from != FROM_RUN) EVO_TRY(read_config(from, text, &options, &config));
    evo_status status = from == FROM_RUN ? evo_resume(text, options.overrides, &run, &summary)
                                         : evo_run(&config, &run, &summary);
    if (evo_has_summary(status)) EVO_TRY(evo_json_print_line(summary, true, answer));
    return status;
}

static evo_status train(start from, const char *text, const evo_train_options *given,
                        char **summary) {
    request asked = {from, text, given ? *given : (evo_train_options){0}};
    evo_call call = {.lead = lead, .context = &asked, .catch_signals = asked.options.catch_signals};
    EVO_AUTO(evo_bytes) answer = {0};
    const evo_plugin *before = evo_host.table;
    evo_host.table = asked.options.game;
    evo_status status = evo_call_on_all_ranks(&call, &answer);
    evo_host.table = before;
    if (summary) *summary = NULL;
    if (summary && evo_has_summary(status)) EVO_SWAP(*summary, answer.data);
    return status;
}

void evo_use_method(const evo_own_method *method) { evo_host_method = method; }

void evo_describe_game(const char *json) { evo_host.description = json; }

void evo_interrupt_game_by(int signal) { evo_host.interrupt_signal = signal; }

void evo_set_game_id(const char *id) { evo_host.id = id; }

void evo_use_gymnasium(evo_environment_maker *maker) { evo_make_environment = maker; }

evo_status evo_train_file(const char *config_path, const evo_train_options *options,
                          char **summary) {
    return train(FROM_FILE, config_path, options, summary);
}

evo_status evo_train_json(const char *config, const evo_train_options *options, char **summary) {
    return train(FROM_JSON, config, options, summary);
}

evo_status evo_train_resume(const char *path, const evo_train_options *options, char **summary) {
    return train(FROM_RUN, path, options, summary);
}
