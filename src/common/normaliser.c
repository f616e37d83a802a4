#include "common/normaliser.h"

#include "common/maths.h"

#include <math.h>

#define SAVED_COUNT "inputs/count"
#define SAVED_MOMENTS "inputs/moments"

enum { MOMENTS = sizeof(evo_input_moments) / sizeof(double) };

evo_status evo_normaliser_init(evo_normaliser *self, size_t inputs, bool reads_constants) {
    *self = (evo_normaliser){.inputs = inputs, .reads_constants = reads_constants};
    EVO_TRY(EVO_NEW(self->moments, inputs));
    EVO_TRY(EVO_NEW(self->centre, inputs));
    EVO_TRY(EVO_NEW(self->scale, inputs));
    for (size_t i = 0; i < inputs; i++) self->scale[i] = 1;
    return EVO_OK;
}

void evo_normaliser_free(evo_normaliser *self) {
    free(self->moments);
    free(self->centre);
    free(self->scale);
    *self = (evo_normaliser){0};
}

/* Chan, Golub and LeVeque's pairwise update. */
static void add_episode(evo_normaliser *self, const float *sums) {
    size_t n = self->inputs;
    double steps = sums[EVO_INPUT_SUMS * n], before = self->count, share = steps / (before + steps);
    for (size_t i = 0; i < n; i++) {
        evo_input_moments *at = &self->moments[i];
        double sum = sums[EVO_SUM * n + i], low = sums[EVO_LOWEST * n + i],
               high = sums[EVO_HIGHEST * n + i];
        double shift = sums[EVO_FIRST_VALUE * n + i] + sum / steps - at->mean;
        at->mean += shift * share;
        at->squares += fmax(sums[EVO_SUM_OF_SQUARES * n + i] - sum * sum / steps, 0) +
                       shift * shift * before * share;
        if (!before || low < at->low) at->low = low; /* fmin may give either sign of zero */
        if (!before || high > at->high) at->high = high;
    }
    self->count += steps;
}

static double deviation_of(const evo_input_moments *at, double count) {
    /* Nothing clips a folded input, so a rare value must not lie too many deviations out. And far
     * from zero, a smaller deviation would only magnify the rounding of floats. */
    const double FARTHEST = 5, RESOLUTION = 1e-5;
    double farthest = fmax(at->high - at->mean, at->mean - at->low);
    return fmax(sqrt(at->squares / count), fmax(farthest / FARTHEST, RESOLUTION * fabs(at->mean)));
}

static void update(evo_normaliser *self) {
    const double CONSTANT = 1e-8;
    for (size_t i = 0; self->count && i < self->inputs; i++) {
        const evo_input_moments *at = &self->moments[i];
        self->centre[i] = (float)at->mean;
        self->scale[i] = at->high - at->low < CONSTANT ? (float)self->reads_constants
                                                       : (float)(1 / deviation_of(at, self->count));
    }
}

void evo_normaliser_add(evo_normaliser *self, evo_span episodes) {
    size_t size = evo_input_sums_size(self->inputs);
    for (const float *sums; (sums = evo_span_take(&episodes, 1, size));) add_episode(self, sums);
    update(self);
}

evo_status evo_normaliser_save(const evo_normaliser *self, evo_state *state) {
    EVO_TRY(evo_state_put(state, SAVED_COUNT, EVO_F64, 1, 1, &self->count));
    return evo_state_put(state, SAVED_MOMENTS, EVO_F64, self->inputs, MOMENTS, self->moments);
}

evo_status evo_normaliser_load(evo_normaliser *self, const evo_state *state) {
    EVO_TRY(evo_state_get(state, SAVED_COUNT, EVO_F64, 1, 1, &self->count));
    EVO_TRY(evo_state_get(state, SAVED_MOMENTS, EVO_F64, self->inputs, MOMENTS, self->moments));
    bool sound = self->count >= 0 && isfinite(self->count);
    for (const evo_input_moments *at = self->moments; at < self->moments + self->inputs; at++)
        sound &= fabs(at->mean) + fabs(at->low) + fabs(at->high) <= 4 * EVO_MAX_VALUE &&
                 at->squares >= 0 && isfinite(at->squares);
    if (!sound) return evo_fail(EVO_BAD_INPUT, "the saved statistics of the inputs are impossible");
    update(self);
    return EVO_OK;
}

/* Folding. */

static inline float bounded(double weight) {
    weight = EVO_MIN(weight, EVO_MAX_VALUE);
    return (float)EVO_MAX(weight, -EVO_MAX_VALUE);
}

/* The bias takes off the centres times the rounded weights, so that rounding does not shift it. */
void evo_normaliser_fold_layer(const evo_normaliser *self, size_t width, float *weights) {
    enum { BLOCK = 64 };
    for (size_t first = 0; self && first < width; first += BLOCK) {
        size_t count = EVO_MIN(BLOCK, width - first);
        double biases[BLOCK];
        for (size_t j = 0; j < count; j++) biases[j] = weights[first + j];
        for (size_t i = 0; i < self->inputs; i++) {
            float *row = weights + (1 + i) * width + first;
            double scale = self->scale[i], centre = self->centre[i];
            for (size_t j = 0; j < count; j++) {
                row[j] = bounded(row[j] * scale);
                biases[j] -= centre * row[j];
            }
        }
        for (size_t j = 0; j < count; j++) weights[first + j] = bounded(biases[j]);
    }
}

/* The weight of a link from an input, and what it adds to its node's bias. */
static float convert(const evo_normaliser *self, bool folds, size_t input, float weight,
                     double *bias) {
    double scale = self->scale[input];
    float converted = bounded(folds ? weight * scale : weight / scale);
    *bias += self->centre[input] * (double)(folds ? -converted : weight);
    return converted;
}

static evo_status convert_graph(const evo_normaliser *self, bool folds, evo_span graph,
                                evo_bytes *out) {
    const evo_network_header *given = graph.data;
    const evo_link *link = (const evo_link *)(given + 1), *end = link + given->weights;
    size_t room = given->weights + given->hidden + given->outputs;
    evo_network_header *header;
    EVO_TRY(evo_bytes_extend(out, sizeof *header + room * sizeof *link, &header));
    evo_link *first = (evo_link *)(header + 1), *next = first;
    while (link < end) {
        uint16_t node = link->to;
        bool biased = link->from <= self->inputs;
        evo_link *from_bias = next;
        next += biased;
        double bias = link->from ? 0 : link++->weight;
        for (; link < end && link->to == node; link++, next++) {
            *next = *link;
            if (link->from <= self->inputs)
                next->weight = convert(self, folds, link->from - 1, link->weight, &bias);
        }
        if (biased) *from_bias = (evo_link){0, node, bounded(bias)};
    }
    *header = *given;
    header->weights = (uint32_t)(next - first);
    out->size -= (room - header->weights) * sizeof *link;
    return EVO_OK;
}

static float *first_layer_of(const void *layers, size_t *width) {
    const evo_network_header *header = layers;
    const uint32_t *widths = (const uint32_t *)(header + 1);
    *width = header->hidden ? *widths : header->outputs;
    return (float *)(widths + header->hidden);
}

evo_status evo_normaliser_fold(const evo_normaliser *self, evo_blobs *networks) {
    if (!self || !networks->count) return EVO_OK;
    bool layered = evo_agent_kind_of(evo_blobs_at(networks, 0)) == EVO_AGENT_LAYERS;
    EVO_AUTO(evo_blobs) graphs = {0};
    for (size_t n = 0; n < networks->count; n++) {
        evo_span network = evo_blobs_at(networks, n);
        if (layered) {
            size_t width;
            float *weights = first_layer_of(network.data, &width);
            evo_normaliser_fold_layer(self, width, weights);
        } else {
            EVO_TRY(convert_graph(self, true, network, &graphs.bytes));
            EVO_TRY(evo_blobs_close(&graphs));
        }
    }
    if (!layered) EVO_SWAP(*networks, graphs);
    return EVO_OK;
}

evo_status evo_normaliser_unfold(const evo_normaliser *self, evo_bytes *agent) {
    evo_network network;
    EVO_TRY(evo_network_read(evo_bytes_span(agent), &network));
    if (!self || network.header.inputs != self->inputs) return EVO_OK; /* the caller refuses it */
    if (network.header.kind == EVO_AGENT_GRAPH) {
        EVO_AUTO(evo_bytes) graph = {0};
        EVO_TRY(convert_graph(self, false, evo_bytes_span(agent), &graph));
        EVO_SWAP(*agent, graph);
        return EVO_OK;
    }
    size_t width;
    float *weights = first_layer_of(agent->data, &width);
    for (size_t j = 0; j < width; j++) {
        double bias = weights[j];
        for (size_t i = 0; i < self->inputs; i++) {
            float *weight = &weights[(1 + i) * width + j];
            *weight = convert(self, false, i, *weight, &bias);
        }
        weights[j] = bounded(bias);
    }
    return EVO_OK;
}
