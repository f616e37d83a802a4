#include "common/neat/innovations.h"

#include "common/random.h"

/* The bucket that holds the link, or the empty one where it belongs. */
static uint32_t *bucket_of(const evo_innovations *innovations, uint32_t from, uint32_t to) {
    for (uint64_t at = evo_mix((uint64_t)from << 32 | to);; at++) {
        uint32_t *bucket = &innovations->buckets[at & (innovations->bucket_count - 1)];
        if (!*bucket) return bucket;
        const evo_innovation *link = &innovations->links[*bucket - 1];
        if (link->from == from && link->to == to) return bucket;
    }
}

static evo_status rebuild_buckets(evo_innovations *innovations) {
    size_t count = 64;
    while (count < 4 * innovations->count) count *= 2;
    uint32_t *buckets;
    EVO_TRY(EVO_NEW(buckets, count));
    free(innovations->buckets);
    innovations->buckets = buckets;
    innovations->bucket_count = count;
    for (uint32_t i = 0; i < innovations->count; i++)
        *bucket_of(innovations, innovations->links[i].from, innovations->links[i].to) = i + 1;
    return EVO_OK;
}

evo_status evo_innovation_number(evo_innovations *innovations, uint32_t from, uint32_t to,
                                 uint32_t *number) {
    if (2 * innovations->count >= innovations->bucket_count) EVO_TRY(rebuild_buckets(innovations));
    uint32_t *bucket = bucket_of(innovations, from, to);
    if (!*bucket) {
        EVO_TRY(EVO_RESERVE(innovations->links, innovations->capacity, innovations->count + 1));
        innovations->links[innovations->count++] = (evo_innovation){from, to, 0};
        *bucket = (uint32_t)innovations->count;
    }
    *number = *bucket - 1;
    return EVO_OK;
}

static void mark_held(const evo_blobs *genomes, uint32_t *numbers, uint32_t *ids) {
    for (size_t i = 0; i < genomes->count; i++) {
        evo_genome genome = evo_genome_at(genomes, i);
        for (uint32_t n = 0; n < genome.hidden; n++) ids[genome.nodes[n]] = 1;
        for (uint32_t n = 0; n < genome.links; n++) numbers[genome.genes[n].innovation] = 1;
    }
}

static void renumber(evo_blobs *genomes, const uint32_t *numbers, const uint32_t *ids) {
    for (size_t i = 0; i < genomes->count; i++) {
        evo_genome genome = evo_genome_at(genomes, i);
        for (uint32_t n = 0; n < genome.hidden; n++) genome.nodes[n] = ids[genome.nodes[n]];
        for (uint32_t n = 0; n < genome.links; n++)
            genome.genes[n].innovation = numbers[genome.genes[n].innovation];
    }
}

evo_status evo_innovations_prune(evo_innovations *innovations, const evo_genome_form *form,
                                 evo_blobs *const *lists) {
    /* First whether each is held, then what it becomes; a removed node becomes 0. */
    EVO_AUTO_FREE uint32_t *numbers = NULL, *ids = NULL;
    EVO_TRY(EVO_NEW(numbers, innovations->count));
    EVO_TRY(EVO_NEW(ids, innovations->nodes));
    for (evo_blobs *const *list = lists; *list; list++) mark_held(*list, numbers, ids);

    uint32_t nodes = 0, links = 0;
    for (uint32_t id = 0; id < innovations->nodes; id++)
        if (ids[id] || id < evo_first_hidden_id(form)) ids[id] = nodes++;
    for (size_t i = 0; i < innovations->count; i++) {
        if (!numbers[i]) continue;
        evo_innovation link = innovations->links[i];
        numbers[i] = links;
        innovations->links[links++] =
            (evo_innovation){ids[link.from], ids[link.to], ids[link.split]};
    }
    innovations->nodes = nodes;
    innovations->count = links;

    for (evo_blobs *const *list = lists; *list; list++) renumber(*list, numbers, ids);
    return rebuild_buckets(innovations);
}

void evo_innovations_free(evo_innovations *innovations) {
    free(innovations->links);
    free(innovations->buckets);
    *innovations = (evo_innovations){0};
}
