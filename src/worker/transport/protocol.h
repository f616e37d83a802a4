/* What ranks say to each other. A message is a tag, a header and a body. Every part of a body is
 * padded to eight bytes, so that it can be read in place. */
#pragma once

#include "worker/episode.h"

typedef enum evo_tag {
    /* From rank 0.       The header's value; the body. */
    EVO_TAG_OPEN = 1, /* whether to sum rewards; the game's fingerprint, and JSON of it */
    EVO_TAG_CHUNK,    /* a id; pieces to play */
    EVO_TAG_DROP,     /* forget all orders */
    EVO_TAG_CLOSE,    /* and the game too */
    EVO_TAG_LEAVE,    /* the exit status */
    EVO_TAG_END,      /* all have answered LEAVE, so MPI can end */
    /* From a worker. */
    EVO_TAG_MORE,    /* it has room for one more order */
    EVO_TAG_RESULTS, /* the order's id; an evo_timing, and each piece's result */
    EVO_TAG_FAILURE, /* the status; the error's text */
    EVO_TAG_NOTICE,  /* nothing; the text */
    EVO_TAG_LEAVING, /* the answer to LEAVE */
} evo_tag;

typedef struct evo_header {
    uint32_t epoch; /* OPEN and DROP start a new one, which makes older answers stale */
    uint32_t value;
} evo_header;

enum { EVO_MAX_CHUNK_EPISODES = 1 << 14 };

/* Each level brings back the ones before it too. */
typedef enum evo_detail { EVO_TOTALS, EVO_OUTCOMES, EVO_TRACES } evo_detail;

/* A job, or some of its episodes. */
typedef struct evo_chunk_job {
    evo_span agent, opponent; /* the opponent may be empty */
    evo_episodes episodes;
    evo_detail detail;
} evo_chunk_job;

typedef struct evo_chunk_jobs {
    evo_chunk_job *items;
    size_t count, capacity;
} evo_chunk_jobs;

/* What a rank spent since its previous report, in seconds. */
typedef struct evo_timing {
    double playing;
    double longest_stretch; /* for which it could not look at its messages */
} evo_timing;

/* Starts `message` afresh. */
evo_status evo_write_header(evo_bytes *message, evo_header header);
evo_status evo_write_chunk(evo_bytes *message, const evo_chunk_jobs *pieces);
/* One piece's result. `traces` is read only at EVO_TRACES. */
evo_status evo_write_result(evo_bytes *message, evo_detail detail, uint32_t episodes,
                            const evo_outcome *outcomes, const evo_bytes *traces);

/* Readers take from the front of a message that is aligned to eight bytes, and trust none of it. */

evo_status evo_read_part(evo_span *message, void *part, size_t size);
/* Replaces the pieces with ones that point into the message. */
evo_status evo_read_chunk(evo_span message, int opponent_parameters, evo_chunk_jobs *pieces);
/* Sets `totals` at EVO_TOTALS; else `outcomes`, and at EVO_TRACES `traces` too. */
evo_status evo_read_result(evo_span *message, evo_detail detail, uint32_t episodes,
                           evo_totals *totals, evo_outcome *outcomes, evo_bytes *traces);
