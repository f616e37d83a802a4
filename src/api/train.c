#include "api/common.h"
#include "common/signals.h"
#include "master/run/run.h"
#include "worker/foreign/guard.h"
#include "worker/foreign/loader.h"
#include "worker/transport/cluster.h"

#include <stdatomic.h>

typedef enum start { FROM_FILE, FROM_JSON, FROM_RUN } start;

#ifdef __GLIBC__
/* Ending MPI waits for all ranks. One that has failed alone must leave without, so that the
 * launcher ends the others. */
static void leave_cluster(int status, void *unused) {
    (void)unused;
    if (evo_has_summary(status)) (void)evo_cluster_leave(EVO_OK);
}
static int leave_at_exit(void) { return on_exit(leave_cluster, NULL); }
#else
static void leave_cluster(void) { (void)evo_cluster_leave(EVO_OK); }
static int leave_at_exit(void) { return atexit(leave_cluster); }
#endif

static bool has_joined;

static evo_status join(void) {
    EVO_TRY(evo_cluster_join());
    if (!has_joined && leave_at_exit() != 0) return evo_fail(EVO_FAILED, "out of memory");
    has_joined = true;
    return EVO_OK;
}

/* All ranks end with the status of rank 0, and with its `words`: the summary, or the error. */
static evo_status adjourn(evo_status status, evo_bytes *words) {
    if (!evo_has_summary(status)) {
        words->size = 0;
        (void)evo_bytes_print(words, "%s", evo_last_error());
    }
    evo_cluster_end_call(status, words);
    if (status == EVO_OK) return EVO_OK;
    return evo_fail(status, "%s",
                    status == EVO_STOPPED ? "stopped early"
                    : words->size         ? words->data
                                          : "out of memory");
}

evo_status evo_ranks(int *rank, int *count) {
    if (!has_joined) {
        EVO_AUTO(evo_bytes) words = {0};
        EVO_TRY(join());
        EVO_TRY(adjourn(evo_cluster_rank() ? evo_serve() : EVO_OK, &words));
    }
    *rank = evo_cluster_rank();
    *count = evo_cluster_size();
    return EVO_OK;
}

static void pass_on_progress(void *context, const evo_progress *progress) {
    const evo_train_options *options = context;
    const evo_counts *counts = &progress->counts;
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
    };
    if (options->on_progress(options->context, &standing)) evo_stop_signal = EVO_NO_SIGNAL;
    evo_restore_float_modes();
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
    EVO_TRY(evo_config_adopt(config, origin, json, options->overrides));
    if (options->game && !evo_is_plugin(&config->model))
        return evo_fail(EVO_BAD_INPUT, "%s names the game %s, but the program supplies its own",
                        origin, config->model.game->name);
    EVO_TRY_IN(origin, evo_refuse_untrainable(config));
    return EVO_OK;
}

static evo_status lead(start from, const char *text, evo_train_options options, evo_bytes *words) {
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
    if (from != FROM_RUN) EVO_TRY(read_config(from, text, &options, &config));
    evo_status status = from == FROM_RUN ? evo_resume(text, options.overrides, &run, &summary)
                                         : evo_run(&config, &run, &summary);
    if (evo_has_summary(status)) EVO_TRY(evo_json_print_line(summary, true, words));
    return status;
}

static evo_status take_part(start from, const char *text, evo_train_options options,
                            char **summary) {
    EVO_AUTO(evo_bytes) words = {0};
    EVO_TRY(join());
    evo_restore_float_modes();
    evo_status status = evo_cluster_rank() ? evo_serve() : lead(from, text, options, &words);
    status = adjourn(status, &words);
    if (summary && evo_has_summary(status)) {
        *summary = words.data;
        words = (evo_bytes){0};
    }
    return status;
}

static evo_status train(start from, const char *text, const evo_train_options *given,
                        char **summary) {
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    EVO_IN_C_LOCALE;
    evo_train_options options = given ? *given : (evo_train_options){0};
    if (summary) *summary = NULL;
    if (atomic_flag_test_and_set(&busy))
        return evo_fail(EVO_BAD_INPUT,
                        "this process is already training; it does one run at a time");
    __attribute__((unused)) EVO_AUTO(evo_held_streams) streams = evo_hold_closed_streams();
    evo_host.table = options.game;
    evo_status status = options.catch_signals ? evo_catch_stop_signals() : EVO_OK;
    if (status == EVO_OK) {
        status = take_part(from, text, options, summary);
        if (options.catch_signals) evo_release_stop_signals();
    }
    evo_stop_signal = 0;
    evo_host.table = NULL;
    atomic_flag_clear(&busy);
    return status;
}

void evo_describe_game(const char *json) { evo_host.description = json; }

void evo_interrupt_game_by(int signal) { evo_host.interrupt_signal = signal; }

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
