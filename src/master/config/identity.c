#include "master/config/identity.h"

#include "build_id.h"
#include "master/config/changes.h"
#include "master/store/checkpoint.h"
#include "master/store/layout.h"
#include "master/store/snapshot.h"
#include "worker/user_games/description.h"
#include "worker/user_games/fingerprint.h"
#include "worker/user_games/loader.h"
#include "worker/user_games/simulator.h"

#include <math.h>

#define AGENT_FILE_KEY "game_identity"

enum { SAMPLE_SIZE = sizeof(evo_sample) / sizeof(double), SAMPLES_IN_AGENT_FILE = 2 };

/* The parts that the settings give. The model may be shut. */
static evo_status describe_settings(const evo_model *model, cJSON **identity) {
    EVO_AUTO(evo_json) full = NULL;
    cJSON *part;
    EVO_TRY(evo_json_new_object(&full));
    EVO_TRY(evo_model_to_json(model, true, full));
    const char *title = evo_json_get_text(full, "title");
    EVO_TRY(evo_json_new_object(identity));
    EVO_TRY(evo_json_add_text(*identity, "name", *title ? title : evo_model_title(model)));
    EVO_TRY(evo_json_add_object(*identity, "game", &part));
    EVO_TRY(evo_model_to_json(model, false, part));
    cJSON_DeleteItemFromObject(part, "timeout");
    if (!cJSON_HasObjectItem(full, "command")) return EVO_OK;
    EVO_TRY(evo_json_add_array(*identity, "arguments", &part));
    return evo_command_arguments(cJSON_GetObjectItem(full, "command"), part);
}

static evo_status add_code_and_sizes(cJSON *identity, uint64_t code, const uint64_t sizes[4]) {
    static const char *const NAMES[] = {"inputs", "actions", "controls", "objectives"};
    cJSON *part;
    if (code) EVO_TRY(evo_json_add_text(identity, "code", evo_hash_as_text(code).text));
    EVO_TRY(evo_json_add_object(identity, "sizes", &part));
    for (size_t i = 0; i < EVO_COUNT(NAMES); i++)
        EVO_TRY(evo_json_add_number(part, NAMES[i], (double)sizes[i]));
    return EVO_OK;
}

static evo_status describe_open(const evo_model *model, cJSON **identity) {
    EVO_TRY(describe_settings(model, identity));
    if (model->game->new_score)
        EVO_TRY(evo_json_add_text(*identity, "score", model->game->new_score));
    if (!model->game->from_user) return EVO_OK;
    const evo_game_spec *spec = &model->spec;
    const evo_user_game *user_game = model->data;
    EVO_TRY(add_code_and_sizes(
        *identity, model->fingerprint,
        (uint64_t[]){spec->inputs, spec->actions, spec->controls, spec->objectives}));
    EVO_TRY(evo_choices_to_json(spec, cJSON_GetObjectItem(*identity, "sizes")));
    if (!evo_is_plugin(model) && !model->fingerprint)
        EVO_TRY(evo_json_add_text(*identity, "program", evo_simulator_program(model)));
    if (!user_game->description) return EVO_OK;
    cJSON *environment;
    EVO_TRY_IN("the game's description",
               evo_json_parse_names(evo_span_of_text(user_game->description), &environment));
    return evo_json_add(*identity, "environment", environment);
}

/* Up to 0.2.0, files had only a "game" section. One that this version does not know gives NULL. */
static evo_status describe_earlier(const cJSON *settings, cJSON **identity) {
    EVO_AUTO(evo_model) model = {0};
    *identity = NULL;
    if (evo_model_read(&model, cJSON_GetObjectItem(settings, "game")) != EVO_OK) return EVO_OK;
    EVO_TRY(describe_settings(&model, identity));
    return model.game->new_score ? evo_json_add_text(*identity, "score", "the reward") : EVO_OK;
}

evo_status evo_identity_in_agent_file(const cJSON *file, cJSON **identity) {
    const cJSON *recorded = cJSON_GetObjectItem(file, AGENT_FILE_KEY);
    return cJSON_IsObject(recorded) ? evo_json_copy(recorded, identity)
                                    : describe_earlier(file, identity);
}

evo_status evo_identity_in_checkpoint(const evo_state *state, cJSON **identity) {
    /* Up to 0.2.0: a user's game's hash and sizes, and its name. */
    static const char MARKS[] = EVO_NOTES "game", TITLE[] = EVO_NOTES "title";
    if (evo_state_find(state, EVO_SAVED_IDENTITY))
        return evo_state_get_json(state, EVO_SAVED_IDENTITY, identity);
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY(evo_state_get_json(state, EVO_SAVED_CONFIG, &settings));
    EVO_TRY(describe_earlier(settings, identity));
    if (!*identity || !evo_state_find(state, MARKS)) return EVO_OK;
    uint64_t marks[5];
    const char *title;
    if (evo_state_get_text(state, TITLE, &title) == EVO_OK)
        EVO_TRY(evo_json_set(*identity, "name", cJSON_CreateString(title)));
    EVO_TRY(evo_state_get(state, MARKS, EVO_U64, 1, EVO_COUNT(marks), marks));
    return add_code_and_sizes(*identity, marks[0], marks + 1);
}

evo_status evo_identity_in_folder(const char *folder, bool thorough, cJSON **identity) {
    evo_path file;
    EVO_AUTO(evo_state) state = {0};
    EVO_AUTO(evo_json) settings = NULL;
    *identity = NULL;
    EVO_TRY(evo_path_print(&file, "%s/" EVO_IDENTITY_FILE, folder));
    if (evo_exists(file.text)) return evo_json_load(file.text, EVO_MAX_CONFIG_FILE, identity);
    if (thorough && evo_snapshot_read(folder, &state, &file) == EVO_OK && *file.text)
        return evo_identity_in_checkpoint(&state, identity);
    EVO_TRY(evo_path_print(&file, "%s/" EVO_CONFIG_FILE, folder));
    if (evo_json_load(file.text, EVO_MAX_CONFIG_FILE, &settings) != EVO_OK) return EVO_OK;
    /* Settings that have this key are later than 0.2.0, so their identity's file was removed. */
    if (cJSON_HasObjectItem(cJSON_GetObjectItem(settings, "stop"), "total_steps")) return EVO_OK;
    return describe_earlier(settings, identity);
}

static evo_status compare(const cJSON *recorded, const cJSON *identity, cJSON *changes) {
    EVO_AUTO(evo_json) before = NULL;
    EVO_TRY(evo_json_copy(recorded, &before));
    cJSON_DeleteItemFromObject(before, "name"); /* a command's may be its path */
    cJSON_DeleteItemFromObject(before, "replay");
    if (cJSON_HasObjectItem(identity, "code")) cJSON_DeleteItemFromObject(before, "program");
    if (before) EVO_TRY(evo_changes_between(before, identity, 0, changes));
    const char *code =
        cJSON_HasObjectItem(identity, "arguments") ? "the program's hash" : "the plugin's hash";
    cJSON *change;
    cJSON_ArrayForEach (change, changes)
        if (strcmp(evo_json_get_text(change, "key"), "code") == 0 &&
            !cJSON_SetValuestring(cJSON_GetObjectItem(change, "key"), code))
            return evo_fail(EVO_FAILED, "out of memory");
    return EVO_OK;
}

evo_status evo_identity_compare(const evo_model *model, const cJSON *recorded, cJSON *changes) {
    EVO_AUTO(evo_json) identity = NULL;
    EVO_TRY(describe_open(model, &identity));
    return compare(recorded, identity, changes);
}

bool evo_identity_has_same_sizes(const cJSON *recorded, const cJSON *identity) {
    const cJSON *sizes = cJSON_GetObjectItem(recorded, "sizes");
    return !sizes || cJSON_Compare(sizes, cJSON_GetObjectItem(identity, "sizes"), true);
}

static evo_status gives_samples(const evo_model *model, const cJSON *replay, bool *same) {
    evo_sample samples[EVO_MOST_SAMPLES];
    const cJSON *list = cJSON_GetObjectItem(replay, "samples");
    int count = EVO_MIN(cJSON_GetArraySize(list), EVO_MOST_SAMPLES);
    for (int n = 0; n < count; n++) {
        double sums[SAMPLE_SIZE];
        for (int i = 0; i < SAMPLE_SIZE; i++)
            sums[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetArrayItem(list, n), i));
        memcpy(&samples[n], sums, sizeof sums);
    }
    return evo_gives_samples(model, samples, count, same);
}

evo_status evo_identify(evo_config *config, const cJSON *recorded, cJSON *changes) {
    evo_model *model = &config->model;
    evo_json_free(&config->identity);
    EVO_TRY(describe_open(model, &config->identity));
    EVO_TRY(compare(recorded, config->identity, changes));
    const cJSON *replay = cJSON_GetObjectItem(recorded, "replay");
    if (!replay || changes->child) return EVO_OK;
    bool same = true;
    if (model->game->from_user) {
        model->fresh |= cJSON_IsTrue(cJSON_GetObjectItem(replay, "fresh"));
        EVO_TRY(gives_samples(model, replay, &same));
    }
    return same ? evo_json_add(config->identity, "replay", cJSON_Duplicate(replay, true))
                : evo_changes_add(changes, "what the same seeds and actions give", NULL, NULL);
}

evo_status evo_identity_plays_alike(const evo_model *model, const cJSON *recorded, bool *alike) {
    *alike = evo_identity_is_repeatable(recorded);
    return *alike ? gives_samples(model, cJSON_GetObjectItem(recorded, "replay"), alike) : EVO_OK;
}

bool evo_identity_is_unchecked(const evo_config *config) {
    return config->model.game->from_user && !cJSON_HasObjectItem(config->identity, "replay");
}

static evo_status add_findings(evo_config *config, bool repeatable, cJSON **replay) {
    cJSON_DeleteItemFromObject(config->identity, "replay");
    EVO_TRY(evo_json_add_object(config->identity, "replay", replay));
    EVO_TRY(evo_json_add(*replay, "repeatable", cJSON_CreateBool(repeatable)));
    return evo_json_add(*replay, "fresh", cJSON_CreateBool(config->model.fresh));
}

evo_status evo_identity_check_replay(evo_config *config, evo_replay_check *check) {
    evo_model *model = &config->model;
    bool was_fresh = model->fresh;
    cJSON *replay, *samples, *list;
    EVO_TRY(evo_check_replay(model, check));
    if (model->fresh && !was_fresh)
        evo_notice("%s repeats an episode only when it is new, so it is made anew for each",
                   model->title);
    if (!check->repeatable)
        evo_notice(
            "%s is not repeatable: the same seed and actions gave another episode, even in a new "
            "copy. Its scores depend on the ranks and on luck. Take all chance from the seed, "
            "and keep nothing from one episode to the next",
            model->title);
    EVO_TRY(add_findings(config, check->repeatable, &replay));
    EVO_TRY(evo_json_add_array(replay, "samples", &samples));
    for (int n = 0; check->repeatable && n < check->episodes; n++) {
        double sums[SAMPLE_SIZE];
        memcpy(sums, &check->samples[n], sizeof sums);
        EVO_TRY(evo_json_add_array(samples, NULL, &list));
        for (int i = 0; i < SAMPLE_SIZE; i++) EVO_TRY(evo_json_add_number(list, NULL, sums[i]));
    }
    return EVO_OK;
}

evo_status evo_identity_set_unrepeatable(evo_config *config) {
    cJSON *replay;
    return add_findings(config, false, &replay);
}

bool evo_identity_is_repeatable(const cJSON *identity) {
    return cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetObjectItem(identity, "replay"), "repeatable"));
}

evo_status evo_identity_add_repeatable(const cJSON *identity, cJSON *summary) {
    bool checked = cJSON_HasObjectItem(identity, "replay");
    bool built_in = identity && !cJSON_HasObjectItem(identity, "sizes");
    return evo_json_set(summary, "repeatable",
                        checked    ? cJSON_CreateBool(evo_identity_is_repeatable(identity))
                        : built_in ? cJSON_CreateTrue()
                                   : cJSON_CreateNull());
}

evo_status evo_identity_add_to_agent_file(const cJSON *identity, cJSON *file) {
    if (!identity) return EVO_OK;
    cJSON *copy = cJSON_Duplicate(identity, true);
    cJSON *samples = cJSON_GetObjectItem(cJSON_GetObjectItem(copy, "replay"), "samples");
    while (cJSON_GetArraySize(samples) > SAMPLES_IN_AGENT_FILE)
        cJSON_DeleteItemFromArray(samples, SAMPLES_IN_AGENT_FILE);
    return evo_json_add(file, AGENT_FILE_KEY, copy);
}

evo_status evo_identity_hash(const evo_config *config, uint64_t *hash) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_new_object(&json));
    EVO_TRY(evo_identity_add_to_agent_file(config->identity, json));
    cJSON_DeleteItemFromObject(json->child, "name");
    EVO_TRY(evo_json_add(json, "fresh", cJSON_CreateBool(config->model.fresh)));
    if (evo_user_game_scales(&config->model))
        EVO_TRY(evo_json_add(json, "inputs", evo_user_game_input_names(&config->model)));
    EVO_TRY(evo_json_print(json, false, &text));
    *hash = evo_hash(EVO_BUILD_ID, text.data, text.size);
    return EVO_OK;
}
