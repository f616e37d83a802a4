/* The game "command": the line protocol of docs/your-game.md, and what happens when it fails. */
#pragma once

#include "worker/user_games/user_game.h"

enum { EVO_FAILURE_WINDOW = 64 };

typedef struct evo_simulator_settings {
    evo_setting_text command, folder;
    int max_steps, retries, max_failures;
    bool fresh;
    double timeout;
} evo_simulator_settings;

evo_status evo_simulator_open(evo_model *model);
void evo_simulator_close(evo_model *model);
/* The command's first word, without its folder. */
const char *evo_simulator_program(const evo_model *model);
