#include "api/common.h"

#include "registry.h"

const char *evo_version(void) { return EVO_VERSION; }

void evo_free(char *text) { free(text); }

evo_status evo_section_of_text(const char *text, cJSON **section) {
    if (strchr(text, '{')) return evo_json_parse(evo_span_of_text(text), section);
    EVO_TRY(evo_json_new_object(section));
    return evo_json_add_text(*section, "name", text);
}

evo_status evo_name_host_game(cJSON *section) {
    if (!cJSON_IsObject(section) || cJSON_HasObjectItem(section, "name")) return EVO_OK;
    return evo_json_add_text(section, "name", "plugin");
}

evo_status evo_hand_out_json(const cJSON *json, char **text) {
    EVO_AUTO(evo_bytes) printed = {0};
    EVO_TRY(evo_json_print_line(json, true, &printed));
    *text = printed.data;
    printed = (evo_bytes){0};
    return EVO_OK;
}
