/* The generation loop: ask, play, tell, record. */
#include "common/clock.h"
#include "master/run/training.h"

#include <math.h>
#include <stdio.h>

/* Adds the time that a call takes to one of run->seconds. */
#define TIMED(part, call)                                                                          \
    do {                                                                                           \
        double began = evo_seconds();                                                              \
        evo_status status_ = (call);                                                               \
        run->seconds.part += evo_seconds() - began;                                                \
        EVO_TRY(status_);                                                                          \
    } while (0)

static evo_status check_interruption(void *context) {
    (void)context;
    return evo_check_stop();
}

evo_evaluator_hooks evo_training_hooks(evo_training *run) {
    return (evo_evaluator_hooks){.context = run, .poll = check_interruption};
}

static evo_status breed_meanwhile(void *context) {
    evo_training *run = context;
    TIMED(breed, run->config->method->meanwhile(run->method, run->counts.generations));
    return EVO_OK;
}

static bool same_agent(evo_span a, evo_span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Chooses who is validated alongside the next generation. */
static evo_status nominate(evo_training *run, evo_span solver) {
    const evo_method *method = run->config->method;
    const evo_evaluation *trial = &run->trial;
    evo_blobs *challengers = &run->champion.challengers;
    run->champion.solver = solver.data;
    if (solver.data) return evo_blobs_add(challengers, solver);
    if (method->nominate) EVO_TRY(method->nominate(run->method, challengers));
    size_t places = run->config->evaluation.validation_candidates;
    for (size_t place = 0;
         !method->traced && place < trial->ranking.count && challengers->count < places; place++) {
        evo_span agent = evo_blobs_at(&trial->round.agents, trial->ranking.order[place]);
        if (!same_agent(agent, evo_bytes_span(&run->champion.agent)))
            EVO_TRY(evo_blobs_add(challengers, agent));
    }
    return EVO_OK;
}

/* Nothing that is saved changes until the tell is through, so a stop can discard it all. */
static evo_status play_generation(evo_training *run) {
    const evo_config *config = run->config;
    uint64_t generation = run->counts.generations;
    evo_evaluation *trial = &run->trial;
    evo_evaluator_hooks hooks = evo_training_hooks(run), trial_hooks = hooks;
    if (config->method->meanwhile) trial_hooks.meanwhile = breed_meanwhile;
    if (config->model.game->foreign) trial_hooks.played = evo_training_note_failures;
    evo_span solver;

    evo_evaluation_clear(trial);
    if (run->opponents) EVO_TRY(evo_opponents_field(run->opponents, generation, trial));
    TIMED(breed, config->method->ask(run->method, generation, &trial->round.agents));
    run->in_trial = true;
    TIMED(evaluate, evo_evaluation_play(trial, config, &run->champion, generation, run->evaluator,
                                        trial_hooks));
    run->in_trial = false;
    EVO_TRY(evo_training_log_failures(run));
    TIMED(evaluate, evo_evaluation_examine(trial, config, run->evaluator, hooks, &solver));
    if (run->opponents)
        TIMED(evaluate,
              evo_opponents_advance(run->opponents, generation, trial, run->evaluator, hooks));
    TIMED(breed, config->method->tell(run->method, generation, &trial->results));
    EVO_TRY(evo_champion_judge(&run->champion, generation));
    TIMED(breed, nominate(run, solver));

    run->counts.generations++;
    run->counts.population = trial->results.count;
    run->counts.evaluations += trial->results.count;
    run->counts.steps += trial->steps;
    run->counts.total_steps += trial->steps + trial->other_steps;
    return evo_training_heed_mismatch(run);
}

static evo_status record_generation(evo_training *run) {
    uint64_t generation = run->counts.generations, every = run->config->checkpoint.every;
    unsigned parts = EVO_RECORD_HISTORY;
    if (run->champion.crowned == generation) parts |= EVO_RECORD_CROWNING | EVO_RECORD_CHAMPION;
    if (every && generation % every == 0) parts |= EVO_RECORD_CHECKPOINT;
    TIMED(checkpoint, evo_training_record(run, parts));
    return EVO_OK;
}

static void report_progress(const evo_training *run) {
    if (!run->options->on_progress) return;
    const evo_evaluation *trial = &run->trial;
    evo_measure measures[EVO_MAX_RUN_MEASURES];
    evo_progress progress = {
        .config = run->config,
        .folder = run->path.text,
        .counts = run->counts,
        .best = trial->ranking.count ? trial->fitness[trial->ranking.order[0]] : NAN,
        .validation = run->champion.validation,
        .done = evo_training_share_done(run),
        .measures = measures,
        .measure_count = evo_training_measure(run, measures),
    };
    run->options->on_progress(run->options->context, &progress);
}

static evo_status play_generations(evo_training *run) {
    double origin = evo_seconds() - run->counts.seconds;
    report_progress(run);
    while (!(run->stop_reason = evo_training_stop_reason(run))) {
        EVO_TRY(evo_check_stop());
        EVO_TRY(play_generation(run));
        run->counts.seconds = evo_seconds() - origin;
        EVO_TRY(record_generation(run));
        report_progress(run);
    }
    return EVO_OK;
}

static evo_status save_last_generation(evo_training *run) {
    if (run->saved != run->counts.generations)
        TIMED(checkpoint, evo_training_record(run, EVO_RECORD_CHECKPOINT));
    TIMED(checkpoint, evo_folder_flush(run->folder));
    return EVO_OK;
}

/* A game that breaks down costs no whole generation, however seldom checkpoints are due. */
static evo_status save_and_fail(evo_training *run, evo_status status) {
    char cause[EVO_ERROR_SIZE];
    snprintf(cause, sizeof cause, "%s", evo_last_error());
    if (save_last_generation(run) != EVO_OK) evo_notice("%s", evo_last_error());
    return evo_fail(status, "%s", cause);
}

evo_status evo_training_loop(evo_training *run) {
    double start = evo_seconds();
    evo_status status = play_generations(run);
    if (!evo_has_summary(status)) return run->in_trial ? save_and_fail(run, status) : status;
    EVO_TRY(save_last_generation(run));
    run->seconds.total = evo_seconds() - start;
    return status;
}
