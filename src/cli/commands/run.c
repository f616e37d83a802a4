#include "cli/files.h"
#include "cli/training.h"

static evo_status run(const evo_arguments *arguments, cJSON *output) {
    evo_progress_view view = {0};
    evo_run_options options;
    EVO_TRY(evo_read_training_options(arguments, &view, &options));
    if (options.resume && !options.out)
        return evo_fail(EVO_BAD_INPUT, "--resume needs --out, to know which run to go on with");
    EVO_AUTO(evo_config) config = {0};
    EVO_AUTO(evo_json) summary = NULL;
    EVO_TRY(evo_load_given_config(arguments, &config));
    EVO_TRY_IN(arguments->operands[0], evo_refuse_untrainable(&config));
    evo_status status = evo_run(&config, &options, &summary);
    return evo_hand_over(status, summary, output);
}

const evo_command evo_command_run = {
    .name = "run",
    .operands = "CONFIG",
    .summary = "train an agent",
    .details =
        "It runs alone, or on all the ranks that mpirun or srun starts. It never overwrites a run.",
    .place = 10,
    .options =
        (const evo_option[]){
            {"out", "DIR", "the run's folder; without it, a new one under runs/"},
            {"resume", NULL, "go on with the run in --out, if it holds one"},
            EVO_TRAINING_OPTIONS,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .parallel = true,
    .stoppable = true,
    .run = run,
    .show = evo_show_training,
};
