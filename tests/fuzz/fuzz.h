/* What the targets share. Beyond not crashing, each checks that what it accepts reads back the
 * same, and that what it refuses is explained. */
#pragma once

#include "worker/interface/game.h"

#include <stdio.h>
#include <strings.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (condition) break;                                                                      \
        fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, evo_last_error());     \
        abort();                                                                                   \
    } while (0)
#define MUST(call) REQUIRE((call) == EVO_OK)

/* Takes the status of a call that was made with the last error cleared. */
static inline bool accepted(evo_status status) {
    REQUIRE(status == EVO_OK || (status == EVO_BAD_INPUT && *evo_last_error()));
    return status == EVO_OK;
}

static inline bool same_bytes(const evo_bytes *a, const evo_bytes *b) {
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

/* A fuzzer must never load or start a program that its input names. Only an escape of the form
 * \u00.. could hide a letter of these keys. */
static inline bool may_run_code(const uint8_t *data, size_t size) {
    static const char *const WORDS[] = {"plugin", "source", "command", "python", "\\u00"};
    for (size_t i = 0; i < EVO_COUNT(WORDS); i++)
        for (size_t at = 0, length = strlen(WORDS[i]); at + length <= size; at++)
            if ((data[at] | ' ') == (WORDS[i][0] | ' ') &&
                strncasecmp((const char *)data + at, WORDS[i], length) == 0)
                return true;
    return false;
}

/* The game with its default settings. False for a user's game, which has no rules until a setting
 * names them. */
static inline bool open_default(const evo_game *game, evo_model *model) {
    return evo_model_init(model, game) == EVO_OK && evo_model_open(model) == EVO_OK;
}

/* How the wire target's input starts. */
typedef struct wire_prefix {
    uint8_t isa, game, is_result, detail;
    uint32_t episodes;
} wire_prefix;
