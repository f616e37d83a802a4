/* The AGENT that commands take: a run, a checkpoint, an exported JSON or a planner's configuration.
 */
#pragma once

#include "master/agents/champion_log.h"
#include "worker/user_games/description.h"

typedef struct evo_source_query {
    const char *path;
    const char *const *overrides; /* as for evo_config_load */
    int64_t generation; /* the champion of the generations up to this one; 0 for the latest */
    bool of_front;      /* take `member` of the Pareto front */
    int64_t member;
    int64_t opponent;        /* the run's co-evolved one of this generation; 0 for the plain game */
    evo_agent_kind baseline; /* if set, it plays in place of the path's own agent */
    /* The caller plays no episode, so a user's game stays shut and may be absent: the model gets
     * only its spec, from the agent's file. A checkpoint still needs its game. */
    bool spec_only;
} evo_source_query;

typedef struct evo_source {
    evo_config config; /* it has no method if the agent was exported */
    evo_bytes agent, opponent;
    uint64_t generation; /* that bred it; 0 if it was not bred */
    evo_validation validation;
    evo_bytes game_change; /* how the game differs from the one that the agent knows; or empty */
    evo_description description; /* holds the names of a spec that came from the file */
} evo_source;

/* Fills a zeroed source, which is safe to free after a failure too. */
evo_status evo_source_open(evo_source *source, const evo_source_query *query);
/* The same from an agent file's JSON, which query->path names in errors. */
evo_status evo_source_adopt(evo_source *source, const cJSON *json, const evo_source_query *query);
void evo_source_free(evo_source *source);

/* If the game has changed, tells the user, and adds "game_changed" to an object. */
evo_status evo_source_tell_of_change(const evo_source *source, const char *path, cJSON *object);

/* Replaces the agent with champion `n` of its run. */
evo_status evo_source_take_from_log(evo_source *source, const evo_champion_log *log, size_t n);
