/* Changes to a factory's scratch genome. */
#pragma once

#include "common/neat/factory.h"

float evo_new_weight(const evo_genome_settings *settings, evo_random *random);

/* Adds a link between two positions. The genome must lack it, and have room. */
evo_status evo_genome_factory_link(evo_genome_factory *factory, uint32_t from, uint32_t to,
                                   float weight);

/* Makes each kind of mutation with its chance. None exceeds a cap, leaves an orphan node or, unless
 * the genome is recurrent, makes a link that leads backward. */
evo_status evo_genome_factory_mutate(evo_genome_factory *factory, evo_random *random);
