#include "cli/agent_options.h"
#include "cli/format.h"
#include "common/clock.h"
#include "master/config/identity.h"
#include "master/evaluator/score.h"

#include <stdio.h>

/* As in a run's test, the baselines say what a failed episode counts as. */
static evo_status play(const evo_config *config, evo_submission *submission, evo_score *score) {
    const evo_job *job = submission->jobs;
    evo_evaluator *evaluator;
    double worst = NAN;
    EVO_TRY(evo_evaluator_create(&config->model, (evo_evaluator_options){0}, &evaluator));
    evo_status status = evo_evaluator_play(evaluator, submission);
    if (status == EVO_OK && job->sums[EVO_COLUMN_FAILED] > 0)
        status = evo_find_baselines_worst(job->episodes, evaluator, &worst);
    evo_evaluator_destroy(evaluator);
    if (status == EVO_OK) *score = evo_score_of(submission, 0, worst);
    return status;
}

static evo_status eval(const evo_arguments *arguments, cJSON *output) {
    evo_source_query query;
    EVO_AUTO(evo_source) source = {0};
    EVO_TRY(evo_read_agent_query(arguments, &query));
    EVO_TRY(evo_source_open(&source, &query));
    EVO_TRY(evo_source_tell_of_change(&source, query.path, output));
    evo_evaluation_settings *evaluation = &source.config.evaluation;
    int64_t episodes = evaluation->test_episodes;
    EVO_TRY(evo_option_integer(arguments, "episodes", 1, EVO_MAX_EPISODES, &episodes));
    EVO_TRY(
        evo_option_integer(arguments, "seed", 0, (int64_t)EVO_MAX_LONG, &evaluation->test_seed));
    evaluation->test_episodes = (int)episodes;

    EVO_AUTO(evo_submission) submission = {0};
    EVO_TRY(evo_submission_add_agent(&submission, evo_bytes_span(&source.agent),
                                     evo_test_episodes(&source.config), EVO_ROWS));
    if (source.opponent.size) {
        EVO_TRY(evo_blobs_add(&submission.parameters, evo_bytes_span(&source.opponent)));
        submission.jobs[0].parameters = 0;
    }
    double began = evo_seconds();
    evo_score score;
    EVO_TRY(play(&source.config, &submission, &score));
    EVO_TRY(evo_json_add_text(output, "game", evo_model_title(&source.config.model)));
    EVO_TRY(evo_score_to_json(&score, &source.config.model.spec, output));
    EVO_TRY(evo_identity_add_repeatable(source.config.identity, output));
    return evo_json_add_number(output, "seconds", evo_seconds() - began);
}

static evo_status show(const evo_arguments *arguments, const cJSON *score) {
    (void)arguments;
    const cJSON *objective;
    printf("%s: ", evo_json_get_text(score, "game"));
    evo_explain_score(score, "episodes");
    printf("\n  from %s to %s; %s steps in %s\n",
           evo_pretty_score(evo_json_get_number(score, "min")).text,
           evo_pretty_score(evo_json_get_number(score, "max")).text,
           evo_pretty_count(evo_json_get_number(score, "steps")).text,
           evo_pretty_time(evo_json_get_number(score, "seconds")).text);
    cJSON_ArrayForEach (objective, cJSON_GetObjectItem(score, "objectives"))
        printf("  mean %s: %s\n", objective->string,
               evo_pretty_score(cJSON_GetNumberValue(objective)).text);
    if (evo_json_get_number(score, "failed_episodes") > 0)
        puts("  a failed episode counts as the worst that the agent or a baseline played");
    evo_print_if_unrepeatable(score);
    return EVO_OK;
}

const evo_command evo_command_eval = {
    .name = "eval",
    .operands = "AGENT",
    .summary = "score an agent on test episodes",
    .details = EVO_AGENT_DETAILS "\nWithout options it gives a run's test score again.",
    .place = 30,
    .options =
        (const evo_option[]){
            {"episodes", "N", "how many to play"},
            {"seed", "N", "other test episodes"},
            EVO_POLICY_OPTION,
            EVO_OPPONENT_OPTION,
            EVO_AGENT_OPTIONS,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .parallel = true,
    .run = eval,
    .show = show,
};
