/* The baselines beside a run's test: how much they play, and whether the champion beats them. */
#pragma once

#include "master/run/training.h"

enum { CHAMPION, IDLE, RANDOM }; /* the test's jobs */

/* Adds the baselines to a test that has the champion's job, and plays it. */
evo_status evo_test_play(const evo_training *run, evo_submission *test);
evo_score evo_test_score(const evo_submission *test, int job);
/* Adds "beats_baselines" to the summary, and if it is false, tells the user what to try. */
evo_status evo_test_judge(const evo_training *run, const evo_submission *test, cJSON *summary);
