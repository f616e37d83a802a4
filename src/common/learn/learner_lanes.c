/* The forward pass, the backward pass and Adam. */
#include "common/learn/lane_losses.h"
#include "common/learn/lane_sparse.h"

static void gather(const evo_learner *learner, const float *const rows[], int width,
                   float *target) {
    if (rows) /* tells the compiler which kind of matrix this is */
        transpose((matrix){.height = learner->design.batch, .width = width, .rows = rows}, target,
                  learner->stride);
}

static void scale_inputs(evo_learner *learner, const evo_normaliser *normaliser) {
    for (size_t i = 0; normaliser && i < normaliser->inputs; i++) {
        float centre = normaliser->centre[i], scale = normaliser->scale[i];
        vf *x = (vf *)(learner->layers[0].values + (1 + i) * learner->stride);
        for (size_t n = 0; n < learner->stride / LANES; n++)
            x[n] = vf_clamp((x[n] - centre) * scale, -EVO_MAX_VALUE, EVO_MAX_VALUE);
    }
}

static void set_inputs(evo_learner *learner, const float *const inputs[]) {
    gather(learner, inputs, learner->design.inputs, learner->layers[0].values + learner->stride);
    scale_inputs(learner, learner->design.normaliser);
    scale_inputs(learner, &learner->fixed_scaling);
}

/* Turns rows[count][stride] into a row for each sample, and returns how far apart those are. */
static size_t lay_by_sample(const evo_learner *learner, const float *rows, int count,
                            float *target) {
    size_t padded = evo_round_up_for_lanes(count), stride = learner->stride;
    transpose((matrix){.height = count, .width = (int)stride, .first = rows, .stride = stride},
              target, padded);
    return padded;
}

/* How many of a layer's first nodes gain by skipping the zeros of the layer below. */
static int sparse_nodes(const evo_learner *learner, const evo_learner_layer *layer) {
    bool over_relu = learner->design.activation == EVO_RELU && layer > &learner->layers[1];
    return over_relu && layer[-1].width >= PANEL_DEPTH ? layer->width / PANEL_WIDTH * PANEL_WIDTH
                                                       : 0;
}

/* Forward */

/* Each sample has its own zeros, so here the lanes are nodes. */
static void sum_sparsely(const evo_learner *learner, const evo_learner_layer *layer,
                         const float *weights, int nodes) {
    const evo_learner_layer *below = layer - 1;
    float *inputs = learner->by_sample[0], *sums = learner->by_sample[1];
    int batch = learner->design.batch;
    multiply_sparse(
        (product){.rows = batch,
                  .columns = nodes,
                  .depth = 1 + below->width,
                  .a = inputs,
                  .a_row_stride = lay_by_sample(learner, below->values, 1 + below->width, inputs),
                  .b = weights,
                  .b_stride = layer->width,
                  .c = sums,
                  .c_stride = nodes});
    transpose((matrix){.height = batch, .width = nodes, .first = sums, .stride = nodes},
              layer->values + learner->stride, learner->stride);
}

static void sum_layer(const evo_learner *learner, const evo_learner_layer *layer,
                      const float *weights) {
    const evo_learner_layer *below = layer - 1;
    size_t stride = learner->stride;
    int done = sparse_nodes(learner, layer);
    if (done) sum_sparsely(learner, layer, weights, done);
    multiply((product){.rows = layer->width - done,
                       .columns = (int)stride,
                       .depth = 1 + below->width,
                       .a = weights + done,
                       .a_row_stride = 1,
                       .a_depth_stride = layer->width,
                       .b = below->values,
                       .b_stride = stride,
                       .c = layer->values + (1 + done) * stride,
                       .c_stride = stride});
}

static void activate(evo_activation activation, vf *values, size_t count) {
    if (activation == EVO_RELU) /* a loop of its own, without the choice in it */
        for (size_t i = 0; i < count; i++) values[i] = vf_activate(EVO_RELU, values[i]);
    else
        for (size_t i = 0; i < count; i++) values[i] = vf_activate(activation, values[i]);
}

/* Inverted dropout: the nodes that stay are scaled up, so the weights need no scaling in play. Item
 * n of the layer takes the nth draw, whichever lane it is in. */
static void drop_out(vf *values, vf *kept, size_t count, double share, evo_random32 *random) {
    vi threshold = vi_of((int32_t)(share * 0x1p24));
    vf growth = vf_of((float)(1 / (1 - share)));
    vu counters = random->counter + (vu)(vi_lane_numbers() + 1) * EVO_RANDOM32_STEP;
    uint32_t key = random->key;
    for (size_t i = 0; i < count; i++, counters += LANES * EVO_RANDOM32_STEP) {
        vu bits = counters;
        EVO_RANDOM32_SCRAMBLE(bits, key);
        kept[i] = vf_select(vi_less((vi)(bits >> 8), threshold), vf_of(0), growth);
        values[i] *= kept[i];
    }
    random->counter += (uint32_t)count * LANES * EVO_RANDOM32_STEP;
}

static void forward(evo_learner *learner, const float *weights, evo_random32 *random) {
    const evo_learner_design *design = &learner->design;
    size_t stride = learner->stride;
    for (int n = 1; n <= learner->depth; n++) {
        const evo_learner_layer *layer = &learner->layers[n];
        float *values = layer->values + stride;
        sum_layer(learner, layer, weights + layer->first_weight);
        size_t count = layer->width * stride / LANES;
        bool hidden = n < learner->depth;
        activate(hidden ? design->activation : EVO_LINEAR, (vf *)values, count);
        if (hidden && random)
            drop_out((vf *)values, (vf *)layer->kept, count, design->dropout, random);
    }
    for (int first = 0; design->dueling && first < design->batch; first += LANES) {
        head h = head_at(learner, first);
        duel_forward(&h);
    }
}

static void argmax(const evo_learner *learner, int32_t *choices) {
    for (int first = 0; first < learner->design.batch; first += LANES) {
        head h = head_at(learner, first);
        vf top = h.values[0];
        vi choice = {0};
        for (int i = 1; i < h.outputs; i++) {
            choice = vi_select(vf_less(top, h.values[i * h.step]), vi_of(i), choice);
            top = vf_max(top, h.values[i * h.step]);
        }
        memcpy(choices + first, &choice, sizeof choice);
    }
}

/* Backward */

static void find_losses(evo_learner *learner) {
    const evo_learner_design *design = &learner->design;
    float max_slope = design->loss == EVO_HUBER ? 1 : EVO_MAX_GRADIENT;
    if (learner->minibatch.targets[0])
        gather(learner, learner->minibatch.targets, design->outputs,
               learner->layers[learner->depth].deltas);
    for (int first = 0; first < design->batch; first += LANES) {
        head h = head_at(learner, first);
        if (design->loss == EVO_CROSS_ENTROPY)
            classify(&h);
        else if (design->summed)
            regress_sum(&h, design->summed, max_slope);
        else
            regress(&h, max_slope);
        if (design->dueling) duel_backward(&h);
    }
}

/* `delta` times the activation's slope, which is found from its value. */
LANE_INLINE vf times_slope(evo_activation activation, vf value, vf delta) {
    switch (activation) {
    case EVO_TANH: return delta * (1 - value * value);
    case EVO_RELU: return vf_select(vf_less(vf_of(0), value), delta, vf_of(0));
    case EVO_SIGMOID: return delta * value * (1 - value);
    case EVO_SOFTSIGN: return delta * (1 - vf_abs(value)) * (1 - vf_abs(value));
    default: return delta;
    }
}

static void backpropagate(const evo_learner *learner, const evo_learner_layer *layer) {
    const evo_learner_layer *below = layer - 1;
    size_t stride = learner->stride, count = below->width * stride / LANES;
    product p = {.rows = below->width,
                 .columns = (int)stride,
                 .depth = layer->width,
                 .a = learner->weights + layer->first_weight + layer->width,
                 .a_row_stride = layer->width,
                 .a_depth_stride = 1,
                 .b = layer->deltas,
                 .b_stride = stride,
                 .c = below->deltas,
                 .c_stride = stride};
    if (learner->design.activation == EVO_RELU && layer->width > PANEL_DEPTH)
        multiply_nonzero_rows(p, learner->live_nodes);
    else
        multiply(p);
    const vf *values = (vf *)(below->values + stride), *kept = (vf *)below->kept;
    vf *deltas = (vf *)below->deltas;
    evo_activation activation = learner->design.activation;
    float shrink = (float)(1 - learner->design.dropout);
    if (kept)
        for (size_t i = 0; i < count; i++)
            deltas[i] = times_slope(activation, values[i] * shrink, deltas[i] * kept[i]);
    else if (activation == EVO_RELU)
        for (size_t i = 0; i < count; i++) deltas[i] = times_slope(EVO_RELU, values[i], deltas[i]);
    else
        for (size_t i = 0; i < count; i++)
            deltas[i] = times_slope(activation, values[i], deltas[i]);
}

/* This sum runs over the samples, so they must not be in lanes: the layer's nodes are. */
static void sum_gradient(const evo_learner *learner, const evo_learner_layer *layer) {
    const evo_learner_layer *below = layer - 1;
    size_t stride = learner->stride;
    size_t padded_width =
        lay_by_sample(learner, layer->deltas, layer->width, learner->by_sample[0]);
    product p = {.rows = 1 + below->width,
                 .columns = sparse_nodes(learner, layer),
                 .depth = learner->design.batch,
                 .a = below->values,
                 .a_row_stride = stride,
                 .a_depth_stride = 1,
                 .b = learner->by_sample[0],
                 .b_stride = padded_width,
                 .c = learner->gradient + layer->first_weight,
                 .c_stride = layer->width};
    if (p.columns && !all_finite(layer->deltas, layer->width * stride)) p.columns = 0;
    if (p.columns) multiply_sparse(p);
    p.b += p.columns;
    p.c += p.columns;
    p.columns = layer->width - p.columns;
    multiply(p);
}

static void backward(evo_learner *learner) {
    find_losses(learner);
    for (int n = learner->depth; n >= 1; n--) {
        if (n > 1) backpropagate(learner, &learner->layers[n]);
        sum_gradient(learner, &learner->layers[n]);
    }
}

/* Adam */

LANE_INLINE vf zero_if_tiny(vf x) {
    return vf_select(vf_less(vf_abs(x), vf_of(1e-15F)), vf_of(0), x);
}

/* The moments are kept out of the denormals, which are slow on many processors: those of a dead
 * node's weights would decay for ever. The clamps also turn an overflow's NaN into a number. */
static void adam(evo_learner *learner, float step, float epsilon) {
    const vf *gradients = (vf *)learner->gradient;
    vf *weights = (vf *)learner->weights, *means = (vf *)learner->mean_gradient;
    vf *squares = (vf *)learner->mean_square;
    size_t count = (learner->weight_count + LANES - 1) / LANES;
    for (size_t i = 0; i < count; i++) {
        vf gradient = zero_if_tiny(vf_clamp(gradients[i], -EVO_MAX_GRADIENT, EVO_MAX_GRADIENT));
        vf mean = vf_fma(gradient - means[i], vf_of(1 - EVO_ADAM_MEAN_DECAY), means[i]);
        vf square = vf_fma(vf_fma(gradient, gradient, -squares[i]),
                           vf_of(1 - EVO_ADAM_SQUARE_DECAY), squares[i]);
        means[i] = zero_if_tiny(mean);
        squares[i] = vf_max(square, vf_of(1e-25F));
        vf weight = vf_fma(mean / (vf_sqrt(square) + epsilon), vf_of(-step), weights[i]);
        weights[i] = vf_clamp(weight, -EVO_MAX_VALUE, EVO_MAX_VALUE);
    }
}

const evo_learner_kernels EVO_PER_ISA(evo_learner_lanes) = {set_inputs, forward, argmax, backward,
                                                            adam};
