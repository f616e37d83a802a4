/* Turns a network back into a genome. */
#include "common/neat/mutation.h"

static uint32_t count_hidden(const evo_network *network) {
    if (network->header.kind == EVO_AGENT_GRAPH) return network->header.hidden;
    uint32_t count = 0;
    for (uint32_t layer = 0; layer < network->header.hidden; layer++)
        count += network->widths[layer];
    return count;
}

static evo_status link_graph(evo_genome_factory *factory, const evo_network *network) {
    for (uint32_t i = 0; i < network->header.weights; i++) {
        evo_link link = network->links[i];
        EVO_TRY(evo_genome_factory_link(factory, link.from, link.to, link.weight));
    }
    return EVO_OK;
}

static evo_status link_layers(evo_genome_factory *factory, const evo_network *network) {
    const float *weights = network->weights;
    uint32_t before = 0; /* the position before the layer's first */
    for (uint32_t layer = 0; layer <= network->header.hidden; layer++) {
        uint32_t sources = evo_layer_width(network, layer);
        uint32_t targets = evo_layer_width(network, layer + 1);
        for (uint32_t target = 0; target < targets; target++)
            for (uint32_t row = 0; row <= sources; row++)
                EVO_TRY(evo_genome_factory_link(factory, row ? before + row : 0,
                                                before + sources + 1 + target,
                                                weights[row * targets + target]));
        weights += (1 + sources) * targets;
        before += sources;
    }
    return EVO_OK;
}

evo_status evo_genome_factory_import(evo_genome_factory *factory, evo_span agent,
                                     evo_blobs *genomes) {
    const evo_genome_settings *settings = factory->settings;
    evo_network network;
    EVO_TRY(evo_network_read(agent, &network));
    if (network.header.kind == EVO_AGENT_LAYERS && network.header.recurrent)
        return evo_fail(EVO_BAD_INPUT, "a recurrent layer cannot become a genome: its nodes change "
                                       "at once, and a graph's one by one");
    if (network.header.change_gain)
        return evo_fail(EVO_BAD_INPUT, "a network with a change_gain cannot become a genome");
    EVO_TRY(evo_genome_factory_adopt(factory, &network.header));
    uint32_t hidden = count_hidden(&network), links = network.header.weights;
    if (hidden > (uint32_t)settings->max_hidden || links > (uint32_t)settings->max_links)
        return evo_fail(EVO_BAD_INPUT,
                        "the network has %u hidden nodes and %u links, but method.max_hidden is %d "
                        "and method.max_links is %d",
                        hidden, links, settings->max_hidden, settings->max_links);
    evo_genome *genome = &factory->scratch;
    genome->hidden = hidden;
    genome->links = 0;
    for (uint32_t i = 0; i < hidden; i++) genome->nodes[i] = factory->innovations.nodes++;
    EVO_TRY(network.header.kind == EVO_AGENT_GRAPH ? link_graph(factory, &network)
                                                   : link_layers(factory, &network));
    return evo_genome_add(genomes, genome);
}
