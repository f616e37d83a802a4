/* Sorts genomes into lasting species by their distance from each one's representative. */
#include "master/methods/neat/population.h"

#include "common/maths.h"

#define NO_GROUP UINT32_MAX

/* Past this, a stray joins the nearest group, which bounds the work whatever the threshold. */
static uint32_t most_groups(const neat_settings *settings) {
    return settings->species ? 2 * settings->species - 1 : NEAT_MAX_SPECIES;
}

/* The oldest open group within the threshold of `genome`, or else the nearest. */
static uint32_t search_groups(neat_population *neat, const evo_genome *genome, bool *within) {
    neat_census *census = &neat->census;
    evo_alignment_set(&census->stray, genome);
    uint32_t nearest = NO_GROUP;
    double least = INFINITY;
    for (uint32_t i = 0; i < census->open_count && least >= neat->threshold; i++) {
        double distance = evo_alignment_distance(&census->stray, &census->leaders[census->open[i]],
                                                 &neat->settings->distance);
        if (distance >= least) continue;
        least = distance;
        nearest = census->open[i];
    }
    *within = least < neat->threshold;
    return nearest;
}

static uint32_t place_stray(neat_population *neat, const evo_genome *genome) {
    neat_census *census = &neat->census;
    bool within;
    uint32_t group = search_groups(neat, genome, &within);
    if (within || census->open_count >= most_groups(neat->settings)) return group;
    census->leaders[census->groups] = *genome;
    census->open[census->open_count++] = census->groups;
    return census->groups++;
}

/* A species' offspring try it first, so a rising threshold would never thin the species out. When
 * they are too many, one that is near an older one therefore sends its offspring there. */
static uint32_t reopen(neat_population *neat, uint32_t species) {
    neat_census *census = &neat->census;
    if (census->groups > (uint32_t)neat->settings->species) {
        bool within;
        uint32_t older = search_groups(neat, &census->leaders[species], &within);
        if (within) return older;
    }
    census->open[census->open_count++] = species;
    return species;
}

evo_status evo_neat_take_census(neat_population *neat) {
    neat_census *census = &neat->census;
    EVO_TRY(evo_alignment_reserve(&census->leader, neat->breeder.innovations.count));
    EVO_TRY(evo_alignment_reserve(&census->stray, neat->breeder.innovations.count));
    census->groups = (uint32_t)neat->representatives.count;
    census->open_count = 0;

    size_t next = 0;
    for (uint32_t species = 0; species < census->groups; species++) {
        if (!neat->species[species].offspring) continue;
        census->leaders[species] = evo_genome_at(&neat->representatives, species);
        uint32_t home = reopen(neat, species);
        evo_alignment_set(&census->leader, &census->leaders[home]);
        for (size_t end = next + neat->species[species].offspring; next < end; next++) {
            evo_genome genome = evo_genome_at(&neat->genomes, next);
            double distance =
                evo_alignment_distance(&census->leader, &genome, &neat->settings->distance);
            census->group_of[next] = distance < neat->threshold ? home : NO_GROUP;
        }
    }
    for (size_t i = 0; i < neat->genomes.count; i++) {
        if (i < next && census->group_of[i] != NO_GROUP) continue;
        evo_genome genome = evo_genome_at(&neat->genomes, i);
        census->group_of[i] = place_stray(neat, &genome);
    }
    census->taken = true;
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
    neat_census *census = &neat->census;
    neat_species *species = neat->species;
    for (uint32_t group = 0; group < census->groups; group++) {
        if (group >= neat->representatives.count)
            species[group] = (neat_species){.id = ++neat->species_founded, .best = -INFINITY};
        species[group].size = 0;
    }
    for (size_t i = 0; i < neat->genomes.count; i++) species[census->group_of[i]].size++;

    uint32_t *moved = census->open; /* which has served */
    uint32_t count = 0;
    for (uint32_t group = 0; group < census->groups; group++) {
        moved[group] = count;
        if (species[group].size) species[count++] = species[group];
    }
    for (size_t i = 0; i < neat->genomes.count; i++)
        census->group_of[i] = moved[census->group_of[i]];
    census->taken = false;
    steer_threshold(neat, count);
    return count;
}
