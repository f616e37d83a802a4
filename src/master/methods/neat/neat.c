/* NEAT (Stanley and Miikkulainen 2002) evolves a network's structure along with its weights. */
#include "master/methods/neat/population.h"
#include "master/methods/shared/method.h"

#include <inttypes.h>
#include <stdio.h>

static const evo_setting DISTANCE_SETTINGS[] = {
    EVO_REAL(evo_distance_factors, excess_factor, 1, 0, 1000,
             "c1: how much excess genes add to the distance between genomes"),
    EVO_REAL(evo_distance_factors, disjoint_factor, 1, 0, 1000, "c2: the same for disjoint genes"),
    EVO_REAL(evo_distance_factors, weight_factor, 0.4, 0, 1000,
             "c3: the same for the mean difference in weight"),
    {0},
};

static const evo_setting SETTINGS[] = {
    EVO_INT(neat_settings, population, 150, 2, EVO_MAX_POPULATION, "genomes in a generation"),
    EVO_INT(neat_settings, species, 8, 0, NEAT_MAX_SPECIES / 2.0,
            "how many species the threshold steers toward; 0 keeps it fixed"),
    EVO_REAL(neat_settings, threshold, 0.6, 0, 1e9,
             "the distance within which a genome joins a species, at the start"),
    EVO_INCLUDE(neat_settings, distance, DISTANCE_SETTINGS),
    EVO_INT(neat_settings, pressure, 2, 0, 32,
            "how strongly better species are favoured with offspring; 0 treats all alike"),
    EVO_INT(neat_settings, stagnation, 20, 0, 1e9,
            "generations without a new best that end a species, but for the best two; 0 for never"),
    EVO_INT(neat_settings, elites, 1, 0, EVO_MAX_POPULATION,
            "each species' best genomes that pass on unchanged, up to half of its offspring"),
    EVO_REAL(neat_settings, parents, 0.25, 0, 1, "the best share of a species that may breed"),
    EVO_INT(neat_settings, tournament, 2, 1, 1000, "how many of those compete to be a parent"),
    EVO_REAL(neat_settings, crossover, 0.75, 0, 1, "the chance that a child has two parents"),
    EVO_REAL(neat_settings, interspecies, 0.001, 0, 1,
             "the chance that the second is from any species"),
    EVO_INCLUDE(neat_settings, genome, EVO_GENOME_SETTINGS),
    {0},
};

#define SELECTION "species", "pressure", "parents"

static evo_status neat_choose(evo_chooser *chooser) {
    double sigma = evo_usual_sigma(chooser->spec);
    if (EVO_IS_GIVEN(chooser, "sigma", "initial_sigma", SELECTION)) return EVO_OK;
    EVO_TRY(evo_choose_number(chooser, "sigma", sigma));
    EVO_TRY(evo_choose_number(chooser, "initial_sigma", 2 * sigma));
    if (!chooser->slow) return EVO_OK;
    /* Too few genomes for many species. */
    EVO_TRY(evo_choose_number(chooser, "population", 50));
    EVO_TRY(evo_choose_number(chooser, "species", 2));
    EVO_TRY(evo_choose_number(chooser, "pressure", 4));
    return evo_choose_number(chooser, "parents", 0.15);
}

static const char *const CHOSEN[] = {"population", "sigma", "initial_sigma", SELECTION, NULL};

static evo_status neat_prepare(void *values, const evo_game_spec *spec) {
    neat_settings *settings = values;
    return evo_genome_settings_prepare(&settings->genome, spec, settings->population);
}

static evo_status allocate(neat_population *neat) {
    /* The last generation's species, and as many new ones. */
    size_t groups = 2 * (size_t)NEAT_MAX_SPECIES, population = neat->settings->population;
    EVO_TRY(EVO_NEW(neat->species, groups));
    EVO_TRY(EVO_NEW(neat->speciation.group_of, population));
    EVO_TRY(EVO_NEW(neat->speciation.representatives, groups));
    EVO_TRY(EVO_NEW(neat->speciation.open, groups));
    EVO_TRY(EVO_NEW(neat->reproduction.places, population));
    EVO_TRY(EVO_NEW(neat->reproduction.starts, groups));
    EVO_TRY(EVO_NEW(neat->reproduction.parents, groups));
    EVO_TRY(EVO_NEW(neat->reproduction.shared_fitness, groups));
    return evo_ranking_reserve(&neat->reproduction.ranking, population);
}

static void neat_destroy(void *self) {
    neat_population *neat = self;
    if (!neat) return;
    evo_genome_factory_free(&neat->factory);
    evo_blobs_free(&neat->genomes);
    evo_blobs_free(&neat->representatives);
    evo_blobs_free(&neat->children);
    evo_blobs_free(&neat->nominee);
    free(neat->species);
    free(neat->speciation.group_of);
    free(neat->speciation.representatives);
    free(neat->speciation.open);
    evo_alignment_free(&neat->speciation.aligned_representative);
    evo_alignment_free(&neat->speciation.aligned_genome);
    free(neat->reproduction.places);
    free(neat->reproduction.starts);
    free(neat->reproduction.parents);
    free(neat->reproduction.shared_fitness);
    evo_ranking_free(&neat->reproduction.ranking);
    free(neat);
}

/* "3:40 7:25": the ids and sizes of as many species as fit, the oldest first. */
static void describe_species(neat_population *neat) {
    enum { LONGEST_ENTRY = 33 };
    char *text = neat->species_sizes;
    const char *full = text + sizeof neat->species_sizes - LONGEST_ENTRY;
    for (size_t s = 0; s < neat->representatives.count && text < full; s++)
        text += snprintf(text, LONGEST_ENTRY, "%s%" PRIu64 ":%" PRIu32, s ? " " : "",
                         neat->species[s].id, neat->species[s].size);
}

static evo_status neat_create(const evo_method_context *context, const evo_state *saved,
                              void **self) {
    neat_population *neat;
    EVO_TRY(EVO_NEW(neat, 1));
    *self = neat;
    const neat_settings *settings = neat->settings = context->settings;
    neat->seed = context->seed;
    neat->threshold = settings->threshold;
    EVO_TRY(allocate(neat));
    EVO_TRY(evo_genome_factory_open(&neat->factory, &settings->genome, context->spec));
    neat->factory.normaliser = context->normaliser;
    if (!saved)
        return evo_genome_factory_initialise(&neat->factory, neat->seed, settings->population,
                                             &neat->genomes);
    EVO_TRY(evo_neat_load(neat, saved));
    describe_species(neat);
    return EVO_OK;
}

static evo_status neat_ask(void *self, uint64_t generation, evo_blobs *candidates) {
    (void)generation;
    const neat_population *neat = self;
    for (size_t i = 0; i < neat->genomes.count; i++) {
        evo_genome genome = evo_genome_at(&neat->genomes, i);
        EVO_TRY(evo_genome_compile(&neat->factory.form, &genome, candidates));
    }
    return EVO_OK;
}

static evo_status neat_meanwhile(void *self, uint64_t generation) {
    (void)generation;
    return evo_neat_speciate(self);
}

static evo_status neat_tell(void *self, uint64_t generation, const evo_results *results) {
    neat_population *neat = self;
    if (!neat->speciation.done) EVO_TRY(evo_neat_speciate(neat));
    EVO_TRY(evo_neat_reproduce(neat, generation, results->fitness));
    describe_species(neat);
    return EVO_OK;
}

static evo_status neat_nominate(void *self, evo_blobs *nominees) {
    const evo_blobs *nominee = &((const neat_population *)self)->nominee;
    return nominee->count ? evo_blobs_add(nominees, evo_blobs_at(nominee, 0)) : EVO_OK;
}

static evo_status neat_save(const void *self, evo_state *state) {
    return evo_neat_save(self, state);
}

static int neat_measure(const void *self, evo_measure measures[EVO_MAX_MEASURES]) {
    const neat_population *neat = self;
    uint64_t nodes = 0, links = 0;
    for (size_t i = 0; i < neat->genomes.count; i++) {
        evo_genome genome = evo_genome_at(&neat->genomes, i);
        nodes += genome.hidden;
        links += genome.links;
    }
    double count = (double)neat->genomes.count;
    measures[0] = (evo_measure){"species", (double)neat->representatives.count, NULL};
    measures[1] = (evo_measure){"nodes", (double)nodes / count, NULL};
    measures[2] = (evo_measure){"links", (double)links / count, NULL};
    measures[3] = (evo_measure){"species_sizes", 0, neat->species_sizes};
    return 4;
}

static evo_status neat_forget_scores(void *self) {
    neat_population *neat = self;
    for (size_t s = 0; s < neat->representatives.count; s++) {
        neat->species[s].best = -INFINITY;
        neat->species[s].stagnant = 0;
    }
    return EVO_OK;
}

const evo_method evo_method_neat = {
    .name = "neat",
    .summary = "evolves a network's structure and weights, in species; feed-forward or recurrent",
    .settings = SETTINGS,
    .settings_size = sizeof(neat_settings),
    .choose = neat_choose,
    .chosen = CHOSEN,
    .prepare = neat_prepare,
    .create = neat_create,
    .destroy = neat_destroy,
    .ask = neat_ask,
    .meanwhile = neat_meanwhile,
    .tell = neat_tell,
    .nominate = neat_nominate,
    .save = neat_save,
    .forget_scores = neat_forget_scores,
    .measure = neat_measure,
};
