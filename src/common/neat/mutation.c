#include "common/neat/mutation.h"

#include "common/maths.h"

/* A mutation that finds no spot in this many draws is left out. */
enum { ATTEMPTS = 16 };

float evo_new_weight(const evo_genome_settings *settings, evo_random *random) {
    double weight = settings->initial_sigma * evo_normal(random);
    return (float)evo_clamp(weight, -settings->max_weight, settings->max_weight);
}

/* One draw serves a gene: 16 bits decide its fate, and the sum of three more such fields is a
 * bell-shaped step, of variance one after scaling. */
static void mutate_weights(evo_genome *draft, const evo_genome_settings *settings,
                           evo_random *random) {
    enum { FIELD = 0xffff, MIDDLE = 3 * FIELD / 2 };
    const double reset = settings->reset, changed = reset + (1 - reset) * settings->perturb;
    const uint32_t reset_below = (uint32_t)ceil(reset * (FIELD + 1));
    const uint32_t changed_below = (uint32_t)ceil(changed * (FIELD + 1));
    /* By fate: left alone, perturbed, reset. */
    const float kept[] = {1, 1, 0};
    const float scale[] = {0, (float)(settings->sigma * 2 / FIELD),
                           (float)(settings->initial_sigma * 2 / FIELD)};
    const float high = (float)settings->max_weight, low = -high;
    evo_random stream = *random;
    for (evo_gene *gene = draft->genes, *end = gene + draft->links; gene < end; gene++) {
        uint64_t bits = evo_bits(&stream);
        int fate = ((bits & FIELD) < changed_below) + ((bits & FIELD) < reset_below);
        int step = (int)((bits >> 16 & FIELD) + (bits >> 32 & FIELD) + (bits >> 48)) - MIDDLE;
        float weight = kept[fate] * gene->link.weight + scale[fate] * (float)step;
        weight = weight < high ? weight : high;
        gene->link.weight = weight > low ? weight : low;
    }
    *random = stream;
}

static evo_link link_between(uint32_t from, uint32_t to, float weight) {
    return (evo_link){(uint16_t)from, (uint16_t)to, weight};
}

/* The index of the first gene that does not sort before the link. */
static uint32_t seek(const evo_genome *draft, evo_link link) {
    uint32_t first = 0, count = draft->links, order = evo_link_order(link);
    for (; count > 1; count -= count / 2)
        first += evo_link_order(draft->genes[first + count / 2 - 1].link) < order ? count / 2 : 0;
    return first + (count && evo_link_order(draft->genes[first].link) < order);
}

static bool has_link(const evo_genome *draft, evo_link link) {
    uint32_t at = seek(draft, link);
    return at < draft->links && evo_link_order(draft->genes[at].link) == evo_link_order(link);
}

evo_status evo_draft_link(evo_breeder *breeder, uint32_t from, uint32_t to, float weight) {
    evo_genome *draft = &breeder->draft;
    uint32_t number;
    EVO_TRY(evo_innovation_number(&breeder->innovations, evo_node_id(&breeder->form, draft, from),
                                  evo_node_id(&breeder->form, draft, to), &number));
    evo_gene gene = {link_between(from, to, weight), number, true};
    uint32_t at = seek(draft, gene.link);
    memmove(draft->genes + at + 1, draft->genes + at, (draft->links++ - at) * sizeof gene);
    draft->genes[at] = gene;
    return EVO_OK;
}

static evo_status add_link(evo_breeder *breeder, evo_random *random) {
    const evo_genome *draft = &breeder->draft;
    if (draft->links >= (uint32_t)breeder->settings->max_links) return EVO_OK;
    uint32_t first = evo_first_hidden_place(&breeder->form), outputs_at = first + draft->hidden;
    uint32_t places = outputs_at + breeder->form.outputs;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t to = first + evo_below(random, places - first);
        uint32_t sources = breeder->form.recurrent ? places : EVO_MIN(to, outputs_at);
        uint32_t from = evo_below(random, sources);
        if (!has_link(draft, link_between(from, to, 0)))
            return evo_draft_link(breeder, from, to, evo_new_weight(breeder->settings, random));
    }
    return EVO_OK;
}

static bool has_node(const evo_genome *draft, uint32_t id) {
    bool found = false;
    for (uint32_t i = 0; i < draft->hidden; i++) found |= draft->nodes[i] == id;
    return found;
}

/* The node goes just before the link's target, so a delayed link stays delayed by one step. */
static evo_status split(evo_breeder *breeder, evo_gene *gene, uint32_t id) {
    evo_genome *draft = &breeder->draft;
    uint32_t first = evo_first_hidden_place(&breeder->form);
    uint32_t place = EVO_MIN(gene->link.to, first + draft->hidden);
    uint32_t *node = draft->nodes + (place - first);
    memmove(node + 1, node, (first + draft->hidden++ - place) * sizeof *node);
    *node = id;
    for (evo_gene *other = draft->genes; other < draft->genes + draft->links; other++) {
        other->link.from += other->link.from >= place;
        other->link.to += other->link.to >= place;
    }
    gene->enabled = false;
    evo_link old = gene->link;
    EVO_TRY(evo_draft_link(breeder, old.from, place, 1));
    return evo_draft_link(breeder, place, old.to, old.weight);
}

static evo_status add_node(evo_breeder *breeder, evo_random *random) {
    const evo_genome *draft = &breeder->draft;
    if (!draft->links || draft->hidden >= (uint32_t)breeder->settings->max_hidden ||
        draft->links + 2 > (uint32_t)breeder->settings->max_links)
        return EVO_OK;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        evo_gene *gene = &draft->genes[evo_below(random, draft->links)];
        if (!gene->enabled || gene->link.from == 0) continue;
        uint32_t id = evo_innovation_split(&breeder->innovations, gene->innovation);
        if (!has_node(draft, id)) return split(breeder, gene, id);
    }
    return EVO_OK;
}

enum { FED = 1, HEARD = 2, ALIVE = FED | HEARD };

/* Marks the nodes that enabled links lead to from outside the hidden ones, and those that they lead
 * out from. Each pass is complete unless links lead backward. */
static void mark_paths(evo_breeder *breeder) {
    const evo_genome *draft = &breeder->draft;
    uint16_t *marks = breeder->marks;
    uint32_t first = evo_first_hidden_place(&breeder->form);
    for (uint32_t place = 0; place < first + draft->hidden + breeder->form.outputs; place++)
        marks[place] = place - first < draft->hidden ? 0 : ALIVE;
    unsigned news;
    do {
        news = 0;
        for (uint32_t i = 0; i < draft->links; i++) {
            const evo_gene *early = &draft->genes[i], *late = &draft->genes[draft->links - 1 - i];
            unsigned fed = marks[early->link.from] & ~marks[early->link.to] & FED * early->enabled;
            marks[early->link.to] |= fed;
            unsigned heard = marks[late->link.to] & ~marks[late->link.from] & HEARD * late->enabled;
            marks[late->link.from] |= heard;
            news |= fed | heard;
        }
    } while (news && breeder->form.recurrent);
}

/* Removes the hidden nodes that are on no path of enabled links to an output, with their links. */
static void remove_orphans(evo_breeder *breeder) {
    enum { GONE = UINT16_MAX };
    evo_genome *draft = &breeder->draft;
    if (!draft->hidden) return;
    mark_paths(breeder);
    uint16_t *moved = breeder->marks;
    uint32_t first = evo_first_hidden_place(&breeder->form), removed = 0, links = 0;
    for (uint32_t place = 0; place < first + draft->hidden + breeder->form.outputs; place++) {
        bool alive = breeder->marks[place] == ALIVE;
        removed += !alive;
        moved[place] = alive ? place - removed : GONE;
    }
    if (!removed) return;
    for (uint32_t i = 0; i < draft->hidden; i++)
        if (moved[first + i] != GONE) draft->nodes[moved[first + i] - first] = draft->nodes[i];
    for (uint32_t i = 0; i < draft->links; i++) {
        evo_gene gene = draft->genes[i];
        gene.link = link_between(moved[gene.link.from], moved[gene.link.to], gene.link.weight);
        draft->genes[links] = gene;
        links += gene.link.from != GONE && gene.link.to != GONE;
    }
    draft->hidden -= removed;
    draft->links = links;
}

static void toggle(evo_breeder *breeder, evo_random *random) {
    evo_genome *draft = &breeder->draft;
    if (!draft->links) return;
    draft->genes[evo_below(random, draft->links)].enabled ^= 1;
    remove_orphans(breeder);
}

static void delete_link(evo_breeder *breeder, evo_random *random) {
    evo_genome *draft = &breeder->draft;
    if (!draft->links) return;
    uint32_t at = evo_below(random, draft->links);
    memmove(draft->genes + at, draft->genes + at + 1, (--draft->links - at) * sizeof(evo_gene));
    remove_orphans(breeder);
}

static void delete_node(evo_breeder *breeder, evo_random *random) {
    evo_genome *draft = &breeder->draft;
    if (!draft->hidden) return;
    uint32_t place = evo_first_hidden_place(&breeder->form) + evo_below(random, draft->hidden);
    for (uint32_t i = 0; i < draft->links; i++)
        draft->genes[i].enabled &= draft->genes[i].link.to != place;
    remove_orphans(breeder);
}

evo_status evo_draft_mutate(evo_breeder *breeder, evo_random *random) {
    const evo_genome_settings *settings = breeder->settings;
    const evo_genome *draft = &breeder->draft;
    /* Losses rise with size and gains do not, so what fitness ignores cannot pile up. */
    if (evo_chance(random, settings->delete_node * draft->hidden)) delete_node(breeder, random);
    if (evo_chance(random, settings->delete_link * draft->links)) delete_link(breeder, random);
    if (evo_chance(random, settings->toggle)) toggle(breeder, random);
    if (evo_chance(random, settings->add_node)) EVO_TRY(add_node(breeder, random));
    if (evo_chance(random, settings->add_link)) EVO_TRY(add_link(breeder, random));
    if (evo_chance(random, settings->mutate_weights))
        mutate_weights(&breeder->draft, settings, random);
    return EVO_OK;
}
