#include "common/learn/kernels.h"
#include "common/maths.h"

EVO_ISA_DECLARE(evo_learner_kernels, evo_learner_lanes);

/* Of all layers, times the batch. */
static const double MAX_VALUES = 1 << 26;

/* Sets the layers' sizes alone. */
static void lay_out(evo_learner *learner, const evo_learner_design *design) {
    *learner = (evo_learner){.design = *design,
                             .stride = evo_round_up_for_lanes(design->batch),
                             .depth = design->hidden.count + 1,
                             .layers[0].width = design->inputs};
    for (int n = 1; n <= learner->depth; n++) {
        evo_learner_layer *layer = &learner->layers[n];
        layer->width =
            n < learner->depth ? design->hidden.items[n - 1] : design->outputs + design->dueling;
        layer->first_weight = learner->weight_count;
        learner->weight_count += (size_t)(1 + layer[-1].width) * layer->width;
    }
}

evo_status evo_learner_check(const evo_learner_design *design) {
    evo_learner sizes;
    lay_out(&sizes, design);
    if (sizes.weight_count > EVO_MAX_WEIGHTS)
        return evo_fail(EVO_BAD_INPUT, "method.hidden makes %zu weights; the limit is %d",
                        sizes.weight_count, EVO_MAX_WEIGHTS);
    int nodes = 0;
    for (int n = 0; n <= sizes.depth; n++) nodes += sizes.layers[n].width;
    if ((double)nodes * design->batch > MAX_VALUES)
        return evo_fail(EVO_BAD_INPUT, "method.batch may be at most %d for a network of %d nodes",
                        (int)(MAX_VALUES / nodes), nodes);
    return EVO_OK;
}

static void fill_with_ones(float *items, size_t count) {
    for (size_t i = 0; i < count; i++) items[i] = 1;
}

static evo_status allocate_layers(evo_learner *learner) {
    size_t stride = learner->stride, widest = 0;
    for (int n = 0; n <= learner->depth; n++) {
        evo_learner_layer *layer = &learner->layers[n];
        EVO_TRY(EVO_NEW(layer->values, (1 + layer->width) * stride));
        fill_with_ones(layer->values, stride);
        if (n == 0) continue;
        EVO_TRY(EVO_NEW(layer->deltas, layer->width * stride));
        if (learner->design.dropout > 0) EVO_TRY(EVO_NEW(layer->kept, layer->width * stride));
        widest = EVO_MAX(widest, evo_round_up_for_lanes(1 + layer->width));
    }
    for (int i = 0; i < 2; i++) EVO_TRY(EVO_NEW(learner->by_sample[i], stride * widest));
    return EVO_NEW(learner->live_nodes, widest);
}

static evo_status allocate_minibatch(evo_minibatch *minibatch, size_t stride, int summed) {
    EVO_TRY(EVO_NEW(minibatch->targets, stride));
    EVO_TRY(EVO_NEW(minibatch->chosen, stride * EVO_MAX(summed, 1)));
    EVO_TRY(EVO_NEW(minibatch->chosen_targets, stride));
    EVO_TRY(EVO_NEW(minibatch->importance, stride));
    fill_with_ones(minibatch->importance, stride);
    EVO_TRY(EVO_NEW(minibatch->losses, stride));
    return EVO_NEW(minibatch->errors, stride);
}

static evo_status fix_scaling(evo_learner *learner) {
    const evo_learner_design *design = &learner->design;
    if (!design->input_scale || (design->input_scale == 1 && !design->input_centre)) return EVO_OK;
    EVO_TRY(evo_normaliser_init(&learner->fixed_scaling, design->inputs, true));
    for (int i = 0; i < design->inputs; i++) {
        learner->fixed_scaling.centre[i] = (float)design->input_centre;
        learner->fixed_scaling.scale[i] = (float)design->input_scale;
    }
    return EVO_OK;
}

/* Uniform, with the spread that keeps a signal's size from layer to layer. Biases stay zero. */
static void draw_weights(evo_learner *learner, evo_random *random) {
    for (int n = 1; n <= learner->depth; n++) {
        const evo_learner_layer *layer = &learner->layers[n];
        bool halved = n < learner->depth && learner->design.activation == EVO_RELU;
        double limit = sqrt((halved ? 6. : 3.) / layer[-1].width);
        float *weights = learner->weights + layer->first_weight + layer->width;
        for (int i = 0; i < layer[-1].width * layer->width; i++)
            weights[i] = (float)(limit * (2 * evo_uniform(random) - 1));
    }
}

evo_status evo_learner_init(evo_learner *learner, const evo_learner_design *design,
                            evo_random *random) {
    lay_out(learner, design);
    EVO_TRY(evo_learner_check(design));
    learner->kernels = EVO_ISA_PICK(evo_learner_lanes);
    size_t padded = evo_round_up_for_lanes(learner->weight_count);
    EVO_TRY(EVO_NEW(learner->weights, padded));
    EVO_TRY(EVO_NEW(learner->gradient, padded));
    EVO_TRY(EVO_NEW(learner->mean_gradient, padded));
    EVO_TRY(EVO_NEW(learner->mean_square, padded));
    EVO_TRY(allocate_layers(learner));
    EVO_TRY(allocate_minibatch(&learner->minibatch, learner->stride, design->summed));
    EVO_TRY(fix_scaling(learner));
    draw_weights(learner, random);
    return EVO_OK;
}

void evo_learner_free(evo_learner *learner) {
    const evo_minibatch *minibatch = &learner->minibatch;
    void *arrays[] = {learner->weights,          learner->gradient,          learner->mean_gradient,
                      learner->mean_square,      (void *)minibatch->targets, minibatch->chosen,
                      minibatch->chosen_targets, minibatch->importance,      minibatch->losses,
                      minibatch->errors,         learner->by_sample[0],      learner->by_sample[1],
                      learner->live_nodes};
    for (size_t i = 0; i < EVO_COUNT(arrays); i++) free(arrays[i]);
    for (int n = 0; n <= learner->depth; n++) {
        free(learner->layers[n].values);
        free(learner->layers[n].deltas);
        free(learner->layers[n].kept);
    }
    evo_normaliser_free(&learner->fixed_scaling);
    *learner = (evo_learner){0};
}

void evo_learner_set_inputs(evo_learner *learner, const float *const inputs[]) {
    learner->kernels->set_inputs(learner, inputs);
}

const float *evo_learner_predict(evo_learner *learner, const float *weights) {
    learner->kernels->forward(learner, weights, NULL);
    return learner->layers[learner->depth].values + learner->stride;
}

void evo_learner_argmax(const evo_learner *learner, int32_t *choices) {
    learner->kernels->argmax(learner, choices);
}

void evo_learner_find_gradient(evo_learner *learner, evo_random *random) {
    bool dropping = learner->design.dropout > 0;
    evo_random32 dropout_random = evo_random32_of(dropping ? evo_bits(random) : 0);
    learner->kernels->forward(learner, learner->weights, dropping ? &dropout_random : NULL);
    learner->kernels->backward(learner);
}

/* Adam's 1 - beta^t: a moment starts at zero, and has reached this share of its true size. */
static double bias_correction(double decay, uint64_t updates) {
    return (1 - decay) * (double)updates > 20 ? 1 : 1 - evo_pow(decay, (double)updates);
}

void evo_learner_adam_step(evo_learner *learner, double rate) {
    learner->updates++;
    double root = sqrt(bias_correction(EVO_ADAM_SQUARE_DECAY, learner->updates));
    double step = rate * root / bias_correction(EVO_ADAM_MEAN_DECAY, learner->updates);
    learner->kernels->adam(learner, (float)step, (float)(1e-8 * root));
}

/* Folds the dueling head into the last layer's weights, which is possible since it is linear. */
static void fold_head(const evo_learner *learner, float *folded) {
    const evo_learner_layer *last = &learner->layers[learner->depth];
    const float *row = learner->weights + last->first_weight;
    int outputs = learner->design.outputs;
    for (int source = 0; source <= last[-1].width; source++, row += last->width) {
        double sum = 0;
        for (int i = 0; i < outputs; i++) sum += row[i];
        double shift = row[outputs] - sum / outputs;
        for (int i = 0; i < outputs; i++)
            *folded++ = (float)evo_clamp(row[i] + shift, -EVO_MAX_VALUE, EVO_MAX_VALUE);
    }
}

evo_status evo_learner_write_agent(const evo_learner *learner, evo_bytes *agent) {
    const evo_learner_design *design = &learner->design;
    uint32_t widths[EVO_MAX_LAYERS];
    for (int i = 0; i < design->hidden.count; i++) widths[i] = design->hidden.items[i];
    evo_network network = {.header = {.kind = EVO_AGENT_LAYERS,
                                      .activation = design->activation,
                                      .output_activation = EVO_LINEAR,
                                      .inputs = design->inputs,
                                      .outputs = design->outputs,
                                      .hidden = design->hidden.count},
                           .widths = widths,
                           .weights = learner->weights};
    network.header.weights = (uint32_t)evo_layers_weight_count(&network);
    EVO_TRY(evo_network_write(&network, agent));
    size_t in_last = network.header.weights - learner->layers[learner->depth].first_weight;
    if (design->dueling) fold_head(learner, (float *)(agent->data + agent->size) - in_last);
    float *weights = (float *)(agent->data + agent->size) - network.header.weights;
    evo_normaliser_fold_layer(&learner->fixed_scaling, evo_layer_width(&network, 1), weights);
    evo_normaliser_fold_layer(design->normaliser, evo_layer_width(&network, 1), weights);
    return EVO_OK;
}

void evo_learner_set_weights(evo_learner *learner, const float *weights) {
    const evo_learner_layer *last = &learner->layers[learner->depth];
    memcpy(learner->weights, weights, last->first_weight * sizeof *weights);
    weights += last->first_weight;
    float *row = learner->weights + last->first_weight;
    int outputs = learner->design.outputs;
    for (int source = 0; source <= last[-1].width; source++, row += last->width) {
        double sum = 0;
        for (int i = 0; i < outputs; i++) sum += row[i] = *weights++;
        if (learner->design.dueling) row[outputs] = (float)(sum / outputs);
    }
}

#define SAVED(name) "method/learner/" name

evo_status evo_learner_save(const evo_learner *learner, evo_state *state) {
    size_t count = learner->weight_count;
    EVO_TRY(evo_state_put(state, SAVED("weights"), EVO_F32, count, 1, learner->weights));
    EVO_TRY(
        evo_state_put(state, SAVED("mean_gradient"), EVO_F32, count, 1, learner->mean_gradient));
    EVO_TRY(evo_state_put(state, SAVED("mean_square"), EVO_F32, count, 1, learner->mean_square));
    return evo_state_put(state, SAVED("updates"), EVO_U64, 1, 1, &learner->updates);
}

static evo_status load_within(const evo_learner *learner, const evo_state *state, const char *name,
                              float low, float high, float *items) {
    EVO_TRY(evo_state_get(state, name, EVO_F32, learner->weight_count, 1, items));
    for (size_t i = 0; i < learner->weight_count; i++)
        if (!(items[i] >= low && items[i] <= high))
            return evo_fail(EVO_BAD_INPUT, "the saved array %s holds %g, which is out of range",
                            name, items[i]);
    return EVO_OK;
}

evo_status evo_learner_load_weights(const evo_learner *learner, const evo_state *state,
                                    const char *name, float *weights) {
    return load_within(learner, state, name, -EVO_MAX_VALUE, EVO_MAX_VALUE, weights);
}

evo_status evo_learner_load(evo_learner *learner, const evo_state *state) {
    const float limit = 2 * EVO_MAX_GRADIENT; /* with room for rounding */
    EVO_TRY(evo_learner_load_weights(learner, state, SAVED("weights"), learner->weights));
    EVO_TRY(
        load_within(learner, state, SAVED("mean_gradient"), -limit, limit, learner->mean_gradient));
    EVO_TRY(
        load_within(learner, state, SAVED("mean_square"), 0, limit * limit, learner->mean_square));
    return evo_state_get(state, SAVED("updates"), EVO_U64, 1, 1, &learner->updates);
}
