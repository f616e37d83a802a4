/* Where the formation's enemies are, and what a shot does to them. */
#pragma once

#include "rules.h"

enum { COLUMNS = 8, ROWS = 3, ENEMIES = COLUMNS * ROWS, SPACING = 50, TOP_Y = 80, SWEEP = 200 };
enum { LEFT_X = CENTRE - SPACING * (COLUMNS - 1) / 2, BOTTOM_Y = TOP_Y + SPACING * (ROWS - 1) };

/* Bit 8 * row + column of `enemies` is a living enemy. The last eight are the top row's armour. */
#define FULL_FORMATION UINT32_MAX

LANE_INLINE vmask any_bits(vu bits) { return vmask_not(vi_equal((vi)bits, vi_of(0))); }

/* For up to 2 * SWEEP frames ahead. */
LANE_INLINE vf sweep_after(const galaga_formation *formation, vf frames) {
    vf unbounded = vf_fma(formation->direction, frames, formation->sweep);
    return 2 * vf_clamp(unbounded, -SWEEP, SWEEP) - unbounded;
}

/* The bit of the place, filled or not, that a shot at (x, y) is within reach of; else 0. */
LANE_INLINE vu place_in_reach(vf sweep, vf x, vf y) {
    vf across = x - LEFT_X - sweep, down = y - TOP_Y;
    vf column = vf_clamp(vf_round(across * (1.F / SPACING)), 0, COLUMNS - 1);
    vf row = vf_clamp(vf_round(down * (1.F / SPACING)), 0, ROWS - 1);
    vf gap = squared_length(across - SPACING * column, down - SPACING * row);
    vu place = vu_of(1) << (vu)vi_from_vf(COLUMNS * row + column);
    return vu_select(vf_less(gap, vf_of(SHOT_REACH * SHOT_REACH)), place, vu_of(0));
}

/* Takes a hit point from the enemy at `place`, if one is there, and returns the bit that it lost.
 */
LANE_INLINE vu strike(vu *enemies, vu place) {
    vu armour = *enemies & place << ENEMIES;
    vu lost = vu_select(any_bits(armour), armour, *enemies & place);
    *enemies ^= lost;
    return lost;
}
