#include "cli/files.h"

#include "common/durable.h"
#include "master/run/run.h"
#include "master/store/layout.h"

#include <fnmatch.h>

evo_status evo_load_given_config(const evo_arguments *arguments, evo_config *config) {
    const char *path = arguments->operands[0];
    if (fnmatch("*.py", path, 0) == 0)
        return evo_fail(EVO_BAD_INPUT,
                        "%s is a Python script, which needs the `evocade` that pip installs", path);
    EVO_WITH_BUILDS(.run =
                        evo_run_that_keeps_game(evo_option_text(arguments, "out"),
                                                evo_option_text(arguments, "accept-changed-game")));
    return evo_config_load(config, path, arguments->overrides, evo_option_text(arguments, "out"));
}

static bool is_a_record(const char *path) {
    static const char *const RECORDS[] = {
        EVO_CONFIG_FILE,    EVO_GIVEN_CONFIG_FILE, EVO_HISTORY_FILE, EVO_CHAMPION_FILE,
        EVO_CHAMPIONS_FILE, EVO_FRONT_FILE,        EVO_RESULT_FILE,  EVO_LOCK_FILE,
        EVO_IDENTITY_FILE,  EVO_START_FILE,        EVO_JOURNAL_FILE, EVO_BUILD_FILE};
    evo_path real, checkpoints;
    if (!realpath(path, real.text)) return false;
    if (fnmatch("*/" EVO_CHECKPOINTS_FOLDER "/gen-*.h5", real.text, 0) == 0) return true;
    char *name = strrchr(real.text, '/');
    *name++ = '\0';
    for (size_t i = 0; i < EVO_COUNT(RECORDS); i++)
        if (strcmp(name, RECORDS[i]) == 0)
            return evo_path_print(&checkpoints, "%s/" EVO_CHECKPOINTS_FOLDER, real.text) ==
                       EVO_OK &&
                   evo_is_folder(checkpoints.text);
    return false;
}

evo_status evo_write_given_file(const char *path, evo_span contents) {
    if (is_a_record(path))
        return evo_fail(EVO_BAD_INPUT, "%s is one of a run's own files; choose another name", path);
    return evo_file_write(path, contents);
}
