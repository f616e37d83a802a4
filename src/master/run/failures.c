/* failures/gen-NNNNNN.jsonl: a line for each agent that a user's game broke down under. A line is
 * an agent's file, with the seeds of the episodes that it was playing. */
#include "master/agent_file.h"
#include "master/run/training.h"
#include "worker/foreign/guest.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#define FAILURES_FOLDER "failures"

enum { MOST_LOGGED = 16 }; /* in a generation; one bad seed fails them all */

/* As texts, since a seed may not fit a double. A job without outcomes does not say which broke. */
static evo_status add_seeds(const evo_model *model, const evo_job *job, cJSON *json) {
    cJSON *seeds;
    EVO_TRY(evo_json_add_array(json, "seeds", &seeds));
    for (uint32_t n = 0; n < job->episodes.count; n++) {
        if (job->outcomes && !(job->outcomes[n].flags & EVO_BROKEN)) continue;
        char seed[24];
        snprintf(seed, sizeof seed, "%" PRIu64,
                 evo_guest_seed(model, evo_episode_at(&job->episodes, n).key));
        EVO_TRY(evo_json_add_text(seeds, NULL, seed));
    }
    return EVO_OK;
}

static evo_status write_line(const evo_training *run, const evo_job *job, evo_bytes *lines) {
    evo_span agent = evo_blobs_at(&run->trial.round.agents, job->agent);
    evo_network network;
    EVO_AUTO(evo_json) json = NULL;
    if (evo_network_read(agent, &network) == EVO_OK)
        EVO_TRY(evo_agent_file_to_json(run->config, agent, run->tally.generations + 1, NAN, &json));
    else /* an explorer or a pupil is more than its network */
        EVO_TRY(evo_json_new_object(&json));
    EVO_TRY(evo_json_add_number(json, "candidate", job->agent));
    EVO_TRY(evo_json_add_number(json, "failed_episodes", job->totals.broken));
    EVO_TRY(add_seeds(&run->config->model, job, json));
    return evo_json_print_line(json, false, lines);
}

evo_status evo_training_log_failures(evo_training *run) {
    const evo_round *round = &run->trial.round;
    EVO_AUTO(evo_bytes) lines = {0};
    size_t agents = 0;
    for (const evo_job *job = round->jobs; job < round->jobs + round->count; job++)
        if (job->totals.broken && agents++ < MOST_LOGGED) EVO_TRY(write_line(run, job, &lines));
    if (!agents) return EVO_OK;
    evo_path path;
    EVO_TRY(evo_path_print(&path, "%s/" FAILURES_FOLDER, run->path.text));
    if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
        return evo_fail(EVO_FAILED, "cannot make %s: %s", path.text, strerror(errno));
    uint64_t generation = run->tally.generations + 1;
    EVO_TRY(evo_path_print(&path, FAILURES_FOLDER "/gen-%06" PRIu64 ".jsonl", generation));
    if (!run->told_of_failures)
        evo_notice("episodes failed for %zu agent%s of generation %" PRIu64
                   "; see %s/%s, and later files beside it",
                   agents, agents == 1 ? "" : "s", generation, run->path.text, path.text);
    run->told_of_failures = true;
    return evo_folder_write(run->folder, path.text, evo_bytes_span(&lines));
}
