/* Networks as they travel to workers and rest in checkpoints.
 *
 * A node's value is its activation of a sum that starts at zero and takes one fused multiply-add
 * for each source, bias first, in rising order. Every evaluator keeps that order, so all agree. */
#pragma once

#include "common/agent.h"

/* The values are stored in checkpoints. */
typedef enum evo_activation {
    EVO_TANH = 0,
    EVO_RELU = 1,
    EVO_SIGMOID = 2,
    EVO_SOFTSIGN = 3,
    EVO_LINEAR = 4,
} evo_activation;
extern const char *const EVO_ACTIVATIONS[]; /* their names, then NULL */

/* tanh(x) is x N(x^2) / D(x^2), with x clamped to the reach. */
#define EVO_TANH_REACH 6.25F
#define EVO_TANH_NUMERATOR 34459425.F, 4729725.F, 135135.F, 990.F, 1.F
#define EVO_TANH_DENOMINATOR 34459425.F, 16216200.F, 945945.F, 13860.F, 45.F

/* Bounds weights, inputs and node values. No sum can then overflow, so a weight of zero is the same
 * as no link. */
#define EVO_MAX_VALUE 1e9F

enum {
    EVO_MAX_INPUTS = 16384,
    EVO_MAX_OUTPUTS = 1024,
    EVO_MAX_HIDDEN = 16384, /* nodes of a graph, or of one layer */
    EVO_MAX_LAYERS = 16,    /* hidden ones */
    EVO_MAX_WEIGHTS = 1 << 24,
};

/* A graph's nodes are numbered: the bias (0, always 1.0), inputs, hidden nodes, outputs. They are
 * computed in that order, in place, so a link whose source is not before its target carries the
 * previous step's value. Only a recurrent graph may have one. Links are sorted by (to, from). */
typedef struct evo_link {
    uint16_t from, to;
    float weight;
} evo_link;

/* On the wire, a graph's links follow; or the widths of the hidden layers and then the weights. */
typedef struct evo_network_header {
    uint32_t kind;
    uint8_t activation, output_activation, recurrent;
    uint8_t change_gain; /* of layers; 0 for none */
    uint32_t inputs, outputs;
    uint32_t hidden;  /* a graph's hidden nodes, or the hidden layers */
    uint32_t weights; /* links, or weights and biases */
} evo_network_header;

/* A view: it owns nothing. */
typedef struct evo_network {
    evo_network_header header;
    const evo_link *links;
    const uint32_t *widths;
    const float *weights; /* for each layer, [1 + its sources][its nodes], the biases first */
} evo_network;

/* Layer 0 is the inputs, and layer hidden + 1 the outputs. */
static inline uint32_t evo_layer_width(const evo_network *network, uint32_t layer) {
    const evo_network_header *header = &network->header;
    return layer == 0               ? header->inputs
           : layer > header->hidden ? header->outputs
                                    : network->widths[layer - 1];
}

/* The first layer reads the inputs. In a recurrent network it then reads its own values of the step
 * before. With a change_gain it then reads each input less that of the step before, times the gain
 * and clamped to -1..1. Before the first step all values are zero. */
static inline uint32_t evo_layers_remembered(const evo_network *network) {
    return network->header.recurrent ? evo_layer_width(network, 1) : 0;
}

static inline uint32_t evo_layers_changes(const evo_network *network) {
    return network->header.change_gain ? network->header.inputs : 0;
}

/* The values that feed layer + 1. */
static inline uint32_t evo_layer_sources(const evo_network *network, uint32_t layer) {
    return evo_layer_width(network, layer) +
           (layer == 0 ? evo_layers_remembered(network) + evo_layers_changes(network) : 0);
}

/* How many weights and biases the layers have. */
uint64_t evo_layers_weight_count(const evo_network *network);

/* The bias, the inputs, and the hidden and output nodes. */
uint32_t evo_network_node_count(const evo_network *network);

/* Appends the wire form. */
evo_status evo_network_write(const evo_network *network, evo_bytes *agent);
/* Checks every field, so the bytes may come from anywhere. */
evo_status evo_network_read(evo_span agent, evo_network *network);
