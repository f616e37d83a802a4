/* An episode of a Gymnasium environment, as the environment itself renders it. */
#pragma once

#include "worker/interface/player.h"

typedef struct evo_video {
    evo_bytes gif;
    int width, height;
    evo_outcome outcome; /* at the last frame */
    bool reached_end;
} evo_video;

typedef struct evo_video_options {
    uint32_t first_step, steps; /* 0 steps is to the episode's end */
    size_t most_bytes;          /* a video that would be larger skips more steps */
} evo_video_options;

/* Fills a zeroed video. The model is one that evo_plugin_environment knows. */
evo_status evo_record_video(evo_video *video, const evo_model *model, evo_span agent,
                            evo_episode episode, evo_video_options options);
void evo_video_free(evo_video *video);

/* These append. */
evo_status evo_video_to_data_url(const evo_video *video, evo_bytes *url);
evo_status evo_video_to_svg(const evo_video *video, evo_bytes *svg);
