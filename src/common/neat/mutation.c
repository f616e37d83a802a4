#include "common/neat/mutation.h"

#include "common/maths.h"

/* A mutation that finds no spot in this many draws is left out. */
enum { ATTEMPTS = 16 };

float evo_new_weight(const evo_genome_settings *settings, evo_random *random) {
    double weight = settings->initial_sigma * evo_normal(random);
    return (float)evo_clamp(weight, -settings->max_weight, settings->max_weight);
}

/* One draw serves a gene: 16 bits choose whether it is kept, perturbed or reset, and the sum of
 * three more such fields is a bell-shaped step, of variance one after scaling. */
static void mutate_weights(evo_genome *genome, const evo_genome_settings *settings,
                           evo_random *random) {
    enum { FIELD = 0xffff, MIDDLE = 3 * FIELD / 2 };
    const double reset = settings->reset, changed = reset + (1 - reset) * settings->perturb;
    const uint32_t reset_below = (uint32_t)ceil(reset * (FIELD + 1));
    const uint32_t changed_below = (uint32_t)ceil(changed * (FIELD + 1));
    /* By choice: left alone, perturbed, reset. */
    const float kept[] = {1, 1, 0};
    const float scale[] = {0, (float)(settings->sigma * 2 / FIELD),
                           (float)(settings->initial_sigma * 2 / FIELD)};
    const float high = (float)settings->max_weight, low = -high;
    evo_random stream = *random;
    for (evo_gene *gene = genome->genes, *end = gene + genome->links; gene < end; gene++) {
        uint64_t bits = evo_bits(&stream);
        int choice = ((bits & FIELD) < changed_below) + ((bits & FIELD) < reset_below);
        int step = (int)((bits >> 16 & FIELD) + (bits >> 32 & FIELD) + (bits >> 48)) - MIDDLE;
        float weight = kept[choice] * gene->link.weight + scale[choice] * (float)step;
        weight = weight < high ? weight : high;
        gene->link.weight = weight > low ? weight : low;
    }
    *random = stream;
}

static evo_link link_between(uint32_t from, uint32_t to, float weight) {
    return (evo_link){(uint16_t)from, (uint16_t)to, weight};
}

/* The index of the first gene that does not sort before the link. */
static uint32_t seek(const evo_genome *genome, evo_link link) {
    uint32_t first = 0, count = genome->links, order = evo_link_order(link);
    for (; count > 1; count -= count / 2)
        first += evo_link_order(genome->genes[first + count / 2 - 1].link) < order ? count / 2 : 0;
    return first + (count && evo_link_order(genome->genes[first].link) < order);
}

static bool has_link(const evo_genome *genome, evo_link link) {
    uint32_t at = seek(genome, link);
    return at < genome->links && evo_link_order(genome->genes[at].link) == evo_link_order(link);
}

evo_status evo_genome_factory_link(evo_genome_factory *factory, uint32_t from, uint32_t to,
                                   float weight) {
    evo_genome *genome = &factory->scratch;
    uint32_t number;
    EVO_TRY(evo_innovation_number(&factory->innovations, evo_node_id(&factory->form, genome, from),
                                  evo_node_id(&factory->form, genome, to), &number));
    evo_gene gene = {link_between(from, to, weight), number, true};
    uint32_t at = seek(genome, gene.link);
    memmove(genome->genes + at + 1, genome->genes + at, (genome->links++ - at) * sizeof gene);
    genome->genes[at] = gene;
    return EVO_OK;
}

static evo_status add_link(evo_genome_factory *factory, evo_random *random) {
    const evo_genome *genome = &factory->scratch;
    if (genome->links >= (uint32_t)factory->settings->max_links) return EVO_OK;
    uint32_t first = evo_first_hidden_position(&factory->form), outputs_at = first + genome->hidden;
    uint32_t positions = outputs_at + factory->form.outputs;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t to = first + evo_below(random, positions - first);
        uint32_t sources = factory->form.recurrent ? positions : EVO_MIN(to, outputs_at);
        uint32_t from = evo_below(random, sources);
        if (!has_link(genome, link_between(from, to, 0)))
            return evo_genome_factory_link(factory, from, to,
                                           evo_new_weight(factory->settings, random));
    }
    return EVO_OK;
}

static bool has_node(const evo_genome *genome, uint32_t id) {
    bool found = false;
    for (uint32_t i = 0; i < genome->hidden; i++) found |= genome->nodes[i] == id;
    return found;
}

/* The node goes just before the link's target, so a delayed link stays delayed by one step. */
static evo_status split(evo_genome_factory *factory, evo_gene *gene, uint32_t id) {
    evo_genome *genome = &factory->scratch;
    uint32_t first = evo_first_hidden_position(&factory->form);
    uint32_t position = EVO_MIN(gene->link.to, first + genome->hidden);
    uint32_t *node = genome->nodes + (position - first);
    memmove(node + 1, node, (first + genome->hidden++ - position) * sizeof *node);
    *node = id;
    for (evo_gene *other = genome->genes; other < genome->genes + genome->links; other++) {
        other->link.from += other->link.from >= position;
        other->link.to += other->link.to >= position;
    }
    gene->enabled = false;
    evo_link old = gene->link;
    EVO_TRY(evo_genome_factory_link(factory, old.from, position, 1));
    return evo_genome_factory_link(factory, position, old.to, old.weight);
}

static evo_status add_node(evo_genome_factory *factory, evo_random *random) {
    const evo_genome *genome = &factory->scratch;
    if (!genome->links || genome->hidden >= (uint32_t)factory->settings->max_hidden ||
        genome->links + 2 > (uint32_t)factory->settings->max_links)
        return EVO_OK;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        evo_gene *gene = &genome->genes[evo_below(random, genome->links)];
        if (!gene->enabled || gene->link.from == 0) continue;
        uint32_t id = evo_innovation_split(&factory->innovations, gene->innovation);
        if (!has_node(genome, id)) return split(factory, gene, id);
    }
    return EVO_OK;
}

enum { FROM_INPUT = 1, TO_OUTPUT = 2, CONNECTED = FROM_INPUT | TO_OUTPUT };

/* Marks the nodes that enabled links lead to from outside the hidden ones, and those that they lead
 * out from. Each pass is complete unless links lead backward. */
static void mark_paths(evo_genome_factory *factory) {
    const evo_genome *genome = &factory->scratch;
    uint16_t *marks = factory->marks;
    uint32_t first = evo_first_hidden_position(&factory->form);
    for (uint32_t position = 0; position < first + genome->hidden + factory->form.outputs;
         position++)
        marks[position] = position - first < genome->hidden ? 0 : CONNECTED;
    unsigned changed;
    do {
        changed = 0;
        for (uint32_t i = 0; i < genome->links; i++) {
            const evo_gene *early = &genome->genes[i],
                           *late = &genome->genes[genome->links - 1 - i];
            unsigned from_input =
                marks[early->link.from] & ~marks[early->link.to] & FROM_INPUT * early->enabled;
            marks[early->link.to] |= from_input;
            unsigned to_output =
                marks[late->link.to] & ~marks[late->link.from] & TO_OUTPUT * late->enabled;
            marks[late->link.from] |= to_output;
            changed |= from_input | to_output;
        }
    } while (changed && factory->form.recurrent);
}

/* Removes the hidden nodes that are on no path of enabled links to an output, with their links. */
static void remove_orphans(evo_genome_factory *factory) {
    enum { REMOVED = UINT16_MAX };
    evo_genome *genome = &factory->scratch;
    if (!genome->hidden) return;
    mark_paths(factory);
    uint16_t *moved = factory->marks;
    uint32_t first = evo_first_hidden_position(&factory->form), removed = 0, links = 0;
    for (uint32_t position = 0; position < first + genome->hidden + factory->form.outputs;
         position++) {
        bool connected = factory->marks[position] == CONNECTED;
        removed += !connected;
        moved[position] = connected ? position - removed : REMOVED;
    }
    if (!removed) return;
    for (uint32_t i = 0; i < genome->hidden; i++)
        if (moved[first + i] != REMOVED) genome->nodes[moved[first + i] - first] = genome->nodes[i];
    for (uint32_t i = 0; i < genome->links; i++) {
        evo_gene gene = genome->genes[i];
        gene.link = link_between(moved[gene.link.from], moved[gene.link.to], gene.link.weight);
        genome->genes[links] = gene;
        links += gene.link.from != REMOVED && gene.link.to != REMOVED;
    }
    genome->hidden -= removed;
    genome->links = links;
}

static void toggle(evo_genome_factory *factory, evo_random *random) {
    evo_genome *genome = &factory->scratch;
    if (!genome->links) return;
    genome->genes[evo_below(random, genome->links)].enabled ^= 1;
    remove_orphans(factory);
}

static void delete_link(evo_genome_factory *factory, evo_random *random) {
    evo_genome *genome = &factory->scratch;
    if (!genome->links) return;
    uint32_t at = evo_below(random, genome->links);
    memmove(genome->genes + at, genome->genes + at + 1, (--genome->links - at) * sizeof(evo_gene));
    remove_orphans(factory);
}

static void delete_node(evo_genome_factory *factory, evo_random *random) {
    evo_genome *genome = &factory->scratch;
    if (!genome->hidden) return;
    uint32_t position =
        evo_first_hidden_position(&factory->form) + evo_below(random, genome->hidden);
    for (uint32_t i = 0; i < genome->links; i++)
        genome->genes[i].enabled &= genome->genes[i].link.to != position;
    remove_orphans(factory);
}

evo_status evo_genome_factory_mutate(evo_genome_factory *factory, evo_random *random) {
    const evo_genome_settings *settings = factory->settings;
    const evo_genome *genome = &factory->scratch;
    /* The chance of a deletion rises with the genome's size and that of an addition does not, so
     * structure that does nothing for fitness stays bounded. */
    if (evo_chance(random, settings->delete_node * genome->hidden)) delete_node(factory, random);
    if (evo_chance(random, settings->delete_link * genome->links)) delete_link(factory, random);
    if (evo_chance(random, settings->toggle)) toggle(factory, random);
    if (evo_chance(random, settings->add_node)) EVO_TRY(add_node(factory, random));
    if (evo_chance(random, settings->add_link)) EVO_TRY(add_link(factory, random));
    if (evo_chance(random, settings->mutate_weights))
        mutate_weights(&factory->scratch, settings, random);
    return EVO_OK;
}
