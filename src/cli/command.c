/* The table of commands. */
#include "cli/command.h"

#include "common/settings.h"
#include "registry.h"

const char *evo_program_name = "evocade";

#define DECLARE(name) extern const evo_command evo_command_##name;
#define ADDRESS(name) &evo_command_##name,
#define NAME(name) #name,
EVO_COMMANDS(DECLARE)
static const evo_command *const COMMANDS[] = {EVO_COMMANDS(ADDRESS)};
static const char *const NAMES[] = {EVO_COMMANDS(NAME) NULL};

evo_status evo_command_find(const char *name, const evo_command **command) {
    int n;
    EVO_TRY(evo_choose_name(name, NAMES, "command", &n));
    *command = COMMANDS[n];
    return EVO_OK;
}

static int compare_places(const void *a, const void *b) {
    return (*(const evo_command *const *)a)->place - (*(const evo_command *const *)b)->place;
}

const evo_command *evo_command_at(size_t n) {
    const evo_command *sorted[EVO_COUNT(COMMANDS) + 1] = {EVO_COMMANDS(ADDRESS) NULL};
    qsort(sorted, EVO_COUNT(COMMANDS), sizeof(const evo_command *), compare_places);
    return sorted[n];
}
