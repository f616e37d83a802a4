/* A user's game, written as the table of <evocade/plugin.h>. */
#include "common/lanes.h"
#include "worker/user_games/loader.h"

static const evo_setting SETTINGS[] = {
    EVO_PATH(evo_plugin_settings, plugin, "the shared object, from the working folder"),
    EVO_JSON(evo_plugin_settings, title, "the game's own name; it is filled in"),
    EVO_JSON(evo_plugin_settings, settings,
             "an object with the plugin's own settings; `evocade check` lists them"),
    EVO_STEP_LIMIT_SETTING(evo_plugin_settings),
    EVO_FRESH_SETTING(evo_plugin_settings),
    EVO_REAL(evo_plugin_settings, timeout, NAN, 0.001, 1e9, "the same as evaluation.timeout"),
    {0},
};

const evo_game EVO_PER_ISA(evo_game_plugin) = {
    .name = "plugin",
    .summary = "your own game as a shared object: {\"plugin\": \"game.so\"}",
    .settings = SETTINGS,
    .settings_size = sizeof(evo_plugin_settings),
    .changeable = (const char *const[]){"fresh", NULL},
    .from_user = true,
    .open = evo_plugin_open,
    .close = evo_plugin_close,
    EVO_PLAIN_GAME,
};
