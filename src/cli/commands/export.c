#include "cli/export/export.h"
#include "cli/agent_options.h"
#include "cli/files.h"

#include <ctype.h>

static const char *const FORMATS[] = {"json", "c", "dot", NULL};
static evo_exporter *const EXPORTERS[] = {evo_export_json, evo_export_c, evo_export_dot};

/* Without --format, the file's ending says. */
static evo_status choose_format(const evo_arguments *arguments, const char *file, int *format) {
    const char *ending = strrchr(file, '.');
    if (evo_option_text(arguments, "format"))
        return evo_option_choice(arguments, "format", FORMATS, format);
    if (ending && evo_choose_name(ending + 1, FORMATS, "format", format) == EVO_OK) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "give --format json, c or dot");
}

static bool is_identifier(const char *name) {
    bool sound = isalpha((unsigned char)*name) && strlen(name) <= 40;
    for (; *name; name++) sound &= isalnum((unsigned char)*name) || *name == '_';
    return sound;
}

static evo_status export(const evo_arguments *arguments, cJSON *output) {
    const char *file = evo_option_text(arguments, "out"),
               *name = evo_option_text(arguments, "name");
    int format = 0;
    if (!file) return evo_fail(EVO_BAD_INPUT, "give --out FILE");
    if (name && !is_identifier(name))
        return evo_fail(
            EVO_BAD_INPUT,
            "--name is %s, but must be a letter and then letters, digits or _, 40 at most", name);
    EVO_TRY(choose_format(arguments, file, &format));

    evo_source_query query;
    EVO_AUTO(evo_source) source = {0};
    EVO_AUTO(evo_export) made = {.name = name ? name : "agent"};
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_read_agent_query(arguments, &query));
    query.spec_only = true;
    EVO_TRY(evo_source_open(&source, &query));
    EVO_TRY(evo_export_prepare(&made, &source));
    EVO_TRY(EXPORTERS[format](&made, &text));
    EVO_TRY(evo_write_given_file(file, evo_bytes_span(&text)));
    EVO_TRY(evo_json_add_text(output, "file", file));
    EVO_TRY(evo_json_add_text(output, "format", FORMATS[format]));
    return evo_json_add_number(output, "weights", made.network.header.weights);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    (void)arguments;
    evo_notice("wrote %s, with %.0f weights", evo_json_get_text(output, "file"),
               evo_json_get_number(output, "weights"));
    return EVO_OK;
}

const evo_command evo_command_export = {
    .name = "export",
    .operands = "AGENT",
    .summary = "write a champion as JSON, C or Graphviz, for use elsewhere",
    .details = "AGENT is a run's folder, a checkpoint or an exported JSON file.",
    .place = 38,
    .options =
        (const evo_option[]){
            {"out", "FILE", "the file to write"},
            {"format", "json|c|dot", "without it, the file's ending says"},
            {"name", "NAME", "what the C file's names start with; without it, agent"},
            EVO_AGENT_OPTIONS,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = export,
    .show = show,
};
