#include "master/evaluator/workers.h"

#include "worker/foreign/guest.h"

static uint32_t latest_epoch; /* workers outlive a crew, and so may their answers */

static evo_status start_epoch(evo_crew *crew, evo_tag tag, uint32_t value, evo_span body) {
    if (crew->size > 1) crew->epoch = ++latest_epoch;
    for (int rank = 1; rank < crew->size; rank++) {
        crew->members[rank] = (evo_member){0};
        EVO_TRY(evo_post_say(rank, tag, (evo_header){crew->epoch, value}, body));
    }
    return EVO_OK;
}

evo_status evo_crew_init(evo_crew *crew, int size, const evo_model *model, bool sum_rewards) {
    EVO_TRY(EVO_NEW(crew->members, size));
    EVO_TRY(evo_station_create(model, sum_rewards, &crew->home));
    crew->size = size;
    crew->members[0].has_room = true;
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
    return start_epoch(crew, EVO_TAG_OPEN, sum_rewards, evo_bytes_span(&game));
}

void evo_crew_free(evo_crew *crew) {
    (void)start_epoch(crew, EVO_TAG_CLOSE, 0, (evo_span){0}); /* leaving will meet any failure */
    evo_station_destroy(crew->home);
    evo_letter_free(&crew->letter);
    evo_bytes_free(&crew->order);
    free(crew->members);
    *crew = (evo_crew){0};
}

evo_status evo_crew_order(evo_crew *crew, int rank, uint32_t ticket, const evo_pieces *pieces) {
    evo_header header = {crew->epoch, ticket};
    crew->members[rank].has_room = false;
    crew->members[rank].held++;
    if (rank == 0) return evo_station_add(crew->home, header, pieces, NULL);
    EVO_TRY(evo_write_header(&crew->order, header));
    EVO_TRY(evo_write_order(&crew->order, pieces));
    return evo_post_send(rank, EVO_TAG_ORDER, &crew->order);
}

/* What rank 0 would have sent, were it a worker. */
static evo_status receive_from_home(evo_crew *crew, bool *arrived) {
    evo_letter *letter = &crew->letter;
    EVO_TRY(evo_station_collect(crew->home, &letter->bytes, arrived));
    letter->from = 0;
    if (*arrived) {
        letter->tag = EVO_TAG_REPORT;
        letter->body = evo_bytes_span(&letter->bytes);
        return evo_read_part(&letter->body, &letter->header, sizeof letter->header);
    }
    *arrived = !crew->members[0].has_room && evo_station_has_room(crew->home);
    letter->tag = EVO_TAG_MORE;
    letter->header.epoch = crew->epoch;
    return EVO_OK;
}

static evo_status read_letter(evo_crew *crew, evo_letter *letter, evo_news *news) {
    const char *text = letter->body.data;
    if (letter->tag == EVO_TAG_NOTICE) evo_notice("rank %d: %s", letter->from, text);
    if (letter->tag == EVO_TAG_NOTICE || letter->header.epoch != crew->epoch) return EVO_OK;
    news->rank = letter->from;
    switch (letter->tag) {
    case EVO_TAG_MORE:
        crew->members[letter->from].has_room = true;
        news->kind = EVO_NEWS_OF_ROOM;
        return EVO_OK;
    case EVO_TAG_REPORT:
        EVO_TRY(evo_read_part(&letter->body, &news->effort, sizeof news->effort));
        crew->members[letter->from].held--;
        news->kind = EVO_NEWS_OF_RESULTS;
        news->ticket = letter->header.value;
        news->results = letter->body;
        return EVO_OK;
    case EVO_TAG_FAILURE:
        return evo_fail((evo_status)letter->header.value, "rank %d: %s", letter->from, text);
    default:
        return evo_fail(EVO_FAILED, "unknown message %d from rank %d", letter->tag, letter->from);
    }
}

evo_status evo_crew_listen(evo_crew *crew, evo_news *news) {
    for (news->kind = EVO_NO_NEWS; news->kind == EVO_NO_NEWS;) {
        bool arrived;
        EVO_TRY(receive_from_home(crew, &arrived));
        if (!arrived && crew->size > 1) EVO_TRY(evo_post_receive(&crew->letter, &arrived));
        if (!arrived) break;
        EVO_TRY(read_letter(crew, &crew->letter, news));
    }
    return EVO_OK;
}

void evo_crew_drop_home(evo_crew *crew) {
    evo_station_abandon(crew->home);
    crew->members[0] = (evo_member){.has_room = true};
}

evo_status evo_crew_drop(evo_crew *crew) {
    evo_crew_drop_home(crew);
    return start_epoch(crew, EVO_TAG_DROP, 0, (evo_span){0});
}
