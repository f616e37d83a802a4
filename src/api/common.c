#include "api/common.h"

#include "registry.h"
#include "worker/user_games/loader.h"

const char *evo_version(void) { return EVO_VERSION; }

void evo_free(char *text) { free(text); }

evo_status evo_section_of_text(const char *text, cJSON **section) {
    if (strchr(text, '{')) return evo_json_parse(evo_span_of_text(text), section);
    EVO_TRY(evo_json_new_object(section));
    return evo_json_add_text(*section, "name", text);
}

evo_status evo_name_host_game(cJSON *section) {
    if (!cJSON_IsObject(section) || cJSON_HasObjectItem(section, "name") ||
        cJSON_HasObjectItem(section, "gymnasium"))
        return EVO_OK;
    return evo_json_add_text(section, "name", "plugin");
}

evo_status evo_open_named_game(const char *game, const evo_plugin *table, bool described,
                               evo_model *model) {
    EVO_AUTO(evo_json) section = NULL;
    EVO_TRY(evo_section_of_text(game ? game : "plugin", &section));
    if (table) EVO_TRY(evo_name_host_game(section));
    const evo_host_game before = evo_host; /* this may be a call from within a run */
    evo_host = (evo_host_game){.table = table,
                               .description = table && described ? before.description : NULL};
    evo_status status = evo_model_from_json(model, section);
    evo_host = before;
    EVO_TRY(status);
    if (table && !evo_is_plugin(model))
        return evo_fail(EVO_BAD_INPUT, "give a table or name a game, not both");
    return EVO_OK;
}

evo_status evo_hand_out_json(const cJSON *json, char **text) {
    EVO_AUTO(evo_bytes) printed = {0};
    EVO_TRY(evo_json_print_line(json, true, &printed));
    *text = printed.data;
    printed = (evo_bytes){0};
    return EVO_OK;
}
