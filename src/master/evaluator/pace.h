/* How long one kind of agent takes to play, and so how large a chunk should be and when it is late.
 * All of this decides who plays what, and never a result. */
#pragma once

#include "worker/interface/game.h"
#include "worker/transport/protocol.h"

/* A chunk shorter than this is not worth its messages. */
#define EVO_SHORTEST_CHUNK_SECONDS 100e-6

typedef struct evo_pace {
    int width; /* episodes that a rank plays at once; 0 until the kind is met */
    bool slow;
    bool stale; /* the figures below are from earlier submissions, and will count for half */
    double seconds, episodes, longest_stretch;
} evo_pace;

evo_status evo_pace_init(evo_pace *pace, const evo_model *model, evo_span agent);
void evo_pace_record(evo_pace *pace, uint32_t episodes, evo_timing timing);
static inline void evo_pace_age(evo_pace *pace) { pace->stale = true; }

static inline bool evo_pace_known(const evo_pace *pace) { return pace->episodes > 0; }
/* On one rank; 0 if the pace is not known. */
double evo_pace_seconds(const evo_pace *pace, uint64_t episodes);

/* Episodes for one of `players` ranks, when `left` are left. `speed` is 1 for a usual rank, and
 * `service` is the seconds that rank 0 spends on the messages of one chunk. */
uint32_t evo_pace_chunk(const evo_pace *pace, uint64_t left, int players, double speed,
                        double service);
/* The same for a rank that is alone, whose chunks need only be short enough for the journal. */
uint32_t evo_pace_lone_chunk(const evo_pace *pace);
/* How long to wait for this many episodes before another rank is given them too. */
double evo_pace_patience(const evo_pace *pace, uint64_t episodes);
