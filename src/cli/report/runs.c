/* What the page is told of each run, and which runs are one variant. */
#include "cli/report/report.h"

#include "common/network_json.h"
#include "master/agents/agent_file.h"
#include "master/config/identity.h"
#include "master/store/folder.h"
#include "master/store/layout.h"

#include <math.h>

/* What the page has room for, shared out among the runs. */
enum {
    HISTORY_ROWS = 20000,
    MOST_ROWS_A_RUN = 1000,
    REPLAYS = 12,
    REPLAY_SHAPES = 900000,
    MOST_FEATURED = 6
};

static evo_status add_json_file(const char *folder, const char *name, cJSON *run, const char *key) {
    evo_path file;
    cJSON *json;
    EVO_TRY(evo_path_print(&file, "%s/%s", folder, name));
    if (!evo_exists(file.text)) return EVO_OK;
    EVO_TRY(evo_json_load(file.text, EVO_MAX_AGENT_FILE, &json));
    return evo_json_add(run, key, json);
}

/* The page may be sent on, so it gets no paths. Test scores are many, and only for a closer look.
 */
static evo_status read_result(cJSON *run, bool with_scores) {
    cJSON_DeleteItemFromObject(run, "result");
    EVO_TRY(add_json_file(evo_json_get_text(run, "folder"), EVO_RESULT_FILE, run, "result"));
    cJSON *result = cJSON_GetObjectItem(run, "result");
    cJSON_DeleteItemFromObject(result, "folder");
    cJSON_DeleteItemFromObject(result, "config");
    if (!with_scores ||
        cJSON_GetArraySize(cJSON_GetObjectItem(result, "test_scores")) > HISTORY_ROWS)
        cJSON_DeleteItemFromObject(result, "test_scores");
    return EVO_OK;
}

/* Shows the game by its identity, which has its own name and all that tells it from another. */
static evo_status show_identity(const char *folder, cJSON *run) {
    static const char *const PARTS[] = {"name", "score", "program", "arguments", "code"};
    EVO_AUTO(evo_json) identity = NULL;
    EVO_TRY(evo_identity_in_folder(folder, false, &identity));
    cJSON *game = cJSON_DetachItemFromObject(identity, "game"),
          *config = cJSON_GetObjectItem(run, "config");
    if (!game) return EVO_OK;
    if (!cJSON_ReplaceItemInObject(config, "game", game))
        EVO_TRY(evo_json_add(config, "game", game));
    cJSON_DeleteItemFromObject(game, "title");
    for (size_t i = 0; i < EVO_COUNT(PARTS); i++) {
        cJSON *part = cJSON_DetachItemFromObject(identity, PARTS[i]);
        if (part) EVO_TRY(evo_json_set(game, PARTS[i], part));
    }
    const cJSON *environment = cJSON_GetObjectItem(identity, "environment"), *part;
    if (environment && !cJSON_IsObject(environment))
        EVO_TRY(evo_json_set(game, "environment", cJSON_Duplicate(environment, true)));
    cJSON_ArrayForEach (part, environment)
        if (part->string) EVO_TRY(evo_json_add(game, part->string, cJSON_Duplicate(part, true)));
    /* Up to 0.2.0, only a result had a command game's name. */
    const char *name = evo_json_get_text(cJSON_GetObjectItem(run, "result"), "game");
    if (*name) EVO_TRY(evo_json_set(game, "name", cJSON_CreateString(name)));
    bool unrepeatable =
        cJSON_HasObjectItem(identity, "replay") && !evo_identity_is_repeatable(identity);
    return evo_json_add(run, "unrepeatable", cJSON_CreateBool(unrepeatable));
}

static evo_status read_run(cJSON *run, size_t rows) {
    const char *folder = evo_json_get_text(run, "folder");
    bool live = evo_folder_is_live(folder);
    EVO_AUTO(evo_bytes) history = {0};
    EVO_TRY(read_result(run, false));
    EVO_TRY(add_json_file(folder, EVO_CONFIG_FILE, run, "config"));
    if (!cJSON_IsObject(cJSON_GetObjectItem(run, "config")))
        return evo_fail(EVO_BAD_INPUT, "%s has no settings in " EVO_CONFIG_FILE, folder);
    EVO_TRY(show_identity(folder, run));
    EVO_TRY(evo_report_history(folder, rows, &history));
    EVO_TRY(evo_json_add_text(run, "history", history.data));
    return evo_json_add_text(run, "status",
                             cJSON_HasObjectItem(run, "result") ? "finished"
                             : live                             ? "running"
                                                                : "stopped");
}

/* The order of an object's keys makes no difference. */
static uint64_t hash_of(const cJSON *json) {
    if (cJSON_IsString(json))
        return evo_hash(json->type, json->valuestring, strlen(json->valuestring));
    uint64_t hash = evo_hash(json->type, &json->valuedouble, sizeof json->valuedouble), n = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        evo_span place =
            member->string ? evo_span_of_text(member->string) : (evo_span){&n, sizeof n};
        hash += evo_hash(hash_of(member), place.data, place.size);
        n++;
    }
    return hash;
}

typedef struct variants {
    cJSON *settings;
    uint64_t *hashes;
    int count;
} variants;

static void variants_free(variants *known) { free(known->hashes); }

/* Runs that differ only in their seed, stop and checkpoints are one variant. */
static evo_status add_variant(cJSON *run, variants *known) {
    static const char *const IGNORED[] = {"seed", "stop", "checkpoint"};
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY(evo_json_new_object(&settings));
    EVO_TRY(evo_json_copy_members(settings, cJSON_GetObjectItem(run, "config")));
    for (size_t i = 0; i < EVO_COUNT(IGNORED); i++)
        cJSON_DeleteItemFromObject(settings, IGNORED[i]);
    uint64_t hash = hash_of(settings);
    int n = 0;
    while (n < known->count && known->hashes[n] != hash) n++;
    if (n == known->count) {
        known->hashes[known->count++] = hash;
        EVO_TRY(evo_json_add(known->settings, NULL, cJSON_Duplicate(settings, true)));
    }
    return evo_json_add_number(run, "variant", n);
}

/* By validation, never by the test; an unfinished run only if the variant has no other. */
static cJSON *best_of(const cJSON *runs, int variant) {
    cJSON *run, *best = NULL;
    evo_validation highest = EVO_NO_VALIDATION;
    cJSON_ArrayForEach (run, runs) {
        evo_validation validation = evo_validation_from_json(cJSON_GetObjectItem(run, "result"));
        if (evo_json_get_number(run, "variant") != variant ||
            (!isnan(highest.score) &&
             (isnan(validation.score) || !evo_validation_beats(validation, highest))))
            continue;
        best = run;
        highest = validation;
    }
    return best;
}

static evo_status feature(cJSON *run, size_t featured) {
    const char *folder = evo_json_get_text(run, "folder");
    evo_path file;
    EVO_AUTO(evo_bytes) front = {0};
    EVO_TRY(evo_json_add(run, "featured", cJSON_CreateTrue()));
    if (cJSON_HasObjectItem(run, "result")) EVO_TRY(read_result(run, true));
    EVO_TRY(evo_path_print(&file, "%s/" EVO_FRONT_FILE, folder));
    if (evo_exists(file.text)) EVO_TRY(evo_file_read(file.text, EVO_MAX_AGENT_FILE, &front));
    if (front.size) EVO_TRY(evo_json_add_text(run, "front", front.data));
    /* The curves are worth having even if, say, the run's plugin is not on this machine. */
    if (evo_report_replays(folder, EVO_MAX(REPLAYS / featured, 3), REPLAY_SHAPES / featured, run) ==
        EVO_OK)
        return EVO_OK;
    cJSON_DeleteItemFromObject(run, "replays");
    const char *error = evo_last_error();
    bool has_path = strstr(error, folder) == error && error[strlen(folder)] == '/';
    return evo_json_add_text(run, "replay_error", error + (has_path ? strlen(folder) + 1 : 0));
}

/* Runs are named by the part of their path that tells them apart. */
static evo_status name_runs(cJSON *runs) {
    const char *first = evo_json_get_text(runs->child, "folder");
    size_t shared = strrchr(first, '/') + 1 - first;
    cJSON *run;
    cJSON_ArrayForEach (run, runs)
        while (shared > 1 && (first[shared - 1] != '/' ||
                              strncmp(first, evo_json_get_text(run, "folder"), shared) != 0))
            shared--;
    cJSON_ArrayForEach (run, runs) {
        EVO_TRY(evo_json_add_text(run, "name", evo_json_get_text(run, "folder") + shared));
        cJSON_DeleteItemFromObject(run, "folder");
    }
    return EVO_OK;
}

evo_status evo_report_runs(const char *const *paths, cJSON *data) {
    cJSON *runs, *run;
    EVO_AUTO(variants) known = {0};
    EVO_TRY(evo_json_add_array(data, "runs", &runs));
    EVO_TRY(evo_json_add_array(data, "variants", &known.settings));
    EVO_TRY(evo_report_find(paths, runs));
    size_t count = cJSON_GetArraySize(runs);
    EVO_TRY(EVO_NEW(known.hashes, count));
    cJSON_ArrayForEach (run, runs) {
        evo_status status = read_run(run, EVO_MIN(HISTORY_ROWS / count + 20, MOST_ROWS_A_RUN));
        if (status != EVO_OK && count == 1) return status;
        if (status != EVO_OK) evo_notice("%s", evo_last_error());
        EVO_TRY(status == EVO_OK ? add_variant(run, &known)
                                 : evo_json_add_text(run, "status", "unreadable"));
    }
    int featured = EVO_MIN(known.count, MOST_FEATURED);
    for (int n = 0; n < featured; n++) EVO_TRY(feature(best_of(runs, n), featured));
    return name_runs(runs);
}
