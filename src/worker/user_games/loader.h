/* The game "plugin": a table from a shared object, or from the program that hosts the library. */
#pragma once

#include "worker/user_games/user_game.h"

typedef struct evo_plugin_settings {
    evo_setting_text plugin, title, settings;
    int max_steps;
    bool fresh;
    double timeout; /* NaN for none */
} evo_plugin_settings;

evo_status evo_plugin_open(evo_model *model);
void evo_plugin_close(evo_model *model);

/* What this thread's plugin games play when they name no file. */
typedef struct evo_host_game {
    const evo_plugin *table; /* or NULL */
    const char *description;
    int interrupt_signal;
} evo_host_game;

extern _Thread_local evo_host_game evo_host;

static inline bool evo_is_plugin(const evo_model *model) {
    return model->game->open == evo_plugin_open;
}
