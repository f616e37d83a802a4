#include "common/search/staircases.h"

evo_status evo_staircases_create(evo_staircases *all, size_t points) {
    *all = (evo_staircases){0};
    EVO_TRY(EVO_NEW(all->fronts, points));
    return EVO_NEW(all->pool, 4 * points); /* doubling capacities sum to under 4 n */
}

void evo_staircases_free(evo_staircases *all) {
    free(all->fronts);
    free(all->pool);
}

/* The last stair whose x is at most `x`, or else the first. */
static const evo_stair *stair_at(const evo_staircase *front, uint32_t x) {
    const evo_stair *stair = front->stairs;
    for (size_t left = front->count; left > 1; left -= left / 2)
        stair += stair[left / 2].x <= x ? left / 2 : 0;
    return stair;
}

static bool covers(const evo_staircase *front, evo_stair point) {
    const evo_stair *stair = stair_at(front, point.x);
    return (stair->x <= point.x) & (stair->y <= point.y);
}

static void double_room(evo_staircases *all, evo_staircase *front) {
    front->stairs = memcpy(all->pool + all->used, front->stairs, front->count * sizeof(evo_stair));
    front->capacity *= 2;
    all->used += front->capacity;
}

/* The point takes the place of the stairs that it beats. */
static void insert(evo_staircases *all, evo_staircase *front, evo_stair point) {
    size_t first = (size_t)(stair_at(front, point.x) - front->stairs);
    first += front->stairs[first].x < point.x;
    size_t end = first;
    while (end < front->count && front->stairs[end].y >= point.y) end++;
    if (end == first && front->count == front->capacity) double_room(all, front);
    memmove(front->stairs + first + 1, front->stairs + end, (front->count - end) * sizeof point);
    front->stairs[first] = point;
    front->count = front->count + 1 - (end - first);
}

uint32_t evo_staircases_join(evo_staircases *all, evo_stair point) {
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (covers(&all->fronts[middle], point))
            low = middle + 1;
        else
            high = middle;
    }
    if (low < all->count) {
        insert(all, &all->fronts[low], point);
    } else {
        all->pool[all->used] = point;
        all->fronts[all->count++] = (evo_staircase){all->pool + all->used++, 1, 1};
    }
    return (uint32_t)low;
}
