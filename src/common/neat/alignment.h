/* One genome laid out by innovation number, so that others line up against it with a look-up for
 * each gene: no sorting, and no branch to mispredict. A zeroed struct is an empty one. */
#pragma once

#include "common/neat/genome.h"
#include "common/random.h"

typedef struct evo_aligned_gene {
    uint32_t stamp; /* the alignment's serial if the genome has this gene, plus 1 if enabled */
    float weight;
} evo_aligned_gene;

typedef struct evo_alignment {
    evo_genome genome;
    evo_aligned_gene *genes; /* [capacity] */
    size_t capacity;
    uint32_t serial; /* even */
} evo_alignment;

/* The factors c1, c2 and c3 of the distance c1 E / N + c2 D / N + c3 W. */
typedef struct evo_distance_factors {
    double excess_factor, disjoint_factor, weight_factor;
} evo_distance_factors;

/* Makes room for genomes whose numbers are below `innovations`. */
evo_status evo_alignment_reserve(evo_alignment *alignment, size_t innovations);
void evo_alignment_set(evo_alignment *alignment, const evo_genome *genome);
void evo_alignment_free(evo_alignment *alignment);

/* E and D count the genes that only one of the two has, newer than all of the other's or not; N is
 * the larger one's count; W is the mean difference in weight of the genes that they share. */
double evo_alignment_distance(const evo_alignment *alignment, const evo_genome *other,
                              const evo_distance_factors *factors);

/* These two cross a child with the genome, in the genes that both have and the genome has enabled.
 * Disabled genes are skipped, since selection does not act on their weights. */

/* Each weight becomes the genome's with a chance of one half. */
void evo_alignment_pick(const evo_alignment *alignment, evo_genome *child, evo_random *random);
/* Each weight moves this part of the way to the genome's. */
void evo_alignment_blend(const evo_alignment *alignment, float part, evo_genome *child);
