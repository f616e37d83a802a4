#include "cli/training.h"

#include "cli/format.h"

#include <stdio.h>

evo_status evo_read_training_options(const evo_arguments *arguments, evo_progress_view *view,
                                     evo_run_options *options) {
    *options = (evo_run_options){
        .out = evo_option_text(arguments, "out"),
        .resume = evo_option_text(arguments, "resume"),
        .accept_changed_game = evo_option_text(arguments, "accept-changed-game"),
        .on_progress = evo_progress_show,
        .context = view,
    };
    EVO_TRY(evo_option_choice(arguments, "progress", EVO_PROGRESS_STYLES, &view->style));
    return evo_option_seconds(arguments, "time-limit", &options->time_limit);
}

evo_status evo_hand_over(evo_status status, const cJSON *summary, cJSON *output) {
    if (evo_has_summary(status)) EVO_TRY(evo_json_copy_members(output, summary));
    return status;
}

double evo_total_steps_of(const cJSON *summary) {
    return evo_json_get_number(summary, cJSON_HasObjectItem(summary, "total_steps") ? "total_steps"
                                                                                    : "steps");
}

void evo_print_test(const cJSON *summary) {
    const cJSON *baseline;
    printf("  test score   ");
    evo_explain_score(cJSON_GetObjectItem(summary, "test"), "fresh episodes");
    cJSON_ArrayForEach (baseline, cJSON_GetObjectItem(summary, "baselines")) {
        printf("\n  %-13s", baseline->string);
        evo_print_score(baseline);
    }
    putchar('\n');
    evo_print_if_unrepeatable(summary);
}

static void suggest(const char *lead, const char *command, const char *folder) {
    printf("%s%s %s ", lead, evo_program_name, command);
    evo_print_quoted(folder);
    putchar('\n');
}

evo_status evo_show_training(const evo_arguments *arguments, const cJSON *summary) {
    (void)arguments;
    const char *folder = evo_json_get_text(summary, "folder");
    bool finished = cJSON_HasObjectItem(summary, "test");
    double steps = evo_total_steps_of(summary),
           seconds = evo_json_get_number(summary, "training_seconds");
    printf("%s after %s generations (%s): %s steps in %s, %s steps/s\n",
           finished ? "Finished" : "Stopped",
           evo_pretty_count(evo_json_get_number(summary, "generations")).text,
           evo_json_get_text(summary, "stop_reason"), evo_pretty_count(steps).text,
           evo_pretty_time(seconds).text, evo_pretty_count(steps / seconds).text);
    if (!finished) {
        suggest("Go on with: ", "resume", folder);
        return EVO_OK;
    }
    evo_print_test(summary);
    printf("  state hash   %s\n", evo_json_get_text(summary, "state_hash"));
    const evo_game *game;
    bool draws = evo_game_find(evo_json_get_text(summary, "game"), &game) == EVO_OK && game->draw &&
                 !game->from_user;
    suggest("Next: ", draws ? "watch" : "report", folder);
    return EVO_OK;
}
