#include "master/evaluator/workers.h"

#include "worker/user_games/loader.h"

static uint32_t latest_epoch; /* answers may outlast the evaluator that asked for them */

static evo_status start_epoch(evo_workers *workers, evo_tag tag, uint32_t value, evo_span body) {
    if (workers->size > 1) workers->epoch = ++latest_epoch;
    for (int rank = 1; rank < workers->size; rank++) {
        workers->ranks[rank] = (evo_worker){0};
        EVO_TRY(evo_transport_say(rank, tag, (evo_header){workers->epoch, value}, body));
    }
    return EVO_OK;
}

evo_status evo_workers_init(evo_workers *workers, int size, const evo_model *model,
                            unsigned wanted) {
    EVO_TRY(EVO_NEW(workers->ranks, size));
    EVO_TRY(evo_runner_create(model, wanted, &workers->local));
    workers->size = size;
    workers->ranks[0].has_room = true;
    if (size == 1) return EVO_OK;

    EVO_AUTO(evo_json) opening = NULL;
    cJSON *section;
    EVO_AUTO(evo_bytes) game = {0};
    EVO_TRY(evo_json_new_object(&opening));
    EVO_TRY(evo_json_add_object(opening, "game", &section));
    EVO_TRY(evo_model_to_json(model, true, section));
    if (model->fresh) EVO_TRY(evo_json_set(section, "fresh", cJSON_CreateTrue()));
    if (evo_user_game_scales(model))
        EVO_TRY(evo_json_add(opening, "inputs", evo_user_game_input_names(model)));
    EVO_TRY(evo_bytes_append(&game, &model->fingerprint, sizeof model->fingerprint));
    evo_span build = evo_plugin_build(model);
    EVO_TRY(evo_bytes_append(&game, &(uint64_t){build.size}, sizeof(uint64_t)));
    EVO_TRY(evo_bytes_append(&game, build.data, build.size));
    EVO_TRY(evo_json_print(opening, false, &game));
    return start_epoch(workers, EVO_TAG_OPEN, wanted, evo_bytes_span(&game));
}

void evo_workers_free(evo_workers *workers) {
    (void)start_epoch(workers, EVO_TAG_CLOSE, 0, (evo_span){0}); /* leaving will meet any failure */
    evo_runner_destroy(workers->local);
    evo_message_free(&workers->message);
    evo_bytes_free(&workers->outgoing);
    free(workers->ranks);
    *workers = (evo_workers){0};
}

evo_status evo_workers_send(evo_workers *workers, int rank, uint32_t id,
                            const evo_chunk_jobs *jobs) {
    evo_header header = {workers->epoch, id};
    workers->ranks[rank].has_room = false;
    workers->ranks[rank].held++;
    if (rank == 0) return evo_runner_add(workers->local, header, jobs, NULL);
    EVO_TRY(evo_write_header(&workers->outgoing, header));
    EVO_TRY(evo_write_chunk(&workers->outgoing, jobs));
    return evo_transport_send(rank, EVO_TAG_CHUNK, &workers->outgoing);
}

/* What rank 0 would have sent, were it a worker. */
static evo_status receive_from_rank_0(evo_workers *workers, bool *arrived) {
    evo_message *message = &workers->message;
    EVO_TRY(evo_runner_collect(workers->local, &message->bytes, arrived));
    message->from = 0;
    if (*arrived) {
        message->tag = EVO_TAG_RESULTS;
        message->body = evo_bytes_span(&message->bytes);
        return evo_read_part(&message->body, &message->header, sizeof message->header);
    }
    *arrived = !workers->ranks[0].has_room && evo_runner_has_room(workers->local);
    message->tag = EVO_TAG_MORE;
    message->header.epoch = workers->epoch;
    return EVO_OK;
}

static evo_status read_message(evo_workers *workers, evo_message *message, evo_event *event) {
    const char *text = message->body.data;
    if (message->tag == EVO_TAG_NOTICE) evo_notice("rank %d: %s", message->from, text);
    if (message->tag == EVO_TAG_NOTICE || message->header.epoch != workers->epoch) return EVO_OK;
    event->rank = message->from;
    switch (message->tag) {
    case EVO_TAG_MORE:
        workers->ranks[message->from].has_room = true;
        event->kind = EVO_EVENT_ROOM;
        return EVO_OK;
    case EVO_TAG_RESULTS:
        EVO_TRY(evo_read_part(&message->body, &event->timing, sizeof event->timing));
        workers->ranks[message->from].held--;
        event->kind = EVO_EVENT_RESULTS;
        event->id = message->header.value;
        event->results = message->body;
        return EVO_OK;
    case EVO_TAG_FAILURE:
        return evo_fail((evo_status)message->header.value, "rank %d: %s", message->from, text);
    default:
        return evo_fail(EVO_FAILED, "unknown message %d from rank %d", message->tag, message->from);
    }
}

evo_status evo_workers_receive(evo_workers *workers, evo_event *event) {
    for (event->kind = EVO_NO_EVENT; event->kind == EVO_NO_EVENT;) {
        bool arrived;
        EVO_TRY(receive_from_rank_0(workers, &arrived));
        if (!arrived && workers->size > 1)
            EVO_TRY(evo_transport_receive(&workers->message, &arrived));
        if (!arrived) break;
        EVO_TRY(read_message(workers, &workers->message, event));
    }
    return EVO_OK;
}

void evo_workers_drop_rank_0(evo_workers *workers) {
    evo_runner_abandon(workers->local);
    workers->ranks[0] = (evo_worker){.has_room = true};
}

evo_status evo_workers_drop(evo_workers *workers) {
    evo_workers_drop_rank_0(workers);
    return start_epoch(workers, EVO_TAG_DROP, 0, (evo_span){0});
}
