/* A user's game, written as the table of <evocade/plugin.h>. */
#include "worker/user_games/loader.h"
#include <evocade/lane_game.h>

static const evo_setting SETTINGS[] = {
    EVO_PATH(evo_plugin_settings, plugin, "the shared object, from the working folder"),
    EVO_JSON(evo_plugin_settings, env, "the Gymnasium id that a script gave; it is filled in"),
    {.type = EVO_SETTING_TABLE, .name = "table", .table = EVO_TABLE_SETTINGS},
    {0},
};

const evo_game EVO_GAME(plugin) = {
    EVO_IN_LANES,
    .name = "plugin",
    .summary = "your own game as a shared object: {\"plugin\": \"game.so\"}",
    EVO_LOADED_GAME(SETTINGS),
};
