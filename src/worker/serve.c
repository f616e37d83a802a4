/* A worker's life: ask for an order, play it, report, and ask again before the lanes run dry. */
#include "common/clock.h"
#include "worker/foreign/guest.h"
#include "worker/rollout/runner.h"
#include "worker/transport/cluster.h"
#include "worker/transport/transport.h"

typedef struct server {
    uint32_t epoch;
    bool asked; /* for an order that has not come yet */
    evo_model model;
    evo_station *station; /* NULL unless a game is open */
    evo_letter letter;
    evo_pieces pieces;
    evo_bytes report;
} server;

static void close_game(server *self) {
    evo_station_destroy(self->station);
    self->station = NULL;
    evo_model_free(&self->model);
}

static void server_free(server *self) {
    close_game(self);
    evo_letter_free(&self->letter);
    free(self->pieces.items);
    evo_bytes_free(&self->report);
}

static evo_status tell(const server *self, evo_tag tag, uint32_t value, const char *text) {
    return evo_post_say(0, tag, (evo_header){self->epoch, value}, evo_span_of_text(text));
}

static void forward_notice(void *context, const char *message) {
    (void)tell(context, EVO_TAG_NOTICE, 0, message); /* the next message will meet any failure */
}

static evo_status open_game(server *self, evo_span body, bool sum_rewards) {
    uint64_t fingerprint;
    EVO_AUTO(evo_json) opening = NULL;
    EVO_TRY(evo_read_part(&body, &fingerprint, sizeof fingerprint));
    EVO_TRY(evo_json_parse(body, &opening));
    EVO_TRY(evo_model_from_json(&self->model, cJSON_GetObjectItem(opening, "game")));
    EVO_TRY(evo_guest_keep_scaling(&self->model, cJSON_GetObjectItem(opening, "inputs")));
    if (self->model.fingerprint && self->model.fingerprint != fingerprint)
        return evo_fail(EVO_BAD_INPUT,
                        "the game's code differs from rank 0's; give every node the same file");
    evo_status status = evo_station_create(&self->model, sum_rewards, &self->station);
    if (status != EVO_OK) close_game(self);
    return status;
}

static evo_status obey(server *self, evo_letter *letter) {
    self->epoch = letter->header.epoch;
    self->asked = false;
    switch (letter->tag) {
    case EVO_TAG_OPEN: close_game(self); return open_game(self, letter->body, letter->header.value);
    case EVO_TAG_CLOSE: close_game(self); return EVO_OK;
    case EVO_TAG_DROP:
        if (self->station) evo_station_abandon(self->station);
        return EVO_OK;
    case EVO_TAG_ORDER:
        if (!self->station) return evo_fail(EVO_FAILED, "an order came before its game");
        EVO_TRY(evo_read_order(letter->body, self->model.shape.opponent_parameters, &self->pieces));
        return evo_station_add(self->station, letter->header, &self->pieces, &letter->bytes);
    default: return evo_fail(EVO_FAILED, "unknown message %d from rank 0", letter->tag);
    }
}

static evo_status play_a_moment(server *self) {
    EVO_TRY(evo_station_advance_far(self->station));
    for (bool finished;;) {
        EVO_TRY(evo_station_collect(self->station, &self->report, &finished));
        if (!finished) return EVO_OK;
        EVO_TRY(evo_post_send(0, EVO_TAG_REPORT, &self->report));
    }
}

/* Rank 0 reports the failure, and decides what comes next. */
static evo_status pass_on_failure(server *self, evo_status status) {
    if (self->station) evo_station_abandon(self->station);
    self->asked = true;
    return tell(self, EVO_TAG_FAILURE, status, evo_last_error());
}

static evo_status serve_until_released(server *self) {
    for (double active_at = evo_seconds();;) {
        bool arrived, busy = self->station && evo_station_busy(self->station);
        EVO_TRY(evo_post_receive(&self->letter, &arrived));
        if (arrived && self->letter.tag == EVO_TAG_LEAVE) return EVO_OK;
        if (!arrived && !busy) {
            evo_post_pause(evo_seconds() - active_at);
            continue;
        }
        evo_status status = arrived ? obey(self, &self->letter) : play_a_moment(self);
        if (status != EVO_OK) EVO_TRY(pass_on_failure(self, status));
        if (self->station && !self->asked && evo_station_has_room(self->station)) {
            EVO_TRY(tell(self, EVO_TAG_MORE, 0, ""));
            self->asked = true;
        }
        active_at = evo_seconds();
    }
}

evo_status evo_serve(void) {
    EVO_AUTO(server) self = {0};
    evo_listener before = evo_swap_listener((evo_listener){forward_notice, &self});
    evo_status status = serve_until_released(&self);
    close_game(&self);
    evo_swap_listener(before);
    EVO_TRY(status);
    evo_cluster_released();
    return evo_fail((evo_status)self.letter.header.value, "%s", "");
}
