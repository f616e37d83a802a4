#include "common/neat/factory.h"

#include "common/neat/mutation.h"
#include "common/network_json.h"

/* Pruning visits every gene, so it is not done each time. */
enum { GENERATIONS_BETWEEN_PRUNINGS = 16 };

evo_status evo_genome_factory_open(evo_genome_factory *factory, const evo_genome_settings *settings,
                                   const evo_game_spec *spec) {
    /* A discrete choice needs no squashing, unless the outputs can feed back. */
    bool squashed = !evo_spec_is_discrete(spec) || settings->recurrent;
    *factory = (evo_genome_factory){
        .settings = settings,
        .spec = spec,
        .form = {.kind = EVO_AGENT_GRAPH,
                 .activation = (uint8_t)settings->activation,
                 .output_activation = squashed ? EVO_TANH : EVO_LINEAR,
                 .recurrent = settings->recurrent,
                 .inputs = spec->inputs,
                 .outputs = evo_spec_outputs(spec)},
    };
    factory->innovations.nodes = evo_first_hidden_id(&factory->form);
    EVO_TRY(EVO_NEW(factory->scratch.nodes, settings->max_hidden));
    EVO_TRY(EVO_NEW(factory->scratch.genes, settings->max_links));
    return EVO_NEW(factory->marks, 1 + spec->inputs + settings->max_hidden + EVO_MAX_OUTPUTS);
}

void evo_genome_factory_free(evo_genome_factory *factory) {
    evo_innovations_free(&factory->innovations);
    evo_alignment_free(&factory->mate);
    free(factory->scratch.nodes);
    free(factory->scratch.genes);
    free(factory->marks);
    *factory = (evo_genome_factory){0};
}

evo_status evo_genome_factory_adopt(evo_genome_factory *factory, const evo_network_header *header) {
    EVO_TRY(evo_spec_admits(factory->spec, header));
    if (header->recurrent && !factory->form.recurrent)
        return evo_fail(EVO_BAD_INPUT,
                        "the network is recurrent, so method.recurrent must be true");
    factory->form.outputs = header->outputs;
    factory->form.activation = header->activation;
    factory->form.output_activation = header->output_activation;
    factory->innovations.nodes = evo_first_hidden_id(&factory->form);
    return EVO_OK;
}

/* Links each output to the bias, and to inputs picked by selection sampling. */
static evo_status make_minimal(evo_genome_factory *factory, evo_random *random) {
    uint32_t inputs = factory->form.inputs;
    factory->scratch.hidden = factory->scratch.links = 0;
    for (uint32_t to = 1 + inputs; to < evo_first_hidden_id(&factory->form); to++) {
        uint32_t wanted = evo_initial_inputs(factory->settings, inputs);
        for (uint32_t from = 0; from <= inputs; from++) {
            if (from && evo_below(random, 1 + inputs - from) >= wanted) continue;
            wanted -= from != 0;
            EVO_TRY(evo_genome_factory_link(factory, from, to,
                                            evo_new_weight(factory->settings, random)));
        }
    }
    return EVO_OK;
}

static evo_status initialise_from_start(evo_genome_factory *factory, uint64_t seed, size_t count,
                                        evo_blobs *genomes) {
    EVO_AUTO(evo_bytes) agent = {0};
    EVO_AUTO(evo_blobs) imported = {0};
    EVO_TRY(evo_network_load(factory->settings->start_from, &agent));
    EVO_TRY(evo_normaliser_unfold(factory->normaliser, &agent));
    EVO_TRY(evo_genome_factory_import(factory, evo_bytes_span(&agent), &imported));
    evo_genome ancestor = evo_genome_at(&imported, 0);
    EVO_TRY(evo_genomes_check_size(count, ancestor.links));
    EVO_TRY(evo_genome_add(genomes, &ancestor));
    for (size_t i = 1; i < count; i++) {
        evo_random random = evo_stream(seed, EVO_INITIALISING, 0, i);
        EVO_TRY(evo_genome_factory_breed(factory, &ancestor, NULL, &random, genomes));
    }
    return EVO_OK;
}

evo_status evo_genome_factory_initialise(evo_genome_factory *factory, uint64_t seed, size_t count,
                                         evo_blobs *genomes) {
    if (*factory->settings->start_from) {
        EVO_TRY_IN("method.start_from", initialise_from_start(factory, seed, count, genomes));
        return EVO_OK;
    }
    for (size_t i = 0; i < count; i++) {
        evo_random random = evo_stream(seed, EVO_INITIALISING, 0, i);
        EVO_TRY(make_minimal(factory, &random));
        EVO_TRY(evo_genome_add(genomes, &factory->scratch));
    }
    return EVO_OK;
}

static evo_status copy_to_scratch(evo_genome_factory *factory, const evo_genome *genome) {
    evo_genome *scratch = &factory->scratch;
    scratch->hidden = genome->hidden;
    scratch->links = genome->links;
    memcpy(scratch->nodes, genome->nodes, genome->hidden * sizeof *scratch->nodes);
    memcpy(scratch->genes, genome->genes, genome->links * sizeof *scratch->genes);
    return evo_alignment_reserve(&factory->mate, factory->innovations.count);
}

evo_status evo_genome_factory_breed(evo_genome_factory *factory, const evo_genome *fitter,
                                    const evo_genome *mate, evo_random *random,
                                    evo_blobs *children) {
    EVO_TRY(copy_to_scratch(factory, fitter));
    if (mate) {
        evo_alignment_set(&factory->mate, mate);
        if (evo_chance(random, factory->settings->blend))
            evo_alignment_blend(&factory->mate, 0.5F, &factory->scratch);
        else
            evo_alignment_pick(&factory->mate, &factory->scratch, random);
    }
    EVO_TRY(evo_genome_factory_mutate(factory, random));
    return evo_genome_add(children, &factory->scratch);
}

evo_status evo_genome_factory_average(evo_genome_factory *factory, const evo_genome *genomes,
                                      size_t count, evo_blobs *agents) {
    EVO_TRY(copy_to_scratch(factory, &genomes[0]));
    for (size_t i = 1; i < count; i++) {
        evo_alignment_set(&factory->mate, &genomes[i]);
        evo_alignment_blend(&factory->mate, 1 / (float)(i + 1), &factory->scratch);
    }
    return evo_genome_compile(&factory->form, &factory->scratch, agents);
}

evo_status evo_genome_factory_prune(evo_genome_factory *factory, uint64_t generation,
                                    evo_blobs *const *lists) {
    if ((generation + 1) % GENERATIONS_BETWEEN_PRUNINGS) return EVO_OK;
    return evo_innovations_prune(&factory->innovations, &factory->form, lists);
}
