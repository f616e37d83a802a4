/* The report: C gathers each run's facts as JSON, and the scripts in page/ draw them. */
#pragma once

#include "common/json.h"

/* Appends one self-contained page. `paths` (then NULL) are runs, or folders with runs in them. */
evo_status evo_report_page(const char *const *paths, evo_bytes *page, size_t *run_count);

/* finding.c */
/* Adds an object with its "folder" to `runs` for each run, and fails if there is none. */
evo_status evo_report_find(const char *const *paths, cJSON *runs);

/* runs.c */
/* Adds "runs" and "variants". */
evo_status evo_report_runs(const char *const *paths, cJSON *data);

/* history.c */
/* Appends the header and about `rows` of a history's rows: evenly spaced ones, the last, and if
 * there are few enough, all where the champion changed. A missing file is an empty history. */
evo_status evo_report_history(const char *folder, size_t rows, evo_bytes *text);

/* replays.c */
/* Adds the champion, and replays of up to `most` of the run's champions, of `shapes` shapes in all.
 * A Gymnasium environment gets a video of the last. */
evo_status evo_report_replays(const char *folder, size_t most, size_t shapes, cJSON *run);

/* The files of page/, which the build turns into text. */
extern const char EVO_REPORT_STYLE[], EVO_REPORT_SCRIPT[];
