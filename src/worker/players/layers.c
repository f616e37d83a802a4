/* Plays layered networks, in whichever of three ways suits who is seated. One agent's lanes share
 * its weights. Small networks of several agents get a copy of their weights in each lane. Copies of
 * large ones would leave the cache, so an agent with few lanes is played a lane at a time. */
#include "worker/players/decide.h"

enum { MOST_COPIED = 1024, BLOCK = 8 /* sums in flight */ };

typedef struct layers_player {
    evo_batch *batch;
    evo_network_header header;
    uint32_t widths[EVO_MAX_LAYERS + 2]; /* the inputs and outputs too */
    vf *copies;                          /* NULL for a large network */
    vf *values[2], *outputs;
    const float *weights[LANES];
    uint64_t serial[LANES];
    unsigned company[LANES]; /* the lanes that have the same agent */
    unsigned uncopied;       /* lanes whose copies are out of date */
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
           memcmp(widths, player->widths + 1, player->header.hidden * sizeof(uint32_t)) == 0;
}

static evo_status adopt_layout(layers_player *player, const evo_network *network) {
    free_arrays(player);
    uint32_t widest = 0;
    for (uint32_t i = 0; i < network->header.hidden + 2; i++) {
        player->widths[i] = evo_layer_width(network, i);
        widest = EVO_MAX(widest, player->widths[i]);
    }
    if (network->header.weights <= MOST_COPIED)
        EVO_TRY(EVO_NEW(player->copies, network->header.weights));
    EVO_TRY(EVO_NEW(player->values[0], widest));
    EVO_TRY(EVO_NEW(player->values[1], widest));
    EVO_TRY(EVO_NEW(player->outputs, network->header.outputs));
    player->header = network->header;
    return EVO_OK;
}

static evo_status layers_seat(void *self, int lane, const evo_seating *seating) {
    layers_player *player = self;
    if (player->serial[lane] == seating->serial) return EVO_OK;
    unsigned company = 0;
    for (int other = 0; other < LANES; other++)
        company |= (player->serial[other] == seating->serial) << other;
    if (company) {
        player->weights[lane] = player->weights[__builtin_ctz(company)];
    } else {
        evo_network network;
        EVO_TRY(read_network_for(&player->batch->model->shape, seating->agent, &network));
        if (!layers_fits(player, seating->agent)) EVO_TRY(adopt_layout(player, &network));
        player->weights[lane] = network.weights;
    }
    player->serial[lane] = seating->serial;
    player->uncopied |= 1U << lane;
    company |= 1U << lane;
    for (int other = 0; other < LANES; other++)
        player->company[other] = company >> other & 1 ? company : player->company[other] & ~company;
    return EVO_OK;
}

static void update_copies(layers_player *player) {
    for (unsigned left; (left = player->uncopied & player->batch->live);) {
        int lane = __builtin_ctz(left);
        const float *weights = player->weights[lane];
        vmask company = vmask_of_bits(player->company[lane]);
        vf *copies = player->copies;
        for (uint32_t i = 0, count = player->header.weights; i < count; i++)
            copies[i] = vf_select(company, vf_of(weights[i]), copies[i]);
        player->uncopied &= ~player->company[lane];
    }
}

typedef struct layer {
    size_t inputs, outputs;
    evo_activation activation;
} layer;

static layer layer_at(const layers_player *player, uint32_t n) {
    const evo_network_header *header = &player->header;
    return (layer){player->widths[n], player->widths[n + 1],
                   n < header->hidden ? header->activation : header->output_activation};
}

LANE_INLINE vf weight_at(const void *weights, size_t index, bool shared) {
    if (shared) return vf_of(((const float *)weights)[index]);
    return ((const vf *)weights)[index];
}

/* The switch stands outside the loop, so that the sums stay in registers. */
LANE_INLINE void activate_all(evo_activation activation, const vf *sum, vf *out, int count) {
#define CASE(name)                                                                                 \
    case name:                                                                                     \
        _Pragma("GCC unroll 8") for (int j = 0; j < count; j++) out[j] =                           \
            vf_activate(name, sum[j]);                                                             \
        break;
    switch (activation) {
        CASE(EVO_TANH)
        CASE(EVO_RELU)
        CASE(EVO_SIGMOID)
        CASE(EVO_SOFTSIGN)
        CASE(EVO_LINEAR)
    }
#undef CASE
}

/* `count` nodes of all lanes, whose biases start at weight `first`. */
LANE_INLINE void across_lanes(layer at, const void *weights, size_t first, bool shared,
                              const vf *in, vf *out, int count) {
    vf sum[BLOCK];
#pragma GCC unroll 8
    for (int j = 0; j < count; j++) sum[j] = weight_at(weights, first + j, shared);
    for (size_t i = 0; i < at.inputs; i++) {
        first += at.outputs;
#pragma GCC unroll 8
        for (int j = 0; j < count; j++)
            sum[j] = vf_fma(weight_at(weights, first + j, shared), in[i], sum[j]);
    }
    activate_all(at.activation, sum, out, count);
}

/* `count` vectors of one lane's nodes. The last holds only `last` of them. */
LANE_INLINE void across_nodes(layer at, const float *weights, const float *in, vf *out, int count,
                              int last) {
    vf sum[BLOCK];
#pragma GCC unroll 8
    for (int j = 0; j < count; j++)
        sum[j] = vf_load_first(weights + j * LANES, j + 1 < count ? LANES : last);
    for (size_t i = 0; i < at.inputs; i++) {
        weights += at.outputs;
#pragma GCC unroll 8
        for (int j = 0; j < count; j++) {
            vf weight = j + 1 < count ? vf_load(weights + j * LANES)
                                      : vf_load_first(weights + j * LANES, last);
            sum[j] = vf_fma(weight, vf_of(in[i]), sum[j]);
        }
    }
    activate_all(at.activation, sum, out, count);
}

/* Calls KERNEL(n) with a constant n, so that its sums stay in registers. */
#define WITH_CONSTANT(count, KERNEL)                                                               \
    switch (count) {                                                                               \
    case 1: KERNEL(1); break;                                                                      \
    case 2: KERNEL(2); break;                                                                      \
    case 3: KERNEL(3); break;                                                                      \
    case 4: KERNEL(4); break;                                                                      \
    case 5: KERNEL(5); break;                                                                      \
    case 6: KERNEL(6); break;                                                                      \
    case 7: KERNEL(7); break;                                                                      \
    default: KERNEL(BLOCK);                                                                        \
    }

LANE_INLINE const vf *think_in_all_lanes(const layers_player *player, const void *weights,
                                         bool shared) {
    const vf *in = (const vf *)player->batch->observation;
    size_t first = 0;
    for (uint32_t n = 0; n <= player->header.hidden; n++) {
        layer at = layer_at(player, n);
        vf *out = player->values[n & 1];
#define KERNEL(count) across_lanes(at, weights, first + j, shared, in, out + j, count)
        for (size_t j = 0; j < at.outputs; j += BLOCK) WITH_CONSTANT(at.outputs - j, KERNEL)
#undef KERNEL
        first += (1 + at.inputs) * at.outputs;
        in = out;
    }
    return in;
}

static void think_in_one_lane(const layers_player *player, int lane) {
    const float *weights = player->weights[lane];
    float *in = (float *)player->values[1];
    for (uint32_t i = 0; i < player->header.inputs; i++)
        in[i] = player->batch->observation[i * LANES + lane];
    for (uint32_t n = 0; n <= player->header.hidden; n++) {
        layer at = layer_at(player, n);
        vf *out = player->values[n & 1];
        size_t vectors = (at.outputs + LANES - 1) / LANES;
#define KERNEL(count)                                                                              \
    across_nodes(at, weights + j * LANES, in, out + j, count,                                      \
                 (int)(at.outputs - (j + (count)-1) * LANES))
        for (size_t j = 0; j < vectors; j += BLOCK) WITH_CONSTANT(vectors - j, KERNEL)
#undef KERNEL
        weights += (1 + at.inputs) * at.outputs;
        in = (float *)out;
    }
    for (uint32_t j = 0; j < player->header.outputs; j++) player->outputs[j][lane] = in[j];
}

static const vf *think_as_one(const layers_player *player, int lane) {
    return think_in_all_lanes(player, player->weights[lane], true);
}

static const vf *think_by_agent(const layers_player *player) {
    for (unsigned left = player->batch->live, company; left; left &= ~company) {
        company = left & player->company[__builtin_ctz(left)];
        if (2 * __builtin_popcount(company) < LANES) {
            EVO_EACH_LANE (lane, company) think_in_one_lane(player, lane);
            continue;
        }
        const vf *outputs = think_as_one(player, __builtin_ctz(company));
        for (uint32_t j = 0; j < player->header.outputs; j++)
            player->outputs[j] = vf_select(vmask_of_bits(company), outputs[j], player->outputs[j]);
    }
    return player->outputs;
}

static const vf *think(layers_player *player) {
    unsigned live = player->batch->live;
    if (!player->copies || !live) return think_by_agent(player);
    if (!(live & ~player->company[__builtin_ctz(live)]))
        return think_as_one(player, __builtin_ctz(live));
    if (player->uncopied & live) update_copies(player);
    return think_in_all_lanes(player, player->copies, false);
}

static void layers_act(void *self) {
    layers_player *player = self;
    decide(player->batch, think(player), (int)player->header.outputs);
}

const evo_player EVO_PER_ISA(evo_player_layers) = {
    .kind = EVO_AGENT_LAYERS,
    .create = layers_create,
    .destroy = layers_destroy,
    .seat = layers_seat,
    .act = layers_act,
    .fits = layers_fits,
};
