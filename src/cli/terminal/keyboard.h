/* Held keys, made from presses: a terminal repeats a held key, and never reports its release. */
#pragma once

#include <stdbool.h>

enum { EVO_GAME_KEYS = 5, EVO_QUEUED_KEYS = 3 };

typedef struct evo_keyboard {
    bool turn_based; /* a slow game takes one press a tick, in the order that they came */
    double held_until[EVO_GAME_KEYS];
    unsigned queue[EVO_QUEUED_KEYS];
    int queued;
} evo_keyboard;

/* False if it is not one of a game's keys. */
bool evo_keyboard_press(evo_keyboard *keyboard, int press, double now);
/* The EVO_KEY_* bits for the next tick. */
unsigned evo_keyboard_read(evo_keyboard *keyboard, double now);
