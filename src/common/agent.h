/* An agent is a byte string that tells a worker how to play. It starts with its kind, as 32 bits,
 * is a multiple of four bytes long, and lies at an address that is one too. */
#pragma once

#include "common/bytes.h"

/* The values are stored in checkpoints. */
typedef enum evo_agent_kind {
    EVO_AGENT_NONE = 0,
    EVO_AGENT_GRAPH = 1,  /* network.h */
    EVO_AGENT_LAYERS = 2, /* network.h */
    EVO_AGENT_IDLE = 3,   /* the kind alone */
    EVO_AGENT_RANDOM = 4, /* the kind alone */
    EVO_AGENT_PLANNER = 5,
    EVO_AGENT_EXPLORER = 6, /* a network that sometimes acts at random, and records transitions */
    EVO_AGENT_STUDENT = 7,  /* a network that records what the planner would have done */
} evo_agent_kind;

static inline evo_agent_kind evo_agent_kind_of(evo_span agent) {
    const uint32_t *kind = evo_span_take(&agent, 1, sizeof *kind);
    return kind ? (evo_agent_kind)*kind : EVO_AGENT_NONE;
}
