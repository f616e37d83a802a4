#include "common/network_json.h"

#include "common/file.h"
#include "common/settings.h"

#include <math.h>

typedef struct outline {
    int kind, inputs, outputs, activation, output_activation;
    bool recurrent;
    int change_gain;
} outline;

static const char *const KINDS[] = {"graph", "layers", NULL};

static const evo_setting OUTLINE[] = {
    EVO_CHOICE(outline, kind, 0, KINDS, NULL),
    EVO_INT(outline, inputs, 0, 1, EVO_MAX_INPUTS, NULL),
    EVO_INT(outline, outputs, 0, 1, EVO_MAX_OUTPUTS, NULL),
    EVO_CHOICE(outline, activation, EVO_TANH, EVO_ACTIVATIONS, NULL),
    EVO_CHOICE(outline, output_activation, EVO_LINEAR, EVO_ACTIVATIONS, NULL),
    EVO_BOOL(outline, recurrent, false, NULL),
    EVO_INT(outline, change_gain, 0, 0, UINT8_MAX, NULL),
    {0},
};

static evo_status write_graph(const evo_network *network, cJSON *json) {
    cJSON *links, *triple;
    EVO_TRY(evo_json_add_number(json, "hidden", network->header.hidden));
    EVO_TRY(evo_json_add_array(json, "links", &links));
    for (uint32_t i = 0; i < network->header.weights; i++) {
        EVO_TRY(evo_json_add_array(links, NULL, &triple));
        EVO_TRY(evo_json_add_number(triple, NULL, network->links[i].from));
        EVO_TRY(evo_json_add_number(triple, NULL, network->links[i].to));
        EVO_TRY(evo_json_add(triple, NULL, evo_json_float(network->links[i].weight)));
    }
    return EVO_OK;
}

static evo_status write_layers(const evo_network *network, cJSON *json) {
    cJSON *widths, *layers, *layer, *row;
    EVO_TRY(evo_json_add_array(json, "hidden", &widths));
    for (uint32_t n = 0; n < network->header.hidden; n++)
        EVO_TRY(evo_json_add_number(widths, NULL, network->widths[n]));
    EVO_TRY(evo_json_add_array(json, "layers", &layers));
    const float *weight = network->weights;
    for (uint32_t n = 0; n <= network->header.hidden; n++) {
        EVO_TRY(evo_json_add_array(layers, NULL, &layer));
        for (uint32_t i = 0; i <= evo_layer_sources(network, n); i++) {
            EVO_TRY(evo_json_add_array(layer, NULL, &row));
            for (uint32_t j = 0; j < evo_layer_width(network, n + 1); j++)
                EVO_TRY(evo_json_add(row, NULL, evo_json_float(*weight++)));
        }
    }
    return EVO_OK;
}

evo_status evo_network_to_json(evo_span agent, cJSON *parent) {
    evo_network network;
    EVO_TRY(evo_network_read(agent, &network));
    evo_network_header header = network.header;
    outline values = {
        header.kind == EVO_AGENT_LAYERS, (int)header.inputs, (int)header.outputs, header.activation,
        header.output_activation,        header.recurrent,   header.change_gain};
    cJSON *json;
    EVO_TRY(evo_json_add_object(parent, "network", &json));
    EVO_TRY(evo_settings_write(OUTLINE, &values, true, json));
    return values.kind ? write_layers(&network, json) : write_graph(&network, json);
}

static bool is_count(const cJSON *json, double most) {
    double x = cJSON_GetNumberValue(json);
    return x >= 0 && x <= most && x == floor(x);
}

static bool is_weight(const cJSON *json) {
    return fabs(cJSON_GetNumberValue(json)) <= EVO_MAX_VALUE;
}

static bool is_list_of(const cJSON *json, uint32_t length) {
    return cJSON_IsArray(json) && cJSON_GetArraySize(json) == (int)length;
}

static int compare_links(const void *a, const void *b) {
    const evo_link *first = a, *second = b;
    return first->to != second->to ? first->to - second->to : first->from - second->from;
}

static evo_status read_graph(const cJSON *json, evo_network *network, evo_bytes *body) {
    const cJSON *hidden = cJSON_GetObjectItem(json, "hidden"),
                *links = cJSON_GetObjectItem(json, "links"), *triple;
    if (!is_count(hidden, EVO_MAX_HIDDEN))
        return evo_json_refuse(hidden, "network.hidden", "the number of hidden nodes");
    if (!cJSON_IsArray(links)) return evo_json_refuse(links, "network.links", "a list");
    cJSON_ArrayForEach (triple, links) {
        const cJSON *from = triple->child;
        if (!is_list_of(triple, 3) || !is_count(from, UINT16_MAX) ||
            !is_count(from->next, UINT16_MAX) || !is_weight(from->next->next))
            return evo_json_refuse(triple, "one of network.links",
                                   "[from node, to node, weight within ±1e9]");
        evo_link link = {(uint16_t)from->valuedouble, (uint16_t)from->next->valuedouble,
                         (float)from->next->next->valuedouble};
        EVO_TRY(evo_bytes_append(body, &link, sizeof link));
    }
    network->header.hidden = (uint32_t)hidden->valuedouble;
    network->header.weights = body->size / sizeof(evo_link);
    if (body->size) qsort(body->data, network->header.weights, sizeof(evo_link), compare_links);
    network->links = (const evo_link *)body->data;
    return EVO_OK;
}

static evo_status read_layer(const cJSON *layer, uint32_t inputs, uint32_t outputs,
                             evo_bytes *body) {
    const cJSON *row, *number;
    if (!is_list_of(layer, 1 + inputs))
        return evo_json_refuse(layer, "one of network.layers",
                               "a row of biases, then a row for each of its sources");
    cJSON_ArrayForEach (row, layer) {
        if (!is_list_of(row, outputs))
            return evo_json_refuse(row, "a row of network.layers",
                                   "a number for each of the layer's nodes");
        cJSON_ArrayForEach (number, row) {
            if (!is_weight(number))
                return evo_json_refuse(number, "a weight", "a number within ±1e9");
            EVO_TRY(evo_bytes_append(body, &(float){(float)number->valuedouble}, sizeof(float)));
        }
    }
    return EVO_OK;
}

static evo_status read_layers(const cJSON *json, uint32_t widths[EVO_MAX_LAYERS],
                              evo_network *network, evo_bytes *body) {
    const cJSON *hidden = cJSON_GetObjectItem(json, "hidden"),
                *layers = cJSON_GetObjectItem(json, "layers"), *item;
    bool sound = cJSON_IsArray(hidden) && cJSON_GetArraySize(hidden) <= EVO_MAX_LAYERS;
    cJSON_ArrayForEach (item, hidden) {
        sound = sound && is_count(item, EVO_MAX_HIDDEN);
        if (sound) widths[network->header.hidden++] = (uint32_t)item->valuedouble;
    }
    if (!sound)
        return evo_json_refuse(hidden, "network.hidden", "a list of the hidden layers' widths");
    if (!is_list_of(layers, network->header.hidden + 1))
        return evo_json_refuse(layers, "network.layers",
                               "a list of the hidden layers and the outputs");
    network->widths = widths;
    uint32_t n = 0;
    cJSON_ArrayForEach (item, layers) {
        EVO_TRY(
            read_layer(item, evo_layer_sources(network, n), evo_layer_width(network, n + 1), body));
        n++;
    }
    network->header.weights = body->size / sizeof(float);
    network->weights = (const float *)body->data;
    return EVO_OK;
}

evo_status evo_network_from_json(const cJSON *parent, evo_bytes *agent) {
    const cJSON *json = cJSON_GetObjectItem(parent, "network");
    if (!json)
        return evo_fail(EVO_BAD_INPUT, "it has no \"network\", so it is not an exported agent");
    outline values;
    evo_settings_default(OUTLINE, &values);
    EVO_TRY(evo_settings_read(OUTLINE, json, "network",
                              (const char *[]){"hidden", "links", "layers", NULL}, &values));
    evo_network network = {.header = {.kind = values.kind ? EVO_AGENT_LAYERS : EVO_AGENT_GRAPH,
                                      .activation = values.activation,
                                      .output_activation = values.output_activation,
                                      .recurrent = values.recurrent,
                                      .change_gain = values.change_gain,
                                      .inputs = values.inputs,
                                      .outputs = values.outputs}};
    uint32_t widths[EVO_MAX_LAYERS];
    EVO_AUTO(evo_bytes) body = {0};
    EVO_TRY(values.kind ? read_layers(json, widths, &network, &body)
                        : read_graph(json, &network, &body));
    size_t start = agent->size;
    EVO_TRY(evo_network_write(&network, agent));
    return evo_network_read((evo_span){agent->data + start, agent->size - start}, &network);
}

evo_status evo_network_file(const char *path, evo_path *file) {
    return evo_path_print(file, "%s%s", path, evo_is_folder(path) ? "/champion.json" : "");
}

evo_status evo_network_load(const char *path, evo_bytes *agent) {
    evo_path file;
    EVO_TRY(evo_network_file(path, &file));
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_load(file.text, EVO_MAX_AGENT_FILE, &json));
    EVO_TRY_IN(file.text, evo_network_from_json(json, agent));
    return EVO_OK;
}
