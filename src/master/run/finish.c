/* The epilogue: the last validation, the test and result.json. None of it feeds back, so a run that
 * is extended later equals one that never stopped. */
#include "master/config/identity.h"
#include "master/run/baselines.h"
#include "master/store/layout.h"
#include "registry.h"
#include "worker/transport/cluster.h"

#include <math.h>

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
    if (status != EVO_OK && evo_stop_signal > 0)
        EVO_TRY(evo_json_add_number(summary, "signal", evo_stop_signal));
    EVO_TRY(evo_validation_to_json(run->champion.validation, summary));
    EVO_TRY(evo_json_add_number(summary, "ranks", evo_cluster_size()));
    EVO_TRY(evo_json_add_text(summary, "isa", evo_isa_current()->name));
    EVO_TRY(evo_json_add_number(summary, "training_seconds", run->counts.seconds));
    EVO_TRY(evo_json_add_object(summary, "seconds", &seconds));
    EVO_TRY(evo_json_add_number(seconds, "total", run->seconds.total));
    EVO_TRY(evo_json_add_number(seconds, "breed", run->seconds.breed));
    EVO_TRY(evo_json_add_number(seconds, "evaluate", run->seconds.evaluate));
    EVO_TRY(evo_json_add_number(seconds, "checkpoint", run->seconds.checkpoint));
    return evo_json_add_number(seconds, "writer", evo_folder_seconds(run->folder));
}

/* The last one that did not fail, since a game has played the most before that. */
static evo_status replay_one(evo_training *run, const evo_submission *test, evo_outcome *played,
                             evo_outcome *again) {
    const evo_job *job = &test->jobs[CHAMPION];
    uint32_t n = job->episodes.count - 1;
    while (n && evo_job_row(test, job, n)[EVO_COLUMN_FAILED] > 0) n--;
    const double *row = evo_job_row(test, job, n);
    *played =
        (evo_outcome){.score = row[EVO_COLUMN_SCORE], .steps = (uint32_t)row[EVO_COLUMN_STEPS]};
    return evo_replay_in_new_copy(&run->config->model, evo_bytes_span(&run->champion.agent),
                                  evo_episode_at(&job->episodes, n), again);
}

static bool agree(evo_outcome a, evo_outcome b) {
    return isnan(a.score + b.score) || (a.score == b.score && a.steps == b.steps);
}

/* The replay check's random actions miss what only good play leaves behind, such as a level that
 * rises with each win. Then the test is played again, in new copies if those agree. */
static evo_status confirm_test(evo_training *run, evo_submission *test) {
    evo_config *config = run->config;
    evo_outcome played, first, second;
    evo_evaluator_destroy(run->evaluator);
    run->evaluator = NULL;
    EVO_TRY(replay_one(run, test, &played, &first));
    if (agree(played, first)) return EVO_OK;
    EVO_TRY(replay_one(run, test, &played, &second));
    bool needs_new_copies = !config->model.fresh && agree(first, second);
    config->model.fresh |= needs_new_copies;
    evo_notice("%s is not repeatable: the champion's episode went otherwise in a new copy of it%s",
               config->model.title,
               needs_new_copies
                   ? ". So the test is played in new copies; to train so too, set game.fresh"
                   : "");
    EVO_TRY(evo_identity_set_unrepeatable(config));
    EVO_TRY(evo_training_write_identity(run));
    EVO_TRY(evo_training_record(run, EVO_RECORD_CHAMPION));
    if (!needs_new_copies) return EVO_OK;
    EVO_TRY(evo_training_open_game(run));
    return evo_evaluator_play(run->evaluator, test);
}

static evo_status play_test(evo_training *run, evo_submission *test) {
    uint64_t last = run->counts.generations;
    EVO_TRY(evo_champion_settle(&run->champion, run->config, last, run->evaluator));
    if (run->champion.crowned > last)
        EVO_TRY(evo_training_record(run, EVO_RECORD_NEW_CHAMPION | EVO_RECORD_CHAMPION));
    EVO_TRY(evo_folder_flush(run->folder));

    evo_episodes episodes = evo_test_episodes(run->config);
    EVO_TRY(
        evo_submission_add_agent(test, evo_bytes_span(&run->champion.agent), episodes, EVO_ROWS));
    EVO_TRY(evo_test_play(run, test));
    EVO_TRY(evo_training_heed_mismatch(run));
    bool trusted =
        run->config->model.game->from_user && evo_identity_is_repeatable(run->config->identity);
    return trusted ? confirm_test(run, test) : EVO_OK;
}

static evo_status add_score(const evo_training *run, evo_score score, cJSON *parent,
                            const char *key) {
    cJSON *json;
    EVO_TRY(evo_json_add_object(parent, key, &json));
    return evo_score_to_json(&score, &run->config->model.spec, json);
}

static evo_status describe_test(const evo_training *run, const evo_submission *test,
                                cJSON *summary) {
    cJSON *baselines;
    EVO_TRY(evo_identity_add_repeatable(run->config->identity, summary));
    EVO_TRY(evo_json_add_number(summary, "test_score", evo_test_score(test, CHAMPION).mean));
    EVO_TRY(add_score(run, evo_test_score(test, CHAMPION), summary, "test"));
    EVO_TRY(evo_test_judge(run, test, summary));
    EVO_TRY(evo_json_add_object(summary, "baselines", &baselines));
    EVO_TRY(add_score(run, evo_test_score(test, IDLE), baselines, "idle"));
    return add_score(run, evo_test_score(test, RANDOM), baselines, "random");
}

static evo_status write_result(evo_training *run, const evo_submission *test,
                               const cJSON *summary) {
    EVO_AUTO(evo_json) result = NULL;
    cJSON *scores;
    EVO_TRY(evo_json_new_object(&result));
    EVO_TRY(evo_json_copy_members(result, summary));
    EVO_TRY(evo_json_add_text(result, "version", EVO_VERSION));
    EVO_TRY(evo_json_add(result, "config", cJSON_Parse(run->settings.data)));
    EVO_TRY(evo_json_add(result, "changes", cJSON_Duplicate(run->changes, true)));
    EVO_TRY(evo_json_add_array(result, "test_scores", &scores));
    for (uint32_t i = 0; i < test->jobs[CHAMPION].episodes.count; i++)
        EVO_TRY(evo_json_add_number(scores, NULL,
                                    evo_job_row(test, &test->jobs[CHAMPION], i)[EVO_COLUMN_SCORE]));
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_print_line(result, true, &text));
    return evo_folder_write(run->folder, EVO_RESULT_FILE, evo_bytes_span(&text));
}

evo_status evo_training_finish(evo_training *run, evo_status status, cJSON **summary) {
    if (!evo_has_summary(status)) return status;
    EVO_TRY(evo_json_new_object(summary));
    EVO_TRY(describe(run, *summary));
    EVO_AUTO(evo_submission) test = {0};
    if (status == EVO_OK) status = play_test(run, &test);
    if (!evo_has_summary(status)) return status;
    EVO_TRY(describe_invocation(run, status, *summary));
    if (status == EVO_STOPPED) {
        EVO_TRY(evo_journal_write(&run->journal, INFINITY));
        EVO_TRY(evo_json_add_number(*summary, "test_score", NAN));
        return EVO_STOPPED;
    }
    EVO_TRY(describe_test(run, &test, *summary));
    EVO_TRY(write_result(run, &test, *summary));
    return evo_journal_remove(&run->journal);
}
