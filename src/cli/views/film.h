/* An episode, recorded as the shapes of evenly spaced frames. */
#pragma once

#include "cli/views/look.h"

typedef struct evo_frame {
    size_t first; /* of the film's shapes */
    int count;
    uint32_t step;
    double score;
} evo_frame;

typedef struct evo_film {
    float width, height;
    uint32_t stride; /* steps from one frame to the next; the last frame may come sooner */
    int pace;        /* the game's steps a second */
    evo_frame *frames;
    evo_shape *shapes;
    size_t count, capacity, shape_count, shape_capacity;
    evo_outcome outcome; /* at the last frame */
    bool reached_end;
} evo_film;

/* A film that would pass one of the limits skips more steps, and so still reaches its end. */
typedef struct evo_shoot {
    uint32_t first_step, steps; /* 0 steps is to the episode's end */
    int most_frames_a_second;
    size_t most_frames, most_shapes;
} evo_shoot;

/* Fills a zeroed film. */
evo_status evo_film_record(evo_film *film, const evo_model *model, evo_span agent,
                           evo_episode episode, evo_shoot shoot);
void evo_film_free(evo_film *film);

/* The game's own pace, but never so few frames that the film stutters. */
static inline double evo_film_frames_a_second(const evo_film *film) {
    return EVO_MAX((double)film->pace / film->stride, EVO_MIN(film->pace, 10));
}

/* Appends an animation that needs no script, so that it plays in a README too. */
evo_status evo_film_to_svg(const evo_film *film, bool sensors, evo_bytes *svg);
