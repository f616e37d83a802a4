#include "master/agents/champion_log.h"

#include "common/network_json.h"
#include "master/store/layout.h"

evo_status evo_champion_log_print(const evo_champion *champion, evo_bytes *line) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_new_object(&json));
    EVO_TRY(evo_json_add_number(json, "generation", (double)champion->crowned));
    EVO_TRY(evo_json_add_number(json, "bred", (double)champion->bred));
    EVO_TRY(evo_validation_to_json(champion->validation, json));
    EVO_TRY(evo_network_to_json(evo_bytes_span(&champion->agent), json));
    return evo_json_print_line(json, false, line);
}

evo_status evo_champion_log_read(evo_champion_log *log, const char *folder) {
    EVO_TRY(evo_path_print(&log->file, "%s/" EVO_CHAMPIONS_FILE, folder));
    if (!evo_exists(log->file.text)) return EVO_OK;
    EVO_TRY(evo_file_read(log->file.text, SIZE_MAX, &log->text));
    for (const char *line = log->text.data, *end; (end = strchr(line, '\n')); line = end + 1) {
        EVO_TRY(EVO_RESERVE(log->lines, log->capacity, log->count + 1));
        log->lines[log->count++] = (evo_span){line, end - line};
    }
    return EVO_OK;
}

void evo_champion_log_free(evo_champion_log *log) {
    evo_bytes_free(&log->text);
    free(log->lines);
}

evo_status evo_champion_log_parse(const evo_champion_log *log, size_t n, cJSON **json) {
    EVO_TRY_IN(log->file.text, evo_json_parse(log->lines[n], json));
    return EVO_OK;
}

/* By bisection, since a line may hold a million weights. */
evo_status evo_champion_log_count_until(const evo_champion_log *log, int64_t generation,
                                        size_t *count) {
    *count = 0;
    for (size_t end = log->count; *count < end;) {
        size_t middle = (*count + end) / 2;
        EVO_AUTO(evo_json) json = NULL;
        EVO_TRY(evo_champion_log_parse(log, middle, &json));
        if (evo_json_get_number(json, "bred") > (double)generation)
            end = middle;
        else
            *count = middle + 1;
    }
    return EVO_OK;
}
