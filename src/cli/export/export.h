/* Writes a champion as JSON, C or a Graphviz graph. */
#pragma once

#include "master/agents/source.h"

enum { EVO_TEST_VECTORS = 6 };

/* Inputs, to be shown in this order after a reset, and what the network makes of them. */
typedef struct evo_test_vectors {
    float *inputs, *outputs, *actions; /* [EVO_TEST_VECTORS][each one's size] */
} evo_test_vectors;

typedef struct evo_export {
    evo_network network;
    const evo_game_spec *spec;
    cJSON *file; /* as champion.json */
    evo_test_vectors tests;
    const char *name; /* a C identifier */
} evo_export;

/* Fills a zeroed export, which borrows from `source`. */
evo_status evo_export_prepare(evo_export *export, const evo_source *source);
void evo_export_free(evo_export *export);

/* The name of input or output `index`: "inputs" or "outputs" is `list`. */
const char *evo_export_label(const evo_export *export, const char *list, int index);

typedef evo_status evo_exporter(const evo_export *export, evo_bytes *text);
evo_exporter evo_export_json, evo_export_c, evo_export_dot;
