/* A run's champions, replayed on one test episode. */
#include "cli/episode.h"
#include "cli/report/report.h"
#include "cli/views/recording.h"
#include "cli/views/video.h"
#include "common/file.h"
#include "common/network_json.h"
#include "master/agents/source.h"
#include "master/store/layout.h"
#include "worker/user_games/loader.h"

#include <math.h>

enum {
    UNITS = 2048, /* along a replay's longer side */
    PER_RADIAN = 128,
    MOST_DRAWN_WEIGHTS = 3000,
    EPISODES_TO_CHOOSE_FROM = 15,
    VIDEO_BYTES_A_SHAPE = 4, /* a video takes the room that replays would */
};

/* Five bits a digit, the lowest first, with the sixth set if more follow. */
static evo_status put_number(evo_bytes *text, uint32_t number) {
    static const char DIGITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
    char digits[8];
    int count = 0;
    do {
        digits[count++] = DIGITS[(number & 31) | (number > 31) << 5];
    } while (number >>= 5);
    return evo_bytes_append(text, digits, count);
}

enum { FIELDS = 5, FIGURES = EVO_CHARACTERS + 1 };

/* A frame is its number of shapes, and for each a mask of the fields that differ from the shape
 * last seen at that index, and then those differences. page/replay.js reads it. */
static evo_status encode(const evo_recording *recording, evo_bytes *text) {
    EVO_AUTO_FREE int32_t(*before)[FIELDS] = NULL;
    EVO_TRY(EVO_NEW(before, EVO_MAX_SHAPES));
    float scale = UNITS / fmaxf(recording->width, recording->height);
    for (const evo_recorded_frame *frame = recording->frames;
         frame < recording->frames + recording->count; frame++) {
        EVO_TRY(put_number(text, frame->count));
        for (int i = 0; i < frame->count; i++) {
            evo_shape s = recording->shapes[frame->first + i];
            float unit = s.figure == EVO_CHARACTERS ? 1 : scale,
                  b_unit = s.figure == EVO_ARROW   ? PER_RADIAN
                           : s.figure == EVO_LABEL ? 1
                                                   : unit;
            const float fields[FIELDS] = {(float)(FIGURES * s.role + s.figure), s.x * unit,
                                          s.y * unit, s.a * unit, s.b * b_unit};
            int32_t change[FIELDS], mask = 0;
            for (int n = 0; n < FIELDS; n++) {
                change[n] = (int32_t)lrintf(fields[n]) - before[i][n];
                before[i][n] += change[n];
                mask |= (change[n] != 0) << n;
            }
            EVO_TRY(put_number(text, mask));
            for (int n = 0; n < FIELDS; n++)
                if (change[n]) EVO_TRY(put_number(text, 2 * abs(change[n]) - (change[n] < 0)));
        }
    }
    return EVO_OK;
}

static evo_status add_replay(const evo_source *source, uint32_t episode, size_t shapes,
                             cJSON *replays) {
    EVO_AUTO(evo_recording) recording = {0};
    EVO_AUTO(evo_bytes) text = {0};
    evo_recording_options options = {.most_frames_a_second = 30,
                                     .most_frames = EVO_MIN(5000, shapes / 8),
                                     .most_shapes = shapes};
    EVO_TRY(evo_record_episode(&recording, &source->config.model, evo_bytes_span(&source->agent),
                               evo_test_episode(&source->config, episode), options));
    EVO_TRY(encode(&recording, &text));
    cJSON *json, *scores;
    float longer = fmaxf(recording.width, recording.height);
    EVO_TRY(evo_json_add_object(replays, NULL, &json));
    EVO_TRY(evo_describe_episode(episode, recording.outcome, true, json));
    EVO_TRY(evo_json_add_text(json, "ending", evo_ending_of(recording.outcome)));
    EVO_TRY(evo_json_add_number(json, "generation", (double)source->generation));
    EVO_TRY(evo_json_add_number(json, "validation", source->validation.score));
    EVO_TRY(evo_json_add_number(json, "width", roundf(UNITS * recording.width / longer)));
    EVO_TRY(evo_json_add_number(json, "height", roundf(UNITS * recording.height / longer)));
    EVO_TRY(evo_json_add_number(json, "stride", recording.stride));
    EVO_TRY(evo_json_add_number(json, "rate", evo_recording_frames_a_second(&recording)));
    EVO_TRY(evo_json_add_text(json, "shapes", text.data));
    EVO_TRY(evo_json_add_array(json, "scores", &scores));
    for (size_t i = 0; i < recording.count; i++)
        EVO_TRY(evo_json_add_number(scores, NULL, round(100 * recording.frames[i].score) / 100));
    return EVO_OK;
}

static evo_status add_video(const evo_source *source, uint32_t episode, size_t bytes, cJSON *run) {
    EVO_AUTO(evo_video) video = {0};
    EVO_AUTO(evo_bytes) url = {0};
    cJSON *json;
    EVO_TRY(evo_record_video(&video, &source->config.model, evo_bytes_span(&source->agent),
                             evo_test_episode(&source->config, episode),
                             (evo_video_options){.most_bytes = bytes}));
    EVO_TRY(evo_video_to_data_url(&video, &url));
    EVO_TRY(evo_json_add_object(run, "video", &json));
    EVO_TRY(evo_describe_episode(episode, video.outcome, true, json));
    EVO_TRY(evo_json_add_number(json, "width", video.width));
    EVO_TRY(evo_json_add_number(json, "height", video.height));
    return evo_json_add_text(json, "url", url.data);
}

/* Neither a lucky episode nor an unlucky one: of the first few, the one nearest the test score. */
static uint32_t typical_episode(const cJSON *result) {
    double mean = evo_json_get_number(result, "test_score"), least = INFINITY;
    uint32_t chosen = 0, n = 0;
    const cJSON *score;
    cJSON_ArrayForEach (score, cJSON_GetObjectItem(result, "test_scores")) {
        if (n < EPISODES_TO_CHOOSE_FROM && fabs(cJSON_GetNumberValue(score) - mean) < least) {
            least = fabs(cJSON_GetNumberValue(score) - mean);
            chosen = n;
        }
        n++;
    }
    return chosen;
}

static evo_status add_champion(const char *folder, const evo_source *source, cJSON *run) {
    evo_path file;
    evo_network network;
    cJSON *champion;
    EVO_TRY(evo_network_read(evo_bytes_span(&source->agent), &network));
    EVO_TRY(evo_path_print(&file, "%s/" EVO_CHAMPION_FILE, folder));
    EVO_TRY(evo_json_load(file.text, EVO_MAX_AGENT_FILE, &champion));
    EVO_TRY(evo_json_add(run, "champion", champion));
    cJSON_DeleteItemFromObject(champion, "game");
    if (network.header.weights > MOST_DRAWN_WEIGHTS) {
        cJSON_DeleteItemFromObject(cJSON_GetObjectItem(champion, "network"), "links");
        cJSON_DeleteItemFromObject(cJSON_GetObjectItem(champion, "network"), "layers");
    }
    return evo_json_add_number(champion, "weights", network.header.weights);
}

evo_status evo_report_replays(const char *folder, size_t most, size_t shapes, cJSON *run) {
    EVO_AUTO(evo_source) source = {0};
    EVO_TRY(evo_source_open(&source, &(evo_source_query){.path = folder}));
    EVO_TRY(add_champion(folder, &source, run));
    EVO_TRY(evo_source_tell_of_change(&source, folder, run));
    uint32_t episode = typical_episode(cJSON_GetObjectItem(run, "result"));
    if (evo_plugin_environment(&source.config.model))
        return add_video(&source, episode, shapes * VIDEO_BYTES_A_SHAPE, run);
    if (!source.config.model.game->draw) return EVO_OK;

    EVO_AUTO(evo_champion_log) log = {0};
    EVO_TRY(evo_champion_log_read(&log, folder));
    cJSON *replays;
    EVO_TRY(evo_json_add_array(run, "replays", &replays));
    if (!log.count) return add_replay(&source, episode, shapes, replays);
    size_t count = EVO_MAX(EVO_MIN(most, log.count), 1), last = log.count - 1;
    for (size_t i = 0; i < count; i++) { /* evenly spread, and ending with the last */
        size_t n = count == 1 ? last : i * last / (count - 1);
        EVO_TRY(evo_source_take_from_log(&source, &log, n));
        EVO_TRY(add_replay(&source, episode, shapes / count, replays));
    }
    return EVO_OK;
}
