/* Plays layered networks, in whichever of three ways suits who is seated. One agent's lanes share
 * its weights. Small or narrow networks of several agents get a copy of their weights in each lane.
 * Copies of others would leave the cache, so their lanes are played apart. */
#include "apart.h"
#include "common/lane_copy.h"
#include "together.h"
#include "worker/players/decide.h"

typedef struct layers_player {
    evo_batch *batch;
    evo_network_header header;
    uint32_t widths[EVO_MAX_LAYERS];
    layer layers[EVO_MAX_LAYERS + 1];
    vf *copies; /* NULL if lanes are played apart */
    vf *values[2], *outputs;
    vf *sources; /* of a recurrent network's first layer: the inputs, then its memory */
    size_t remembered;
    size_t stride; /* of a lane's vectors in `values`, when lanes are played apart */
    seating seated;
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

static size_t vectors_for(size_t nodes) { return (nodes + LANES - 1) / LANES; }

/* A copied weight costs about two that are read in place. But there, each lane has an overhead, and
 * a layer fills its last vector with nothing. */
static bool is_worth_copying(const evo_network *network) {
    enum { OVERHEAD = 600, MOST_BYTES = 640 << 10 };
    size_t in_place = OVERHEAD, count = network->header.weights;
    for (uint32_t n = 0; n <= network->header.hidden; n++)
        in_place += (1 + evo_layer_sources(network, n)) *
                    vectors_for(evo_layer_width(network, n + 1)) * LANES;
    return 2 * count < in_place && count * sizeof(vf) <= MOST_BYTES;
}

static bool layers_fills_cache(const void *self) {
    return ((const layers_player *)self)->header.weights * sizeof(vf) > 16 << 10;
}

static evo_status adopt_layout(layers_player *player, const evo_network *network) {
    const evo_network_header *header = &network->header;
    free_arrays(player);
    for (size_t n = 0, first = 0; n <= header->hidden; n++) {
        layer at = {evo_layer_sources(network, n), evo_layer_width(network, n + 1), first,
                    n < header->hidden ? header->activation : header->output_activation};
        player->layers[n] = at;
        player->stride = EVO_MAX(player->stride, vectors_for(at.nodes));
        first += (1 + at.sources) * at.nodes;
    }
    memcpy(player->widths, network->widths, header->hidden * sizeof(uint32_t));
    if (is_worth_copying(network)) EVO_TRY(EVO_NEW(player->copies, header->weights));
    if (header->recurrent) EVO_TRY(EVO_NEW(player->sources, player->layers[0].sources));
    EVO_TRY(EVO_NEW(player->values[0], player->stride * LANES));
    EVO_TRY(EVO_NEW(player->values[1], player->stride * LANES));
    EVO_TRY(EVO_NEW(player->outputs, header->outputs));
    player->remembered = player->layers[0].sources - header->inputs;
    player->header = *header;
    return EVO_OK;
}

static vf *memory_of(const layers_player *player) {
    return player->sources + player->header.inputs;
}

static evo_status take_weights(layers_player *player, int lane, const evo_seating *newcomer) {
    seating *seated = &player->seated;
    unsigned company = 0;
    for (int other = 0; other < LANES; other++)
        company |= (player->serial[other] == newcomer->serial) << other;
    if (company) {
        seated->weights[lane] = seated->weights[__builtin_ctz(company)];
    } else {
        evo_network network;
        EVO_TRY(read_network_for(&player->batch->model->shape, newcomer->agent, &network));
        if (!layers_fits(player, newcomer->agent)) EVO_TRY(adopt_layout(player, &network));
        seated->weights[lane] = network.weights;
    }
    player->serial[lane] = newcomer->serial;
    player->uncopied |= 1U << lane;
    company |= 1U << lane;
    for (int other = 0; other < LANES; other++)
        seated->company[other] = company >> other & 1 ? company : seated->company[other] & ~company;
    return EVO_OK;
}

static evo_status layers_seat(void *self, int lane, const evo_seating *newcomer) {
    layers_player *player = self;
    if (player->serial[lane] != newcomer->serial) EVO_TRY(take_weights(player, lane, newcomer));
    if (player->remembered) clear_vectors(memory_of(player), 1U << lane, player->remembered);
    return EVO_OK;
}

static void layers_recall(void *self, int lane, const void *other, int other_lane) {
    const layers_player *player = self;
    if (player->remembered)
        copy_vectors(memory_of(player), 1U << lane, memory_of(other), other_lane,
                     player->remembered);
}

static void update_copies(layers_player *player) {
    for (unsigned left; (left = player->uncopied & player->batch->live);) {
        int lane = __builtin_ctz(left);
        const float *weights = player->seated.weights[lane];
        vmask company = vmask_of_bits(player->seated.company[lane]);
        vf *copies = player->copies;
        for (uint32_t i = 0, count = player->header.weights; i < count; i++)
            copies[i] = vf_select(company, vf_of(weights[i]), copies[i]);
        player->uncopied &= ~player->seated.company[lane];
    }
}

static void gather(grid from, unsigned lanes, vf *to, size_t count) {
    EVO_EACH_LANE (lane, lanes)
        for (size_t j = 0; j < count; j++) to[j][lane] = from.at[lane * from.lane_step + j];
}

static const vf *think_apart(const layers_player *player, const vf *sources) {
    unsigned live = player->batch->live;
    grid in = {(const float *)sources, 1, LANES};
    for (uint32_t n = 0; n <= player->header.hidden; n++) {
        vf *out = player->values[n & 1];
        play_apart(&player->layers[n], &player->seated, live, in, out, player->stride);
        in = (grid){(const float *)out, player->stride * LANES, 1};
        if (n == 0 && player->remembered) gather(in, live, memory_of(player), player->remembered);
    }
    gather(in, live, player->outputs, player->header.outputs);
    return player->outputs;
}

LANE_INLINE const vf *first_sources(const layers_player *player) {
    const vf *observation = (const vf *)player->batch->observation;
    if (!player->remembered) return observation;
    for (uint32_t i = 0; i < player->header.inputs; i++) player->sources[i] = observation[i];
    return player->sources;
}

/* How far the lanes together have come. */
typedef struct pass {
    const layers_player *player;
    const float *shared; /* NULL for the copies */
    const vf *values;
} pass;

LANE_INLINE const float *only_agent(const layers_player *player) {
    unsigned live = player->batch->live;
    int first = __builtin_ctz(live);
    return live & ~player->seated.company[first] ? NULL : player->seated.weights[first];
}

LANE_INLINE pass start_pass(layers_player *player) {
    const float *shared = only_agent(player);
    if (!shared && player->uncopied & player->batch->live) update_copies(player);
    return (pass){player, shared, first_sources(player)};
}

LANE_INLINE void pass_layer(pass *p, uint32_t n) {
    const layers_player *player = p->player;
    vf *out = player->values[n & 1];
    if (p->shared)
        play_shared(&player->layers[n], p->shared, p->values, out);
    else
        play_copied(&player->layers[n], player->copies, p->values, out);
    for (size_t j = 0; n == 0 && j < player->remembered; j++) memory_of(player)[j] = out[j];
    p->values = out;
}

static const vf *think(layers_player *player) {
    unsigned live = player->batch->live;
    if (!live) return player->outputs;
    if (!player->copies && (2 * __builtin_popcount(live) <= LANES || !only_agent(player)))
        return think_apart(player, first_sources(player));
    pass p = start_pass(player);
    for (uint32_t n = 0; n <= player->header.hidden; n++) pass_layer(&p, n);
    return p.values;
}

static void layers_act(void *self) {
    layers_player *player = self;
    decide(player->batch, think(player), (int)player->header.outputs);
}

/* Each layer waits for the one before, so the other batch's layers fill the gaps. */
static void layers_act_in_pair(void *self, void *other) {
    layers_player *first = self, *second = other;
    if (!first->copies || !second->copies || first->header.hidden != second->header.hidden) {
        layers_act(first);
        layers_act(second);
        return;
    }
    pass a = start_pass(first), b = start_pass(second);
    for (uint32_t n = 0; n <= first->header.hidden; n++) {
        pass_layer(&a, n);
        pass_layer(&b, n);
    }
    decide(first->batch, a.values, (int)first->header.outputs);
    decide(second->batch, b.values, (int)second->header.outputs);
}

const evo_player EVO_PER_ISA(evo_player_layers) = {
    .kind = EVO_AGENT_LAYERS,
    .create = layers_create,
    .destroy = layers_destroy,
    .seat = layers_seat,
    .act = layers_act,
    .act_in_pair = layers_act_in_pair,
    .fills_cache = layers_fills_cache,
    .fits = layers_fits,
    .recall = layers_recall,
};
