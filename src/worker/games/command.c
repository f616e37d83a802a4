/* A user's game, played by another program over its standard input and output. */
#include "worker/user_games/simulator.h"
#include <evocade/lane_game.h>

static const evo_setting SETTINGS[] = {
    EVO_JSON(evo_simulator_settings, command, "the program and its arguments, as a list of texts"),
    EVO_PATH(evo_simulator_settings, folder,
             "where the program runs; without it, the working folder at the run's start"),
    EVO_STEP_LIMIT_SETTING(evo_simulator_settings),
    EVO_FRESH_SETTING(evo_simulator_settings),
    EVO_REAL(evo_simulator_settings, timeout, 300, 0.001, 1e9, "the same as evaluation.timeout"),
    EVO_INT(evo_simulator_settings, retries, 2, 0, 1000,
            "how often an episode starts again after a crash or a hang, before it scores worst"),
    EVO_INT(evo_simulator_settings, max_failures, 10, 1, EVO_FAILURE_WINDOW,
            "the run stops once this many of a rank's last 64 episodes have used up their retries"),
    {0},
};

const evo_game EVO_GAME(command) = {
    EVO_IN_LANES,
    .name = "command",
    .summary = "your own game as any program: {\"command\": [\"./simulator\", \"argument\"]}",
    .settings = SETTINGS,
    .settings_size = sizeof(evo_simulator_settings),
    .changeable = (const char *const[]){"command", "fresh", "timeout", "retries", "max_failures",
                                        NULL},
    .from_user = true,
    .open = evo_simulator_open,
    .close = evo_simulator_close,
};
