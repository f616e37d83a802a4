/* The learner against a plain reference in double precision. */
#include "common/learn/learner.h"

#include "check.h"
#include "common/isa.h"
#include "networks.h"

#include <math.h>

enum { MOST = 40, MOST_WEIGHTS = 4096 }; /* the widest layer or batch, and the largest network */

typedef struct fixture {
    evo_learner learner;
    float inputs[MOST][MOST], targets[MOST][MOST];
    const float *rows[MOST];
    evo_random random;
} fixture;

static void fixture_free(fixture *f) { evo_learner_free(&f->learner); }

static void start(fixture *f, evo_learner_design design, bool whole_rows, uint64_t seed) {
    f->random = (evo_random){seed};
    assert_ok(evo_learner_init(&f->learner, &design, &f->random));
    for (size_t i = 0; i < f->learner.weight_count; i++)
        f->learner.weights[i] += (float)(0.1 * evo_normal(&f->random));
    evo_minibatch *minibatch = &f->learner.minibatch;
    for (int s = 0; s < design.batch; s++) {
        for (int i = 0; i < design.inputs; i++) f->inputs[s][i] = (float)evo_normal(&f->random);
        float *targets = f->targets[s], total = 0;
        for (int i = 0; i < design.outputs; i++)
            total += targets[i] = (float)evo_uniform(&f->random);
        for (int i = 0; i < design.outputs; i++) targets[i] /= total;
        f->rows[s] = f->inputs[s];
        minibatch->targets[s] = whole_rows ? targets : NULL;
        minibatch->chosen[s] = (int32_t)evo_below(&f->random, design.outputs);
        minibatch->chosen_targets[s] = (float)evo_normal(&f->random);
        minibatch->importance[s] = (float)evo_uniform(&f->random);
    }
    evo_learner_set_inputs(&f->learner, f->rows);
}

/* Layers and batches that fill the lanes and tiles unevenly. */
static evo_learner_design draw_design(evo_random *random, int widest) {
    evo_learner_design design = {0};
    design.inputs = 1 + (int)evo_below(random, widest);
    design.outputs = 1 + (int)evo_below(random, widest / 2);
    design.batch = 1 + (int)evo_below(random, widest);
    design.hidden.count = (int)evo_below(random, 3);
    for (int i = 0; i < design.hidden.count; i++)
        design.hidden.items[i] = 1 + (int)evo_below(random, widest);
    design.activation = evo_below(random, EVO_LINEAR + 1);
    design.loss = evo_below(random, EVO_CROSS_ENTROPY + 1);
    design.dueling = evo_chance(random, 0.5);
    design.dropout = evo_chance(random, 0.5) ? 0.25 : 0;
    return design;
}

/* With `dropping`, the nodes that the learner last dropped are dropped here too. */
static void evaluate(const fixture *f, const double *weights, int sample, bool dropping,
                     double values[MOST]) {
    const evo_learner *learner = &f->learner;
    const evo_learner_design *design = &learner->design;
    int width = design->inputs;
    for (int i = 0; i < width; i++) values[i] = f->inputs[sample][i];
    for (int n = 0; n <= design->hidden.count; n++) {
        bool hidden = n < design->hidden.count;
        int next = hidden ? design->hidden.items[n] : design->outputs + design->dueling;
        double sums[MOST];
        for (int j = 0; j < next; j++) sums[j] = *weights++;
        for (int i = 0; i < width; i++)
            for (int j = 0; j < next; j++) sums[j] += values[i] * *weights++;
        for (int j = 0; j < next; j++) {
            values[j] = hidden ? naive_activation(design->activation, sums[j]) : sums[j];
            if (hidden && dropping)
                values[j] *= learner->layers[n + 1].kept[j * learner->stride + sample];
        }
        width = next;
    }
    if (!design->dueling) return;
    double mean = 0;
    for (int i = 0; i < design->outputs; i++) mean += values[i] / design->outputs;
    for (int i = 0; i < design->outputs; i++) values[i] += values[design->outputs] - mean;
}

static double loss_of(const fixture *f, const double *weights, int sample) {
    const evo_learner_design *design = &f->learner.design;
    const evo_minibatch *minibatch = &f->learner.minibatch;
    const float *row = minibatch->targets[sample];
    double outputs[MOST] = {0}, total = 0, loss = 0;
    evaluate(f, weights, sample, design->dropout > 0, outputs);
    for (int i = 0; i < design->outputs; i++) total += exp(outputs[i]);
    for (int i = 0; i < design->outputs; i++) {
        if (!row && i != minibatch->chosen[sample]) continue;
        double error = fabs(outputs[i] - (row ? row[i] : minibatch->chosen_targets[sample]));
        if (design->loss == EVO_CROSS_ENTROPY)
            loss -= (row ? row[i] : 1) * log(exp(outputs[i]) / total);
        else
            loss += design->loss == EVO_HUBER && error > 1 ? error - 0.5 : error * error / 2;
    }
    return loss;
}

static double mean_loss(const fixture *f, const double *weights) {
    double sum = 0;
    for (int s = 0; s < f->learner.design.batch; s++)
        sum += f->learner.minibatch.importance[s] * loss_of(f, weights, s);
    return sum / f->learner.design.batch;
}

static void widen(const evo_learner *learner, double weights[MOST_WEIGHTS]) {
    for (size_t i = 0; i < learner->weight_count; i++) weights[i] = learner->weights[i];
}

static void check_gradient(evo_learner_design design, bool whole_rows, uint64_t seed) {
    EVO_AUTO(fixture) f = {0};
    start(&f, design, whole_rows, seed);
    evo_learner_find_gradient(&f.learner, &f.random);
    double weights[MOST_WEIGHTS] = {0}, step = 1e-7;
    widen(&f.learner, weights);
    for (int s = 0; s < design.batch; s++) {
        double loss = loss_of(&f, weights, s);
        cr_assert_float_eq(f.learner.minibatch.losses[s], loss, 2e-4 * (1 + loss));
    }
    for (size_t i = 0; i < f.learner.weight_count; i++) {
        weights[i] += step;
        double above = mean_loss(&f, weights);
        weights[i] -= 2 * step;
        double slope = (above - mean_loss(&f, weights)) / (2 * step);
        weights[i] += step;
        if (!(fabs(f.learner.gradient[i] - slope) < 1e-4 * (1 + fabs(slope))))
            cr_assert_fail("seed %d, weight %zu: %g, not %g", (int)seed, i, f.learner.gradient[i],
                           slope);
    }
}

Test(learner, gradients_agree_with_finite_differences_for_every_layer_head_and_loss) {
    for (int n = 0; n < 5 * 3 * 8; n++) {
        evo_learner_design design = {.inputs = 3,
                                     .hidden = {2, {5, 4}},
                                     .outputs = 3,
                                     .batch = 6,
                                     .activation = n / 8 % 5,
                                     .loss = n / 8 / 5,
                                     .dueling = n & 1,
                                     .dropout = n & 2 ? 0.3 : 0};
        check_gradient(design, n & 4, n);
    }
}

Test(learner, gradients_agree_with_finite_differences_at_uneven_sizes) {
    evo_random random = {1};
    for (int n = 0; n < 12; n++) check_gradient(draw_design(&random, 21), n & 1, n);
}

Test(learner, predictions_and_written_and_adopted_networks_agree_with_the_reference) {
    evo_random random = {2};
    for (int n = 0; n < 40; n++) {
        EVO_AUTO(fixture) f = {0};
        EVO_AUTO(evo_bytes) agent = {0};
        start(&f, draw_design(&random, MOST), false, n);
        const float *predicted = evo_learner_predict(&f.learner, f.learner.weights);
        evo_network network;
        assert_ok(evo_learner_write_agent(&f.learner, &agent));
        assert_ok(evo_network_read(evo_bytes_span(&agent), &network));
        double own[MOST_WEIGHTS] = {0}, written[MOST_WEIGHTS] = {0};
        widen(&f.learner, own);
        for (size_t i = 0; i < network.header.weights; i++) written[i] = network.weights[i];
        int sample = (int)evo_below(&random, f.learner.design.batch);
        double wanted[MOST] = {0}, played[MOST] = {0};
        evaluate(&f, own, sample, false, wanted);
        double adopted[MOST] = {0};
        memset(f.learner.weights, 0, f.learner.weight_count * sizeof(float));
        evo_learner_set_weights(&f.learner, network.weights);
        widen(&f.learner, own);
        evaluate(&f, own, sample, false, adopted);
        f.learner.design.dueling = false;
        evaluate(&f, written, sample, false, played);
        for (int i = 0; i < f.learner.design.outputs; i++) {
            cr_assert_float_eq(predicted[i * f.learner.stride + sample], wanted[i], 1e-4);
            cr_assert_float_eq(played[i], wanted[i], 1e-5);
            cr_assert_float_eq(adopted[i], wanted[i], 1e-5);
        }
    }
}

Test(learner, dropout_zeroes_its_share_and_keeps_the_mean) {
    EVO_AUTO(fixture) f = {0};
    start(&f, (evo_learner_design){2, 2, 32, {1, {32}}, .dropout = 0.2}, false, 3);
    int dropped[32 * 32] = {0}, repeats = 400;
    double sum = 0;
    for (int repeat = 0; repeat < repeats; repeat++) {
        evo_learner_find_gradient(&f.learner, &f.random);
        for (int i = 0; i < 32 * 32; i++) {
            dropped[i] += f.learner.layers[1].kept[i] == 0;
            sum += f.learner.layers[1].kept[i];
        }
    }
    cr_assert_float_eq(sum / repeats / (32 * 32), 1, 0.004);
    for (int i = 0; i < 32 * 32; i++) cr_assert_float_eq(dropped[i], 0.2 * repeats, 5 * 8);
}

Test(learner, adam_follows_its_definition) {
    EVO_AUTO(fixture) f = {0};
    start(&f, (evo_learner_design){4, 4, 1, .loss = EVO_SQUARED}, false, 4);
    double weights[MOST_WEIGHTS] = {0}, mean[20] = {0}, square[20] = {0};
    widen(&f.learner, weights);
    for (int step = 1; step <= 300; step++) {
        for (int i = 0; i < 20; i++) {
            double g = f.learner.gradient[i] =
                (float)(evo_normal(&f.random) * pow(10, 3 - 0.6 * i));
            mean[i] = 0.9 * mean[i] + 0.1 * g;
            square[i] = 0.999 * square[i] + 0.001 * g * g;
            weights[i] -= 0.01 * mean[i] / (1 - pow(0.9, step)) /
                          (sqrt(square[i] / (1 - pow(0.999, step))) + 1e-8);
        }
        evo_learner_adam_step(&f.learner, 0.01);
    }
    for (int i = 0; i < 20; i++) cr_assert_float_eq(f.learner.weights[i], weights[i], 1e-5);
}

Test(learner, idle_moments_never_become_denormal) {
    EVO_AUTO(fixture) f = {0};
    start(&f, (evo_learner_design){1, 1, 1, .loss = EVO_SQUARED}, false, 5);
    f.learner.gradient[0] = 1e-3F;
    f.learner.gradient[1] = 1e-20F;
    int denormals = 0;
    for (int step = 0; step < 100000; step++) {
        evo_learner_adam_step(&f.learner, 0.01);
        f.learner.gradient[0] = 0;
        for (int i = 0; i < 2; i++)
            denormals += (fpclassify(f.learner.mean_gradient[i]) == FP_SUBNORMAL) +
                         (fpclassify(f.learner.mean_square[i]) == FP_SUBNORMAL);
    }
    cr_assert_eq(denormals, 0);
}

static uint64_t hash_after(fixture *f, int updates, double rate) {
    for (int i = 0; i < updates; i++) evo_learner_train(&f->learner, rate, &f->random);
    EVO_AUTO(evo_state) state = {0};
    assert_ok(evo_learner_save(&f->learner, &state));
    assert_ok(evo_learner_load(&f->learner, &state));
    return evo_state_hash(&state, true);
}

/* At the larger rate the network diverges, and must still be one that can be saved and loaded. */
Test(learner, every_instruction_set_gives_the_same_bits) {
    evo_random random = {6};
    for (int n = 0; n < 60; n++) {
        evo_learner_design design = draw_design(&random, MOST);
        uint64_t first = 0;
        for (int isa = 0; evo_isa_available(isa); isa++) {
            EVO_AUTO(fixture) f = {0};
            assert_ok(evo_isa_force(evo_isa_available(isa)->name));
            start(&f, design, n & 1, n);
            uint64_t hash = hash_after(&f, 5, n % 3 ? 0.01 : 1e9);
            if (isa == 0) first = hash;
            cr_assert_eq(hash, first, "design %d on %s", n, evo_isa_current()->name);
        }
    }
}

/* The hashes are those of full products. Only the wider layers fill AVX-512's panels, and at the
 * larger rate the deltas overflow. */
Test(learner, skipping_the_zeros_of_wide_layers_changes_no_bit) {
    static const struct {
        evo_learner_design design;
        double rate;
        uint64_t hash;
    } CASES[] = {
        {{5, 3, 32, {2, {32, 256}}, .activation = EVO_RELU}, 0.01, 0x408509b4f44fc35e},
        {{7, 2, 37, {2, {45, 301}}, .activation = EVO_RELU, .dropout = 0.25},
         0.01,
         0xb2fe4838c256879d},
        {{3, 4, 5, {3, {33, 530, 70}}, .activation = EVO_RELU, .dueling = true},
         0.01,
         0xc4b40263a2af43a3},
        {{3, 2, 4, {6, {33, 70, 9, 9, 9, 9}}, .activation = EVO_RELU}, 1e9, 0xeac5b94a807795e0},
    };
    for (size_t n = 0; n < EVO_COUNT(CASES); n++)
        for (int isa = 0; evo_isa_available(isa); isa++) {
            EVO_AUTO(fixture) f = {0};
            assert_ok(evo_isa_force(evo_isa_available(isa)->name));
            start(&f, CASES[n].design, false, n);
            cr_assert_eq(hash_after(&f, 3, CASES[n].rate), CASES[n].hash, "case %zu on %s", n,
                         evo_isa_current()->name);
        }
}

Test(learner, a_loaded_learner_goes_on_as_the_saved_one_and_bad_arrays_are_refused) {
    evo_learner_design design = {5, 3, 8, {1, {7}}, EVO_RELU, true, 0.1, EVO_HUBER};
    EVO_AUTO(fixture) saved = {0}, loaded = {0};
    EVO_AUTO(evo_state) state = {0};
    start(&saved, design, false, 7);
    start(&loaded, design, false, 7);
    hash_after(&saved, 10, 0.01);
    assert_ok(evo_learner_save(&saved.learner, &state));
    assert_ok(evo_learner_load(&loaded.learner, &state));
    loaded.random = saved.random;
    cr_assert_eq(hash_after(&loaded, 10, 0.01), hash_after(&saved, 10, 0.01));

    for (size_t i = 0; i < state.count; i++) {
        if (state.arrays[i].type != EVO_F32) continue;
        float *item = state.arrays[i].data, good = *item;
        *item = NAN;
        assert_refused(evo_learner_load(&loaded.learner, &state), state.arrays[i].name);
        *item = good;
    }
}

Test(learner, oversized_designs_are_refused) {
    evo_learner_design wide = {5, 3, 8, .hidden = {2, {8192, 8192}}};
    assert_refused(evo_learner_check(&wide), "method.hidden");
    evo_learner_design deep = {5, 3, EVO_MAX_BATCH, .hidden = {3, {16384, 1, 16384}}};
    assert_refused(evo_learner_check(&deep), "method.batch");
}
