/* The replay memory: a ring of the latest frames, so that each observation is stored once. */
#pragma once

#include "common/state.h"
#include "worker/interface/explorer.h"

/* The newest frame closes an episode, so every other frame's successor is in the next slot. */
typedef struct evo_replay {
    int inputs; /* the frames' width */
    uint32_t capacity, count;
    uint64_t added; /* frames, ever */
    char *frames;
    size_t allocated; /* bytes; they grow with the count */
} evo_replay;

static inline evo_frame *evo_replay_at(const evo_replay *replay, uint32_t slot) {
    return (evo_frame *)(replay->frames + slot * evo_frame_size(replay->inputs));
}

static inline uint32_t evo_replay_after(const evo_replay *replay, uint32_t slot) {
    return slot + 1 == replay->capacity ? 0 : slot + 1;
}

/* Where the next frame goes. */
static inline uint32_t evo_replay_head(const evo_replay *replay) {
    return (uint32_t)(replay->added % replay->capacity);
}

/* Makes room for so many more frames, so that the memory does not move when they are added. */
evo_status evo_replay_reserve(evo_replay *replay, size_t more);
/* An episode's frames take the place of the oldest. */
evo_status evo_replay_add(evo_replay *replay, const void *frames, size_t count);
void evo_replay_free(evo_replay *replay);

/* Under "method/replay/". An input that is only ever 0 or 1 takes a bit a frame. */
evo_status evo_replay_save(const evo_replay *replay, evo_state *state);
/* Into an empty memory that has its inputs and capacity. */
evo_status evo_replay_load(evo_replay *replay, const evo_state *state, int actions);
