/* A run as the state of a checkpoint. */
#include "master/run/training.h"
#include "worker/user_games/user_game.h"

static evo_status save_front(const evo_training *run, evo_state *state) {
    EVO_AUTO(evo_blobs) members = {0};
    EVO_AUTO(evo_bytes) objectives = {0};
    EVO_TRY(run->config->method->front(run->method, &members, &objectives));
    EVO_TRY(evo_inputs_fold(run, &members));
    EVO_TRY(evo_state_put_blobs(state, EVO_SAVED_FRONT, &members));
    return evo_state_put(state, EVO_SAVED_FRONT_OBJECTIVES, EVO_F64, members.count,
                         run->config->model.spec.objectives, objectives.data);
}

static evo_status save_measures(const evo_training *run, evo_state *state) {
    evo_measure measures[EVO_MAX_RUN_MEASURES];
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_new_object(&json));
    for (int i = 0, count = evo_training_measure(run, measures); i < count; i++)
        if (!measures[i].text)
            EVO_TRY(evo_json_add_number(json, measures[i].name, measures[i].value));
    return evo_state_put_json(state, EVO_SAVED_MEASURES, json);
}

evo_status evo_training_save(const evo_training *run, evo_state *state) {
    const evo_model *model = &run->config->model;
    EVO_TRY(evo_state_put_text(state, EVO_SAVED_FIXED, run->fixed.data));
    EVO_TRY(evo_state_put_text(state, EVO_SAVED_CONFIG, run->settings.data));
    EVO_TRY(evo_state_put_json(state, EVO_SAVED_CHANGES, run->changes));
    EVO_TRY(evo_state_put_json(state, EVO_SAVED_IDENTITY, run->config->identity));
    if (run->origin) EVO_TRY(evo_state_put_json(state, EVO_SAVED_ORIGIN, run->origin));
    if (evo_user_game_scales(model)) {
        EVO_AUTO(evo_json) names = evo_user_game_input_names(model);
        EVO_TRY(names ? evo_state_put_json(state, EVO_SAVED_INPUTS, names)
                      : evo_fail(EVO_FAILED, "out of memory"));
    }
    EVO_TRY(evo_counts_save(&run->counts, state));
    if (run->context.normaliser) EVO_TRY(evo_normaliser_save(&run->inputs, state));
    EVO_TRY(evo_effort_save(&run->effort, run->config, state));
    EVO_TRY(evo_champion_save(&run->champion, state));
    EVO_TRY(save_measures(run, state));
    if (run->opponents) EVO_TRY(evo_opponents_save(run->opponents, state));
    if (run->config->method->front) EVO_TRY(save_front(run, state));
    return run->config->method->save(run->method, state);
}
