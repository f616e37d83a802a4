#include "cli/export/export.h"

#include "master/agents/agent_file.h"
#include "worker/rollout/actor.h"

void evo_export_free(evo_export *export) {
    evo_json_free(&export->file);
    free(export->tests.inputs);
    free(export->tests.outputs);
    free(export->tests.actions);
}

/* The inputs are made up, in eighths, so that no game is needed and they print exactly. */
static evo_status make_tests(evo_export *export, evo_span agent) {
    evo_test_vectors *tests = &export->tests;
    int inputs = export->spec->inputs, outputs = (int)export->network.header.outputs,
        action_size = evo_spec_action_size(export->spec);
    EVO_TRY(EVO_NEW(tests->inputs, EVO_TEST_VECTORS * inputs));
    EVO_TRY(EVO_NEW(tests->outputs, EVO_TEST_VECTORS * outputs));
    EVO_TRY(EVO_NEW(tests->actions, EVO_TEST_VECTORS * action_size));
    EVO_AUTO(evo_actor) actor = {0};
    EVO_TRY(evo_actor_start(&actor, export->spec, agent));
    evo_random random = {1};
    for (int n = 0; n < EVO_TEST_VECTORS; n++) {
        float *observation = tests->inputs + n * inputs;
        for (int i = 0; i < inputs; i++)
            observation[i] = (float)evo_below(&random, n % 2 ? 17 : 9) / 8 - (float)(n % 2);
        evo_actor_act(&actor, observation, tests->actions + n * action_size);
        for (int i = 0; i < outputs; i++)
            tests->outputs[n * outputs + i] = evo_actor_output(&actor, i);
    }
    return EVO_OK;
}

evo_status evo_export_prepare(evo_export *export, const evo_source *source) {
    evo_span agent = evo_bytes_span(&source->agent);
    if (evo_agent_kind_of(agent) == EVO_AGENT_PLANNER)
        return evo_fail(
            EVO_BAD_INPUT,
            "the planner is no network; train one that imitates it with the method distill");
    export->spec = &source->config.model.spec;
    EVO_TRY(evo_network_read(agent, &export->network));
    EVO_TRY(evo_agent_file_to_json(&source->config, agent, source->generation, source->validation,
                                   &export->file));
    return make_tests(export, agent);
}

const char *evo_export_label(const evo_export *export, const char *list, int index) {
    const cJSON *item = cJSON_GetArrayItem(cJSON_GetObjectItem(export->file, list), index);
    return cJSON_IsString(item) ? item->valuestring : evo_json_get_text(item, "name");
}

static evo_status add_floats(cJSON *parent, const char *key, const float *rows, size_t row,
                             size_t size) {
    cJSON *list;
    EVO_TRY(evo_json_add_array(parent, key, &list));
    for (size_t i = 0; i < size; i++)
        EVO_TRY(evo_json_add(list, NULL, evo_json_float(rows[row * size + i])));
    return EVO_OK;
}

evo_status evo_export_json(const evo_export *export, evo_bytes *text) {
    cJSON *tests, *test;
    EVO_TRY(evo_json_add_array(export->file, "test_vectors", &tests));
    for (size_t n = 0; n < EVO_TEST_VECTORS; n++) {
        EVO_TRY(evo_json_add_object(tests, NULL, &test));
        EVO_TRY(add_floats(test, "inputs", export->tests.inputs, n, export->spec->inputs));
        EVO_TRY(
            add_floats(test, "outputs", export->tests.outputs, n, export->network.header.outputs));
        EVO_TRY(add_floats(test, "action", export->tests.actions, n,
                           evo_spec_action_size(export->spec)));
    }
    return evo_json_print_line(export->file, true, text);
}
