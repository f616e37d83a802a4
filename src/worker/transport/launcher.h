/* What the environment says of how this process was started. */
#pragma once

#include <stdbool.h>

/* How many processes the launcher says that it started; 0 if it does not say. */
long evo_launcher_size(void);
/* Whether it has given MPI a way to join them. */
bool evo_launcher_connects(void);
/* Whether this process is one of several ranks. One that has only inherited a launcher's variables,
 * from an interactive shell or from a rank, is not. */
bool evo_launcher_started_us(void);
