#include "cli/help.h"

static evo_status add_row(evo_bytes *text, const char *dashes, const char *name, const char *value,
                          const char *help) {
    enum { COLUMN = 24 };
    size_t start = text->size;
    EVO_TRY(evo_bytes_print(text, "  %s%s %s", dashes, name, value ? value : ""));
    int used = (int)(text->size - start);
    return evo_bytes_print(text, "%*s%s\n", EVO_MAX(COLUMN - used, 1), "", help);
}

static evo_status add_options(evo_bytes *text, const evo_option *option) {
    for (; option && option->name; option++)
        EVO_TRY(add_row(text, "--", option->name, option->value, option->help));
    return EVO_OK;
}

static evo_status add_commands(evo_bytes *text) {
    const evo_command *command;
    EVO_TRY(evo_bytes_print(text,
                            "Evocade trains game-playing agents, alone or under mpirun or srun.\n\n"
                            "Usage: evocade COMMAND [OPTIONS]\n\nCommands:\n"));
    for (size_t n = 0; (command = evo_command_at(n)); n++)
        EVO_TRY(add_row(text, "", command->name, command->operands, command->summary));
    return evo_bytes_print(text, "\n`evocade COMMAND --help` lists a command's options.\n"
                                 "Exit codes: 0 finished, 75 stopped early and resumable, 2 bad "
                                 "input, 1 any other failure.\n");
}

evo_status evo_help(const evo_command *command, evo_bytes *text) {
    if (!command) return add_commands(text);
    EVO_TRY(evo_bytes_print(text, "evocade %s: %s\n\nUsage: evocade %s %s [OPTIONS]\n\n",
                            command->name, command->summary, command->name, command->operands));
    if (command->details) EVO_TRY(evo_bytes_print(text, "%s\n\n", command->details));
    EVO_TRY(evo_bytes_print(text, "Options:\n"));
    EVO_TRY(add_options(text, command->options));
    return add_options(text, EVO_COMMON_OPTIONS);
}
