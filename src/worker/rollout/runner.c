#include "worker/rollout/runner.h"

#include "common/clock.h"
#include "worker/foreign/watchdog.h"

/* An order in play. Once it is reported, its buffers serve another. */
typedef struct order {
    struct order *next;
    evo_header header;
    size_t count, unfinished; /* jobs; the order is free while none is unfinished */
    evo_bytes backing;
    evo_running_job *jobs;
    evo_detail *details;
    evo_outcome *outcomes;
    evo_bytes *traces;
    size_t task_capacity, detail_capacity, outcome_capacity, trace_capacity;
} order;

struct evo_runner {
    const evo_model *model;
    evo_rollout *rollout;
    evo_watchdog watchdog;
    order *orders;
    size_t newest_episodes;
    bool newest_is_quick;
    evo_timing timing;
};

evo_status evo_runner_create(const evo_model *model, bool sum_rewards, evo_runner **runner) {
    EVO_TRY(EVO_NEW(*runner, 1));
    (*runner)->model = model;
    EVO_TRY(evo_watchdog_start(&(*runner)->watchdog, model));
    return evo_rollout_create(model, sum_rewards, &(*runner)->rollout);
}

void evo_runner_destroy(evo_runner *runner) {
    if (!runner) return;
    evo_rollout_destroy(runner->rollout);
    evo_watchdog_free(&runner->watchdog);
    for (order *held = runner->orders, *next; held; held = next) {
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

static evo_status find_free_order(evo_runner *runner, order **found) {
    order **link = &runner->orders;
    while (*link && (*link)->unfinished) link = &(*link)->next;
    if (!*link) EVO_TRY(EVO_NEW(*link, 1));
    *found = *link;
    return EVO_OK;
}

/* They keep their memory, which would otherwise be faulted in again in every round. */
static evo_status empty_traces(order *held, size_t count) {
    size_t old = held->trace_capacity;
    EVO_TRY(EVO_RESERVE(held->traces, held->trace_capacity, count));
    memset(held->traces + old, 0, (held->trace_capacity - old) * sizeof *held->traces);
    for (size_t i = 0; i < count; i++) held->traces[i].size = 0;
    return EVO_OK;
}

static evo_status make_room(order *held, const evo_chunk_jobs *pieces, size_t *episodes) {
    bool traced = false;
    *episodes = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        *episodes += pieces->items[i].episodes.count;
        traced |= pieces->items[i].detail == EVO_TRACES;
    }
    EVO_TRY(EVO_RESERVE(held->jobs, held->task_capacity, pieces->count));
    EVO_TRY(EVO_RESERVE(held->details, held->detail_capacity, pieces->count));
    EVO_TRY(EVO_RESERVE(held->outcomes, held->outcome_capacity, *episodes));
    return traced ? empty_traces(held, *episodes) : EVO_OK;
}

evo_status evo_runner_add(evo_runner *runner, evo_header header, const evo_chunk_jobs *pieces,
                          evo_bytes *backing) {
    order *held;
    EVO_TRY(find_free_order(runner, &held));
    EVO_TRY(make_room(held, pieces, &runner->newest_episodes));
    if (backing) {
        evo_bytes spare = held->backing;
        held->backing = *backing;
        *backing = spare;
    }
    runner->newest_is_quick = evo_rollout_width(runner->model, pieces->items[0].agent) > 1;
    held->header = header;
    held->count = held->unfinished = pieces->count;
    for (size_t i = 0, episode = 0; i < pieces->count; i++) {
        const evo_chunk_job *piece = &pieces->items[i];
        held->details[i] = piece->detail;
        held->jobs[i] = (evo_running_job){
            .agent = piece->agent,
            .opponent = piece->opponent.size ? piece->opponent.data : NULL,
            .episodes = piece->episodes,
            .outcomes = held->outcomes + episode,
            .traces = piece->detail == EVO_TRACES ? held->traces + episode : NULL,
            .owner = held,
        };
        evo_rollout_add(runner->rollout, &held->jobs[i]);
        episode += piece->episodes.count;
    }
    return EVO_OK;
}

static bool is_well_supplied(const evo_runner *runner) {
    return runner->newest_is_quick &&
           evo_rollout_waiting(runner->rollout) > runner->newest_episodes / 2;
}

static evo_status advance(evo_runner *runner, int most_moments) {
    double start = evo_seconds();
    do EVO_TRY(evo_rollout_advance(runner->rollout));
    while (--most_moments && is_well_supplied(runner));
    double stretch = evo_seconds() - start;
    runner->timing.playing += stretch;
    runner->timing.longest_stretch = EVO_MAX(runner->timing.longest_stretch, stretch);
    return EVO_OK;
}

evo_status evo_runner_advance(evo_runner *runner) { return advance(runner, 1); }
evo_status evo_runner_advance_far(evo_runner *runner) { return advance(runner, 16); }

static evo_status write_report(evo_runner *runner, const order *held, evo_bytes *report) {
    EVO_TRY(evo_write_header(report, held->header));
    EVO_TRY(evo_bytes_append(report, &runner->timing, sizeof runner->timing));
    runner->timing = (evo_timing){0};
    for (size_t i = 0; i < held->count; i++) {
        const evo_running_job *job = &held->jobs[i];
        EVO_TRY(evo_write_result(report, held->details[i], job->episodes.count, job->outcomes,
                                 job->traces));
    }
    return EVO_OK;
}

evo_status evo_runner_collect(evo_runner *runner, evo_bytes *report, bool *finished) {
    *finished = false;
    for (evo_running_job *job; (job = evo_rollout_collect(runner->rollout));) {
        order *held = job->owner;
        *finished = --held->unfinished == 0;
        if (*finished) return write_report(runner, held, report);
    }
    return EVO_OK;
}

void evo_runner_abandon(evo_runner *runner) {
    evo_rollout_abandon(runner->rollout);
    for (order *held = runner->orders; held; held = held->next) held->unfinished = 0;
    runner->timing = (evo_timing){0};
}

bool evo_runner_busy(const evo_runner *runner) { return evo_rollout_busy(runner->rollout); }

bool evo_runner_has_room(const evo_runner *runner) {
    return evo_rollout_waiting(runner->rollout) < EVO_MAX(runner->newest_episodes, 1);
}
