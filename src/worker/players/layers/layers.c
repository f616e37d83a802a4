/* Plays layered networks, in whichever of three ways suits the lanes' agents. One agent's lanes
 * share its weights. Small or narrow networks of several agents get a copy of their weights in each
 * lane. Copies of others would leave the cache, so their lanes are played apart. */
#include "apart.h"
#include "together.h"
#include "worker/players/decide.h"
#include <evocade/lane_copy.h>

typedef struct layers_player {
    evo_batch *batch;
    evo_network_header header;
    uint32_t widths[EVO_MAX_LAYERS];
    layer layers[EVO_MAX_LAYERS + 1];
    block *blocks;
    size_t block_count;
    vf *copies; /* NULL if lanes are played apart */
    vf *values[2], *outputs;
    /* Of the step before: the first layer's values and the inputs, as far as they are read. */
    vf *memory;
    size_t remembered, changes;
    vf *sources;   /* of the first layer, if they are more than the inputs; else NULL */
    size_t stride; /* of a lane's vectors in `values`, when lanes are played apart */
    lane_agents agents;
    uint64_t serial[LANES];
    unsigned uncopied; /* lanes whose copies are out of date */
} layers_player;

static evo_status layers_create(evo_batch *batch, void **self) {
    layers_player *player;
    EVO_TRY(EVO_NEW(player, 1));
    player->batch = batch;
    *self = player;
    return EVO_OK;
}

static void free_arrays(layers_player *player) {
    free(player->copies);
    free(player->values[0]);
    free(player->values[1]);
    free(player->outputs);
    free(player->sources);
    free(player->memory);
    free(player->blocks);
    *player = (layers_player){.batch = player->batch};
}

static void layers_destroy(void *self) {
    free_arrays(self);
    free(self);
}

static bool layers_fits(const void *self, evo_span agent) {
    const layers_player *player = self;
    const void *header = evo_span_take(&agent, 1, sizeof player->header);
    const void *widths = evo_span_take(&agent, player->header.hidden, sizeof(uint32_t));
    return header && widths && memcmp(header, &player->header, sizeof player->header) == 0 &&
           memcmp(widths, player->widths, player->header.hidden * sizeof(uint32_t)) == 0;
}

/* A copied weight takes about as long as two that are read in place. But reading in place has an
 * overhead for each lane, and pads each layer to whole vectors. */
static bool is_worth_copying(const evo_network *network) {
    enum { OVERHEAD = 600, MOST_BYTES = 640 << 10 };
    size_t in_place = OVERHEAD, count = network->header.weights;
    for (uint32_t n = 0; n <= network->header.hidden; n++)
        in_place += (1 + evo_layer_sources(network, n)) *
                    vectors_for(evo_layer_width(network, n + 1)) * LANES;
    return 2 * count < in_place && count * sizeof(vf) <= MOST_BYTES;
}

static size_t memory_size(const layers_player *player) {
    return player->remembered + player->changes;
}

static void plan_together(layers_player *player) {
    const vf *in = player->sources ? player->sources : (const vf *)player->batch->observation;
    block *next = player->blocks;
    for (uint32_t n = 0; n <= player->header.hidden; n++) {
        vf *out = n == 0 && player->remembered ? player->memory : player->values[n & 1];
        if (n == player->header.hidden) out = player->outputs;
        next = plan_blocks(&player->layers[n], in, out, next);
        in = out;
    }
}

static evo_status adopt_layout(layers_player *player, const evo_network *network) {
    const evo_network_header *header = &network->header;
    free_arrays(player);
    for (size_t n = 0, first = 0; n <= header->hidden; n++) {
        layer at = {evo_layer_sources(network, n), evo_layer_width(network, n + 1), first,
                    n < header->hidden ? header->activation : header->output_activation};
        player->layers[n] = at;
        player->stride = EVO_MAX(player->stride, vectors_for(at.nodes));
        player->block_count += blocks_for(at.nodes);
        first += (1 + at.sources) * at.nodes;
    }
    player->remembered = evo_layers_remembered(network);
    player->changes = evo_layers_changes(network);
    memcpy(player->widths, network->widths, header->hidden * sizeof(uint32_t));
    if (is_worth_copying(network)) EVO_TRY(EVO_NEW(player->copies, header->weights));
    if (memory_size(player)) {
        EVO_TRY(EVO_NEW(player->memory, memory_size(player)));
        EVO_TRY(EVO_NEW(player->sources, player->layers[0].sources));
    }
    EVO_TRY(EVO_NEW(player->values[0], player->stride * LANES));
    EVO_TRY(EVO_NEW(player->values[1], player->stride * LANES));
    EVO_TRY(EVO_NEW(player->outputs, header->outputs));
    EVO_TRY(EVO_NEW(player->blocks, player->block_count));
    player->header = *header;
    plan_together(player);
    return EVO_OK;
}

static unsigned lanes_of(const layers_player *player, uint64_t serial) {
    unsigned lanes = 0;
    for (int lane = 0; lane < LANES; lane++) lanes |= (player->serial[lane] == serial) << lane;
    return lanes;
}

static void give_weights(layers_player *player, int lane, uint64_t serial, const float *weights) {
    if (player->serial[lane] == serial) return;
    player->serial[lane] = serial;
    player->agents.weights[lane] = weights;
    player->uncopied |= 1U << lane;
    unsigned joined = lanes_of(player, serial), *same_agent = player->agents.same_agent;
    for (int other = 0; other < LANES; other++)
        same_agent[other] = joined >> other & 1 ? joined : same_agent[other] & ~joined;
}

static evo_status layers_assign(void *self, int lane, const evo_assignment *assignment) {
    layers_player *player = self;
    unsigned same_agent = lanes_of(player, assignment->serial);
    evo_network network = {.weights = same_agent ? player->agents.weights[__builtin_ctz(same_agent)]
                                                 : NULL};
    if (!same_agent) {
        EVO_TRY(read_network_for(&player->batch->model->spec, assignment->agent, &network));
        if (!layers_fits(player, assignment->agent)) EVO_TRY(adopt_layout(player, &network));
    }
    give_weights(player, lane, assignment->serial, network.weights);
    clear_vectors(player->memory, 1U << lane, memory_size(player));
    return EVO_OK;
}

/* Among live lanes the layout is the agent's, and the other player has checked the weights. */
static evo_status layers_take_over(void *self, int lane, const evo_assignment *assignment,
                                   const void *other, int other_lane) {
    layers_player *player = self;
    const layers_player *from = other;
    if (player->batch->live)
        give_weights(player, lane, assignment->serial, from->agents.weights[other_lane]);
    else
        EVO_TRY(layers_assign(self, lane, assignment));
    copy_vectors(player->memory, 1U << lane, from->memory, other_lane, memory_size(player));
    return EVO_OK;
}

static void update_copies(layers_player *player) {
    for (unsigned left; (left = player->uncopied & player->batch->live);) {
        int lane = __builtin_ctz(left);
        for (size_t n = 0; n < player->block_count; n++)
            copy_block(&player->blocks[n], player->agents.weights[lane],
                       player->agents.same_agent[lane], player->copies);
        player->uncopied &= ~player->agents.same_agent[lane];
    }
}

static void fill_sources(const layers_player *player) {
    const vf *observation = (const vf *)player->batch->observation;
    vf *source = player->sources, *memory = player->memory;
    size_t inputs = player->header.inputs, remembered = player->remembered,
           changes = player->changes;
    float gain = player->header.change_gain;
    for (size_t i = 0; i < inputs; i++) *source++ = observation[i];
    for (size_t i = 0; i < remembered; i++) *source++ = *memory++;
    for (size_t i = 0; i < changes; i++) {
        source[i] = vf_clamp((observation[i] - memory[i]) * gain, -1, 1);
        memory[i] = observation[i];
    }
}

static void gather(grid from, unsigned lanes, vf *to, size_t count) {
    EVO_EACH_LANE (lane, lanes)
        for (size_t j = 0; j < count; j++) to[j][lane] = from.at[lane * from.lane_step + j];
}

static void forward_apart(const layers_player *player) {
    unsigned live = player->batch->live;
    if (player->sources) fill_sources(player);
    grid in = {(const float *)player->blocks->in, 1, LANES};
    for (uint32_t n = 0; n <= player->header.hidden; n++) {
        vf *out = player->values[n & 1];
        play_apart(&player->layers[n], &player->agents, live, in, out, player->stride);
        in = (grid){(const float *)out, player->stride * LANES, 1};
        if (n == 0) gather(in, live, player->memory, player->remembered);
    }
    gather(in, live, player->outputs, player->header.outputs);
}

/* The weights of every live lane, or NULL if they differ. */
LANE_INLINE const float *only_agent(const layers_player *player) {
    unsigned live = player->batch->live;
    int first = __builtin_ctz(live);
    return live & ~player->agents.same_agent[first] ? NULL : player->agents.weights[first];
}

static bool layers_fills_cache(const void *self) {
    const layers_player *player = self;
    return player->header.weights * (only_agent(player) ? sizeof(float) : sizeof(vf)) > 16 << 10;
}

typedef struct pass {
    const block *blocks;
    const void *weights;
    sharing how;
} pass;

LANE_INLINE pass start_pass(layers_player *player) {
    const float *shared = only_agent(player);
    if (player->sources) fill_sources(player);
    if (shared) return (pass){player->blocks, shared, SHARED};
    if (player->uncopied & player->batch->live) update_copies(player);
    return (pass){player->blocks, player->copies, COPIED};
}

LANE_INLINE void pass_block(pass p, size_t n) {
    p.blocks[n].kernels[p.how](&p.blocks[n], p.weights);
}

static void layers_act(void *self) {
    layers_player *player = self;
    unsigned live = player->batch->live;
    if (!live) return;
    if (player->copies || (2 * __builtin_popcount(live) > LANES && only_agent(player))) {
        pass p = start_pass(player);
        for (size_t n = 0; n < player->block_count; n++) pass_block(p, n);
    } else {
        forward_apart(player);
    }
    decide(player->batch, player->outputs, (int)player->header.outputs);
}

/* Each layer waits for the one before, so the other batch's layers fill the gaps. */
static void layers_act_in_pair(void *self, void *other) {
    layers_player *first = self, *second = other;
    if (!first->copies || !second->copies || first->block_count != second->block_count ||
        first->header.outputs != second->header.outputs) {
        layers_act(first);
        layers_act(second);
        return;
    }
    pass a = start_pass(first), b = start_pass(second);
    for (size_t n = 0; n < first->block_count; n++) {
        pass_block(a, n);
        pass_block(b, n);
    }
    decide_pair(first->batch, first->outputs, second->batch, second->outputs,
                (int)first->header.outputs);
}

const evo_player EVO_PER_ISA(evo_player_layers) = {
    .kind = EVO_AGENT_LAYERS,
    .create = layers_create,
    .destroy = layers_destroy,
    .assign = layers_assign,
    .act = layers_act,
    .act_in_pair = layers_act_in_pair,
    .fills_cache = layers_fills_cache,
    .fits = layers_fits,
    .take_over = layers_take_over,
};
