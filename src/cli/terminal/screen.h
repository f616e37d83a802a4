/* The terminal, taken over for a game. There is only one. */
#pragma once

#include "cli/views/scene.h"

/* Keys that are not characters. */
enum { EVO_NO_PRESS = -1, EVO_PRESS_LEFT = 1000, EVO_PRESS_RIGHT, EVO_PRESS_UP, EVO_PRESS_DOWN };

typedef struct evo_screen {
    struct evo_screen_parts *parts;
} evo_screen;

evo_status evo_screen_open(evo_screen *screen);
/* Gives the terminal back as it was. So does a signal that kills the program. */
void evo_screen_free(evo_screen *screen);

typedef struct evo_captions {
    const char *status, *keys;
    const char *banner; /* across the middle; may be empty */
    const char *legend; /* a game's own keys, three spaces apart, cleaned; may be NULL */
} evo_captions;

evo_status evo_screen_show(evo_screen *screen, const evo_stepper *stepper, bool sensors,
                           evo_captions captions);
/* Waits for a key until `deadline`, on evo_seconds' clock. Letters come in lower case, and a stop
 * signal comes as 'q'. */
int evo_screen_key(evo_screen *screen, double deadline);
