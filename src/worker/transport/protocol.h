/* What ranks say to each other. A message is a tag, a header and a body. Every part of a body is
 * padded to eight bytes, so that it can be read in place. */
#pragma once

#include "worker/interface/episode.h"

typedef enum evo_tag {
    /* From rank 0.       The header's value; the body. */
    EVO_TAG_OPEN = 1, /* the wanted columns; the game's fingerprint, and JSON of it */
    EVO_TAG_CHUNK,    /* its id; jobs to play */
    EVO_TAG_DROP,     /* forget all chunks */
    EVO_TAG_CLOSE,    /* and the game too */
    EVO_TAG_LEAVE,    /* the call's status */
    EVO_TAG_END,      /* nothing; the call's answer. It follows once all have answered LEAVE */
    /* From a worker. */
    EVO_TAG_MORE,    /* it has room for one more chunk */
    EVO_TAG_RESULTS, /* the chunk's id; an evo_timing, and each job's result */
    EVO_TAG_FAILURE, /* the status; the error's text */
    EVO_TAG_NOTICE,  /* nothing; the text */
    EVO_TAG_LEAVING, /* the answer to LEAVE */
} evo_tag;

typedef struct evo_header {
    uint32_t epoch; /* OPEN and DROP start a new one, which makes older answers stale */
    uint32_t value;
} evo_header;

enum { EVO_MAX_CHUNK_EPISODES = 1 << 14 };

/* What comes back of a job: the sum of its rows, each episode's row, also each one's trace, or
 * also the sums of its inputs at the end of that trace. */
typedef enum evo_detail { EVO_SUMS, EVO_ROWS, EVO_TRACES, EVO_INPUTS } evo_detail;

/* A job as a chunk has it, which may be with only some of its episodes. */
typedef struct evo_chunk_job {
    evo_span agent, parameters; /* those of the game may be empty */
    evo_episodes episodes;
    evo_detail detail;
} evo_chunk_job;

typedef struct evo_chunk_jobs {
    evo_chunk_job *items;
    size_t count, capacity;
} evo_chunk_jobs;

/* What a rank has spent since its previous results, in seconds. */
typedef struct evo_timing {
    double playing;
    double longest_stretch; /* for which it could not look at its messages */
} evo_timing;

/* Starts `message` afresh. */
evo_status evo_write_header(evo_bytes *message, evo_header header);
evo_status evo_write_chunk(evo_bytes *message, const evo_chunk_jobs *jobs);
/* Adds zeroed rows for the caller to fill: one for EVO_SUMS, else one for each episode. */
evo_status evo_write_rows(evo_bytes *message, size_t count, int width, double **rows);
/* From EVO_TRACES on, they follow the rows. */
evo_status evo_write_traces(evo_bytes *message, uint32_t episodes, const evo_bytes *traces);

/* Readers take from the front of a message that is aligned to eight bytes, and trust none of it. */

evo_status evo_read_part(evo_span *message, void *part, size_t size);
/* Replaces the jobs with ones that point into the message. */
evo_status evo_read_chunk(evo_span message, int parameter_count, evo_chunk_jobs *jobs);
/* `traces` is filled only from EVO_TRACES on. */
evo_status evo_read_result(evo_span *message, evo_detail detail, uint32_t episodes, int width,
                           double *rows, evo_bytes *traces);
