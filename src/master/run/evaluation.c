#include "master/run/evaluation.h"

#include <math.h>

enum { MOST_EXAMINED = 8, FEWEST_SURVIVORS = 2, NOISE_SAMPLE = 64 };

void evo_evaluation_clear(evo_evaluation *self) {
    evo_submission_clear_jobs(&self->submission);
    evo_blobs_clear(&self->submission.agents);
    evo_blobs_clear(&self->submission.parameters);
}

static void free_arrays(evo_evaluation *self) {
    free(self->fitness);
    free(self->objectives);
    free(self->sums);
    free(self->played);
    free(self->wins);
    self->fitness = self->objectives = self->sums = NULL;
    self->played = self->wins = NULL;
    self->capacity = 0;
}

void evo_evaluation_free(evo_evaluation *self) {
    evo_submission_free(&self->submission);
    evo_ranking_free(&self->ranking);
    free_arrays(self);
    evo_bytes_free(&self->input_sums);
    free(self->traces);
}

static evo_status make_room(evo_evaluation *self, size_t count) {
    if (count > self->capacity) {
        free_arrays(self);
        EVO_TRY(EVO_NEW(self->fitness, count));
        EVO_TRY(EVO_NEW(self->objectives, count * EVO_MAX_OBJECTIVES));
        EVO_TRY(EVO_NEW(self->sums, count));
        EVO_TRY(EVO_NEW(self->played, count));
        EVO_TRY(EVO_NEW(self->wins, count));
        EVO_TRY(evo_ranking_reserve(&self->ranking, count));
        self->capacity = count;
    }
    for (size_t i = 0; i < count; i++) {
        self->sums[i] = self->played[i] = self->wins[i] = 0;
        self->ranking.order[i] = i;
    }
    self->steps = 0;
    self->results =
        (evo_results){.count = count, .fitness = self->fitness, .objectives = self->objectives};
    return EVO_OK;
}

/* The episodes that a candidate has played once `round` is over. */
static uint32_t episodes_by(const evo_evaluation *self, int round) {
    const evo_evaluation_settings *settings = &self->config->evaluation;
    double episodes = (double)self->results.episodes;
    for (int later = round + 1; later < settings->rounds; later++) episodes *= settings->survivors;
    return (uint32_t)ceil(episodes - 1e-9);
}

/* Splits a candidate's episodes among the opponents and the plain game. */
static evo_status add_jobs(evo_evaluation *self, evo_job job) {
    uint32_t end = job.episodes.first + job.episodes.count,
             opponents = self->submission.parameters.count;
    uint32_t opposed = (uint32_t)(self->opposed_share * job.episodes.count + 0.5);
    for (uint32_t n = 0; n <= opponents; n++) {
        job.parameters = n < opponents ? n : EVO_NO_PARAMETERS;
        job.episodes.count = n < opponents ? (opposed + n) / opponents : end - job.episodes.first;
        if (job.episodes.count) EVO_TRY(evo_submission_add(&self->submission, job));
        job.episodes.first += job.episodes.count;
    }
    return EVO_OK;
}

static void add_up_results(evo_evaluation *self) {
    const evo_submission *submission = &self->submission;
    const evo_columns *columns = &submission->columns;
    int fitness_column = evo_fitness_column(columns), objectives = columns->objective_count;
    for (const evo_job *job = submission->jobs; job < submission->jobs + submission->count; job++) {
        size_t i = job->agent;
        self->steps += (uint64_t)job->sums[EVO_COLUMN_STEPS];
        self->wins[i] += (uint32_t)job->sums[EVO_COLUMN_WON];
        self->played[i] += job->episodes.count;
        self->sums[i] += job->sums[fitness_column];
        double fitness = self->sums[i] / self->played[i];
        self->fitness[i] = isfinite(fitness) ? fitness : NAN;
        for (int n = 0; n < objectives; n++)
            self->objectives[i * objectives + n] =
                job->sums[EVO_COLUMN_FAILED] > 0
                    ? NAN
                    : job->sums[columns->objectives + n] / job->episodes.count;
    }
}

static double mean_fitness(const evo_evaluation *self) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < self->results.count; i++) {
        if (isnan(self->fitness[i])) continue;
        sum += self->fitness[i];
        count++;
    }
    return sum / count;
}

/* The fitness of the last of the first `count` in the ranking that has one. */
static double worst_among(const evo_evaluation *self, size_t count) {
    double worst = NAN;
    for (size_t place = 0; place < count; place++) {
        double fitness = self->fitness[self->ranking.order[place]];
        if (!isnan(fitness) && !(worst <= fitness)) worst = fitness;
    }
    return worst;
}

/* Those who were dropped stay as far behind the worst survivor as they were then. */
static void keep_dropped_behind(evo_evaluation *self, size_t survivors, double worst_before) {
    double worst = worst_among(self, survivors);
    for (size_t place = survivors; place < self->results.count && !isnan(worst); place++) {
        double *fitness = &self->fitness[self->ranking.order[place]];
        double behind = worst + (*fitness - worst_before);
        *fitness = behind >= worst ? nextafter(worst, -INFINITY) : behind;
    }
}

static evo_status borrow_traces(evo_evaluation *self) {
    size_t episodes = self->episodes.count;
    EVO_TRY(EVO_RESERVE(self->traces, self->trace_capacity, self->results.count * episodes));
    for (size_t i = 0; i < self->results.count; i++)
        memcpy(self->traces + i * episodes, self->submission.jobs[i].traces,
               episodes * sizeof(evo_bytes));
    self->results.traces = self->traces;
    return EVO_OK;
}

evo_status evo_evaluation_begin(evo_evaluation *self, const evo_config *config, uint64_t generation,
                                uint32_t episodes) {
    self->config = config;
    self->generation = generation;
    self->input_sums.size = 0;
    self->round = 0;
    self->episodes = evo_episodes_of(config->seed, EVO_TRAINING, generation, 0);
    self->playing = self->submission.agents.count;
    EVO_TRY(make_room(self, self->playing));
    self->results.episodes = episodes;
    return EVO_OK;
}

bool evo_evaluation_has_round(const evo_evaluation *self) {
    return self->episodes.first + self->episodes.count < self->results.episodes;
}

/* The first round's observed candidates are a run that moves on with each generation. */
static evo_detail detail_for(const evo_evaluation *self, size_t candidate) {
    size_t all = self->results.count, episodes = self->episodes.count;
    size_t observed =
        self->episodes.first ? 0 : (self->observed_episodes + episodes - 1) / episodes;
    if ((candidate + all - self->generation * observed % all) % all < observed) return EVO_INPUTS;
    if (self->config->method->traced) return EVO_TRACES;
    bool shows_noise = self->config->evaluation.candidate_steps && episodes > 1 &&
                       candidate % ((all + NOISE_SAMPLE - 1) / NOISE_SAMPLE) == 0;
    return shows_noise ? EVO_ROWS : EVO_SUMS;
}

evo_status evo_evaluation_submit(evo_evaluation *self, evo_evaluator *evaluator) {
    evo_episodes *episodes = &self->episodes;
    episodes->first += episodes->count;
    /* With few episodes, some rounds have none. */
    for (episodes->count = 0; !episodes->count; self->round++)
        episodes->count = episodes_by(self, self->round) - episodes->first;
    evo_job job = {.episodes = *episodes};
    evo_submission_clear_jobs(&self->submission);
    for (size_t place = 0; place < self->playing; place++) {
        job.agent = self->ranking.order[place];
        job.detail = detail_for(self, job.agent);
        EVO_TRY(add_jobs(self, job));
    }
    return evo_evaluator_submit(evaluator, &self->submission);
}

evo_status evo_evaluation_collect(evo_evaluation *self, evo_evaluator *evaluator) {
    EVO_TRY(evo_evaluator_collect(evaluator, &self->submission));
    EVO_TRY(evo_submission_take_input_sums(&self->submission, self->config->model.spec.inputs,
                                           &self->input_sums));
    bool first = self->episodes.first == 0;
    double worst_before = first ? NAN : worst_among(self, self->playing);
    add_up_results(self);
    keep_dropped_behind(self, self->playing, worst_before);
    if (first) self->mean = mean_fitness(self);
    evo_rank(&self->ranking, self->fitness, self->results.count);
    size_t survivors = (size_t)ceil((double)self->playing * self->config->evaluation.survivors);
    self->playing = EVO_MIN(self->playing, EVO_MAX(survivors, FEWEST_SURVIVORS));
    return self->config->method->traced ? borrow_traces(self) : EVO_OK;
}

static evo_status has_passed(const evo_model *model, const evo_submission *exam, const evo_job *job,
                             bool *passed) {
    EVO_AUTO_FREE bool *won = NULL;
    EVO_TRY(EVO_NEW(won, job->episodes.count));
    for (uint32_t n = 0; n < job->episodes.count; n++)
        won[n] = evo_job_row(exam, job, n)[EVO_COLUMN_WON] > 0;
    *passed = model->game->passed ? model->game->passed(model, won)
                                  : job->sums[EVO_COLUMN_WON] == job->episodes.count;
    return EVO_OK;
}

evo_status evo_evaluation_find_solver(const evo_evaluation *self, evo_evaluator *evaluator,
                                      evo_span *solver, uint64_t *steps) {
    const evo_model *model = &self->config->model;
    *solver = (evo_span){0};
    if (!model->spec.exam_episodes || self->config->method->traced) return EVO_OK;
    evo_episodes episodes = evo_episodes_of(0, EVO_EXAM, 0, model->spec.exam_episodes);
    EVO_AUTO(evo_submission) exam = {0};
    uint32_t examined[MOST_EXAMINED] = {0};
    for (size_t place = 0; place < self->ranking.finite && exam.count < MOST_EXAMINED; place++) {
        uint32_t i = examined[exam.count] = self->ranking.order[place];
        if (self->wins[i] == self->played[i])
            EVO_TRY(evo_submission_add_agent(&exam, evo_blobs_at(&self->submission.agents, i),
                                             episodes, EVO_ROWS));
    }
    size_t count = exam.count;
    if (count) EVO_TRY(evo_evaluator_play(evaluator, &exam));
    *steps += evo_submission_steps(&exam);
    for (size_t n = 0; n < count && !solver->data; n++) {
        bool passed;
        EVO_TRY(has_passed(model, &exam, &exam.jobs[n], &passed));
        if (passed) *solver = evo_blobs_at(&self->submission.agents, examined[n]);
    }
    return EVO_OK;
}
