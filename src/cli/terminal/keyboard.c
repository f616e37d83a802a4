#include "cli/terminal/keyboard.h"

#include "cli/terminal/screen.h"

#define REPEAT_SECONDS 0.1 /* terminals repeat faster than this, and people tap more slowly */
#define BRIEF_SECONDS 0.12 /* lasts until the next repeat */
#define LONG_SECONDS 0.5   /* lasts through the pause before the first repeat */

/* In the order of their bits. Left and right linger only briefly, for fine steering. */
static const struct {
    int arrow, letter, opposite;
    double lingers;
} KEYS[EVO_FIRST_DIGIT] = {
    {EVO_PRESS_LEFT, 'a', 1, BRIEF_SECONDS},
    {EVO_PRESS_RIGHT, 'd', 0, BRIEF_SECONDS},
    {EVO_PRESS_UP, 'w', 3, LONG_SECONDS},
    {EVO_PRESS_DOWN, 's', 2, LONG_SECONDS},
    {' ', ' ', 4, LONG_SECONDS},
};

/* The number of the key's bit, or -1. */
static int key_of(int press) {
    if (press >= '0' && press <= '9')
        return EVO_FIRST_DIGIT + (press == '0' ? EVO_DIGITS - 1 : press - '1');
    for (int i = 0; i < EVO_FIRST_DIGIT; i++)
        if (press == KEYS[i].arrow || press == KEYS[i].letter) return i;
    return -1;
}

static void let_go(evo_keyboard *keyboard, int key) {
    keyboard->held_until[key] = 0;
    keyboard->pressed &= ~(1U << key);
}

bool evo_keyboard_press(evo_keyboard *keyboard, int press, double now) {
    int key = key_of(press);
    if (key < 0) return false;
    unsigned bit = 1U << key;
    if (keyboard->timing == EVO_TURN_BASED) {
        bool repeat = keyboard->queued && keyboard->queue[keyboard->queued - 1] == bit;
        if (!repeat && keyboard->queued < EVO_QUEUED_KEYS)
            keyboard->queue[keyboard->queued++] = bit;
        return true;
    }
    bool digit = key >= EVO_FIRST_DIGIT;
    if (!digit) let_go(keyboard, KEYS[key].opposite);
    for (int other = EVO_FIRST_DIGIT; digit && other < EVO_GAME_KEYS; other++)
        let_go(keyboard, other);
    keyboard->pressed |= bit;
    if (keyboard->timing == EVO_LINGERING && !digit)
        keyboard->held_until[key] = now + KEYS[key].lingers;
    else if (now < keyboard->repeats_until[key])
        keyboard->held_until[key] = now + BRIEF_SECONDS;
    keyboard->repeats_until[key] = now + REPEAT_SECONDS;
    return true;
}

unsigned evo_keyboard_read(evo_keyboard *keyboard, double now) {
    unsigned keys = keyboard->pressed;
    keyboard->pressed = 0;
    for (int i = 0; i < EVO_GAME_KEYS; i++) keys |= keyboard->held_until[i] > now ? 1U << i : 0;
    if (keyboard->queued) {
        keys = keyboard->queue[0];
        memmove(keyboard->queue, keyboard->queue + 1, --keyboard->queued * sizeof keys);
    }
    return keys;
}
