#include "worker/user_games/fingerprint.h"

#include "common/file.h"

#include <strings.h>

enum { MAX_CODE_FILE = 1 << 30 };

evo_status evo_fingerprint_file(const char *path, uint64_t *fingerprint) {
    EVO_AUTO(evo_bytes) code = {0};
    EVO_TRY(evo_file_read(path, MAX_CODE_FILE, &code));
    *fingerprint = evo_hash(*fingerprint, code.data, code.size);
    return EVO_OK;
}

static bool is_script(const char *word) {
    static const char *const ENDINGS[] = {".py",   ".js",  ".mjs", ".ts",  ".jar",
                                          ".java", ".dll", ".jl",  ".lua", ".m",
                                          ".php",  ".pl",  ".r",   ".rb",  ".sh"};
    const char *ending = strrchr(word, '.');
    for (size_t i = 0; ending && i < EVO_COUNT(ENDINGS); i++)
        if (strcasecmp(ending, ENDINGS[i]) == 0) return true;
    return false;
}

/* A word that names no readable file adds nothing. */
static void add_word(const char *word, const char *folder, uint64_t *fingerprint) {
    evo_path path;
    if (evo_path_print(&path, "%s/%s", *word == '/' ? "" : folder, word) == EVO_OK)
        (void)evo_fingerprint_file(path.text, fingerprint);
}

uint64_t evo_fingerprint_command(char *const *words, const char *folder) {
    uint64_t fingerprint = 0;
    bool by_path = strchr(words[0], '/');
    for (char *const *word = words; *word; word++)
        if (is_script(*word)) add_word(*word, folder, &fingerprint);
    if (!fingerprint && by_path) add_word(words[0], folder, &fingerprint);
    return fingerprint;
}

evo_status evo_command_arguments(const cJSON *command, cJSON *arguments) {
    const cJSON *item;
    cJSON_ArrayForEach (item, command) {
        const char *word = cJSON_GetStringValue(item);
        if (!word || item == command->child || is_script(word)) continue;
        const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : word,
                   *name = strrchr(value, '/');
        bool is_path = name && !strpbrk(word, " \n") && value[strspn(value, "0123456789/")];
        EVO_AUTO(evo_bytes) text = {0};
        EVO_TRY(evo_bytes_print(&text, "%.*s%s", (int)(value - word), word,
                                is_path ? name + 1 : value));
        EVO_TRY(evo_json_add_text(arguments, NULL, text.data));
    }
    return EVO_OK;
}
