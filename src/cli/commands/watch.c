#include "cli/agent_options.h"
#include "cli/episode.h"
#include "cli/files.h"
#include "cli/format.h"
#include "cli/terminal/viewer.h"
#include "cli/views/recording.h"
#include "cli/views/video.h"
#include "common/file.h"
#include "common/signals.h"
#include "worker/user_games/loader.h"

#include <stdio.h>

enum { MOST_VIDEO_BYTES = 8 << 20 };

static evo_status read_steps(const evo_arguments *arguments, int64_t *first, int64_t *steps) {
    *first = *steps = 0;
    EVO_TRY(evo_option_integer(arguments, "from", 0, INT32_MAX, first));
    return evo_option_integer(arguments, "steps", 1, INT32_MAX, steps);
}

/* An environment has pixels and no shapes, so it goes to a file even if none was named. */
static evo_status write_video(const evo_arguments *arguments, const evo_source *source,
                              uint32_t episode, cJSON *output) {
    const char *gif = evo_option_text(arguments, "gif"), *svg = evo_option_text(arguments, "svg");
    const char *agent = arguments->operands[0];
    int64_t first, steps;
    evo_path file;
    EVO_AUTO(evo_video) video = {0};
    EVO_AUTO(evo_bytes) text = {0};
    if (gif && svg) return evo_fail(EVO_BAD_INPUT, "give --gif or --svg, not both");
    EVO_TRY(read_steps(arguments, &first, &steps));
    EVO_TRY(gif || svg ? evo_path_print(&file, "%s", gif ? gif : svg)
                       : evo_path_print(&file, "%s/episode-%u.gif",
                                        evo_is_folder(agent) ? agent : ".", episode));
    EVO_TRY(evo_record_video(&video, &source->config.model, evo_bytes_span(&source->agent),
                             evo_source_episode(source, episode),
                             (evo_video_options){first, steps, MOST_VIDEO_BYTES}));
    if (svg) EVO_TRY(evo_video_to_svg(&video, &text));
    EVO_TRY(evo_write_given_file(file.text, evo_bytes_span(svg ? &text : &video.gif)));
    EVO_TRY(evo_json_add_text(output, "file", file.text));
    return evo_describe_episode(episode, video.outcome, video.reached_end, output);
}

static evo_status write_animation(const evo_arguments *arguments, const evo_source *source,
                                  uint32_t episode, cJSON *output) {
    int64_t first, steps;
    EVO_TRY(read_steps(arguments, &first, &steps));
    evo_recording_options options = {first, steps, .most_frames_a_second = 20, .most_frames = 3000,
                                     .most_shapes = 200000};
    const char *file = evo_option_text(arguments, "svg");
    EVO_AUTO(evo_recording) recording = {0};
    EVO_AUTO(evo_bytes) svg = {0};
    EVO_TRY(evo_record_episode(&recording, &source->config.model, evo_bytes_span(&source->agent),
                               evo_source_episode(source, episode), options));
    EVO_TRY(evo_recording_to_svg(&recording, !evo_option_text(arguments, "no-sensors"), &svg));
    EVO_TRY(evo_write_given_file(file, evo_bytes_span(&svg)));
    EVO_TRY(evo_json_add_text(output, "file", file));
    return evo_describe_episode(episode, recording.outcome, recording.reached_end, output);
}

static evo_status watch(const evo_arguments *arguments, cJSON *output) {
    evo_source_query query;
    int64_t episode = 0;
    EVO_AUTO(evo_source) source = {0};
    EVO_TRY(evo_read_agent_query(arguments, &query));
    EVO_TRY(evo_option_integer(arguments, "episode", 0, INT32_MAX, &episode));
    EVO_TRY(evo_source_open(&source, &query));
    EVO_TRY(evo_source_tell_of_change(&source, query.path, output));
    if (evo_plugin_environment(&source.config.model))
        return write_video(arguments, &source, episode, output);
    if (evo_option_text(arguments, "gif"))
        return evo_fail(EVO_BAD_INPUT, "--gif is for a Gymnasium environment; use --svg");
    if (evo_option_text(arguments, "svg"))
        return write_animation(arguments, &source, episode, output);
    if (evo_option_text(arguments, "from") || evo_option_text(arguments, "steps") ||
        evo_option_text(arguments, "no-sensors"))
        return evo_fail(EVO_BAD_INPUT, "--from, --steps and --no-sensors go with --svg");
    EVO_TRY(evo_catch_stop_signals());
    return evo_viewer_run(&source, &query, episode, output);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    (void)arguments;
    if (cJSON_HasObjectItem(output, "file"))
        printf("Wrote %s\n", evo_json_get_text(output, "file"));
    printf("Episode %.0f: score %s after %.0f steps\n", evo_json_get_number(output, "episode"),
           evo_pretty_score(evo_json_get_number(output, "score")).text,
           evo_json_get_number(output, "steps"));
    return EVO_OK;
}

const evo_command evo_command_watch = {
    .name = "watch",
    .operands = "AGENT",
    .summary = "see an agent play, in the terminal or as an animation",
    .details = EVO_AGENT_DETAILS
    "\nOn a live run, each new champion takes over.\n"
    "A Gymnasium environment gives a video: episode-N.gif in the run's folder.",
    .place = 32,
    .options =
        (const evo_option[]){
            EVO_EPISODE_OPTION,
            {"svg", "FILE", "write an animation instead"},
            {"gif", "FILE", "write a Gymnasium environment's video there"},
            {"from", "STEP", "start the animation at this step"},
            {"steps", "N", "end it after this many"},
            {"no-sensors", NULL, "leave the sensors out of it"},
            EVO_POLICY_OPTION,
            EVO_OPPONENT_OPTION,
            EVO_AGENT_OPTIONS,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = watch,
    .show = show,
};
