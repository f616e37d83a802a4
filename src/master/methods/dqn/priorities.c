#include "master/methods/dqn/priorities.h"

#include "common/isa.h"

EVO_ISA_DECLARE(evo_priority_kernels, evo_priority_lanes);

evo_status evo_priorities_init(evo_priorities *tree, uint32_t slots) {
    *tree = (evo_priorities){.kernels = EVO_ISA_PICK(evo_priority_lanes)};
    size_t firsts[EVO_COUNT(tree->levels)], total = 0, nodes = slots;
    do {
        nodes = (nodes + EVO_TREE_CHILDREN - 1) / EVO_TREE_CHILDREN;
        firsts[tree->height++] = total;
        total += nodes;
    } while (nodes > 1);
    /* With calloc, the part of a large tree that a run never reaches takes no memory. */
    const size_t size = sizeof(evo_tree_node);
    tree->block = calloc(total + 1, size);
    if (!tree->block) return evo_fail(EVO_FAILED, "out of memory for %u priorities", slots);
    evo_tree_node *aligned = (evo_tree_node *)(tree->block + size - (uintptr_t)tree->block % size);
    for (int level = 0; level < tree->height; level++)
        tree->levels[level] = aligned + firsts[level];
    return EVO_OK;
}

void evo_priorities_free(evo_priorities *tree) { free(tree->block); }
