/* A job script takes a file that goes stale for a sign that rank 0 has hung. */
#pragma once

/* Touches the file that EVOCADE_HEARTBEAT names, at most once a second. `now` is evo_seconds(). */
void evo_show_life(double now);
