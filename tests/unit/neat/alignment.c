#include "common/neat/alignment.h"
#include "check.h"

#define GENE(number, value)                                                                        \
    { {.weight = (value)}, number, true }

/* They share 1, 2 and 5; 3, 4 and 6 are disjoint; 8 and 9 are excess. */
static evo_gene genes_a[] = {GENE(5, 1), GENE(1, 2), GENE(6, 7), GENE(2, -1), GENE(3, 7)};
static evo_gene genes_b[] = {GENE(9, 7), GENE(1, 3), GENE(2, 1),
                             GENE(4, 7), GENE(8, 7), GENE(5, 4)};
static const evo_genome A = {.links = 5, .genes = genes_a}, B = {.links = 6, .genes = genes_b};

static double distance(const evo_genome *a, const evo_genome *b, evo_distance_factors factors) {
    EVO_AUTO(evo_alignment) alignment = {0};
    assert_ok(evo_alignment_reserve(&alignment, 10));
    evo_alignment_set(&alignment, b);
    alignment.serial =
        UINT32_MAX - 1; /* what was aligned before must not show, even as this wraps */
    evo_alignment_set(&alignment, a);
    return evo_alignment_distance(&alignment, b, &factors);
}

Test(neat_alignment, distance_follows_the_formula) {
    evo_distance_factors apart = {5, 3, 0.5}, alike = {3, 3, 0.5};
    cr_assert_float_eq(distance(&A, &B, apart), 5 * 2 / 6.0 + 3 * 3 / 6.0 + 0.5 * 2, 1e-12);
    cr_assert_eq(distance(&A, &B, apart), distance(&B, &A, apart));
    cr_assert_float_eq(distance(&A, &B, alike), 3 * 5 / 6.0 + 0.5 * 2, 1e-12);
    cr_assert_eq(distance(&A, &A, apart), 0);

    evo_genome empty = {.genes = genes_a};
    cr_assert_eq(distance(&empty, &B, apart), 5);
    cr_assert_eq(distance(&empty, &empty, apart), 0);
}

Test(neat_alignment, crossover_mixes_shared_enabled_genes_and_keeps_the_rest) {
    EVO_AUTO(evo_alignment) alignment = {0};
    assert_ok(evo_alignment_reserve(&alignment, 10));
    genes_b[1].enabled = false;
    evo_alignment_set(&alignment, &B);
    evo_random random = {1};
    evo_gene genes[5];
    evo_genome child = {.links = 5, .genes = genes};
    const float mates[] = {4, 2, 7, 1, 7};

    memcpy(genes, genes_a, sizeof genes);
    evo_alignment_blend(&alignment, 0.5F, &child);
    for (int i = 0; i < 5; i++)
        cr_assert_eq(genes[i].link.weight, (genes_a[i].link.weight + mates[i]) / 2);

    int taken = 0;
    for (int trial = 0; trial < 1000; trial++) {
        memcpy(genes, genes_a, sizeof genes);
        evo_alignment_pick(&alignment, &child, &random);
        for (int i = 0; i < 5; i++) {
            if (genes[i].link.weight == genes_a[i].link.weight) continue;
            cr_assert_eq(genes[i].link.weight, mates[i]);
            taken++;
        }
    }
    cr_assert(taken > 900 && taken < 1100, "%d", taken);
}
