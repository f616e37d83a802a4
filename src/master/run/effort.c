#include "master/run/effort.h"

#include "common/maths.h"

#include <math.h>

#define SAVED "effort"

/* The share of the differences between candidates' means that is their own, and not luck. */
static const double LEAST_RELIABILITY = 0.4, MOST_RELIABILITY = 0.7;
static const double GROWTH = 1.25;

evo_status evo_effort_load(evo_effort *effort, const evo_state *saved) {
    *effort = (evo_effort){1, 1, 1};
    if (!saved || !evo_state_find(saved, SAVED)) return EVO_OK;
    EVO_TRY(evo_state_get(saved, SAVED, EVO_F64, sizeof *effort / sizeof(double), 1, effort));
    if (effort->wanted >= 1 && effort->wanted <= effort->most && effort->most <= EVO_MAX_EPISODES &&
        effort->validation >= 1 && effort->validation <= EVO_MAX_EPISODES)
        return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "the saved numbers of episodes are impossible");
}

evo_status evo_effort_save(const evo_effort *effort, const evo_config *config, evo_state *state) {
    return config->evaluation.candidate_steps
               ? evo_state_put(state, SAVED, EVO_F64, sizeof *effort / sizeof(double), 1, effort)
               : EVO_OK;
}

uint32_t evo_effort_episodes(const evo_effort *effort, const evo_config *config,
                             uint64_t generation) {
    enum { SECOND_EVERY = 4 }; /* generations: one episode alone shows nothing of the noise */
    double episodes = config->evaluation.episodes * floor(effort->wanted + 0.5);
    if (episodes == 1 && effort->most >= 2 && generation % SECOND_EVERY == 1) return 2;
    return (uint32_t)EVO_MIN(episodes, EVO_MAX_EPISODES);
}

/* Cronbach's alpha, over the candidates whose episodes came back one by one. It is NaN if nothing
 * tells them apart. All play the same episodes, so how hard an episode is does not count as noise.
 */
static double reliability_of(const evo_evaluation *evaluation) {
    const evo_submission *submission = &evaluation->submission;
    const evo_job *end = submission->jobs + submission->count, *first = NULL;
    int column = evo_fitness_column(&submission->columns);
    double episodes = evaluation->episodes.count, of_episodes = 0, of_sums = 0;
    /* The last pass is over each candidate's sum. */
    for (uint32_t n = 0; n <= evaluation->episodes.count; n++) {
        double count = 0, sum = 0, squares = 0, origin = 0;
        for (const evo_job *job = submission->jobs; job < end; job++) {
            if (!job->rows || !isfinite(job->sums[column])) continue;
            double x = n < episodes ? evo_job_row(submission, job, n)[column] : job->sums[column];
            if (!first) first = job;
            if (job == first) origin = x;
            count++, sum += x - origin, squares += (x - origin) * (x - origin);
        }
        *(n < episodes ? &of_episodes : &of_sums) += squares - sum * sum / count;
    }
    return episodes / (episodes - 1) * (1 - of_episodes / of_sums);
}

bool evo_effort_adapt(evo_effort *effort, const evo_evaluation *evaluation) {
    const evo_evaluation_settings *settings = &evaluation->config->evaluation;
    if (!settings->candidate_steps) return false;
    double episodes = evaluation->episodes.count, before = effort->validation;
    double length = (double)evaluation->steps / (double)evaluation->results.count / episodes;
    double reliability = episodes > 1 ? reliability_of(evaluation) : NAN;
    /* A first, rare look at the noise counts for more. */
    double growth = episodes > settings->episodes * effort->wanted * 1.5 ? 2 : GROWTH;
    if (reliability < LEAST_RELIABILITY) effort->wanted *= growth;
    if (reliability > MOST_RELIABILITY) effort->wanted /= GROWTH;
    double affordable = floor(settings->candidate_steps / (settings->episodes * length));
    effort->most = evo_clamp(affordable, 1, EVO_MAX_EPISODES);
    effort->wanted = evo_clamp(effort->wanted, 1, effort->most);
    while (effort->wanted >= 2 * effort->validation) effort->validation *= 2;
    while (effort->wanted < effort->validation / 2) effort->validation /= 2;
    return effort->validation != before;
}
