#include "cli/command.h"
#include "master/run/run.h"

#include <stdio.h>

static evo_status check(const evo_arguments *arguments, cJSON *output) {
    const char *path = arguments->operands[0];
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY(evo_config_load(&config, path, arguments->overrides));
    EVO_TRY_IN(path, evo_run_check(&config));
    EVO_TRY(evo_config_to_json(&config, &settings));
    return evo_json_copy_members(output, settings);
}

static evo_status show(const evo_arguments *arguments, const cJSON *settings) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_print_line(settings, true, &text));
    fputs(text.data, stdout);
    fflush(stdout);
    evo_notice("%s is valid", arguments->operands[0]);
    return EVO_OK;
}

const evo_command evo_command_check = {
    .name = "check",
    .operands = "CONFIG",
    .summary = "validate a configuration, and print its full settings",
    .place = 40,
    .options = (const evo_option[]){EVO_SET_OPTION, {0}},
    .fewest_operands = 1,
    .most_operands = 1,
    .run = check,
    .show = show,
};
