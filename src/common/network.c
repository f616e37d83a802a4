#include "common/network.h"

#include <math.h>

const char *const EVO_ACTIVATIONS[] = {"tanh", "relu", "sigmoid", "softsign", "linear", NULL};

#define refuse(...) evo_fail(EVO_BAD_INPUT, __VA_ARGS__)

uint64_t evo_layers_weight_count(const evo_network *network) {
    uint64_t count = 0;
    for (uint32_t layer = 0; layer <= network->header.hidden; layer++)
        count +=
            (1 + (uint64_t)evo_layer_sources(network, layer)) * evo_layer_width(network, layer + 1);
    return count;
}

uint32_t evo_network_node_count(const evo_network *network) {
    const evo_network_header *header = &network->header;
    uint32_t count = 1 + header->inputs + header->outputs;
    for (uint32_t n = 0; n < header->hidden; n++)
        count += header->kind == EVO_AGENT_GRAPH ? 1 : network->widths[n];
    return count;
}

evo_status evo_network_write(const evo_network *network, evo_bytes *agent) {
    const evo_network_header *header = &network->header;
    EVO_TRY(evo_bytes_append(agent, header, sizeof *header));
    if (header->kind == EVO_AGENT_GRAPH)
        return evo_bytes_append(agent, network->links, header->weights * sizeof(evo_link));
    EVO_TRY(evo_bytes_append(agent, network->widths, header->hidden * sizeof(uint32_t)));
    return evo_bytes_append(agent, network->weights, header->weights * sizeof(float));
}

static evo_status refuse_weight(void) {
    return refuse("a weight of the network is not a number within ±%g", EVO_MAX_VALUE);
}

static evo_status read_graph(evo_span *rest, evo_network *network) {
    const evo_network_header *header = &network->header;
    if (header->hidden > EVO_MAX_HIDDEN)
        return refuse("the network has %u hidden nodes; the limit is %d", header->hidden,
                      EVO_MAX_HIDDEN);
    if (header->change_gain) return refuse("only a layered network has a change_gain");
    network->links = evo_span_take(rest, header->weights, sizeof(evo_link));
    if (!network->links) return refuse("the network is cut short");
    uint32_t nodes = 1 + header->inputs + header->hidden + header->outputs, previous = 0;
    for (uint32_t i = 0; i < header->weights; i++) {
        evo_link link = network->links[i];
        uint32_t order = (uint32_t)link.to << 16 | link.from;
        if (link.from >= nodes || link.to >= nodes || link.to <= header->inputs)
            return refuse("link %u to %u does not end at a hidden or output node, or has no source",
                          link.from, link.to);
        if (order <= previous)
            return refuse("link %u to %u is repeated or out of order", link.from, link.to);
        if (link.from >= link.to && !header->recurrent)
            return refuse(
                "link %u to %u leads backward, as in a cycle, but the network is not recurrent",
                link.from, link.to);
        if (!(fabsf(link.weight) <= EVO_MAX_VALUE)) return refuse_weight();
        previous = order;
    }
    return EVO_OK;
}

static evo_status read_layers(evo_span *rest, evo_network *network) {
    const evo_network_header *header = &network->header;
    if (header->hidden > EVO_MAX_LAYERS)
        return refuse("a layered network has at most %d hidden layers", EVO_MAX_LAYERS);
    if (header->recurrent && !header->hidden)
        return refuse("a recurrent layered network needs a hidden layer to remember with");
    network->widths = evo_span_take(rest, header->hidden, sizeof(uint32_t));
    network->weights = evo_span_take(rest, header->weights, sizeof(float));
    if (!network->widths || !network->weights) return refuse("the network is cut short");
    for (uint32_t i = 0; i < header->hidden; i++)
        if (network->widths[i] < 1 || network->widths[i] > EVO_MAX_HIDDEN)
            return refuse("a layer has %u nodes; allowed are 1 to %d", network->widths[i],
                          EVO_MAX_HIDDEN);
    if (evo_layers_weight_count(network) != header->weights)
        return refuse("the network has %u weights, which does not fit its layers", header->weights);
    int outside = 0;
    for (uint32_t i = 0; i < header->weights; i++)
        outside |= !(fabsf(network->weights[i]) <= EVO_MAX_VALUE);
    return outside ? refuse_weight() : EVO_OK;
}

evo_status evo_network_read(evo_span agent, evo_network *network) {
    const evo_network_header *header = evo_span_take(&agent, 1, sizeof *header);
    if (!header || (header->kind != EVO_AGENT_GRAPH && header->kind != EVO_AGENT_LAYERS))
        return refuse("the agent is not a network");
    if (header->activation > EVO_LINEAR || header->output_activation > EVO_LINEAR)
        return refuse("the network has an unknown activation");
    if (header->inputs < 1 || header->inputs > EVO_MAX_INPUTS || header->outputs < 1 ||
        header->outputs > EVO_MAX_OUTPUTS || header->weights > EVO_MAX_WEIGHTS)
        return refuse(
            "the network has %u inputs, %u outputs and %u weights; the limits are %d, %d and %d",
            header->inputs, header->outputs, header->weights, EVO_MAX_INPUTS, EVO_MAX_OUTPUTS,
            EVO_MAX_WEIGHTS);
    *network = (evo_network){.header = *header};
    EVO_TRY(header->kind == EVO_AGENT_GRAPH ? read_graph(&agent, network)
                                            : read_layers(&agent, network));
    return agent.size ? refuse("stray bytes follow the network") : EVO_OK;
}
