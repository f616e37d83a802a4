#include "master/agents/champion.h"

#include <math.h>

void evo_champion_free(evo_champion *champion) {
    evo_bytes_free(&champion->agent);
    evo_blobs_free(&champion->challengers);
    evo_submission_free(&champion->submission);
    free(champion->results);
}

/* Most runs have neither, and then the checkpoint leaves them out. */
#define FAILURES "champion/failures"
#define OUTDATED "champion/outdated"

evo_status evo_champion_save(const evo_champion *champion, evo_state *state) {
    double validation = isnan(champion->validation.score)
                            ? NAN
                            : champion->validation.score; /* NaNs differ in sign */
    EVO_TRY(evo_state_put(state, "champion/agent", EVO_U8, champion->agent.size, 1,
                          champion->agent.data));
    EVO_TRY(evo_state_put(state, "champion/bred", EVO_U64, 1, 1, &champion->bred));
    EVO_TRY(evo_state_put(state, "champion/crowned", EVO_U64, 1, 1, &champion->crowned));
    EVO_TRY(evo_state_put(state, "champion/validation", EVO_F64, 1, 1, &validation));
    if (champion->validation.failures)
        EVO_TRY(evo_state_put(state, FAILURES, EVO_U64, 1, 1, &champion->validation.failures));
    if (champion->outdated) EVO_TRY(evo_state_put(state, OUTDATED, EVO_U8, 1, 1, &(uint8_t){1}));
    EVO_TRY(evo_state_put(state, "challengers/solver", EVO_U8, 1, 1, &(uint8_t){champion->solver}));
    return evo_state_put_blobs(state, "challengers", &champion->challengers);
}

evo_status evo_champion_load(evo_champion *champion, const evo_state *state) {
    evo_span agent;
    uint8_t solver;
    EVO_TRY(evo_state_view(state, "champion/agent", EVO_U8, &agent.size, 1, &agent.data));
    EVO_TRY(evo_bytes_append(&champion->agent, agent.data, agent.size));
    EVO_TRY(evo_state_get(state, "champion/bred", EVO_U64, 1, 1, &champion->bred));
    EVO_TRY(evo_state_get(state, "champion/crowned", EVO_U64, 1, 1, &champion->crowned));
    EVO_TRY(
        evo_state_get(state, "champion/validation", EVO_F64, 1, 1, &champion->validation.score));
    if (evo_state_find(state, FAILURES))
        EVO_TRY(evo_state_get(state, FAILURES, EVO_U64, 1, 1, &champion->validation.failures));
    champion->outdated = evo_state_find(state, OUTDATED);
    EVO_TRY(evo_state_get(state, "challengers/solver", EVO_U8, 1, 1, &solver));
    champion->solver = solver;
    return evo_state_get_blobs(state, "challengers", &champion->challengers);
}

void evo_champion_set_effort(evo_champion *champion, double effort) {
    champion->effort = effort;
    champion->outdated = champion->agent.size;
    champion->knows_worst = false;
}

evo_status evo_champion_submit(evo_champion *champion, const evo_config *config,
                               evo_evaluator *evaluator) {
    double count = config->evaluation.validation_episodes * EVO_MAX(champion->effort, 1);
    evo_episodes episodes = evo_episodes_of(config->seed, EVO_VALIDATION, 0,
                                            (uint32_t)EVO_MIN(count, EVO_MAX_EPISODES));
    evo_submission *submission = &champion->submission;
    evo_submission_clear_jobs(submission);
    evo_blobs_clear(&submission->agents);
    if (champion->outdated)
        EVO_TRY(evo_submission_add_agent(submission, evo_bytes_span(&champion->agent), episodes,
                                         EVO_ROWS));
    for (size_t i = 0; i < champion->challengers.count; i++)
        EVO_TRY(evo_submission_add_agent(submission, evo_blobs_at(&champion->challengers, i),
                                         episodes, EVO_ROWS));
    EVO_TRY(EVO_RESERVE(champion->results, champion->capacity, submission->count));
    return evo_evaluator_submit(evaluator, submission);
}

evo_status evo_champion_collect(evo_champion *champion, evo_evaluator *evaluator) {
    evo_submission *submission = &champion->submission;
    EVO_TRY(evo_evaluator_collect(evaluator, submission));
    for (size_t i = 0; i < submission->count; i++) {
        const evo_job *job = &submission->jobs[i];
        if (job->sums[EVO_COLUMN_FAILED] > 0 && !champion->knows_worst) {
            EVO_TRY(evo_find_baselines_worst(job->episodes, evaluator, &champion->worst));
            champion->knows_worst = true;
        }
        evo_score score = evo_score_of(submission, i, champion->worst);
        champion->results[i] = (evo_validation){score.mean, score.failed};
    }
    return EVO_OK;
}

evo_status evo_champion_judge(evo_champion *champion, uint64_t bred) {
    const evo_validation *result = champion->results;
    if (champion->outdated) {
        if (evo_validation_beats(*result, champion->validation) ||
            evo_validation_beats(champion->validation, *result))
            champion->crowned = bred + 1;
        champion->validation = *result++;
        champion->outdated = false;
    }
    for (size_t i = 0; i < champion->challengers.count; i++) {
        if (champion->agent.size && !evo_validation_beats(result[i], champion->validation))
            continue;
        evo_span agent = evo_blobs_at(&champion->challengers, i);
        champion->agent.size = 0;
        EVO_TRY(evo_bytes_append(&champion->agent, agent.data, agent.size));
        champion->bred = bred;
        champion->crowned = bred + 1;
        champion->validation = result[i];
    }
    evo_blobs_clear(&champion->challengers);
    return EVO_OK;
}

evo_status evo_champion_settle(evo_champion *champion, const evo_config *config, uint64_t bred,
                               evo_evaluator *evaluator) {
    if (!champion->outdated && !champion->challengers.count) return EVO_OK;
    EVO_TRY(evo_champion_submit(champion, config, evaluator));
    EVO_TRY(evo_champion_collect(champion, evaluator));
    /* A solver is the only challenger, and becomes champion whatever its score. */
    if (champion->solver) champion->agent.size = 0;
    return evo_champion_judge(champion, bred);
}
