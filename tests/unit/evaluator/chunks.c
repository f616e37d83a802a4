/* A submission is cut up, sent, answered by a stand-in for a worker, and put together again. */
#include "check.h"
#include "common/durable.h"
#include "master/evaluator/in_flight.h"
#include "master/evaluator/pending.h"
#include "store/scratch.h"

#include <math.h>

enum { PARAMETERS = 3, WIDTH = 5, MOST_EPISODES = 25, MOST_JOBS = 30 };

static double score_of(evo_span agent, evo_span parameters, uint64_t key) {
    key = evo_hash(evo_hash(key, agent.data, agent.size), parameters.data, parameters.size);
    return ldexp((double)(key >> 11), (int)(key % 40) - 60);
}

static evo_span trace_of(const uint64_t *key) { return (evo_span){key, *key % 9}; }

static void fill(evo_submission *submission, evo_random *random) {
    uint32_t jobs = 1 + evo_below(random, MOST_JOBS);
    for (uint32_t i = 0; i < jobs; i++) {
        uint32_t agent[8] = {EVO_AGENT_IDLE + i / 7 % 2, i};
        float parameters[PARAMETERS] = {(float)i};
        size_t words = 2 + evo_below(random, 7);
        assert_ok(evo_blobs_add(&submission->agents, (evo_span){agent, words * sizeof *agent}));
        assert_ok(
            evo_blobs_add(&submission->parameters, (evo_span){parameters, sizeof parameters}));
        evo_job job = {.agent = i - i % 2, .parameters = i % 3 ? i : EVO_NO_PARAMETERS};
        job.episodes = evo_episodes_of(i, EVO_TRAINING, 0, evo_below(random, MOST_EPISODES));
        job.episodes.first = evo_below(random, 3);
        job.detail = evo_below(random, 3);
        assert_ok(evo_submission_add(submission, job));
    }
    assert_ok(evo_submission_start(submission, (evo_columns){.width = WIDTH}));
}

static void write_chunk(evo_chunk chunk, evo_bytes *message) {
    evo_chunk_jobs jobs = {0};
    assert_ok(evo_chunk_list_jobs(chunk, &jobs));
    assert_ok(evo_write_chunk(message, &jobs));
    free(jobs.items);
}

/* Only the last column is filled: the evaluator need not know what a column means. */
static void answer(evo_chunk chunk, evo_bytes *results) {
    EVO_AUTO(evo_bytes) message = {0};
    evo_chunk_jobs jobs = {0};
    write_chunk(chunk, &message);
    assert_ok(evo_read_chunk(evo_bytes_span(&message), PARAMETERS, &jobs));
    for (const evo_chunk_job *job = jobs.items; job < jobs.items + jobs.count; job++) {
        evo_bytes traces[MOST_EPISODES];
        uint64_t keys[MOST_EPISODES];
        double *rows;
        cr_assert_eq(evo_agent_kind_of(job->agent), chunk.kind);
        assert_ok(evo_write_rows(results, job->detail ? job->episodes.count : 1, WIDTH, &rows));
        for (uint32_t n = 0; n < job->episodes.count; n++) {
            keys[n] = evo_episode_at(&job->episodes, n).key;
            rows[(job->detail ? n : 0) * WIDTH + WIDTH - 1] +=
                score_of(job->agent, job->parameters, keys[n]);
            traces[n] = (evo_bytes){(char *)&keys[n], trace_of(&keys[n]).size, 0};
        }
        if (job->detail == EVO_TRACES)
            assert_ok(evo_write_traces(results, job->episodes.count, traces));
    }
    free(jobs.items);
}

static void check_job(const evo_submission *submission, const evo_job *job) {
    evo_span parameters = {0};
    if (job->parameters != EVO_NO_PARAMETERS)
        parameters = evo_blobs_at(&submission->parameters, job->parameters);
    double sum = 0;
    for (uint32_t n = 0; n < job->episodes.count; n++) {
        uint64_t key = evo_episode_at(&job->episodes, n).key;
        double score = score_of(evo_blobs_at(&submission->agents, job->agent), parameters, key);
        sum += score;
        if (job->detail >= EVO_ROWS)
            cr_assert_eq(evo_job_row(submission, job, n)[WIDTH - 1], score);
        if (job->detail < EVO_TRACES) continue;
        cr_assert_eq(job->traces[n].size, trace_of(&key).size);
        cr_assert_eq(memcmp(job->traces[n].data, &key, job->traces[n].size), 0);
    }
    cr_assert_eq(job->sums[WIDTH - 1], sum);
}

/* One launch: cuts the submission at random, and answers the chunks in any order. With `dies`, it
 * leaves some unanswered. Returns the episodes that it played. */
static uint64_t launch(uint64_t seed, uint64_t game, evo_random *random, bool dies) {
    EVO_AUTO(evo_submission) submission = {0};
    EVO_AUTO(evo_journal) journal = {0};
    evo_pending pending = {.journal = &journal, .game_hash = game};
    evo_chunk chunks[MOST_JOBS * MOST_EPISODES];
    uint32_t count = 0;
    uint64_t played = 0;
    fill(&submission, &(evo_random){seed});
    assert_ok(evo_journal_open(&journal, "journal"));
    assert_ok(evo_pending_add(&pending, &submission, 0));
    for (; evo_pending_next(&pending); count++) {
        uint32_t wanted = 1 + evo_below(random, 60);
        assert_ok(evo_pending_cut(pending.items, wanted, evo_below(random, 1000), &chunks[count]));
        cr_assert(chunks[count].episodes >= 1 && chunks[count].episodes <= wanted * 3 / 2);
    }
    for (uint32_t lost = dies ? count / 2 : 0; count > lost;) {
        EVO_AUTO(evo_bytes) results = {0};
        evo_chunk *chunk = &chunks[evo_below(random, count)];
        answer(*chunk, &results);
        assert_ok(evo_pending_accept(&pending, *chunk, evo_bytes_span(&results), 1));
        played += chunk->episodes;
        *chunk = chunks[--count];
    }
    assert_ok(evo_journal_write(&journal, INFINITY));
    if (!dies) {
        cr_assert_eq(pending.items->unanswered, 0);
        evo_submission_sum_up(&submission);
        for (size_t i = 0; i < submission.count; i++) check_job(&submission, &submission.jobs[i]);
    }
    free(pending.items);
    return played;
}

Test(evaluator, results_ignore_cuts_and_kills_and_no_episode_is_played_twice, .init = enter_scratch,
     .fini = leave_scratch) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        evo_random random = {seed};
        uint64_t all = launch(seed, 1, &random, false), played = 0;
        for (int n = 0; n < 3; n++) played += launch(seed, 2, &random, n < 2);
        cr_assert_eq(played, all);
        cr_assert_eq(launch(seed, 1, &random, false), 0);
        if (seed % 4 == 0) assert_ok(evo_file_remove("journal"));
    }
}

Test(evaluator, damage_to_the_journal_costs_only_the_records_that_it_hits, .init = enter_scratch,
     .fini = leave_scratch) {
    evo_random random = {1};
    EVO_AUTO(evo_bytes) whole = {0};
    uint64_t all = launch(7, 1, &random, false);
    assert_ok(evo_file_read("journal", SIZE_MAX, &whole));
    for (int n = 0; n < 200; n++) {
        size_t at = evo_below(&random, whole.size);
        char bit = (char)(1 << n % 8);
        whole.data[at] ^= bit;
        assert_ok(evo_file_write("journal", (evo_span){whole.data, n % 2 ? at : whole.size}));
        whole.data[at] ^= bit;
        uint64_t again = launch(7, 1, &random, false);
        cr_assert(again > 0 && again <= (n % 2 ? all : 90));
        cr_assert_eq(launch(7, 1, &random, false), 0); /* what follows a torn record is found */
    }
}

static evo_chunk sample_chunk(evo_submission *submission) {
    evo_backlog backlog;
    fill(submission, &(evo_random){7});
    evo_backlog_start(&backlog, submission);
    return evo_backlog_cut(&backlog, 100, UINT64_MAX, SIZE_MAX);
}

Test(evaluator, results_of_any_wrong_length_are_refused) {
    EVO_AUTO(evo_submission) submission = {0};
    EVO_AUTO(evo_bytes) results = {0};
    evo_chunk chunk = sample_chunk(&submission);
    answer(chunk, &results);
    size_t right = results.size;
    assert_ok(evo_bytes_append(&results, "trailing", 8));
    for (size_t size = 0; size <= results.size; size++)
        cr_assert_eq(evo_chunk_accept(chunk, (evo_span){results.data, size}) == EVO_OK,
                     size == right);
}

Test(evaluator, a_damaged_chunk_is_refused_or_stays_within_its_bytes) {
    EVO_AUTO(evo_submission) submission = {0};
    EVO_AUTO(evo_bytes) message = {0};
    evo_chunk_jobs jobs = {0};
    int refused = 0;
    write_chunk(sample_chunk(&submission), &message);
    for (size_t bit = 0; bit < 8 * message.size; bit++) {
        message.data[bit / 8] ^= (char)(1 << bit % 8);
        bool read = evo_read_chunk(evo_bytes_span(&message), PARAMETERS, &jobs) == EVO_OK;
        refused += !read;
        for (size_t i = 0; read && i < jobs.count; i++) {
            const evo_chunk_job *job = &jobs.items[i];
            size_t start = (const char *)job->agent.data - message.data;
            cr_assert(start < message.size && job->agent.size <= message.size - start);
            cr_assert(job->episodes.count && job->episodes.count <= EVO_MAX_CHUNK_EPISODES);
        }
        message.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    cr_assert_gt(refused, 0);
    free(jobs.items);
}

Test(evaluator, the_first_results_of_a_late_chunk_count_and_later_ones_are_compared) {
    EVO_AUTO(evo_submission) submission = {0};
    EVO_AUTO(evo_in_flight) in_flight = {0};
    EVO_AUTO(evo_bytes) results = {0};
    evo_chunk chunk = sample_chunk(&submission);
    evo_pace paces[EVO_AGENT_KINDS] = {0}; /* unknown, so patience is a second */
    evo_sent_chunk before;
    uint32_t id, late = 0;
    answer(chunk, &results);
    evo_span said = evo_bytes_span(&results);

    assert_ok(evo_in_flight_add(&in_flight, chunk, &id));
    evo_in_flight_note_sent(&in_flight, id, 1, 100, 0);
    cr_assert_not(evo_in_flight_find_late(&in_flight, paces, 100.9, &(uint32_t){0}));
    cr_assert(evo_in_flight_find_late(&in_flight, paces, 101.1, &late) && late == id);
    evo_in_flight_note_sent(&in_flight, id, 2, 102, 0);
    cr_assert_not(evo_in_flight_find_late(&in_flight, paces, 103.9, &(uint32_t){0}));
    evo_in_flight_note_sent(&in_flight, id, 3, 105, 0);

    assert_ok(evo_in_flight_note_answer(&in_flight, id, 2, said, &before));
    cr_assert_not(before.answered);
    evo_submission_free(&submission); /* the other copies come back after it was collected */
    assert_ok(evo_in_flight_note_answer(&in_flight, id, 1, said, &before));
    cr_assert(before.answered && in_flight.mismatches == 0);
    said.size -= sizeof(double);
    assert_ok(evo_in_flight_note_answer(&in_flight, id, 3, said, &before));
    cr_assert_eq(in_flight.mismatches, 1);
    cr_assert_neq(evo_in_flight_note_answer(&in_flight, id, 3, said, &before), EVO_OK);
}
