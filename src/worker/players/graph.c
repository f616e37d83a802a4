/* Plays graphs of different topologies side by side. The batch evaluates the union of the live
 * lanes' links, and a lane's weight is zero where its own graph has no such link. */
#include "worker/players/decide.h"
#include <evocade/lane_copy.h>

/* Nodes are numbered alike in all lanes: the bias, inputs and hidden nodes keep their numbers, and
 * outputs count from here. That keeps the order of every lane's own nodes. */
enum { FIRST_OUTPUT = 0xffff - EVO_MAX_OUTPUTS };

typedef struct link_union {
    size_t count, capacity;
    uint32_t *keys; /* target << 16 | source, rising */
    vf *weights;
} link_union;

typedef struct graph_player {
    vf bias;
    evo_batch *batch;
    evo_network_header common; /* the activations and outputs, which all live lanes share */
    link_union links, spare;
    const vf **sources; /* of each node's links, then NULL: the hidden nodes', then the outputs' */
    size_t source_capacity;
    vf *values; /* the outputs, then the hidden nodes */
    uint32_t hidden, value_capacity;
    uint64_t serial[LANES]; /* whose weights a lane holds; 0 for nobody's */
    uint32_t lane_hidden[LANES];
    bool recurrent; /* a recurrent graph was assigned, so values must start at zero */
} graph_player;

static evo_status graph_create(evo_batch *batch, void **self) {
    graph_player *player;
    EVO_TRY(EVO_NEW(player, 1));
    player->batch = batch;
    player->bias = vf_of(1);
    *self = player;
    return EVO_OK;
}

static void free_links(link_union *links) {
    free(links->keys);
    free(links->weights);
    *links = (link_union){0};
}

static void graph_destroy(void *self) {
    graph_player *player = self;
    free_links(&player->links);
    free_links(&player->spare);
    free(player->sources);

    free(player->values);
    free(player);
}

static bool is_alike(const evo_network_header *a, const evo_network_header *b) {
    return a->activation == b->activation && a->output_activation == b->output_activation &&
           a->outputs == b->outputs;
}

static bool graph_fits(const void *self, evo_span agent) {
    const evo_network_header *theirs = evo_span_take(&agent, 1, sizeof *theirs);
    return theirs && is_alike(theirs, &((const graph_player *)self)->common);
}

static evo_status make_room(graph_player *player, size_t links, uint32_t nodes) {
    if (links > player->spare.capacity) {
        free_links(&player->spare);
        EVO_TRY(EVO_NEW(player->spare.keys, 2 * links));
        EVO_TRY(EVO_NEW(player->spare.weights, 2 * links));
        player->spare.capacity = 2 * links;
    }
    if (nodes > player->value_capacity) {
        vf *values;
        EVO_TRY(EVO_NEW(values, 2 * nodes));
        if (player->values) memcpy(values, player->values, player->value_capacity * sizeof(vf));
        free(player->values);
        player->values = values;
        player->value_capacity = 2 * nodes;
    }
    return EVO_RESERVE(player->sources, player->source_capacity, links + nodes);
}

static uint32_t key_of(const evo_network *network, uint32_t index) {
    if (index == network->header.weights) return UINT32_MAX;
    uint32_t first_output = 1 + network->header.inputs + network->header.hidden;
    uint32_t to = network->links[index].to, from = network->links[index].from;
    to += to >= first_output ? FIRST_OUTPUT - first_output : 0;
    from += from >= first_output ? FIRST_OUTPUT - first_output : 0;
    return to << 16 | from;
}

/* Adds the network's links for `lane`, and drops those that no live lane uses. */
static void merge_links(graph_player *player, int lane, const evo_network *network) {
    link_union old = player->links, merged = player->spare;
    vmask live = vmask_of_bits(player->batch->live), joining = vmask_of_bits(1U << lane);
    size_t kept = 0, count = 0;
    for (uint32_t added = 0;; added++) {
        uint32_t key = key_of(network, added);
        for (; kept < old.count && old.keys[kept] < key; kept++) {
            merged.keys[count] = old.keys[kept];
            merged.weights[count] = vf_select(live, old.weights[kept], vf_of(0));
            count += vmask_bits(vf_equal(merged.weights[count], vf_of(0))) != ALL_LANES;
        }
        if (key == UINT32_MAX) break;
        bool shared = kept < old.count && old.keys[kept] == key;
        vf others = shared ? vf_select(live, old.weights[kept++], vf_of(0)) : vf_of(0);
        merged.keys[count] = key;
        merged.weights[count++] = vf_select(joining, vf_of(network->links[added].weight), others);
    }
    merged.count = count;
    player->links = merged;
    player->spare = old;
}

static void resolve_sources(graph_player *player) {
    uint32_t inputs = player->common.inputs, outputs = player->common.outputs, node = 0;
    const vf *observation = (const vf *)player->batch->observation;
    for (uint32_t i = 0; i < player->links.count; i++) {
        uint32_t to = player->links.keys[i] >> 16, from = player->links.keys[i] & 0xffff;
        uint32_t target = to >= FIRST_OUTPUT ? player->hidden + to - FIRST_OUTPUT : to - inputs - 1;
        while (node < target) player->sources[i + node++] = NULL;
        player->sources[i + node] = from == 0        ? &player->bias
                                    : from <= inputs ? &observation[from - 1]
                                    : from >= FIRST_OUTPUT
                                        ? &player->values[from - FIRST_OUTPUT]
                                        : &player->values[outputs + from - inputs - 1];
    }
    while (node < player->hidden + outputs) player->sources[player->links.count + node++] = NULL;
}

static evo_status load(graph_player *player, int lane, evo_span agent) {
    evo_network network;
    EVO_TRY(read_network_for(&player->batch->model->spec, agent, &network));
    uint32_t hidden = network.header.hidden;
    EVO_EACH_LANE (other, player->batch->live) hidden = EVO_MAX(hidden, player->lane_hidden[other]);
    EVO_TRY(make_room(player, player->links.count + network.header.weights,
                      hidden + network.header.outputs));

    EVO_EACH_LANE (other, ALL_LANES & ~player->batch->live) player->serial[other] = 0;
    player->common = network.header;
    player->hidden = hidden;
    player->lane_hidden[lane] = network.header.hidden;
    player->recurrent |= network.header.recurrent;
    merge_links(player, lane, &network);
    resolve_sources(player);
    return EVO_OK;
}

/* Another lane that holds the weights of `serial`, or -1. */
static int other_lane_with(const graph_player *player, int lane, uint64_t serial) {
    for (int other = 0; other < LANES; other++)
        if (other != lane && player->serial[other] == serial) return other;
    return -1;
}

static evo_status graph_assign(void *self, int lane, const evo_assignment *assignment) {
    graph_player *player = self;
    vmask joining = vmask_of_bits(1U << lane);
    uint64_t leaving = player->serial[lane];
    if (leaving != assignment->serial) {
        int source_lane = other_lane_with(player, lane, assignment->serial);
        /* When a graph leaves its last lane, a full load rids the union of its links. */
        if (source_lane < 0 || (leaving && other_lane_with(player, lane, leaving) < 0)) {
            EVO_TRY(load(player, lane, assignment->agent));
        } else {
            vf *weights = player->links.weights;
            for (size_t i = 0, count = player->links.count; i < count; i++)
                weights[i] = vf_select(joining, vf_of(weights[i][source_lane]), weights[i]);
            player->lane_hidden[lane] = player->lane_hidden[source_lane];
        }
        player->serial[lane] = assignment->serial;
    }
    for (uint32_t i = 0; player->recurrent && i < player->common.outputs + player->hidden; i++)
        player->values[i] = vf_select(joining, vf_of(0), player->values[i]);
    return EVO_OK;
}

static evo_status graph_take_over(void *self, int lane, const evo_assignment *assignment,
                                  const void *other, int other_lane) {
    const graph_player *player = self, *from = other;
    EVO_TRY(graph_assign(self, lane, assignment));
    if (player->recurrent)
        copy_vectors(player->values, 1U << lane, from->values, other_lane,
                     player->common.outputs + player->lane_hidden[lane]);
    return EVO_OK;
}

/* How far one evaluation has come. Kept in locals, which stores to the values cannot touch. */
typedef struct pass {
    const vf *weights, *const *sources;
} pass;

LANE_INLINE vf next_sum(pass *p) {
    vf sum = vf_of(0);
    for (const vf *source; (source = *p->sources++);) sum = vf_fma(*p->weights++, *source, sum);
    return sum;
}

/* In a deep graph each node waits for the one before, so the other batch's nodes fill the gaps. */
LANE_INLINE void compute_as(evo_activation activation, pass *a, vf *a_values, size_t a_count,
                            pass *b, vf *b_values, size_t b_count) {
    size_t node = 0;
    for (; node < EVO_MIN(a_count, b_count); node++) {
        a_values[node] = vf_activate(activation, next_sum(a));
        b_values[node] = vf_activate(activation, next_sum(b));
    }
    for (; node < a_count; node++) a_values[node] = vf_activate(activation, next_sum(a));
    for (; node < b_count; node++) b_values[node] = vf_activate(activation, next_sum(b));
}

LANE_INLINE void compute(evo_activation activation, pass *a, vf *a_values, size_t a_count, pass *b,
                         vf *b_values, size_t b_count) {
#define CASE(name)                                                                                 \
    case name: compute_as(name, a, a_values, a_count, b, b_values, b_count); break;
    switch (activation) { EACH_ACTIVATION(CASE) }
#undef CASE
}

static void graph_act(void *self) {
    const graph_player *player = self;
    size_t outputs = player->common.outputs;
    pass p = {player->links.weights, player->sources};
    compute(player->common.activation, &p, player->values + outputs, player->hidden, NULL, NULL, 0);
    compute(player->common.output_activation, &p, player->values, outputs, NULL, NULL, 0);
    decide(player->batch, player->values, (int)outputs);
}

static void graph_act_in_pair(void *self, void *other) {
    const graph_player *first = self, *second = other;
    if (!is_alike(&first->common, &second->common)) {
        graph_act(self);
        graph_act(other);
        return;
    }
    size_t outputs = first->common.outputs;
    pass a = {first->links.weights, first->sources}, b = {second->links.weights, second->sources};
    compute(first->common.activation, &a, first->values + outputs, first->hidden, &b,
            second->values + outputs, second->hidden);
    compute(first->common.output_activation, &a, first->values, outputs, &b, second->values,
            outputs);
    decide_pair(first->batch, first->values, second->batch, second->values, (int)outputs);
}

const evo_player EVO_PER_ISA(evo_player_graph) = {
    .kind = EVO_AGENT_GRAPH,
    .create = graph_create,
    .destroy = graph_destroy,
    .assign = graph_assign,
    .act = graph_act,
    .act_in_pair = graph_act_in_pair,
    .fits = graph_fits,
    .take_over = graph_take_over,
};
