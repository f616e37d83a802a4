/* Sorts genomes into lasting species by their distance from each one's representative. */
#include "master/methods/neat/population.h"

#include "common/maths.h"

#define NO_GROUP UINT32_MAX

/* Past this many, a genome that fits no group joins the nearest group, which bounds the work
 * whatever the threshold. */
static uint32_t most_groups(const neat_settings *settings) {
    return settings->species ? 2 * settings->species - 1 : NEAT_MAX_SPECIES;
}

/* The oldest open group within the threshold of `genome`, or else the nearest. */
static uint32_t search_groups(neat_population *neat, const evo_genome *genome, bool *within) {
    neat_speciation *speciation = &neat->speciation;
    evo_alignment_set(&speciation->aligned_genome, genome);
    uint32_t nearest = NO_GROUP;
    double least = INFINITY;
    for (uint32_t i = 0; i < speciation->open_count && least >= neat->threshold; i++) {
        double distance = evo_alignment_distance(&speciation->aligned_genome,
                                                 &speciation->representatives[speciation->open[i]],
                                                 &neat->settings->distance);
        if (distance >= least) continue;
        least = distance;
        nearest = speciation->open[i];
    }
    *within = least < neat->threshold;
    return nearest;
}

static uint32_t assign_group(neat_population *neat, const evo_genome *genome) {
    neat_speciation *speciation = &neat->speciation;
    bool within;
    uint32_t group = search_groups(neat, genome, &within);
    if (within || speciation->open_count >= most_groups(neat->settings)) return group;
    speciation->representatives[speciation->groups] = *genome;
    speciation->open[speciation->open_count++] = speciation->groups;
    return speciation->groups++;
}

/* Returns the group that a species' offspring try first: its own or, while there are too many
 * species, an older one within the threshold. Without such merging, a rising threshold would never
 * reduce their number. */
static uint32_t reopen(neat_population *neat, uint32_t species) {
    neat_speciation *speciation = &neat->speciation;
    if (speciation->groups > (uint32_t)neat->settings->species) {
        bool within;
        uint32_t older = search_groups(neat, &speciation->representatives[species], &within);
        if (within) return older;
    }
    speciation->open[speciation->open_count++] = species;
    return species;
}

evo_status evo_neat_speciate(neat_population *neat) {
    neat_speciation *speciation = &neat->speciation;
    EVO_TRY(evo_alignment_reserve(&speciation->aligned_representative,
                                  neat->factory.innovations.count));
    EVO_TRY(evo_alignment_reserve(&speciation->aligned_genome, neat->factory.innovations.count));
    speciation->groups = (uint32_t)neat->representatives.count;
    speciation->open_count = 0;

    size_t next = 0;
    for (uint32_t species = 0; species < speciation->groups; species++) {
        if (!neat->species[species].offspring) continue;
        speciation->representatives[species] = evo_genome_at(&neat->representatives, species);
        uint32_t group = reopen(neat, species);
        evo_alignment_set(&speciation->aligned_representative, &speciation->representatives[group]);
        for (size_t end = next + neat->species[species].offspring; next < end; next++) {
            evo_genome genome = evo_genome_at(&neat->genomes, next);
            double distance = evo_alignment_distance(&speciation->aligned_representative, &genome,
                                                     &neat->settings->distance);
            speciation->group_of[next] = distance < neat->threshold ? group : NO_GROUP;
        }
    }
    for (size_t i = 0; i < neat->genomes.count; i++) {
        if (i < next && speciation->group_of[i] != NO_GROUP) continue;
        evo_genome genome = evo_genome_at(&neat->genomes, i);
        speciation->group_of[i] = assign_group(neat, &genome);
    }
    speciation->done = true;
    return EVO_OK;
}

static void steer_threshold(neat_population *neat, uint32_t count) {
    static const double GAIN = 0.1, LEAST = 1e-4, MOST = 1e9;
    double target = EVO_MIN(neat->settings->species, neat->settings->population);
    if (target == 0) return;
    double surplus = evo_clamp(count / target - 1, -1, 1);
    neat->threshold = evo_clamp(neat->threshold * (1 + GAIN * surplus), LEAST, MOST);
}

uint32_t evo_neat_settle_species(neat_population *neat) {
    neat_speciation *speciation = &neat->speciation;
    neat_species *species = neat->species;
    for (uint32_t group = 0; group < speciation->groups; group++) {
        if (group >= neat->representatives.count)
            species[group] = (neat_species){.id = ++neat->species_founded, .best = -INFINITY};
        species[group].size = 0;
    }
    for (size_t i = 0; i < neat->genomes.count; i++) species[speciation->group_of[i]].size++;

    uint32_t *moved = speciation->open; /* reused, as it is no longer needed */
    uint32_t count = 0;
    for (uint32_t group = 0; group < speciation->groups; group++) {
        moved[group] = count;
        if (species[group].size) species[count++] = species[group];
    }
    for (size_t i = 0; i < neat->genomes.count; i++)
        speciation->group_of[i] = moved[speciation->group_of[i]];
    speciation->done = false;
    steer_threshold(neat, count);
    return count;
}
