#include "cli/terminal/keyboard.h"

#include "cli/terminal/screen.h"

/* How long a press counts as held. Left and right are brief, for fine steering. The other keys last
 * through the pause before a held key repeats. */
static const struct {
    unsigned bit;
    int arrow, letter, opposite;
    double seconds;
} KEYS[EVO_GAME_KEYS] = {
    {EVO_KEY_LEFT, EVO_PRESS_LEFT, 'a', 1, 0.12},
    {EVO_KEY_RIGHT, EVO_PRESS_RIGHT, 'd', 0, 0.12},
    {EVO_KEY_UP, EVO_PRESS_UP, 'w', 3, 0.5},
    {EVO_KEY_DOWN, EVO_PRESS_DOWN, 's', 2, 0.5},
    {EVO_KEY_FIRE, ' ', ' ', 4, 0.5},
};

bool evo_keyboard_press(evo_keyboard *keyboard, int press, double now) {
    for (int i = 0; i < EVO_GAME_KEYS; i++) {
        if (press != KEYS[i].arrow && press != KEYS[i].letter) continue;
        keyboard->held_until[KEYS[i].opposite] = 0;
        keyboard->held_until[i] = now + KEYS[i].seconds;
        bool repeat = keyboard->queued && keyboard->queue[keyboard->queued - 1] == KEYS[i].bit;
        if (!repeat && keyboard->queued < EVO_QUEUED_KEYS)
            keyboard->queue[keyboard->queued++] = KEYS[i].bit;
        return true;
    }
    return false;
}

unsigned evo_keyboard_read(evo_keyboard *keyboard, double now) {
    unsigned keys = 0;
    if (!keyboard->turn_based) {
        for (int i = 0; i < EVO_GAME_KEYS; i++)
            keys |= keyboard->held_until[i] > now ? KEYS[i].bit : 0;
    } else if (keyboard->queued) {
        keys = keyboard->queue[0];
        memmove(keyboard->queue, keyboard->queue + 1, --keyboard->queued * sizeof keys);
    }
    return keys;
}
