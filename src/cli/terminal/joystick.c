#include "cli/terminal/joystick.h"

#include "cli/terminal/screen.h"

/* A steering tap must be fine. The other keys bridge the pause before a held key repeats. */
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

bool evo_joystick_press(evo_joystick *joystick, int press, double now) {
    for (int i = 0; i < EVO_GAME_KEYS; i++) {
        if (press != KEYS[i].arrow && press != KEYS[i].letter) continue;
        joystick->held_until[KEYS[i].opposite] = 0;
        joystick->held_until[i] = now + KEYS[i].seconds;
        bool repeat = joystick->queued && joystick->queue[joystick->queued - 1] == KEYS[i].bit;
        if (!repeat && joystick->queued < EVO_QUEUED_KEYS)
            joystick->queue[joystick->queued++] = KEYS[i].bit;
        return true;
    }
    return false;
}

unsigned evo_joystick_read(evo_joystick *joystick, double now) {
    unsigned keys = 0;
    if (!joystick->turn_based) {
        for (int i = 0; i < EVO_GAME_KEYS; i++)
            keys |= joystick->held_until[i] > now ? KEYS[i].bit : 0;
    } else if (joystick->queued) {
        keys = joystick->queue[0];
        memmove(joystick->queue, joystick->queue + 1, --joystick->queued * sizeof keys);
    }
    return keys;
}
