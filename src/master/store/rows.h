/* Files that grow by rows, each of which starts with its generation. */
#pragma once

#include "common/error.h"

#include <stdint.h>

/* Cuts off the rows after `generation`, and whatever a crash left of one. A missing or empty file
 * is started with `header`, which is one line or empty. */
evo_status evo_rows_rewind(const char *path, uint64_t generation, const char *header);
