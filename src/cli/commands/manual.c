/* The man page, made from the commands' tables. */
#include "cli/command.h"
#include "registry.h"

#include <stdio.h>

static const char OPENING[] =
    ".TH EVOCADE 1 \"\" \"Evocade " EVO_VERSION "\"\n"
    ".SH NAME\nevocade \\- train game-playing agents, on a workstation or a cluster\n"
    ".SH SYNOPSIS\n.B evocade\n.I COMMAND\n.RI [ OPTIONS ]\n"
    ".SH DESCRIPTION\nEvocade runs alone, or on all the ranks that\n.BR mpirun (1)\nor\n"
    ".BR srun (1)\nstarts. A configuration and its seed fix every bit of the result, on any number "
    "of ranks, and a run that was killed goes on from its newest checkpoint.\n"
    ".SH COMMANDS\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n.TP\n.B 0\nfinished\n"
    ".TP\n.B 75\nstopped early by SIGUSR1, SIGTERM, SIGINT or the time limit, and resumable\n"
    ".TP\n.B 2\nbad input\n.TP\n.B 1\nany other failure\n"
    ".SH FILES\nUnder the prefix that Evocade is installed in:\n"
    ".TP\n.I share/evocade/configs\nconfigurations to start from\n"
    ".TP\n.I share/evocade/jobs\njob scripts for one machine and for SLURM\n"
    ".TP\n.I share/evocade/examples\ngames of your own, and the library\n"
    ".TP\n.I share/doc/evocade\nthe full manual\n";

/* \& keeps a line that starts with a dot from being a request. */
static evo_status add_text(evo_bytes *page, const char *before, const char *text) {
    EVO_TRY(evo_bytes_print(page, "%s", before));
    for (; text && *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '`'  ? "\\(ga"
                             : *text == '\n' ? "\n\\&"
                                             : NULL;
        EVO_TRY(evo_bytes_append(page, escape ? escape : text, escape ? strlen(escape) : 1));
    }
    return EVO_OK;
}

static evo_status add_options(evo_bytes *page, const evo_option *option) {
    for (; option && option->name; option++) {
        EVO_TRY(add_text(page, "\n.TP\n\\fB\\-\\-", option->name));
        EVO_TRY(add_text(page, "\\fI ", option->value));
        EVO_TRY(add_text(page, "\\fR\n\\&", option->help));
    }
    return evo_bytes_print(page, "\n");
}

static evo_status add_command(evo_bytes *page, const evo_command *command) {
    EVO_TRY(add_text(page, ".SS evocade ", command->name));
    EVO_TRY(add_text(page, " ", command->operands));
    EVO_TRY(add_text(page, "\n\\&", command->summary));
    if (command->details) EVO_TRY(add_text(page, "\n.PP\n\\&", command->details));
    return add_options(page, command->options);
}

static evo_status manual(const evo_arguments *arguments, cJSON *output) {
    (void)arguments;
    EVO_AUTO(evo_bytes) page = {0};
    EVO_TRY(evo_bytes_print(&page, "%s", OPENING));
    for (size_t n = 0; evo_command_at(n); n++) EVO_TRY(add_command(&page, evo_command_at(n)));
    EVO_TRY(evo_bytes_print(&page, ".SH OPTIONS OF EVERY COMMAND"));
    EVO_TRY(add_options(&page, EVO_COMMON_OPTIONS));
    EVO_TRY(evo_bytes_print(&page, "%s", CLOSING));
    return evo_json_add_text(output, "roff", page.data);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    (void)arguments;
    fputs(evo_json_get_text(output, "roff"), stdout);
    return EVO_OK;
}

const evo_command evo_command_manual = {
    .name = "manual",
    .operands = "",
    .summary = "print the man page; read it with `evocade manual | man -l -`",
    .place = 1000,
    .run = manual,
    .show = show,
};
