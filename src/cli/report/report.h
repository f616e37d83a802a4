/* The report: C gathers each run's facts as JSON, and the scripts in page/ draw them. */
#pragma once

#include "common/json.h"

/* Writes one self-contained page. `paths` (then NULL) are runs, or folders with runs in them. */
evo_status evo_report_write(const char *const *paths, const char *file, size_t *run_count);

/* history.c */
/* Appends the header and about `rows` of a history's rows: evenly spaced ones, the last, and if
 * there are few enough, all where the champion changed. A missing file is an empty history. */
evo_status evo_report_history(const char *folder, size_t rows, evo_bytes *text);

/* replays.c */
/* Adds the champion, and films of up to `most` of the run's champions, of `shapes` shapes in all.
 */
evo_status evo_report_replays(const char *folder, size_t most, size_t shapes, cJSON *run);

/* The files of page/, which the build turns into text. */
extern const char EVO_REPORT_STYLE[], EVO_REPORT_SCRIPT[];
