/* The input is a configuration file, and then --set options, each after a NUL. */
#include "fuzz.h"
#include "master/config/config.h"

enum { MAX_OVERRIDES = 4 };

static void print(const evo_config *config, evo_bytes *text) {
    EVO_AUTO(evo_json) json = NULL;
    MUST(evo_config_to_json(config, &json));
    MUST(evo_json_print(json, true, text));
}

/* A resume depends on this: config.json means what the user's file meant. */
static void check_round_trip(const evo_config *config) {
    EVO_AUTO(evo_bytes) first = {0};
    EVO_AUTO(evo_bytes) second = {0};
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_config) again = {0};
    print(config, &first);
    MUST(evo_json_parse(evo_bytes_span(&first), &json));
    MUST(evo_config_from_json(&again, json));
    print(&again, &second);
    REQUIRE(same_bytes(&first, &second));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_run_code(data, size)) return 0;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_config) config = {0};
    MUST(evo_bytes_append(&text, data, size));
    const char *overrides[MAX_OVERRIDES + 1] = {0}, *part = text.data;
    for (int i = 0; i < MAX_OVERRIDES && (part += strlen(part)) < text.data + size; i++)
        overrides[i] = ++part;

    /* The whole input too: a file may hold NULs, and has none after its end. */
    evo_set_error("%s", "");
    if (!accepted(evo_json_parse((evo_span){data, size}, &json)) && *overrides)
        accepted(evo_json_parse(evo_span_of_text(text.data), &json));
    evo_set_error("%s", "");
    if (json && accepted(evo_config_adopt(&config, "input", json, overrides)))
        check_round_trip(&config);
    return 0;
}
