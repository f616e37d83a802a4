/* The input is a wire_prefix, then a worker's result or a chunk, whose agents are played. */
#include "fuzz.h"
#include "worker/planner/settings.h"
#include "worker/planner/student.h"
#include "worker/rollout/columns.h"
#include "worker/rollout/runner.h"

static void read_result(evo_span message, evo_detail detail, uint32_t episodes) {
    EVO_AUTO_FREE double *rows = NULL;
    EVO_AUTO_FREE evo_bytes *traces = NULL;
    enum { WIDTH = 5 };
    MUST(EVO_NEW(rows, episodes * WIDTH));
    MUST(EVO_NEW(traces, episodes));
    while (evo_read_result(&message, detail, episodes, WIDTH, rows, traces) == EVO_OK) {
    }
    for (uint32_t i = 0; i < episodes; i++) evo_bytes_free(&traces[i]);
}

/* A sound chunk may ask for hours of planning in one step, which would pass for a hang. */
static bool plans_at_length(evo_span agent) {
    evo_planner_settings settings;
    if (evo_agent_kind_of(agent) == EVO_AGENT_STUDENT)
        evo_span_take(&agent, 1, sizeof(evo_student_header));
    return evo_planner_take_agent(&agent, &settings) == EVO_OK &&
           1.0 * settings.horizon * settings.population * settings.generations > 2e4;
}

static void play_a_moment(const evo_model *model, const evo_chunk_jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++)
        if (plans_at_length(jobs->items[i].agent)) return;
    EVO_AUTO(evo_bytes) report = {0};
    evo_runner *runner;
    bool finished = false;
    MUST(evo_runner_create(model, EVO_WANT_REWARD, &runner));
    evo_status status = evo_runner_add(runner, (evo_header){0}, jobs, NULL);
    for (int i = 0; i < 5 && status == EVO_OK && !finished; i++) {
        status = evo_runner_advance(runner);
        if (status == EVO_OK) MUST(evo_runner_collect(runner, &report, &finished));
    }
    evo_runner_abandon(runner);
    evo_runner_destroy(runner);
}

static void play_chunk(evo_span message, const evo_game *game) {
    EVO_AUTO(evo_model) model = {0};
    evo_chunk_jobs jobs = {0};
    if (open_default(game, &model) &&
        evo_read_chunk(message, model.spec.opponent_parameters, &jobs) == EVO_OK)
        play_a_moment(&model, &jobs);
    free(jobs.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    evo_span message = {data, size}; /* libFuzzer's copy is aligned, and ends where it says */
    const wire_prefix *prefix = evo_span_take(&message, 1, sizeof *prefix);
    if (!prefix) return 0;
    const evo_isa *isa = evo_isa_available(prefix->isa % 4);
    MUST(evo_isa_force((isa ? isa : evo_isa_available(0))->name));
    int games = 1;
    while (evo_game_at(games)) games++;
    if (prefix->is_result)
        read_result(message, prefix->detail % (EVO_INPUTS + 1), 1 + prefix->episodes % 8);
    else
        play_chunk(message, evo_game_at(prefix->game % games));
    return 0;
}
