/* A run's progress on standard error: a live bar on a terminal, and plain lines in a log. */
#pragma once

#include "master/run/run.h"

enum { EVO_PROGRESS_AUTO, EVO_PROGRESS_BAR, EVO_PROGRESS_LINES, EVO_PROGRESS_NONE };
extern const char *const EVO_PROGRESS_STYLES[];

/* A zeroed view has the automatic style. */
typedef struct evo_progress_view {
    int style;
    bool started;
    double began, shown, first_done; /* times, and the share that was done at the start */
    uint64_t shown_steps;
} evo_progress_view;

/* An on_progress callback, whose context is a view. */
void evo_progress_show(void *view, const evo_progress *progress);
/* Clears the bar's line, if one is shown, for other text. */
void evo_progress_erase(void);
