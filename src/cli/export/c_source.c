/* A network as one C file. It takes the same steps as the players, in the same order, with no sum
 * that a compiler could fuse otherwise, and so gives the same bits. In the pieces below, @ stands
 * for the agent's name. */
#include "cli/export/export.h"
#include "registry.h"

#define TEXT_OF_(...) #__VA_ARGS__
#define TEXT_OF(...) TEXT_OF_(__VA_ARGS__)

static const char CLAMP[] = "static float @_clamp(float x, float low, float high) {\n"
                            "    return x > low ? (x < high ? x : high) : low;\n"
                            "}\n\n";

#define REACH TEXT_OF(EVO_TANH_REACH)
#define NUMERATOR TEXT_OF(EVO_TANH_NUMERATOR)
#define DENOMINATOR TEXT_OF(EVO_TANH_DENOMINATOR)

static const char TANH[] = "static float @_tanh(float x) {\n"
                           "    static const float n[] = {" NUMERATOR "};\n"
                           "    static const float d[] = {" DENOMINATOR "};\n"
                           "    float above = n[4], below = d[4];\n"
                           "    x = @_clamp(x, -" REACH ", " REACH ");\n"
                           "    for (int i = 3; i >= 0; i--) {\n"
                           "        above = fmaf(above, x * x, n[i]);\n"
                           "        below = fmaf(below, x * x, d[i]);\n"
                           "    }\n"
                           "    return x * above / below;\n"
                           "}\n\n";

static const char *const ACTIVATIONS[] = {
    [EVO_TANH] = "@_tanh(x)",
    [EVO_RELU] = "@_clamp(x, 0, " TEXT_OF(EVO_MAX_VALUE) ")",
    [EVO_SIGMOID] = "fmaf(@_tanh(x * 0.5F), 0.5F, 0.5F)",
    [EVO_SOFTSIGN] = "x / (1 + fabsf(x))",
    [EVO_LINEAR] = "@_clamp(x, -" TEXT_OF(EVO_MAX_VALUE) ", " TEXT_OF(EVO_MAX_VALUE) ")",
};

static const char FORWARD_GRAPH[] =
    "    const struct @_link *link = @_links;\n"
    "    for (int node = 1 + @_inputs; node < @_nodes; node++) {\n"
    "        float sum = 0;\n"
    "        for (; link->to == node; link++) sum = fmaf(link->weight, values[link->from], sum);\n"
    "        values[node] = @_activate(node, sum);\n"
    "    }\n";

static const char FORWARD_LAYERS[] =
    "    const float *weights = @_weights;\n"
    "    int first = 1;\n"
    "    for (const int *width = @_widths; width[1]; first += *width++) {\n"
    "        int next = first + width[0], plain = width[0] + (first == 1 ? @_remembered : 0);\n"
    "        float sums[@_widest];\n"
    "        for (int j = 0; j < width[1]; j++) sums[j] = *weights++;\n"
    "        for (int i = 0; i < plain + (first == 1 ? @_changes : 0); i++) {\n"
    "            float x = values[first + (i < plain ? i : i - plain)];\n"
    "            if (i >= plain) {\n"
    "                float *before = values + @_nodes + (i - plain), now = x;\n"
    "                x = @_clamp((now - *before) * @_change_gain, -1, 1);\n"
    "                *before = now;\n"
    "            }\n"
    "            for (int j = 0; j < width[1]; j++) sums[j] = fmaf(*weights++, x, sums[j]);\n"
    "        }\n"
    "        for (int j = 0; j < width[1]; j++) values[next + j] = @_activate(next + j, sums[j]);\n"
    "    }\n";

static const char ACT[] =
    "void @_reset(@_state *state) {\n"
    "    for (int i = 0; i < @_nodes + @_changes; i++) state->values[i] = 0;\n"
    "}\n\n"
    "const float *@_act(@_state *state, const float *observation, float *action) {\n"
    "    float *values = state->values;\n"
    "    const float *outputs = values + @_nodes - @_outputs;\n"
    "    values[0] = 1;\n"
    "    for (int i = 0; i < @_inputs; i++)\n"
    "        values[1 + i] = isnan(observation[i]) ? 0 : @_clamp(observation[i], -" TEXT_OF(
        EVO_MAX_VALUE) ", " TEXT_OF(EVO_MAX_VALUE) ");\n";

static const char DECIDE_LARGEST[] = "    int largest = 0;\n"
                                     "    for (int i = 1; i < @_outputs; i++) largest = outputs[i] "
                                     "> outputs[largest] ? i : largest;\n"
                                     "    action[0] = (float)largest;\n";

#define LEGAL_ABOVE TEXT_OF(EVO_LEGAL_ABOVE)

static const char CHOOSE[] =
    "/* The first largest of the legal options. Without a mask, or if it allows none, all are. */\n"
    "static float @_choose(const float *outputs, const float *mask, int options) {\n"
    "    int largest = 0, legal = -1;\n"
    "    for (int i = 0; i < options; i++) {\n"
    "        if (outputs[i] > outputs[largest]) largest = i;\n"
    "        if (mask && mask[i] > " LEGAL_ABOVE " && (legal < 0 || outputs[i] > outputs[legal]))\n"
    "            legal = i;\n"
    "    }\n"
    "    return (float)(legal < 0 ? largest : legal);\n"
    "}\n\n";

static const char SELF_TEST[] =
    "int @_self_test(void) {\n"
    "    static @_state state;\n"
    "    int wrong = 0;\n"
    "    @_reset(&state);\n"
    "    for (int n = 0; n < @_tests; n++) {\n"
    "        float action[@_action_size];\n"
    "        const float *outputs = @_act(&state, @_test_inputs + n * @_inputs, action);\n"
    "        for (int i = 0; i < @_outputs; i++) wrong += outputs[i] != @_test_outputs[n * "
    "@_outputs + i];\n"
    "        for (int i = 0; i < @_action_size; i++)\n"
    "            wrong += action[i] != @_test_actions[n * @_action_size + i];\n"
    "    }\n"
    "    return wrong;\n"
    "}\n";

/* A user's words may not end the comment, start another, continue a line or pass for the name. */
static evo_status add_comment_text(evo_bytes *code, const char *words) {
    for (; *words; words++) {
        bool harmful = (unsigned char)*words < ' ' || strchr("*\\?@", *words);
        EVO_TRY(evo_bytes_append(code, harmful ? "_" : words, 1));
    }
    return EVO_OK;
}

static evo_status add_labels(const evo_export *export, const char *list, evo_bytes *code) {
    int count = cJSON_GetArraySize(cJSON_GetObjectItem(export->file, list));
    if (count) EVO_TRY(evo_bytes_print(code, " *\n * The %s:\n", list));
    for (int i = 0; i < count; i++) {
        EVO_TRY(evo_bytes_print(code, " * %4d  ", i));
        EVO_TRY(add_comment_text(code, evo_export_label(export, list, i)));
        EVO_TRY(evo_bytes_print(code, "\n"));
    }
    return EVO_OK;
}

static evo_status add_interface(const evo_export *export, evo_bytes *code) {
    evo_network_header header = export->network.header;
    uint32_t nodes = evo_network_node_count(&export->network);
    EVO_AUTO(evo_bytes) game = {0};
    EVO_TRY(evo_json_print(cJSON_GetObjectItem(export->file, "game"), false, &game));
    EVO_TRY(evo_bytes_print(
        code,
        "/* An agent exported by Evocade " EVO_VERSION
        ". It is C99 and C++, and needs only <math.h>.\n"
        " * Include it in one source file, and compile without -ffast-math.\n *\n * Its game: "));
    EVO_TRY(add_comment_text(code, game.data));
    EVO_TRY(evo_bytes_print(code, "\n"));
    EVO_TRY(add_labels(export, "inputs", code));
    EVO_TRY(add_labels(export, "outputs", code));
    EVO_TRY(add_labels(export, "actions", code));
    EVO_TRY(add_labels(export, "controls", code));
    if (export->spec->masked)
        EVO_TRY(evo_bytes_print(
            code, " *\n * The inputs from %d on are the mask: 1 where legal, else 0.\n",
            evo_spec_first_of_mask(export->spec)));
    return evo_bytes_print(
        code,
        " */\n#include <math.h>\n\n"
        "enum { @_inputs = %u, @_outputs = %u, @_action_size = %d, @_nodes = %u, @_tests = %d };\n"
        "enum { @_changes = %u };\n\n"
        "typedef struct @_state {\n    float values[@_nodes + @_changes];\n} @_state;\n\n"
        "/* Call this at the start of each episode. */\nvoid @_reset(@_state *state);\n"
        "/* Sets action[@_action_size] to %s, and returns the outputs. */\n"
        "const float *@_act(@_state *state, const float *observation, float *action);\n"
        "/* Returns 0 if this build gives the test vectors' outputs and actions exactly. */\n"
        "int @_self_test(void);\n\n",
        header.inputs, header.outputs, evo_spec_action_size(export->spec), nodes, EVO_TEST_VECTORS,
        evo_layers_changes(&export->network),
        export->spec->actions ? "the action's index" : "the controls' values");
}

static evo_status add_floats(evo_bytes *code, const char *name, const float *values, size_t count) {
    EVO_TRY(evo_bytes_print(code, "static const float @_%s[] = {", name));
    for (size_t i = 0; i < count; i++)
        EVO_TRY(evo_bytes_print(code, "%s%#.9gF,", i % 6 ? " " : "\n    ", values[i]));
    return evo_bytes_print(code, "\n};\n\n");
}

static evo_status add_layers(const evo_network *network, evo_bytes *code) {
    uint32_t widest = 0;
    EVO_TRY(evo_bytes_print(code, "static const int @_widths[] = {%u, ", network->header.inputs));
    for (uint32_t n = 1; n < network->header.hidden + 2; n++) {
        EVO_TRY(evo_bytes_print(code, "%u, ", evo_layer_width(network, n)));
        widest = EVO_MAX(widest, evo_layer_width(network, n));
    }
    EVO_TRY(
        evo_bytes_print(code,
                        "0};\nenum { @_widest = %u, @_remembered = %u, @_change_gain = %d };\n\n"
                        "/* Each layer has its biases, and then a row of weights for each of its "
                        "inputs. The first\n"
                        " * has @_remembered more for its own values of the step before, and then\n"
                        " * @_changes for how its inputs changed. */\n",
                        widest, evo_layers_remembered(network), network->header.change_gain));
    return add_floats(code, "weights", network->weights, network->header.weights);
}

static evo_status add_links(const evo_network *network, evo_bytes *code) {
    EVO_TRY(evo_bytes_print(
        code,
        "/* Node 0 is the bias. A link from a later node carries the previous step's value. */\n"
        "static const struct @_link {\n    int from, to;\n    float weight;\n} @_links[] = {\n"));
    for (const evo_link *link = network->links; link < network->links + network->header.weights;
         link++)
        EVO_TRY(
            evo_bytes_print(code, "    {%u, %u, %#.9gF},\n", link->from, link->to, link->weight));
    return evo_bytes_print(code, "    {0, 0, 0},\n};\n\n");
}

static evo_status add_activations(evo_network_header header, evo_bytes *code) {
    const char *hidden = ACTIVATIONS[header.activation],
               *output = ACTIVATIONS[header.output_activation];
    return evo_bytes_print(code,
                           "%s%sstatic float @_activate(int node, float x) {\n"
                           "    if (node < @_nodes - @_outputs) return %s;\n    return %s;\n}\n\n",
                           CLAMP, strstr(hidden, "tanh") || strstr(output, "tanh") ? TANH : "",
                           hidden, output);
}

static evo_status add_digits(const evo_game_spec *spec, evo_bytes *code) {
    EVO_TRY(evo_bytes_print(code, "    action[0] = 0;\n"));
    for (int i = 0, place = 1; i < spec->controls; place *= spec->control[i++].levels)
        if (spec->control[i].levels == 2)
            EVO_TRY(
                evo_bytes_print(code, "    action[0] += outputs[%d] > 0 ? %d : 0;\n", i, place));
        else
            EVO_TRY(evo_bytes_print(code,
                                    "    action[0] += fabsf(outputs[%d]) <= " TEXT_OF(
                                        EVO_DEAD_ZONE) " ? %d : outputs[%d] > 0 ? %d : 0;\n",
                                    i, 2 * place, i, place));
    return EVO_OK;
}

static evo_status add_controls(const evo_game_spec *spec, evo_bytes *code) {
    int input = evo_spec_first_of_mask(spec), output = 0;
    for (int i = 0; i < evo_spec_action_size(spec); i++) {
        evo_control c = spec->control[i];
        int options = evo_spec_options(spec, i);
        EVO_TRY(evo_bytes_print(code, "    action[%d] = ", i));
        if (!options)
            EVO_TRY(evo_bytes_print(
                code, "@_clamp(fmaf(outputs[%d], %#.9gF, %#.9gF), %#.9gF, %#.9gF);\n", output,
                (c.high - c.low) / 2, (c.high + c.low) / 2, c.low, c.high));
        else if (spec->masked)
            EVO_TRY(evo_bytes_print(code, "@_choose(outputs + %d, observation + %d, %d);\n", output,
                                    input, options));
        else
            EVO_TRY(evo_bytes_print(code, "@_choose(outputs + %d, 0, %d);\n", output, options));
        input += options;
        output += EVO_MAX(options, 1);
    }
    return EVO_OK;
}

static evo_status add_decision(const evo_export *export, evo_bytes *code) {
    const evo_game_spec *spec = export->spec;
    if (!spec->actions || spec->masked) return add_controls(spec, code);
    return (int)export->network.header.outputs == spec->actions
               ? evo_bytes_print(code, "%s", DECIDE_LARGEST)
               : add_digits(spec, code);
}

evo_status evo_export_c(const evo_export *export, evo_bytes *text) {
    evo_network_header header = export->network.header;
    EVO_AUTO(evo_bytes) code = {0};
    EVO_TRY(add_interface(export, &code));
    EVO_TRY((export->network.links ? add_links : add_layers)(&export->network, &code));
    EVO_TRY(add_activations(header, &code));
    if (export->spec->masked || evo_spec_has_options(export->spec))
        EVO_TRY(evo_bytes_print(&code, "%s", CHOOSE));
    EVO_TRY(evo_bytes_print(&code, "%s%s", ACT,
                            export->network.links ? FORWARD_GRAPH : FORWARD_LAYERS));
    EVO_TRY(add_decision(export, &code));
    EVO_TRY(evo_bytes_print(&code, "    return outputs;\n}\n\n/* Shown in this order after a "
                                   "reset, for checking a port. */\n"));
    EVO_TRY(
        add_floats(&code, "test_inputs", export->tests.inputs, EVO_TEST_VECTORS * header.inputs));
    EVO_TRY(add_floats(&code, "test_outputs", export->tests.outputs,
                       EVO_TEST_VECTORS * header.outputs));
    EVO_TRY(add_floats(&code, "test_actions", export->tests.actions,
                       EVO_TEST_VECTORS * evo_spec_action_size(export->spec)));
    EVO_TRY(evo_bytes_print(&code, "%s", SELF_TEST));
    for (const char *at = code.data; *at; at++)
        EVO_TRY(*at == '@' ? evo_bytes_print(text, "%s", export->name)
                           : evo_bytes_append(text, at, 1));
    return EVO_OK;
}
