/* The game "plugin": a table from a shared object, or from the program that hosts the library. */
#pragma once

#include "worker/foreign/guest.h"

typedef struct evo_plugin_settings {
    evo_setting_text plugin, title, settings;
    int max_steps;
    double timeout; /* NaN for none */
} evo_plugin_settings;

evo_status evo_plugin_open(evo_model *model);
void evo_plugin_close(evo_model *model);

/* The table that this thread's plugin games play when they name no file; or NULL. */
extern _Thread_local const evo_plugin *evo_host_table;

static inline bool evo_is_plugin(const evo_model *model) {
    return model->game->open == evo_plugin_open;
}
