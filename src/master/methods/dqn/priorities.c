#include "master/methods/dqn/priorities.h"

#include "common/isa.h"

EVO_ISA_DECLARE(evo_priority_kernels, evo_priority_lanes);

evo_status evo_priorities_init(evo_priorities *tree, uint32_t slots) {
    *tree = (evo_priorities){.kernels = EVO_ISA_PICK(evo_priority_lanes)};
    size_t nodes = slots;
    do {
        nodes = (nodes + EVO_TREE_CHILDREN - 1) / EVO_TREE_CHILDREN;
        EVO_TRY(EVO_NEW(tree->levels[tree->height], nodes));
        tree->height++;
    } while (nodes > 1);
    return EVO_OK;
}

void evo_priorities_free(evo_priorities *tree) {
    for (int level = 0; level < tree->height; level++) free(tree->levels[level]);
}
