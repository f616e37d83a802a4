/* Held keys, made from presses: a terminal repeats a held key, and never reports its release. */
#pragma once

#include <stdbool.h>

/* The bits of the digits 1 to 9 and then 0 follow the EVO_KEY_* bits. */
enum {
    EVO_FIRST_DIGIT = 5,
    EVO_DIGITS = 10,
    EVO_GAME_KEYS = EVO_FIRST_DIGIT + EVO_DIGITS,
    EVO_QUEUED_KEYS = 3,
};

typedef enum evo_key_timing {
    EVO_TAPS,       /* a press is one tick, and a key is held only while it repeats */
    EVO_LINGERING,  /* a press counts as held for a while: smoother, if no action minds a repeat */
    EVO_TURN_BASED, /* a slow game takes one press a tick, in the order that they came */
} evo_key_timing;

typedef struct evo_keyboard {
    evo_key_timing timing;
    double held_until[EVO_GAME_KEYS];
    double repeats_until[EVO_GAME_KEYS]; /* a press before this is the terminal's repeat */
    unsigned pressed;                    /* since the last tick */
    unsigned queue[EVO_QUEUED_KEYS];
    int queued;
} evo_keyboard;

/* False if it is not one of a game's keys. */
bool evo_keyboard_press(evo_keyboard *keyboard, int press, double now);
/* The keys' bits for the next tick. */
unsigned evo_keyboard_read(evo_keyboard *keyboard, double now);
