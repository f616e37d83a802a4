#include "worker/user_games/compiled/build.h"

#include "build_id.h"
#include "common/durable.h"
#include "common/wording.h"
#include "worker/user_games/compiled/compile.h"
#include "worker/user_games/fingerprint.h"

#include <inttypes.h>
#include <libgen.h>

enum { MAX_BUILD = 1 << 30 };

_Thread_local evo_build_places evo_builds;

evo_status evo_build_add(evo_bytes *build, const char *name, evo_span contents) {
    EVO_TRY(evo_bytes_append(build, name, strlen(name) + 1));
    EVO_TRY(evo_bytes_append(build, &(uint64_t){contents.size}, sizeof(uint64_t)));
    return evo_bytes_append(build, contents.data, contents.size);
}

evo_status evo_build_finish(evo_bytes *build) {
    return evo_bytes_append(build, &(uint64_t){evo_hash(0, build->data, build->size)},
                            sizeof(uint64_t));
}

bool evo_build_is_whole(evo_span build) {
    if (build.size <= sizeof(uint64_t)) return false;
    size_t size = build.size - sizeof(uint64_t);
    return memcmp((const char *)build.data + size, &(uint64_t){evo_hash(0, build.data, size)},
                  sizeof(uint64_t)) == 0;
}

bool evo_build_next(evo_span *build, const char **name, evo_span *contents) {
    uint64_t size;
    if (build->size <= sizeof size) return false;
    *name = evo_span_take(build, strnlen(build->data, build->size) + 1, 1);
    const void *field = *name ? evo_span_take(build, 1, sizeof size) : NULL;
    if (!field) return false;
    memcpy(&size, field, sizeof size);
    *contents = (evo_span){evo_span_take(build, size, 1), size};
    return contents->data;
}

evo_span evo_build_find(evo_span build, const char *name) {
    const char *found;
    for (evo_span contents; evo_build_next(&build, &found, &contents);)
        if (strcmp(found, name) == 0) return contents;
    return (evo_span){0};
}

evo_status evo_build_about(evo_span build, cJSON **about) {
    return evo_json_parse_names(evo_build_find(build, "about"), about);
}

uint64_t evo_build_fingerprint(evo_span build) {
    uint64_t hash = 0;
    const char *name;
    for (evo_span contents; evo_build_next(&build, &name, &contents);)
        if (strstr(name, EVO_SOURCE_FOLDER) == name)
            hash = evo_hash(hash, contents.data, contents.size);
    return hash;
}

/* Whether the file is a whole build of the source at `path`. If so, says whether any of that
 * source's files has been edited since, and whether any has gone. */
static bool read_build(const char *file, const char *path, evo_bytes *build, bool *edited,
                       bool *gone) {
    EVO_AUTO(evo_json) about = NULL;
    const cJSON *known;
    build->size = 0;
    if (evo_file_read(file, MAX_BUILD, build) != EVO_OK ||
        !evo_build_is_whole(evo_bytes_span(build)) ||
        evo_build_about(evo_bytes_span(build), &about) != EVO_OK ||
        strcmp(evo_json_get_text(about, "path"), path) != 0)
        return false;
    *edited = *gone = false;
    cJSON_ArrayForEach (known, cJSON_GetObjectItem(about, "files")) {
        uint64_t hash = 0;
        if (evo_fingerprint_file(evo_json_get_text(known, "path"), &hash) != EVO_OK)
            *gone = true;
        else
            *edited |= strcmp(evo_hash_as_text(hash).text, evo_json_get_text(known, "hash")) != 0;
    }
    return true;
}

static bool read_kept(const char *path, evo_bytes *build) {
    enum { DEEPEST = 2 }; /* RUN/checkpoints/FILE */
    evo_path place, file;
    bool edited, gone;
    if (!evo_builds.run || !realpath(evo_builds.run, place.text)) return false;
    char *folder = place.text;
    for (int up = evo_is_folder(folder) ? DEEPEST : 0; up <= DEEPEST;
         up++, folder = dirname(folder)) {
        if (evo_path_print(&file, "%s/" EVO_BUILD_FILE, folder) != EVO_OK ||
            !read_build(file.text, path, build, &edited, &gone))
            continue;
        if (edited)
            evo_notice("%s has changed, so this is the run's own copy of it; a resume takes the "
                       "new one with %s",
                       path, EVO_ACCEPT_CHANGED_GAME);
        return true;
    }
    return false;
}

/* One file for each source, which a new build of it replaces. */
static evo_status name_cached(const char *path, evo_path *folder, evo_path *file) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache)
        EVO_TRY(evo_path_print(folder, "%s/evocade", cache));
    else
        EVO_TRY(evo_path_print(folder, "%s/.cache/evocade", home ? home : "/nonexistent"));
    const char *compiler = evo_compiler();
    uint64_t key = evo_hash(evo_hash(EVO_BUILD_ID, compiler, strlen(compiler)), path, strlen(path));
    return evo_path_print(file, "%s/%016" PRIx64 ".build", folder->text, key);
}

evo_status evo_build_get(const char *path, evo_bytes *build) {
    evo_path folder, file;
    bool edited, gone;
    if (evo_builds.given.size)
        return evo_bytes_append(build, evo_builds.given.data, evo_builds.given.size);
    if (read_kept(path, build)) return EVO_OK;
    EVO_TRY(name_cached(path, &folder, &file));
    if (read_build(file.text, path, build, &edited, &gone) && !edited && !gone) return EVO_OK;
    build->size = 0;
    EVO_TRY(evo_compile(path, build));
    /* Without the cache, the next run compiles again. */
    if (evo_make_folders(folder.text) == EVO_OK)
        (void)evo_file_write(file.text, evo_bytes_span(build));
    return EVO_OK;
}
