/* Shares the next generation out among the species, and breeds it. Only the order of the fitness
 * values counts, so neither their sign nor their scale nor an outlier can skew the shares. */
#include "master/methods/neat/population.h"

#include <math.h>

/* Stagnation spares the species of the best genomes. */
enum { SPARED_SPECIES = 2 };
enum { MOST_AVERAGED = 64 };

/* The end of the run of equal fitness that starts at `place`. */
static size_t end_of_tie(const evo_ranking *ranking, const double *fitness, size_t place) {
    if (place >= ranking->finite) return ranking->count;
    size_t end = place + 1;
    while (end < ranking->finite && fitness[ranking->order[end]] == fitness[ranking->order[place]])
        end++;
    return end;
}

static double raise_to(double base, int exponent) {
    double power = 1;
    for (; exponent; exponent /= 2, base *= base)
        if (exponent % 2) power *= base;
    return power;
}

/* Lists each species' places, and sums its members' rank fitness: the share of the population that
 * each one beats, to the power of the pressure. Dividing by the size is NEAT's fitness sharing. */
static void gather_members(neat_population *neat, uint32_t count, const double *fitness) {
    neat_reproduction *reproduction = &neat->reproduction;
    const evo_ranking *ranking = &reproduction->ranking;
    for (uint32_t s = 0, start = 0; s < count; start += neat->species[s++].size) {
        reproduction->starts[s] = start;
        reproduction->parents[s] = 0;
        reproduction->shared_fitness[s] = 0;
    }
    for (size_t place = 0; place < ranking->count;) {
        size_t end = end_of_tie(ranking, fitness, place);
        double beaten = 1 - (double)(place + end) / (double)(2 * ranking->count);
        double rank_fitness = raise_to(beaten, neat->settings->pressure);
        for (; place < end; place++) {
            uint32_t s = neat->speciation.group_of[ranking->order[place]];
            reproduction->places[reproduction->starts[s]++] = (uint32_t)place;
            reproduction->parents[s] += place < ranking->finite;
            reproduction->shared_fitness[s] += rank_fitness;
        }
    }
    for (uint32_t s = 0; s < count; s++) {
        uint32_t size = neat->species[s].size;
        uint32_t allowed = (uint32_t)ceil(neat->settings->parents * size);
        reproduction->starts[s] -= size;
        reproduction->parents[s] = EVO_MAX(EVO_MIN(reproduction->parents[s], allowed), 1);
        reproduction->shared_fitness[s] /= size;
    }
}

/* The place of a species' member, by its rank within the species. */
static uint32_t place_of(const neat_population *neat, uint32_t species, uint32_t rank) {
    return neat->reproduction.places[neat->reproduction.starts[species] + rank];
}

static evo_genome genome_at_place(const neat_population *neat, uint32_t place) {
    return evo_genome_at(&neat->genomes, neat->reproduction.ranking.order[place]);
}

static bool is_spared(const neat_population *neat, uint32_t count, uint32_t species) {
    uint32_t better = 0;
    for (uint32_t s = 0; s < count && better < SPARED_SPECIES; s++)
        better += place_of(neat, s, 0) < place_of(neat, species, 0);
    return better < SPARED_SPECIES;
}

static void drop_stagnant(neat_population *neat, uint32_t count, const double *fitness) {
    uint32_t limit = neat->settings->stagnation;
    for (uint32_t s = 0; s < count; s++) {
        neat_species *species = &neat->species[s];
        double best = fitness[neat->reproduction.ranking.order[place_of(neat, s, 0)]];
        bool rose = isfinite(best) && best > species->best;
        if (rose) species->best = best;
        species->stagnant = rose ? 0 : species->stagnant + 1;
        if (limit && species->stagnant >= limit && !is_spared(neat, count, s))
            neat->reproduction.shared_fitness[s] = 0;
    }
}

/* The best genome's species has one child for certain. Rounding the running sum of the shares
 * makes the total exact, and a random offset makes the rounding fair. */
static void apportion(neat_population *neat, uint32_t count, evo_random *random) {
    const double *shared_fitness = neat->reproduction.shared_fitness;
    uint32_t to_give = neat->settings->population - 1, given = 0;
    double total = 0, sum = 0, offset = evo_uniform(random);
    for (uint32_t s = 0; s < count; s++) total += shared_fitness[s];
    for (uint32_t s = 0; s < count; s++) {
        sum += shared_fitness[s];
        uint32_t reached = EVO_MIN((uint32_t)(sum / total * to_give + offset), to_give);
        neat->species[s].offspring = reached - given + (place_of(neat, s, 0) == 0);
        given = reached;
    }
}

static uint32_t choose_parent(const neat_population *neat, uint32_t species, evo_random *random) {
    uint32_t parents = neat->reproduction.parents[species];
    return place_of(neat, species, evo_tournament(parents, neat->settings->tournament, random));
}

static evo_status breed_child(neat_population *neat, uint32_t count, uint32_t species,
                              evo_random *random) {
    uint32_t one = choose_parent(neat, species, random), other = one;
    if (evo_chance(random, neat->settings->crossover)) {
        if (evo_chance(random, neat->settings->interspecies)) species = evo_below(random, count);
        other = choose_parent(neat, species, random);
    }
    evo_genome fitter = genome_at_place(neat, EVO_MIN(one, other));
    evo_genome mate = genome_at_place(neat, EVO_MAX(one, other));
    return evo_genome_factory_breed(&neat->factory, &fitter, one == other ? NULL : &mate, random,
                                    &neat->children);
}

/* Elites are at most half of a species' offspring, or small species would not evolve; but the best
 * genome of all is always kept. */
static uint32_t count_elites(const neat_population *neat, uint32_t s) {
    const neat_species *species = &neat->species[s];
    uint32_t room = EVO_MAX(species->offspring / 2, place_of(neat, s, 0) == 0);
    return EVO_MIN(EVO_MIN(room, species->size), (uint32_t)neat->settings->elites);
}

static evo_status breed_species(neat_population *neat, uint32_t count, uint32_t s,
                                uint64_t offspring_key) {
    uint32_t elites = count_elites(neat, s);
    for (uint32_t rank = 0; rank < elites; rank++) {
        evo_genome elite = genome_at_place(neat, place_of(neat, s, rank));
        EVO_TRY(evo_genome_add(&neat->children, &elite));
    }
    evo_random random = {evo_subkey(offspring_key, s)};
    for (uint32_t child = elites; child < neat->species[s].offspring; child++)
        EVO_TRY(breed_child(neat, count, s, &random));
    return EVO_OK;
}

/* Averaging cancels the mutations that noise let through, so under noisy fitness the result tends
 * to beat every one of the parents. */
static evo_status average_best_parents(neat_population *neat) {
    uint32_t s = neat->speciation.group_of[neat->reproduction.ranking.order[0]];
    uint32_t count = EVO_MIN(neat->reproduction.parents[s], MOST_AVERAGED);
    evo_genome parents[MOST_AVERAGED];
    for (uint32_t rank = 0; rank < count; rank++)
        parents[rank] = genome_at_place(neat, place_of(neat, s, rank));
    evo_blobs_clear(&neat->nominee);
    return count > 1 ? evo_genome_factory_average(&neat->factory, parents, count, &neat->nominee)
                     : EVO_OK;
}

evo_status evo_neat_reproduce(neat_population *neat, uint64_t generation, const double *fitness) {
    uint32_t count = evo_neat_settle_species(neat);
    evo_rank(&neat->reproduction.ranking, fitness, neat->genomes.count);
    gather_members(neat, count, fitness);
    drop_stagnant(neat, count, fitness);
    evo_random random = evo_stream(neat->seed, EVO_BREEDING, generation, 0);
    apportion(neat, count, &random);
    EVO_TRY(average_best_parents(neat));

    evo_blobs_clear(&neat->children);
    evo_blobs_clear(&neat->representatives);
    uint64_t offspring_key = evo_bits(&random);
    for (uint32_t s = 0; s < count; s++) {
        evo_genome best = genome_at_place(neat, place_of(neat, s, 0));
        EVO_TRY(evo_genome_add(&neat->representatives, &best));
        EVO_TRY(breed_species(neat, count, s, offspring_key));
    }
    evo_blobs parents = neat->genomes;
    neat->genomes = neat->children;
    neat->children = parents;
    return evo_genome_factory_prune(&neat->factory, generation,
                                    (evo_blobs *[]){&neat->genomes, &neat->representatives, NULL});
}
