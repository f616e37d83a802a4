#include "cli/format.h"
#include "cli/training.h"
#include "master/store/overview.h"

#include <math.h>
#include <stdio.h>

/* One unreadable run must not hide the others of a sweep. */
static evo_status inspect_several(const evo_arguments *arguments, cJSON *output) {
    cJSON *runs, *run;
    int unreadable = 0;
    EVO_TRY(evo_json_add_array(output, "runs", &runs));
    for (const char **path = arguments->operands; *path; path++) {
        EVO_TRY(evo_json_add_object(runs, NULL, &run));
        if (evo_overview(*path, run) == EVO_OK) continue;
        unreadable++;
        evo_notice("%s", evo_last_error());
        EVO_TRY(evo_json_add_text(run, "status", "unreadable"));
        EVO_TRY(evo_json_add_text(run, "error", evo_last_error()));
    }
    return unreadable < arguments->operand_count
               ? EVO_OK
               : evo_fail(EVO_BAD_INPUT, "none of them is a readable run");
}

static evo_status inspect(const evo_arguments *arguments, cJSON *output) {
    return arguments->operand_count > 1 ? inspect_several(arguments, output)
                                        : evo_overview(arguments->operands[0], output);
}

static void print_table(const cJSON *runs) {
    const cJSON *run;
    int width = 3, finished = 0;
    cJSON_ArrayForEach (run, runs)
        width = EVO_MAX(width, (int)strlen(evo_json_get_text(run, "path")));
    printf("%-*s  %-10s  %11s  %8s  %12s  %10s  %s\n", width, "run", "status", "generations",
           "steps", "time", "validation", "test");
    cJSON_ArrayForEach (run, runs) {
        const char *status = evo_json_get_text(run, "status");
        finished += strcmp(status, "finished") == 0;
        printf("%-*s  %-10s  %11s  %8s  %12s  %10s  ", width, evo_json_get_text(run, "path"),
               *status ? status : "checkpoint",
               evo_pretty_count(evo_json_get_number(run, "generations")).text,
               evo_pretty_count(evo_total_steps_of(run)).text,
               evo_pretty_time(evo_json_get_number(run, "training_seconds")).text,
               evo_pretty_validation(evo_validation_from_json(run)).text);
        evo_print_score(cJSON_GetObjectItem(run, "test"));
        putchar('\n');
    }
    printf("%d of %d finished\n", finished, cJSON_GetArraySize(runs));
}

static void print_numbers(const cJSON *list) {
    const cJSON *item;
    printf("  %-12s", list->string);
    cJSON_ArrayForEach (item, list) printf(" %d", item->valueint);
    putchar('\n');
}

static void print_one(const cJSON *run) {
    const cJSON *item;
    printf("%s\n", evo_json_get_text(run, "path"));
    cJSON_ArrayForEach (item, run) {
        if (strcmp(item->string, "path") == 0 || strcmp(item->string, "test_score") == 0 ||
            strcmp(item->string, "validation_failures") == 0)
            continue;
        double x = cJSON_GetNumberValue(item);
        if (cJSON_IsString(item))
            printf("  %-12s %s\n", item->string, item->valuestring);
        else if (strcmp(item->string, "training_seconds") == 0)
            printf("  %-12s %s\n", "time", evo_pretty_time(x).text);
        else if (strcmp(item->string, "validation") == 0)
            printf("  %-12s %s\n", item->string,
                   evo_pretty_validation(evo_validation_from_json(run)).text);
        else if (strcmp(item->string, "options") == 0)
            print_numbers(item);
        else if (cJSON_IsBool(item))
            printf("  %-12s %s\n", item->string, cJSON_IsTrue(item) ? "yes" : "no");
        else if (x == floor(x))
            printf("  %-12s %.0f\n", item->string, x);
        else if (!cJSON_IsObject(item))
            printf("  %-12s %s\n", item->string, evo_pretty_score(x).text);
    }
    if (cJSON_HasObjectItem(run, "test")) evo_print_test(run);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    if (arguments->operand_count > 1)
        print_table(cJSON_GetObjectItem(output, "runs"));
    else
        print_one(output);
    return EVO_OK;
}

const evo_command evo_command_inspect = {
    .name = "inspect",
    .operands = "DIR|FILE...",
    .summary = "verify a run or a checkpoint, and say where it stands",
    .details = "It works on a live run. Given several, it prints a table.",
    .place = 50,
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .run = inspect,
    .show = show,
};
