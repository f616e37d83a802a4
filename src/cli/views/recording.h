/* An episode, recorded as the shapes of evenly spaced frames. */
#pragma once

#include "cli/views/scene.h"

typedef struct evo_recorded_frame {
    size_t first; /* of the recording's shapes */
    int count;
    uint32_t step;
    double score;
} evo_recorded_frame;

typedef struct evo_recording {
    float width, height;
    evo_extent extent;
    uint32_t stride;    /* steps from one frame to the next; the last frame may come sooner */
    int steps_a_second; /* the game's own rate */
    evo_recorded_frame *frames;
    evo_shape *shapes;
    size_t count, capacity, shape_count, shape_capacity;
    evo_outcome outcome; /* at the last frame */
    bool reached_end;
} evo_recording;

/* A recording that would pass one of the limits skips more steps, and so still reaches its end. */
typedef struct evo_recording_options {
    uint32_t first_step, steps; /* 0 steps is to the episode's end */
    int most_frames_a_second;
    size_t most_frames, most_shapes;
} evo_recording_options;

/* Starts an episode and plays up to that step. Refuses one that is over by then. */
evo_status evo_start_at_step(evo_stepper *stepper, const evo_model *model, evo_span agent,
                             evo_episode episode, uint32_t step);

/* Fills a zeroed recording. */
evo_status evo_record_episode(evo_recording *recording, const evo_model *model, evo_span agent,
                              evo_episode episode, evo_recording_options options);
void evo_recording_free(evo_recording *recording);

/* Real time, but never so few frames that the recording stutters. */
static inline double evo_recording_frames_a_second(const evo_recording *recording) {
    return EVO_MAX((double)recording->steps_a_second / recording->stride,
                   EVO_MIN(recording->steps_a_second, 10));
}

/* Appends an animation that needs no script, so that it plays in a README too. */
evo_status evo_recording_to_svg(const evo_recording *recording, bool sensors, evo_bytes *svg);
