/* What a generation leaves in the run's folder. */
#include "common/wording.h"
#include "master/agents/agent_file.h"
#include "master/agents/champion_log.h"
#include "master/run/training.h"
#include "master/store/checkpoint.h"
#include "master/store/layout.h"

#include <inttypes.h>
#include <math.h>

int evo_training_measure(const evo_training *run, evo_measure measures[EVO_MAX_RUN_MEASURES]) {
    const evo_method *method = run->config->method;
    int count = method->measure ? method->measure(run->method, measures) : 0;
    return count + (run->opponents ? evo_opponents_measure(run->opponents, measures + count) : 0);
}

evo_status evo_training_history_header(const evo_training *run, evo_bytes *header) {
    evo_measure measures[EVO_MAX_RUN_MEASURES];
    EVO_TRY(evo_bytes_print(header, EVO_HISTORY_COLUMNS));
    for (int i = 0, count = evo_training_measure(run, measures); i < count; i++)
        EVO_TRY(evo_bytes_print(header, ",%s", measures[i].name));
    /* New columns go last, so that a script which counts columns reads old and new runs alike. */
    return evo_bytes_print(header, ",total_steps,validation_failures\n");
}

static evo_status add_cell(evo_bytes *row, double value) {
    return isfinite(value) ? evo_bytes_print(row, ",%.10g", value) : evo_bytes_append(row, ",", 1);
}

static evo_status write_history(const evo_training *run, evo_bytes *row) {
    const evo_counts *counts = &run->counts;
    const evo_evaluation *evaluation = &run->evaluation;
    EVO_TRY(evo_bytes_print(row, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%.6f", counts->generations,
                            counts->evaluations, counts->steps, counts->seconds));
    EVO_TRY(add_cell(row, evaluation->fitness[evaluation->ranking.order[0]]));
    EVO_TRY(add_cell(row, evaluation->mean));
    EVO_TRY(add_cell(row, run->champion.validation.score));
    EVO_TRY(evo_bytes_print(row, ",%zu", evaluation->ranking.count - evaluation->ranking.finite));
    evo_measure measures[EVO_MAX_RUN_MEASURES];
    for (int i = 0, count = evo_training_measure(run, measures); i < count; i++)
        EVO_TRY(measures[i].text ? evo_bytes_print(row, ",%s", measures[i].text)
                                 : add_cell(row, measures[i].value));
    return evo_bytes_print(row, ",%" PRIu64 ",%" PRIu64 "\n", counts->total_steps,
                           run->champion.validation.failures);
}

static evo_status write_champion(const evo_training *run, evo_bytes *text) {
    const evo_champion *champion = &run->champion;
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_agent_file_to_json(run->config, evo_bytes_span(&champion->agent), champion->bred,
                                   champion->validation, &json));
    return evo_json_print_line(json, true, text);
}

/* A user's game names its own objectives, so a name is quoted, and kept from starting a formula. */
static evo_status add_heading(evo_bytes *text, const char *name) {
    bool plain = !name[strcspn(name, ",\"\r\n")];
    EVO_TRY(evo_bytes_print(text, ",%s%s", plain ? "" : "\"",
                            *name && strchr("=+-@\t", *name) ? "'" : ""));
    for (; *name; name++)
        EVO_TRY(evo_bytes_append(text, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1));
    return evo_bytes_print(text, "%s", plain ? "" : "\"");
}

static evo_status write_front(const evo_training *run, evo_bytes *text) {
    const evo_game_spec *spec = &run->config->model.spec;
    EVO_AUTO(evo_blobs) members = {0};
    EVO_AUTO(evo_bytes) values = {0};
    EVO_TRY(run->config->method->front(run->method, &members, &values));
    const double *objectives = (const double *)values.data;
    EVO_TRY(evo_bytes_print(text, "member"));
    for (int n = 0; n < spec->objectives; n++) EVO_TRY(add_heading(text, spec->objective_names[n]));
    for (size_t i = 0; i < members.count; i++) {
        EVO_TRY(evo_bytes_print(text, "\n%zu", i));
        for (int n = 0; n < spec->objectives; n++) EVO_TRY(add_cell(text, *objectives++));
    }
    return evo_bytes_append(text, "\n", 1);
}

evo_status evo_training_write_identity(evo_training *run) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_print_line(run->config->identity, true, &text));
    return evo_folder_write(run->folder, EVO_IDENTITY_FILE, evo_bytes_span(&text));
}

evo_status evo_training_record(evo_training *run, unsigned parts) {
    EVO_AUTO(evo_entry) entry = {.generation = run->counts.generations};
    if (parts & EVO_RECORD_HISTORY) EVO_TRY(write_history(run, &entry.history));
    if (parts & EVO_RECORD_NEW_CHAMPION)
        EVO_TRY(evo_champion_log_print(&run->champion, &entry.champions));
    if (parts & EVO_RECORD_CHAMPION && run->champion.agent.size)
        EVO_TRY(write_champion(run, &entry.champion));
    if (parts & EVO_RECORD_FRONT && run->config->method->front && entry.generation)
        EVO_TRY(write_front(run, &entry.front));
    if (parts & EVO_RECORD_STATE) {
        evo_folder_await_checkpoint(run->folder);
        EVO_TRY(evo_training_save(run, &entry.state));
        run->saved = entry.generation;
    }
    /* A host program or a user's game may call HDF5 on this thread at any time. */
    if (entry.state.count && (!evo_on_command_line || run->config->model.game->from_user)) {
        EVO_TRY(evo_checkpoint_encode(&entry.state, &entry.checkpoint));
        evo_state_free(&entry.state);
    }
    return evo_folder_submit(run->folder, &entry);
}
