#include "cli/command.h"
#include "common/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

const evo_option EVO_COMMON_OPTIONS[] = {
    {"json", NULL, "print one JSON object on standard output"},
    {"isa", "NAME", "force a code path: avx512, avx2, neon or scalar"},
    {"help", NULL, "print this help"},
    {"version", NULL, "print the version"},
    {0},
};

static evo_status read_option(evo_arguments *arguments, const evo_option *const *options,
                              char ***argv, char **end) {
    const char *word = **argv + 2, *value = strchr(word, '=');
    EVO_AUTO(evo_bytes) name = {0};
    int n;
    EVO_TRY(evo_bytes_append(&name, word, strcspn(word, "=")));
    EVO_TRY(evo_choose_name(name.data, arguments->names, "option", &n));
    const evo_option *option = options[n];
    if (!option->value && value)
        return evo_fail(EVO_BAD_INPUT, "--%s takes no value", option->name);
    if (value)
        value++;
    else if (!option->value)
        value = "";
    else if (*argv + 1 < end && strncmp((*argv)[1], "--", 2) != 0)
        value = *++*argv;
    if (!value || (option->value && !*value))
        return evo_fail(EVO_BAD_INPUT, "--%s needs a value: --%s %s", option->name, option->name,
                        option->value);

    arguments->values[n] = value;
    if (strcmp(option->name, "set") == 0) arguments->overrides[arguments->override_count++] = value;
    return EVO_OK;
}

evo_status evo_arguments_parse(evo_arguments *arguments, const evo_command *command, int argc,
                               char **argv) {
    const evo_option *options[EVO_MAX_OPTIONS], *lists[] = {command->options, EVO_COMMON_OPTIONS};
    int count = 0;
    for (size_t i = 0; i < EVO_COUNT(lists); i++)
        for (const evo_option *option = lists[i]; option && option->name; option++) {
            if (count == EVO_MAX_OPTIONS)
                return evo_fail(EVO_FAILED, "%s has too many options", command->name);
            arguments->names[count] = option->name;
            options[count++] = option;
        }
    arguments->command = command;
    EVO_TRY(EVO_NEW(arguments->operands, argc + 1));
    EVO_TRY(EVO_NEW(arguments->overrides, argc + 1));

    bool operands_only = false;
    for (char **end = argv + argc; argv < end; argv++) {
        if (operands_only || **argv != '-')
            arguments->operands[arguments->operand_count++] = *argv;
        else if (strcmp(*argv, "--") == 0)
            operands_only = true;
        else if ((*argv)[1] == '-')
            EVO_TRY(read_option(arguments, options, &argv, end));
        else
            return evo_fail(EVO_BAD_INPUT, "unknown option %s; options start with two dashes",
                            *argv);
    }
    arguments->json = evo_option_text(arguments, "json");
    if (arguments->operand_count < command->fewest_operands ||
        arguments->operand_count > command->most_operands)
        return evo_fail(EVO_BAD_INPUT, "usage: evocade %s %s [OPTIONS]; see `evocade %s --help`",
                        command->name, command->operands, command->name);
    return EVO_OK;
}

void evo_arguments_free(evo_arguments *arguments) {
    free(arguments->operands);
    free(arguments->overrides);
}

const char *evo_option_text(const evo_arguments *arguments, const char *name) {
    for (int n = 0; arguments->names[n]; n++)
        if (strcmp(arguments->names[n], name) == 0) return arguments->values[n];
    return NULL;
}

evo_status evo_option_integer(const evo_arguments *arguments, const char *name, int64_t min,
                              int64_t max, int64_t *value) {
    const char *text = evo_option_text(arguments, name);
    if (!text) return EVO_OK;
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (!*end && !errno && *value >= min && *value <= max) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "--%s is %s, but must be a whole number from %" PRId64 " to %" PRId64, name,
                    text, min, max);
}

evo_status evo_option_choice(const evo_arguments *arguments, const char *name,
                             const char *const *choices, int *value) {
    const char *text = evo_option_text(arguments, name);
    return text ? evo_choose_name(text, choices, name, value) : EVO_OK;
}

/* Not above zero if it is no duration. */
static double duration_of(const char *text) {
    static const char UNITS[] = "smhd";
    static const double SECONDS[] = {1, 60, 3600, 86400};
    if (!isdigit((unsigned char)*text)) return 0;
    char *end;
    double days = 0, amount = strtod(text, &end);
    const char *unit = *end ? strchr(UNITS, tolower((unsigned char)*end)) : NULL;
    if (unit) return end[1] ? 0 : amount * SECONDS[unit - UNITS];

    bool has_days = *end == '-' && isdigit((unsigned char)end[1]);
    if (has_days) {
        days = amount;
        amount = strtod(end + 1, &end);
    }
    int fields = 1;
    for (; fields < 3 && *end == ':' && isdigit((unsigned char)end[1]); fields++)
        amount = 60 * amount + strtod(end + 1, &end);
    for (; has_days && fields < 3; fields++) amount *= 60; /* after days come hours */
    return *end ? 0 : 86400 * days + amount;
}

evo_status evo_option_seconds(const evo_arguments *arguments, const char *name, double *value) {
    const char *text = evo_option_text(arguments, name);
    if (!text || (*value = duration_of(text)) > 0) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "--%s is %s, but must be a time such as 90 (seconds), 30m, 12h, 2d or 12:00:00",
                    name, text);
}
