/* The games "plugin", "source" and "gymnasium": a table from a shared object, from the program that
 * hosts the library, from C source, or from the Python package. */
#pragma once

#include "worker/user_games/user_game.h"

#include <evocade/train.h>

typedef struct evo_plugin_settings {
    evo_setting_text plugin, source, gymnasium, env, title, settings;
    int max_steps;
    bool fresh;
    double timeout; /* NaN for none */
} evo_plugin_settings;

/* Those after the first, which names the file. */
extern const evo_setting EVO_TABLE_SETTINGS[];

evo_status evo_plugin_open(evo_model *model);
void evo_plugin_close(evo_model *model);

/* The entries of these games. `table` is their settings. */
#define EVO_LOADED_GAME(table)                                                                     \
    .settings = (table), .settings_size = sizeof(evo_plugin_settings),                             \
    .changeable = (const char *const[]){"fresh", "env", NULL}, .from_user = true,                  \
    .open = evo_plugin_open, .close = evo_plugin_close

/* The build of a source game. It has no size for any other. */
evo_span evo_plugin_build(const evo_model *model);
/* Why an open source game plays an episode at a time; NULL if it plays in lanes. */
const char *evo_plugin_obstacle(const evo_model *model);

/* What this thread's plugin games play when they name no file. */
typedef struct evo_host_game {
    const evo_plugin *table; /* or NULL */
    const char *description, *id;
    int interrupt_signal;
} evo_host_game;

extern _Thread_local evo_host_game evo_host;

extern evo_environment_maker *evo_make_environment; /* NULL unless Python hosts this process */

/* Of a game that was made from a Gymnasium id; NULL for any other. */
const evo_environment *evo_plugin_environment(const evo_model *model);

static inline bool evo_is_plugin(const evo_model *model) {
    return model->game->open == evo_plugin_open;
}

/* Of its shared object or its source; empty for a host program's table. */
static inline const char *evo_plugin_path(const evo_model *model) {
    const evo_plugin_settings *settings = model->settings;
    return *settings->source ? settings->source : settings->plugin;
}
