/* Who plays what. Ranks ask for chunks, which shrink as the work runs out so that all end together.
 * Once none is left, idle ranks play copies of the chunks that are late. */
#include "master/evaluator/evaluator.h"

#include "common/clock.h"
#include "common/heartbeat.h"
#include "common/signals.h"
#include "master/evaluator/in_flight.h"
#include "master/evaluator/pending.h"
#include "master/evaluator/workers.h"
#include "worker/transport/cluster.h"

enum {
    FEW_RANKS = 32,          /* with more, rank 0 does best to only hand out work */
    CHUNK_BYTES = 60 * 1000, /* MPI sends up to 64 KB over TCP without waiting for the receiver */
    MESSAGES_A_CHUNK = 2,    /* from its worker */
};

/* A rank's recent chunks: how long a usual rank would have taken, and how long it took. */
typedef struct rank_speed {
    double usual, taken;
    uint32_t newest_episodes;
} rank_speed;

struct evo_evaluator {
    const evo_model *model;
    evo_evaluator_options options;
    evo_columns columns;
    evo_workers workers;
    evo_pending pending;
    evo_in_flight in_flight;
    evo_chunk_jobs jobs;

    rank_speed *speeds; /* [workers.size] */
    evo_pace paces[EVO_AGENT_KINDS];
    double message_seconds; /* that rank 0 has lately needed to hear and answer a worker */
    bool unshared;          /* the work is too short to be worth its messages */
    double now, heard_at, late_check_at;
};

evo_status evo_evaluator_new(const evo_model *model, evo_evaluator_options options,
                             evo_evaluator **evaluator) {
    EVO_TRY(EVO_NEW(*evaluator, 1));
    **evaluator = (evo_evaluator){
        .model = model,
        .options = options,
        .columns = evo_columns_for(model, options.wanted),
    };
    return EVO_OK;
}

evo_status evo_evaluator_start(evo_evaluator *self, bool alone) {
    int size = alone ? 1 : evo_cluster_size();
    self->pending =
        (evo_pending){.journal = self->options.journal, .game_hash = self->options.game_hash};
    EVO_TRY(EVO_NEW(self->speeds, size));
    return evo_workers_init(&self->workers, size, self->model, self->options.wanted);
}

void evo_evaluator_stop(evo_evaluator *self) {
    for (int kind = 0; kind < EVO_AGENT_KINDS && self->workers.size > 1; kind++)
        evo_cluster_allow_steps_of(self->paces[kind].longest_stretch);
    evo_workers_free(&self->workers);
    evo_in_flight_free(&self->in_flight);
    free(self->pending.items);
    free(self->speeds);
    self->in_flight = (evo_in_flight){0};
    self->pending = (evo_pending){0};
    self->speeds = NULL;
}

evo_status evo_evaluator_create(const evo_model *model, evo_evaluator_options options,
                                evo_evaluator **evaluator) {
    EVO_TRY(evo_evaluator_new(model, options, evaluator));
    evo_status status = evo_evaluator_start(*evaluator, false);
    if (status == EVO_OK) return EVO_OK;
    evo_evaluator_destroy(*evaluator);
    *evaluator = NULL;
    return status;
}

void evo_evaluator_destroy(evo_evaluator *self) {
    if (!self) return;
    evo_evaluator_stop(self);
    free(self->jobs.items);
    free(self);
}

void *evo_evaluator_owner(const evo_evaluator *self) { return self->options.owner; }

bool evo_evaluator_saw_mismatch(const evo_evaluator *self) { return self->in_flight.mismatches; }

/* Sending chunks. */

static evo_status send_chunk(evo_evaluator *self, uint32_t id, int rank) {
    evo_chunk chunk = self->in_flight.chunks[id].chunk;
    rank_speed *speed = &self->speeds[rank];
    uint32_t ahead = self->workers.ranks[rank].held ? speed->newest_episodes : 0;
    speed->newest_episodes = chunk.episodes;
    evo_in_flight_note_sent(&self->in_flight, id, rank, self->now, ahead);
    EVO_TRY(evo_chunk_list_jobs(chunk, &self->jobs));
    return evo_workers_send(&self->workers, rank, id, &self->jobs);
}

/* Rank 0 answers no worker in the middle of a step, so it plays only if their chunks of this many
 * episodes outlast its steps, or if they have all fallen silent. */
static bool rank_0_may_play(const evo_evaluator *self, const evo_pace *pace, uint32_t episodes) {
    if (self->workers.size == 1 || self->unshared) return true;
    if (self->now - self->heard_at > evo_pace_patience(pace, 2 * (uint64_t)episodes)) return true;
    if (self->workers.size > FEW_RANKS) return false;
    return !pace->slow || 2 * pace->longest_stretch < evo_pace_seconds(pace, episodes);
}

static double relative_speed(const rank_speed *speed) {
    const double NOISE = 1.5; /* chunks differ in cost, which is not their rank's doing */
    return speed->taken > NOISE * speed->usual ? NOISE * speed->usual / speed->taken : 1;
}

/* A vector game's step costs nearly as much for few episodes as for many, so a rank takes its whole
 * share of a submission at once. */
static uint32_t whole_share(const evo_evaluator *self, const evo_backlog *backlog) {
    uint64_t all = backlog->next.position + backlog->episodes;
    int ranks = self->unshared ? 1 : self->workers.size;
    return (uint32_t)EVO_MIN(all / ranks + 1, (uint64_t)self->model->many * self->model->lanes);
}

/* Gives the rank the next chunk, if it should have one. */
static evo_status offer(evo_evaluator *self, int rank) {
    const evo_worker *worker = &self->workers.ranks[rank];
    if (!worker->has_room || (self->unshared && rank > 0)) return EVO_OK;
    evo_pending_submission *next = evo_pending_next(&self->pending);
    if (!next) return EVO_OK;
    evo_agent_kind kind = next->backlog.next.kind;
    evo_pace *pace = &self->paces[kind];
    if (!pace->width)
        EVO_TRY(evo_pace_init(pace, self->model, evo_backlog_next_agent(&next->backlog)));

    uint32_t episodes = evo_pace_lone_chunk(pace), id;
    if (self->workers.size > 1 && !self->unshared) {
        uint64_t left = evo_pending_unsent(&self->pending, kind);
        episodes =
            evo_pace_chunk(pace, left, self->workers.size, relative_speed(&self->speeds[rank]),
                           MESSAGES_A_CHUNK * self->message_seconds);
        /* The last long episodes go to whoever is free first. */
        if (pace->slow && worker->held && left < 2 * (uint64_t)self->workers.size) return EVO_OK;
    }
    if (self->model->many && !pace->slow)
        episodes = EVO_MAX(episodes, whole_share(self, &next->backlog));
    if (rank == 0 && !rank_0_may_play(self, pace, episodes)) return EVO_OK;

    evo_chunk chunk;
    EVO_TRY(evo_pending_cut(next, episodes, rank ? CHUNK_BYTES : SIZE_MAX, &chunk));
    EVO_TRY(evo_in_flight_add(&self->in_flight, chunk, &id));
    return send_chunk(self, id, rank);
}

static bool is_idle(const evo_worker *worker) { return worker->has_room && !worker->held; }

static evo_status resend_late_chunks(evo_evaluator *self) {
    const double CHECK_SECONDS = 1e-3;
    if (self->now < self->late_check_at || evo_pending_next(&self->pending)) return EVO_OK;
    self->late_check_at = self->now + CHECK_SECONDS;
    int rank = self->workers.size - 1;
    for (uint32_t id = 0; evo_in_flight_find_late(&self->in_flight, self->paces, self->now, &id);
         id++) {
        while (rank >= 0 && !is_idle(&self->workers.ranks[rank])) rank--;
        if (rank < 0) break;
        evo_chunk chunk = self->in_flight.chunks[id].chunk;
        if (rank > 0 || rank_0_may_play(self, &self->paces[chunk.kind], chunk.episodes))
            EVO_TRY(send_chunk(self, id, rank));
    }
    return EVO_OK;
}

/* Receiving results. */

static evo_status take_results(evo_evaluator *self, const evo_event *event) {
    const double KEPT = 0.75;
    evo_sent_chunk sent;
    EVO_TRY(
        evo_in_flight_note_answer(&self->in_flight, event->id, event->rank, event->results, &sent));
    evo_pace *pace = &self->paces[sent.chunk.kind];
    /* The time of a copy that came second shows a slow rank, not a slow game. */
    if (!sent.answered) evo_pace_record(pace, sent.chunk.episodes, event->timing);
    rank_speed *speed = &self->speeds[event->rank];
    speed->usual = KEPT * speed->usual + evo_pace_seconds(pace, sent.chunk.episodes);
    speed->taken = KEPT * speed->taken + event->timing.playing;
    return sent.answered
               ? EVO_OK
               : evo_pending_accept(&self->pending, sent.chunk, event->results, self->now);
}

static void time_message(evo_evaluator *self, double seconds) {
    const double WEIGHT = 1.0 / 64, LONGEST = 100e-6; /* beyond which rank 0 had lost its core */
    self->message_seconds += WEIGHT * (EVO_MIN(seconds, LONGEST) - self->message_seconds);
}

/* Returns now and then even if messages keep coming, so that a stop is seen. */
static evo_status answer_workers(evo_evaluator *self) {
    for (int heard = 0; heard < MESSAGES_A_CHUNK * self->workers.size; heard++) {
        evo_event event;
        double before = self->now;
        EVO_TRY(evo_workers_receive(&self->workers, &event));
        if (event.kind == EVO_NO_EVENT) return EVO_OK;
        self->now = evo_seconds();
        if (event.kind == EVO_EVENT_RESULTS) EVO_TRY(take_results(self, &event));
        if (event.rank == 0) continue;
        self->heard_at = self->now;
        time_message(self, self->now - before);
        EVO_TRY(offer(self, event.rank));
    }
    return EVO_OK;
}

/* Submitting and collecting. */

static bool is_too_short_to_share(const evo_evaluator *self) {
    double seconds = 0;
    for (int kind = 0; kind < EVO_AGENT_KINDS; kind++) {
        uint64_t episodes = evo_pending_unsent(&self->pending, kind);
        if (episodes && !evo_pace_known(&self->paces[kind])) return false;
        seconds += evo_pace_seconds(&self->paces[kind], episodes);
    }
    return seconds < EVO_SHORTEST_CHUNK_SECONDS;
}

static evo_status submit(evo_evaluator *self, evo_submission *submission) {
    const double SENDING_SECONDS = 1e-3;
    self->now = self->heard_at = evo_seconds();
    EVO_TRY(evo_submission_start(submission, self->columns));
    EVO_TRY(evo_pending_add(&self->pending, submission, self->now));
    self->unshared = is_too_short_to_share(self);
    if (self->workers.size == 1 || self->unshared) return EVO_OK;
    for (int rank = 1; rank < self->workers.size; rank++) EVO_TRY(offer(self, rank));
    EVO_TRY(answer_workers(self));
    return evo_transport_flush(SENDING_SECONDS);
}

/* Rank 0 may still play late copies, which point into the submission. It drops them if it has no
 * other work, and otherwise finishes them. */
static bool is_complete(evo_evaluator *self, const evo_pending_submission *item) {
    if (item->unanswered) return false;
    if (!self->workers.ranks[0].held) return true;
    if (self->pending.count > 1)
        return !evo_in_flight_on_rank_0(&self->in_flight, item->backlog.next.submission);
    evo_in_flight_drop_rank_0(&self->in_flight);
    evo_workers_drop_rank_0(&self->workers);
    return true;
}

static evo_status play_until_complete(evo_evaluator *self, const evo_pending_submission *item) {
    evo_runner *local = self->workers.local;
    for (double active_at = evo_seconds();;) {
        self->now = evo_seconds();
        evo_show_life(self->now);
        EVO_TRY(answer_workers(self));
        EVO_TRY(evo_check_stop());
        if (self->pending.journal) EVO_TRY(evo_journal_write(self->pending.journal, self->now));
        if (is_complete(self, item)) return EVO_OK;
        EVO_TRY(offer(self, 0));
        EVO_TRY(resend_late_chunks(self));
        if (evo_runner_busy(local)) {
            EVO_TRY(self->workers.size > 1 ? evo_runner_advance(local)
                                           : evo_runner_advance_far(local));
            active_at = self->now;
        } else {
            evo_transport_pause(self->now - EVO_MAX(active_at, self->heard_at));
        }
    }
}

evo_status evo_evaluator_cancel(evo_evaluator *self, evo_status status) {
    self->pending.count = 0;
    evo_in_flight_clear(&self->in_flight);
    EVO_TRY(evo_workers_drop(&self->workers));
    return status;
}

evo_status evo_evaluator_submit(evo_evaluator *self, evo_submission *submission) {
    evo_status status = submit(self, submission);
    return status == EVO_OK ? EVO_OK : evo_evaluator_cancel(self, status);
}

evo_status evo_evaluator_collect(evo_evaluator *self, evo_submission *submission) {
    evo_pending_submission *item = evo_pending_find(&self->pending, submission);
    if (!item) return evo_fail(EVO_FAILED, "that submission is not in flight");
    evo_status status = play_until_complete(self, item);
    if (status != EVO_OK) return evo_evaluator_cancel(self, status);
    evo_pending_remove(&self->pending, item);
    for (int kind = 0; kind < EVO_AGENT_KINDS; kind++) evo_pace_age(&self->paces[kind]);
    evo_submission_sum_up(submission);
    return EVO_OK;
}
