#include "worker/transport/protocol.h"

enum { ALIGNMENT = 8 };

/* The agent and the opponent follow it. */
typedef struct piece_head {
    evo_episodes episodes;
    uint64_t agent_size; /* 0 repeats the previous piece's agent */
    uint32_t opponent_size, detail;
} piece_head;

static size_t padding_after(size_t size) { return -size % ALIGNMENT; }

static evo_status write_padded(evo_bytes *message, evo_span part) {
    static const char ZEROS[ALIGNMENT];
    EVO_TRY(evo_bytes_append(message, part.data, part.size));
    return evo_bytes_append(message, ZEROS, padding_after(part.size));
}

evo_status evo_write_header(evo_bytes *message, evo_header header) {
    message->size = 0;
    return evo_bytes_append(message, &header, sizeof header);
}

evo_status evo_write_chunk(evo_bytes *message, const evo_chunk_jobs *pieces) {
    for (size_t i = 0; i < pieces->count; i++) {
        const evo_chunk_job *piece = &pieces->items[i];
        bool repeats = i > 0 && piece->agent.data == piece[-1].agent.data;
        piece_head head = {piece->episodes, repeats ? 0 : piece->agent.size,
                           (uint32_t)piece->opponent.size, piece->detail};
        EVO_TRY(evo_bytes_append(message, &head, sizeof head));
        if (!repeats) EVO_TRY(write_padded(message, piece->agent));
        if (head.opponent_size) EVO_TRY(write_padded(message, piece->opponent));
    }
    return EVO_OK;
}

evo_status evo_write_result(evo_bytes *message, evo_detail detail, uint32_t episodes,
                            const evo_outcome *outcomes, const evo_bytes *traces) {
    if (detail == EVO_TOTALS) {
        evo_totals *totals;
        EVO_TRY(evo_bytes_extend(message, sizeof *totals, &totals));
        *totals = evo_totals_of(outcomes, episodes);
        return EVO_OK;
    }
    EVO_TRY(evo_bytes_append(message, outcomes, episodes * sizeof *outcomes));
    for (uint32_t i = 0; detail == EVO_TRACES && i < episodes; i++) {
        uint64_t size = traces[i].size;
        EVO_TRY(evo_bytes_append(message, &size, sizeof size));
        EVO_TRY(write_padded(message, evo_bytes_span(&traces[i])));
    }
    return EVO_OK;
}

static evo_status garbled(const char *why) {
    return evo_fail(EVO_FAILED, "a message between ranks is garbled: %s", why);
}

static evo_status read_padded(evo_span *message, size_t size, evo_span *part) {
    *part = (evo_span){evo_span_take(message, size, 1), size};
    if (!part->data || !evo_span_take(message, padding_after(size), 1))
        return garbled("it is cut short");
    return EVO_OK;
}

evo_status evo_read_part(evo_span *message, void *part, size_t size) {
    const void *data = evo_span_take(message, size, 1);
    if (!data) return garbled("it is cut short");
    memcpy(part, data, size);
    return EVO_OK;
}

evo_status evo_read_chunk(evo_span message, int opponent_parameters, evo_chunk_jobs *pieces) {
    evo_chunk_job piece = {0};
    uint64_t episodes = 0;
    pieces->count = 0;
    do {
        piece_head head;
        EVO_TRY(evo_read_part(&message, &head, sizeof head));
        episodes += head.episodes.count;
        if (head.episodes.count == 0 || episodes > EVO_MAX_CHUNK_EPISODES)
            return garbled("it has no episodes, or too many");
        if (head.detail > EVO_TRACES) return garbled("it asks for an unknown result");
        if (head.agent_size) EVO_TRY(read_padded(&message, head.agent_size, &piece.agent));
        if (piece.agent.size == 0 || piece.agent.size % sizeof(uint32_t) != 0)
            return garbled("an agent has an impossible size");
        if (head.opponent_size && head.opponent_size != opponent_parameters * sizeof(float))
            return garbled("an opponent does not fit the game");
        EVO_TRY(read_padded(&message, head.opponent_size, &piece.opponent));
        piece.episodes = head.episodes;
        piece.detail = head.detail;
        EVO_TRY(EVO_RESERVE(pieces->items, pieces->capacity, pieces->count + 1));
        pieces->items[pieces->count++] = piece;
    } while (message.size);
    return EVO_OK;
}

evo_status evo_read_result(evo_span *message, evo_detail detail, uint32_t episodes,
                           evo_totals *totals, evo_outcome *outcomes, evo_bytes *traces) {
    if (detail == EVO_TOTALS) return evo_read_part(message, totals, sizeof *totals);
    EVO_TRY(evo_read_part(message, outcomes, episodes * sizeof *outcomes));
    for (uint32_t i = 0; detail == EVO_TRACES && i < episodes; i++) {
        uint64_t size;
        evo_span trace;
        EVO_TRY(evo_read_part(message, &size, sizeof size));
        EVO_TRY(read_padded(message, size, &trace));
        EVO_TRY(evo_bytes_append(&traces[i], trace.data, trace.size));
    }
    return EVO_OK;
}
