#include "master/run/evaluation.h"

#include <math.h>

enum { MOST_EXAMINED = 8, FEWEST_SURVIVORS = 2 };

void evo_evaluation_clear(evo_evaluation *trial) {
    evo_submission_clear_jobs(&trial->round);
    evo_blobs_clear(&trial->round.agents);
    evo_blobs_clear(&trial->round.opponents);
}

static void free_columns(evo_evaluation *trial) {
    free(trial->fitness);
    free(trial->objectives);
    free(trial->sums);
    free(trial->played);
    free(trial->wins);
    trial->fitness = trial->objectives = trial->sums = NULL;
    trial->played = trial->wins = NULL;
    trial->capacity = 0;
}

void evo_evaluation_free(evo_evaluation *trial) {
    evo_submission_free(&trial->round);
    evo_ranking_free(&trial->ranking);
    free_columns(trial);
    free(trial->traces);
}

static evo_status enrol(evo_evaluation *trial, size_t count) {
    if (count > trial->capacity) {
        free_columns(trial);
        EVO_TRY(EVO_NEW(trial->fitness, count));
        EVO_TRY(EVO_NEW(trial->objectives, count * EVO_MAX_OBJECTIVES));
        EVO_TRY(EVO_NEW(trial->sums, count));
        EVO_TRY(EVO_NEW(trial->played, count));
        EVO_TRY(EVO_NEW(trial->wins, count));
        EVO_TRY(evo_ranking_reserve(&trial->ranking, count));
        trial->capacity = count;
    }
    for (size_t i = 0; i < count; i++) {
        trial->sums[i] = trial->played[i] = trial->wins[i] = 0;
        trial->ranking.order[i] = i;
    }
    trial->steps = trial->other_steps = 0;
    trial->results =
        (evo_results){.count = count, .fitness = trial->fitness, .objectives = trial->objectives};
    return EVO_OK;
}

/* The episodes that a candidate has played once `round` is over. */
static uint32_t episodes_by(const evo_evaluation_settings *evaluation, int round) {
    double episodes = evaluation->episodes;
    for (int later = round + 1; later < evaluation->rounds; later++)
        episodes *= evaluation->survivors;
    return (uint32_t)ceil(episodes - 1e-9);
}

/* Splits a candidate's episodes among the opponents and the plain game. */
static evo_status add_jobs(evo_evaluation *trial, evo_job job) {
    uint32_t end = job.episodes.first + job.episodes.count,
             opponents = trial->round.opponents.count;
    uint32_t opposed = (uint32_t)(trial->opposed_share * job.episodes.count + 0.5);
    for (uint32_t n = 0; n <= opponents; n++) {
        job.opponent = n < opponents ? n : EVO_NO_OPPONENT;
        job.episodes.count = n < opponents ? (opposed + n) / opponents : end - job.episodes.first;
        if (job.episodes.count) EVO_TRY(evo_submission_add(&trial->round, job));
        job.episodes.first += job.episodes.count;
    }
    return EVO_OK;
}

/* Takes in the results of the candidates' jobs, which start at `first`. */
static void take_results(evo_evaluation *trial, const evo_config *config, size_t first) {
    int objectives = config->model.shape.objectives;
    for (const evo_job *job = trial->round.jobs + first;
         job < trial->round.jobs + trial->round.count; job++) {
        size_t i = job->agent;
        trial->steps += job->totals.steps;
        trial->wins[i] += job->totals.wins;
        trial->played[i] += job->episodes.count;
        trial->sums[i] += config->evaluation.fitness == EVO_FITNESS_REWARD ? job->totals.reward
                                                                           : job->totals.score;
        double fitness = trial->sums[i] / trial->played[i];
        trial->fitness[i] = isfinite(fitness) ? fitness : NAN;
        for (int n = 0; n < objectives; n++)
            trial->objectives[i * objectives + n] =
                job->totals.broken ? NAN : job->totals.objectives[n] / job->episodes.count;
    }
}

static double mean_fitness(const evo_evaluation *trial) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < trial->results.count; i++) {
        if (isnan(trial->fitness[i])) continue;
        sum += trial->fitness[i];
        count++;
    }
    return sum / count;
}

/* The fitness of the last of the first `count` in the ranking that has one. */
static double worst_among(const evo_evaluation *trial, size_t count) {
    double worst = NAN;
    for (size_t place = 0; place < count; place++) {
        double fitness = trial->fitness[trial->ranking.order[place]];
        if (!isnan(fitness) && !(worst <= fitness)) worst = fitness;
    }
    return worst;
}

/* Those who were dropped stay as far behind the worst survivor as they were then. */
static void keep_dropped_behind(evo_evaluation *trial, size_t survivors, double worst_before) {
    double worst = worst_among(trial, survivors);
    for (size_t place = survivors; place < trial->results.count && !isnan(worst); place++) {
        double *fitness = &trial->fitness[trial->ranking.order[place]];
        double behind = worst + (*fitness - worst_before);
        *fitness = behind >= worst ? nextafter(worst, -INFINITY) : behind;
    }
}

static evo_status borrow_traces(evo_evaluation *trial, size_t first, size_t episodes) {
    EVO_TRY(EVO_RESERVE(trial->traces, trial->trace_capacity, trial->results.count * episodes));
    for (size_t i = 0; i < trial->results.count; i++)
        memcpy(trial->traces + i * episodes, trial->round.jobs[first + i].traces,
               episodes * sizeof(evo_bytes));
    trial->results.traces = trial->traces;
    return EVO_OK;
}

evo_status evo_evaluation_play(evo_evaluation *trial, const evo_config *config,
                               evo_champion *champion, uint64_t generation,
                               evo_evaluator *evaluator, evo_evaluator_hooks hooks) {
    const evo_evaluation_settings *evaluation = &config->evaluation;
    size_t count = trial->round.agents.count, playing = count;
    EVO_TRY(enrol(trial, count));
    trial->results.episodes = evaluation->episodes;
    evo_job job = {.opponent = EVO_NO_OPPONENT,
                   .episodes = evo_episodes_of(config->seed, EVO_TRAINING, generation, 0),
                   .detail = config->method->traced ? EVO_TRACES : EVO_TOTALS};

    for (int round = 0; round < evaluation->rounds; round++) {
        job.episodes.first += job.episodes.count;
        job.episodes.count = episodes_by(evaluation, round) - job.episodes.first;
        if (!job.episodes.count) continue;
        bool opening = job.episodes.first == 0;
        evo_submission_clear_jobs(&trial->round);
        /* The challengers' jobs are the longest, so they go first. */
        if (opening) EVO_TRY(evo_champion_add_jobs(champion, config, &trial->round));
        size_t first = trial->round.count;
        for (size_t place = 0; place < playing; place++) {
            job.agent = trial->ranking.order[place];
            EVO_TRY(add_jobs(trial, job));
        }
        EVO_TRY(evo_evaluator_play(evaluator, &trial->round, hooks));
        hooks.meanwhile = NULL;

        double worst_before = opening ? NAN : worst_among(trial, playing);
        take_results(trial, config, first);
        keep_dropped_behind(trial, playing, worst_before);
        if (opening) {
            trial->mean = mean_fitness(trial);
            trial->other_steps = evo_submission_steps(&trial->round) - trial->steps;
            EVO_TRY(evo_champion_take_results(champion, &trial->round, evaluator, hooks));
            if (config->method->traced) EVO_TRY(borrow_traces(trial, first, job.episodes.count));
        }
        evo_rank(&trial->ranking, trial->fitness, count);
        size_t survivors = (size_t)ceil((double)playing * evaluation->survivors);
        playing = EVO_MIN(playing, EVO_MAX(survivors, FEWEST_SURVIVORS));
    }
    return EVO_OK;
}

evo_status evo_evaluation_examine(evo_evaluation *trial, const evo_config *config,
                                  evo_evaluator *evaluator, evo_evaluator_hooks hooks,
                                  evo_span *solver) {
    const evo_model *model = &config->model;
    *solver = (evo_span){0};
    if (!model->shape.exam_episodes || config->method->traced) return EVO_OK;
    evo_episodes exam = evo_episodes_of(0, EVO_EXAM, 0, model->shape.exam_episodes);
    EVO_AUTO(evo_submission) round = {0};
    uint32_t examined[MOST_EXAMINED] = {0};
    for (size_t place = 0; place < trial->ranking.finite && round.count < MOST_EXAMINED; place++) {
        uint32_t i = examined[round.count] = trial->ranking.order[place];
        if (trial->wins[i] == trial->played[i])
            EVO_TRY(evo_submission_add_scored(&round, evo_blobs_at(&trial->round.agents, i), exam));
    }
    size_t count = round.count;
    if (count) EVO_TRY(evo_evaluator_play(evaluator, &round, hooks));
    trial->other_steps += evo_submission_steps(&round);
    for (size_t n = 0; n < count && !solver->data; n++) {
        const evo_job *job = &round.jobs[n];
        if (model->game->passed ? model->game->passed(model, job->outcomes)
                                : job->totals.wins == exam.count)
            *solver = evo_blobs_at(&trial->round.agents, examined[n]);
    }
    return EVO_OK;
}
