#include "cli/help.h"

#include "common/settings.h"
#include "registry.h"

#include <stdio.h>

const char *evo_program_name = "evocade";

#define DECLARE(name) extern const evo_command evo_command_##name;
EVO_COMMANDS(DECLARE)

#define ADDRESS(name) &evo_command_##name,
static const evo_command *const COMMANDS[] = {EVO_COMMANDS(ADDRESS)};

evo_status evo_command_find(const char *name, const evo_command **command) {
#define NAME(name) #name,
    static const char *const NAMES[] = {EVO_COMMANDS(NAME) NULL};
    int n;
    EVO_TRY(evo_choose_name(name, NAMES, "command", &n));
    *command = COMMANDS[n];
    return EVO_OK;
}

static void print_row(const char *dashes, const char *name, const char *value, const char *help) {
    enum { COLUMN = 24 };
    int used = printf("  %s%s %s", dashes, name, value ? value : "");
    printf("%*s%s\n", EVO_MAX(COLUMN - used, 1), "", help);
}

static void print_options(const evo_option *option) {
    for (; option && option->name; option++)
        print_row("--", option->name, option->value, option->help);
}

static int compare_places(const void *a, const void *b) {
    return (*(const evo_command *const *)a)->place - (*(const evo_command *const *)b)->place;
}

static void print_commands(void) {
    const evo_command *sorted[EVO_COUNT(COMMANDS)];
    memcpy(sorted, COMMANDS, sizeof sorted);
    qsort(sorted, EVO_COUNT(sorted), sizeof(const evo_command *), compare_places);
    printf("Evocade trains game-playing agents, alone or under mpirun or srun.\n\n"
           "Usage: evocade COMMAND [OPTIONS]\n\nCommands:\n");
    for (size_t i = 0; i < EVO_COUNT(sorted); i++)
        print_row("", sorted[i]->name, sorted[i]->operands, sorted[i]->summary);
    printf("\n`evocade COMMAND --help` lists a command's options.\n"
           "Exit codes: 0 finished, 75 stopped early and resumable, 2 bad input, 1 any other "
           "failure.\n");
}

void evo_print_help(const evo_command *command) {
    if (!command) {
        print_commands();
        return;
    }
    printf("evocade %s: %s\n\nUsage: evocade %s %s [OPTIONS]\n\n", command->name, command->summary,
           command->name, command->operands);
    if (command->details) printf("%s\n\n", command->details);
    printf("Options:\n");
    print_options(command->options);
    print_options(EVO_COMMON_OPTIONS);
}
