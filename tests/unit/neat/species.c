#include "neat/fixture.h"

#include <math.h>

static bool is_among(const evo_blobs *genomes, evo_span genome) {
    for (size_t i = 0; i < genomes->count; i++)
        if (same_blob(evo_blobs_at(genomes, i), genome)) return true;
    return false;
}

/* The first of the highest fitness is among the next generation's networks, bit for bit. */
static void step_and_assert_best_survives(fixture *f, size_t best) {
    EVO_AUTO(evo_blobs) before = {0}, after = {0};
    assert_ok(f->method->ask(f->neat, f->generation, &before));
    fixture_step(f);
    assert_ok(f->method->ask(f->neat, f->generation, &after));
    cr_assert(is_among(&after, evo_blobs_at(&before, best)), "generation %d", (int)f->generation);
}

static void assert_best_survives(const char *changes) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, changes, NULL));
    evo_random random = {1};
    for (int generation = 0; generation < 100; generation++) {
        /* Fitness only falls, so every species stagnates. */
        for (int i = 0; i < f.settings.population; i++)
            f.fitness[i] = evo_uniform(&random) - 3 * generation;
        size_t best = evo_below(&random, f.settings.population);
        f.fitness[best] += 1;
        step_and_assert_best_survives(&f, best);
    }
}

Test(neat_species, the_best_genome_outlives_mutation_and_stagnation) {
    assert_best_survives("{" HIGH_RATES ", \"mutate_weights\": 1, \"stagnation\": 1}");
    assert_best_survives("{\"mutate_weights\": 1, \"species\": 0, \"threshold\": 0}");
    assert_best_survives("{\"mutate_weights\": 1, \"population\": 2}");
}

Test(neat_species, each_species_keeps_its_elites) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(
        &f, "{\"species\": 1, \"elites\": 5, \"mutate_weights\": 1, \"perturb\": 1}", NULL));
    EVO_AUTO(evo_blobs) parents = {0};
    for (int i = 0; i < f.settings.population; i++) {
        f.fitness[i] = -i;
        assert_ok(evo_blobs_add(&parents, evo_blobs_at(&f.neat->genomes, i)));
    }
    fixture_step(&f);
    for (size_t i = 0; i < parents.count; i++)
        cr_assert_eq(is_among(&f.neat->genomes, evo_blobs_at(&parents, i)), i < 5);
}

Test(neat_species, the_size_is_exact_when_every_genome_is_a_species) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, "{\"species\": 0, \"threshold\": 0, \"population\": 101}", NULL));
    for (int generation = 0; generation < 40; generation++) {
        fixture_drift(&f, 1);
        cr_assert_eq(f.neat->representatives.count, 101);
    }
    cr_assert_lt(strlen(f.neat->species_sizes), sizeof f.neat->species_sizes);
}

Test(neat_species, the_threshold_steers_to_the_target_from_either_side) {
    const char *const changes[] = {
        "{\"population\": 256, \"species\": 12, \"threshold\": 0}",
        "{\"population\": 256, \"species\": 12, \"threshold\": 100}",
    };
    for (size_t n = 0; n < EVO_COUNT(changes); n++) {
        EVO_AUTO(fixture) f;
        assert_ok(fixture_open(&f, changes[n], NULL));
        fixture_drift(&f, 200);
        double mean = 0;
        for (int generation = 0; generation < 100; generation++) {
            fixture_drift(&f, 1);
            mean += (double)f.neat->representatives.count / 100;
        }
        cr_assert_float_eq(mean, 12, 1.5, "%g", mean);
    }
}

/* Ten initial genomes, each a species whose members are its exact copies. */
static void open_clones(fixture *f, const char *changes) {
    assert_ok(fixture_open(f, changes, NULL));
    f->settings.species = 0;
    f->neat->threshold = 1e-6;
    evo_genome_settings *genome = &f->settings.genome;
    genome->mutate_weights = genome->add_link = genome->add_node = genome->toggle = 0;
    genome->delete_link = f->settings.crossover = 0;
    for (size_t i = 10; i < f->neat->genomes.count; i++) {
        evo_span model = evo_blobs_at(&f->neat->genomes, i < 20 ? i - 10 : 0);
        memcpy((void *)evo_blobs_at(&f->neat->genomes, i).data, model.data, model.size);
    }
}

Test(neat_species, fitness_is_shared_so_numbers_alone_win_nothing) {
    EVO_AUTO(fixture) f;
    open_clones(&f, "{\"population\": 101}");
    fixture_step(&f);
    cr_assert_str_eq(f.neat->species_sizes, "1:83 2:2 3:2 4:2 5:2 6:2 7:2 8:2 9:2 10:2");
    for (int s = 0; s < 10; s++) cr_assert_eq(f.neat->species[s].offspring, s ? 10 : 11);
    fixture_step(&f);
    cr_assert_str_eq(f.neat->species_sizes, "1:11 2:10 3:10 4:10 5:10 6:10 7:10 8:10 9:10 10:10");
}

Test(neat_species, better_species_get_more_offspring_even_below_zero) {
    EVO_AUTO(fixture) f;
    open_clones(&f, "{\"population\": 101}");
    fixture_step(&f);
    for (int i = 0; i < 101; i++) f.fitness[i] = -1000 + floor(EVO_MAX(i - 1, 0) / 10.0);
    fixture_step(&f);
    const neat_species *species = f.neat->species;
    cr_assert(species[9].offspring > species[6].offspring &&
              species[6].offspring > species[1].offspring);
}

Test(neat_species, stagnation_ends_all_species_but_the_best_two) {
    EVO_AUTO(fixture) f;
    open_clones(&f, "{\"population\": 101, \"stagnation\": 5}");
    for (int generation = 0; generation < 1000; generation++) {
        fixture_step(&f);
        cr_assert_eq(f.neat->representatives.count, generation <= 5 ? 10 : 2);
    }
}

Test(neat_species, what_is_not_finite_never_breeds_while_its_species_has_better) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f,
                           "{\"species\": 1, \"parents\": 1, \"mutate_weights\": 0, \"toggle\": 0, "
                           "\"add_link\": 0, \"add_node\": 0, \"delete_link\": 0}",
                           NULL));
    for (int i = 0; i < f.settings.population; i++) f.fitness[i] = i % 2 ? NAN : INFINITY;
    f.fitness[17] = -1e300;
    step_and_assert_best_survives(&f, 17);
    for (size_t i = 0; i < f.neat->genomes.count; i++)
        cr_assert(same_blob(evo_blobs_at(&f.neat->genomes, i), evo_blobs_at(&f.neat->genomes, 0)));
}

Test(neat_species, the_nominee_is_the_mean_of_the_best_species_parents) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, "{\"species\": 1, \"parents\": 0.1}", NULL));
    double mean[(1 + INPUTS) * OUTPUTS] = {0};
    for (int i = 0; i < 6; i++) {
        f.fitness[7 * i] = 1 + i;
        for (size_t n = 0; n < EVO_COUNT(mean); n++)
            mean[n] += evo_genome_at(&f.neat->genomes, 7 * i).genes[n].link.weight / 6.0;
    }
    fixture_step(&f);
    EVO_AUTO(evo_blobs) nominees = {0};
    assert_ok(f.method->nominate(f.neat, &nominees));
    evo_network network;
    assert_ok(evo_network_read(evo_blobs_at(&nominees, 0), &network));
    for (size_t n = 0; n < EVO_COUNT(mean); n++)
        cr_assert_float_eq(network.links[n].weight, mean[n], 1e-6);
}
