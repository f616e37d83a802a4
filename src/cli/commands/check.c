#include "cli/files.h"
#include "cli/format.h"
#include "master/config/identity.h"
#include "master/run/run.h"
#include "worker/user_games/description.h"
#include "worker/user_games/loader.h"

#include <math.h>
#include <stdio.h>

static evo_status project(const evo_config *config, const evo_replay_check *check, cJSON *trial) {
    double per_generation, hours = check->seconds / 3600;
    double episodes = evo_config_project_episodes(config, check->steps, &per_generation);
    evo_notice("a generation plays %s episodes: %s of one core at that length",
               evo_pretty_count(per_generation).text,
               evo_pretty_time(per_generation * check->seconds).text);
    if (!isnan(episodes))
        evo_notice("the run plays %s: %.3g core-hours, and more if better agents last longer",
                   evo_pretty_count(episodes).text, episodes * hours);
    if (config->evaluation.candidate_steps > 2 * check->steps * config->evaluation.episodes)
        evo_notice("if luck decides the ranking, candidates play up to %.0f times as many episodes",
                   config->evaluation.candidate_steps / check->steps / config->evaluation.episodes);
    EVO_TRY(evo_json_add_number(trial, "core_hours_per_generation", per_generation * hours));
    return evo_json_add_number(trial, "core_hours", episodes * hours);
}

static evo_status try_game(evo_config *config, cJSON *trial) {
    const evo_model *model = &config->model;
    evo_replay_check check = {.strict = true};
    bool was_fresh = model->fresh;
    if (evo_identity_check_replay(config, &check) != EVO_OK) return EVO_BAD_INPUT;
    /* An outside simulator may be past mending, but a plugin's table promises this. */
    if (evo_is_plugin(model) && *evo_plugin_path(model) &&
        (!check.repeatable || model->fresh != was_fresh))
        return evo_fail(
            EVO_BAD_INPUT,
            "%s is not repeatable as it is. Take all chance from the seed, set the whole "
            "state in a reset, and keep nothing in globals%s",
            model->title, check.repeatable ? "; or set game.fresh, which is slower" : "");
    evo_notice("%s played %d episodes with random actions, of %s steps and %.3g s on average",
               model->title, check.episodes, evo_pretty_score(check.steps).text, check.seconds);
    EVO_TRY(evo_json_add_number(trial, "episodes", check.episodes));
    EVO_TRY(evo_json_add_number(trial, "steps_per_episode", check.steps));
    EVO_TRY(evo_json_add_number(trial, "seconds_per_episode", check.seconds));
    EVO_TRY(evo_json_add(trial, "repeatable", cJSON_CreateBool(check.repeatable)));
    EVO_TRY(evo_json_add(trial, "fresh", cJSON_CreateBool(model->fresh)));
    return config->method->ready_agent ? EVO_OK : project(config, &check, trial);
}

static evo_status tell_of_lanes(const evo_model *model, cJSON *settings) {
    const char *obstacle = evo_plugin_obstacle(model), *isa = evo_isa_current()->name;
    cJSON *compiled;
    EVO_TRY(evo_json_add_object(settings, "compiled", &compiled));
    EVO_TRY(evo_json_add(compiled, "vectorised", cJSON_CreateBool(!obstacle)));
    if (!obstacle) {
        evo_notice("the step of %s was vectorised for %s", model->title, isa);
        return EVO_OK;
    }
    evo_notice("the step of %s was not vectorised for %s, so it plays more slowly: %s",
               model->title, isa, obstacle);
    return evo_json_add_text(compiled, "obstacle", obstacle);
}

static evo_status tell_of_choices(const evo_model *model, cJSON *settings) {
    const evo_game_spec *spec = &model->spec;
    cJSON *choices;
    if (!spec->masked && !evo_spec_has_options(spec)) return EVO_OK;
    if (evo_spec_has_options(spec))
        evo_notice("the choices of %s have %d options in all, and its networks %d outputs",
                   evo_model_title(model), evo_spec_all_options(spec), evo_spec_outputs(spec));
    if (spec->masked)
        evo_notice("the mask of %s is its inputs %d to %d", evo_model_title(model),
                   evo_spec_first_of_mask(spec), spec->inputs - 1);
    EVO_TRY(evo_json_add_object(settings, "choices", &choices));
    return evo_choices_to_json(spec, choices);
}

static evo_status tell_of_defaults(const evo_config *config) {
    EVO_AUTO(evo_bytes) text = {0};
    const cJSON *section, *item;
    cJSON_ArrayForEach (section, config->chosen)
        cJSON_ArrayForEach (item, section) {
            EVO_AUTO(evo_bytes) value = {0};
            EVO_TRY(evo_json_print(item, false, &value));
            EVO_TRY(evo_bytes_print(&text, "%s%s.%s=%s", text.size ? ", " : "", section->string,
                                    item->string, value.data));
        }
    if (text.size) evo_notice("chosen for this game and budget: %s", text.data);
    return EVO_OK;
}

static evo_status check(const evo_arguments *arguments, cJSON *output) {
    const char *path = arguments->operands[0];
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY(evo_load_given_config(arguments, &config));
    EVO_TRY_IN(path, evo_run_check(&config, evo_option_text(arguments, "out"),
                                   evo_option_text(arguments, "accept-changed-game")));
    EVO_TRY(evo_config_to_json(&config, &settings));
    EVO_TRY(tell_of_choices(&config.model, settings));
    EVO_TRY(tell_of_defaults(&config));
    if (evo_plugin_build(&config.model).size) EVO_TRY(tell_of_lanes(&config.model, settings));
    if (config.model.game->from_user && !evo_option_text(arguments, "no-trial")) {
        cJSON *trial;
        EVO_TRY(evo_json_add_object(settings, "trial", &trial));
        EVO_TRY_IN(path, try_game(&config, trial));
    }
    return evo_json_copy_members(output, settings);
}

static evo_status show(const evo_arguments *arguments, const cJSON *output) {
    EVO_AUTO(evo_json) settings = NULL;
    EVO_TRY(evo_json_copy(output, &settings));
    cJSON_DeleteItemFromObject(settings, "trial");
    cJSON_DeleteItemFromObject(settings, "compiled");
    cJSON_DeleteItemFromObject(settings, "choices");
    EVO_TRY(evo_print_json(settings));
    fflush(stdout);
    bool unrepeatable =
        cJSON_IsFalse(cJSON_GetObjectItem(cJSON_GetObjectItem(output, "trial"), "repeatable"));
    evo_notice("%s %s", arguments->operands[0],
               unrepeatable ? "can be trained, but its game is not repeatable" : "is valid");
    return EVO_OK;
}

const evo_command evo_command_check = {
    .name = "check",
    .operands = "CONFIG",
    .summary = "validate a configuration, and print its full settings",
    .details = "A plugin or a command game also plays a few episodes twice, to show that it is\n"
               "repeatable and finite, and to project the run's core-hours.",
    .place = 40,
    .options =
        (const evo_option[]){
            {"no-trial", NULL, "play no episodes of your own game"},
            {"out", "DIR", "also check that the run in this folder, if it holds one, can go on so"},
            {"accept-changed-game", NULL, "with --out, as for `evocade run`"},
            EVO_SET_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = check,
    .show = show,
};
