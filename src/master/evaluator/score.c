#include "master/evaluator/score.h"

#include <math.h>

/* The 97.5% point of Student's t: a table, then Fisher's expansion around the normal's. */
static double student_quantile(size_t freedom) {
    static const double FIRST[] = {NAN,   12.706, 4.303, 3.182, 2.776,
                                   2.571, 2.447,  2.365, 2.306, 2.262};
    if (freedom < EVO_COUNT(FIRST)) return FIRST[freedom];
    double z = 1.959964, s = z * z, n = (double)freedom;
    return z * (1 + (s + 1) / (4 * n) + ((5 * s + 16) * s + 3) / (96 * n * n) +
                (((3 * s + 19) * s + 17) * s - 15) / (384 * n * n * n));
}

evo_score evo_score_of(const evo_outcome *outcomes, size_t count, double worst) {
    evo_totals totals = evo_totals_of(outcomes, count);
    double n = (double)count, sum = 0, squares = 0;
    evo_score score = {.episodes = count,
                       .min = NAN,
                       .max = NAN,
                       .win_rate = totals.wins / n,
                       .steps = totals.steps};
    for (int i = 0; i < EVO_MAX_OBJECTIVES; i++) score.objectives[i] = totals.objectives[i] / n;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(outcomes[i].score)) {
            score.failed++;
            continue;
        }
        sum += outcomes[i].score;
        if (!(score.min <= outcomes[i].score)) score.min = outcomes[i].score;
        if (!(score.max >= outcomes[i].score)) score.max = outcomes[i].score;
    }
    if (score.failed && isfinite(worst)) score.min = fmin(score.min, worst);
    score.max = fmax(score.max, score.min);
    score.mean = (sum + (double)score.failed * score.min) / n;
    for (size_t i = 0; i < count; i++) {
        double deviation =
            (isfinite(outcomes[i].score) ? outcomes[i].score : score.min) - score.mean;
        squares += deviation * deviation;
    }
    score.ci95 = student_quantile(count - 1) * sqrt(squares / (n - 1) / n);
    return score;
}

double evo_worst_score(const evo_submission *round) {
    double worst = INFINITY;
    for (const evo_job *job = round->jobs; job < round->jobs + round->count; job++)
        for (uint32_t n = 0; n < job->episodes.count; n++)
            worst = fmin(worst, job->outcomes[n].score);
    return worst;
}

evo_status evo_score_to_json(const evo_score *score, const evo_game_shape *shape, cJSON *object) {
    EVO_TRY(evo_json_add_number(object, "episodes", (double)score->episodes));
    EVO_TRY(evo_json_add_number(object, "mean", score->mean));
    EVO_TRY(evo_json_add_number(object, "ci95",
                                score->episodes == 1 && shape->deterministic ? 0 : score->ci95));
    EVO_TRY(evo_json_add_number(object, "min", score->min));
    EVO_TRY(evo_json_add_number(object, "max", score->max));
    if (shape->can_win) EVO_TRY(evo_json_add_number(object, "win_rate", score->win_rate));
    EVO_TRY(evo_json_add_number(object, "failed_episodes", (double)score->failed));
    cJSON *objectives = NULL;
    if (shape->objectives) EVO_TRY(evo_json_add_object(object, "objectives", &objectives));
    for (int i = 0; i < shape->objectives; i++)
        EVO_TRY(evo_json_add_number(objectives, shape->objective_names[i], score->objectives[i]));
    return evo_json_add_number(object, "steps", (double)score->steps);
}

evo_status evo_submission_add_scored(evo_submission *round, evo_span agent, evo_episodes episodes) {
    evo_job job = {.agent = round->agents.count,
                   .opponent = EVO_NO_OPPONENT,
                   .episodes = episodes,
                   .detail = EVO_OUTCOMES};
    EVO_TRY(evo_blobs_add(&round->agents, agent));
    return evo_submission_add(round, job);
}

evo_status evo_submission_add_baselines(evo_submission *round, evo_episodes episodes) {
    for (uint32_t baseline = EVO_AGENT_IDLE; baseline <= EVO_AGENT_RANDOM; baseline++)
        EVO_TRY(evo_submission_add_scored(round, (evo_span){&baseline, sizeof baseline}, episodes));
    return EVO_OK;
}

evo_status evo_find_baselines_worst(evo_episodes episodes, evo_evaluator *evaluator,
                                    evo_evaluator_hooks hooks, double *worst) {
    EVO_AUTO(evo_submission) round = {0};
    EVO_TRY(evo_submission_add_baselines(&round, episodes));
    EVO_TRY(evo_evaluator_play(
        evaluator, &round, (evo_evaluator_hooks){.context = hooks.context, .poll = hooks.poll}));
    *worst = evo_worst_score(&round);
    return EVO_OK;
}
