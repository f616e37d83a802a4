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

static evo_status add_link(evo_bytes *text, uint32_t from, uint32_t to, float weight,
                           bool remembered) {
    return evo_bytes_print(
        text, "  n%u -> n%u [tooltip=\"%.9g\", color=\"%s\", penwidth=%.2f%s];\n", from, to, weight,
        weight < 0 ? "#e2571f" : "#2457d6", 0.3 + log1pf(fabsf(weight)),
        remembered ? ", style=dashed, constraint=false" : "");
}

static evo_status add_layers(const evo_network *network, evo_bytes *text) {
    const float *weight = network->weights;
    for (uint32_t n = 0, first = 1; n <= network->header.hidden;
         first += evo_layer_width(network, n++)) {
        uint32_t inputs = evo_layer_width(network, n);
        /* A recurrent layer's last sources are its own nodes, which follow its inputs. */
        for (uint32_t i = 0; i <= evo_layer_sources(network, n); i++)
            for (uint32_t j = 0; j < evo_layer_width(network, n + 1); j++)
                EVO_TRY(add_link(text, i ? first + i - 1 : 0, first + inputs + j, *weight++,
                                 i > inputs));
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
        EVO_TRY(add_link(text, link.from, link.to, link.weight, link.from >= link.to));
    }
    if (network->weights) EVO_TRY(add_layers(network, text));
    return evo_bytes_print(text, "}\n");
}
