#include "common/neat/genome.h"

evo_status evo_genome_add(evo_blobs *genomes, const evo_genome *genome) {
    size_t nodes_size = genome->hidden * sizeof(uint32_t);
    size_t genes_size = genome->links * sizeof(evo_gene);
    uint32_t *words;
    EVO_TRY(evo_bytes_extend(&genomes->bytes, sizeof *words + nodes_size + genes_size, &words));
    words[0] = genome->hidden;
    memcpy(words + 1, genome->nodes, nodes_size);
    memcpy(words + 1 + genome->hidden, genome->genes, genes_size);
    return evo_blobs_close(genomes);
}

evo_status evo_genome_compile(const evo_genome_form *form, const evo_genome *genome,
                              evo_blobs *agents) {
    evo_network_header *header;
    EVO_TRY(evo_bytes_extend(&agents->bytes, sizeof *header + genome->links * sizeof(evo_link),
                             &header));
    evo_link *links = (evo_link *)(header + 1);
    uint32_t enabled = 0;
    for (const evo_gene *gene = genome->genes, *end = gene + genome->links; gene < end; gene++) {
        links[enabled] = gene->link;
        enabled += gene->enabled;
    }
    *header = *form;
    header->hidden = genome->hidden;
    header->weights = enabled;
    agents->bytes.size -= (genome->links - enabled) * sizeof(evo_link);
    return evo_blobs_close(agents);
}
