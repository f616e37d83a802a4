/* The input is a champion.json, opened and played as `evocade eval` would. */
#include "common/network_json.h"
#include "fuzz.h"
#include "master/agents/agent_file.h"
#include "master/agents/source.h"
#include "worker/rollout/rollout.h"

#include <unistd.h>

static const char *as_file(const uint8_t *data, size_t size) {
    static FILE *file;
    static char path[32];
    if (!file) file = tmpfile();
    REQUIRE(file && pwrite(fileno(file), data, size, 0) == (ssize_t)size);
    REQUIRE(ftruncate(fileno(file), size) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

static void check_round_trip(const evo_source *source) {
    EVO_AUTO(evo_json) written = NULL;
    EVO_AUTO(evo_json) read = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_bytes) again = {0};
    MUST(evo_agent_file_to_json(&source->config, evo_bytes_span(&source->agent), source->generation,
                                source->validation, &written));
    MUST(evo_json_print(written, true, &text));
    MUST(evo_json_parse(evo_bytes_span(&text), &read));
    MUST(evo_network_from_json(read, &again));
    REQUIRE(same_bytes(&source->agent, &again));
}

static void play_a_moment(const evo_source *source) {
    evo_outcome outcomes[2];
    evo_running_job task = {.agent = evo_bytes_span(&source->agent),
                            .episodes = evo_episodes_of(1, EVO_TEST, 0, EVO_COUNT(outcomes)),
                            .outcomes = outcomes};
    evo_rollout *rollout;
    MUST(evo_rollout_create(&source->config.model, true, &rollout));
    evo_rollout_add(rollout, &task);
    for (int i = 0; i < 3; i++) MUST(evo_rollout_advance(rollout));
    evo_rollout_destroy(rollout);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_run_code(data, size)) return 0;
    EVO_AUTO(evo_source) source = {0};
    evo_set_error("%s", "");
    if (!accepted(evo_source_open(&source, &(evo_source_query){.path = as_file(data, size)})))
        return 0;
    if (source.config.method) return 0; /* a planner's configuration, with no network */
    check_round_trip(&source);
    play_a_moment(&source);
    return 0;
}
