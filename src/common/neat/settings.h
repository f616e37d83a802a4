/* How NEAT genomes start and vary, for any method that breeds them. */
#pragma once

#include "common/game_spec.h"
#include "common/settings.h"

typedef struct evo_genome_settings {
    int activation;
    bool recurrent;
    evo_setting_text start_from;
    double initial_links, initial_sigma;
    double mutate_weights, perturb, sigma, reset, max_weight;
    double add_link, add_node, toggle, delete_link, delete_node;
    double blend;
    int max_hidden, max_links;
} evo_genome_settings;

extern const evo_setting EVO_GENOME_SETTINGS[];

/* Settles max_links, and refuses a first generation that is over it or too large for memory. */
evo_status evo_genome_settings_prepare(evo_genome_settings *settings, const evo_game_spec *spec,
                                       size_t population);

/* How many of the inputs each output of a minimal genome is linked to, besides the bias. */
static inline uint32_t evo_initial_inputs(const evo_genome_settings *settings, uint32_t inputs) {
    return (uint32_t)(settings->initial_links * inputs + 0.5);
}

/* Refuses a population of genomes that would not fit in memory. */
evo_status evo_genomes_check_size(size_t population, size_t links);
