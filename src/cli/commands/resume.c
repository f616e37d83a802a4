#include "cli/training.h"

static evo_status resume(const evo_arguments *arguments, cJSON *output) {
    evo_progress_view view = {0};
    evo_run_options options;
    EVO_AUTO(evo_json) summary = NULL;
    EVO_TRY(evo_read_training_options(arguments, &view, &options));
    evo_status status =
        evo_resume(arguments->operands[0], arguments->overrides, &options, &summary);
    return evo_hand_over(status, summary, output);
}

const evo_command evo_command_resume = {
    .name = "resume",
    .operands = "DIR|FILE",
    .summary = "go on with a run, on any number of ranks",
    .details = "One checkpoint file is enough; an older or a lone one goes on in a new folder.\n"
               "In its own folder, only the stop, checkpoint and test settings may change. A\n"
               "branch, in a new folder, may change most others too, as for a curriculum.",
    .place = 20,
    .options =
        (const evo_option[]){
            {"out", "DIR", "branch into this new folder, and leave the old one as it is"},
            EVO_TRAINING_OPTIONS,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .parallel = true,
    .stoppable = true,
    .run = resume,
    .show = evo_show_training,
};
