#include "master/run/baselines.h"

#include "common/maths.h"

#include <math.h>

/* Gives each baseline as many of the test's episodes as fit in a small share of the run: one that
 * never starts the game, as in Breakout, plays each episode to its step limit. */
static evo_status shorten_baselines(const evo_training *run, evo_submission *test) {
    const double SHARE = 0.025, FREE_STEPS = run->config->model.slow ? 2e4 : 1e7;
    EVO_AUTO(evo_submission) first = {0};
    evo_episodes episodes = test->jobs[CHAMPION].episodes;
    if (episodes.count <= 2) return EVO_OK;
    episodes.count = 1;
    EVO_TRY(evo_submission_add_baselines(&first, episodes));
    EVO_TRY(evo_evaluator_play(run->evaluator, &first));
    double allowed = fmax(SHARE * (double)run->counts.total_steps, FREE_STEPS);
    for (int n = 0; n < 2; n++) {
        uint32_t *count = &test->jobs[IDLE + n].episodes.count;
        *count = (uint32_t)evo_clamp(allowed / first.jobs[n].sums[EVO_COLUMN_STEPS], 1, *count);
    }
    return EVO_OK;
}

/* A failed episode counts as the worst of all the baselines' episodes, as it does in `eval`. */
static evo_status complete_baselines(const evo_training *run, evo_submission *test) {
    evo_episodes all = test->jobs[CHAMPION].episodes;
    if (!test->jobs[CHAMPION].sums[EVO_COLUMN_FAILED] ||
        EVO_MIN(test->jobs[IDLE].episodes.count, test->jobs[RANDOM].episodes.count) == all.count)
        return EVO_OK;
    evo_submission_clear_jobs(test);
    for (uint32_t agent = CHAMPION; agent <= RANDOM; agent++)
        EVO_TRY(evo_submission_add(test, (evo_job){.agent = agent,
                                                   .parameters = EVO_NO_PARAMETERS,
                                                   .episodes = all,
                                                   .detail = EVO_ROWS}));
    return evo_evaluator_play(run->evaluator, test);
}

evo_status evo_test_play(const evo_training *run, evo_submission *test) {
    EVO_TRY(evo_submission_add_baselines(test, test->jobs[CHAMPION].episodes));
    EVO_TRY(shorten_baselines(run, test));
    EVO_TRY(evo_evaluator_play(run->evaluator, test));
    return complete_baselines(run, test);
}

evo_score evo_test_score(const evo_submission *test, int job) {
    return evo_score_of(test, job, evo_worst_score(test));
}

/* By more than chance would give, where the intervals say how much that is. */
static bool beats(evo_score champion, evo_score baseline) {
    double margin = hypot(fmax(champion.ci95, 0), fmax(baseline.ci95, 0));
    return !(champion.mean - margin <= baseline.mean) && !isnan(champion.mean);
}

static void advise(const evo_training *run, const char *baseline) {
    enum { FEW_GENERATIONS = 30 };
    const evo_evaluation *last = &run->evaluation;
    bool flat = last->ranking.finite > 1 && last->fitness[last->ranking.order[0]] == last->mean;
    evo_notice(
        "the champion is no better than the %s baseline. %s", baseline,
        run->counts.generations < FEW_GENERATIONS ? "The run had few generations, so raise its stop"
        : flat ? "All candidates scored alike, which leaves nothing to follow. Reward each step "
                 "toward the goal, or make the game easier in game.training"
               : "Train longer or try another method, and check that the inputs show all that a "
                 "player needs, and that the reward pays for what you want");
}

evo_status evo_test_judge(const evo_training *run, const evo_submission *test, cJSON *summary) {
    evo_score champion = evo_test_score(test, CHAMPION);
    const char *unbeaten = !beats(champion, evo_test_score(test, RANDOM)) ? "random"
                           : !beats(champion, evo_test_score(test, IDLE)) ? "idle"
                                                                          : NULL;
    if (unbeaten) advise(run, unbeaten);
    return evo_json_add(summary, "beats_baselines", cJSON_CreateBool(!unbeaten));
}
