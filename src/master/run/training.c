#include "master/run/training.h"

#include "common/wording.h"
#include "master/config/identity.h"
#include "master/methods/own.h"
#include "worker/rollout/training_game.h"
#include "worker/transport/cluster.h"

#include <math.h>

static evo_status print_settings(const evo_config *config,
                                 evo_status to_json(const evo_config *, cJSON **),
                                 evo_bytes *text) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(to_json(config, &json));
    return evo_json_print_line(json, true, text);
}

evo_status evo_refuse_untrainable(const evo_config *config) {
    const evo_method *method = config->method;
    if (!method) return evo_json_refuse(NULL, "method", "an object such as {\"name\": \"neat\"}");
    if (evo_host_method && !method->hosted)
        return evo_fail(EVO_BAD_INPUT, "the method is %s, but the program supplies its own",
                        method->name);
    if (!method->create)
        return evo_fail(EVO_BAD_INPUT, "%s needs no training; %s", method->name,
                        evo_wording("score it with `evocade eval`", "ask an env for its plan"));
    return EVO_OK;
}

static evo_status check_training_game(const evo_model *model) {
    EVO_AUTO(evo_model) training = {0};
    return model->training ? evo_training_game_open(model, &training) : EVO_OK;
}

evo_status evo_training_prepare(evo_training *run, const evo_state *saved) {
    const evo_config *config = run->config;
    EVO_TRY(evo_refuse_untrainable(config));
    if (!saved) EVO_TRY(evo_training_suit_start(run));
    EVO_TRY(check_training_game(&config->model));
    run->context = evo_config_context(config);
    EVO_TRY(evo_inputs_prepare(run, saved));
    EVO_TRY(evo_effort_load(&run->effort, config->evaluation.candidate_steps ? saved : NULL));
    EVO_TRY(saved ? config->method->create(&run->context, saved, &run->method)
                  : evo_training_start_method(run));
    if (config->opponent.population) EVO_TRY(evo_opponents_create(config, saved, &run->opponents));
    EVO_TRY(print_settings(config, evo_config_to_json, &run->settings));
    EVO_TRY(print_settings(config, evo_config_fixed_to_json, &run->fixed));
    run->champion.validation = EVO_NO_VALIDATION;
    run->champion.effort = run->effort.validation;
    if (!saved) return evo_json_new_array(&run->changes);
    EVO_TRY(evo_counts_load(&run->counts, saved));
    EVO_TRY(evo_champion_load(&run->champion, saved));
    run->saved = run->counts.generations;
    if (!run->origin && evo_state_find(saved, EVO_SAVED_ORIGIN))
        EVO_TRY(evo_state_get_json(saved, EVO_SAVED_ORIGIN, &run->origin));
    return evo_state_get_json(saved, EVO_SAVED_CHANGES, &run->changes);
}

/* The other ranks wait meanwhile, so it gets a share of what one rank plays in the whole run. */
static double replay_budget(const evo_config *config) {
    const double SHARE = 0.01, LONG_EPISODE = 1000, FEW_GENERATIONS = 10;
    double per_generation,
        episodes = evo_config_project_episodes(config, LONG_EPISODE, &per_generation);
    return SHARE * (isnan(episodes) ? FEW_GENERATIONS * per_generation : episodes) /
           evo_cluster_size();
}

evo_status evo_training_open_game(evo_training *run) {
    evo_config *config = run->config;
    if (evo_identity_is_unchecked(config)) {
        evo_status status =
            evo_identity_check_replay(config, &(evo_replay_check){.budget = replay_budget(config)});
        if (status != EVO_STOPPED) EVO_TRY(status); /* the loop will meet the stop too */
    }
    evo_evaluator_options options = {
        .wanted = config->evaluation.fitness == EVO_FITNESS_REWARD ? EVO_WANT_REWARD : 0,
        .journal = &run->journal};
    EVO_TRY(evo_identity_hash(config, &options.game_hash));
    return evo_evaluator_create(&config->model, options, &run->evaluator);
}

evo_status evo_training_heed_mismatch(evo_training *run) {
    return evo_evaluator_saw_mismatch(run->evaluator) ? evo_identity_set_unrepeatable(run->config)
                                                      : EVO_OK;
}

void evo_training_free(evo_training *run) {
    evo_stop_deadline = 0;
    evo_folder_close(run->folder);
    evo_evaluator_destroy(run->evaluator);
    if (run->method) run->config->method->destroy(run->method);
    evo_journal_free(&run->journal);
    evo_opponents_destroy(run->opponents);
    evo_normaliser_free(&run->inputs);
    evo_champion_free(&run->champion);
    evo_evaluation_free(&run->evaluation);
    evo_bytes_free(&run->settings);
    evo_bytes_free(&run->fixed);
    evo_bytes_free(&run->start_agent);
    free(run->milestones);
    evo_bytes_free(&run->failures.lines);
    evo_json_free(&run->changes);
    evo_json_free(&run->origin);
}
