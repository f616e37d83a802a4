#include "cli/export/export.h"

#include "master/agent_file.h"
#include "worker/player.h"

void evo_export_free(evo_export *export) {
    evo_json_free(&export->file);
    free(export->tests.inputs);
    free(export->tests.outputs);
    free(export->tests.actions);
}

static void take_lane(float **to, const float *from, int count, int lanes) {
    for (int i = 0; i < count; i++) *(*to)++ = from[i * lanes];
}

/* The inputs are made up, in eighths, so that no game is needed and they print exactly. */
static void play_tests(const evo_export *export, const evo_player *player, void *self,
                       evo_batch *batch) {
    evo_test_vectors at = export->tests;
    evo_random random = {1};
    int lanes = batch->model->lanes;
    batch->live = 1;
    for (int n = 0; n < EVO_TEST_VECTORS; n++) {
        for (int i = 0; i < export->shape->inputs; i++)
            batch->observation[i * lanes] =
                (float)evo_below(&random, n % 2 ? 17 : 9) / 8 - (float)(n % 2);
        player->act(self);
        take_lane(&at.inputs, batch->observation, export->shape->inputs, lanes);
        take_lane(&at.outputs, batch->outputs, (int)export->network.header.outputs, lanes);
        take_lane(&at.actions, batch->action, evo_shape_action_size(export->shape), lanes);
    }
}

static evo_status make_tests(evo_export *export, evo_span agent) {
    evo_model model = {.lanes = evo_isa_current()->lanes, .shape = *export->shape};
    EVO_AUTO(evo_batch) batch = {0};
    const evo_player *player;
    void *self = NULL;
    EVO_TRY(EVO_NEW(export->tests.inputs, EVO_TEST_VECTORS * model.shape.inputs));
    EVO_TRY(EVO_NEW(export->tests.outputs, EVO_TEST_VECTORS * export->network.header.outputs));
    EVO_TRY(EVO_NEW(export->tests.actions, EVO_TEST_VECTORS * evo_shape_action_size(&model.shape)));
    EVO_TRY(evo_batch_init(&batch, &model));
    EVO_TRY(evo_player_find(agent, &player));
    evo_status status = player->create(&batch, &self);
    if (status == EVO_OK) status = player->seat(self, 0, &(evo_seating){agent, 1, NULL});
    if (status == EVO_OK) play_tests(export, player, self, &batch);
    if (self) player->destroy(self);
    return status;
}

evo_status evo_export_prepare(evo_export *export, const evo_source *source) {
    evo_span agent = evo_bytes_span(&source->agent);
    if (evo_agent_kind_of(agent) == EVO_AGENT_PLANNER)
        return evo_fail(
            EVO_BAD_INPUT,
            "the planner is no network; train one that imitates it with the method distill");
    export->shape = &source->config.model.shape;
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
        EVO_TRY(add_floats(test, "inputs", export->tests.inputs, n, export->shape->inputs));
        EVO_TRY(
            add_floats(test, "outputs", export->tests.outputs, n, export->network.header.outputs));
        EVO_TRY(add_floats(test, "action", export->tests.actions, n,
                           evo_shape_action_size(export->shape)));
    }
    return evo_json_print_line(export->file, true, text);
}
