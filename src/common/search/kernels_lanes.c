#include "common/lanes.h"
#include "common/search/kernels.h"

/* Doubles in a vector as wide as the lane type. */
#define WIDTH (LANES > 1 ? LANES / 2 : 2)
typedef double vd __attribute__((vector_size(8 * WIDTH), aligned(8), may_alias));
typedef int64_t vl __attribute__((vector_size(8 * WIDTH)));

static void rank(const double *keys, size_t count, uint32_t *order) {
    for (size_t first = 0; first < count; first += WIDTH) {
        vd mine = *(const vd *)(keys + first);
        size_t end = first + WIDTH < count ? first + WIDTH : count;
        vl ahead = {0}, index = {0}; /* a true comparison is -1 */
        for (int lane = 0; lane < WIDTH; lane++) index[lane] = (int64_t)first + lane;
        for (size_t i = 0; i < first; i++) ahead -= keys[i] >= mine;
        for (size_t i = first; i < end; i++) ahead -= (keys[i] == mine) & ((int64_t)i < index);
        for (size_t i = first; i < count; i++) ahead -= keys[i] > mine;
        for (size_t i = first; i < end; i++) order[ahead[i - first]] = (uint32_t)i;
    }
}

const evo_search_kernels EVO_PER_ISA(evo_search_kernels) = {rank};
