#include "common/normaliser.h"

#include "check.h"
#include "networks.h"

enum { INPUTS = 5, OUTPUTS = 3, EPISODES = 7, STEPS = 20, OBSERVATIONS = EPISODES * STEPS };

typedef struct sample {
    float observations[OBSERVATIONS][INPUTS];
    evo_normaliser normaliser;
} sample;

static void add_episode(sample *self, float (*steps)[INPUTS]) {
    float sums[EVO_INPUT_SUMS * INPUTS + 1] = {[EVO_INPUT_SUMS * INPUTS] = STEPS};
    for (int i = 0; i < INPUTS; i++) {
        float first = steps[0][i], *part = sums + i;
        part[EVO_FIRST_VALUE * INPUTS] = part[EVO_LOWEST * INPUTS] = first;
        part[EVO_HIGHEST * INPUTS] = first;
        for (int n = 0; n < STEPS; n++) {
            part[EVO_SUM * INPUTS] += steps[n][i] - first;
            part[EVO_SUM_OF_SQUARES * INPUTS] += (steps[n][i] - first) * (steps[n][i] - first);
            part[EVO_LOWEST * INPUTS] = fminf(part[EVO_LOWEST * INPUTS], steps[n][i]);
            part[EVO_HIGHEST * INPUTS] = fmaxf(part[EVO_HIGHEST * INPUTS], steps[n][i]);
        }
    }
    evo_normaliser_add(&self->normaliser, (evo_span){sums, sizeof sums});
}

/* Inputs of very unlike units. The last is constant. */
static void draw_sample(sample *self, evo_random *random, bool reads_constants) {
    static const double CENTRES[INPUTS] = {0, 300, -0.02, 1e4, 7}, SPREADS[] = {1, 2, 1e-3, 500, 0};
    for (int n = 0; n < OBSERVATIONS; n++)
        for (int i = 0; i < INPUTS; i++)
            self->observations[n][i] = (float)(CENTRES[i] + SPREADS[i] * evo_uniform(random));
    assert_ok(evo_normaliser_init(&self->normaliser, INPUTS, reads_constants));
    for (int n = 0; n < EPISODES; n++) add_episode(self, self->observations + n * STEPS);
}

Test(normaliser, episodes_add_up_to_the_mean_and_deviation_of_all_their_steps) {
    sample s;
    draw_sample(&s, &(evo_random){1}, false);
    for (int i = 0; i < INPUTS; i++) {
        double mean = 0, variance = 0;
        for (int n = 0; n < OBSERVATIONS; n++) mean += s.observations[n][i] / (double)OBSERVATIONS;
        for (int n = 0; n < OBSERVATIONS; n++)
            variance += pow(s.observations[n][i] - mean, 2) / OBSERVATIONS;
        cr_assert(fabs(s.normaliser.centre[i] - mean) <= 1e-6 * fabs(mean));
        if (i < INPUTS - 1) cr_assert(fabs(s.normaliser.scale[i] * sqrt(variance) - 1) < 1e-5);
    }
    cr_assert(s.normaliser.scale[INPUTS - 1] == 0);
    evo_normaliser_free(&s.normaliser);
}

/* `raw` on the observations must give what `normalised` does on their normalised values. */
static void assert_alike(const sample *s, evo_span raw, evo_span normalised) {
    evo_network first, second;
    double ours[MOST_NODES] = {0}, theirs[MOST_NODES] = {0};
    assert_ok(evo_network_read(raw, &first));
    assert_ok(evo_network_read(normalised, &second));
    for (int n = 0; n < 3; n++) {
        for (int i = 0; i < INPUTS; i++) {
            ours[1 + i] = s->observations[n][i];
            theirs[1 + i] = (ours[1 + i] - s->normaliser.centre[i]) * s->normaliser.scale[i];
        }
        const double *a = naive_outputs(&first, ours), *b = naive_outputs(&second, theirs);
        for (int i = 0; i < OUTPUTS; i++) cr_assert(fabs(a[i] - b[i]) < 2e-3, "%g, %g", a[i], b[i]);
    }
}

Test(normaliser, a_folded_network_acts_on_raw_inputs_and_unfolds_again) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        evo_random random = evo_stream(seed, EVO_INITIALISING, 0, 0);
        sample s;
        draw_sample(&s, &random, true);
        evo_network_header header = {.inputs = INPUTS, .outputs = OUTPUTS, .hidden = seed % 3};
        header.recurrent = header.hidden && seed % 5 == 0;
        EVO_AUTO(evo_bytes) original = {0}, unfolded = {0};
        EVO_AUTO(evo_blobs) folded = {0};
        assert_ok(seed % 2 ? random_graph(header, &random, &original)
                           : random_layers(header, (uint32_t[]){70, 4}, &random, &original));
        assert_ok(evo_blobs_add(&folded, evo_bytes_span(&original)));
        assert_ok(evo_normaliser_fold(&s.normaliser, &folded));
        evo_span raw = evo_blobs_at(&folded, 0);
        assert_alike(&s, raw, evo_bytes_span(&original));
        assert_ok(evo_bytes_append(&unfolded, raw.data, raw.size));
        assert_ok(evo_normaliser_unfold(&s.normaliser, &unfolded));
        assert_alike(&s, raw, evo_bytes_span(&unfolded));
        evo_normaliser_free(&s.normaliser);
    }
}
