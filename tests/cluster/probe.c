/* Plays rounds of the trouble game through the evaluator, checks every result against the game's
 * own formula, and prints how the rounds went as JSON. Its argument is a JSON object of the
 * settings below, with the game's under "game". */
#include "common/agent.h"
#include "common/clock.h"
#include "master/evaluator/evaluator.h"
#include "trouble.h"
#include "worker/transport/cluster.h"

#include <stdio.h>

typedef struct plan {
    int rounds, jobs, episodes, agent_words, evaluator;
    bool drops;
} plan;

static const evo_setting SETTINGS[] = {
    EVO_INT(plan, rounds, 1, 1, 1e6, "in each evaluator"),
    EVO_INT(plan, jobs, 40, 0, 1e6, "in each round"),
    EVO_INT(plan, episodes, 1, 0, 1e6, "in each job"),
    EVO_INT(plan, agent_words, 1, 1, 1e6, "an agent's size"),
    EVO_INT(plan, evaluator, 1, 1, 100, "how many, one after another"),
    EVO_BOOL(plan, drops, false, "drop a round midway before each one that is played"),
    {0},
};

typedef struct counts {
    double episode_seconds;
    int wrong_jobs, meanwhiles, dropped, polls_left;
} counts;

static evo_status fill(evo_submission *round, const plan *wanted, uint64_t number) {
    evo_submission_free(round);
    EVO_AUTO_FREE uint32_t *agent = NULL;
    EVO_TRY(EVO_NEW(agent, wanted->agent_words));
    agent[0] = EVO_AGENT_IDLE;
    for (int i = 0; i < wanted->jobs; i++) {
        float opponent[TROUBLE_OPPONENT_PARAMETERS] = {0, 0, (float)i};
        EVO_TRY(evo_blobs_add(&round->agents, (evo_span){agent, 4 * (size_t)wanted->agent_words}));
        EVO_TRY(evo_blobs_add(&round->opponents, (evo_span){opponent, sizeof opponent}));
        evo_job job = {
            .agent = i - i % 2,
            .opponent = i % 3 ? (uint32_t)i : EVO_NO_OPPONENT,
            .episodes = evo_episodes_of(i, EVO_TRAINING, number, wanted->episodes),
            .detail = i % 5 == 4 ? EVO_OUTCOMES : EVO_TOTALS,
        };
        EVO_TRY(evo_submission_add(round, job));
    }
    return EVO_OK;
}

static void check(const evo_model *model, const evo_submission *round, counts *seen) {
    for (const evo_job *job = round->jobs; job < round->jobs + round->count; job++) {
        double sum = 0;
        bool right = true;
        for (uint32_t n = 0; n < job->episodes.count; n++) {
            evo_episode episode = evo_episode_at(&job->episodes, n);
            if (job->opponent != EVO_NO_OPPONENT)
                episode.opponent = evo_blobs_at(&round->opponents, job->opponent).data;
            sum += trouble_score(&episode);
            seen->episode_seconds += trouble_seconds(model, episode.key);
            if (job->detail) right &= job->outcomes[n].score == trouble_score(&episode);
        }
        seen->wrong_jobs += !right || job->totals.score != sum ||
                            job->totals.steps != job->episodes.count ||
                            job->totals.reward != 2.0 * job->episodes.count;
    }
}

static evo_status count_meanwhile(void *seen) {
    ((counts *)seen)->meanwhiles++;
    return EVO_OK;
}

static evo_status stop_soon(void *seen) {
    return ((counts *)seen)->polls_left-- ? EVO_OK : EVO_STOPPED;
}

static evo_status play_rounds(const evo_model *model, evo_evaluator *evaluator, const plan *wanted,
                              counts *seen) {
    EVO_AUTO(evo_submission) round = {0};
    for (int i = 0; i < wanted->rounds; i++) {
        if (wanted->drops) {
            EVO_TRY(fill(&round, wanted, wanted->rounds + i));
            seen->polls_left = i % 8;
            evo_evaluator_hooks hooks = {seen, NULL, stop_soon};
            seen->dropped += evo_evaluator_play(evaluator, &round, hooks) == EVO_STOPPED;
        }
        EVO_TRY(fill(&round, wanted, i));
        EVO_TRY(
            evo_evaluator_play(evaluator, &round, (evo_evaluator_hooks){seen, count_meanwhile}));
        check(model, &round, seen);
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
    for (int i = 0; i < wanted.evaluator; i++) {
        evo_evaluator *evaluator;
        EVO_TRY(
            evo_evaluator_create(&model, (evo_evaluator_options){.sum_rewards = true}, &evaluator));
        evo_status status = play_rounds(&model, evaluator, &wanted, &seen);
        evo_evaluator_destroy(evaluator);
        EVO_TRY(status);
    }
    double seconds = evo_seconds() - start;
    printf("{\"wrong_jobs\": %d, \"meanwhiles\": %d, \"dropped\": %d, \"seconds\": %.4f, "
           "\"busy\": %.3f}\n",
           seen.wrong_jobs, seen.meanwhiles, seen.dropped, seconds,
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
        status = evo_cluster_rank() ? evo_serve() : probe(count > 1 ? arguments[1] : "{}");
    if (status != EVO_OK) evo_notice("%s", evo_last_error());
    return (int)evo_cluster_leave(status);
}
