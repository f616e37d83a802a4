/* A build: a user's source files and what was compiled from them, as one string of bytes. A run
 * keeps it and rank 0 sends it, so only the first use of a source needs a compiler. Its entries:
 *
 *   about        JSON: the source's `path`, the hash of each of its `files`, and for each
 *                instruction set that was not vectorised, its `obstacles`
 *   game-source/NAME   each of those files
 *   ISA.so       the game for that instruction set; scalar.so stands in for any that is missing */
#pragma once

#include "common/file.h"
#include "common/json.h"

#define EVO_BUILD_FILE "game.build"
#define EVO_SOURCE_FOLDER "game-source/"

evo_status evo_build_add(evo_bytes *build, const char *name, evo_span contents);
/* Adds the checksum, after the last entry. */
evo_status evo_build_finish(evo_bytes *build);
bool evo_build_is_whole(evo_span build);

/* Takes the next entry from the front of a whole build. False at its end. */
bool evo_build_next(evo_span *build, const char **name, evo_span *contents);
/* It has no data if there is none. */
evo_span evo_build_find(evo_span build, const char *name);
evo_status evo_build_about(evo_span build, cJSON **about);
/* Of its source files, and so the same whatever compiled them. */
uint64_t evo_build_fingerprint(evo_span build);

/* Where this thread's source games look for their build, before the cache and the compiler. */
typedef struct evo_build_places {
    evo_span given;  /* by rank 0 */
    const char *run; /* a run's folder, or a file in one; or NULL */
} evo_build_places;

extern _Thread_local evo_build_places evo_builds;

static inline void evo_build_places_free(const evo_build_places *before) { evo_builds = *before; }
/* Until the end of the block. */
#define EVO_WITH_BUILDS(...)                                                                       \
    __attribute__((unused)) EVO_AUTO(evo_build_places) builds_before = evo_builds;                 \
    evo_builds = (evo_build_places) { __VA_ARGS__ }

/* The build of the source at `path`, from the first place that has it. */
evo_status evo_build_get(const char *path, evo_bytes *build);
