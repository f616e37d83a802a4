/* What `run` and `resume` share: their options and their closing summary. */
#pragma once

#include "cli/command.h"
#include "cli/progress.h"

#define EVO_TRAINING_OPTIONS                                                                       \
    {"time-limit", "T", "stop resumably after T, such as 90s, 30m or 12:00:00, and exit 75"},      \
        {"progress", "STYLE", "auto, bar, lines or none"},                                         \
        {"accept-changed-game", NULL, "go on although your game has changed"}, EVO_SET_OPTION

evo_status evo_read_training_options(const evo_arguments *arguments, evo_progress_view *view,
                                     evo_run_options *options);
/* Copies a run's summary, if it has one, into the command's output, and passes `status` on. */
evo_status evo_hand_over(evo_status status, const cJSON *summary, cJSON *output);
evo_status evo_show_training(const evo_arguments *arguments, const cJSON *summary);

/* The lines on a finished run's test, from its summary. */
void evo_print_test(const cJSON *summary);
/* A result of 0.2.0 has only the steps of training. */
double evo_total_steps_of(const cJSON *summary);
