/* Neither compiler vectorises a switch, so each is rewritten as comparisons and gotos. */
#pragma once

#include "common/bytes.h"

/* Appends the preprocessed C `source` to `rewritten`, with the same meaning and lines. If a switch
 * has a form that it does not know, such as a range of cases, it appends the source as it is. */
evo_status evo_rewrite_switches(const char *source, evo_bytes *rewritten);
