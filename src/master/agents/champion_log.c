#include "master/agents/champion_log.h"

#include "common/network_json.h"
#include "master/store/layout.h"

evo_status evo_lineage_print(const evo_champion *champion, evo_bytes *line) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_new_object(&json));
    EVO_TRY(evo_json_add_number(json, "generation", (double)champion->crowned));
    EVO_TRY(evo_json_add_number(json, "bred", (double)champion->bred));
    EVO_TRY(evo_validation_to_json(champion->validation, json));
    EVO_TRY(evo_network_to_json(evo_bytes_span(&champion->agent), json));
    return evo_json_print_line(json, false, line);
}

evo_status evo_lineage_read(evo_lineage *lineage, const char *folder) {
    EVO_TRY(evo_path_print(&lineage->file, "%s/" EVO_CHAMPIONS_FILE, folder));
    if (!evo_exists(lineage->file.text)) return EVO_OK;
    EVO_TRY(evo_file_read(lineage->file.text, SIZE_MAX, &lineage->text));
    for (const char *line = lineage->text.data, *end; (end = strchr(line, '\n')); line = end + 1) {
        EVO_TRY(EVO_RESERVE(lineage->lines, lineage->capacity, lineage->count + 1));
        lineage->lines[lineage->count++] = (evo_span){line, end - line};
    }
    return EVO_OK;
}

void evo_lineage_free(evo_lineage *lineage) {
    evo_bytes_free(&lineage->text);
    free(lineage->lines);
}

evo_status evo_lineage_parse(const evo_lineage *lineage, size_t n, cJSON **json) {
    EVO_TRY_IN(lineage->file.text, evo_json_parse(lineage->lines[n], json));
    return EVO_OK;
}

/* By bisection, since a line may hold a million weights. */
evo_status evo_lineage_count_until(const evo_lineage *lineage, int64_t generation, size_t *count) {
    *count = 0;
    for (size_t end = lineage->count; *count < end;) {
        size_t middle = (*count + end) / 2;
        EVO_AUTO(evo_json) json = NULL;
        EVO_TRY(evo_lineage_parse(lineage, middle, &json));
        if (evo_json_get_number(json, "bred") > (double)generation)
            end = middle;
        else
            *count = middle + 1;
    }
    return EVO_OK;
}
