/* For wrapper.h: steps two batches as one of twice the lanes. The copies cost nothing, since GCC
 * keeps them in registers. */
#pragma once

typedef uint32_t evo_words __attribute__((vector_size(4 * EVO_LANES), may_alias));

/* Both are for `count` columns, each of `size` vectors in one batch. */
EVO_INLINE void evo_join(void *both, const void *first, const void *second, int count, int size) {
    EVO_UNROLLED for (int i = 0; i < count * size; i++) {
        evo_words *place = (evo_words *)both + i + i / size * size;
        place[0] = ((const evo_words *)first)[i];
        place[size] = ((const evo_words *)second)[i];
    }
}

EVO_INLINE void evo_part(const void *both, void *first, void *second, int count, int size) {
    EVO_UNROLLED for (int i = 0; i < count * size; i++) {
        const evo_words *place = (const evo_words *)both + i + i / size * size;
        ((evo_words *)first)[i] = place[0];
        ((evo_words *)second)[i] = place[size];
    }
}

__attribute__((flatten)) static void evo_step_lanes_of_pair(const evo_setup *setup,
                                                            const evo_lane_arrays *first,
                                                            const evo_lane_arrays *second) {
    const evo_lane_arrays a = *first, b = *second;
    _Alignas(64) uint32_t narrow[EVO_NARROW * EVO_WIDTH + 1];
    _Alignas(64) uint64_t wide[EVO_WIDE * EVO_WIDTH + 1];
    _Alignas(64) float action[EVO_ACTION_SIZE * EVO_WIDTH], observation[EVO_INPUTS * EVO_WIDTH];
    _Alignas(64) float reward[EVO_WIDTH];
    _Alignas(64) int32_t flags[EVO_WIDTH];
    evo_join(narrow, a.narrow, b.narrow, EVO_NARROW, 1);
    evo_join(wide, a.wide, b.wide, EVO_WIDE, 2);
    evo_join(action, a.action, b.action, EVO_ACTION_SIZE, 1);
    evo_join(observation, a.observation, b.observation, EVO_INPUTS, 1);
    evo_step_lanes(setup, narrow, wide, action, observation, reward, flags);
    evo_part(narrow, a.narrow, b.narrow, EVO_NARROW, 1);
    evo_part(wide, a.wide, b.wide, EVO_WIDE, 2);
    evo_part(observation, a.observation, b.observation, EVO_INPUTS, 1);
    evo_part(reward, a.reward, b.reward, 1, 1);
    evo_part(flags, a.flags, b.flags, 1, 1);
}
