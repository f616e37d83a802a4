/* Fits a layered network by gradient descent with Adam, to the same bits on any instruction set.
 *
 * One update: `set_inputs` for a batch, fill in its targets in `minibatch`, and `train`. */
#pragma once

#include "common/normaliser.h"
#include "common/random.h"
#include "common/settings.h"
#include "common/state.h"

enum { EVO_MAX_BATCH = 4096 };

typedef enum evo_loss {
    EVO_SQUARED,       /* half the square of the error */
    EVO_HUBER,         /* the same up to an error of 1, and a straight line beyond */
    EVO_CROSS_ENTROPY, /* of the outputs' softmax */
} evo_loss;

typedef struct evo_learner_design {
    int inputs, outputs, batch;
    evo_int_list hidden;
    evo_activation activation; /* of the hidden layers; the last layer is linear */
    bool dueling;              /* an output is a shared value, plus its advantage over the mean */
    double dropout;            /* the share of hidden nodes that dropout zeroes; below 1 */
    evo_loss loss;
    int summed; /* if not 0, a sample's target is for the sum of this many chosen outputs */
    /* NULL for none. It learns on the inputs that this gives, and its agent takes them raw. */
    const evo_normaliser *normaliser;
    /* Likewise, after that: each input less the centre, times the scale. A scale of 0 is none. */
    double input_centre, input_scale;
} evo_learner_design;

/* A batch's targets and losses. Each array has an item for each sample. */
typedef struct evo_minibatch {
    /* Either rows with a target for every output, which for cross-entropy are probabilities, */
    const float **targets;
    /* or, while targets[0] is NULL, one output: the right class, or one that has a target. */
    int32_t *chosen; /* [summed][stride], if several are */
    float *chosen_targets;
    float *importance; /* multiplies the sample's loss; 1 until it is changed */

    /* Set by training, from the outputs before the update. */
    float *losses; /* without the importance */
    float *errors; /* the chosen output less its target; 0 for rows of targets and cross-entropy */
} evo_minibatch;

typedef struct evo_learner {
    evo_learner_design design;
    evo_minibatch minibatch;
    uint64_t updates;
    size_t stride;       /* the batch, rounded up for lanes */
    size_t weight_count; /* of each of the next arrays, which are laid out as in network.h */
    float *weights, *gradient, *mean_gradient, *mean_square;

    /* The rest is the learner's own. */
    const struct evo_learner_kernels *kernels;
    evo_normaliser fixed_scaling; /* input_centre and input_scale; no inputs if they do nothing */
    int depth;                    /* layers with weights; layers[0] is the inputs */
    struct evo_learner_layer {
        int width;           /* a dueling head's last node is the value */
        size_t first_weight; /* of those that lead here */
        float *values;       /* [1 + width][stride], after a row of ones for the biases */
        float *deltas;       /* [width][stride]: the slope of the loss in each node's sum */
        float *kept;         /* [width][stride]: dropout's factors */
    } layers[EVO_MAX_LAYERS + 2];
    float *by_sample[2]; /* scratch: [stride][1 + a layer's width, rounded up for lanes] */
    int32_t *live_nodes; /* scratch: those of a layer that have any delta */
} evo_learner;

/* Refuses a design that is too large, and names the settings "hidden" and "batch". */
evo_status evo_learner_check(const evo_learner_design *design);
/* Draws the first weights. Free the learner after a failure too. */
evo_status evo_learner_init(evo_learner *learner, const evo_learner_design *design,
                            evo_random *random);
void evo_learner_free(evo_learner *learner);

/* Copies in a row of inputs for each sample of the batch. */
void evo_learner_set_inputs(evo_learner *learner, const float *const inputs[]);
/* The outputs for the inputs that were set, as [output][stride], until the next call that computes
 * any. `weights` are the learner's, or a copy made earlier. There is no dropout. */
const float *evo_learner_predict(evo_learner *learner, const float *weights);
/* For each sample, the first of its largest outputs among those. `choices` is `stride` long. */
void evo_learner_argmax(const evo_learner *learner, int32_t *choices);

/* Sets `gradient` for the batch's mean of importance * loss. Only dropout draws from `random`. */
void evo_learner_find_gradient(evo_learner *learner, evo_random *random);
/* One step of Adam down `gradient`. The weights stay within what a network may have. */
void evo_learner_adam_step(evo_learner *learner, double rate);

static inline void evo_learner_train(evo_learner *learner, double rate, evo_random *random) {
    evo_learner_find_gradient(learner, random);
    evo_learner_adam_step(learner, rate);
}

/* Appends the network as an EVO_AGENT_LAYERS. A dueling head becomes a plain last layer. */
evo_status evo_learner_write_agent(const evo_learner *learner, evo_bytes *agent);
/* The reverse: takes over the weights of such a network. */
void evo_learner_set_weights(evo_learner *learner, const float *weights);

/* The weights and Adam's state, under "method/learner/". Loading checks them. */
evo_status evo_learner_save(const evo_learner *learner, evo_state *state);
evo_status evo_learner_load(evo_learner *learner, const evo_state *state);
/* Loads and checks an array like `weights`. */
evo_status evo_learner_load_weights(const evo_learner *learner, const evo_state *state,
                                    const char *name, float *weights);
