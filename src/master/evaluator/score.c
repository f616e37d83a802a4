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

evo_score evo_score_of(const evo_submission *submission, size_t index, double worst) {
    const evo_job *job = &submission->jobs[index];
    const evo_columns *columns = &submission->columns;
    uint32_t count = job->episodes.count;
    double n = count, sum = 0, squares = 0;
    evo_score score = {.episodes = count,
                       .min = NAN,
                       .max = NAN,
                       .win_rate = job->sums[EVO_COLUMN_WON] / n,
                       .steps = (uint64_t)job->sums[EVO_COLUMN_STEPS]};
    for (int i = 0; i < columns->objective_count; i++)
        score.objectives[i] = job->sums[columns->objectives + i] / n;
    for (uint32_t i = 0; i < count; i++) {
        double x = evo_job_row(submission, job, i)[EVO_COLUMN_SCORE];
        if (!isfinite(x)) {
            score.failed++;
            continue;
        }
        sum += x;
        if (!(score.min <= x)) score.min = x;
        if (!(score.max >= x)) score.max = x;
    }
    if (score.failed && isfinite(worst)) score.min = fmin(score.min, worst);
    score.max = fmax(score.max, score.min);
    score.mean = (sum + (double)score.failed * score.min) / n;
    for (uint32_t i = 0; i < count; i++) {
        double x = evo_job_row(submission, job, i)[EVO_COLUMN_SCORE];
        double deviation = (isfinite(x) ? x : score.min) - score.mean;
        squares += deviation * deviation;
    }
    score.ci95 = student_quantile(count - 1) * sqrt(squares / (n - 1) / n);
    return score;
}

double evo_worst_score(const evo_submission *submission) {
    double worst = INFINITY;
    for (const evo_job *job = submission->jobs; job < submission->jobs + submission->count; job++)
        for (uint32_t n = 0; n < job->episodes.count; n++)
            worst = fmin(worst, evo_job_row(submission, job, n)[EVO_COLUMN_SCORE]);
    return worst;
}

evo_status evo_score_to_json(const evo_score *score, const evo_game_spec *spec, cJSON *object) {
    EVO_TRY(evo_json_add_number(object, "episodes", (double)score->episodes));
    EVO_TRY(evo_json_add_number(object, "mean", score->mean));
    EVO_TRY(evo_json_add_number(object, "ci95",
                                score->episodes == 1 && spec->deterministic ? 0 : score->ci95));
    EVO_TRY(evo_json_add_number(object, "min", score->min));
    EVO_TRY(evo_json_add_number(object, "max", score->max));
    if (spec->can_win) EVO_TRY(evo_json_add_number(object, "win_rate", score->win_rate));
    EVO_TRY(evo_json_add_number(object, "failed_episodes", (double)score->failed));
    cJSON *objectives = NULL;
    if (spec->objectives) EVO_TRY(evo_json_add_object(object, "objectives", &objectives));
    for (int i = 0; i < spec->objectives; i++)
        EVO_TRY(evo_json_add_number(objectives, spec->objective_names[i], score->objectives[i]));
    return evo_json_add_number(object, "steps", (double)score->steps);
}

evo_status evo_submission_add_baselines(evo_submission *submission, evo_episodes episodes) {
    for (uint32_t baseline = EVO_AGENT_IDLE; baseline <= EVO_AGENT_RANDOM; baseline++)
        EVO_TRY(evo_submission_add_agent(submission, (evo_span){&baseline, sizeof baseline},
                                         episodes, EVO_ROWS));
    return EVO_OK;
}

evo_status evo_find_baselines_worst(evo_episodes episodes, evo_evaluator *evaluator,
                                    double *worst) {
    EVO_AUTO(evo_submission) baselines = {0};
    EVO_TRY(evo_submission_add_baselines(&baselines, episodes));
    EVO_TRY(evo_evaluator_play(evaluator, &baselines));
    *worst = evo_worst_score(&baselines);
    return EVO_OK;
}
