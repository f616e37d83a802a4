/* Changes to a breeder's draft. */
#pragma once

#include "common/neat/breeder.h"

float evo_new_weight(const evo_genome_settings *settings, evo_random *random);

/* Adds a link between two places. The draft must lack it, and have room. */
evo_status evo_draft_link(evo_breeder *breeder, uint32_t from, uint32_t to, float weight);

/* Makes each kind of mutation with its chance. None exceeds a cap, leaves an orphan node or, unless
 * the genome is recurrent, makes a link that leads backward. */
evo_status evo_draft_mutate(evo_breeder *breeder, evo_random *random);
