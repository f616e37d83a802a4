#include "master/evaluator/pace.h"

#include "worker/interface/player.h"
#include "worker/rollout/rollout.h"

evo_status evo_pace_init(evo_pace *pace, const evo_model *model, evo_span agent) {
    const evo_player *player;
    EVO_TRY(evo_player_find(agent, &player));
    *pace = (evo_pace){.width = evo_rollout_width(model, agent),
                       .slow = evo_model_plays_singly(model) || player->slow};
    return EVO_OK;
}

void evo_pace_record(evo_pace *pace, uint32_t episodes, evo_timing timing) {
    double kept = pace->stale ? 0.5 : 1;
    pace->stale = false;
    pace->seconds = kept * pace->seconds + timing.playing;
    pace->episodes = kept * pace->episodes + episodes;
    pace->longest_stretch = EVO_MAX(kept * pace->longest_stretch, timing.longest_stretch);
}

double evo_pace_seconds(const evo_pace *pace, uint64_t episodes) {
    return evo_pace_known(pace) ? (double)episodes * pace->seconds / pace->episodes : 0;
}

uint32_t evo_pace_chunk(const evo_pace *pace, uint64_t left, int players, double speed,
                        double service) {
    /* A rank holds two chunks, and they may cost more than most, so each is a third of a fair
     * share. The longest is short enough to play again if its rank hangs. */
    const double PARTS_OF_A_SHARE = 3, LONGEST_SECONDS = 0.25;
    double episodes = (double)left / (PARTS_OF_A_SHARE * players);
    double each = evo_pace_seconds(pace, 1);
    if (each > 0) {
        double longest = EVO_MAX(LONGEST_SECONDS, 8 * pace->longest_stretch);
        episodes = speed * EVO_MIN(episodes, longest / each);
        /* Any shorter, and the ranks would ask for chunks faster than rank 0 can answer. */
        double shortest = EVO_MAX(service * players / 2, EVO_SHORTEST_CHUNK_SECONDS);
        episodes = EVO_MAX(episodes, shortest / each);
    } else if (pace->slow) {
        episodes = 1;
    }
    return (uint32_t)EVO_MIN(EVO_MAX(episodes, pace->width), EVO_MAX_CHUNK_EPISODES);
}

uint32_t evo_pace_lone_chunk(const evo_pace *pace) {
    const double LONGEST_SECONDS = 0.25, MOST_EPISODES = 1024;
    double each = evo_pace_seconds(pace, 1);
    return (uint32_t)EVO_MAX(each > 0 ? EVO_MIN(LONGEST_SECONDS / each, MOST_EPISODES) : 0,
                             pace->width);
}

double evo_pace_patience(const evo_pace *pace, uint64_t episodes) {
    const double JITTER_SECONDS = 0.01, BLIND_SECONDS = 1, BLIND_SLOW_SECONDS = 60;
    if (!evo_pace_known(pace)) return pace->slow ? BLIND_SLOW_SECONDS : BLIND_SECONDS;
    double stretch = pace->slow ? pace->longest_stretch : 0;
    return 2 * evo_pace_seconds(pace, episodes + pace->width) + stretch + JITTER_SECONDS;
}
