#include "cli/format.h"
#include "cli/help.h"
#include "cli/progress.h"
#include "common/file.h"
#include "common/isa.h"
#include "common/signals.h"
#include "common/wording.h"
#include "master/store/checkpoint.h"
#include "registry.h"
#include "worker/transport/cluster.h"
#include "worker/transport/serve.h"
#include "worker/user_games/loader.h"

#include <errno.h>
#include <stdio.h>

static bool has_word(int argc, char **argv, const char *word) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], word) == 0) return true;
    return false;
}

static void print_notice(void *context, const char *message) {
    (void)context;
    evo_progress_erase();
    fprintf(stderr, "evocade: %s\n", message);
}

/* Rank 0 reports every failure but a worker's losing touch with it. */
static evo_status serve(void) {
    evo_status status = evo_serve(NULL);
    evo_set_notice_handler(print_notice, NULL);
    if (status != EVO_OK && *evo_last_error()) print_notice(NULL, evo_last_error());
    return status;
}

static evo_status run_on_this_rank(const evo_arguments *arguments, cJSON *output) {
    const evo_command *command = arguments->command;
    if (command->stoppable) EVO_TRY(evo_catch_stop_signals());
    if (evo_option_text(arguments, "isa"))
        EVO_TRY(evo_isa_force(evo_option_text(arguments, "isa")));
    if (command->parallel) EVO_TRY(evo_cluster_join());
    if (evo_cluster_rank() > 0) return serve();

    evo_status status = command->run(arguments, output);
    evo_progress_erase();
    if (arguments->json || !command->show || (status != EVO_OK && status != EVO_STOPPED))
        return status;
    evo_make_json_printable(output);
    EVO_TRY(command->show(arguments, output));
    return status;
}

static evo_status obey(int argc, char **argv, cJSON *output) {
    const evo_command *command = NULL;
    bool help = argc < 2 || strcmp(argv[1], "help") == 0;
    if (argc > 1 + help && *argv[1 + help] != '-')
        EVO_TRY(evo_command_find(argv[1 + help], &command));
    bool json = has_word(argc, argv, "--json");
    if (has_word(argc, argv, "--version")) {
        if (!json) printf("evocade %s\n", EVO_VERSION);
        return evo_json_add_text(output, "version", EVO_VERSION);
    }
    if (help || has_word(argc, argv, "--help") || has_word(argc, argv, "-h")) {
        EVO_AUTO(evo_bytes) text = {0};
        EVO_TRY(evo_help(command, &text));
        if (!json) fputs(text.data, stdout);
        if (argc < 2) return evo_fail(EVO_BAD_INPUT, "name a command");
        return evo_json_add_text(output, "help", text.data);
    }
    if (!command) return evo_fail(EVO_BAD_INPUT, "the command comes first; see `evocade --help`");
    EVO_AUTO(evo_arguments) arguments = {0};
    EVO_TRY(evo_arguments_parse(&arguments, command, argc - 2, argv + 2));
    return run_on_this_rank(&arguments, output);
}

static evo_status conclude(evo_status status, bool json, cJSON *output) {
    if (status != EVO_OK && status != EVO_STOPPED) {
        print_notice(NULL, evo_last_error());
        if (json) EVO_TRY(evo_json_add_text(output, "error", evo_last_error()));
    }
    if (json) EVO_TRY(evo_print_json(output));
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fprintf(stderr, "evocade: cannot write the output: %s\n", strerror(errno));
    return EVO_FAILED;
}

/* The program that pip installs is Python, which calls this. */
EVO_API int evo_run_program(int argc, char **argv, evo_environment_maker *maker,
                            int interrupt_signal) {
    evo_make_environment = maker;
    evo_host.interrupt_signal = interrupt_signal;
    signal(SIGXFSZ, SIG_IGN); /* a write past the size limit then fails with a cause */
    evo_hold_closed_streams();
    evo_checkpoint_skip_cleanup_at_exit();
    evo_set_notice_handler(print_notice, NULL);
    evo_program_name = argv[0];
    evo_on_command_line = true;
    EVO_AUTO(evo_json) output = NULL;
    evo_status status = evo_json_new_object(&output);
    if (status == EVO_OK) status = obey(argc, argv, output);
    if (evo_cluster_rank() == 0) status = conclude(status, has_word(argc, argv, "--json"), output);
    return evo_cluster_leave(status);
}

int main(int argc, char **argv) { return evo_run_program(argc, argv, NULL, 0); }
