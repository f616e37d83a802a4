#include "cli/report/report.h"
#include "cli/files.h"
#include "common/file.h"

#include <stdio.h>

static evo_status report(const evo_arguments *arguments, cJSON *output) {
    const char *out = evo_option_text(arguments, "out");
    evo_path file;
    size_t runs;
    EVO_AUTO(evo_bytes) page = {0};
    EVO_TRY(out ? evo_path_print(&file, "%s", out)
                : evo_path_print(&file, "%s/report.html",
                                 arguments->operand_count == 1 ? arguments->operands[0] : "."));
    EVO_TRY(evo_report_page(arguments->operands, &page, &runs));
    EVO_TRY(evo_write_given_file(file.text, evo_bytes_span(&page)));
    EVO_TRY(evo_json_add_text(output, "file", file.text));
    return evo_json_add_number(output, "runs", (double)runs);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    (void)arguments;
    printf("Wrote %s; open it in a browser\n", evo_json_get_text(output, "file"));
    return EVO_OK;
}

const evo_command evo_command_report = {
    .name = "report",
    .operands = "DIR...",
    .summary = "chart a run or a sweep in one HTML file",
    .details =
        "Each DIR is a run, live or not, or a folder with runs in it. The page opens offline.",
    .place = 36,
    .options =
        (const evo_option[]){
            {"out", "FILE", "without it, report.html in the one DIR, or else here"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .run = report,
    .show = show,
};
