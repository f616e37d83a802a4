/* Seeded random networks, and a naive evaluator to hold the players against. */
#pragma once

#include "common/network.h"
#include "common/random.h"

#include <math.h>

enum { MOST_NODES = 512 };

/* Appends a graph with about a third of the links that it could have. */
static inline evo_status random_graph(evo_network_header header, evo_random *random,
                                      evo_bytes *agent) {
    EVO_AUTO(evo_bytes) links = {0};
    uint32_t nodes = 1 + header.inputs + header.hidden + header.outputs;
    for (uint32_t to = 1 + header.inputs; to < nodes; to++)
        for (uint32_t from = 0; from < (header.recurrent ? nodes : to); from++) {
            evo_link link = {from, to, (float)evo_normal(random)};
            if (evo_chance(random, 0.3)) EVO_TRY(evo_bytes_append(&links, &link, sizeof link));
        }
    header.kind = EVO_AGENT_GRAPH;
    header.weights = links.size / sizeof(evo_link);
    return evo_network_write(&(evo_network){.header = header, .links = (evo_link *)links.data},
                             agent);
}

static inline evo_status random_layers(evo_network_header header, const uint32_t *widths,
                                       evo_random *random, evo_bytes *agent) {
    evo_network network = {.header = header, .widths = widths};
    network.header.kind = EVO_AGENT_LAYERS;
    network.header.weights = evo_layers_weight_count(&network);
    EVO_AUTO_FREE float *weights = NULL;
    EVO_TRY(EVO_NEW(weights, network.header.weights));
    for (uint32_t i = 0; i < network.header.weights; i++)
        weights[i] = 0.4F * (float)evo_normal(random);
    network.weights = weights;
    return evo_network_write(&network, agent);
}

static inline double naive_activation(int activation, double x) {
    switch (activation) {
    case EVO_TANH: return tanh(x);
    case EVO_RELU: return fmax(x, 0);
    case EVO_SIGMOID: return 1 / (1 + exp(-x));
    case EVO_SOFTSIGN: return x / (1 + fabs(x));
    default: return x;
    }
}

/* `values` has the inputs from index 1 on, and the other nodes as they were a step ago.
 * Its last places keep the inputs for the next step. Returns the outputs. */
static inline const double *naive_outputs(const evo_network *network, double values[MOST_NODES]) {
    evo_network_header header = network->header;
    uint32_t node = 1 + header.inputs, first_input = 1;
    const float *weights = network->weights;
    values[0] = 1;
    for (; network->links && node < 1 + header.inputs + header.hidden + header.outputs; node++) {
        double sum = 0;
        for (uint32_t i = 0; i < header.weights; i++)
            if (network->links[i].to == node)
                sum += network->links[i].weight * values[network->links[i].from];
        values[node] = naive_activation(
            node <= header.inputs + header.hidden ? header.activation : header.output_activation,
            sum);
    }
    for (uint32_t n = 0; weights && n <= header.hidden; n++) {
        uint32_t inputs = evo_layer_width(network, n), outputs = evo_layer_width(network, n + 1);
        uint32_t sources = inputs + (header.recurrent && n == 0 ? outputs : 0);
        double before[MOST_NODES];
        memcpy(before, values + first_input, sources * sizeof *before);
        for (uint32_t i = 1; header.change_gain && n == 0 && i <= inputs; i++) {
            before[sources++] =
                fmax(-1, fmin((values[i] - values[MOST_NODES - i]) * header.change_gain, 1));
            values[MOST_NODES - i] = values[i];
        }
        for (uint32_t j = 0; j < outputs; j++) {
            double sum = weights[j];
            for (uint32_t i = 0; i < sources; i++)
                sum += weights[(1 + i) * outputs + j] * before[i];
            values[node++] = naive_activation(
                n < header.hidden ? header.activation : header.output_activation, sum);
        }
        weights += (1 + sources) * outputs;
        first_input += inputs;
    }
    return values + node - header.outputs;
}
