/* The evaluator, for a caller's own batches. Every rank keeps the game open between calls. */
#include "master/evaluator/evaluator.h"

#include "api/call.h"
#include "api/common.h"
#include "master/agents/agent_file.h"
#include "master/config/identity.h"
#include "master/methods/shared/layers.h"
#include "worker/user_games/loader.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

/* What the library keeps for an evaluator that a caller has opened. */
typedef struct opened {
    evo_config config;
    evo_layers_settings layers;
    evo_network design;
    evo_submission submission;
    evo_bytes answer; /* the steps, and then the means */
} opened;

typedef struct request {
    evo_evaluator *evaluator;
    const evo_call *call;
    evo_weight_rows rows;
    const evo_agent *const *agents; /* in place of the rows, which then only count them */
    evo_evaluate_options options;
} request;

static void free_opened(opened *self) {
    evo_submission_free(&self->submission);
    evo_bytes_free(&self->answer);
    evo_config_free(&self->config);
    free(self);
}

static evo_status open_all(opened *self, const char *game, const evo_plugin *table,
                           const char *network, evo_evaluator **evaluator) {
    evo_model *model = &self->config.model;
    EVO_AUTO(evo_json) section = NULL, changes = NULL;
    if (network) EVO_TRY_IN("network", evo_json_parse(evo_span_of_text(network), &section));
    evo_settings_default(EVO_NETWORK_SETTINGS, &self->layers);
    EVO_TRY(evo_settings_read(EVO_NETWORK_SETTINGS, section, "network", NULL, &self->layers));
    EVO_TRY(evo_open_named_game(game, table, true, model));
    evo_config_default_evaluation(&self->config);
    EVO_TRY(evo_layers_design_in("network", &self->layers, &model->spec,
                                 evo_spec_outputs(&model->spec), &self->design));
    EVO_TRY(evo_json_new_array(&changes));
    EVO_TRY(evo_identify(&self->config, NULL, changes));
    return evo_evaluator_new(model, (evo_evaluator_options){.owner = self}, evaluator);
}

evo_status evo_evaluator_open(const char *game, const evo_plugin *table, const char *network,
                              evo_evaluator **evaluator) {
    EVO_IN_C_LOCALE;
    opened *self;
    *evaluator = NULL;
    EVO_TRY(EVO_NEW(self, 1));
    evo_status status = open_all(self, game, table, network, evaluator);
    if (status != EVO_OK) free_opened(self);
    return status;
}

void evo_evaluator_close(evo_evaluator *evaluator) {
    if (!evaluator) return;
    opened *self = evo_evaluator_owner(evaluator);
    evo_evaluator_destroy(evaluator);
    free_opened(self);
}

size_t evo_evaluator_dimensions(const evo_evaluator *evaluator) {
    return ((const opened *)evo_evaluator_owner(evaluator))->design.header.weights;
}

/* Through its file's JSON, so that it outlives the evaluator and names its game. */
evo_status evo_evaluator_agent(const evo_evaluator *evaluator, evo_weight_rows row,
                               evo_agent **agent) {
    EVO_IN_C_LOCALE;
    const opened *self = evo_evaluator_owner(evaluator);
    EVO_AUTO(evo_blobs) networks = {0};
    EVO_AUTO(evo_json) file = NULL;
    *agent = NULL;
    if (row.count != 1)
        return evo_fail(EVO_BAD_INPUT, "an agent takes one row of weights, not %zu", row.count);
    EVO_TRY(evo_layers_add_rows(&self->layers, &self->design, row, &networks));
    EVO_TRY(evo_agent_file_to_json(&self->config, evo_blobs_at(&networks, 0), 0, EVO_NO_VALIDATION,
                                   &file));
    return evo_agent_of_json(file, agent);
}

static evo_status add_agent(const evo_model *model, const evo_agent *agent, evo_blobs *agents) {
    if (!agent) return evo_fail(EVO_BAD_INPUT, "it is no agent");
    const evo_source *source = evo_agent_source(agent);
    const evo_model *known = &source->config.model;
    evo_network network;
    EVO_TRY(evo_network_read(evo_bytes_span(&source->agent), &network));
    EVO_TRY(evo_spec_admits(&model->spec, &network.header));
    EVO_AUTO(evo_json) names = known->spec.input_names ? evo_user_game_input_names(known) : NULL;
    if (known->spec.input_names && !names) return evo_fail(EVO_FAILED, "out of memory");
    EVO_TRY(evo_user_game_refuse_other_scaling(model, names));
    return evo_blobs_add(agents, evo_bytes_span(&source->agent));
}

static evo_status fill_submission(opened *self, const request *asked) {
    evo_submission *submission = &self->submission;
    int count =
        asked->options.episodes ? asked->options.episodes : self->config.evaluation.episodes;
    if (count < 1 || count > EVO_MAX_EPISODES)
        return evo_fail(EVO_BAD_INPUT, "episodes must be a whole number from 1 to %d",
                        EVO_MAX_EPISODES);
    evo_submission_clear_jobs(submission);
    evo_blobs_clear(&submission->agents);
    if (!asked->agents)
        EVO_TRY(
            evo_layers_add_rows(&self->layers, &self->design, asked->rows, &submission->agents));
    for (size_t i = 0; asked->agents && i < asked->rows.count; i++) {
        char name[32];
        snprintf(name, sizeof name, "agents[%zu]", i);
        EVO_TRY_IN(name, add_agent(&self->config.model, asked->agents[i], &submission->agents));
    }
    evo_job job = {.parameters = EVO_NO_PARAMETERS,
                   .episodes = evo_episodes_of(asked->options.seed, EVO_TEST, 0, count)};
    for (; job.agent < submission->agents.count; job.agent++)
        EVO_TRY(evo_submission_add(submission, job));
    return EVO_OK;
}

static evo_status lead(void *context, evo_bytes *answer) {
    const request *asked = context;
    opened *self = evo_evaluator_owner(asked->evaluator);
    evo_submission *submission = &self->submission;
    EVO_TRY(fill_submission(self, asked));
    if (evo_identity_is_unchecked(&self->config))
        EVO_TRY(evo_identity_check_replay(&self->config, &(evo_replay_check){0}));
    evo_status status = evo_evaluator_start(asked->evaluator, asked->call->nested);
    if (status == EVO_OK) status = evo_evaluator_play(asked->evaluator, submission);
    evo_evaluator_stop(asked->evaluator);
    EVO_TRY(status);

    uint64_t steps = evo_submission_steps(submission);
    EVO_TRY(evo_bytes_append(answer, &steps, sizeof steps));
    for (const evo_job *job = submission->jobs; job < submission->jobs + submission->count; job++) {
        double mean = job->sums[EVO_COLUMN_FAILED] > 0
                          ? -INFINITY
                          : job->sums[EVO_COLUMN_SCORE] / job->episodes.count;
        EVO_TRY(evo_bytes_append(answer, &mean, sizeof mean));
    }
    return EVO_OK;
}

static evo_status evaluate(request asked, const evo_evaluate_options *options, evo_scores *scores) {
    opened *self = evo_evaluator_owner(asked.evaluator);
    evo_model *model = &self->config.model;
    if (options) asked.options = *options;
    evo_call call = {.lead = lead,
                     .context = &asked,
                     .model = model,
                     .catch_signals = asked.options.catch_signals,
                     .may_nest = true};
    asked.call = &call;
    if (evo_is_plugin(model) && !model->fingerprint) /* a table of the caller's */
        ((evo_user_game *)model->data)->interrupt_signal = evo_host.interrupt_signal;
    *scores = (evo_scores){0};
    self->answer.size = 0;
    evo_status status = evo_call_on_all_ranks(&call, &self->answer);
    if (call.signal && raise(call.signal) != 0)
        return evo_fail(EVO_FAILED, "cannot raise signal %d again", call.signal);
    EVO_TRY(status);
    memcpy(&scores->steps, self->answer.data, sizeof scores->steps);
    scores->means = (const double *)(self->answer.data + sizeof scores->steps);
    scores->count = (self->answer.size - sizeof scores->steps) / sizeof(double);
    return EVO_OK;
}

evo_status evo_evaluate_weights(evo_evaluator *evaluator, evo_weight_rows rows,
                                const evo_evaluate_options *options, evo_scores *scores) {
    return evaluate((request){.evaluator = evaluator, .rows = rows}, options, scores);
}

evo_status evo_evaluate_agents(evo_evaluator *evaluator, const evo_agent *const *agents,
                               size_t count, const evo_evaluate_options *options,
                               evo_scores *scores) {
    static const evo_agent *const NONE[1];
    request asked = {.evaluator = evaluator,
                     .agents = agents ? agents : NONE,
                     .rows.count = agents ? count : count > 0};
    return evaluate(asked, options, scores);
}
