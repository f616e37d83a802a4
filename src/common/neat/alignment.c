#include "common/neat/alignment.h"

#include <math.h>

/* Turns a bool into a float by look-up, since a cast compiles to an unpredictable branch. */
static const float AS_FLOAT[] = {0, 1};

evo_status evo_alignment_reserve(evo_alignment *alignment, size_t innovations) {
    if (innovations <= alignment->capacity) return EVO_OK;
    evo_alignment_free(alignment);
    EVO_TRY(EVO_NEW(alignment->genes, 2 * innovations));
    alignment->capacity = 2 * innovations;
    return EVO_OK;
}

void evo_alignment_set(evo_alignment *alignment, const evo_genome *genome) {
    if (alignment->serial == UINT32_MAX - 1) {
        memset(alignment->genes, 0, alignment->capacity * sizeof *alignment->genes);
        alignment->serial = 0;
    }
    uint32_t serial = alignment->serial += 2;
    alignment->genome = *genome;
    for (const evo_gene *gene = genome->genes, *end = gene + genome->links; gene < end; gene++)
        alignment->genes[gene->innovation] =
            (evo_aligned_gene){serial + gene->enabled, gene->link.weight};
}

void evo_alignment_free(evo_alignment *alignment) {
    free(alignment->genes);
    *alignment = (evo_alignment){0};
}

/* The genes of `genome` that are newer than all of `other`'s. */
static uint32_t count_excess(const evo_genome *genome, const evo_genome *other) {
    uint32_t newer = 0, excess = 0;
    for (uint32_t i = 0; i < other->links; i++)
        newer = EVO_MAX(newer, other->genes[i].innovation + 1U);
    for (uint32_t i = 0; i < genome->links; i++) excess += genome->genes[i].innovation >= newer;
    return excess;
}

double evo_alignment_distance(const evo_alignment *alignment, const evo_genome *other,
                              const evo_distance_factors *factors) {
    const evo_genome *own = &alignment->genome;
    uint32_t shared = 0;
    float difference = 0;
    for (const evo_gene *gene = other->genes, *end = gene + other->links; gene < end; gene++) {
        evo_aligned_gene aligned = alignment->genes[gene->innovation];
        bool match = aligned.stamp >= alignment->serial;
        shared += match;
        difference += AS_FLOAT[match] * fabsf(aligned.weight - gene->link.weight);
    }
    uint32_t unshared = own->links + other->links - 2 * shared, excess = 0;
    if (factors->excess_factor != factors->disjoint_factor)
        excess = count_excess(own, other) + count_excess(other, own);
    uint32_t larger = EVO_MAX(own->links, other->links);
    double structure =
        factors->excess_factor * excess + factors->disjoint_factor * (unshared - excess);
    return structure / EVO_MAX(larger, 1) +
           factors->weight_factor * difference / EVO_MAX(shared, 1);
}

static inline void move_weight(const evo_alignment *alignment, float part, bool chosen,
                               evo_gene *gene) {
    evo_aligned_gene aligned = alignment->genes[gene->innovation];
    part *= AS_FLOAT[chosen & (aligned.stamp == alignment->serial + 1)];
    /* Adding zero clears the sign of a zero, which a stale entry could otherwise decide. */
    gene->link.weight = (1 - part) * gene->link.weight + part * aligned.weight + 0.F;
}

void evo_alignment_pick(const evo_alignment *alignment, evo_genome *child, evo_random *random) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < child->links; i++, bits >>= 1) {
        if (i % 64 == 0) bits = evo_bits(random);
        move_weight(alignment, 1, bits & 1, &child->genes[i]);
    }
}

void evo_alignment_blend(const evo_alignment *alignment, float part, evo_genome *child) {
    for (uint32_t i = 0; i < child->links; i++)
        move_weight(alignment, part, true, &child->genes[i]);
}
