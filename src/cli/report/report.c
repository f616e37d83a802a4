#include "cli/report/report.h"

#include "cli/views/scene.h"
#include "registry.h"

static evo_status add_look(cJSON *data) {
    evo_point points[EVO_ARROW_POINTS];
    cJSON *arrow;
    evo_arrow_outline((evo_shape){.a = 1}, points);
    EVO_TRY(evo_json_add_array(data, "arrow", &arrow));
    for (int i = 0; i < EVO_ARROW_POINTS; i++)
        EVO_TRY(evo_json_add(arrow, NULL,
                             cJSON_CreateFloatArray((float[]){points[i].x, points[i].y}, 2)));
    EVO_TRY(evo_json_add_text(data, "backdrop", EVO_BACKDROP));
    return evo_json_add(data, "colours", cJSON_CreateStringArray(EVO_ROLE_COLOURS, EVO_ROLES));
}

/* With no '<' in it, nothing in the data can end its element. */
static evo_status append_inert(evo_bytes *page, const char *json) {
    for (;;) {
        size_t plain = strcspn(json, "<");
        EVO_TRY(evo_bytes_append(page, json, plain));
        if (!json[plain]) return EVO_OK;
        EVO_TRY(evo_bytes_append(page, "\\u003c", 6));
        json += plain + 1;
    }
}

evo_status evo_report_page(const char *const *paths, evo_bytes *page, size_t *run_count) {
    EVO_AUTO(evo_json) data = NULL;
    EVO_AUTO(evo_bytes) json = {0};
    EVO_TRY(evo_json_new_object(&data));
    EVO_TRY(evo_json_add_text(data, "version", EVO_VERSION));
    EVO_TRY(add_look(data));
    EVO_TRY(evo_report_runs(paths, data));
    *run_count = cJSON_GetArraySize(cJSON_GetObjectItem(data, "runs"));
    EVO_TRY(evo_json_print(data, false, &json));
    EVO_TRY(evo_bytes_print(
        page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src "
        "'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>Evocade report</title>\n<style>\n%s</style>\n"
        "<body>\n<noscript>This report needs JavaScript.</noscript>\n<script "
        "type=\"application/json\" id=\"data\">",
        EVO_REPORT_STYLE));
    EVO_TRY(append_inert(page, json.data));
    return evo_bytes_print(page, "</script>\n<script>\n\"use strict\";\n%s</script>\n</html>\n",
                           EVO_REPORT_SCRIPT);
}
