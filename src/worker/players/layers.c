/* Plays layered networks, in whichever of three ways suits who is seated. One agent's lanes share
 * its weights. Small networks of several agents get a copy of their weights in each lane. Copies of
 * large ones would leave the cache, so an agent with few lanes is played a lane at a time. */
#include "worker/players/decide.h"
#include "worker/players/layer_kernels.h"

enum { MOST_COPIED = 1024 };

typedef struct layers_player {
    evo_batch *batch;
    evo_network_header header;
    uint32_t widths[EVO_MAX_LAYERS + 2]; /* the inputs and outputs too */
    vf *copies;                          /* NULL for a large network */
    vf *values[2], *outputs;
    size_t stride; /* of a lane's vectors in `values`, when lanes are played apart */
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
    player->stride = (widest + LANES - 1) / LANES;
    EVO_TRY(EVO_NEW(player->values[0], player->stride * LANES));
    EVO_TRY(EVO_NEW(player->values[1], player->stride * LANES));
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

static layer layer_at(const layers_player *player, uint32_t n) {
    const evo_network_header *header = &player->header;
    return (layer){player->widths[n], player->widths[n + 1],
                   n < header->hidden ? header->activation : header->output_activation};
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

/* What layer `n` gives in one lane; -1 is the inputs. */
static vf *values_of(const layers_player *player, int n, unsigned lane) {
    return player->values[n & 1] + lane * player->stride;
}

static void play_wide_layer(const layers_player *player, int n, size_t first, unsigned lanes) {
    layer at = layer_at(player, n);
    size_t vectors = (at.outputs + LANES - 1) / LANES;
    EVO_EACH_LANE (lane, lanes) {
        const float *weights = player->weights[lane] + first,
                    *in = (float *)values_of(player, n - 1, lane);
        vf *out = values_of(player, n, lane);
#define KERNEL(count)                                                                              \
    across_nodes(at, weights + j * LANES, in, out + j, count,                                      \
                 (int)(at.outputs - (j + (count)-1) * LANES))
        for (size_t j = 0; j < vectors; j += BLOCK) WITH_CONSTANT(vectors - j, KERNEL)
#undef KERNEL
    }
}

static void play_narrow_layer(const layers_player *player, int n, size_t first, unsigned lanes) {
    while (lanes) {
        const float *weights[ABREAST], *in[ABREAST];
        unsigned chosen[ABREAST];
        vf out[ABREAST] = {0};
        for (int j = 0; j < ABREAST; j++, lanes &= lanes - 1) {
            chosen[j] = lanes ? (unsigned)__builtin_ctz(lanes) : chosen[0];
            weights[j] = player->weights[chosen[j]] + first;
            in[j] = (float *)values_of(player, n - 1, chosen[j]);
        }
        across_few_nodes(layer_at(player, n), weights, in, out);
        for (int j = 0; j < ABREAST; j++) *values_of(player, n, chosen[j]) = out[j];
    }
}

static void think_apart(const layers_player *player, unsigned lanes) {
    int last = (int)player->header.hidden;
    EVO_EACH_LANE (lane, lanes)
        for (uint32_t i = 0; i < player->header.inputs; i++)
            ((float *)values_of(player, -1, lane))[i] =
                player->batch->observation[i * LANES + lane];
    size_t first = 0;
    for (int n = 0; n <= last; n++) {
        layer at = layer_at(player, n);
        (at.outputs > LANES ? play_wide_layer : play_narrow_layer)(player, n, first, lanes);
        first += (1 + at.inputs) * at.outputs;
    }
    EVO_EACH_LANE (lane, lanes)
        for (uint32_t j = 0; j < player->header.outputs; j++)
            player->outputs[j][lane] = ((float *)values_of(player, last, lane))[j];
}

static const vf *think_as_one(const layers_player *player, int lane) {
    return think_in_all_lanes(player, player->weights[lane], true);
}

static const vf *think_by_agent(const layers_player *player) {
    unsigned apart = 0;
    for (unsigned left = player->batch->live, company; left; left &= ~company) {
        company = left & player->company[__builtin_ctz(left)];
        if (2 * __builtin_popcount(company) < LANES) {
            apart |= company;
            continue;
        }
        const vf *outputs = think_as_one(player, __builtin_ctz(company));
        for (uint32_t j = 0; j < player->header.outputs; j++)
            player->outputs[j] = vf_select(vmask_of_bits(company), outputs[j], player->outputs[j]);
    }
    if (apart) think_apart(player, apart);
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
