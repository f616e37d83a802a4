/* All that a game in hand-written lanes includes. See docs/games-in-lanes.md. */
#pragma once

#include <evocade/game.h>
#include <evocade/lane_copy.h>
#include <evocade/lane_maths.h>
#include <evocade/lane_random.h>

/* `const evo_game EVO_GAME(name) = {EVO_IN_LANES, ...}` defines the table, as a user's file or as a
 * built-in game. */
#ifdef EVO_ENGINE
#define EVO_GAME(name) EVO_PER_ISA(evo_game_##name)
#else
#define EVO_GAME(name) evocade_game
#endif
#define EVO_IN_LANES .abi = EVO_GAME_ABI, .lanes = LANES

/* The `copy` of a game whose state is nothing but vectors. */
static inline void copy_whole_state(evo_batch *to, unsigned lanes, const evo_batch *from,
                                    int lane) {
    copy_vectors(to->state, lanes, from->state, lane, from->model->state_size / sizeof(vi));
}
