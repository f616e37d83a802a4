/* A user's game, as the C source of a plugin, which Evocade compiles for lanes. */
#include "worker/user_games/loader.h"
#include <evocade/lane_game.h>

static const evo_setting SETTINGS[] = {
    EVO_PATH(evo_plugin_settings, source, "the C file, from the working folder"),
    {.type = EVO_SETTING_TABLE, .name = "table", .table = EVO_TABLE_SETTINGS},
    {0},
};

const evo_game EVO_GAME(source) = {
    EVO_IN_LANES,
    .name = "source",
    .summary = "your own game as a C file: {\"source\": \"game.c\"}",
    EVO_LOADED_GAME(SETTINGS),
};
