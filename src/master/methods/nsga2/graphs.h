/* NSGA-II's population as NEAT genomes. Crowding keeps it diverse, so it needs no species. */
#pragma once

#include "common/neat/factory.h"
#include "common/search/survival.h"
#include "master/methods/shared/method.h"

/* A zeroed one may be freed. */
typedef struct evo_graphs {
    uint64_t seed;
    double crossover_rate;
    evo_genome_factory factory;
    evo_survival survival;
    evo_blobs pool; /* the survivors, then the coming generation's children */
    evo_blobs next;
} evo_graphs;

evo_status evo_graphs_create(evo_graphs *graphs, const evo_genome_settings *settings,
                             size_t population, double crossover_rate,
                             const evo_method_context *context, const evo_state *saved);
void evo_graphs_free(evo_graphs *graphs);

/* Adds the network of a genome in the pool. */
evo_status evo_graphs_add(const evo_graphs *graphs, size_t index, evo_blobs *agents);
evo_status evo_graphs_ask(const evo_graphs *graphs, evo_blobs *candidates);
evo_status evo_graphs_tell(evo_graphs *graphs, uint64_t generation, const double *objectives);
evo_status evo_graphs_save(const evo_graphs *graphs, evo_state *state);
