/* Takes the place of screen_ncurses.c in a build without ncurses. */
#include "cli/terminal/screen.h"

evo_status evo_screen_open(evo_screen *screen) {
    (void)screen;
    return evo_fail(
        EVO_FAILED,
        "this build has no ncurses; install it and build again, or use `watch --svg` or `report`");
}

void evo_screen_free(evo_screen *screen) { (void)screen; }

evo_status evo_screen_show(evo_screen *screen, const evo_stepper *stepper, bool sensors,
                           evo_captions captions) {
    (void)stepper, (void)sensors, (void)captions;
    return evo_screen_open(screen);
}

int evo_screen_key(evo_screen *screen, double deadline) {
    (void)screen, (void)deadline;
    return 'q';
}
