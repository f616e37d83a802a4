/* A NEAT genome. It is kept in the order in which its network is computed, so compiling is a copy,
 * and a genome whose links all lead forward cannot hold a cycle. */
#pragma once

#include "common/network.h"

typedef struct evo_gene {
    evo_link link; /* between positions in this genome, numbered as a graph's nodes are */
    uint32_t innovation : 31, enabled : 1;
} evo_gene;

/* A view: it owns nothing. */
typedef struct evo_genome {
    uint32_t hidden, links;
    uint32_t *nodes; /* [hidden], the ids of the hidden nodes */
    evo_gene *genes; /* [links], sorted by (to, from) */
} evo_genome;

/* What all genomes of a population share: the header of their networks, less the counts. */
typedef evo_network_header evo_genome_form;

static inline uint32_t evo_first_hidden_position(const evo_genome_form *form) {
    return 1 + form->inputs;
}

/* A node has a position in each genome that holds it, and one id in all of them. The ids are the
 * bias (0), the inputs, the outputs, and then the hidden nodes from the oldest on. */
static inline uint32_t evo_first_hidden_id(const evo_genome_form *form) {
    return 1 + form->inputs + form->outputs;
}

static inline uint32_t evo_node_id(const evo_genome_form *form, const evo_genome *genome,
                                   uint32_t position) {
    uint32_t first = evo_first_hidden_position(form);
    return position < first                    ? position
           : position < first + genome->hidden ? genome->nodes[position - first]
                                               : position - genome->hidden;
}

static inline uint32_t evo_link_order(evo_link link) { return (uint32_t)link.to << 16 | link.from; }

/* A list of genomes is a list of blobs, each the number of hidden nodes, their ids and the genes.
 */
static inline evo_genome evo_genome_at(const evo_blobs *genomes, size_t index) {
    evo_span blob = evo_blobs_at(genomes, index);
    uint32_t *words = (uint32_t *)blob.data, hidden = words[0];
    size_t links = (blob.size - (1 + hidden) * sizeof *words) / sizeof(evo_gene);
    return (evo_genome){hidden, (uint32_t)links, words + 1, (evo_gene *)(words + 1 + hidden)};
}

/* `genome` must not be in the list already. */
evo_status evo_genome_add(evo_blobs *genomes, const evo_genome *genome);

/* Adds the genome's network to a list of agents. */
evo_status evo_genome_compile(const evo_genome_form *form, const evo_genome *genome,
                              evo_blobs *agents);
