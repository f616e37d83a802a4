/* Genomes and their history as named arrays. docs/methods/neat.md describes them. */
#include "common/neat/factory.h"

#include <math.h>
#include <stdio.h>

#define refuse(...) evo_fail(EVO_BAD_INPUT, __VA_ARGS__)

typedef struct saved_network {
    uint32_t inputs, outputs, activation, output_activation, node_ids;
} saved_network;

#define WORDS(type) (sizeof(type) / sizeof(uint32_t))

evo_status evo_genome_factory_save(const evo_genome_factory *factory, evo_state *state) {
    const evo_genome_form *form = &factory->form;
    const evo_innovations *table = &factory->innovations;
    saved_network network = {form->inputs, form->outputs, form->activation, form->output_activation,
                             table->nodes};
    EVO_TRY(evo_state_put(state, "method/network", EVO_U32, WORDS(network), 1, &network));
    return evo_state_put(state, "method/innovations", EVO_U32, table->count, WORDS(evo_innovation),
                         table->links);
}

static evo_status load_innovations(evo_genome_factory *factory, const evo_state *state,
                                   uint32_t nodes) {
    const evo_innovation *links;
    size_t count;
    EVO_TRY(evo_state_view(state, "method/innovations", EVO_U32, &count, WORDS(*links), &links));
    uint32_t first_hidden = evo_first_hidden_id(&factory->form);
    /* Only an imported network brings nodes that no link names. */
    if (nodes < first_hidden || nodes - first_hidden > 3 * count + EVO_MAX_HIDDEN)
        return refuse("the saved count of node ids, %u, is impossible", nodes);
    factory->innovations.nodes = nodes;
    for (size_t i = 0; i < count; i++) {
        evo_innovation link = links[i];
        if (link.from >= nodes || link.to >= nodes || link.to <= factory->form.inputs ||
            link.split >= nodes || (link.split && link.split < first_hidden))
            return refuse("saved innovation %zu names a node that it cannot have", i);
        uint32_t number;
        EVO_TRY(evo_innovation_number(&factory->innovations, link.from, link.to, &number));
        if (number != i) return refuse("saved innovation %zu repeats %u", i, number);
        factory->innovations.links[i].split = link.split;
    }
    return EVO_OK;
}

evo_status evo_genome_factory_load(evo_genome_factory *factory, const evo_state *state) {
    saved_network network;
    EVO_TRY(evo_state_get(state, "method/network", EVO_U32, WORDS(network), 1, &network));
    if (network.activation > EVO_LINEAR || network.output_activation > EVO_LINEAR)
        return refuse("the saved genomes have an unknown activation");
    evo_network_header header = {.activation = (uint8_t)network.activation,
                                 .output_activation = (uint8_t)network.output_activation,
                                 .inputs = network.inputs,
                                 .outputs = network.outputs};
    EVO_TRY(evo_genome_factory_adopt(factory, &header));
    return load_innovations(factory, state, network.node_ids);
}

/* A list of genomes, with the nodes and the genes of all of them end to end. */
typedef struct columns {
    size_t genomes, nodes, links;
    uint32_t *node_count, *link_count; /* [genomes] */
    uint32_t *id;                      /* [nodes] */
    uint32_t *innovation;              /* [links] */
    float *weight;
    uint8_t *enabled;
} columns;

typedef struct column {
    char name[2 * EVO_ARRAY_NAME_SIZE];
    evo_type type;
    size_t *rows;
    void *data;
} column;

static bool column_at(columns *all, const char *list, size_t n, column *found) {
    const column table[] = {
        {"node_count", EVO_U32, &all->genomes, &all->node_count},
        {"link_count", EVO_U32, &all->genomes, &all->link_count},
        {"nodes", EVO_U32, &all->nodes, &all->id},
        {"links/innovation", EVO_U32, &all->links, &all->innovation},
        {"links/weight", EVO_F32, &all->links, &all->weight},
        {"links/enabled", EVO_U8, &all->links, &all->enabled},
    };
    if (n >= EVO_COUNT(table)) return false;
    *found = table[n];
    snprintf(found->name, sizeof found->name, "%.60s/%.60s", list, table[n].name);
    return true;
}

evo_status evo_genomes_save(const evo_blobs *genomes, const char *name, evo_state *state) {
    columns all = {.genomes = genomes->count};
    for (size_t i = 0; i < genomes->count; i++) {
        evo_genome genome = evo_genome_at(genomes, i);
        all.nodes += genome.hidden;
        all.links += genome.links;
    }
    column next;
    for (size_t n = 0; column_at(&all, name, n, &next); n++)
        EVO_TRY(evo_state_add(state, next.name, next.type, *next.rows, 1, next.data));
    columns rest = all;
    for (size_t i = 0; i < genomes->count; i++) {
        evo_genome genome = evo_genome_at(genomes, i);
        *rest.node_count++ = genome.hidden;
        *rest.link_count++ = genome.links;
        for (uint32_t n = 0; n < genome.hidden; n++) *rest.id++ = genome.nodes[n];
        for (uint32_t n = 0; n < genome.links; n++) {
            evo_gene gene = genome.genes[n];
            *rest.innovation++ = gene.innovation;
            *rest.weight++ = gene.link.weight;
            *rest.enabled++ = gene.enabled;
        }
    }
    return EVO_OK;
}

/* `positions` is indexed by node id, and may hold what earlier genomes left there. */
static bool holds(const evo_genome_factory *factory, const uint16_t *positions, uint32_t id) {
    const evo_genome *genome = &factory->scratch;
    return positions[id] < evo_first_hidden_id(&factory->form) + genome->hidden &&
           evo_node_id(&factory->form, genome, positions[id]) == id;
}

static evo_status take_nodes(evo_genome_factory *factory, columns *rest, uint16_t *positions) {
    evo_genome *genome = &factory->scratch;
    uint32_t first = evo_first_hidden_position(&factory->form), count = *rest->node_count++;
    if (count > (uint32_t)factory->settings->max_hidden || count > rest->nodes)
        return refuse("it has too many nodes");
    rest->nodes -= count;
    for (genome->hidden = 0; genome->hidden < count; genome->hidden++) {
        uint32_t id = *rest->id++;
        if (id < evo_first_hidden_id(&factory->form) || id >= factory->innovations.nodes ||
            holds(factory, positions, id))
            return refuse("node %u is unknown or repeated", id);
        genome->nodes[genome->hidden] = id;
        positions[id] = (uint16_t)(first + genome->hidden);
    }
    for (uint32_t id = 0; id < evo_first_hidden_id(&factory->form); id++)
        positions[id] = (uint16_t)(id < first ? id : id + count);
    return EVO_OK;
}

static evo_status take_genes(evo_genome_factory *factory, columns *rest,
                             const uint16_t *positions) {
    evo_genome *genome = &factory->scratch;
    genome->links = *rest->link_count++;
    if (genome->links > (uint32_t)factory->settings->max_links || genome->links > rest->links)
        return refuse("it has too many links");
    rest->links -= genome->links;
    for (uint32_t i = 0; i < genome->links; i++) {
        uint32_t number = *rest->innovation++;
        if (number >= factory->innovations.count) return refuse("link %u is unknown", number);
        evo_innovation ids = factory->innovations.links[number];
        if (!holds(factory, positions, ids.from) || !holds(factory, positions, ids.to))
            return refuse("link %u joins a node that the genome lacks", number);
        evo_link link = {positions[ids.from], positions[ids.to], *rest->weight++};
        if (i && evo_link_order(link) <= evo_link_order(genome->genes[i - 1].link))
            return refuse("link %u is repeated or out of order", number);
        if (link.from >= link.to && !factory->form.recurrent)
            return refuse("link %u leads backward, as in a cycle, but method.recurrent is false",
                          number);
        if (!(fabsf(link.weight) <= EVO_MAX_VALUE))
            return refuse("the weight of link %u is not a number within ±%g", number,
                          EVO_MAX_VALUE);
        genome->genes[i] = (evo_gene){link, number, *rest->enabled++ != 0};
    }
    return EVO_OK;
}

evo_status evo_genomes_load(evo_genome_factory *factory, const evo_state *state, const char *name,
                            evo_blobs *genomes) {
    columns rest = {.genomes = SIZE_MAX, .nodes = SIZE_MAX, .links = SIZE_MAX};
    column next;
    for (size_t n = 0; column_at(&rest, name, n, &next); n++) {
        size_t expected = *next.rows;
        EVO_TRY(evo_state_view(state, next.name, next.type, next.rows, 1, next.data));
        if (expected != SIZE_MAX && *next.rows != expected)
            return refuse("the saved array %s has the wrong length", next.name);
    }
    EVO_AUTO_FREE uint16_t *positions = NULL;
    EVO_TRY(EVO_NEW(positions, factory->innovations.nodes));
    for (size_t i = 0; i < rest.genomes; i++) {
        if (take_nodes(factory, &rest, positions) != EVO_OK ||
            take_genes(factory, &rest, positions) != EVO_OK)
            return refuse("genome %zu of %s: %s", i, name, evo_last_error());
        EVO_TRY(evo_genome_add(genomes, &factory->scratch));
    }
    if (rest.nodes || rest.links) return refuse("%s has nodes or links of no genome", name);
    return EVO_OK;
}
