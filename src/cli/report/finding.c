/* Finds the runs in and under the folders that a report is given. */
#include "cli/report/report.h"

#include "master/store/folder.h"

#include <dirent.h>

enum { DEEPEST_SEARCH = 3, MOST_RUNS = 10000 };

typedef struct finding {
    cJSON *runs;
    size_t count, sightings;    /* runs/latest and the folder that it points to are one run */
    uint64_t hashes[MOST_RUNS]; /* of their real paths */
} finding;

static evo_status add_run(const char *path, finding *found) {
    evo_path real;
    cJSON *run;
    if (!realpath(path, real.text)) return evo_fail(EVO_BAD_INPUT, "cannot find %s", path);
    found->sightings++;
    uint64_t hash = evo_hash(0, real.text, strlen(real.text));
    for (size_t i = 0; i < found->count; i++)
        if (found->hashes[i] == hash) return EVO_OK;
    if (found->count == MOST_RUNS)
        return evo_fail(EVO_BAD_INPUT, "a report takes at most %d runs", MOST_RUNS);
    found->hashes[found->count++] = hash;
    EVO_TRY(evo_json_add_object(found->runs, NULL, &run));
    return evo_json_add_text(run, "folder", real.text);
}

/* A config.json may be a user's own, beside the folders of its runs. */
static evo_status search(const char *path, int depth, finding *found) {
    if (evo_folder_has_run(path) && evo_folder_has_begun(path)) return add_run(path, found);
    struct dirent **names;
    int count = depth < DEEPEST_SEARCH ? scandir(path, &names, NULL, alphasort) : -1;
    evo_status status = EVO_OK;
    for (int i = 0; i < count; i++) {
        evo_path inner;
        if (status == EVO_OK && *names[i]->d_name != '.' &&
            evo_path_print(&inner, "%s/%s", path, names[i]->d_name) == EVO_OK)
            status = search(inner.text, depth + 1, found);
        free(names[i]);
    }
    if (count >= 0) free(names);
    return status;
}

evo_status evo_report_find(const char *const *paths, cJSON *runs) {
    EVO_AUTO_FREE finding *found = NULL;
    EVO_TRY(EVO_NEW(found, 1));
    found->runs = runs;
    for (; *paths; paths++) {
        if (!evo_is_folder(*paths)) return evo_fail(EVO_BAD_INPUT, "%s is not a folder", *paths);
        found->sightings = 0;
        EVO_TRY(search(*paths, 0, found));
        if (found->sightings) continue;
        if (!paths[1] && !found->count)
            return evo_fail(EVO_BAD_INPUT, "found no run in %s", *paths);
        evo_notice("found no run in %s", *paths);
    }
    return EVO_OK;
}
