/* Genomes that come from outside: checkpoints, and networks to start from. */
#include "neat/fixture.h"

#include <math.h>

static void save_tangled(const char *changes, evo_state *state) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, changes, NULL));
    fixture_drift(&f, 20);
    assert_ok(f.method->save(f.neat, state));
}

Test(neat_saving, a_loaded_population_goes_on_as_the_live_one_across_prunings) {
    const char *changes = "{" HIGH_RATES ", \"recurrent\": true}";
    EVO_AUTO(fixture) live;
    assert_ok(fixture_open(&live, changes, NULL));
    for (int repeat = 0; repeat < 20; repeat++) {
        EVO_AUTO(evo_state) saved = {0}, expected = {0}, found = {0};
        assert_ok(live.method->meanwhile(live.neat, live.generation));
        assert_ok(live.method->save(live.neat, &saved));
        EVO_AUTO(fixture) loaded;
        assert_ok(fixture_open(&loaded, changes, &saved));
        cr_assert_str_eq(loaded.neat->species_sizes, live.neat->species_sizes);
        loaded.generation = live.generation;
        fixture_drift(&live, 7);
        fixture_drift(&loaded, 7);
        assert_ok(live.method->save(live.neat, &expected));
        assert_ok(live.method->save(loaded.neat, &found));
        cr_assert_eq(evo_state_hash(&found, true), evo_state_hash(&expected, true));
    }
}

Test(neat_saving, a_cycle_is_refused_in_a_feed_forward_population) {
    EVO_AUTO(evo_state) state = {0};
    save_tangled("{" HIGH_RATES ", \"recurrent\": true}", &state);
    EVO_AUTO(fixture) f;
    assert_refused(fixture_open(&f, "{" HIGH_RATES "}", &state), "cycle");
}

Test(neat_saving, genomes_over_a_cap_or_too_few_are_refused) {
    EVO_AUTO(evo_state) state = {0};
    save_tangled("{" HIGH_RATES "}", &state);
    const char *const cases[][2] = {{"{\"max_hidden\": 1}", "too many nodes"},
                                    {"{\"max_links\": 12}", "too many links"},
                                    {"{\"population\": 61}", "60 genomes"}};
    for (size_t n = 0; n < EVO_COUNT(cases); n++) {
        EVO_AUTO(fixture) f;
        assert_refused(fixture_open(&f, cases[n][0], &state), cases[n][1]);
    }
}

Test(neat_saving, a_changed_value_is_refused_or_breeds_valid_networks) {
    EVO_AUTO(evo_state) state = {0};
    save_tangled("{" HIGH_RATES ", \"population\": 8}", &state);
    evo_random random = {1};
    int refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
        evo_array *array = &state.arrays[evo_below(&random, (uint32_t)state.count)];
        size_t size = array->rows * array->columns * evo_type_size(array->type);
        uint8_t *byte = (uint8_t *)array->data + evo_below(&random, (uint32_t)size), old = *byte;
        *byte = trial % 3 ? old ^ 1 << evo_below(&random, 8) : UINT8_MAX;
        EVO_AUTO(fixture) f;
        evo_status status = fixture_open(&f, "{" HIGH_RATES ", \"population\": 8}", &state);
        *byte = old;
        refused += status == EVO_BAD_INPUT;
        if (status == EVO_BAD_INPUT) continue;
        assert_ok(status);
        f.generation = 14;
        fixture_drift(&f, 3);
        EVO_AUTO(evo_blobs) agents = {0};
        assert_ok(f.method->ask(f.neat, f.generation, &agents));
        for (size_t i = 0; i < agents.count; i++)
            assert_ok(evo_network_read(evo_blobs_at(&agents, i), &(evo_network){0}));
    }
    cr_assert_gt(refused, 300);
}

/* Imports a network under the fixture's settings, and compiles it again. */
static evo_status reimport(const fixture *f, evo_span agent, evo_blobs *agents) {
    EVO_AUTO(evo_genome_factory) factory = {0};
    EVO_AUTO(evo_blobs) genomes = {0};
    EVO_TRY(evo_genome_factory_open(&factory, &f->settings.genome, &f->spec));
    EVO_TRY(evo_genome_factory_import(&factory, agent, &genomes));
    evo_genome genome = evo_genome_at(&genomes, 0);
    return evo_genome_compile(&factory.form, &genome, agents);
}

Test(neat_saving, an_imported_graph_compiles_to_itself) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, "{" HIGH_RATES ", \"recurrent\": true}", NULL));
    fixture_drift(&f, 30);
    EVO_AUTO(evo_blobs) agents = {0}, again = {0};
    assert_ok(f.method->ask(f.neat, f.generation, &agents));
    for (size_t i = 0; i < agents.count; i++) {
        assert_ok(reimport(&f, evo_blobs_at(&agents, i), &again));
        cr_assert(same_blob(evo_blobs_at(&again, i), evo_blobs_at(&agents, i)));
    }
    evo_span agent = evo_blobs_at(&agents, 0);
    f.settings.genome.max_hidden = 0;
    assert_refused(reimport(&f, agent, &again), "method.max_hidden is 0");
    f.settings.genome.recurrent = false;
    assert_refused(reimport(&f, agent, &again), "method.recurrent");
    f.spec.inputs++;
    assert_refused(reimport(&f, agent, &again), "the game needs 5 and 2");
}

Test(neat_saving, imported_layers_keep_their_weights_activations_and_outputs) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, "{}", NULL));
    f.spec = (evo_game_spec){.inputs = 1, .actions = 2, .controls = 1};
    evo_network layers = {
        {EVO_AGENT_LAYERS, EVO_RELU, EVO_SIGMOID, .inputs = 1, .outputs = 2, .hidden = 1,
         .weights = 10},
        .widths = (uint32_t[]){2},
        .weights = (float[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
    };
    const evo_link links[] = {{0, 2, 1}, {1, 2, 3}, {0, 3, 2}, {1, 3, 4}, {0, 4, 5},
                              {2, 4, 7}, {3, 4, 9}, {0, 5, 6}, {2, 5, 8}, {3, 5, 10}};
    evo_network graph = {layers.header, .links = links};
    graph.header.kind = EVO_AGENT_GRAPH;
    graph.header.hidden = 2;
    EVO_AUTO(evo_bytes) agent = {0}, expected = {0};
    EVO_AUTO(evo_blobs) compiled = {0};
    assert_ok(evo_network_write(&layers, &agent));
    assert_ok(evo_network_write(&graph, &expected));
    assert_ok(reimport(&f, evo_bytes_span(&agent), &compiled));
    cr_assert(same_blob(evo_blobs_at(&compiled, 0), evo_bytes_span(&expected)));
}
