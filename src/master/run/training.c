#include "master/run/training.h"

#include "common/wording.h"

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
    if (!method->create)
        return evo_fail(EVO_BAD_INPUT, "%s needs no training; %s", method->name,
                        evo_wording("score it with `evocade eval`", "ask an env for its plan"));
    return EVO_OK;
}

static evo_status create_method(evo_training *run, const evo_state *saved) {
    EVO_TRY(evo_refuse_untrainable(run->config));
    run->context = evo_config_context(run->config);
    return run->config->method->create(&run->context, saved, &run->method);
}

evo_status evo_training_prepare(evo_training *run, const evo_state *saved) {
    const evo_config *config = run->config;
    EVO_TRY(create_method(run, saved));
    if (config->opponent.population) EVO_TRY(evo_opponents_create(config, saved, &run->opponents));
    EVO_TRY(print_settings(config, evo_config_to_json, &run->settings));
    EVO_TRY(print_settings(config, evo_config_identity, &run->identity));
    run->champion.validation = NAN;
    if (saved) {
        EVO_TRY(evo_tally_load(&run->tally, saved));
        EVO_TRY(evo_champion_load(&run->champion, saved));
        EVO_TRY(evo_state_get_json(saved, EVO_SAVED_CHANGES, &run->changes));
    } else {
        EVO_TRY(evo_json_parse(evo_span_of_text("[]"), &run->changes));
    }
    run->saved = run->tally.generations;
    evo_dispatch_options options = {.sum_rewards =
                                        config->evaluation.fitness == EVO_FITNESS_REWARD};
    return evo_dispatch_create(&config->model, options, &run->dispatch);
}

void evo_training_free(evo_training *run) {
    evo_stop_deadline = 0;
    evo_folder_close(run->folder);
    evo_dispatch_destroy(run->dispatch);
    if (run->method) run->config->method->destroy(run->method);
    evo_opponents_destroy(run->opponents);
    evo_champion_free(&run->champion);
    evo_trial_free(&run->trial);
    evo_bytes_free(&run->settings);
    evo_bytes_free(&run->identity);
    evo_bytes_free(&run->failures.lines);
    evo_json_free(&run->changes);
}

evo_status evo_run_check(const evo_config *config, size_t *population) {
    *population = 0;
    if (config->method && config->method->ready_agent) return EVO_OK;
    EVO_AUTO(evo_training) run = {.config = config};
    EVO_TRY(create_method(&run, NULL));
    if (!config->model.game->foreign) return EVO_OK;
    EVO_TRY(config->method->ask(run.method, 0, &run.trial.round.agents));
    *population = run.trial.round.agents.count;
    return EVO_OK;
}
