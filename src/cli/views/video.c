#include "cli/views/video.h"

#include "cli/views/recording.h"
#include "worker/user_games/loader.h"

void evo_video_free(evo_video *video) { evo_bytes_free(&video->gif); }

evo_status evo_record_video(evo_video *video, const evo_model *model, evo_span agent,
                            evo_episode episode, evo_video_options options) {
    const evo_environment *environment = evo_plugin_environment(model);
    EVO_AUTO(evo_stepper) stepper = {0};
    const char *error = environment->start_video(options.first_step);
    if (error) return evo_fail(EVO_BAD_INPUT, "%s", error);
    EVO_TRY(evo_start_at_step(&stepper, model, agent, episode, options.first_step));
    for (uint32_t step = 0; !stepper.over && (!options.steps || step < options.steps); step++)
        EVO_TRY(evo_stepper_step(&stepper, NULL));
    evo_gif gif = {0};
    error = environment->finish_video(options.most_bytes, &gif);
    if (error) return evo_fail(EVO_BAD_INPUT, "%s", error);
    video->width = gif.width;
    video->height = gif.height;
    video->outcome = evo_stepper_outcome(&stepper);
    video->reached_end = stepper.over;
    return evo_bytes_append(&video->gif, gif.bytes, gif.size);
}

evo_status evo_video_to_data_url(const evo_video *video, evo_bytes *url) {
    static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    EVO_TRY(evo_bytes_print(url, "data:image/gif;base64,"));
    for (size_t at = 0; at < video->gif.size; at += 3) {
        unsigned char bytes[3] = {0};
        size_t count = EVO_MIN(video->gif.size - at, sizeof bytes);
        memcpy(bytes, video->gif.data + at, count);
        unsigned bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
        char digits[] = "====";
        for (size_t i = 0; i <= count; i++) digits[i] = BASE64[bits >> (18 - 6 * i) & 63];
        EVO_TRY(evo_bytes_print(url, "%s", digits));
    }
    return EVO_OK;
}

evo_status evo_video_to_svg(const evo_video *video, evo_bytes *svg) {
    EVO_TRY(evo_bytes_print(svg,
                            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\">"
                            "<image width=\"100%%\" height=\"100%%\" href=\"",
                            video->width, video->height));
    EVO_TRY(evo_video_to_data_url(video, svg));
    return evo_bytes_print(svg, "\"/></svg>\n");
}
