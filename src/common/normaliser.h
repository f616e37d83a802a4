/* Running normalisation. A method searches for weights on (input - centre) * scale, and its agents
 * get that folded into their weights, so they take the game's inputs as they are. */
#pragma once

#include "common/network.h"
#include "common/state.h"

/* What one episode's inputs were, as [part][input] floats and then the number of its steps. The
 * sums are of each input's difference from its first value, which keeps them exact for an input
 * that lies far from zero. */
enum { EVO_FIRST_VALUE, EVO_SUM, EVO_SUM_OF_SQUARES, EVO_LOWEST, EVO_HIGHEST, EVO_INPUT_SUMS };

static inline size_t evo_input_sums_size(size_t inputs) {
    return (EVO_INPUT_SUMS * inputs + 1) * sizeof(float);
}

typedef struct evo_input_moments {
    double mean, squares; /* the sum of the squared differences from the mean */
    double low, high;
} evo_input_moments;

typedef struct evo_normaliser {
    size_t inputs;
    bool reads_constants; /* an input that has never varied keeps a scale of 1, and not 0 */
    double count;         /* of the observations so far; 0 leaves every input as it is */
    evo_input_moments *moments;
    float *centre, *scale;
} evo_normaliser;

evo_status evo_normaliser_init(evo_normaliser *self, size_t inputs, bool reads_constants);
void evo_normaliser_free(evo_normaliser *self);

/* Takes in the sums of any number of episodes. */
void evo_normaliser_add(evo_normaliser *self, evo_span episodes);

evo_status evo_normaliser_save(const evo_normaliser *self, evo_state *state);
evo_status evo_normaliser_load(evo_normaliser *self, const evo_state *state);

/* The rest does nothing for a NULL normaliser. */

/* From weights for normalised inputs to those for the game's, in a first layer of `width` nodes. */
void evo_normaliser_fold_layer(const evo_normaliser *self, size_t width, float *weights);
/* The same for each network of a list. A graph's node may gain a link from the bias. */
evo_status evo_normaliser_fold(const evo_normaliser *self, evo_blobs *networks);
/* The reverse, for one network, which it checks. It needs `reads_constants`. */
evo_status evo_normaliser_unfold(const evo_normaliser *self, evo_bytes *network);
