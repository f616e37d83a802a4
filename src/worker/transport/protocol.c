#include "worker/transport/protocol.h"

enum { ALIGNMENT = 8 };

/* The agent and the game's parameters follow it. */
typedef struct job_head {
    evo_episodes episodes;
    uint64_t agent_size; /* 0 repeats the previous job's agent */
    uint32_t parameters_size, detail;
} job_head;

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

evo_status evo_write_chunk(evo_bytes *message, const evo_chunk_jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        const evo_chunk_job *job = &jobs->items[i];
        bool repeats = i > 0 && job->agent.data == job[-1].agent.data;
        job_head head = {job->episodes, repeats ? 0 : job->agent.size,
                         (uint32_t)job->parameters.size, job->detail};
        EVO_TRY(evo_bytes_append(message, &head, sizeof head));
        if (!repeats) EVO_TRY(write_padded(message, job->agent));
        if (head.parameters_size) EVO_TRY(write_padded(message, job->parameters));
    }
    return EVO_OK;
}

evo_status evo_write_rows(evo_bytes *message, size_t count, int width, double **rows) {
    size_t size = count * width * sizeof **rows;
    EVO_TRY(evo_bytes_extend(message, size, rows));
    memset(*rows, 0, size);
    return EVO_OK;
}

evo_status evo_write_traces(evo_bytes *message, uint32_t episodes, const evo_bytes *traces) {
    for (uint32_t i = 0; i < episodes; i++) {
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

evo_status evo_read_chunk(evo_span message, int parameter_count, evo_chunk_jobs *jobs) {
    evo_chunk_job job = {0};
    uint64_t episodes = 0;
    jobs->count = 0;
    do {
        job_head head;
        EVO_TRY(evo_read_part(&message, &head, sizeof head));
        episodes += head.episodes.count;
        if (head.episodes.count == 0 || episodes > EVO_MAX_CHUNK_EPISODES)
            return garbled("it has no episodes, or too many");
        if (head.detail > EVO_INPUTS) return garbled("it asks for an unknown result");
        if (head.agent_size) EVO_TRY(read_padded(&message, head.agent_size, &job.agent));
        if (job.agent.size == 0 || job.agent.size % sizeof(uint32_t) != 0)
            return garbled("an agent has an impossible size");
        if (head.parameters_size && head.parameters_size != parameter_count * sizeof(float))
            return garbled("the parameters do not fit the game");
        EVO_TRY(read_padded(&message, head.parameters_size, &job.parameters));
        job.episodes = head.episodes;
        job.detail = head.detail;
        EVO_TRY(EVO_RESERVE(jobs->items, jobs->capacity, jobs->count + 1));
        jobs->items[jobs->count++] = job;
    } while (message.size);
    return EVO_OK;
}

evo_status evo_read_result(evo_span *message, evo_detail detail, uint32_t episodes, int width,
                           double *rows, evo_bytes *traces) {
    EVO_TRY(
        evo_read_part(message, rows, (detail == EVO_SUMS ? 1 : episodes) * sizeof *rows * width));
    for (uint32_t i = 0; detail >= EVO_TRACES && i < episodes; i++) {
        uint64_t size;
        evo_span trace;
        EVO_TRY(evo_read_part(message, &size, sizeof size));
        EVO_TRY(read_padded(message, size, &trace));
        EVO_TRY(evo_bytes_append(&traces[i], trace.data, trace.size));
    }
    return EVO_OK;
}
