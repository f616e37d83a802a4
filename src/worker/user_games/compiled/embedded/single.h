/* Follows a user's source that is played an episode at a time, and whose table was renamed. Without
 * strict aliasing, a compiler reads the state again after each input that the game writes. This
 * exports the table with a step that says that the turn and its inputs are apart from all else. */
#pragma once

evo_plugin evo_exported_table __asm__("evocade_plugin") __attribute__((visibility("default")));

__attribute__((flatten, noinline)) static void evo_step_apart(const evo_setup *setup, void *state,
                                                              const float *action, evo_turn *shared,
                                                              float *restrict observation) {
    evo_turn turn = {.observation = observation};
    evocade_plugin.step(setup, state, action, &turn);
    shared->reward = turn.reward;
    shared->terminated = turn.terminated;
    shared->truncated = turn.truncated;
    shared->won = turn.won;
    shared->error = turn.error;
}

static void evo_step_single(const evo_setup *setup, void *state, const float *action,
                            evo_turn *turn) {
    evo_step_apart(setup, state, action, turn, turn->observation);
}

__attribute__((constructor)) static void evo_export_table(void) {
    evo_exported_table = evocade_plugin;
    if (evocade_plugin.step) evo_exported_table.step = evo_step_single;
}
