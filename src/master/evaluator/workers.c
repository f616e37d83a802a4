#include "master/evaluator/workers.h"

#include "worker/foreign/guest.h"

static uint32_t latest_epoch; /* workers outlive a workers, and so may their answers */

static evo_status start_epoch(evo_workers *workers, evo_tag tag, uint32_t value, evo_span body) {
    if (workers->size > 1) workers->epoch = ++latest_epoch;
    for (int rank = 1; rank < workers->size; rank++) {
        workers->members[rank] = (evo_worker){0};
        EVO_TRY(evo_transport_say(rank, tag, (evo_header){workers->epoch, value}, body));
    }
    return EVO_OK;
}

evo_status evo_workers_init(evo_workers *workers, int size, const evo_model *model,
                            bool sum_rewards) {
    EVO_TRY(EVO_NEW(workers->members, size));
    EVO_TRY(evo_runner_create(model, sum_rewards, &workers->home));
    workers->size = size;
    workers->members[0].has_room = true;
    if (size == 1) return EVO_OK;

    EVO_AUTO(evo_json) opening = NULL;
    cJSON *section;
    EVO_AUTO(evo_bytes) game = {0};
    EVO_TRY(evo_json_new_object(&opening));
    EVO_TRY(evo_json_add_object(opening, "game", &section));
    EVO_TRY(evo_model_to_json(model, true, section));
    if (model->fresh) EVO_TRY(evo_json_set(section, "fresh", cJSON_CreateTrue()));
    if (evo_guest_scales(model))
        EVO_TRY(evo_json_add(opening, "inputs", evo_guest_input_names(model)));
    EVO_TRY(evo_bytes_append(&game, &model->fingerprint, sizeof model->fingerprint));
    EVO_TRY(evo_json_print(opening, false, &game));
    return start_epoch(workers, EVO_TAG_OPEN, sum_rewards, evo_bytes_span(&game));
}

void evo_workers_free(evo_workers *workers) {
    (void)start_epoch(workers, EVO_TAG_CLOSE, 0, (evo_span){0}); /* leaving will meet any failure */
    evo_runner_destroy(workers->home);
    evo_message_free(&workers->message);
    evo_bytes_free(&workers->order);
    free(workers->members);
    *workers = (evo_workers){0};
}

evo_status evo_workers_order(evo_workers *workers, int rank, uint32_t id,
                             const evo_chunk_jobs *pieces) {
    evo_header header = {workers->epoch, id};
    workers->members[rank].has_room = false;
    workers->members[rank].held++;
    if (rank == 0) return evo_runner_add(workers->home, header, pieces, NULL);
    EVO_TRY(evo_write_header(&workers->order, header));
    EVO_TRY(evo_write_chunk(&workers->order, pieces));
    return evo_transport_send(rank, EVO_TAG_CHUNK, &workers->order);
}

/* What rank 0 would have sent, were it a worker. */
static evo_status receive_from_home(evo_workers *workers, bool *arrived) {
    evo_message *message = &workers->message;
    EVO_TRY(evo_runner_collect(workers->home, &message->bytes, arrived));
    message->from = 0;
    if (*arrived) {
        message->tag = EVO_TAG_RESULTS;
        message->body = evo_bytes_span(&message->bytes);
        return evo_read_part(&message->body, &message->header, sizeof message->header);
    }
    *arrived = !workers->members[0].has_room && evo_runner_has_room(workers->home);
    message->tag = EVO_TAG_MORE;
    message->header.epoch = workers->epoch;
    return EVO_OK;
}

static evo_status read_letter(evo_workers *workers, evo_message *message, evo_event *event) {
    const char *text = message->body.data;
    if (message->tag == EVO_TAG_NOTICE) evo_notice("rank %d: %s", message->from, text);
    if (message->tag == EVO_TAG_NOTICE || message->header.epoch != workers->epoch) return EVO_OK;
    event->rank = message->from;
    switch (message->tag) {
    case EVO_TAG_MORE:
        workers->members[message->from].has_room = true;
        event->kind = EVO_EVENT_ROOM;
        return EVO_OK;
    case EVO_TAG_RESULTS:
        EVO_TRY(evo_read_part(&message->body, &event->timing, sizeof event->timing));
        workers->members[message->from].held--;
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

evo_status evo_workers_listen(evo_workers *workers, evo_event *event) {
    for (event->kind = EVO_NO_EVENT; event->kind == EVO_NO_EVENT;) {
        bool arrived;
        EVO_TRY(receive_from_home(workers, &arrived));
        if (!arrived && workers->size > 1)
            EVO_TRY(evo_transport_receive(&workers->message, &arrived));
        if (!arrived) break;
        EVO_TRY(read_letter(workers, &workers->message, event));
    }
    return EVO_OK;
}

void evo_workers_drop_home(evo_workers *workers) {
    evo_runner_abandon(workers->home);
    workers->members[0] = (evo_worker){.has_room = true};
}

evo_status evo_workers_drop(evo_workers *workers) {
    evo_workers_drop_home(workers);
    return start_epoch(workers, EVO_TAG_DROP, 0, (evo_span){0});
}
