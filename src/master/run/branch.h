/* What a run may change when it goes on in a new folder. */
#pragma once

#include "master/config/config.h"

/* Refuses, with the reason, any of the `changes` of settings that the population cannot survive. */
evo_status evo_branch_refuse(const cJSON *changes, const evo_config *before,
                             const evo_config *after);
