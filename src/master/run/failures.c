/* failures/gen-NNNNNN.jsonl: a line for each agent that a user's game failed under. A line is
 * an agent's file, with the seeds of the episodes that it was playing. */
#include "master/agents/agent_file.h"
#include "master/run/training.h"
#include "master/store/layout.h"
#include "worker/user_games/user_game.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MOST_LOGGED = 16 }; /* in a generation; one bad seed fails them all */

/* As texts, since a seed may not fit a double. A job without rows does not say which failed. */
static evo_status add_seeds(const evo_model *model, const evo_submission *submission,
                            const evo_job *job, cJSON *json) {
    cJSON *seeds;
    EVO_TRY(evo_json_add_array(json, "seeds", &seeds));
    for (uint32_t n = 0; n < job->episodes.count; n++) {
        if (job->rows && evo_job_row(submission, job, n)[EVO_COLUMN_FAILED] == 0) continue;
        char seed[24];
        snprintf(seed, sizeof seed, "%" PRIu64,
                 evo_user_game_seed(model, evo_episode_at(&job->episodes, n).key));
        EVO_TRY(evo_json_add_text(seeds, NULL, seed));
    }
    return EVO_OK;
}

static evo_status write_line(const evo_training *run, const evo_submission *submission,
                             const evo_job *job, evo_bytes *lines) {
    evo_span agent = evo_blobs_at(&submission->agents, job->agent);
    evo_network network;
    EVO_AUTO(evo_json) json = NULL;
    if (evo_network_read(agent, &network) == EVO_OK)
        EVO_TRY(evo_agent_file_to_json(run->config, agent, run->counts.generations + 1,
                                       EVO_NO_VALIDATION, &json));
    else /* an explorer or a student is more than its network */
        EVO_TRY(evo_json_new_object(&json));
    EVO_TRY(evo_json_add_number(json, "candidate", job->agent));
    EVO_TRY(evo_json_add_number(json, "failed_episodes", job->sums[EVO_COLUMN_FAILED]));
    EVO_TRY(add_seeds(&run->config->model, submission, job, json));
    return evo_json_print_line(json, false, lines);
}

evo_status evo_training_note_failures(evo_training *run, const evo_submission *submission) {
    for (size_t i = 0; i < submission->count; i++)
        if (submission->jobs[i].sums[EVO_COLUMN_FAILED] > 0 && run->failures.agents++ < MOST_LOGGED)
            EVO_TRY(write_line(run, submission, &submission->jobs[i], &run->failures.lines));
    return EVO_OK;
}

evo_status evo_training_log_failures(evo_training *run) {
    size_t agents = run->failures.agents;
    if (!agents) return EVO_OK;
    evo_path name;
    uint64_t generation = run->counts.generations + 1;
    EVO_TRY(evo_path_print(&name, EVO_FAILURES_FOLDER "/gen-%06" PRIu64 ".jsonl", generation));
    if (!run->failures.told)
        evo_notice("episodes failed for %zu agent%s of generation %" PRIu64
                   "; see %s/%s, and later files beside it",
                   agents, agents == 1 ? "" : "s", generation, run->path.text, name.text);
    EVO_TRY(evo_folder_make_inside(run->folder, EVO_FAILURES_FOLDER));
    EVO_TRY(evo_folder_write(run->folder, name.text, evo_bytes_span(&run->failures.lines)));
    run->failures.told = true;
    run->failures.agents = run->failures.lines.size = 0;
    return EVO_OK;
}
