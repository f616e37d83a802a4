/* Draws slots in proportion to their priorities, from a sum tree with 16 children to a node.
 *
 * Priorities are whole numbers, so the sums are exact: they never drift, and a tree that is built
 * again from its leaves is the same tree. */
#pragma once

#include "common/memory.h"
#include "common/random.h"

enum { EVO_TREE_BITS = 4, EVO_TREE_CHILDREN = 1 << EVO_TREE_BITS };
/* The priority of an error of 1, and the largest. */
enum { EVO_UNIT_PRIORITY = 1 << 16, EVO_MAX_PRIORITY = 1 << 30 };

typedef struct evo_tree_node {
    uint64_t up_to[EVO_TREE_CHILDREN]; /* the sum of the children up to and with this one */
} evo_tree_node;

typedef struct evo_priorities {
    const struct evo_priority_kernels *kernels;
    int height;
    evo_tree_node *levels[32 / EVO_TREE_BITS]; /* from the one above the slots to the root */
    char *block;                               /* that holds them */
} evo_priorities;

/* Arrays of floats are aligned and long enough for lanes. */
typedef struct evo_priority_kernels {
    void (*set)(evo_priorities *tree, uint32_t slot, uint32_t priority);
    /* One slot from each of `count` equal shares of the total, which must not be 0. A slot's
     * importance is (the batch's lowest priority / its own) ^ `correction`. */
    void (*draw)(const evo_priorities *tree, evo_random *random, int count, float correction,
                 uint32_t *slots, float *importance);
    /* Sets each slot's priority to about |its error| ^ `exponent`, and returns the highest. */
    uint32_t (*update)(evo_priorities *tree, int count, const uint32_t *slots, const float *errors,
                       float exponent);
} evo_priority_kernels;

/* All priorities start at 0. Free the tree after a failure too. */
evo_status evo_priorities_init(evo_priorities *tree, uint32_t slots);
void evo_priorities_free(evo_priorities *tree);

static inline uint32_t evo_priority_at(const evo_priorities *tree, uint32_t slot) {
    const uint64_t *up_to = tree->levels[0][slot / EVO_TREE_CHILDREN].up_to;
    uint32_t child = slot % EVO_TREE_CHILDREN;
    return (uint32_t)(up_to[child] - (child ? up_to[child - 1] : 0));
}
