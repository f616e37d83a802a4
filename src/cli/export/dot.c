/* A network as a Graphviz graph. Nodes are numbered as a graph's are: the bias, inputs, the rest.
 */
#include "cli/export/export.h"

#include <math.h>

static evo_status add_labelled(evo_bytes *text, uint32_t node, const char *label) {
    EVO_TRY(evo_bytes_print(text, "    n%u [shape=box, width=0.75, label=\"", node));
    for (; *label; label++) {
        if (*label == '&')
            EVO_TRY(evo_bytes_print(text, "&amp;"));
        else
            EVO_TRY(evo_bytes_print(text, "%s%c", strchr("\"\\", *label) ? "\\" : "",
                                    (unsigned char)*label < ' ' ? ' ' : *label));
    }
    return evo_bytes_print(text, "\"];\n");
}

static const char PLAIN[] = "", REMEMBERED[] = ", style=dashed, constraint=false",
                  CHANGE[] = ", style=dotted";

static evo_status add_link(evo_bytes *text, uint32_t from, uint32_t to, float weight,
                           const char *style) {
    return evo_bytes_print(
        text, "  n%u -> n%u [tooltip=\"%.9g\", color=\"%s\", penwidth=%.2f%s];\n", from, to, weight,
        weight < 0 ? "#e2571f" : "#2457d6", 0.3 + log1pf(fabsf(weight)), style);
}

/* Nodes that follow each other. */
typedef struct range {
    uint32_t first, count;
} range;

static evo_status add_rows(evo_bytes *text, range from, range to, const char *style,
                           const float **weight) {
    for (uint32_t i = 0; i < from.count; i++)
        for (uint32_t j = 0; j < to.count; j++)
            EVO_TRY(add_link(text, from.first + i, to.first + j, *(*weight)++, style));
    return EVO_OK;
}

static evo_status add_layers(const evo_network *network, evo_bytes *text) {
    const float *weight = network->weights;
    range from = {1, network->header.inputs};
    for (uint32_t n = 0; n <= network->header.hidden; n++) {
        range to = {from.first + from.count, evo_layer_width(network, n + 1)};
        EVO_TRY(add_rows(text, (range){0, 1}, to, PLAIN, &weight));
        EVO_TRY(add_rows(text, from, to, PLAIN, &weight));
        if (n == 0 && network->header.recurrent)
            EVO_TRY(add_rows(text, to, to, REMEMBERED, &weight));
        if (n == 0 && network->header.change_gain)
            EVO_TRY(add_rows(text, from, to, CHANGE, &weight));
        from = to;
    }
    return EVO_OK;
}

evo_status evo_export_dot(const evo_export *export, evo_bytes *text) {
    const evo_network *network = &export->network;
    evo_network_header header = network->header;
    uint32_t first_output = evo_network_node_count(network) - header.outputs;

    EVO_TRY(
        evo_bytes_print(text,
                        "digraph \"%s\" {\n  rankdir=LR;\n  ranksep=1.2;\n  label=\"hidden: %s, "
                        "outputs: %s\";\n  fontname=Helvetica;\n"
                        "  node [shape=circle, label=\"\", width=0.25, height=0.25, "
                        "fontname=Helvetica];\n  edge [arrowsize=0.5];\n  {\n    rank=source;\n",
                        export->name, EVO_ACTIVATIONS[header.activation],
                        EVO_ACTIVATIONS[header.output_activation]));
    for (uint32_t i = 0; i <= header.inputs; i++)
        EVO_TRY(add_labelled(text, i, i ? evo_export_label(export, "inputs", (int)i - 1) : "bias"));
    EVO_TRY(evo_bytes_print(text, "  }\n  {\n    rank=sink;\n"));
    for (uint32_t i = 0; i < header.outputs; i++)
        EVO_TRY(add_labelled(text, first_output + i, evo_export_label(export, "outputs", (int)i)));
    EVO_TRY(evo_bytes_print(text, "  }\n"));
    for (uint32_t i = 0; network->links && i < header.weights; i++) {
        evo_link link = network->links[i];
        EVO_TRY(add_link(text, link.from, link.to, link.weight,
                         link.from < link.to ? PLAIN : REMEMBERED));
    }
    if (network->weights) EVO_TRY(add_layers(network, text));
    return evo_bytes_print(text, "}\n");
}
