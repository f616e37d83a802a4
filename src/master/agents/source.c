#include "master/agents/source.h"

#include "common/network_json.h"
#include "common/wording.h"
#include "master/agents/agent_file.h"
#include "master/config/changes.h"
#include "master/config/identity.h"
#include "master/run/effort.h"
#include "master/run/opponent.h"
#include "master/store/layout.h"
#include "master/store/snapshot.h"
#include "worker/user_games/compiled/build.h"
#include "worker/user_games/user_game.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

void evo_source_free(evo_source *source) {
    evo_config_free(&source->config);
    evo_bytes_free(&source->agent);
    evo_bytes_free(&source->opponent);
    evo_bytes_free(&source->game_change);
    evo_description_free(&source->description);
}

static evo_status take_network(evo_source *source, const cJSON *json, const char *generation_key) {
    double generation = evo_json_get_number(json, generation_key);
    source->generation = generation >= 0 && generation <= EVO_MAX_LONG ? (uint64_t)generation : 0;
    source->validation = evo_validation_from_json(json);
    source->agent.size = 0;
    return evo_network_from_json(json, &source->agent);
}

/* Compares the open game with the `recorded` one, which may be NULL. */
static evo_status recognise_game(evo_source *source, const cJSON *recorded) {
    EVO_AUTO(evo_json) changes = NULL;
    EVO_TRY(evo_json_new_array(&changes));
    EVO_TRY(evo_identify(&source->config, recorded, changes));
    EVO_TRY(evo_changes_describe(changes, &source->game_change));
    if (!evo_identity_is_unchecked(&source->config)) return EVO_OK;
    return evo_identity_check_replay(&source->config, &(evo_replay_check){0});
}

evo_status evo_source_tell_of_change(const evo_source *source, const char *path, cJSON *object) {
    if (!source->game_change.size) return EVO_OK;
    evo_notice(
        "the game has changed since %s was trained, so it plays a game that it may not know: %s",
        path, source->game_change.data);
    return evo_json_add_text(object, "game_changed", source->game_change.data);
}

static bool is_built_in(const cJSON *game) {
    EVO_AUTO(evo_model) model = {0};
    return evo_model_read(&model, game) == EVO_OK && !model.game->from_user;
}

/* A game that this build does not know passes for a plugin. */
static evo_status describe_game(evo_source *source, const cJSON *json, cJSON *settings) {
    EVO_AUTO(evo_model) known = {0};
    if (evo_model_read(&known, cJSON_GetObjectItem(settings, "game")) != EVO_OK) {
        cJSON_DeleteItemFromObject(settings, "game");
        EVO_TRY(evo_apply_overrides(settings, (const char *[]){"game.name=plugin", NULL}));
    }
    evo_model described = {0};
    EVO_TRY(evo_description_of_agent(&source->description, json, &described.spec));
    return evo_config_with_game_shut(&source->config, settings, &described);
}

static evo_status open_exported(evo_source *source, const cJSON *json, const char *file,
                                const evo_source_query *query) {
    static const char *const SECTIONS[] = {"game", "evaluation"};
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY_IN(file, evo_agent_file_check_format(json));
    EVO_TRY(evo_json_new_object(&settings));
    for (size_t i = 0; i < EVO_COUNT(SECTIONS); i++) {
        const cJSON *section = cJSON_GetObjectItem(json, SECTIONS[i]);
        if (section) EVO_TRY(evo_json_add(settings, SECTIONS[i], cJSON_Duplicate(section, true)));
    }
    if (query->spec_only && !is_built_in(cJSON_GetObjectItem(json, "game")))
        EVO_TRY_IN(file, describe_game(source, json, settings));
    else
        EVO_TRY(evo_config_adopt(&source->config, file, settings, query->overrides));
    EVO_TRY_IN(file, take_network(source, json, "generation"));
    if (query->spec_only) return evo_identity_in_agent_file(json, &source->config.identity);
    if (evo_user_game_scales(&source->config.model))
        EVO_TRY_IN(file, evo_user_game_keep_scaling(&source->config.model,
                                                    cJSON_GetObjectItem(json, "inputs")));
    EVO_AUTO(evo_json) recorded = NULL;
    if (evo_is_folder(query->path))
        EVO_TRY(
            evo_identity_in_folder(query->path, source->config.model.game->from_user, &recorded));
    if (!recorded) EVO_TRY(evo_identity_in_agent_file(json, &recorded));
    return recognise_game(source, recorded);
}

static evo_status open_json(evo_source *source, const char *file, const evo_source_query *query) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_load(file, EVO_MAX_AGENT_FILE, &json));
    if (cJSON_HasObjectItem(json, "network")) return open_exported(source, json, file, query);
    EVO_TRY(evo_config_adopt(&source->config, file, json, query->overrides));
    const evo_method *method = source->config.method;
    if (query->baseline) return recognise_game(source, NULL);
    if (!method || !method->ready_agent)
        return evo_fail(EVO_BAD_INPUT,
                        "%s is a configuration, with no agent yet; train one%s, "
                        "and name its folder",
                        file, evo_wording(" with `evocade run`", ""));
    evo_method_context context = evo_config_context(&source->config);
    EVO_TRY(method->ready_agent(&context, &source->agent));
    return recognise_game(source, NULL);
}

static evo_status take_member(evo_source *source, const evo_state *state,
                              const evo_source_query *query) {
    EVO_AUTO(evo_blobs) members = {0};
    if (!evo_state_find(state, EVO_SAVED_FRONT_OBJECTIVES))
        return evo_fail(EVO_BAD_INPUT, "it has no Pareto front to take a member from");
    EVO_TRY(evo_state_get_blobs(state, EVO_SAVED_FRONT, &members));
    if ((uint64_t)query->member >= members.count)
        return evo_fail(EVO_BAD_INPUT,
                        "its front has %zu members, counted from 0, so there is no member %" PRId64,
                        members.count, query->member);
    evo_span member = evo_blobs_at(&members, query->member);
    source->agent.size = 0;
    source->validation = EVO_NO_VALIDATION;
    return evo_bytes_append(&source->agent, member.data, member.size);
}

/* Validates the waiting challengers first, as a run that ended there would have. */
static evo_status take_champion(evo_source *source, const evo_state *state, const char *file) {
    EVO_AUTO(evo_config) saved = {0};
    EVO_AUTO(evo_champion) champion = {0};
    bool may_have_moved = source->config.model.game->from_user;
    if (!may_have_moved) EVO_TRY(evo_snapshot_config(state, file, NULL, &saved));
    const evo_config *trained = may_have_moved ? &source->config : &saved;
    EVO_TRY(evo_champion_load(&champion, state));
    evo_effort effort;
    EVO_TRY(evo_effort_load(&effort, state));
    champion.effort = effort.validation;
    /* Up to 0.2.0, a checkpoint had no identity, and its validation may be by other rules. */
    bool outdated =
        !evo_state_find(state, EVO_SAVED_IDENTITY) || (may_have_moved && source->game_change.size);
    champion.outdated |= champion.agent.size && outdated;
    evo_evaluator *evaluator;
    EVO_TRY(evo_evaluator_new(&trained->model, (evo_evaluator_options){0}, &evaluator));
    evo_status status = evo_evaluator_start(evaluator, true);
    if (status == EVO_OK)
        status = evo_champion_settle(&champion, trained, source->generation, evaluator);
    evo_evaluator_destroy(evaluator);
    EVO_TRY(status);
    source->generation = champion.bred;
    source->validation = champion.validation;
    return evo_bytes_append(&source->agent, champion.agent.data, champion.agent.size);
}

static evo_status open_checkpoint(evo_source *source, const evo_source_query *query) {
    EVO_AUTO(evo_state) state = {0};
    evo_path file;
    evo_counts counts;
    EVO_TRY(evo_snapshot_read(query->path, &state, &file));
    if (!*file.text)
        return evo_fail(EVO_BAD_INPUT, "%s has no checkpoint or champion yet", query->path);
    if (!source->config.model.game) {
        EVO_AUTO(evo_json) recorded = NULL, inputs = NULL;
        EVO_TRY(evo_snapshot_config(&state, file.text, query->overrides, &source->config));
        if (evo_state_find(&state, EVO_SAVED_INPUTS))
            EVO_TRY_IN(file.text, evo_state_get_json(&state, EVO_SAVED_INPUTS, &inputs));
        EVO_TRY_IN(file.text, evo_user_game_keep_scaling(&source->config.model, inputs));
        EVO_TRY_IN(file.text, evo_identity_in_checkpoint(&state, &recorded));
        EVO_TRY(recognise_game(source, recorded));
    }
    EVO_TRY_IN(file.text, evo_counts_load(&counts, &state));
    source->generation = counts.generations;
    EVO_TRY_IN(query->path, query->of_front ? take_member(source, &state, query)
                                            : take_champion(source, &state, file.text));
    return EVO_OK;
}

evo_status evo_source_take_from_log(evo_source *source, const evo_champion_log *log, size_t n) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_champion_log_parse(log, n, &json));
    EVO_TRY_IN(log->file.text, take_network(source, json, "bred"));
    return EVO_OK;
}

static evo_status take_earlier_champion(evo_source *source, const char *folder,
                                        int64_t generation) {
    EVO_AUTO(evo_champion_log) log = {0};
    size_t count;
    EVO_TRY(evo_champion_log_read(&log, folder));
    EVO_TRY(evo_champion_log_count_until(&log, generation, &count));
    if (count) return evo_source_take_from_log(source, &log, count - 1);
    return evo_fail(EVO_BAD_INPUT, "%s has no champion as early as generation %" PRId64,
                    log.file.text, generation);
}

/* By its signature or its name, so that a damaged one is still reported as a checkpoint. */
static bool is_checkpoint(const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".h5") == 0) return true;
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    bool signed_as_hdf5 = file && fgetc(file) == 0x89;
    if (file) fclose(file);
    return signed_as_hdf5;
}

static evo_status open_path(evo_source *source, const evo_source_query *query) {
    bool folder = evo_is_folder(query->path);
    if (query->generation && (!folder || query->of_front))
        return evo_fail(EVO_BAD_INPUT,
                        "an earlier champion needs a run's folder, and is no member of a front");
    if (!folder && !is_checkpoint(query->path)) {
        if (query->of_front)
            return evo_fail(EVO_BAD_INPUT,
                            "a member of a front needs a run's folder or a checkpoint");
        return open_json(source, query->path, query);
    }
    evo_path champion;
    EVO_TRY(evo_path_print(&champion, "%s/" EVO_CHAMPION_FILE, query->path));
    if (!evo_exists(champion.text) || (query->of_front && !query->spec_only))
        return open_checkpoint(source, query);
    EVO_TRY(open_json(source, champion.text, query));
    if (query->of_front) return open_checkpoint(source, query);
    return query->generation ? take_earlier_champion(source, query->path, query->generation)
                             : EVO_OK;
}

static evo_status check_fit(const evo_source *source, const char *path) {
    evo_network network;
    EVO_TRY_IN(path, evo_network_read(evo_bytes_span(&source->agent), &network));
    EVO_TRY_IN(path, evo_spec_admits(&source->config.model.spec, &network.header));
    return EVO_OK;
}

evo_status evo_source_adopt(evo_source *source, const cJSON *json, const evo_source_query *query) {
    EVO_TRY(open_exported(source, json, query->path, query));
    return check_fit(source, query->path);
}

static evo_status take_opponent(evo_source *source, const evo_source_query *query) {
    EVO_AUTO(evo_state) state = {0};
    evo_path file;
    EVO_TRY(evo_snapshot_read(query->path, &state, &file));
    EVO_TRY_IN(query->path, evo_opponent_from_hall(&state, &source->config.model.spec,
                                                   query->opponent, &source->opponent));
    return EVO_OK;
}

evo_status evo_source_open(evo_source *source, const evo_source_query *query) {
    EVO_WITH_BUILDS(.run = query->path);
    source->validation = EVO_NO_VALIDATION;
    EVO_TRY(open_path(source, query));
    if (query->opponent) EVO_TRY(take_opponent(source, query));
    if (query->baseline) {
        source->agent.size = source->generation = 0;
        source->validation = EVO_NO_VALIDATION;
        return evo_bytes_append(&source->agent, &(uint32_t){query->baseline}, sizeof(uint32_t));
    }
    if (source->config.method && source->config.method->ready_agent) return EVO_OK;
    return check_fit(source, query->path);
}
