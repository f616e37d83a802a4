#include "master/methods/shared/layers.h"
#include "check.h"
#include "networks.h"

Test(layers, absorbed_weights_on_plain_inputs_equal_the_given_ones_on_scaled_inputs) {
    const double CENTRE = 0.3, SCALE = 4;
    evo_random random = {3};
    EVO_AUTO(evo_bytes) agent = {0};
    evo_network_header header = {.recurrent = true, .inputs = 5, .outputs = 2, .hidden = 1};
    assert_ok(random_layers(header, (uint32_t[]){4}, &random, &agent));
    evo_network given, absorbed;
    assert_ok(evo_network_read(evo_bytes_span(&agent), &given));
    float weights[50];
    cr_assert_eq(given.header.weights, EVO_COUNT(weights));
    memcpy(weights, given.weights, sizeof weights);
    evo_layers_absorb(&given, CENTRE, SCALE, weights);
    absorbed = given;
    absorbed.weights = weights;

    double plain[MOST_NODES] = {0}, scaled[MOST_NODES] = {0};
    for (int step = 0; step < 20; step++) {
        for (int i = 1; i <= 5; i++) {
            plain[i] = evo_uniform(&random);
            scaled[i] = (plain[i] - CENTRE) * SCALE;
        }
        const double *ours = naive_outputs(&absorbed, plain),
                     *theirs = naive_outputs(&given, scaled);
        for (int j = 0; j < 2; j++) cr_assert_float_eq(ours[j], theirs[j], 1e-5);
    }
}
