#include "worker/rollout/runner.h"

#include "common/clock.h"
#include "worker/rollout/columns.h"
#include "worker/rollout/training_game.h"
#include "worker/user_games/watchdog.h"

/* A chunk in play. Once its results are written, its buffers serve another. */
typedef struct chunk {
    struct chunk *next;
    evo_header header;
    size_t count, unfinished; /* jobs; the chunk is free while none is unfinished */
    evo_bytes backing;
    evo_running_job *jobs;
    evo_detail *details;
    evo_outcome *outcomes;
    evo_bytes *traces;
    size_t job_capacity, detail_capacity, outcome_capacity, trace_capacity;
} chunk;

/* The game as it is, and as training plays it if that differs. */
enum { PLAIN, TRAINING, GAMES };

#define EACH_ROLLOUT(rollout, runner)                                                              \
    for (evo_rollout *const *at_ = (runner)->rollouts, *(rollout);                                 \
         at_ < (runner)->rollouts + GAMES && ((rollout) = *at_); at_++)

struct evo_runner {
    const evo_model *model;
    evo_model training; /* opened for the first job that needs it */
    evo_rollout *rollouts[GAMES];
    evo_watchdog watchdogs[GAMES];
    evo_columns columns;
    chunk *chunks;
    size_t newest_episodes;
    bool newest_is_quick;
    evo_timing timing;
};

static evo_status add_game(evo_runner *runner, int game, const evo_model *model) {
    EVO_TRY(evo_watchdog_start(&runner->watchdogs[game], model));
    return evo_rollout_create(model, runner->columns.reward, &runner->rollouts[game]);
}

evo_status evo_runner_create(const evo_model *model, unsigned wanted, evo_runner **runner) {
    EVO_TRY(EVO_NEW(*runner, 1));
    (*runner)->model = model;
    (*runner)->columns = evo_columns_for(model, wanted);
    return add_game(*runner, PLAIN, model);
}

static void close_game(evo_runner *runner, int game) {
    evo_rollout_destroy(runner->rollouts[game]);
    runner->rollouts[game] = NULL;
    evo_watchdog_free(&runner->watchdogs[game]);
    if (game == TRAINING) evo_model_free(&runner->training);
}

static int game_of(const evo_runner *runner, const evo_chunk_job *job) {
    return runner->model->training && job->episodes.purpose == EVO_TRAINING ? TRAINING : PLAIN;
}

static evo_status open_training_game(evo_runner *runner) {
    evo_status status = evo_training_game_open(runner->model, &runner->training);
    if (status == EVO_OK) status = add_game(runner, TRAINING, &runner->training);
    if (status != EVO_OK) close_game(runner, TRAINING);
    return status;
}

static uint64_t waiting(const evo_runner *runner) {
    uint64_t episodes = 0;
    EACH_ROLLOUT (rollout, runner) episodes += evo_rollout_waiting(rollout);
    return episodes;
}

void evo_runner_destroy(evo_runner *runner) {
    if (!runner) return;
    close_game(runner, TRAINING);
    close_game(runner, PLAIN);
    for (chunk *held = runner->chunks, *next; held; held = next) {
        next = held->next;
        for (size_t i = 0; i < held->trace_capacity; i++) evo_bytes_free(&held->traces[i]);
        free(held->traces);
        evo_bytes_free(&held->backing);
        free(held->jobs);
        free(held->details);
        free(held->outcomes);
        free(held);
    }
    free(runner);
}

static evo_status find_free_chunk(evo_runner *runner, chunk **found) {
    chunk **link = &runner->chunks;
    while (*link && (*link)->unfinished) link = &(*link)->next;
    if (!*link) EVO_TRY(EVO_NEW(*link, 1));
    *found = *link;
    return EVO_OK;
}

/* They keep their memory, which would otherwise be faulted in again for every chunk. */
static evo_status empty_traces(chunk *held, size_t count) {
    size_t old = held->trace_capacity;
    EVO_TRY(EVO_RESERVE(held->traces, held->trace_capacity, count));
    memset(held->traces + old, 0, (held->trace_capacity - old) * sizeof *held->traces);
    for (size_t i = 0; i < count; i++) held->traces[i].size = 0;
    return EVO_OK;
}

static evo_status make_room(chunk *held, const evo_chunk_jobs *jobs, size_t *episodes) {
    bool traced = false;
    *episodes = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        *episodes += jobs->items[i].episodes.count;
        traced |= jobs->items[i].detail >= EVO_TRACES;
    }
    EVO_TRY(EVO_RESERVE(held->jobs, held->job_capacity, jobs->count));
    EVO_TRY(EVO_RESERVE(held->details, held->detail_capacity, jobs->count));
    EVO_TRY(EVO_RESERVE(held->outcomes, held->outcome_capacity, *episodes));
    return traced ? empty_traces(held, *episodes) : EVO_OK;
}

evo_status evo_runner_add(evo_runner *runner, evo_header header, const evo_chunk_jobs *jobs,
                          evo_bytes *backing) {
    chunk *held;
    for (size_t i = 0; i < jobs->count; i++)
        if (!runner->rollouts[game_of(runner, &jobs->items[i])])
            EVO_TRY(open_training_game(runner));
    EVO_TRY(find_free_chunk(runner, &held));
    EVO_TRY(make_room(held, jobs, &runner->newest_episodes));
    if (backing) {
        evo_bytes spare = held->backing;
        held->backing = *backing;
        *backing = spare;
    }
    runner->newest_is_quick = evo_rollout_width(runner->model, jobs->items[0].agent) > 1;
    held->header = header;
    held->count = held->unfinished = jobs->count;
    for (size_t i = 0, episode = 0; i < jobs->count; i++) {
        const evo_chunk_job *job = &jobs->items[i];
        held->details[i] = job->detail;
        held->jobs[i] = (evo_running_job){
            .agent = job->agent,
            .opponent = job->parameters.size ? job->parameters.data : NULL,
            .episodes = job->episodes,
            .outcomes = held->outcomes + episode,
            .traces = job->detail >= EVO_TRACES ? held->traces + episode : NULL,
            .observed = job->detail == EVO_INPUTS,
            .owner = held,
        };
        evo_rollout_add(runner->rollouts[game_of(runner, job)], &held->jobs[i]);
        episode += job->episodes.count;
    }
    return EVO_OK;
}

static bool has_plenty_waiting(const evo_runner *runner) {
    return runner->newest_is_quick && waiting(runner) > runner->newest_episodes / 2;
}

static evo_status advance(evo_runner *runner, int most_moments) {
    double start = evo_seconds();
    /* One game at a time, since an advance of a slow game is one step. */
    evo_rollout *rollout = runner->rollouts[PLAIN];
    if (runner->rollouts[TRAINING] && !evo_rollout_busy(rollout))
        rollout = runner->rollouts[TRAINING];
    do EVO_TRY(evo_rollout_advance(rollout));
    while (--most_moments && has_plenty_waiting(runner));
    double stretch = evo_seconds() - start;
    runner->timing.playing += stretch;
    runner->timing.longest_stretch = EVO_MAX(runner->timing.longest_stretch, stretch);
    return EVO_OK;
}

evo_status evo_runner_advance(evo_runner *runner) { return advance(runner, 1); }
evo_status evo_runner_advance_far(evo_runner *runner) { return advance(runner, 16); }

static evo_status write_result(const evo_columns *columns, const evo_running_job *job,
                               evo_detail detail, evo_bytes *results) {
    uint32_t episodes = job->episodes.count;
    size_t stride = detail == EVO_SUMS ? 0 : columns->width;
    double *rows;
    EVO_TRY(evo_write_rows(results, stride ? episodes : 1, columns->width, &rows));
    for (uint32_t n = 0; n < episodes; n++)
        evo_row_add_outcome(rows + n * stride, columns, &job->outcomes[n]);
    return detail >= EVO_TRACES ? evo_write_traces(results, episodes, job->traces) : EVO_OK;
}

static evo_status write_results(evo_runner *runner, const chunk *held, evo_bytes *results) {
    EVO_TRY(evo_write_header(results, held->header));
    EVO_TRY(evo_bytes_append(results, &runner->timing, sizeof runner->timing));
    runner->timing = (evo_timing){0};
    for (size_t i = 0; i < held->count; i++)
        EVO_TRY(write_result(&runner->columns, &held->jobs[i], held->details[i], results));
    return EVO_OK;
}

evo_status evo_runner_collect(evo_runner *runner, evo_bytes *results, bool *finished) {
    *finished = false;
    EACH_ROLLOUT (rollout, runner)
        for (evo_running_job *job; (job = evo_rollout_collect(rollout));) {
            chunk *held = job->owner;
            *finished = --held->unfinished == 0;
            if (*finished) return write_results(runner, held, results);
        }
    return EVO_OK;
}

void evo_runner_abandon(evo_runner *runner) {
    EACH_ROLLOUT (rollout, runner) evo_rollout_abandon(rollout);
    for (chunk *held = runner->chunks; held; held = held->next) held->unfinished = 0;
    runner->timing = (evo_timing){0};
}

bool evo_runner_busy(const evo_runner *runner) {
    EACH_ROLLOUT (rollout, runner)
        if (evo_rollout_busy(rollout)) return true;
    return false;
}

bool evo_runner_has_room(const evo_runner *runner) {
    return waiting(runner) < EVO_MAX(runner->newest_episodes, 1);
}
