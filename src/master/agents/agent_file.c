#include "master/agents/agent_file.h"

#include "common/network_json.h"
#include "master/config/identity.h"
#include "registry.h"

evo_status evo_validation_to_json(evo_validation validation, cJSON *object) {
    EVO_TRY(evo_json_add_number(object, "validation", validation.score));
    return evo_json_add_number(object, "validation_failures", (double)validation.failures);
}

evo_validation evo_validation_from_json(const cJSON *object) {
    double failures = evo_json_get_number(object, "validation_failures");
    return (evo_validation){evo_json_get_number(object, "validation"),
                            failures > 0 && failures <= EVO_MAX_EPISODES ? (uint64_t)failures : 0};
}

static evo_status add_names(cJSON *parent, const char *key, const char *const *names, int count,
                            const char *unnamed) {
    cJSON *list;
    EVO_TRY(evo_json_add_array(parent, key, &list));
    for (int i = 0; i < count; i++) {
        EVO_AUTO(evo_bytes) numbered = {0};
        EVO_TRY(evo_bytes_print(&numbered, "%s %d", unnamed, i));
        EVO_TRY(evo_json_add_text(list, NULL, names ? names[i] : numbered.data));
    }
    return EVO_OK;
}

/* Controls without names are numbered beside options, so that no two outputs share a name. */
static evo_status print_control_name(const evo_game_spec *spec, int index, evo_bytes *name) {
    if (spec->control[index].name) return evo_bytes_print(name, "%s", spec->control[index].name);
    return evo_spec_has_options(spec) ? evo_bytes_print(name, "control %d", index)
                                      : evo_bytes_print(name, "control");
}

static evo_status add_controls(cJSON *parent, const char *key, const evo_game_spec *spec) {
    cJSON *list, *item;
    EVO_TRY(evo_json_add_array(parent, key, &list));
    for (int i = 0; i < spec->controls; i++) {
        const evo_control *control = &spec->control[i];
        EVO_AUTO(evo_bytes) name = {0};
        EVO_TRY(print_control_name(spec, i, &name));
        EVO_TRY(evo_json_add_object(list, NULL, &item));
        EVO_TRY(evo_json_add_text(item, "name", name.data));
        if (control->levels) {
            EVO_TRY(
                evo_json_add_number(item, spec->actions ? "levels" : "options", control->levels));
        } else {
            EVO_TRY(evo_json_add(item, "low", evo_json_float(control->low)));
            EVO_TRY(evo_json_add(item, "high", evo_json_float(control->high)));
        }
    }
    return EVO_OK;
}

/* A name for each output of a game with options, such as "move = 2". */
static evo_status add_option_names(cJSON *parent, const evo_game_spec *spec) {
    cJSON *list;
    EVO_TRY(evo_json_add_array(parent, "outputs", &list));
    for (int i = 0; i < spec->controls; i++) {
        int options = evo_spec_options(spec, i);
        for (int n = 0; n < EVO_MAX(options, 1); n++) {
            EVO_AUTO(evo_bytes) name = {0};
            EVO_TRY(print_control_name(spec, i, &name));
            if (options) EVO_TRY(evo_bytes_print(&name, " = %d", n));
            EVO_TRY(evo_json_add_text(list, NULL, name.data));
        }
    }
    return EVO_OK;
}

static const char *decision_of(const evo_game_spec *spec, int outputs) {
    if (outputs == spec->actions) return "The action is the index of the first largest output.";
    if (spec->actions)
        return "An output of 2 levels gives 1 above 0, else 0. One of 3 levels gives 0 below "
               "-0.25, 1 above 0.25, else 2. These are the digits of the action's index, the first "
               "output's the lowest.";
    if (evo_spec_has_options(spec))
        return "The controls take the outputs in order. One with options has an output for each, "
               "and gives the index of the first largest. Any other has one, which is clamped to "
               "-1..1 and stretched over its low..high.";
    return "Each output, clamped to -1..1, is stretched over its low..high.";
}

static evo_status add_meanings(cJSON *json, const evo_game_spec *spec, int outputs) {
    EVO_TRY(add_names(json, "inputs", spec->input_names, spec->inputs, "input"));
    EVO_TRY(outputs == spec->actions
                ? add_names(json, "outputs", spec->action_names, outputs, "action")
            : evo_spec_has_options(spec) ? add_option_names(json, spec)
                                         : add_controls(json, "outputs", spec));
    if (evo_spec_has_options(spec)) EVO_TRY(add_controls(json, "controls", spec));
    if (spec->actions)
        EVO_TRY(add_names(json, "actions", spec->action_names, spec->actions, "action"));
    EVO_AUTO(evo_bytes) decision = {0};
    EVO_TRY(evo_bytes_print(&decision, "%s", decision_of(spec, outputs)));
    if (spec->masked) {
        EVO_TRY(evo_json_add(json, "masked", cJSON_CreateTrue()));
        EVO_TRY(evo_bytes_print(&decision,
                                " The last %d inputs are the mask: only an %s whose input is above "
                                "0.5 may be taken, unless none is.",
                                evo_spec_all_options(spec), spec->actions ? "action" : "option"));
    }
    return evo_json_add_text(json, "decision", decision.data);
}

evo_status evo_agent_file_to_json(const evo_config *config, evo_span agent, uint64_t generation,
                                  evo_validation validation, cJSON **json) {
    const evo_game_spec *spec = &config->model.spec;
    evo_network network;
    cJSON *part;
    EVO_TRY(evo_network_read(agent, &network));
    EVO_TRY(evo_json_new_object(json));
    EVO_TRY(evo_json_add_number(*json, "format_version",
                                spec->masked || evo_spec_has_options(spec) ? EVO_AGENT_FORMAT : 1));
    EVO_TRY(evo_json_add_text(*json, "version", EVO_VERSION));
    EVO_TRY(evo_json_add_number(*json, "generation", (double)generation));
    EVO_TRY(evo_validation_to_json(validation, *json));
    EVO_TRY(evo_json_add_object(*json, "game", &part));
    EVO_TRY(evo_model_to_json(&config->model, true, part));
    EVO_TRY(evo_json_add_object(*json, "evaluation", &part));
    EVO_TRY(evo_json_add_number(part, "test_episodes", config->evaluation.test_episodes));
    EVO_TRY(evo_json_add_number(part, "test_seed", (double)config->evaluation.test_seed));
    EVO_TRY(add_meanings(*json, spec, (int)network.header.outputs));
    EVO_TRY(evo_identity_add_to_agent_file(config->identity, *json));
    return evo_network_to_json(agent, *json);
}

evo_status evo_agent_file_check_format(const cJSON *json) {
    double format = evo_json_get_number(json, "format_version");
    if (!(format > EVO_AGENT_FORMAT)) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "it has format %g, from a later Evocade; this one reads up to %d", format,
                    EVO_AGENT_FORMAT);
}
