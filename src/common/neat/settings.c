#include "common/neat/settings.h"

enum { ROOM_TO_GROW = 2000, MAX_POPULATION_LINKS = 500000000 };

#define RATE(field, usual, help) EVO_REAL(evo_genome_settings, field, usual, 0, 1, help)

const evo_setting EVO_GENOME_SETTINGS[] = {
    EVO_CHOICE(evo_genome_settings, activation, EVO_TANH, EVO_ACTIVATIONS, "of the hidden nodes"),
    EVO_BOOL(evo_genome_settings, recurrent, false,
             "allow links that carry the previous step's value, which give a network a memory"),
    EVO_PATH(evo_genome_settings, start_from,
             "an exported network or a run's folder, to start from in place of minimal genomes; "
             "it keeps its own activations"),
    RATE(initial_links, 1, "the share of the inputs that each output is linked to at the start"),
    EVO_REAL(evo_genome_settings, initial_sigma, 1, 0, 1e6,
             "the standard deviation of a new or reset weight"),
    RATE(mutate_weights, 0.9, "the chance that a child's weights are mutated"),
    RATE(perturb, 0.9, "when they are, the chance that each is perturbed"),
    EVO_REAL(evo_genome_settings, sigma, 0.5, 0, 1e6, "the standard deviation of a perturbation"),
    RATE(reset, 0.002, "when weights are mutated, the chance that each is drawn anew"),
    EVO_REAL(evo_genome_settings, max_weight, 30, 1e-3, EVO_MAX_VALUE,
             "mutation keeps weights within this of zero"),
    RATE(add_link, 0.2, "the chance that a child gains a link"),
    RATE(add_node, 0.1, "the chance that a new node splits one of a child's links"),
    RATE(toggle, 0.01, "the chance that one of a child's links is switched off or on"),
    RATE(delete_link, 0.002, "the chance, for each link that a child has, that it loses one"),
    RATE(delete_node, 0.005, "the same for hidden nodes"),
    RATE(blend, 0.4, "the share of crossovers that average the parents' weights; the rest pick"),
    EVO_INT(evo_genome_settings, max_hidden, 200, 0, EVO_MAX_HIDDEN,
            "the most hidden nodes of a genome"),
    EVO_INT(evo_genome_settings, max_links, 0, 0, EVO_MAX_WEIGHTS,
            "the most links of a genome, disabled ones included; 0 for 2,000 more than a minimal "
            "genome has"),
    {0},
};

evo_status evo_genomes_check_size(size_t population, size_t links) {
    if (population * links <= MAX_POPULATION_LINKS) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "%zu genomes of %zu links are over the limit of %d links in all; lower "
                    "method.population or method.initial_links",
                    population, links, MAX_POPULATION_LINKS);
}

evo_status evo_genome_settings_prepare(evo_genome_settings *settings, const evo_game_spec *spec,
                                       size_t population) {
    int links = (1 + (int)evo_initial_inputs(settings, spec->inputs)) * evo_spec_outputs(spec);
    if (!settings->max_links) settings->max_links = EVO_MIN(links + ROOM_TO_GROW, EVO_MAX_WEIGHTS);
    if (links > settings->max_links)
        return evo_fail(EVO_BAD_INPUT,
                        "method.max_links is %d, but a minimal genome for this game has %d links; "
                        "raise it, or lower method.initial_links",
                        settings->max_links, links);
    return evo_genomes_check_size(population, links);
}
