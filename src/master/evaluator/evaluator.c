/* Who plays what. Ranks pull chunks, which shrink as the round runs out so that all end together.
 * Once none is left, idle ranks play the chunks that are late. */
#include "master/evaluator/evaluator.h"

#include "common/clock.h"
#include "common/heartbeat.h"
#include "master/evaluator/in_flight.h"
#include "master/evaluator/pace.h"
#include "master/evaluator/workers.h"
#include "worker/transport/cluster.h"

enum {
    FEW_RANKS = 32,          /* with more, rank 0 does best to only hand out work */
    ORDER_BYTES = 60 * 1000, /* MPI sends up to 64 KB over TCP without waiting for the receiver */
    LONE_CHUNK_EPISODES = 1024,
    MESSAGES_A_CHUNK = 2, /* from its worker */
};

/* A rank's recent chunks: how long a usual rank would have taken, and how long it took. */
typedef struct track_record {
    double usual, taken;
    uint32_t newest_episodes;
} track_record;

struct evo_evaluator {
    const evo_model *model;
    evo_workers workers;
    track_record *records; /* [workers.size] */
    evo_pace paces[EVO_AGENT_KINDS];
    evo_in_flight in_flight;
    evo_chunk_jobs pieces;
    double message_seconds; /* that rank 0 has lately needed to hear and answer a worker */

    /* Of the round in play. */
    evo_backlog backlog;
    bool kept_home; /* it is too short to share */
    double now, heard_at, late_check_at;
};

evo_status evo_evaluator_create(const evo_model *model, evo_evaluator_options options,
                                evo_evaluator **evaluator) {
    int size = options.alone ? 1 : evo_cluster_size();
    evo_evaluator *self;
    *evaluator = NULL;
    EVO_TRY(EVO_NEW(self, 1));
    self->model = model;
    evo_status status = EVO_NEW(self->records, size);
    if (status == EVO_OK)
        status = evo_workers_init(&self->workers, size, model, options.sum_rewards);
    if (status == EVO_OK)
        *evaluator = self;
    else
        evo_evaluator_destroy(self);
    return status;
}

void evo_evaluator_destroy(evo_evaluator *evaluator) {
    if (!evaluator) return;
    evo_workers_free(&evaluator->workers);
    evo_in_flight_free(&evaluator->in_flight);
    free(evaluator->records);
    free(evaluator->pieces.items);
    free(evaluator);
}

/* Handing out. */

static evo_status lend(evo_evaluator *self, uint32_t id, int rank) {
    evo_chunk chunk = self->in_flight.loans[id].chunk;
    track_record *record = &self->records[rank];
    uint32_t ahead = self->workers.members[rank].held ? record->newest_episodes : 0;
    record->newest_episodes = chunk.episodes;
    evo_in_flight_lend(&self->in_flight, id, rank, self->now, ahead);
    EVO_TRY(evo_chunk_list_jobs(self->backlog.round, chunk, &self->pieces));
    return evo_workers_order(&self->workers, rank, id, &self->pieces);
}

/* Rank 0 answers no worker in the middle of a step, so it plays only if their chunks of this many
 * episodes outlast its steps, or if they have all fallen silent. */
static bool home_may_play(const evo_evaluator *self, const evo_pace *pace, uint32_t episodes) {
    if (self->workers.size == 1 || self->kept_home) return true;
    if (self->now - self->heard_at > evo_pace_patience(pace, 2 * (uint64_t)episodes)) return true;
    if (self->workers.size > FEW_RANKS) return false;
    return !pace->slow || 2 * pace->longest_stretch < evo_pace_seconds(pace, episodes);
}

static double speed_of(const track_record *record) {
    const double NOISE = 1.5; /* chunks differ in cost, which is not their rank's doing */
    return record->taken > NOISE * record->usual ? NOISE * record->usual / record->taken : 1;
}

/* Gives the rank the next chunk, if it should have one. */
static evo_status offer(evo_evaluator *self, int rank) {
    const evo_worker *member = &self->workers.members[rank];
    evo_backlog *backlog = &self->backlog;
    if (!member->has_room || !backlog->episodes || (self->kept_home && rank > 0)) return EVO_OK;
    evo_agent_kind kind = evo_backlog_next_kind(backlog);
    evo_pace *pace = &self->paces[kind];
    if (!pace->width) EVO_TRY(evo_pace_init(pace, self->model, evo_backlog_next_agent(backlog)));

    uint64_t left = backlog->episodes_by_kind[kind];
    uint32_t episodes = LONE_CHUNK_EPISODES;
    if (self->workers.size > 1 && !self->kept_home) {
        episodes = evo_pace_chunk(pace, left, self->workers.size, speed_of(&self->records[rank]),
                                  MESSAGES_A_CHUNK * self->message_seconds);
        /* The last long episodes go to whoever is free first. */
        if (pace->slow && member->held && left < 2 * (uint64_t)self->workers.size) return EVO_OK;
    }
    if (rank == 0 && !home_may_play(self, pace, episodes)) return EVO_OK;

    uint32_t id;
    evo_chunk chunk = evo_backlog_cut(backlog, episodes, rank ? ORDER_BYTES : SIZE_MAX);
    EVO_TRY(evo_in_flight_open(&self->in_flight, chunk, &id));
    return lend(self, id, rank);
}

static bool is_idle(const evo_worker *member) { return member->has_room && !member->held; }

static evo_status lend_late_chunks(evo_evaluator *self) {
    const double CHECK_SECONDS = 1e-3;
    if (self->backlog.episodes || self->now < self->late_check_at) return EVO_OK;
    self->late_check_at = self->now + CHECK_SECONDS;
    int rank = self->workers.size - 1;
    for (uint32_t id = 0; evo_in_flight_find_late(&self->in_flight, self->paces, self->now, &id);
         id++) {
        while (rank >= 0 && !is_idle(&self->workers.members[rank])) rank--;
        if (rank < 0) break;
        const evo_sent_chunk *loan = &self->in_flight.loans[id];
        if (rank > 0 || home_may_play(self, &self->paces[loan->chunk.kind], loan->chunk.episodes))
            EVO_TRY(lend(self, id, rank));
    }
    return EVO_OK;
}

/* Taking in. */

static evo_status take_results(evo_evaluator *self, const evo_event *event) {
    const double KEPT = 0.75;
    evo_sent_chunk loan;
    EVO_TRY(evo_in_flight_settle(&self->in_flight, event->id, event->rank, event->results,
                                 self->backlog.round, &loan));
    evo_pace *pace = &self->paces[loan.chunk.kind];
    /* A rank that lost the race says more about itself than about the game. */
    if (!loan.settled) evo_pace_record(pace, loan.chunk.episodes, event->timing);
    track_record *record = &self->records[event->rank];
    record->usual = KEPT * record->usual + evo_pace_seconds(pace, loan.chunk.episodes);
    record->taken = KEPT * record->taken + event->timing.playing;
    return EVO_OK;
}

static void time_message(evo_evaluator *self, double seconds) {
    const double WEIGHT = 1.0 / 64, LONGEST = 100e-6; /* beyond which rank 0 had lost its core */
    self->message_seconds += WEIGHT * (EVO_MIN(seconds, LONGEST) - self->message_seconds);
}

/* Returns now and then even if the event never ends, so that the hooks have their turn. */
static evo_status hear_everyone(evo_evaluator *self) {
    for (int heard = 0; heard < MESSAGES_A_CHUNK * self->workers.size; heard++) {
        evo_event event;
        double before = self->now;
        EVO_TRY(evo_workers_listen(&self->workers, &event));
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

/* The round. */

static bool is_too_short_to_share(const evo_evaluator *self) {
    double seconds = 0;
    for (int kind = 0; kind < EVO_AGENT_KINDS; kind++) {
        uint64_t episodes = self->backlog.episodes_by_kind[kind];
        if (episodes && !evo_pace_known(&self->paces[kind])) return false;
        seconds += evo_pace_seconds(&self->paces[kind], episodes);
    }
    return seconds < EVO_SHORTEST_CHUNK_SECONDS;
}

static evo_status start_workers(evo_evaluator *self) {
    const double SENDING_SECONDS = 1e-3;
    self->now = self->heard_at = evo_seconds();
    self->kept_home = is_too_short_to_share(self);
    if (self->workers.size == 1 || self->kept_home) return EVO_OK;
    for (int rank = 1; rank < self->workers.size; rank++) EVO_TRY(offer(self, rank));
    EVO_TRY(hear_everyone(self));
    return evo_transport_flush(SENDING_SECONDS);
}

static evo_status play_round(evo_evaluator *self, evo_evaluator_hooks hooks) {
    EVO_TRY(start_workers(self));
    if (hooks.meanwhile) EVO_TRY(hooks.meanwhile(hooks.context));
    for (double active_at = evo_seconds();;) {
        if (hooks.poll) EVO_TRY(hooks.poll(hooks.context));
        self->now = evo_seconds();
        evo_show_life(self->now);
        EVO_TRY(hear_everyone(self));
        if (!self->backlog.episodes && !self->in_flight.unsettled) return EVO_OK;
        EVO_TRY(offer(self, 0));
        EVO_TRY(lend_late_chunks(self));
        if (evo_runner_busy(self->workers.home)) {
            evo_runner *home = self->workers.home;
            EVO_TRY(self->workers.size > 1 ? evo_runner_advance(home)
                                           : evo_runner_advance_far(home));
            active_at = self->now;
        } else {
            evo_transport_pause(self->now - EVO_MAX(active_at, self->heard_at));
        }
    }
}

evo_status evo_evaluator_play(evo_evaluator *evaluator, evo_submission *round,
                              evo_evaluator_hooks hooks) {
    evo_backlog_start(&evaluator->backlog, round);
    evo_status status = play_round(evaluator, hooks);
    if (status != EVO_OK) {
        evo_in_flight_clear(&evaluator->in_flight);
        EVO_TRY(evo_workers_drop(&evaluator->workers));
        return status;
    }
    if (evaluator->workers.members[0]
            .held) { /* copies that lost the race, and point into the round */
        evo_in_flight_recall_home(&evaluator->in_flight);
        evo_workers_drop_home(&evaluator->workers);
    }
    for (int kind = 0; kind < EVO_AGENT_KINDS; kind++) evo_pace_end_round(&evaluator->paces[kind]);
    evo_submission_sum_up(round);
    return hooks.played ? hooks.played(hooks.context, round) : EVO_OK;
}

bool evo_evaluator_saw_mismatch(const evo_evaluator *evaluator) {
    return evaluator->in_flight.mismatches;
}
