/* A worker asks for a chunk, plays it, and sends the results. It asks for the next one before its
 * lanes are empty. */
#include "worker/transport/serve.h"

#include "common/clock.h"
#include "worker/rollout/runner.h"
#include "worker/transport/cluster.h"
#include "worker/transport/transport.h"
#include "worker/user_games/compiled/build.h"
#include "worker/user_games/loader.h"

typedef struct server {
    uint32_t epoch;
    bool asked;                  /* for a chunk that has not come yet */
    evo_model *model, own_model; /* it is the caller's, or else its own */
    evo_runner *runner;          /* NULL unless a game is open */
    evo_message message;
    evo_chunk_jobs jobs;
    evo_bytes results;
} server;

static void close_game(server *self) {
    evo_runner_destroy(self->runner);
    self->runner = NULL;
    evo_model_free(&self->own_model);
}

static void server_free(server *self) {
    close_game(self);
    evo_message_free(&self->message);
    free(self->jobs.items);
    evo_bytes_free(&self->results);
}

static evo_status tell(const server *self, evo_tag tag, uint32_t value, const char *text) {
    return evo_transport_say(0, tag, (evo_header){self->epoch, value}, evo_span_of_text(text));
}

static void forward_notice(void *context, const char *message) {
    (void)tell(context, EVO_TAG_NOTICE, 0, message); /* the next message will meet any failure */
}

static evo_status open_game(server *self, evo_span body, unsigned wanted) {
    uint64_t fingerprint, build_size;
    EVO_AUTO(evo_json) opening = NULL;
    EVO_TRY(evo_read_part(&body, &fingerprint, sizeof fingerprint));
    EVO_TRY(evo_read_part(&body, &build_size, sizeof build_size));
    const void *build = evo_span_take(&body, build_size, 1);
    EVO_WITH_BUILDS(.given = {build, build ? build_size : 0});
    EVO_TRY(evo_json_parse(body, &opening));
    const cJSON *section = cJSON_GetObjectItem(opening, "game");
    if (self->model == &self->own_model) EVO_TRY(evo_model_from_json(self->model, section));
    self->model->fresh = cJSON_IsTrue(cJSON_GetObjectItem(section, "fresh"));
    EVO_TRY(evo_user_game_keep_scaling(self->model, cJSON_GetObjectItem(opening, "inputs")));
    if (evo_is_plugin(self->model) && self->model->fingerprint != fingerprint)
        return evo_fail(EVO_BAD_INPUT,
                        "the game's code differs from rank 0's; give every node the same file");
    evo_status status = evo_runner_create(self->model, wanted, &self->runner);
    if (status != EVO_OK) close_game(self);
    return status;
}

static evo_status handle(server *self, evo_message *message) {
    self->epoch = message->header.epoch;
    self->asked = false;
    switch (message->tag) {
    case EVO_TAG_OPEN:
        close_game(self);
        return open_game(self, message->body, message->header.value);
    case EVO_TAG_CLOSE: close_game(self); return EVO_OK;
    case EVO_TAG_DROP:
        if (self->runner) evo_runner_abandon(self->runner);
        return EVO_OK;
    case EVO_TAG_CHUNK:
        if (!self->runner) return evo_fail(EVO_FAILED, "a chunk came before its game");
        EVO_TRY(evo_read_chunk(message->body, self->model->spec.opponent_parameters, &self->jobs));
        return evo_runner_add(self->runner, message->header, &self->jobs, &message->bytes);
    default: return evo_fail(EVO_FAILED, "unknown message %d from rank 0", message->tag);
    }
}

static evo_status play_a_moment(server *self) {
    EVO_TRY(evo_runner_advance_far(self->runner));
    for (bool finished;;) {
        EVO_TRY(evo_runner_collect(self->runner, &self->results, &finished));
        if (!finished) return EVO_OK;
        EVO_TRY(evo_transport_send(0, EVO_TAG_RESULTS, &self->results));
    }
}

/* Rank 0 reports the failure, and decides what comes next. */
static evo_status pass_on_failure(server *self, evo_status status) {
    if (self->runner) evo_runner_abandon(self->runner);
    self->asked = true;
    return tell(self, EVO_TAG_FAILURE, status, evo_last_error());
}

static evo_status serve_until_released(server *self) {
    for (double active_at = evo_seconds();;) {
        bool arrived, busy = self->runner && evo_runner_busy(self->runner);
        EVO_TRY(evo_transport_receive(&self->message, &arrived));
        if (arrived && self->message.tag == EVO_TAG_LEAVE) return EVO_OK;
        if (!arrived && !busy) {
            evo_transport_pause(evo_seconds() - active_at);
            continue;
        }
        evo_status status = arrived ? handle(self, &self->message) : play_a_moment(self);
        if (status != EVO_OK) EVO_TRY(pass_on_failure(self, status));
        if (self->runner && !self->asked && evo_runner_has_room(self->runner)) {
            EVO_TRY(tell(self, EVO_TAG_MORE, 0, ""));
            self->asked = true;
        }
        active_at = evo_seconds();
    }
}

evo_status evo_serve(evo_model *model) {
    EVO_AUTO(server) self = {0};
    self.model = model ? model : &self.own_model;
    evo_listener before = evo_swap_listener((evo_listener){forward_notice, &self});
    evo_status status = serve_until_released(&self);
    close_game(&self);
    evo_swap_listener(before);
    EVO_TRY(status);
    evo_cluster_released();
    return evo_fail((evo_status)self.message.header.value, "%s", "");
}
