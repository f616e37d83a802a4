/* The history of a population's structure, which gives equal mutations equal numbers. */
#pragma once

#include "common/neat/genome.h"

/* The fields are node ids. */
typedef struct evo_innovation {
    uint32_t from, to;
    uint32_t split; /* the node that splitting this link makes; 0 until that first happens */
} evo_innovation;

/* An innovation number is an index into `links`, which run from the oldest on. */
typedef struct evo_innovations {
    evo_innovation *links;
    size_t count, capacity;
    uint32_t nodes;    /* ids given out */
    uint32_t *buckets; /* a hash table of numbers plus one */
    size_t bucket_count;
} evo_innovations;

/* The number of the link between two node ids; a new one if there has been no such link. */
evo_status evo_innovation_number(evo_innovations *innovations, uint32_t from, uint32_t to,
                                 uint32_t *number);

/* The id of the node that splits a link. */
static inline uint32_t evo_innovation_split(evo_innovations *innovations, uint32_t number) {
    evo_innovation *link = &innovations->links[number];
    if (!link->split) link->split = innovations->nodes++;
    return link->split;
}

/* Removes the links and nodes that no genome in the lists (then NULL) holds, and closes up the
 * numbers and ids, in the lists too. Their order stays. */
evo_status evo_innovations_prune(evo_innovations *innovations, const evo_genome_form *form,
                                 evo_blobs *const *lists);

void evo_innovations_free(evo_innovations *innovations);
