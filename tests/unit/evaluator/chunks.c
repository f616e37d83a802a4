/* A round is cut up, sent, answered by a stand-in for a worker, and put together again. */
#include "check.h"
#include "master/evaluator/in_flight.h"

#include <math.h>

enum { OPPONENT_PARAMETERS = 3 };

static double score_of(evo_span agent, evo_span opponent, uint64_t key) {
    key = evo_hash(evo_hash(key, agent.data, agent.size), opponent.data, opponent.size);
    return ldexp((double)(key >> 11), (int)(key % 40) - 60);
}

static evo_span trace_of(const uint64_t *key) { return (evo_span){key, *key % 9}; }

static void fill(evo_submission *round, evo_random *random) {
    uint32_t jobs = 1 + evo_below(random, 30);
    for (uint32_t i = 0; i < jobs; i++) {
        uint32_t agent[8] = {EVO_AGENT_IDLE + i / 7 % 2, i};
        float opponent[OPPONENT_PARAMETERS] = {(float)i};
        size_t words = 2 + evo_below(random, 7);
        assert_ok(evo_blobs_add(&round->agents, (evo_span){agent, words * sizeof *agent}));
        assert_ok(evo_blobs_add(&round->opponents, (evo_span){opponent, sizeof opponent}));
        evo_job job = {.agent = i - i % 2, .opponent = i % 3 ? i : EVO_NO_OPPONENT};
        job.episodes = evo_episodes_of(i, EVO_TRAINING, 0, evo_below(random, 25));
        job.episodes.first = evo_below(random, 3);
        job.detail = evo_below(random, 3);
        assert_ok(evo_submission_add(round, job));
    }
}

static void write_order(const evo_submission *round, evo_chunk chunk, evo_bytes *order) {
    evo_chunk_jobs pieces = {0};
    assert_ok(evo_chunk_list_jobs(round, chunk, &pieces));
    assert_ok(evo_write_chunk(order, &pieces));
    free(pieces.items);
}

static void answer(const evo_submission *round, evo_chunk chunk, evo_bytes *results) {
    EVO_AUTO(evo_bytes) order = {0};
    evo_chunk_jobs pieces = {0};
    write_order(round, chunk, &order);
    assert_ok(evo_read_chunk(evo_bytes_span(&order), OPPONENT_PARAMETERS, &pieces));
    for (const evo_chunk_job *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        evo_outcome outcomes[25] = {0};
        evo_bytes traces[25];
        uint64_t keys[25];
        cr_assert_eq(evo_agent_kind_of(piece->agent), chunk.kind);
        for (uint32_t n = 0; n < piece->episodes.count; n++) {
            keys[n] = evo_episode_at(&piece->episodes, n).key;
            outcomes[n].score = score_of(piece->agent, piece->opponent, keys[n]);
            traces[n] = (evo_bytes){(char *)&keys[n], trace_of(&keys[n]).size, 0};
        }
        assert_ok(
            evo_write_result(results, piece->detail, piece->episodes.count, outcomes, traces));
    }
    free(pieces.items);
}

static void check_job(const evo_submission *round, const evo_job *job) {
    evo_span opponent = {0};
    if (job->opponent != EVO_NO_OPPONENT) opponent = evo_blobs_at(&round->opponents, job->opponent);
    double sum = 0;
    for (uint32_t n = 0; n < job->episodes.count; n++) {
        uint64_t key = evo_episode_at(&job->episodes, n).key;
        double score = score_of(evo_blobs_at(&round->agents, job->agent), opponent, key);
        sum += score;
        if (job->detail >= EVO_OUTCOMES) cr_assert_eq(job->outcomes[n].score, score);
        if (job->detail < EVO_TRACES) continue;
        cr_assert_eq(job->traces[n].size, trace_of(&key).size);
        cr_assert_eq(memcmp(job->traces[n].data, &key, job->traces[n].size), 0);
    }
    cr_assert_eq(job->totals.score, sum);
}

Test(evaluator, results_ignore_how_a_round_is_cut_and_the_order_of_reports) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        evo_random random = {seed};
        EVO_AUTO(evo_submission) round = {0};
        evo_chunk chunks[30 * 25];
        uint32_t count = 0;
        evo_backlog backlog;
        fill(&round, &random);
        for (evo_backlog_start(&backlog, &round); backlog.episodes; count++) {
            uint32_t wanted = 1 + evo_below(&random, 60);
            chunks[count] = evo_backlog_cut(&backlog, wanted, evo_below(&random, 1000));
            cr_assert(chunks[count].episodes >= 1 && chunks[count].episodes <= wanted * 3 / 2);
        }
        while (count) {
            EVO_AUTO(evo_bytes) results = {0};
            evo_chunk *chunk = &chunks[evo_below(&random, count)];
            answer(&round, *chunk, &results);
            assert_ok(evo_chunk_accept(&round, *chunk, evo_bytes_span(&results)));
            *chunk = chunks[--count];
        }
        evo_submission_sum_up(&round);
        for (size_t i = 0; i < round.count; i++) check_job(&round, &round.jobs[i]);
    }
}

static evo_chunk sample_chunk(evo_submission *round) {
    evo_backlog backlog;
    fill(round, &(evo_random){7});
    evo_backlog_start(&backlog, round);
    return evo_backlog_cut(&backlog, 100, SIZE_MAX);
}

Test(evaluator, a_report_of_any_wrong_length_is_refused) {
    EVO_AUTO(evo_submission) round = {0};
    EVO_AUTO(evo_bytes) results = {0};
    evo_chunk chunk = sample_chunk(&round);
    answer(&round, chunk, &results);
    size_t right = results.size;
    assert_ok(evo_bytes_append(&results, "trailing", 8));
    for (size_t size = 0; size <= results.size; size++)
        cr_assert_eq(evo_chunk_accept(&round, chunk, (evo_span){results.data, size}) == EVO_OK,
                     size == right);
}

Test(evaluator, a_damaged_order_is_refused_or_stays_within_its_bytes) {
    EVO_AUTO(evo_submission) round = {0};
    EVO_AUTO(evo_bytes) order = {0};
    evo_chunk_jobs pieces = {0};
    int refused = 0;
    write_order(&round, sample_chunk(&round), &order);
    for (size_t bit = 0; bit < 8 * order.size; bit++) {
        order.data[bit / 8] ^= (char)(1 << bit % 8);
        bool read = evo_read_chunk(evo_bytes_span(&order), OPPONENT_PARAMETERS, &pieces) == EVO_OK;
        refused += !read;
        for (size_t i = 0; read && i < pieces.count; i++) {
            const evo_chunk_job *piece = &pieces.items[i];
            size_t start = (const char *)piece->agent.data - order.data;
            cr_assert(start < order.size && piece->agent.size <= order.size - start);
            cr_assert(piece->episodes.count && piece->episodes.count <= EVO_MAX_CHUNK_EPISODES);
        }
        order.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    cr_assert_gt(refused, 0);
    free(pieces.items);
}

Test(evaluator, the_first_report_settles_a_late_chunk_and_later_ones_are_compared) {
    EVO_AUTO(evo_submission) round = {0};
    EVO_AUTO(evo_in_flight) in_flight = {0};
    EVO_AUTO(evo_bytes) results = {0};
    evo_chunk chunk = sample_chunk(&round);
    evo_pace paces[EVO_AGENT_KINDS] = {0}; /* unknown, so patience is a second */
    evo_sent_chunk loan;
    uint32_t id, late = 0;
    answer(&round, chunk, &results);
    evo_span said = evo_bytes_span(&results);

    assert_ok(evo_in_flight_open(&in_flight, chunk, &id));
    evo_in_flight_lend(&in_flight, id, 1, 100, 0);
    cr_assert_not(evo_in_flight_find_late(&in_flight, paces, 100.9, &(uint32_t){0}));
    cr_assert(evo_in_flight_find_late(&in_flight, paces, 101.1, &late) && late == id);
    evo_in_flight_lend(&in_flight, id, 2, 102, 0);
    cr_assert_not(evo_in_flight_find_late(&in_flight, paces, 103.9, &(uint32_t){0}));
    evo_in_flight_lend(&in_flight, id, 3, 105, 0);

    assert_ok(evo_in_flight_settle(&in_flight, id, 2, said, &round, &loan));
    cr_assert_eq(in_flight.unsettled, 0);
    evo_submission_free(&round); /* the other copies come back in a later round */
    assert_ok(evo_in_flight_settle(&in_flight, id, 1, said, &round, &loan));
    cr_assert_eq(in_flight.mismatches, 0);
    said.size -= sizeof(double);
    assert_ok(evo_in_flight_settle(&in_flight, id, 3, said, &round, &loan));
    cr_assert_eq(in_flight.mismatches, 1);
    cr_assert_neq(evo_in_flight_settle(&in_flight, id, 3, said, &round, &loan), EVO_OK);
}
