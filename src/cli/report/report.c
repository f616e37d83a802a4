#include "cli/report/report.h"

#include "cli/views/look.h"
#include "common/durable.h"
#include "common/network_json.h"
#include "master/config.h"
#include "master/store/folder.h"
#include "master/store/layout.h"
#include "registry.h"

#include <dirent.h>
#include <math.h>

/* What the page has room for, shared out among the runs. */
enum {
    HISTORY_ROWS = 20000,
    MOST_ROWS_A_RUN = 1000,
    FILMS = 12,
    FILMED_SHAPES = 900000,
    MOST_FEATURED = 6
};
enum { DEEPEST_SEARCH = 3, MOST_RUNS = 10000 };

/* runs/latest and the folder that it points to are one run. */
static evo_status add_folder(const char *path, cJSON *runs) {
    evo_path real;
    cJSON *run;
    if (!realpath(path, real.text)) return evo_fail(EVO_BAD_INPUT, "cannot find %s", path);
    cJSON_ArrayForEach (run, runs)
        if (strcmp(evo_json_get_text(run, "folder"), real.text) == 0) return EVO_OK;
    if (cJSON_GetArraySize(runs) == MOST_RUNS)
        return evo_fail(EVO_BAD_INPUT, "a report takes at most %d runs", MOST_RUNS);
    EVO_TRY(evo_json_add_object(runs, NULL, &run));
    return evo_json_add_text(run, "folder", real.text);
}

static evo_status find_runs(const char *path, int depth, cJSON *runs) {
    if (evo_folder_has_run(path)) return add_folder(path, runs);
    struct dirent **names;
    int count = depth < DEEPEST_SEARCH ? scandir(path, &names, NULL, alphasort) : -1;
    evo_status status = EVO_OK;
    for (int i = 0; i < count; i++) {
        evo_path inner;
        if (status == EVO_OK && *names[i]->d_name != '.' &&
            evo_path_print(&inner, "%s/%s", path, names[i]->d_name) == EVO_OK)
            status = find_runs(inner.text, depth + 1, runs);
        free(names[i]);
    }
    if (count >= 0) free(names);
    return status;
}

static evo_status add_json_file(const char *folder, const char *name, cJSON *run, const char *key) {
    evo_path file;
    cJSON *json;
    EVO_TRY(evo_path_print(&file, "%s/%s", folder, name));
    if (!evo_exists(file.text)) return EVO_OK;
    EVO_TRY(evo_json_load(file.text, EVO_MAX_AGENT_FILE, &json));
    return evo_json_add(run, key, json);
}

static evo_status read_run(cJSON *run, size_t rows) {
    const char *folder = evo_json_get_text(run, "folder");
    bool live = evo_folder_is_live(folder);
    EVO_AUTO(evo_bytes) history = {0};
    EVO_TRY(add_json_file(folder, EVO_RESULT_FILE, run, "result"));
    EVO_TRY(add_json_file(folder, EVO_CONFIG_FILE, run, "config"));
    if (!cJSON_IsObject(cJSON_GetObjectItem(run, "config")))
        return evo_fail(EVO_BAD_INPUT, "%s has no settings in " EVO_CONFIG_FILE, folder);
    EVO_TRY(evo_report_history(folder, rows, &history));
    EVO_TRY(evo_json_add_text(run, "history", history.data));
    return evo_json_add_text(run, "status",
                             cJSON_HasObjectItem(run, "result") ? "finished"
                             : live                             ? "running"
                                                                : "stopped");
}

/* Runs that differ only in their seed, stop and checkpoints are one variant. */
static evo_status add_variant(cJSON *run, cJSON *variants) {
    static const char *const IGNORED[] = {"seed", "stop", "checkpoint"};
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY(evo_json_new_object(&settings));
    EVO_TRY(evo_json_copy_members(settings, cJSON_GetObjectItem(run, "config")));
    for (size_t i = 0; i < EVO_COUNT(IGNORED); i++)
        cJSON_DeleteItemFromObject(settings, IGNORED[i]);
    int n = 0;
    const cJSON *known = variants->child;
    for (; known && !cJSON_Compare(known, settings, true); known = known->next) n++;
    if (!known) EVO_TRY(evo_json_add(variants, NULL, cJSON_Duplicate(settings, true)));
    return evo_json_add_number(run, "variant", n);
}

/* By validation, never by the test; an unfinished run only if the variant has no other. */
static cJSON *best_of(const cJSON *runs, int variant) {
    cJSON *run, *best = NULL;
    double highest = NAN;
    cJSON_ArrayForEach (run, runs) {
        double validation = evo_json_get_number(cJSON_GetObjectItem(run, "result"), "validation");
        if (evo_json_get_number(run, "variant") != variant ||
            (best && !(validation > highest) && !isnan(highest)))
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
    EVO_TRY(evo_path_print(&file, "%s/" EVO_FRONT_FILE, folder));
    if (evo_exists(file.text)) EVO_TRY(evo_file_read(file.text, EVO_MAX_AGENT_FILE, &front));
    if (front.size) EVO_TRY(evo_json_add_text(run, "front", front.data));
    /* The curves are worth having even if, say, the run's plugin is not on this machine. */
    if (evo_report_replays(folder, EVO_MAX(FILMS / featured, 3), FILMED_SHAPES / featured, run) ==
        EVO_OK)
        return EVO_OK;
    cJSON_DeleteItemFromObject(run, "films");
    return evo_json_add_text(run, "replay_error", evo_last_error());
}

/* The page may be sent on, so it names runs by the part of their path that tells them apart. */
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
        cJSON *result = cJSON_GetObjectItem(run, "result");
        cJSON_DeleteItemFromObject(result, "folder");
        cJSON_DeleteItemFromObject(result, "config");
        const cJSON *scores = cJSON_GetObjectItem(result, "test_scores");
        if (!cJSON_HasObjectItem(run, "featured") || cJSON_GetArraySize(scores) > HISTORY_ROWS)
            cJSON_DeleteItemFromObject(result, "test_scores");
    }
    return EVO_OK;
}

static evo_status gather(const char *const *paths, cJSON *data, size_t *run_count) {
    cJSON *runs, *variants, *run;
    EVO_TRY(evo_json_add_array(data, "runs", &runs));
    EVO_TRY(evo_json_add_array(data, "variants", &variants));
    for (; *paths; paths++) {
        if (!evo_is_folder(*paths)) return evo_fail(EVO_BAD_INPUT, "%s is not a folder", *paths);
        EVO_TRY(find_runs(*paths, 0, runs));
    }
    size_t count = *run_count = cJSON_GetArraySize(runs);
    if (!count) return evo_fail(EVO_BAD_INPUT, "found no run in %s", paths[-1]);
    cJSON_ArrayForEach (run, runs) {
        evo_status status = read_run(run, EVO_MIN(HISTORY_ROWS / count + 20, MOST_ROWS_A_RUN));
        if (status != EVO_OK && count == 1) return status;
        if (status != EVO_OK) evo_notice("%s", evo_last_error());
        EVO_TRY(status == EVO_OK ? add_variant(run, variants)
                                 : evo_json_add_text(run, "status", "unreadable"));
    }
    int featured = EVO_MIN(cJSON_GetArraySize(variants), MOST_FEATURED);
    for (int n = 0; n < featured; n++) EVO_TRY(feature(best_of(runs, n), featured));
    return name_runs(runs);
}

static evo_status add_look(cJSON *data) {
    evo_point points[EVO_ARROW_POINTS];
    cJSON *arrow;
    evo_arrow_outline((evo_shape){.a = 1}, points);
    EVO_TRY(evo_json_add_array(data, "arrow", &arrow));
    for (int i = 0; i < EVO_ARROW_POINTS; i++)
        EVO_TRY(evo_json_add(arrow, NULL,
                             cJSON_CreateFloatArray((float[]){points[i].x, points[i].y}, 2)));
    EVO_TRY(evo_json_add_text(data, "backdrop", EVO_BACKDROP));
    return evo_json_add(data, "colours", cJSON_CreateStringArray(EVO_ROLE_COLOURS, EVO_ROLES));
}

/* With no '<' in it, nothing in the data can end its element. */
static evo_status append_inert(evo_bytes *page, const char *json) {
    for (;;) {
        size_t plain = strcspn(json, "<");
        EVO_TRY(evo_bytes_append(page, json, plain));
        if (!json[plain]) return EVO_OK;
        EVO_TRY(evo_bytes_append(page, "\\u003c", 6));
        json += plain + 1;
    }
}

evo_status evo_report_write(const char *const *paths, const char *file, size_t *run_count) {
    EVO_AUTO(evo_json) data = NULL;
    EVO_AUTO(evo_bytes) json = {0};
    EVO_AUTO(evo_bytes) page = {0};
    EVO_TRY(evo_json_new_object(&data));
    EVO_TRY(evo_json_add_text(data, "version", EVO_VERSION));
    EVO_TRY(add_look(data));
    EVO_TRY(gather(paths, data, run_count));
    EVO_TRY(evo_json_print(data, false, &json));
    EVO_TRY(evo_bytes_print(
        &page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src "
        "'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>Evocade report</title>\n<style>\n%s</style>\n"
        "<body>\n<noscript>This report needs JavaScript.</noscript>\n<script "
        "type=\"application/json\" id=\"data\">",
        EVO_REPORT_STYLE));
    EVO_TRY(append_inert(&page, json.data));
    EVO_TRY(evo_bytes_print(&page, "</script>\n<script>\n\"use strict\";\n%s</script>\n</html>\n",
                            EVO_REPORT_SCRIPT));
    return evo_file_write(file, evo_bytes_span(&page));
}
