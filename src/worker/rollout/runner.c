#include "worker/rollout/runner.h"

#include "common/clock.h"
#include "worker/foreign/watchdog.h"

/* An order in play. Once it is reported, its buffers serve another. */
typedef struct order {
    struct order *next;
    evo_header header;
    size_t count, unfinished; /* tasks; the order is free while none is unfinished */
    evo_bytes backing;
    evo_task *tasks;
    evo_detail *details;
    evo_outcome *outcomes;
    evo_bytes *traces;
    size_t task_capacity, detail_capacity, outcome_capacity, trace_capacity;
} order;

struct evo_station {
    const evo_model *model;
    evo_rollout *rollout;
    evo_watchdog watchdog;
    order *orders;
    size_t newest_episodes;
    bool newest_is_quick;
    evo_effort effort;
};

evo_status evo_station_create(const evo_model *model, bool sum_rewards, evo_station **station) {
    EVO_TRY(EVO_NEW(*station, 1));
    (*station)->model = model;
    EVO_TRY(evo_watchdog_start(&(*station)->watchdog, model));
    return evo_rollout_create(model, sum_rewards, &(*station)->rollout);
}

void evo_station_destroy(evo_station *station) {
    if (!station) return;
    evo_rollout_destroy(station->rollout);
    evo_watchdog_free(&station->watchdog);
    for (order *held = station->orders, *next; held; held = next) {
        next = held->next;
        for (size_t i = 0; i < held->trace_capacity; i++) evo_bytes_free(&held->traces[i]);
        free(held->traces);
        evo_bytes_free(&held->backing);
        free(held->tasks);
        free(held->details);
        free(held->outcomes);
        free(held);
    }
    free(station);
}

static evo_status find_free_order(evo_station *station, order **found) {
    order **link = &station->orders;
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

static evo_status make_room(order *held, const evo_pieces *pieces, size_t *episodes) {
    bool traced = false;
    *episodes = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        *episodes += pieces->items[i].episodes.count;
        traced |= pieces->items[i].detail == EVO_TRACES;
    }
    EVO_TRY(EVO_RESERVE(held->tasks, held->task_capacity, pieces->count));
    EVO_TRY(EVO_RESERVE(held->details, held->detail_capacity, pieces->count));
    EVO_TRY(EVO_RESERVE(held->outcomes, held->outcome_capacity, *episodes));
    return traced ? empty_traces(held, *episodes) : EVO_OK;
}

evo_status evo_station_add(evo_station *station, evo_header header, const evo_pieces *pieces,
                           evo_bytes *backing) {
    order *held;
    EVO_TRY(find_free_order(station, &held));
    EVO_TRY(make_room(held, pieces, &station->newest_episodes));
    if (backing) {
        evo_bytes spare = held->backing;
        held->backing = *backing;
        *backing = spare;
    }
    station->newest_is_quick = evo_rollout_width(station->model, pieces->items[0].agent) > 1;
    held->header = header;
    held->count = held->unfinished = pieces->count;
    for (size_t i = 0, episode = 0; i < pieces->count; i++) {
        const evo_piece *piece = &pieces->items[i];
        held->details[i] = piece->detail;
        held->tasks[i] = (evo_task){
            .agent = piece->agent,
            .opponent = piece->opponent.size ? piece->opponent.data : NULL,
            .episodes = piece->episodes,
            .outcomes = held->outcomes + episode,
            .traces = piece->detail == EVO_TRACES ? held->traces + episode : NULL,
            .owner = held,
        };
        evo_rollout_add(station->rollout, &held->tasks[i]);
        episode += piece->episodes.count;
    }
    return EVO_OK;
}

static bool is_well_supplied(const evo_station *station) {
    return station->newest_is_quick &&
           evo_rollout_waiting(station->rollout) > station->newest_episodes / 2;
}

static evo_status advance(evo_station *station, int most_moments) {
    double start = evo_seconds();
    do EVO_TRY(evo_rollout_advance(station->rollout));
    while (--most_moments && is_well_supplied(station));
    double stretch = evo_seconds() - start;
    station->effort.playing += stretch;
    station->effort.longest_stretch = EVO_MAX(station->effort.longest_stretch, stretch);
    return EVO_OK;
}

evo_status evo_station_advance(evo_station *station) { return advance(station, 1); }
evo_status evo_station_advance_far(evo_station *station) { return advance(station, 16); }

static evo_status write_report(evo_station *station, const order *held, evo_bytes *report) {
    EVO_TRY(evo_write_header(report, held->header));
    EVO_TRY(evo_bytes_append(report, &station->effort, sizeof station->effort));
    station->effort = (evo_effort){0};
    for (size_t i = 0; i < held->count; i++) {
        const evo_task *task = &held->tasks[i];
        EVO_TRY(evo_write_result(report, held->details[i], task->episodes.count, task->outcomes,
                                 task->traces));
    }
    return EVO_OK;
}

evo_status evo_station_collect(evo_station *station, evo_bytes *report, bool *finished) {
    *finished = false;
    for (evo_task *task; (task = evo_rollout_collect(station->rollout));) {
        order *held = task->owner;
        *finished = --held->unfinished == 0;
        if (*finished) return write_report(station, held, report);
    }
    return EVO_OK;
}

void evo_station_abandon(evo_station *station) {
    evo_rollout_abandon(station->rollout);
    for (order *held = station->orders; held; held = held->next) held->unfinished = 0;
    station->effort = (evo_effort){0};
}

bool evo_station_busy(const evo_station *station) { return evo_rollout_busy(station->rollout); }

bool evo_station_has_room(const evo_station *station) {
    return evo_rollout_waiting(station->rollout) < EVO_MAX(station->newest_episodes, 1);
}
