/* Makes NEAT genomes, and keeps their innovation numbers. The method selects the parents.
 *
 * A method opens a factory, and initialises or loads a list of genomes. Each generation it compiles
 * them (genome.h), breeds the next list, and prunes the innovations that no genome has. */
#pragma once

#include "common/neat/alignment.h"
#include "common/neat/innovations.h"
#include "common/neat/settings.h"
#include "common/normaliser.h"
#include "common/state.h"

typedef struct evo_genome_factory {
    const evo_genome_settings *settings;
    const evo_game_spec *spec;
    const evo_normaliser *normaliser; /* of the inputs that genomes get; or NULL */
    evo_genome_form form;
    evo_innovations innovations;

    /* Working space. */
    evo_genome scratch; /* the genome being made; it has room for the largest that is allowed */
    uint16_t *marks;    /* one for each node of `scratch` */
    evo_alignment mate;
} evo_genome_factory;

/* The settings, which are prepared, and the spec outlive the factory. */
evo_status evo_genome_factory_open(evo_genome_factory *factory, const evo_genome_settings *settings,
                                   const evo_game_spec *spec);
void evo_genome_factory_free(evo_genome_factory *factory);

/* Takes on the inputs, outputs and activations of a network, if they fit the game and settings. */
evo_status evo_genome_factory_adopt(evo_genome_factory *factory, const evo_network_header *header);

/* Adds a first generation: minimal genomes, or the `start_from` network and mutants of it. */
evo_status evo_genome_factory_initialise(evo_genome_factory *factory, uint64_t seed, size_t count,
                                         evo_blobs *genomes);
/* Adds a genome that computes the same bits as a graph or a layered network. The factory must be
 * new. */
evo_status evo_genome_factory_import(evo_genome_factory *factory, evo_span agent,
                                     evo_blobs *genomes);

/* Adds a mutated child. It has the structure of `fitter`, and weights from `mate` too, unless that
 * is NULL. */
evo_status evo_genome_factory_breed(evo_genome_factory *factory, const evo_genome *fitter,
                                    const evo_genome *mate, evo_random *random,
                                    evo_blobs *children);

/* Adds to a list of agents a network with the structure of the first genome, and weights averaged
 * over all of them. */
evo_status evo_genome_factory_average(evo_genome_factory *factory, const evo_genome *genomes,
                                      size_t count, evo_blobs *agents);

/* Call after each generation with every list of genomes that is kept (then NULL). Now and then it
 * prunes the innovations and renumbers the lists. */
evo_status evo_genome_factory_prune(evo_genome_factory *factory, uint64_t generation,
                                    evo_blobs *const *lists);

/* Under "method/network" and "method/innovations". Load it before its genomes. */
evo_status evo_genome_factory_save(const evo_genome_factory *factory, evo_state *state);
evo_status evo_genome_factory_load(evo_genome_factory *factory, const evo_state *state);

/* Under `name`, such as "method/genomes". Loading checks everything, and adds to the list. */
evo_status evo_genomes_save(const evo_blobs *genomes, const char *name, evo_state *state);
evo_status evo_genomes_load(evo_genome_factory *factory, const evo_state *state, const char *name,
                            evo_blobs *genomes);
