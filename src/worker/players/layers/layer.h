/* One dense layer. Every way of playing it sums in the same order. */
#pragma once

#include "common/lane_activations.h"

typedef struct layer {
    size_t sources, nodes;
    size_t first; /* weight: the first node's bias */
    evo_activation activation;
} layer;
