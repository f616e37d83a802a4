/* Comes before a user's source, when that is compiled for lanes or for the probe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* GCC cannot vectorise `if (...) turn->terminated = true` while that is a bool, so the turn's flags
 * are widened. The probe checks that the game plays the same. */
#undef bool
#define bool int64_t
#include <evocade/layout.h>
#undef bool
#define bool _Bool

#include <evocade/plugin.h>

/* So are the game's own, where bools.h has shown that it means the same. */
#ifdef EVO_WIDE_BOOLS
#undef bool
#define bool int
#endif

/* switches.c adds this to each case, or the compiler would make a switch of its comparisons. */
__attribute__((weak, visibility("hidden"))) int evo_hidden_zero;

/* In lanes, both sides of every branch are computed, so a rare evo_roll would be paid for in every
 * step. While `evo_deferring`, a roll is only noted, and wrapper.h plays that lane's step again. */
#ifdef EVO_PROBING
extern int evo_deferring, evo_rolled;
#else
static int evo_deferring, evo_rolled;
#endif

static inline double evo_roll_or_defer(uint64_t *seed) {
#if defined EVO_PROBING || defined EVO_DEFER_ROLLS
    evo_rolled = 1;
    if (evo_deferring) return 0.5;
#endif
    return evo_roll(seed);
}
#define evo_roll(seed) evo_roll_or_defer(seed)
