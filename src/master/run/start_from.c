/* A new run that starts from a trained agent. Its folder gets a copy, since the original may change
 * or go before the first checkpoint. */
#include "common/network_json.h"
#include "master/config/changes.h"
#include "master/config/identity.h"
#include "master/run/training.h"
#include "master/store/layout.h"
#include "worker/user_games/user_game.h"

#include <stdio.h>

/* Another game is fine, as in a curriculum, as long as the agent gets its inputs as it knows them.
 */
static evo_status suit_game(evo_training *run, const char *file) {
    EVO_AUTO(evo_json) agent = NULL, recorded = NULL, changes = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_file_read(file, EVO_MAX_AGENT_FILE, &run->start_agent));
    EVO_TRY_IN(file, evo_json_parse(evo_bytes_span(&run->start_agent), &agent));
    EVO_TRY_IN(file, evo_user_game_keep_scaling(&run->config->model,
                                                cJSON_GetObjectItem(agent, "inputs")));
    EVO_TRY(evo_identity_in_agent_file(agent, &recorded));
    EVO_TRY(evo_json_new_array(&changes));
    EVO_TRY(evo_identity_compare(&run->config->model, recorded, changes));
    EVO_TRY(evo_changes_describe(changes, &text));
    if (text.size) evo_notice("the game has changed since %s was trained: %s", file, text.data);
    return EVO_OK;
}

/* Whether the folder's settings name this very path. */
static bool started_from(const char *folder, const char *path) {
    evo_path file;
    EVO_AUTO(evo_json) settings = NULL;
    return evo_path_print(&file, "%s/" EVO_CONFIG_FILE, folder) == EVO_OK &&
           evo_json_load(file.text, EVO_MAX_CONFIG_FILE, &settings) == EVO_OK &&
           strcmp(evo_json_get_text(cJSON_GetObjectItem(settings, "method"), "start_from"), path) ==
               0;
}

static evo_status find_start(const evo_training *run, evo_path *file) {
    const char *path = evo_config_start_from(run->config), *folder = run->path.text;
    evo_path own;
    if (!*folder) return evo_network_file(path, file);
    EVO_TRY(evo_path_print(file, "%s/" EVO_START_FILE, folder));
    if (evo_exists(file->text) && started_from(folder, path)) return EVO_OK;
    EVO_TRY(evo_network_file(path, file));
    EVO_TRY(evo_network_file(folder, &own));
    if (!evo_is_same_file(file->text, own.text)) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "%s is by now this very run; name the run that it started from",
                    path);
}

evo_status evo_training_load_start(const evo_training *run, evo_bytes *agent) {
    evo_path file;
    EVO_TRY(find_start(run, &file));
    return evo_network_load(file.text, agent);
}

evo_status evo_training_suit_start(evo_training *run) {
    evo_path file;
    if (!evo_config_start_from(run->config)) return EVO_OK;
    EVO_TRY_IN("method.start_from", find_start(run, &file));
    EVO_TRY_IN("method.start_from", suit_game(run, file.text));
    return EVO_OK;
}

evo_status evo_training_start_method(evo_training *run) {
    const evo_method *method = run->config->method;
    char *setting = evo_config_start_from(run->config);
    if (!setting) return method->create(&run->context, NULL, &run->method);
    evo_path file;
    evo_setting_text given;
    EVO_TRY_IN("method.start_from", find_start(run, &file));
    /* The method reads the file by its setting, which is saved as it was given. */
    memcpy(given, setting, sizeof given);
    snprintf(setting, sizeof given, "%s", file.text);
    evo_status status = method->create(&run->context, NULL, &run->method);
    memcpy(setting, given, sizeof given);
    return status;
}
