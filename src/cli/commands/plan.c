#include "cli/command.h"
#include "cli/format.h"
#include "master/config/config.h"
#include "worker/planner/scenario.h"

#include <stdio.h>

static evo_status report(const evo_scenario_config *config, const evo_solution *solution,
                         cJSON *output) {
    int horizon = config->search.horizon;
    EVO_TRY(evo_json_add(output, "actions", cJSON_CreateIntArray(solution->actions, horizon)));
    const evo_game_spec *spec = &config->model.spec;
    EVO_TRY(evo_json_add(output, "action_names",
                         cJSON_CreateStringArray(spec->action_names, spec->actions)));
    EVO_TRY(evo_json_add_number(output, "fitness", solution->fitness));
    EVO_TRY(evo_json_add(output, "survives", cJSON_CreateBool(solution->survived == horizon)));
    EVO_TRY(evo_json_add_number(output, "frames_survived", solution->survived));
    EVO_TRY(evo_json_add_number(output, "simulated_frames", (double)solution->simulated));
    return evo_json_add_number(output, "seconds", solution->seconds);
}

static evo_status plan(const evo_arguments *arguments, cJSON *output) {
    const char *path = arguments->operands[0];
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_scenario_config) config = {0};
    EVO_AUTO(evo_solution) solution = {0};
    EVO_TRY(evo_json_load(path, EVO_MAX_CONFIG_FILE, &json));
    if (cJSON_IsObject(json)) EVO_TRY(evo_apply_overrides(json, arguments->overrides));
    EVO_TRY_IN(path, evo_scenario_config_from_json(&config, json));
    EVO_TRY(evo_scenario_solve(&config, &solution));
    return report(&config, &solution, output);
}

static evo_status show(const evo_arguments *arguments, const cJSON *answer) {
    (void)arguments;
    const cJSON *names = cJSON_GetObjectItem(answer, "action_names"), *action;
    int frame = 0, first = 1, survived = (int)evo_json_get_number(answer, "frames_survived");
    puts("     frames  action");
    cJSON_ArrayForEach (action, cJSON_GetObjectItem(answer, "actions")) {
        bool fatal = ++frame > survived;
        if (!fatal && action->next && action->next->valueint == action->valueint) continue;
        char frames[32];
        if (first < frame)
            snprintf(frames, sizeof frames, "%d-%d", first, frame);
        else
            snprintf(frames, sizeof frames, "%d", frame);
        printf("%11s  %s\n", frames, cJSON_GetArrayItem(names, action->valueint)->valuestring);
        first = frame + 1;
        if (!fatal) continue;
        printf("The ship is hit in frame %d: no better plan was found.\n", frame);
        break;
    }
    printf("fitness %.3f; %s frames simulated in %.2f ms\n", evo_json_get_number(answer, "fitness"),
           evo_pretty_count(evo_json_get_number(answer, "simulated_frames")).text,
           1e3 * evo_json_get_number(answer, "seconds"));
    return EVO_OK;
}

const evo_command evo_command_plan = {
    .name = "plan",
    .operands = "SCENARIO",
    .summary = "find the best plan from one Galaga position",
    .details = "SCENARIO is a JSON file such as\n"
               "  {\"ship_x\": 400, \"horizon\": 30, \"enemies\": [{\"x\": 300, \"y\": 80}],\n"
               "   \"bullets\": [{\"x\": 375, \"y\": 490, \"vx\": 0, \"vy\": 4}]}\n"
               "It may also have a \"seed\", and a \"method\" section with the planner's settings.",
    .place = 35,
    .options =
        (const evo_option[]){
            {"set", "KEY=VALUE", "override a setting, as in method.search=cmaes; repeatable"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = plan,
    .show = show,
};
