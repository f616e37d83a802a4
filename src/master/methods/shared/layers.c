#include "master/methods/shared/layers.h"

#include "common/network_json.h"
#include "master/methods/shared/method.h"

#include <math.h>

const evo_int_list EVO_USUAL_HIDDEN = {1, {6}};

const evo_setting EVO_INPUT_SETTINGS[] = {
    EVO_INT(evo_layers_settings, change_gain, 0, 0, UINT8_MAX,
            "above 0, the first layer also reads each input's change since the step before, times "
            "this and at most 1 either way"),
    EVO_REAL(evo_layers_settings, input_centre, 0, -1e6, 1e6,
             "the method sees each input less this, times input_scale; the network takes them as "
             "they are"),
    EVO_REAL(evo_layers_settings, input_scale, 1, 1e-6, 1e6,
             "with input_centre, it should bring usual inputs within about 1 of zero"),
    {0},
};

const evo_setting EVO_NETWORK_SETTINGS[] = {EVO_NETWORK_ROWS(&EVO_USUAL_HIDDEN, EVO_TANH), {0}};

const evo_setting EVO_LAYERS_SETTINGS[] = {
    {.type = EVO_SETTING_TABLE, .name = "network", .table = EVO_NETWORK_SETTINGS},
    EVO_INITIAL_SCALE_ROW,
    EVO_INT(evo_layers_settings, patience, 0, 0, 1e9,
            "the search starts afresh once its mean fitness has not risen for this many "
            "generations, nor in the later half of its life; 0 for never"),
    EVO_START_FROM_ROW,
    {0},
};

/* A file that cannot be read is refused when the run starts. */
evo_status evo_layers_choose_as_start(evo_chooser *chooser) {
    const char *path = evo_json_get_text(chooser->given, "start_from");
    EVO_AUTO(evo_bytes) agent = {0};
    evo_network network;
    if (!*path || evo_network_load(path, &agent) != EVO_OK ||
        evo_network_read(evo_bytes_span(&agent), &network) != EVO_OK || !network.widths)
        return EVO_OK;
    const evo_network_header *header = &network.header;
    EVO_TRY(evo_choose(chooser, "hidden",
                       cJSON_CreateIntArray((const int *)network.widths, (int)header->hidden)));
    return evo_choose(chooser, "activation",
                      cJSON_CreateString(EVO_ACTIVATIONS[header->activation]));
}

evo_status evo_layers_design_in(const char *section, const evo_layers_settings *settings,
                                const evo_game_spec *spec, int outputs, evo_network *design) {
    *design = (evo_network){
        .header = {.kind = EVO_AGENT_LAYERS,
                   .activation = (uint8_t)settings->activation,
                   .output_activation = evo_spec_is_discrete(spec) ? EVO_LINEAR : EVO_TANH,
                   .recurrent = settings->recurrent,
                   .change_gain = (uint8_t)settings->change_gain,
                   .inputs = (uint32_t)spec->inputs,
                   .outputs = (uint32_t)outputs,
                   .hidden = (uint32_t)settings->hidden.count},
        .widths = (const uint32_t *)settings->hidden.items,
    };
    if (settings->recurrent && !settings->hidden.count)
        return evo_fail(EVO_BAD_INPUT, "%s.recurrent needs a hidden layer, but %s.hidden is []",
                        section, section);
    uint64_t weights = evo_layers_weight_count(design);
    if (weights > EVO_MAX_WEIGHTS)
        return evo_fail(EVO_BAD_INPUT, "%s.hidden gives %.0f weights, but the limit is %d", section,
                        (double)weights, EVO_MAX_WEIGHTS);
    design->header.weights = (uint32_t)weights;
    return EVO_OK;
}

void evo_layers_spread(const evo_network *design, double *spread) {
    for (uint32_t layer = 0; layer <= design->header.hidden; layer++) {
        size_t inputs = evo_layer_sources(design, layer),
               width = evo_layer_width(design, layer + 1);
        double deviation = sqrt(2 / (double)inputs);
        for (size_t i = 0; i < (1 + inputs) * width; i++) *spread++ = i < width ? 0 : deviation;
    }
}

void evo_layers_absorb(const evo_network *design, double centre, double scale, float *weights) {
    if (centre == 0 && scale == 1) return;
    size_t width = evo_layer_width(design, 1);
    for (size_t i = 1; i <= design->header.inputs; i++)
        for (size_t j = 0; j < width; j++) {
            weights[i * width + j] *= (float)scale;
            weights[j] -= (float)centre * weights[i * width + j];
        }
}

evo_status evo_layers_add(const evo_layers_settings *settings, const evo_network *design,
                          const double *point, evo_blobs *agents) {
    const evo_network_header *header = &design->header;
    size_t count = header->weights;
    float *weights;
    EVO_TRY(evo_bytes_append(&agents->bytes, header, sizeof *header));
    EVO_TRY(evo_bytes_append(&agents->bytes, design->widths, header->hidden * sizeof(uint32_t)));
    EVO_TRY(evo_bytes_extend(&agents->bytes, count * sizeof *weights, &weights));
    for (size_t i = 0; i < count; i++) weights[i] = (float)point[i];
    evo_layers_absorb(design, settings->input_centre, settings->input_scale, weights);
    for (size_t i = 0; i < count; i++) {
        float weight = EVO_MIN(weights[i], EVO_MAX_VALUE);
        weights[i] = EVO_MAX(weight, -EVO_MAX_VALUE);
    }
    return evo_blobs_close(agents);
}

evo_status evo_layers_add_rows(const evo_layers_settings *settings, const evo_network *design,
                               evo_weight_rows rows, evo_blobs *agents) {
    if (rows.dimensions != design->header.weights || (rows.count && !rows.weights))
        return evo_fail(EVO_BAD_INPUT,
                        "each row of weights has %zu numbers, but the network has %u weights",
                        rows.weights ? rows.dimensions : 0, design->header.weights);
    if (rows.count > EVO_MAX_POPULATION)
        return evo_fail(EVO_BAD_INPUT, "there are %zu rows of weights, but the limit is %d",
                        rows.count, EVO_MAX_POPULATION);
    for (size_t row = 0; row < rows.count; row++) {
        const double *point = rows.weights + row * rows.dimensions;
        for (size_t i = 0; i < rows.dimensions; i++)
            if (!(fabs(point[i]) <= EVO_MAX_VALUE))
                return evo_fail(EVO_BAD_INPUT,
                                "weights[%zu][%zu] is %g, but must be finite and within %g of zero",
                                row, i, point[i], (double)EVO_MAX_VALUE);
        EVO_TRY(evo_layers_add(settings, design, point, agents));
    }
    return EVO_OK;
}

static evo_status describe(const evo_network *network, evo_bytes *text) {
    const evo_network_header *header = &network->header;
    if (header->kind != EVO_AGENT_LAYERS) return evo_bytes_print(text, "a NEAT graph");
    for (uint32_t layer = 0; layer <= header->hidden + 1; layer++)
        EVO_TRY(evo_bytes_print(text, "%s%u", layer ? "-" : "", evo_layer_width(network, layer)));
    if (header->hidden) EVO_TRY(evo_bytes_print(text, " %s", EVO_ACTIVATIONS[header->activation]));
    if (header->recurrent) EVO_TRY(evo_bytes_print(text, ", recurrent"));
    return header->change_gain ? evo_bytes_print(text, ", change_gain %d", header->change_gain)
                               : EVO_OK;
}

static evo_status load_weights(const char *path, const evo_network *design,
                               const evo_normaliser *normaliser, float *weights) {
    EVO_AUTO(evo_bytes) agent = {0}, found = {0}, wanted = {0};
    evo_network network;
    EVO_TRY(evo_network_load(path, &agent));
    EVO_TRY(evo_normaliser_unfold(normaliser, &agent));
    EVO_TRY(evo_network_read(evo_bytes_span(&agent), &network));
    EVO_TRY(describe(&network, &found));
    EVO_TRY(describe(design, &wanted));
    if (strcmp(found.data, wanted.data) != 0)
        return evo_fail(EVO_BAD_INPUT, "%s is %s, but the game and the method's settings give %s",
                        path, found.data, wanted.data);
    memcpy(weights, network.weights, design->header.weights * sizeof *weights);
    return EVO_OK;
}

evo_status evo_layers_first_weights(const evo_layers_settings *settings, const evo_network *design,
                                    const evo_normaliser *normaliser, evo_random *random,
                                    float *weights) {
    if (*settings->start_from) {
        EVO_TRY_IN("method.start_from",
                   load_weights(settings->start_from, design, normaliser, weights));
        return EVO_OK;
    }
    EVO_AUTO_FREE double *spread = NULL;
    EVO_TRY(EVO_NEW(spread, design->header.weights));
    evo_layers_spread(design, spread);
    for (size_t i = 0; i < design->header.weights; i++)
        weights[i] = spread[i] > 0 ? (float)(spread[i] * evo_normal(random)) : 0;
    return EVO_OK;
}
