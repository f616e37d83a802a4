#include "common/heartbeat.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

void evo_show_life(double now) {
    static _Thread_local double due;
    if (now < due) return;
    due = now + 1;
    const char *file = getenv("EVOCADE_HEARTBEAT");
    if (file) utimensat(AT_FDCWD, file, NULL, 0);
}
