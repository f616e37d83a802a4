/* Serves the plugin that it is linked with as a command game. The plugin has discrete actions,
 * numbers as its parameters, and no `open`. */
#include <evocade/plugin.h>

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    const evo_plugin *game = &evocade_plugin;
    static evo_value settings[64];
    static float observation[64];
    static max_align_t state[64];
    for (int i = 0; game->parameters[i].name; i++) settings[i].number = game->parameters[i].usual;
    evo_setup setup = {.settings = settings, .layout = game->layout, .max_steps = game->max_steps};

    printf("{\"inputs\": %d, \"actions\": %d, \"max_steps\": %d}\n", game->layout.inputs,
           game->layout.actions, game->max_steps);
    for (char line[64]; fflush(stdout) == 0 && fgets(line, sizeof line, stdin);) {
        evo_turn turn = {.observation = observation};
        uint64_t number = strtoull(line + strcspn(line, " "), NULL, 10);
        if (line[0] == 'r') {
            game->reset(&setup, state, number, &turn);
        } else {
            game->step(&setup, state, &(float){(float)number}, &turn);
            printf("%g %d", turn.reward, turn.terminated);
        }
        for (int i = 0; i < game->layout.inputs; i++) printf(" %.9g", observation[i]);
        putchar('\n');
    }
    return 0;
}
