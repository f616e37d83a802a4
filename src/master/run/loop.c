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

static bool same_agent(evo_span a, evo_span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Chooses who is validated alongside the next generation. */
static evo_status nominate(evo_training *run, evo_span solver) {
    const evo_method *method = run->config->method;
    const evo_evaluation *evaluation = &run->evaluation;
    evo_blobs *challengers = &run->champion.challengers;
    evo_blobs_clear(challengers);
    run->champion.solver = solver.data;
    if (solver.data) return evo_blobs_add(challengers, solver);
    if (method->nominate) EVO_TRY(method->nominate(run->method, challengers));
    EVO_TRY(evo_inputs_fold(run, challengers));
    size_t places = run->config->evaluation.validation_candidates;
    for (size_t place = 0;
         !method->traced && place < evaluation->ranking.count && challengers->count < places;
         place++) {
        evo_span agent =
            evo_blobs_at(&evaluation->submission.agents, evaluation->ranking.order[place]);
        if (!same_agent(agent, evo_bytes_span(&run->champion.agent)))
            EVO_TRY(evo_blobs_add(challengers, agent));
    }
    return EVO_OK;
}

static evo_status breed_meanwhile(evo_training *run) {
    TIMED(breed, run->config->method->meanwhile(run->method, run->counts.generations));
    return EVO_OK;
}

static evo_status ask(evo_training *run) {
    evo_blobs *candidates = &run->evaluation.submission.agents;
    EVO_TRY(run->config->method->ask(run->method, run->counts.generations, candidates));
    return evo_inputs_fold(run, candidates);
}

static bool can_afford_validation(const evo_training *run) {
    const evo_counts *counts = &run->counts;
    return !run->champion.agent.size ||
           (double)(counts->total_steps - counts->steps) <=
               run->config->evaluation.validation_share * (double)counts->total_steps;
}

/* The previous generation's challengers are validated along with the first round. */
static evo_status play_first_round(evo_training *run) {
    const evo_method *method = run->config->method;
    run->validating = can_afford_validation(run);
    if (run->validating) EVO_TRY(evo_champion_submit(&run->champion, run->config, run->evaluator));
    EVO_TRY(evo_evaluation_submit(&run->evaluation, run->evaluator));
    evo_status status = method->meanwhile ? breed_meanwhile(run) : EVO_OK;
    if (status != EVO_OK) return evo_evaluator_cancel(run->evaluator, status);
    if (run->validating) {
        EVO_TRY(evo_champion_collect(&run->champion, run->evaluator));
        EVO_TRY(evo_training_note_failures(run, &run->champion.submission));
    }
    return evo_evaluation_collect(&run->evaluation, run->evaluator);
}

static evo_status play_rounds(evo_training *run) {
    evo_evaluation *evaluation = &run->evaluation;
    uint64_t generation = run->counts.generations;
    EVO_TRY(evo_evaluation_begin(evaluation, run->config, generation,
                                 evo_effort_episodes(&run->effort, run->config, generation)));
    EVO_TRY(play_first_round(run));
    for (;;) {
        EVO_TRY(evo_training_note_failures(run, &evaluation->submission));
        if (!evo_evaluation_has_round(evaluation)) return evo_training_log_failures(run);
        EVO_TRY(evo_evaluation_submit(evaluation, run->evaluator));
        EVO_TRY(evo_evaluation_collect(evaluation, run->evaluator));
    }
}

/* Nothing that is saved changes until the tell is through, so a stop can discard it all. */
static evo_status play_generation(evo_training *run) {
    const evo_method *method = run->config->method;
    uint64_t generation = run->counts.generations, other_steps = 0;
    evo_evaluation *evaluation = &run->evaluation;
    evo_span solver;

    evo_evaluation_clear(evaluation);
    if (run->opponents) EVO_TRY(evo_opponents_add_to(run->opponents, generation, evaluation));
    run->can_save = true;
    TIMED(breed, ask(run));
    TIMED(evaluate, play_rounds(run));
    TIMED(evaluate, evo_evaluation_find_solver(evaluation, run->evaluator, &solver, &other_steps));
    run->can_save = false;
    if (run->opponents)
        TIMED(evaluate, evo_opponents_advance(run->opponents, generation, evaluation,
                                              run->evaluator, &other_steps));
    TIMED(breed, method->tell(run->method, generation, &evaluation->results));
    if (run->validating) {
        EVO_TRY(evo_champion_judge(&run->champion, generation));
        other_steps += evo_submission_steps(&run->champion.submission);
    }
    TIMED(breed, nominate(run, solver));
    evo_normaliser_add(&run->inputs, evo_bytes_span(&evaluation->input_sums));
    if (evo_effort_adapt(&run->effort, evaluation))
        evo_champion_set_effort(&run->champion, run->effort.validation);

    run->counts.generations++;
    run->counts.population = evaluation->results.count;
    run->counts.evaluations += evaluation->results.count;
    run->counts.steps += evaluation->steps;
    run->counts.total_steps += evaluation->steps + other_steps;
    return evo_training_heed_mismatch(run);
}

/* The journal goes only once the checkpoint that replaces it is on the disk. */
static evo_status trim_journal(evo_training *run, bool has_checkpoint) {
    enum { LARGEST_KEPT = 256 << 20 };
    evo_journal_forget(&run->journal);
    if (!run->journal.size || (!has_checkpoint && run->journal.size < LARGEST_KEPT)) return EVO_OK;
    EVO_TRY(evo_folder_flush(run->folder));
    return evo_journal_remove(&run->journal);
}

static evo_status record_generation(evo_training *run) {
    uint64_t generation = run->counts.generations, every = run->config->checkpoint.every;
    unsigned parts = EVO_RECORD_HISTORY;
    if (run->champion.crowned == generation) parts |= EVO_RECORD_NEW_CHAMPION | EVO_RECORD_CHAMPION;
    if (every && generation % every == 0) parts |= EVO_RECORD_CHECKPOINT;
    TIMED(checkpoint, evo_training_record(run, parts));
    TIMED(checkpoint, trim_journal(run, parts & EVO_RECORD_STATE));
    return EVO_OK;
}

static void report_progress(const evo_training *run) {
    if (!run->options->on_progress) return;
    const evo_evaluation *evaluation = &run->evaluation;
    evo_measure measures[EVO_MAX_RUN_MEASURES];
    evo_progress progress = {
        .config = run->config,
        .folder = run->path.text,
        .counts = run->counts,
        .best = evaluation->ranking.count ? evaluation->fitness[evaluation->ranking.order[0]] : NAN,
        .validation = run->champion.validation,
        .done = evo_training_share_done(run),
        .mean = evaluation->ranking.count ? evaluation->mean : NAN,
        .non_finite = evaluation->ranking.count - evaluation->ranking.finite,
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
        TIMED(evaluate, evo_inputs_begin(run));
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
    return evo_journal_write(&run->journal, INFINITY);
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
    if (!evo_has_summary(status)) return run->can_save ? save_and_fail(run, status) : status;
    EVO_TRY(save_last_generation(run));
    run->seconds.total = evo_seconds() - start;
    return status;
}
