/* An agent is a network with what its file says of it. It acts without a game. */
#include "api/common.h"
#include "master/agents/agent_file.h"
#include "worker/rollout/actor.h"

#include <math.h>

struct evo_agent {
    evo_source source;
    evo_description shown;
    evo_actor actor;
};

void evo_agent_close(evo_agent *agent) {
    if (!agent) return;
    evo_actor_free(&agent->actor);
    evo_source_free(&agent->source);
    free(agent);
}

static evo_status start_actor(evo_agent *agent, const char *origin) {
    evo_source *source = &agent->source;
    if (source->config.method && source->config.method->ready_agent)
        return evo_fail(EVO_BAD_INPUT, "%s is a planner, which needs its game: use evo_env_plan",
                        origin);
    const evo_game_spec *spec = &source->config.model.spec;
    evo_description_of_spec(&agent->shown, spec);
    return evo_actor_start(&agent->actor, spec, evo_bytes_span(&source->agent));
}

/* `status` is that of filling its source. */
static evo_status finish(evo_status status, const char *origin, evo_agent **agent) {
    if (status == EVO_OK) status = start_actor(*agent, origin);
    if (status == EVO_OK) return EVO_OK;
    evo_agent_close(*agent);
    *agent = NULL;
    return status;
}

evo_status evo_agent_load(const char *path, evo_agent **agent) {
    EVO_IN_C_LOCALE;
    EVO_TRY(EVO_NEW(*agent, 1));
    evo_source_query query = {.path = path, .spec_only = true};
    return finish(evo_source_open(&(*agent)->source, &query), path, agent);
}

static const char FROM_JSON[] = "the agent";

evo_status evo_agent_of_json(const cJSON *file, evo_agent **agent) {
    evo_source_query query = {.path = FROM_JSON, .spec_only = true};
    EVO_TRY(EVO_NEW(*agent, 1));
    return finish(evo_source_adopt(&(*agent)->source, file, &query), query.path, agent);
}

evo_status evo_agent_from_json(const char *json, evo_agent **agent) {
    EVO_IN_C_LOCALE;
    EVO_AUTO(evo_json) parsed = NULL;
    *agent = NULL;
    EVO_TRY_IN(FROM_JSON, evo_json_parse(evo_span_of_text(json), &parsed));
    return evo_agent_of_json(parsed, agent);
}

evo_status evo_agent_of_network(evo_span network, const evo_game_spec *spec, evo_agent **agent) {
    EVO_TRY(EVO_NEW(*agent, 1));
    evo_source *source = &(*agent)->source;
    source->config.model.spec = *spec;
    source->validation = EVO_NO_VALIDATION;
    return finish(evo_bytes_append(&source->agent, network.data, network.size), "the candidate",
                  agent);
}

/* A candidate has only a spec. Its file calls that a plugin without a path. */
static evo_status stand_in_for_game(const evo_game_spec *spec, evo_model *model) {
    const evo_game *game;
    EVO_TRY(evo_game_find("plugin", &game));
    EVO_TRY(evo_model_init(model, game));
    model->spec = *spec;
    return EVO_OK;
}

evo_status evo_agent_to_json(const evo_agent *agent, char **json) {
    EVO_IN_C_LOCALE;
    const evo_source *source = &agent->source;
    EVO_AUTO(evo_json) file = NULL;
    *json = NULL;
    evo_config config = source->config;
    EVO_AUTO(evo_model) stand_in = {0};
    if (!config.model.game) {
        EVO_TRY(stand_in_for_game(&config.model.spec, &stand_in));
        config.model = stand_in;
    }
    EVO_TRY(evo_agent_file_to_json(&config, evo_bytes_span(&source->agent), source->generation,
                                   source->validation, &file));
    return evo_hand_out_json(file, json);
}

const evo_source *evo_agent_source(const evo_agent *agent) { return &agent->source; }

const evo_layout *evo_agent_layout(const evo_agent *agent) { return &agent->shown.layout; }

const int *evo_agent_options(const evo_agent *agent) { return agent->shown.options; }

bool evo_agent_is_masked(const evo_agent *agent) { return agent->shown.masked; }

evo_status evo_agent_reset(evo_agent *agent) { return evo_actor_reset(&agent->actor); }

void evo_agent_act(evo_agent *agent, const float *observation, float *action) {
    evo_actor_act(&agent->actor, observation, action);
}
