/* What the parts of NEAT share. */
#pragma once

#include "common/neat/factory.h"
#include "common/search/selection.h"

enum { NEAT_MAX_SPECIES = 2000 };

typedef struct neat_settings {
    int population;
    int species;
    double threshold;
    evo_distance_factors distance;
    int pressure, stagnation, elites;
    double parents;
    int tournament;
    double crossover, interspecies;
    evo_genome_settings genome;
} neat_settings;

typedef struct neat_species {
    uint64_t id;
    uint32_t size;      /* in the generation last played */
    uint32_t offspring; /* in the one to play; with none, the species is extinct */
    uint32_t stagnant;  /* generations since `best` rose */
    double best;
} neat_species;

/* The species of the generation being played. A group is a provisional species: groups become the
 * species once the fitness is known, so that an unfinished generation changes no saved state. */
typedef struct neat_speciation {
    uint32_t *group_of;          /* [population] */
    uint32_t groups;             /* the last generation's species, then the new ones */
    evo_genome *representatives; /* [groups], what each one's members are near to */
    uint32_t *open;              /* [open_count], the groups that take members */
    uint32_t open_count;
    evo_alignment aligned_representative, aligned_genome;
    bool done;
} neat_speciation;

/* Working space for reproduction. */
typedef struct neat_reproduction {
    evo_ranking ranking;
    uint32_t *places;  /* [population], in the ranking; each species' together, the best first */
    uint32_t *starts;  /* [species], where its places start */
    uint32_t *parents; /* [species], how many of them may breed */
    double *shared_fitness; /* [species] */
} neat_reproduction;

typedef struct neat_population {
    const neat_settings *settings;
    uint64_t seed;

    evo_genome_factory factory;
    evo_blobs genomes;     /* each species' offspring together, in the species' order */
    neat_species *species; /* [representatives.count], the oldest first */
    evo_blobs representatives;
    uint64_t species_founded;
    double threshold;

    neat_speciation speciation;
    neat_reproduction reproduction;
    evo_blobs children;
    evo_blobs nominee; /* the latest average of the best species' parents, if it has several */
    char species_sizes[512];
} neat_population;

/* Sorts the genomes into groups. It changes only `speciation`. */
evo_status evo_neat_speciate(neat_population *neat);
/* Makes the groups that have members the species, and steers the threshold. Returns how many. */
uint32_t evo_neat_settle_species(neat_population *neat);
/* Replaces the genomes, which must have been sorted into groups, by the next generation. */
evo_status evo_neat_reproduce(neat_population *neat, uint64_t generation, const double *fitness);

evo_status evo_neat_save(const neat_population *neat, evo_state *state);
evo_status evo_neat_load(neat_population *neat, const evo_state *state);
