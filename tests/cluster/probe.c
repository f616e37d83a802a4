/* Plays submissions of the trouble game through the evaluator, checks every result against the
 * game's own formula, and prints how they went as JSON. Its argument is a JSON object of the
 * settings below, with the game's under "game". */
#include "common/agent.h"
#include "common/clock.h"
#include "common/signals.h"
#include "master/evaluator/evaluator.h"
#include "trouble.h"
#include "worker/transport/cluster.h"
#include "worker/transport/serve.h"

#include <stdio.h>

enum { MOST_IN_FLIGHT = 8 };

typedef struct plan {
    int submissions, jobs, episodes, agent_words, evaluators, in_flight;
    bool drops;
} plan;

static const evo_setting SETTINGS[] = {
    EVO_INT(plan, submissions, 1, 1, 1e6, "in each evaluator"),
    EVO_INT(plan, jobs, 40, 0, 1e6, "in each submission"),
    EVO_INT(plan, episodes, 1, 0, 1e6, "in each job"),
    EVO_INT(plan, agent_words, 1, 1, 1e6, "an agent's size"),
    EVO_INT(plan, in_flight, 1, 1, MOST_IN_FLIGHT, "submissions at a time"),
    EVO_INT(plan, evaluators, 1, 1, 100, "how many, one after another"),
    EVO_BOOL(plan, drops, false, "drop a submission midway before each one that is played"),
    {0},
};

typedef struct counts {
    double episode_seconds;
    int wrong_jobs, dropped;
} counts;

static evo_status fill(evo_submission *submission, const plan *wanted, uint64_t number) {
    evo_submission_free(submission);
    EVO_AUTO_FREE uint32_t *agent = NULL;
    EVO_TRY(EVO_NEW(agent, wanted->agent_words));
    agent[0] = EVO_AGENT_IDLE;
    for (int i = 0; i < wanted->jobs; i++) {
        float opponent[TROUBLE_OPPONENT_PARAMETERS] = {0, 0, (float)i};
        EVO_TRY(
            evo_blobs_add(&submission->agents, (evo_span){agent, 4 * (size_t)wanted->agent_words}));
        EVO_TRY(evo_blobs_add(&submission->parameters, (evo_span){opponent, sizeof opponent}));
        evo_job job = {
            .agent = i - i % 2,
            .parameters = i % 3 ? (uint32_t)i : EVO_NO_PARAMETERS,
            .episodes = evo_episodes_of(i, EVO_TRAINING, number, wanted->episodes),
            .detail = i % 5 == 4 ? EVO_ROWS : EVO_SUMS,
        };
        EVO_TRY(evo_submission_add(submission, job));
    }
    return EVO_OK;
}

static void check(const evo_model *model, const evo_submission *submission, counts *seen) {
    for (const evo_job *job = submission->jobs; job < submission->jobs + submission->count; job++) {
        double sum = 0;
        bool right = true;
        for (uint32_t n = 0; n < job->episodes.count; n++) {
            evo_episode episode = evo_episode_at(&job->episodes, n);
            if (job->parameters != EVO_NO_PARAMETERS)
                episode.opponent = evo_blobs_at(&submission->parameters, job->parameters).data;
            sum += trouble_score(&episode);
            seen->episode_seconds += trouble_seconds(model, episode.key);
            if (job->detail)
                right &=
                    evo_job_row(submission, job, n)[EVO_COLUMN_SCORE] == trouble_score(&episode);
        }
        seen->wrong_jobs += !right || job->sums[EVO_COLUMN_SCORE] != sum ||
                            job->sums[EVO_COLUMN_STEPS] != job->episodes.count ||
                            job->sums[submission->columns.reward] != 2.0 * job->episodes.count;
    }
}

static evo_status stop_midway(evo_evaluator *evaluator, const plan *wanted, int number,
                              counts *seen) {
    EVO_AUTO(evo_submission) submission = {0};
    EVO_TRY(fill(&submission, wanted, wanted->submissions + number));
    evo_stop_deadline = evo_seconds() + number % 8 * 20e-6;
    seen->dropped += evo_evaluator_play(evaluator, &submission) == EVO_STOPPED;
    evo_stop_deadline = 0;
    return EVO_OK;
}

static evo_status play_submissions(const evo_model *model, evo_evaluator *evaluator,
                                   const plan *wanted, counts *seen) {
    static evo_submission ring[MOST_IN_FLIGHT];
    for (int i = 0; i < wanted->submissions + wanted->in_flight - 1; i++) {
        if (wanted->drops) EVO_TRY(stop_midway(evaluator, wanted, i, seen));
        evo_submission *newest = &ring[i % wanted->in_flight],
                       *oldest = &ring[(i + 1) % wanted->in_flight];
        if (i < wanted->submissions) EVO_TRY(fill(newest, wanted, i));
        if (i < wanted->submissions) EVO_TRY(evo_evaluator_submit(evaluator, newest));
        if (i + 1 < wanted->in_flight) continue;
        EVO_TRY(evo_evaluator_collect(evaluator, oldest));
        check(model, oldest, seen);
    }
    return EVO_OK;
}

static evo_status probe(const char *text) {
    plan wanted;
    counts seen = {0};
    EVO_AUTO(evo_json) root = NULL;
    EVO_AUTO(evo_model) model = {0};
    evo_settings_default(SETTINGS, &wanted);
    EVO_TRY(evo_json_parse(evo_span_of_text(text), &root));
    EVO_TRY(evo_settings_read(SETTINGS, root, "plan", (const char *[]){"game", NULL}, &wanted));
    EVO_TRY(trouble_open_from_json(&model, cJSON_GetObjectItem(root, "game")));

    double start = evo_seconds();
    for (int i = 0; i < wanted.evaluators; i++) {
        evo_evaluator *evaluator;
        EVO_TRY(evo_evaluator_create(&model, (evo_evaluator_options){.wanted = EVO_WANT_REWARD},
                                     &evaluator));
        evo_status status = play_submissions(&model, evaluator, &wanted, &seen);
        evo_evaluator_destroy(evaluator);
        EVO_TRY(status);
    }
    double seconds = evo_seconds() - start;
    printf("{\"wrong_jobs\": %d, \"dropped\": %d, \"seconds\": %.4f, "
           "\"busy\": %.3f}\n",
           seen.wrong_jobs, seen.dropped, seconds,
           seen.episode_seconds / (seconds * evo_cluster_size()));
    return EVO_OK;
}

static void print_notice(void *context, const char *message) {
    (void)context;
    fprintf(stderr, "%s\n", message);
}

int main(int count, char **arguments) {
    evo_set_notice_handler(print_notice, NULL);
    evo_status status = evo_cluster_join();
    if (status == EVO_OK)
        status = evo_cluster_rank() ? evo_serve(NULL) : probe(count > 1 ? arguments[1] : "{}");
    if (status != EVO_OK) evo_notice("%s", evo_last_error());
    return (int)evo_cluster_leave(status);
}
