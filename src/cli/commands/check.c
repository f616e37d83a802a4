#include "cli/files.h"
#include "cli/format.h"
#include "master/run/run.h"
#include "worker/foreign/audition.h"
#include "worker/foreign/loader.h"

#include <math.h>
#include <stdio.h>

/* NaN unless a stop counts generations, candidates or steps. Racing can only lower the cost. */
static double project_episodes(const evo_config *config, double population, double steps,
                               double *per_generation) {
    const evo_evaluation *evaluation = &config->evaluation;
    const evo_stop *stop = &config->stop;
    double training = population * evaluation->episodes;
    *per_generation =
        training + (double)evaluation->validation_candidates * evaluation->validation_episodes;
    const double limits[] = {(double)stop->generations, (double)stop->evaluations / population,
                             (double)stop->steps / (training * steps)};
    double generations = NAN;
    for (size_t i = 0; i < EVO_COUNT(limits); i++)
        if (limits[i] > 0) generations = fmin(generations, ceil(limits[i]));
    const double TESTED = 3; /* the champion and two baselines */
    return generations * *per_generation + TESTED * evaluation->test_episodes;
}

static evo_status project(const evo_config *config, double population, const evo_audition *audition,
                          cJSON *trial) {
    double per_generation, hours = audition->seconds / 3600;
    double episodes = project_episodes(config, population, audition->steps, &per_generation);
    evo_notice("a generation plays %s episodes: %s of one core at that length",
               evo_pretty_count(per_generation).text,
               evo_pretty_time(per_generation * audition->seconds).text);
    if (!isnan(episodes))
        evo_notice("the run plays %s: %.3g core-hours, and more if better agents last longer",
                   evo_pretty_count(episodes).text, episodes * hours);
    EVO_TRY(evo_json_add_number(trial, "core_hours_per_generation", per_generation * hours));
    return evo_json_add_number(trial, "core_hours", episodes * hours);
}

static evo_status try_game(const evo_config *config, size_t population, cJSON *trial) {
    const evo_model *model = &config->model;
    evo_audition audition;
    EVO_TRY(evo_audition_game(model, &audition));
    if (!audition.repeatable) {
        evo_set_error("%s is not deterministic: the same seed and actions gave another episode. "
                      "Take all chance from the seed, set the whole state in a reset, and keep "
                      "nothing in globals",
                      model->title);
        /* An outside simulator may be past mending, and can still be trained on. */
        if (evo_is_plugin(model)) return EVO_BAD_INPUT;
        evo_notice("%s; or else no run can be repeated", evo_last_error());
    }
    evo_notice("%s played %d episodes with random actions, of %s steps and %.3g s on average",
               model->title, audition.episodes, evo_pretty_score(audition.steps).text,
               audition.seconds);
    EVO_TRY(evo_json_add_number(trial, "episodes", audition.episodes));
    EVO_TRY(evo_json_add_number(trial, "steps_per_episode", audition.steps));
    EVO_TRY(evo_json_add_number(trial, "seconds_per_episode", audition.seconds));
    EVO_TRY(evo_json_add(trial, "deterministic", cJSON_CreateBool(audition.repeatable)));
    return population ? project(config, (double)population, &audition, trial) : EVO_OK;
}

static evo_status check(const evo_arguments *arguments, cJSON *output) {
    const char *path = arguments->operands[0];
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_json) settings = NULL;
    size_t population;
    EVO_TRY(evo_load_given_config(arguments, &config));
    EVO_TRY_IN(path, evo_run_check(&config, &population));
    EVO_TRY(evo_config_to_json(&config, &settings));
    if (config.model.game->foreign && !evo_option_text(arguments, "no-trial")) {
        cJSON *trial;
        EVO_TRY(evo_json_add_object(settings, "trial", &trial));
        EVO_TRY_IN(path, try_game(&config, population, trial));
        if (!arguments->json) cJSON_DeleteItemFromObject(settings, "trial");
    }
    return evo_json_copy_members(output, settings);
}

static evo_status show(const evo_arguments *arguments, const cJSON *settings) {
    EVO_TRY(evo_print_json(settings));
    fflush(stdout);
    evo_notice("%s is valid", arguments->operands[0]);
    return EVO_OK;
}

const evo_command evo_command_check = {
    .name = "check",
    .operands = "CONFIG",
    .summary = "validate a configuration, and print its full settings",
    .details = "A plugin or a command game also plays a few episodes twice, to show that it is\n"
               "deterministic and finite, and to project the run's core-hours.",
    .place = 40,
    .options =
        (const evo_option[]){
            {"no-trial", NULL, "play no episodes of your own game"},
            EVO_SET_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = check,
    .show = show,
};
