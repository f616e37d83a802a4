/* One test episode, as `watch`, `play` and `report` pick it and speak of it. */
#pragma once

#include "master/agents/source.h"
#include "master/evaluator/score.h"

#define EVO_EPISODE_OPTION                                                                         \
    { "episode", "N", "test episode N, counted from 0, as `eval` plays it" }

static inline evo_episode evo_test_episode(const evo_config *config, uint32_t index) {
    evo_episodes episodes = evo_test_episodes(config);
    return evo_episode_at(&episodes, index);
}

static inline evo_episode evo_source_episode(const evo_source *source, uint32_t index) {
    evo_episode episode = evo_test_episode(&source->config, index);
    episode.opponent = (const float *)source->opponent.data;
    return episode;
}

static inline const char *evo_ending_of(evo_outcome outcome) {
    return outcome.flags & EVO_WON         ? "Won"
           : outcome.flags & EVO_TRUNCATED ? "Out of time"
                                           : "Game over";
}

static inline evo_status evo_describe_episode(uint32_t index, evo_outcome outcome, bool over,
                                              cJSON *object) {
    EVO_TRY(evo_json_add_number(object, "episode", index));
    EVO_TRY(evo_json_add_number(object, "score", outcome.score));
    EVO_TRY(evo_json_add_number(object, "steps", outcome.steps));
    return evo_json_add(object, "over", cJSON_CreateBool(over));
}
