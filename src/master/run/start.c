/* Finds where a run starts from and where it goes, and readies its folder. */
#include "common/clock.h"
#include "common/durable.h"
#include "common/network_json.h"
#include "common/wording.h"
#include "master/config/identity.h"
#include "master/config/stored.h"
#include "master/run/continuity.h"
#include "master/store/checkpoint.h"
#include "master/store/layout.h"
#include "worker/user_games/loader.h"

#include <libgen.h>

static evo_training begin(evo_config *config, const evo_run_options *options) {
    evo_stop_deadline = options->time_limit ? evo_seconds() + options->time_limit : 0;
    return (evo_training){.config = config, .options = options};
}

/* Takes a folder that holds no run. */
static evo_status claim_folder(evo_training *run) {
    const evo_config *config = run->config;
    evo_path title;
    EVO_TRY(
        evo_path_print(&title, "%.64s-%s", evo_model_title(&config->model), config->method->name));
    EVO_TRY(run->options->out ? evo_path_print(&run->path, "%s", run->options->out)
                              : evo_folder_make_new(title.text, &run->path));
    EVO_TRY(evo_folder_open(run->path.text, &run->folder));
    if (!evo_folder_has_run(run->path.text)) return evo_folder_refuse_overwriting(run->path.text);
    return evo_fail(EVO_BAD_INPUT,
                    "%s already holds a run; go on with it by %s, or choose another %s",
                    run->path.text, evo_wording("`evocade resume`", "resuming"),
                    evo_wording("--out", "folder"));
}

/* A config.json that a person wrote or edited may have comments, which the full settings lack. */
static evo_status keep_handwritten_config(evo_training *run) {
    evo_path file;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_bytes) ours = {0};
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_path_print(&file, "%s/" EVO_CONFIG_FILE, run->path.text));
    if (!evo_exists(file.text)) return EVO_OK;
    EVO_TRY(evo_file_read(file.text, EVO_MAX_CONFIG_FILE, &text));
    if (evo_json_parse(evo_bytes_span(&text), &json) == EVO_OK)
        EVO_TRY(evo_json_print_line(json, true, &ours));
    if (ours.size && strcmp(ours.data, text.data) == 0) return EVO_OK;
    evo_path kept;
    EVO_TRY(evo_folder_unused_name(run->folder, EVO_GIVEN_CONFIG_FILE, &kept));
    evo_notice("%s gets the full settings; your text is kept as %s", file.text, kept.text);
    return evo_folder_write(run->folder, kept.text, evo_bytes_span(&text));
}

const char *evo_run_that_keeps_game(const char *run, bool accept_changed_game) {
    return run && !accept_changed_game && (!evo_is_folder(run) || evo_folder_has_run(run)) ? run
                                                                                           : NULL;
}

/* The build is what plays. The source's files are there for the user, who may have edited them. */
static evo_status keep_build(evo_training *run) {
    evo_span build = evo_plugin_build(&run->config->model), rest = build, contents;
    EVO_AUTO(evo_bytes) kept = {0};
    if (!build.size) return EVO_OK;
    if (evo_file_read(evo_folder_path_of(run->folder, EVO_BUILD_FILE).text, build.size, &kept) ==
            EVO_OK &&
        kept.size == build.size && memcmp(kept.data, build.data, build.size) == 0)
        return EVO_OK;
    for (const char *name; evo_build_next(&rest, &name, &contents);) {
        if (strstr(name, EVO_SOURCE_FOLDER) != name || strstr(name, "/../")) continue;
        evo_path parent;
        EVO_TRY(evo_path_print(&parent, "%s", name));
        EVO_TRY(evo_folder_make_inside(run->folder, dirname(parent.text)));
        EVO_TRY(evo_folder_write(run->folder, name, contents));
    }
    return evo_folder_write(run->folder, EVO_BUILD_FILE, build);
}

/* From config.json on, the folder can be resumed. */
static evo_status write_settings(evo_training *run) {
    EVO_TRY(keep_build(run));
    EVO_TRY(evo_training_write_identity(run));
    if (run->start_agent.size)
        EVO_TRY(evo_folder_write(run->folder, EVO_START_FILE, evo_bytes_span(&run->start_agent)));
    evo_bytes_free(&run->start_agent);
    EVO_TRY(keep_handwritten_config(run));
    return evo_folder_write(run->folder, EVO_CONFIG_FILE, evo_bytes_span(&run->settings));
}

static evo_status open_records(evo_training *run, bool unsaved) {
    const evo_checkpointing *checkpoint = &run->config->checkpoint;
    EVO_AUTO(evo_bytes) header = {0};
    EVO_TRY(evo_training_history_header(run, &header));
    EVO_TRY(evo_folder_rewind(run->folder, run->counts.generations, header.data,
                              (evo_retention){checkpoint->keep, checkpoint->keep_every,
                                              run->milestones, run->milestone_count}));
    EVO_TRY(
        evo_journal_open(&run->journal, evo_folder_path_of(run->folder, EVO_JOURNAL_FILE).text));
    /* champion.json and front.csv may be ahead of the checkpoint. */
    return evo_training_record(run, EVO_RECORD_CHAMPION | EVO_RECORD_FRONT |
                                        (unsaved ? EVO_RECORD_STATE : 0));
}

static evo_status train(evo_training *run, cJSON **summary) {
    return evo_training_finish(run, evo_training_loop(run), summary);
}

/* `recorded` may be NULL. Nothing was trained on that game, so a change in it is no matter. */
static evo_status identify_afresh(evo_config *config, const cJSON *recorded) {
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_json_new_array(&changes));
    evo_status status = evo_identify(config, recorded, changes);
    return status == EVO_STOPPED ? EVO_OK : status; /* the loop will meet the stop too */
}

static evo_status prepare_afresh(evo_training *run) {
    EVO_AUTO(evo_json) recorded = NULL;
    EVO_TRY(evo_training_prepare(run, NULL));
    if (*run->path.text) EVO_TRY(evo_identity_in_folder(run->path.text, false, &recorded));
    return identify_afresh(run->config, recorded);
}

/* Sets `summary` if the run has finished under these very settings. */
static evo_status recall_result(evo_training *run, const char *path, cJSON **summary) {
    EVO_AUTO(evo_json) result = NULL;
    bool same;
    if (evo_json_load(path, EVO_MAX_AGENT_FILE, &result) != EVO_OK) {
        evo_notice("%s; writing it again", evo_last_error());
        return EVO_OK;
    }
    EVO_TRY(evo_is_same_run(run, run->path.text, result, &same));
    if (!same) return EVO_OK;
    evo_notice("%s has already finished; to train on, raise its stop, as in %sstop.generations=N",
               run->path.text, evo_wording("--set ", "the override "));
    static const char *const FILE_ONLY[] = {"version", "config", "changes", "test_scores",
                                            "folder"};
    for (size_t i = 0; i < EVO_COUNT(FILE_ONLY); i++)
        cJSON_DeleteItemFromObject(result, FILE_ONLY[i]);
    EVO_TRY(evo_json_new_object(summary));
    EVO_TRY(evo_json_add_text(*summary, "folder", run->path.text));
    return evo_json_copy_members(*summary, result);
}

static evo_status load_folder_config(const char *folder, const char *const *overrides,
                                     evo_config *config) {
    evo_path file;
    EVO_TRY(evo_path_print(&file, "%s/" EVO_CONFIG_FILE, folder));
    if (evo_exists(file.text)) return evo_config_load_stored(config, file.text, overrides);
    EVO_AUTO(evo_state) saved = {0};
    EVO_TRY(evo_snapshot_read(folder, &saved, &file));
    if (!*file.text)
        return evo_fail(EVO_BAD_INPUT, "%s has neither " EVO_CONFIG_FILE " nor a checkpoint",
                        folder);
    return evo_snapshot_config(&saved, file.text, overrides, config);
}

/* Prepares the run in run->path from its newest checkpoint, or afresh if it has none yet. `every`
 * is the checkpoint.every that it has run with. */
static evo_status take_up(evo_training *run, uint64_t *every, bool *outdated) {
    const char *folder = run->path.text;
    EVO_AUTO(evo_state) saved = {0};
    EVO_AUTO(evo_json) before = NULL;
    evo_path file;
    EVO_TRY(evo_folder_read_newest(folder, &saved, &file));
    if (*file.text) {
        EVO_TRY(evo_training_go_on(run, &saved, file.text, folder, outdated));
        EVO_TRY(evo_state_get_json(&saved, EVO_SAVED_CONFIG, &before));
    } else {
        EVO_TRY(evo_folder_refuse_overwriting(folder));
        EVO_TRY(evo_path_print(&file, "%s/" EVO_CONFIG_FILE, folder));
        if (evo_exists(file.text)) EVO_TRY(evo_json_load(file.text, EVO_MAX_CONFIG_FILE, &before));
        EVO_TRY(evo_stored_settings_complete(before));
        if (before) EVO_TRY(evo_refuse_changes(before, file.text, run->config));
        EVO_TRY(prepare_afresh(run));
    }
    double stored = evo_json_get_number(cJSON_GetObjectItem(before, "checkpoint"), "every");
    *every = stored >= 0 ? (uint64_t)stored : (uint64_t)run->config->checkpoint.every;
    return EVO_OK;
}

static evo_status go_on_in_place(evo_training *run, const char *folder, cJSON **summary) {
    evo_path result;
    EVO_TRY(evo_path_print(&run->path, "%s", folder));
    EVO_TRY(evo_path_print(&result, "%s/" EVO_RESULT_FILE, folder));
    if (evo_exists(result.text)) EVO_TRY(recall_result(run, result.text, summary));
    if (*summary) return EVO_OK;

    EVO_AUTO(evo_bytes) header = {0};
    uint64_t every;
    bool outdated = false;
    EVO_TRY(evo_folder_open(folder, &run->folder));
    EVO_TRY(take_up(run, &every, &outdated));
    EVO_TRY(evo_training_open_game(run));
    EVO_TRY(evo_training_history_header(run, &header));
    EVO_TRY(evo_folder_set_aside(run->folder, run->counts.generations, header.data, every));
    EVO_TRY(write_settings(run));
    EVO_TRY(open_records(run, outdated));
    return train(run, summary);
}

evo_status evo_run(evo_config *config, const evo_run_options *options, cJSON **summary) {
    EVO_AUTO(evo_training) run = begin(config, options);
    *summary = NULL;
    if (options->resume && options->out && evo_folder_has_run(options->out))
        return go_on_in_place(&run, options->out, summary);
    EVO_TRY(prepare_afresh(&run));
    EVO_TRY(evo_training_open_game(&run));
    EVO_TRY(claim_folder(&run));
    EVO_TRY(write_settings(&run));
    EVO_TRY(open_records(&run, false));
    return train(&run, summary);
}

evo_status evo_run_check(evo_config *config, const char *folder, bool accept_changed_game) {
    const evo_run_options options = {.accept_changed_game = accept_changed_game};
    EVO_AUTO(evo_training) run = begin(config, &options);
    if (config->method && config->method->ready_agent) return identify_afresh(config, NULL);
    if (!folder || !evo_folder_has_run(folder)) return prepare_afresh(&run);
    EVO_TRY(evo_path_print(&run.path, "%s", folder));
    /* They would tell of changes that are not made yet. */
    evo_listener before = evo_swap_listener((evo_listener){0});
    evo_status status = take_up(&run, &(uint64_t){0}, &(bool){false});
    evo_swap_listener(before);
    return status;
}

/* The run's folder that a checkpoint lies in; empty for a lone one. */
static evo_status run_folder_of(const char *file, evo_path *run_folder) {
    evo_path real;
    *run_folder->text = '\0';
    if (!realpath(file, real.text)) return EVO_OK;
    const char *parent = dirname(real.text), *name = strrchr(parent, '/');
    if (strcmp(name, "/" EVO_CHECKPOINTS_FOLDER) != 0) return EVO_OK;
    return evo_path_print(run_folder, "%.*s", (int)(name - parent), parent);
}

static evo_status describe_origin(const evo_state *saved, const char *path, cJSON **origin) {
    evo_counts counts;
    evo_path real;
    EVO_TRY_IN(path, evo_counts_load(&counts, saved));
    EVO_TRY(evo_json_new_object(origin));
    EVO_TRY(evo_json_add_text(*origin, "run", realpath(path, real.text) ? real.text : path));
    EVO_TRY(evo_json_add_number(*origin, "generation", (double)counts.generations));
    return evo_json_add_text(*origin, "state_hash",
                             evo_hash_as_text(evo_state_hash(saved, false)).text);
}

/* Goes on in a new folder, with the history so far if `run_folder` has it. */
static evo_status branch(const char *path, const char *run_folder, const char *const *overrides,
                         const evo_run_options *options, cJSON **summary) {
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_state) saved = {0};
    EVO_AUTO(evo_training) run = begin(&config, options);
    evo_path file;
    EVO_TRY(evo_snapshot_read(path, &saved, &file));
    EVO_TRY(evo_is_folder(path) ? load_folder_config(path, overrides, &config)
                                : evo_snapshot_config(&saved, file.text, overrides, &config));
    if (!*file.text) return evo_run(&config, options, summary);
    EVO_TRY(describe_origin(&saved, *run_folder ? run_folder : file.text, &run.origin));
    EVO_TRY(evo_training_go_on(&run, &saved, file.text, run_folder, &(bool){false}));
    evo_state_free(&saved);
    EVO_TRY(evo_training_open_game(&run));
    EVO_TRY(claim_folder(&run));
    if (*run_folder)
        EVO_TRY(evo_folder_copy(run.folder, run_folder, EVO_HISTORY_FILE, EVO_HISTORY_FILE));
    if (*run_folder)
        EVO_TRY(evo_folder_copy(run.folder, run_folder, EVO_CHAMPIONS_FILE, EVO_CHAMPIONS_FILE));
    /* With its settings but no checkpoint, the folder would be resumed from generation 0. */
    EVO_TRY(keep_build(&run));
    EVO_TRY(open_records(&run, true));
    EVO_TRY(evo_folder_flush(run.folder));
    EVO_TRY(write_settings(&run));
    return train(&run, summary);
}

static bool is_newest(const char *file, const char *run_folder) {
    EVO_AUTO(evo_state) saved = {0};
    evo_path newest;
    return *run_folder && evo_folder_read_newest(run_folder, &saved, &newest) == EVO_OK &&
           evo_is_same_file(file, newest.text);
}

evo_status evo_resume(const char *path, const char *const *overrides,
                      const evo_run_options *options, cJSON **summary) {
    evo_path run_folder;
    bool folder = evo_is_folder(path);
    EVO_WITH_BUILDS(.run = evo_run_that_keeps_game(path, options->accept_changed_game));
    *summary = NULL;
    EVO_TRY(folder ? evo_path_print(&run_folder, "%s", path) : run_folder_of(path, &run_folder));
    bool stays = !options->out || evo_is_same_file(options->out, run_folder.text);
    if (!stays || !(folder || is_newest(path, run_folder.text)))
        return branch(path, run_folder.text, overrides, options, summary);

    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_training) run = begin(&config, options);
    EVO_TRY(load_folder_config(run_folder.text, overrides, &config));
    return go_on_in_place(&run, run_folder.text, summary);
}
