/* Genomes as the literature has them, sets of genes between node ids, against our ordered form. */
#include "neat/fixture.h"

#include <math.h>

typedef struct naive_gene {
    uint32_t from, to;
    double weight;
    bool enabled, delayed;
} naive_gene;

/* Values are indexed by where an id stands in `ids`, which is no order of evaluation. */
typedef struct naive {
    uint32_t nodes, links, ids[MOST_NODES];
    naive_gene genes[1024];
    double now[MOST_NODES], before[MOST_NODES];
    enum { UNSEEN, ENTERED, DONE } visit[MOST_NODES];
} naive;

static uint32_t index_of(const naive *net, uint32_t id) {
    for (uint32_t i = 0; i < net->nodes; i++)
        if (net->ids[i] == id) return i;
    cr_assert_fail("a link names node %u, which the genome lacks", id);
    return 0;
}

static void naive_of(const evo_genome_factory *factory, const evo_genome *genome, naive *net) {
    *net = (naive){.links = genome->links};
    for (; net->nodes < 1 + INPUTS + OUTPUTS; net->nodes++) net->ids[net->nodes] = net->nodes;
    for (uint32_t i = genome->hidden; i-- > 0;) net->ids[net->nodes++] = genome->nodes[i];
    cr_assert_leq(genome->links, EVO_COUNT(net->genes));
    for (uint32_t i = 0; i < genome->links; i++) {
        evo_gene gene = genome->genes[i];
        evo_innovation ids = factory->innovations.links[gene.innovation];
        net->genes[i] =
            (naive_gene){index_of(net, ids.from), index_of(net, ids.to), gene.link.weight,
                         gene.enabled, factory->form.recurrent && gene.link.from >= gene.link.to};
    }
}

static double activate(int activation, double x) {
    return activation == EVO_TANH ? tanh(x) : activation == EVO_SIGMOID ? 1 / (1 + exp(-x)) : x;
}

/* It follows disabled genes too, so a cycle that re-enabling would close is caught at once. */
static double naive_value(naive *net, const evo_genome_form *form, uint32_t node) {
    if (node <= INPUTS || net->visit[node] == DONE) return net->now[node];
    if (net->visit[node] == ENTERED) cr_assert_fail("the genome has a cycle");
    net->visit[node] = ENTERED;
    double sum = 0;
    for (const naive_gene *gene = net->genes; gene < net->genes + net->links; gene++) {
        if (gene->to != node) continue;
        double value = gene->delayed ? net->before[gene->from] : naive_value(net, form, gene->from);
        if (gene->enabled) sum += gene->weight * value;
    }
    net->visit[node] = DONE;
    bool output = node <= INPUTS + OUTPUTS;
    return net->now[node] = activate(output ? form->output_activation : form->activation, sum);
}

/* As network.h has it. */
static void compute_graph(const evo_network *network, double *values) {
    const evo_network_header *header = &network->header;
    const evo_link *link = network->links, *end = link + header->weights;
    for (uint32_t node = 1 + INPUTS; node < 1 + INPUTS + header->hidden + OUTPUTS; node++) {
        double sum = 0;
        for (; link < end && link->to == node; link++) sum += link->weight * values[link->from];
        bool output = node > INPUTS + header->hidden;
        values[node] = activate(output ? header->output_activation : header->activation, sum);
    }
}

static void assert_computes_alike(const evo_genome_factory *factory, const evo_genome *genome,
                                  evo_span agent, evo_random *random) {
    static naive net;
    naive_of(factory, genome, &net);
    evo_network network;
    assert_ok(evo_network_read(agent, &network));
    double values[MOST_NODES] = {1};
    net.now[0] = 1;
    for (int step = 0; step < 3; step++) {
        memcpy(net.before, net.now, sizeof net.now);
        memset(net.visit, 0, sizeof net.visit);
        for (int i = 1; i <= INPUTS; i++) values[i] = net.now[i] = evo_normal(random);
        compute_graph(&network, values);
        for (uint32_t node = 0; node < net.nodes; node++) naive_value(&net, &factory->form, node);
        for (int i = 1 + INPUTS; i <= INPUTS + OUTPUTS; i++)
            if (!(fabs(net.now[i] - values[i + genome->hidden]) < 1e-9))
                cr_assert_fail("output %d differs at step %d", i, step);
    }
}

static bool has_path(const naive *net, uint32_t node, bool onward, bool *seen) {
    if (node <= INPUTS + OUTPUTS) return true;
    if (seen[node]) return false;
    seen[node] = true;
    for (const naive_gene *gene = net->genes; gene < net->genes + net->links; gene++)
        if (gene->enabled && (onward ? gene->from : gene->to) == node &&
            has_path(net, onward ? gene->to : gene->from, onward, seen))
            return true;
    return false;
}

static void assert_no_orphan(const evo_genome_factory *factory, const evo_genome *genome) {
    static naive net;
    naive_of(factory, genome, &net);
    for (uint32_t node = 0; node < net.nodes; node++)
        if (!has_path(&net, node, true, (bool[MOST_NODES]){0}) ||
            !has_path(&net, node, false, (bool[MOST_NODES]){0}))
            cr_assert_fail("node %u is an orphan", net.ids[node]);
}

/* Returns the most hidden nodes that it saw. */
static uint32_t check_evolving_genomes(const char *changes) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, changes, NULL));
    evo_random random = {1};
    uint32_t most = 0;
    for (int repeat = 0; repeat < 20; repeat++) {
        EVO_AUTO(evo_blobs) agents = {0};
        assert_ok(f.method->ask(f.neat, f.generation, &agents));
        for (size_t i = 0; i < agents.count; i++) {
            evo_genome genome = evo_genome_at(&f.neat->genomes, i);
            assert_computes_alike(&f.neat->factory, &genome, evo_blobs_at(&agents, i), &random);
            assert_no_orphan(&f.neat->factory, &genome);
            most = EVO_MAX(most, genome.hidden);
        }
        fixture_drift(&f, 5);
    }
    return most;
}

Test(neat_genomes, feed_forward_networks_have_no_cycle_or_orphan_and_compute_as_their_genes) {
    cr_assert_geq(check_evolving_genomes("{" HIGH_RATES ", \"activation\": \"sigmoid\"}"), 10);
}

Test(neat_genomes, recurrent_networks_have_no_orphan_and_compute_as_their_genes) {
    cr_assert_geq(check_evolving_genomes("{" HIGH_RATES ", \"recurrent\": true}"), 10);
}

Test(neat_genomes, outputs_without_links_are_harmless) {
    check_evolving_genomes("{\"initial_links\": 0, \"delete_link\": 1, \"add_link\": 0.2}");
}

Test(neat_genomes, only_recurrent_genomes_get_backward_links) {
    for (int recurrent = 0; recurrent < 2; recurrent++) {
        EVO_AUTO(fixture) f;
        assert_ok(fixture_open(&f, recurrent ? "{\"recurrent\": true}" : "{}", NULL));
        fixture_drift(&f, 30);
        int backward = 0;
        for (size_t i = 0; i < f.neat->genomes.count; i++) {
            evo_genome genome = evo_genome_at(&f.neat->genomes, i);
            for (uint32_t n = 0; n < genome.links; n++)
                backward += genome.genes[n].link.from >= genome.genes[n].link.to;
        }
        cr_assert_eq(backward > 0, recurrent);
    }
}

Test(neat_genomes, caps_are_reached_and_never_passed) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f,
                           "{\"add_node\": 1, \"add_link\": 1, \"max_hidden\": 3, \"max_links\": "
                           "21, \"sigma\": 5, \"max_weight\": 2}",
                           NULL));
    uint32_t hidden = 0, links = 0;
    float weight = 0;
    for (int generation = 0; generation < 50; generation++) {
        fixture_drift(&f, 1);
        for (size_t i = 0; i < f.neat->genomes.count; i++) {
            evo_genome genome = evo_genome_at(&f.neat->genomes, i);
            hidden = EVO_MAX(hidden, genome.hidden);
            links = EVO_MAX(links, genome.links);
            for (uint32_t n = 0; n < genome.links; n++)
                weight = fmaxf(weight, fabsf(genome.genes[n].link.weight));
        }
    }
    cr_assert(hidden == 3 && links == 21 && weight == 2, "%u %u %g", hidden, links, weight);
}

Test(neat_genomes, a_start_that_cannot_fit_is_refused) {
    EVO_AUTO(fixture) f;
    assert_refused(fixture_open(&f, "{\"max_links\": 9}", NULL), "has 10 links");
    f.settings.population = EVO_MAX_POPULATION;
    f.settings.genome.max_links = 0;
    f.spec.inputs = 1000;
    assert_refused(f.method->prepare(&f.settings, &f.spec), "lower method.population");
}

Test(neat_genomes, the_innovation_table_holds_little_more_than_the_living) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, "{" HIGH_RATES ", \"max_links\": 30}", NULL));
    const evo_innovations *table = &f.neat->factory.innovations;
    for (int generation = 0; generation < 2000; generation++) {
        fixture_drift(&f, 1);
        if (table->count > 2000 || table->nodes > 1000)
            cr_assert_fail("%zu links and %u nodes are remembered", table->count, table->nodes);
    }
}

Test(neat_genomes, the_default_rates_do_not_bloat_genomes) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f, "{}", NULL));
    fixture_drift(&f, 5000);
    evo_measure measures[EVO_MAX_MEASURES];
    f.method->measure(f.neat, measures);
    cr_assert_str_eq(measures[2].name, "links");
    cr_assert_lt(measures[2].value, 100);
}

Test(neat_genomes, equal_mutations_get_equal_numbers) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f,
                           "{\"add_node\": 1, \"add_link\": 0, \"toggle\": 0, \"delete_link\": 0, "
                           "\"population\": 256}",
                           NULL));
    fixture_drift(&f, 1);
    /* Each link from an input was split many times over, and the biases never are. */
    const evo_innovations *table = &f.neat->factory.innovations;
    cr_assert_eq(table->nodes, 1 + INPUTS + OUTPUTS + INPUTS * OUTPUTS);
    cr_assert_eq(table->count, (1 + INPUTS) * OUTPUTS + 2 * INPUTS * OUTPUTS);
}

Test(neat_genomes, weights_mutate_at_their_rate_and_spread) {
    EVO_AUTO(fixture) f;
    assert_ok(fixture_open(&f,
                           "{\"add_node\": 0, \"add_link\": 0, \"delete_link\": 0, \"reset\": 0, "
                           "\"mutate_weights\": 1, \"perturb\": 0.25, \"sigma\": 0.5}",
                           NULL));
    evo_genome parent = evo_genome_at(&f.neat->genomes, 0);
    EVO_AUTO(evo_blobs) children = {0};
    evo_random random = {1};
    double changed = 0, sum = 0, squares = 0;
    for (int i = 0; i < 4000; i++) {
        assert_ok(evo_genome_factory_breed(&f.neat->factory, &parent, NULL, &random, &children));
        for (uint32_t n = 0; n < parent.links; n++) {
            double step =
                evo_genome_at(&children, i).genes[n].link.weight - parent.genes[n].link.weight;
            changed += step != 0;
            sum += step;
            squares += step * step;
        }
    }
    cr_assert_float_eq(changed / (4000 * parent.links), 0.25, 0.01);
    cr_assert_float_eq(sum / changed, 0, 0.02);
    cr_assert_float_eq(sqrt(squares / changed), 0.5, 0.02);
}
