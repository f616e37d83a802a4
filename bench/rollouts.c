/* Times rollouts alone, on one core, and prints steps per CPU second as JSON.
 *
 *   bench_rollouts GAME [ISA] [ACTIVATION] [GENERATIONS] [HIDDEN...]
 *
 * GAME is a "game" section, such as '{"name": "asteroids"}'. A plain evolution strategy trains the
 * layered networks meanwhile, so that episodes have the lengths of a real run. */
#include "worker/rollout/rollout.h"

#include <stdio.h>
#include <time.h>

enum { POPULATION = 128, EPISODES = 16, PARENTS = 16 };

typedef struct bench {
    evo_rollout *rollout;
    evo_network network;
    float *mean, *genomes;
    uint64_t steps;
    double seconds, mean_score;
} bench;

static evo_status play(bench *b, int generation, double scores[POPULATION]) {
    static evo_running_job tasks[POPULATION];
    static evo_outcome outcomes[POPULATION][EPISODES];
    EVO_AUTO(evo_blobs) agents = {0};
    for (int i = 0; i < POPULATION; i++) {
        b->network.weights = b->genomes + i * b->network.header.weights;
        EVO_TRY(evo_network_write(&b->network, &agents.bytes));
        EVO_TRY(evo_blobs_close(&agents));
    }
    clock_t began = clock();
    for (int i = 0; i < POPULATION; i++) {
        tasks[i] =
            (evo_running_job){.agent = evo_blobs_at(&agents, i),
                              .outcomes = outcomes[i],
                              .episodes = evo_episodes_of(1, EVO_TRAINING, generation, EPISODES)};
        evo_rollout_add(b->rollout, &tasks[i]);
    }
    while (evo_rollout_busy(b->rollout)) EVO_TRY(evo_rollout_advance(b->rollout));
    while (evo_rollout_collect(b->rollout)) {
    }
    b->seconds += (double)(clock() - began) / CLOCKS_PER_SEC;
    b->mean_score = 0;
    for (int i = 0; i < POPULATION; i++) {
        scores[i] = 0;
        for (int n = 0; n < EPISODES; n++) {
            b->steps += outcomes[i][n].steps;
            scores[i] += outcomes[i][n].score;
        }
        b->mean_score += scores[i] / (POPULATION * EPISODES);
    }
    return EVO_OK;
}

static evo_status evolve(bench *b, int generation) {
    size_t size = b->network.header.weights;
    evo_random random = evo_stream(1, EVO_BREEDING, generation, 0);
    for (size_t i = 0; i < POPULATION * size; i++)
        b->genomes[i] = b->mean[i % size] + (float)evo_normal(&random);
    double scores[POPULATION];
    EVO_TRY(play(b, generation, scores));
    memset(b->mean, 0, size * sizeof(float));
    for (int parent = 0; parent < PARENTS; parent++) {
        size_t best = 0;
        for (size_t i = 0; i < POPULATION; i++) best = scores[i] > scores[best] ? i : best;
        for (size_t i = 0; i < size; i++) b->mean[i] += b->genomes[best * size + i] / PARENTS;
        scores[best] = -1e300;
    }
    return EVO_OK;
}

static evo_status measure(int argc, char **argv, bench *b) {
    if (argc < 2)
        return evo_fail(EVO_BAD_INPUT, "usage: GAME [ISA] [ACTIVATION] [GENERATIONS] [HIDDEN...]");
    int activation, generations = argc > 4 ? (int)strtol(argv[4], NULL, 10) : 40;
    if (argc > 2) EVO_TRY(evo_isa_force(argv[2]));
    EVO_TRY(evo_choose_name(argc > 3 ? argv[3] : "softsign", EVO_ACTIVATIONS, "activation",
                            &activation));
    uint32_t widths[EVO_MAX_LAYERS] = {6}, layers = EVO_MIN(EVO_MAX(argc - 5, 1), EVO_MAX_LAYERS);
    for (int i = 0; i < (int)layers && 5 + i < argc; i++) widths[i] = strtol(argv[5 + i], NULL, 10);

    EVO_AUTO(evo_json) game = NULL;
    EVO_AUTO(evo_model) model = {0};
    EVO_TRY(evo_json_parse(evo_span_of_text(argv[1]), &game));
    EVO_TRY(evo_model_from_json(&model, game));
    b->network = (evo_network){.widths = widths,
                               .header = {.kind = EVO_AGENT_LAYERS,
                                          .activation = activation,
                                          .output_activation = EVO_LINEAR,
                                          .inputs = model.spec.inputs,
                                          .outputs = evo_spec_outputs(&model.spec),
                                          .hidden = layers}};
    b->network.header.weights = evo_layers_weight_count(&b->network);
    EVO_TRY(EVO_NEW(b->mean, b->network.header.weights));
    EVO_TRY(EVO_NEW(b->genomes, POPULATION * b->network.header.weights));
    EVO_TRY(evo_rollout_create(&model, false, &b->rollout));
    evo_status status = EVO_OK;
    for (int generation = 0; status == EVO_OK && generation < generations; generation++)
        status = evolve(b, generation);
    evo_rollout_destroy(b->rollout);
    return status;
}

int main(int argc, char **argv) {
    static bench b;
    evo_status status = measure(argc, argv, &b);
    if (status != EVO_OK) {
        fprintf(stderr, "%s\n", evo_last_error());
        return status;
    }
    printf("{\"isa\": \"%s\", \"steps\": %.0f, \"steps_per_second\": %.0f, \"last_mean_score\": "
           "%.1f}\n",
           evo_isa_current()->name, (double)b.steps, (double)b.steps / b.seconds, b.mean_score);
}
