/* A NEAT population for a made-up game. */
#pragma once

#include "check.h"
#include "master/methods/neat/population.h"
#include "master/methods/shared/method.h"

enum { INPUTS = 4, OUTPUTS = 2, MOST_GENOMES = 256, MOST_NODES = 128 };

typedef struct fixture {
    const evo_method *method;
    evo_game_spec spec;
    neat_settings settings;
    neat_population *neat;
    uint64_t generation;
    double fitness[MOST_GENOMES];
} fixture;

/* `changes` is a JSON object of settings. With `saved`, the population continues from it. */
evo_status fixture_open(fixture *f, const char *changes, const evo_state *saved);
void fixture_free(fixture *f);

/* Mutation rates at which a few generations make tangled genomes. */
#define HIGH_RATES                                                                                 \
    "\"add_node\": 0.6, \"add_link\": 0.9, \"toggle\": 0.3, \"delete_link\": 0.002, "              \
    "\"delete_node\": 0.005, \"interspecies\": 0.5, \"max_hidden\": 40"

/* One generation with f->fitness. */
void fixture_step(fixture *f);
/* Generations with random fitness. */
void fixture_drift(fixture *f, int generations);

bool same_blob(evo_span a, evo_span b);
