#include "master/methods/shared/undo.h"

#include "common/signals.h"

evo_status evo_undo_begin(evo_undo *undo, evo_learner *learner, int updates) {
    /* BRIEF takes about a tenth of a second in plain C, and a few milliseconds in lanes. */
    const double BRIEF = 3e7, COST_OF_A_SAMPLE = 100; /* in weights */
    undo->on = (double)updates * learner->design.batch *
                   ((double)learner->weight_count + COST_OF_A_SAMPLE) >
               BRIEF;
    float *const arrays[] = {learner->weights, learner->mean_gradient, learner->mean_square};
    for (size_t i = 0; i < EVO_COUNT(arrays); i++)
        EVO_TRY(evo_undo_keep(undo, arrays[i], learner->weight_count * sizeof(float)));
    return evo_undo_keep(undo, &learner->updates, sizeof learner->updates);
}

evo_status evo_undo_keep(evo_undo *undo, void *place, size_t size) {
    if (!undo->on || !size) return EVO_OK;
    EVO_TRY(EVO_RESERVE(undo->regions, undo->capacity, undo->count + 1));
    undo->regions[undo->count++] = (struct evo_undo_region){place, size};
    return evo_bytes_append(&undo->copies, place, size);
}

evo_status evo_undo_keep_ring(evo_undo *undo, void *ring, size_t capacity, size_t item_size,
                              uint64_t added, uint64_t count) {
    uint64_t end = added + EVO_MIN(count, capacity);
    for (uint64_t n = EVO_MAX(added, capacity), part; n < end; n += part) {
        part = EVO_MIN(end - n, capacity - n % capacity);
        EVO_TRY(evo_undo_keep(undo, (char *)ring + n % capacity * item_size, part * item_size));
    }
    return EVO_OK;
}

evo_status evo_undo_if_stopping(const evo_undo *undo) {
    if (!undo->on || evo_keep_going() == EVO_OK) return EVO_OK;
    const char *copy = undo->copies.data;
    for (size_t i = 0; i < undo->count; copy += undo->regions[i++].size)
        memcpy(undo->regions[i].place, copy, undo->regions[i].size);
    return EVO_STOPPED;
}

void evo_undo_free(evo_undo *undo) {
    evo_bytes_free(&undo->copies);
    free(undo->regions);
}
