#include "master/run/continuity.h"

#include "common/network_json.h"
#include "common/wording.h"
#include "master/config/changes.h"
#include "master/config/identity.h"
#include "master/config/stored.h"
#include "master/run/branch.h"
#include "worker/user_games/loader.h"

enum { SETTING_DEPTH = 1 }; /* within a section */

/* Reads the old settings as a configuration, so that one that is newer than they are takes its
 * default. A user's game is not opened for that: it may have moved. */
static evo_status recall(const cJSON *settings, const evo_model *now, evo_config *before) {
    EVO_AUTO(evo_model) model = {0};
    EVO_TRY(evo_model_read(&model, cJSON_GetObjectItem(settings, "game")));
    return evo_config_with_game_shut(before, settings, model.game->from_user ? now : NULL);
}

/* Fills `changes` with those that alter the run's future, and refuses all that may not be made. */
static evo_status check_changes(const cJSON *settings, const char *file, const evo_config *after,
                                bool branches, cJSON **changes) {
    EVO_AUTO(evo_config) before = {0};
    EVO_TRY_IN(file, recall(settings, &after->model, &before));
    EVO_AUTO(evo_json) old = NULL;
    EVO_AUTO(evo_json) new = NULL;
    EVO_TRY(evo_config_fixed_to_json(&before, &old));
    EVO_TRY(evo_config_fixed_to_json(after, &new));
    EVO_TRY(evo_json_new_array(changes));
    EVO_TRY(evo_changes_between(old, new, SETTING_DEPTH, *changes));
    if (!(*changes)->child) return EVO_OK;
    if (branches && before.method) return evo_branch_refuse(*changes, &before, after);
    EVO_AUTO(evo_bytes) change = {0};
    EVO_TRY(evo_change_describe((*changes)->child, &change));
    return evo_fail(EVO_BAD_INPUT,
                    "a run that goes on cannot change %s. Only stop, checkpoint and the test "
                    "settings may change; for others, start a new run in another folder, or "
                    "branch into one by %s",
                    change.data,
                    evo_wording("`evocade resume RUN --out NEW`", "resuming with out"));
}

evo_status evo_refuse_changes(const cJSON *settings, const char *file, const evo_config *after) {
    EVO_AUTO(evo_json) changes = NULL;
    return check_changes(settings, file, after, false, &changes);
}

static evo_status add_changes_since(const cJSON *settings, const evo_config *config,
                                    cJSON *changes) {
    EVO_AUTO(evo_json) now = NULL;
    EVO_TRY(evo_config_to_json(config, &now));
    return evo_changes_between(settings, now, SETTING_DEPTH, changes);
}

/* A key that ends in a dot stands for its whole section. */
static cJSON *find_change(const cJSON *changes, const char *key) {
    size_t length = strlen(key);
    cJSON *change;
    cJSON_ArrayForEach (change, changes)
        if (strncmp(evo_json_get_text(change, "key"), key, length + (key[length - 1] != '.')) == 0)
            return change;
    return NULL;
}

/* A run that began when its game's score was the reward goes on training by that. */
static evo_status keep_fitness(evo_config *config, const evo_state *saved, cJSON *settings) {
    EVO_AUTO(evo_json) earlier = NULL;
    EVO_TRY(evo_state_get_json(saved, EVO_SAVED_CHANGES, &earlier));
    if (!config->model.game->new_score ||
        (evo_state_find(saved, EVO_SAVED_IDENTITY) && !find_change(earlier, "score")))
        return EVO_OK;
    config->evaluation.fitness = EVO_FITNESS_REWARD;
    return evo_json_set(cJSON_GetObjectItem(settings, "evaluation"), "fitness",
                        cJSON_CreateString("reward"));
}

/* Up to 0.2.0, only the champion's file had the inputs' names. */
static evo_status keep_scaling(evo_model *model, const evo_state *saved, const char *run_folder) {
    EVO_AUTO(evo_json) json = NULL;
    evo_path champion;
    if (evo_state_find(saved, EVO_SAVED_INPUTS)) {
        EVO_TRY(evo_state_get_json(saved, EVO_SAVED_INPUTS, &json));
        return evo_user_game_keep_scaling(model, json);
    }
    if (!evo_user_game_scales(model)) return EVO_OK;
    EVO_TRY(evo_network_file(run_folder, &champion));
    if (*run_folder && evo_json_load(champion.text, EVO_MAX_AGENT_FILE, &json) == EVO_OK)
        return evo_user_game_keep_scaling(model, cJSON_GetObjectItem(json, "inputs"));
    return saved->count ? evo_user_game_scale_by_bounds(model) : EVO_OK;
}

/* A stop meanwhile leaves the game as it was recorded; nothing will be played on it. */
static evo_status identify(evo_config *config, const cJSON *recorded, cJSON *changes) {
    evo_status status = evo_identify(config, recorded, changes);
    if (status != EVO_STOPPED) return status;
    evo_json_free(&config->identity);
    return evo_json_copy(recorded, &config->identity);
}

static evo_status refuse_other_game(const evo_training *run, const cJSON *recorded,
                                    const cJSON *changes) {
    const evo_model *model = &run->config->model;
    if (!model->game->from_user) return EVO_OK;
    if (!evo_identity_has_same_sizes(recorded, run->config->identity))
        return evo_fail(EVO_BAD_INPUT,
                        "the game %s has other inputs, actions or objectives than when this run "
                        "began, so the run cannot go on with it",
                        model->title);
    if (!changes->child || run->options->accept_changed_game) return EVO_OK;
    EVO_AUTO(evo_bytes) text = {0};
    const char *file = evo_is_plugin(model) ? evo_plugin_path(model) : "";
    EVO_TRY(evo_changes_describe(changes, &text));
    return evo_fail(
        EVO_BAD_INPUT,
        "the game %s has changed since this run used it: %s. Put it back as it was, or go "
        "on with the new one by %s",
        *file ? file : model->title, text.data, EVO_ACCEPT_CHANGED_GAME);
}

static evo_status record_changes(evo_training *run, cJSON *changes) {
    for (cJSON *change; (change = cJSON_DetachItemFromArray(changes, 0));) {
        EVO_AUTO(evo_bytes) text = {0};
        EVO_TRY(evo_json_add(run->changes, NULL, change));
        EVO_TRY(evo_json_add_number(change, "generation", (double)run->counts.generations));
        EVO_TRY(evo_change_describe(change, &text));
        evo_notice("changed %s", text.data);
    }
    return EVO_OK;
}

/* A setting that is left out by a slip must cost no file, so what earlier settings kept stays. */
static evo_status list_milestones(evo_training *run) {
    const cJSON *change;
    EVO_TRY(EVO_NEW(run->milestones, cJSON_GetArraySize(run->changes)));
    cJSON_ArrayForEach (change, run->changes) {
        const char *key = evo_json_get_text(change, "key");
        double from = evo_json_get_number(change, "from"),
               until = evo_json_get_number(change, "generation");
        bool keeps_fewer =
            strcmp(key, "checkpoint.keep") == 0 && evo_json_get_number(change, "to") < from;
        if ((keeps_fewer || strcmp(key, "checkpoint.keep_every") == 0) && from >= 1 && until >= 0)
            run->milestones[run->milestone_count++] =
                (evo_milestones){keeps_fewer ? 1 : (uint64_t)from, (uint64_t)until};
    }
    return EVO_OK;
}

static evo_status forget_scores(evo_training *run, bool other_game) {
    const evo_method *method = run->config->method;
    run->champion.solver &= !other_game;
    return method->forget_scores ? method->forget_scores(run->method) : EVO_OK;
}

/* Fills `changes` with those in the game itself, and refuses the ones that nobody asked for. */
static evo_status check_game(evo_training *run, const cJSON *recorded, const cJSON *branched,
                             cJSON *changes) {
    EVO_TRY(identify(run->config, recorded, changes));
    /* A branch has asked for these, and they are recorded with the other settings. */
    for (cJSON *change; branched->child && (change = find_change(changes, "game."));)
        cJSON_Delete(cJSON_DetachItemViaPointer(changes, change));
    return refuse_other_game(run, recorded, changes);
}

/* Gives up the scores that the changes have made meaningless. */
static evo_status outdate_scores(evo_training *run, const cJSON *recorded, const cJSON *branched,
                                 const cJSON *changes) {
    const evo_config *config = run->config;
    bool alike = true;
    if (changes->child && config->model.game->from_user) {
        evo_status status = evo_identity_plays_alike(&config->model, recorded, &alike);
        if (status != EVO_STOPPED) EVO_TRY(status); /* the loop will meet the stop too */
    }
    bool other_game = !alike || find_change(branched, "game.");
    if (other_game || find_change(branched, "evaluation.fitness"))
        EVO_TRY(forget_scores(run, other_game));
    bool other_validation = other_game || find_change(branched, "seed") ||
                            find_change(branched, "evaluation.validation_episodes") ||
                            find_change(branched, "evaluation.candidate_steps");
    /* Up to 0.2.0, a validation overlooked failures and what a game kept between episodes. */
    run->champion.outdated |= run->champion.agent.size && (changes->child || other_validation ||
                                                           evo_identity_is_unchecked(config));
    return EVO_OK;
}

evo_status evo_training_go_on(evo_training *run, const evo_state *saved, const char *file,
                              const char *run_folder, bool *outdated) {
    evo_config *config = run->config;
    EVO_AUTO(evo_json) settings = NULL, recorded = NULL, changes = NULL, branched = NULL;
    EVO_TRY_IN(file, evo_state_get_json(saved, EVO_SAVED_CONFIG, &settings));
    EVO_TRY(evo_stored_settings_complete(settings));
    EVO_TRY_IN(file, keep_fitness(config, saved, settings));
    EVO_TRY(check_changes(settings, file, config, run->origin, &branched));
    EVO_TRY_IN(file, keep_scaling(&config->model, saved, run_folder));
    EVO_TRY_IN(file, evo_identity_in_checkpoint(saved, &recorded));
    EVO_TRY(evo_json_new_array(&changes));
    EVO_TRY(check_game(run, recorded, branched, changes));
    EVO_TRY_IN(branched->child ? "the population does not fit the branch's settings" : file,
               evo_training_prepare(run, saved));
    EVO_TRY(outdate_scores(run, recorded, branched, changes));
    *outdated = changes->child;
    EVO_TRY(add_changes_since(settings, config, changes));
    EVO_TRY(record_changes(run, changes));
    return list_milestones(run);
}

evo_status evo_is_same_run(evo_training *run, const char *folder, const cJSON *result, bool *same) {
    EVO_AUTO(evo_json) recorded = NULL, changes = NULL;
    evo_model *model = &run->config->model;
    EVO_TRY(evo_json_new_array(&changes));
    cJSON *settings = cJSON_GetObjectItem(result, "config");
    EVO_TRY(evo_stored_settings_complete(settings));
    EVO_TRY(add_changes_since(settings, run->config, changes));
    if (!changes->child && model->game->from_user) {
        EVO_TRY(keep_scaling(model, &(evo_state){0}, folder));
        EVO_TRY(evo_identity_in_folder(folder, true, &recorded));
        EVO_TRY(identify(run->config, recorded, changes));
    }
    *same = !changes->child;
    return EVO_OK;
}
