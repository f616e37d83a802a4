#include "common/neat/breeder.h"

#include "common/neat/mutation.h"
#include "common/network_json.h"

/* Pruning visits every gene, so it is not done each time. */
enum { GENERATIONS_BETWEEN_PRUNINGS = 16 };

evo_status evo_breeder_open(evo_breeder *breeder, const evo_genome_settings *settings,
                            const evo_game_shape *shape) {
    /* A discrete choice needs no squashing, unless the outputs can feed back. */
    bool squashed = !shape->actions || settings->recurrent;
    *breeder = (evo_breeder){
        .settings = settings,
        .shape = shape,
        .form = {.kind = EVO_AGENT_GRAPH,
                 .activation = (uint8_t)settings->activation,
                 .output_activation = squashed ? EVO_TANH : EVO_LINEAR,
                 .recurrent = settings->recurrent,
                 .inputs = shape->inputs,
                 .outputs = evo_shape_outputs(shape)},
    };
    breeder->innovations.nodes = evo_first_hidden_id(&breeder->form);
    EVO_TRY(EVO_NEW(breeder->draft.nodes, settings->max_hidden));
    EVO_TRY(EVO_NEW(breeder->draft.genes, settings->max_links));
    return EVO_NEW(breeder->marks, 1 + shape->inputs + settings->max_hidden + EVO_MAX_OUTPUTS);
}

void evo_breeder_free(evo_breeder *breeder) {
    evo_innovations_free(&breeder->innovations);
    evo_alignment_free(&breeder->mate);
    free(breeder->draft.nodes);
    free(breeder->draft.genes);
    free(breeder->marks);
    *breeder = (evo_breeder){0};
}

evo_status evo_breeder_adopt(evo_breeder *breeder, const evo_network_header *header) {
    EVO_TRY(evo_shape_admits(breeder->shape, header));
    if (header->recurrent && !breeder->form.recurrent)
        return evo_fail(EVO_BAD_INPUT,
                        "the network is recurrent, so method.recurrent must be true");
    breeder->form.outputs = header->outputs;
    breeder->form.activation = header->activation;
    breeder->form.output_activation = header->output_activation;
    breeder->innovations.nodes = evo_first_hidden_id(&breeder->form);
    return EVO_OK;
}

/* Links each output to the bias, and to inputs picked by selection sampling. */
static evo_status draft_minimal(evo_breeder *breeder, evo_random *random) {
    uint32_t inputs = breeder->form.inputs;
    breeder->draft.hidden = breeder->draft.links = 0;
    for (uint32_t to = 1 + inputs; to < evo_first_hidden_id(&breeder->form); to++) {
        uint32_t wanted = evo_initial_inputs(breeder->settings, inputs);
        for (uint32_t from = 0; from <= inputs; from++) {
            if (from && evo_below(random, 1 + inputs - from) >= wanted) continue;
            wanted -= from != 0;
            EVO_TRY(evo_draft_link(breeder, from, to, evo_new_weight(breeder->settings, random)));
        }
    }
    return EVO_OK;
}

static evo_status initialise_from_start(evo_breeder *breeder, uint64_t seed, size_t count,
                                        evo_blobs *genomes) {
    EVO_AUTO(evo_bytes) agent = {0};
    EVO_AUTO(evo_blobs) imported = {0};
    EVO_TRY(evo_network_load(breeder->settings->start_from, &agent));
    EVO_TRY(evo_breeder_import(breeder, evo_bytes_span(&agent), &imported));
    evo_genome ancestor = evo_genome_at(&imported, 0);
    EVO_TRY(evo_genomes_check_size(count, ancestor.links));
    EVO_TRY(evo_genome_add(genomes, &ancestor));
    for (size_t i = 1; i < count; i++) {
        evo_random random = evo_stream(seed, EVO_INITIALISING, 0, i);
        EVO_TRY(evo_breeder_breed(breeder, &ancestor, NULL, &random, genomes));
    }
    return EVO_OK;
}

evo_status evo_breeder_initialise(evo_breeder *breeder, uint64_t seed, size_t count,
                                  evo_blobs *genomes) {
    if (*breeder->settings->start_from) {
        EVO_TRY_IN("method.start_from", initialise_from_start(breeder, seed, count, genomes));
        return EVO_OK;
    }
    for (size_t i = 0; i < count; i++) {
        evo_random random = evo_stream(seed, EVO_INITIALISING, 0, i);
        EVO_TRY(draft_minimal(breeder, &random));
        EVO_TRY(evo_genome_add(genomes, &breeder->draft));
    }
    return EVO_OK;
}

static evo_status draft_copy(evo_breeder *breeder, const evo_genome *genome) {
    evo_genome *draft = &breeder->draft;
    draft->hidden = genome->hidden;
    draft->links = genome->links;
    memcpy(draft->nodes, genome->nodes, genome->hidden * sizeof *draft->nodes);
    memcpy(draft->genes, genome->genes, genome->links * sizeof *draft->genes);
    return evo_alignment_reserve(&breeder->mate, breeder->innovations.count);
}

evo_status evo_breeder_breed(evo_breeder *breeder, const evo_genome *fitter, const evo_genome *mate,
                             evo_random *random, evo_blobs *children) {
    EVO_TRY(draft_copy(breeder, fitter));
    if (mate) {
        evo_alignment_set(&breeder->mate, mate);
        if (evo_chance(random, breeder->settings->blend))
            evo_alignment_blend(&breeder->mate, 0.5F, &breeder->draft);
        else
            evo_alignment_pick(&breeder->mate, &breeder->draft, random);
    }
    EVO_TRY(evo_draft_mutate(breeder, random));
    return evo_genome_add(children, &breeder->draft);
}

evo_status evo_breeder_average(evo_breeder *breeder, const evo_genome *genomes, size_t count,
                               evo_blobs *agents) {
    EVO_TRY(draft_copy(breeder, &genomes[0]));
    for (size_t i = 1; i < count; i++) {
        evo_alignment_set(&breeder->mate, &genomes[i]);
        evo_alignment_blend(&breeder->mate, 1 / (float)(i + 1), &breeder->draft);
    }
    return evo_genome_compile(&breeder->form, &breeder->draft, agents);
}

evo_status evo_breeder_forget(evo_breeder *breeder, uint64_t generation, evo_blobs *const *lists) {
    if ((generation + 1) % GENERATIONS_BETWEEN_PRUNINGS) return EVO_OK;
    return evo_innovations_prune(&breeder->innovations, &breeder->form, lists);
}
