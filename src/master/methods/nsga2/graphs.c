#include "master/methods/nsga2/graphs.h"

static size_t first_candidate(const evo_graphs *graphs) {
    return graphs->survival.count - evo_survival_reevaluations(&graphs->survival);
}

static size_t pool_size(const evo_graphs *graphs) {
    return first_candidate(graphs) + graphs->survival.population;
}

static evo_status load(evo_graphs *graphs, const evo_state *saved) {
    evo_serialiser serialiser = {.prefix = "method/", .loading = saved};
    EVO_TRY(evo_survival_serialise(&graphs->survival, &serialiser));
    EVO_TRY(evo_genome_factory_load(&graphs->factory, saved));
    EVO_TRY(evo_genomes_load(&graphs->factory, saved, "method/genomes", &graphs->pool));
    if (graphs->pool.count != pool_size(graphs))
        return evo_fail(EVO_BAD_INPUT, "%zu genomes are saved, but method.population needs %zu",
                        graphs->pool.count, pool_size(graphs));
    return EVO_OK;
}

evo_status evo_graphs_save(const evo_graphs *graphs, evo_state *state) {
    evo_serialiser serialiser = {.prefix = "method/", .saving = state};
    EVO_TRY(evo_survival_serialise((evo_survival *)&graphs->survival, &serialiser));
    EVO_TRY(evo_genome_factory_save(&graphs->factory, state));
    return evo_genomes_save(&graphs->pool, "method/genomes", state);
}

evo_status evo_graphs_create(evo_graphs *graphs, const evo_genome_settings *settings,
                             size_t population, double crossover_rate,
                             const evo_method_context *context, const evo_state *saved) {
    const evo_game_spec *spec = context->spec;
    graphs->seed = context->seed;
    graphs->crossover_rate = crossover_rate;
    EVO_TRY(evo_survival_create(&graphs->survival, population, (size_t)spec->objectives,
                                !spec->deterministic));
    EVO_TRY(evo_genome_factory_open(&graphs->factory, settings, spec));
    graphs->factory.normaliser = context->normaliser;
    return saved ? load(graphs, saved)
                 : evo_genome_factory_initialise(&graphs->factory, graphs->seed, population,
                                                 &graphs->pool);
}

void evo_graphs_free(evo_graphs *graphs) {
    evo_genome_factory_free(&graphs->factory);
    evo_survival_free(&graphs->survival);
    evo_blobs_free(&graphs->pool);
    evo_blobs_free(&graphs->next);
}

evo_status evo_graphs_add(const evo_graphs *graphs, size_t index, evo_blobs *agents) {
    evo_genome genome = evo_genome_at(&graphs->pool, index);
    return evo_genome_compile(&graphs->factory.form, &genome, agents);
}

evo_status evo_graphs_ask(const evo_graphs *graphs, evo_blobs *candidates) {
    for (size_t i = first_candidate(graphs); i < graphs->pool.count; i++)
        EVO_TRY(evo_graphs_add(graphs, i, candidates));
    return EVO_OK;
}

static evo_status add_child(evo_graphs *graphs, evo_random random) {
    const evo_survival *survival = &graphs->survival;
    uint32_t one = evo_survival_parent(survival, &random), other = one;
    if (evo_chance(&random, graphs->crossover_rate)) other = evo_survival_parent(survival, &random);
    evo_genome fitter = evo_genome_at(&graphs->pool, survival->origins[EVO_MIN(one, other)]);
    evo_genome mate = evo_genome_at(&graphs->pool, survival->origins[EVO_MAX(one, other)]);
    return evo_genome_factory_breed(&graphs->factory, &fitter, one == other ? NULL : &mate, &random,
                                    &graphs->next);
}

evo_status evo_graphs_tell(evo_graphs *graphs, uint64_t generation, const double *objectives) {
    evo_survival *survival = &graphs->survival;
    evo_survival_update(survival, objectives);
    evo_blobs_clear(&graphs->next);
    for (size_t i = 0; i < survival->count; i++)
        EVO_TRY(evo_blobs_add(&graphs->next, evo_blobs_at(&graphs->pool, survival->origins[i])));
    for (size_t i = survival->count; i < pool_size(graphs); i++)
        EVO_TRY(add_child(graphs, evo_stream(graphs->seed, EVO_BREEDING, generation, i)));
    evo_blobs spent = graphs->pool;
    graphs->pool = graphs->next;
    graphs->next = spent;
    return evo_genome_factory_prune(&graphs->factory, generation,
                                    (evo_blobs *[]){&graphs->pool, NULL});
}
