#include "common/learn/lane_log.h"
#include "common/learn/learner.h"
#include "master/methods/dqn/priorities.h"

/* A node's sums, as many at a time as fit in a register. */
enum { SUMS = (LANES + 1) / 2, PARTS = EVO_TREE_CHILDREN / SUMS };
typedef int64_t vsums __attribute__((vector_size(8 * SUMS), may_alias));

static const _Alignas(64) int64_t CHILDREN[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};

static void set(evo_priorities *tree, uint32_t slot, uint32_t priority) {
    int64_t change = (int64_t)priority - evo_priority_at(tree, slot);
    for (int level = 0; level < tree->height; level++, slot /= EVO_TREE_CHILDREN) {
        vsums *sums = (vsums *)&tree->levels[level][slot / EVO_TREE_CHILDREN];
        int64_t child = slot % EVO_TREE_CHILDREN;
        for (int i = 0; i < PARTS; i++) sums[i] += (((const vsums *)CHILDREN)[i] >= child) & change;
    }
}

/* The child that the point lies in. The point becomes one within that child. */
LANE_INLINE uint32_t descend(const evo_tree_node *node, uint64_t *point) {
    vsums passed = {0};
    for (int i = 0; i < PARTS; i++) passed -= ((const vsums *)node)[i] <= (int64_t)*point;
    uint32_t child = 0;
    for (int i = 0; i < SUMS; i++) child += (uint32_t)passed[i];
    *point -= node->up_to[(child - 1) % EVO_TREE_CHILDREN] * (child > 0);
    return child;
}

LANE_INLINE vf vf_power(vf base, float exponent) { return vf_exp(vf_log(base) * exponent); }

static void draw(const evo_priorities *tree, evo_random *random, int count, float correction,
                 uint32_t *slots, float *importance) {
    uint64_t total = tree->levels[tree->height - 1]->up_to[EVO_TREE_CHILDREN - 1];
    uint64_t points[EVO_MAX_BATCH];
    double share = (double)total / count;
    for (int i = 0; i < count; i++) {
        uint64_t point = (uint64_t)(int64_t)((i + evo_uniform(random)) * share);
        points[i] = EVO_MIN(point, total - 1);
        slots[i] = 0;
    }
    /* Level by level, so that the cache misses of the whole batch overlap. */
    for (int level = tree->height - 1; level >= 0; level--)
        for (int i = 0; i < count; i++)
            slots[i] =
                slots[i] * EVO_TREE_CHILDREN + descend(&tree->levels[level][slots[i]], &points[i]);
    float lowest = EVO_MAX_PRIORITY;
    for (int i = 0; i < count; i++) {
        importance[i] = (float)evo_priority_at(tree, slots[i]);
        lowest = EVO_MIN(lowest, importance[i]);
    }
    for (int i = 0; i < count; i += LANES)
        vf_store(importance + i, vf_power(lowest / vf_load(importance + i), correction));
}

static uint32_t update(evo_priorities *tree, int count, const uint32_t *slots, const float *errors,
                       float exponent) {
    int32_t highest = 0;
    for (int first = 0; first < count; first += LANES) {
        vf error = vf_abs(vf_load(errors + first)) + 1e-3F; /* so that every step can be drawn */
        vf scaled = vf_power(error, exponent) * (float)EVO_UNIT_PRIORITY;
        vi priorities = vi_from_vf(vf_clamp(scaled, 1, EVO_MAX_PRIORITY));
        for (int lane = 0; lane < LANES && first + lane < count; lane++) {
            set(tree, slots[first + lane], priorities[lane]);
            highest = EVO_MAX(highest, priorities[lane]);
        }
    }
    return highest;
}

const evo_priority_kernels EVO_PER_ISA(evo_priority_lanes) = {set, draw, update};
