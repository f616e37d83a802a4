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

static evo_status add_controls(cJSON *parent, const evo_game_spec *spec) {
    cJSON *list, *item;
    EVO_TRY(evo_json_add_array(parent, "outputs", &list));
    for (const evo_control *control = spec->control; control < spec->control + spec->controls;
         control++) {
        EVO_TRY(evo_json_add_object(list, NULL, &item));
        EVO_TRY(evo_json_add_text(item, "name", control->name ? control->name : "control"));
        if (control->levels) {
            EVO_TRY(evo_json_add_number(item, "levels", control->levels));
        } else {
            EVO_TRY(evo_json_add(item, "low", evo_json_float(control->low)));
            EVO_TRY(evo_json_add(item, "high", evo_json_float(control->high)));
        }
    }
    return EVO_OK;
}

static evo_status add_meanings(cJSON *json, const evo_game_spec *spec, int outputs) {
    EVO_TRY(add_names(json, "inputs", spec->input_names, spec->inputs, "input"));
    bool largest = outputs == spec->actions;
    EVO_TRY(largest ? add_names(json, "outputs", spec->action_names, outputs, "action")
                    : add_controls(json, spec));
    if (spec->actions)
        EVO_TRY(add_names(json, "actions", spec->action_names, spec->actions, "action"));
    return evo_json_add_text(
        json, "decision",
        largest         ? "The action is the index of the first largest output."
        : spec->actions ? "An output of 2 levels gives 1 above 0, else 0. One of 3 levels gives 0 "
                          "below -0.25, 1 above 0.25, else 2. These are the digits of the "
                          "action's index, the first output's the lowest."
                        : "Each output, clamped to -1..1, is stretched over its low..high.");
}

evo_status evo_agent_file_to_json(const evo_config *config, evo_span agent, uint64_t generation,
                                  evo_validation validation, cJSON **json) {
    evo_network network;
    cJSON *part;
    EVO_TRY(evo_network_read(agent, &network));
    EVO_TRY(evo_json_new_object(json));
    EVO_TRY(evo_json_add_number(*json, "format_version", EVO_AGENT_FORMAT));
    EVO_TRY(evo_json_add_text(*json, "version", EVO_VERSION));
    EVO_TRY(evo_json_add_number(*json, "generation", (double)generation));
    EVO_TRY(evo_validation_to_json(validation, *json));
    EVO_TRY(evo_json_add_object(*json, "game", &part));
    EVO_TRY(evo_model_to_json(&config->model, true, part));
    EVO_TRY(evo_json_add_object(*json, "evaluation", &part));
    EVO_TRY(evo_json_add_number(part, "test_episodes", config->evaluation.test_episodes));
    EVO_TRY(evo_json_add_number(part, "test_seed", (double)config->evaluation.test_seed));
    EVO_TRY(add_meanings(*json, &config->model.spec, (int)network.header.outputs));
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
