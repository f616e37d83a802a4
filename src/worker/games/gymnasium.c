/* A Gymnasium environment, which the Python package makes from its id. */
#include "worker/user_games/loader.h"
#include <evocade/lane_game.h>

static const evo_setting SETTINGS[] = {
    EVO_JSON(evo_plugin_settings, gymnasium,
             "the id; `settings` are the keywords of gymnasium.make"),
    {.type = EVO_SETTING_TABLE, .name = "table", .table = EVO_TABLE_SETTINGS},
    {0},
};

const evo_game EVO_GAME(gymnasium) = {
    EVO_IN_LANES,
    .name = "gymnasium",
    .summary = "an environment, for the program that pip installs: {\"gymnasium\": \"Taxi-v4\"}",
    EVO_LOADED_GAME(SETTINGS),
};
