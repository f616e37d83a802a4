/* The epilogue: the last validation, the test and result.json. None of it feeds back, so a run that
 * is extended later equals one that never stopped. */
#include "master/run/training.h"
#include "master/store/layout.h"
#include "registry.h"
#include "worker/cluster.h"

#include <math.h>

enum { CHAMPION, IDLE, RANDOM };

static evo_status describe(const evo_training *run, cJSON *summary) {
    EVO_AUTO(evo_state) state = {0};
    EVO_TRY(evo_json_add_text(summary, "folder", run->path.text));
    EVO_TRY(evo_json_add_text(summary, "game", evo_model_title(&run->config->model)));
    EVO_TRY(evo_json_add_text(summary, "method", run->config->method->name));
    EVO_TRY(evo_training_save(run, &state));
    return evo_snapshot_describe(&state, summary);
}

static evo_status describe_invocation(const evo_training *run, evo_status status, cJSON *summary) {
    cJSON *seconds;
    const char *reason = status == EVO_OK                        ? run->stop_reason
                         : evo_stop_signal || !evo_stop_deadline ? "signal"
                                                                 : "time-limit";
    EVO_TRY(evo_json_add_text(summary, "stop_reason", reason));
    EVO_TRY(evo_json_add_number(summary, "validation", run->champion.validation));
    EVO_TRY(evo_json_add_number(summary, "ranks", evo_cluster_size()));
    EVO_TRY(evo_json_add_text(summary, "isa", evo_isa_current()->name));
    EVO_TRY(evo_json_add_number(summary, "training_seconds", run->tally.seconds));
    EVO_TRY(evo_json_add_object(summary, "seconds", &seconds));
    EVO_TRY(evo_json_add_number(seconds, "total", run->seconds.total));
    EVO_TRY(evo_json_add_number(seconds, "breed", run->seconds.breed));
    EVO_TRY(evo_json_add_number(seconds, "evaluate", run->seconds.evaluate));
    EVO_TRY(evo_json_add_number(seconds, "checkpoint", run->seconds.checkpoint));
    return evo_json_add_number(seconds, "writer", evo_folder_seconds(run->folder));
}

static evo_status play_test(evo_training *run, evo_round *test) {
    uint64_t last = run->tally.generations;
    EVO_TRY(evo_champion_settle(&run->champion, run->config, last, run->dispatch,
                                evo_training_hooks(run)));
    if (run->champion.crowned > last)
        EVO_TRY(evo_training_record(run, EVO_RECORD_CROWNING | EVO_RECORD_CHAMPION));
    EVO_TRY(evo_folder_flush(run->folder));

    evo_episodes episodes = evo_test_episodes(run->config);
    EVO_TRY(evo_round_add_scored(test, evo_bytes_span(&run->champion.agent), episodes));
    for (uint32_t baseline = EVO_AGENT_IDLE; baseline <= EVO_AGENT_RANDOM; baseline++)
        EVO_TRY(evo_round_add_scored(test, (evo_span){&baseline, sizeof baseline}, episodes));
    return evo_dispatch_play(run->dispatch, test, evo_training_hooks(run));
}

static evo_status add_score(const evo_training *run, const evo_job *job, cJSON *parent,
                            const char *key) {
    evo_score score = evo_score_of(job->outcomes, job->episodes.count);
    cJSON *json;
    EVO_TRY(evo_json_add_object(parent, key, &json));
    return evo_score_to_json(&score, &run->config->model.shape, json);
}

static evo_status describe_test(const evo_training *run, const evo_job jobs[], cJSON *summary) {
    cJSON *baselines;
    EVO_TRY(evo_json_add_number(
        summary, "test_score",
        evo_score_of(jobs[CHAMPION].outcomes, jobs[CHAMPION].episodes.count).mean));
    EVO_TRY(add_score(run, &jobs[CHAMPION], summary, "test"));
    EVO_TRY(evo_json_add_object(summary, "baselines", &baselines));
    EVO_TRY(add_score(run, &jobs[IDLE], baselines, "idle"));
    return add_score(run, &jobs[RANDOM], baselines, "random");
}

static evo_status write_result(evo_training *run, const evo_job *test, const cJSON *summary) {
    EVO_AUTO(evo_json) result = NULL;
    cJSON *scores;
    EVO_TRY(evo_json_new_object(&result));
    EVO_TRY(evo_json_copy_members(result, summary));
    EVO_TRY(evo_json_add_text(result, "version", EVO_VERSION));
    EVO_TRY(evo_json_add(result, "config", cJSON_Parse(run->settings.data)));
    EVO_TRY(evo_json_add(result, "changes", cJSON_Duplicate(run->changes, true)));
    EVO_TRY(evo_json_add_array(result, "test_scores", &scores));
    for (uint32_t i = 0; i < test->episodes.count; i++)
        EVO_TRY(evo_json_add_number(scores, NULL, test->outcomes[i].score));
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_print_line(result, true, &text));
    return evo_folder_write(run->folder, EVO_RESULT_FILE, evo_bytes_span(&text));
}

evo_status evo_training_finish(evo_training *run, evo_status status, cJSON **summary) {
    if (!evo_has_summary(status)) return status;
    EVO_TRY(evo_json_new_object(summary));
    EVO_TRY(describe(run, *summary));
    EVO_AUTO(evo_round) test = {0};
    if (status == EVO_OK) status = play_test(run, &test);
    if (!evo_has_summary(status)) return status;
    EVO_TRY(describe_invocation(run, status, *summary));
    if (status == EVO_STOPPED) {
        EVO_TRY(evo_json_add_number(*summary, "test_score", NAN));
        return EVO_STOPPED;
    }
    EVO_TRY(describe_test(run, test.jobs, *summary));
    return write_result(run, &test.jobs[CHAMPION], *summary);
}
