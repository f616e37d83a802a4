#include "master/run/opponent.h"

#include "common/search/bitstring.h"
#include "common/search/ga.h"

enum { FIELD_BITS = 6 };

struct evo_opponents {
    const evo_config *config;
    const evo_opposition *settings;
    size_t size; /* of one opponent, in parameters */
    evo_bit_field *fields;
    evo_bit_layout layout;
    evo_search *search;

    evo_submission submission;
    evo_ranking ranking;
    double *separation, *best_score, *fitness; /* [population], of the latest play */

    /* The winners of evenly spaced generations, from the first to the latest. */
    float *hall;
    uint64_t *hall_generations;
    size_t hall_count;
};

void evo_opponents_destroy(evo_opponents *o) {
    if (!o) return;
    evo_search_destroy(o->search);
    evo_submission_free(&o->submission);
    evo_ranking_free(&o->ranking);
    void *const blocks[] = {
        o->fields, o->separation, o->best_score, o->fitness, o->hall, o->hall_generations, o};
    for (size_t i = 0; i < EVO_COUNT(blocks); i++) free(blocks[i]);
}

static evo_status create_search(evo_opponents *o) {
    EVO_TRY(EVO_NEW(o->fields, o->size));
    for (size_t i = 0; i < o->size; i++) o->fields[i] = (evo_bit_field){NULL, FIELD_BITS, 0, 1};
    o->layout = (evo_bit_layout){.fields = o->fields, .count = o->size, .whole_fields = true};
    evo_ga_settings ga;
    evo_settings_default(EVO_GA_SETTINGS, &ga);
    ga.population = o->settings->population;
    ga.variation.mutation_rate = o->settings->mutation_rate;
    evo_problem problem = {.dimensions = o->size, .noisy = true, .layout = &o->layout};
    return evo_search_create(&evo_optimiser_ga, &ga, &problem, &o->search);
}

static evo_status load(evo_opponents *o, const evo_state *saved) {
    const uint64_t *generations;
    EVO_TRY(evo_search_load(o->search, "opponent/", saved));
    EVO_TRY(evo_state_view(saved, "opponent/hall/generation", EVO_U64, &o->hall_count, 1,
                           &generations));
    if (o->hall_count > (size_t)o->settings->hall)
        return evo_fail(EVO_BAD_INPUT, "the saved hall of fame is too large");
    memcpy(o->hall_generations, generations, o->hall_count * sizeof *generations);
    return evo_state_get(saved, "opponent/hall/parameters", EVO_F32, o->hall_count, o->size,
                         o->hall);
}

evo_status evo_opponents_create(const evo_config *config, const evo_state *saved,
                                evo_opponents **opponents) {
    EVO_TRY(EVO_NEW(*opponents, 1));
    evo_opponents *o = *opponents;
    *o = (evo_opponents){.config = config,
                         .settings = &config->opponent,
                         .size = config->model.spec.opponent_parameters};
    EVO_TRY(create_search(o));
    EVO_TRY(evo_ranking_reserve(&o->ranking, o->settings->population));
    EVO_TRY(EVO_NEW(o->separation, o->settings->population));
    EVO_TRY(EVO_NEW(o->best_score, o->settings->population));
    EVO_TRY(EVO_NEW(o->fitness, o->settings->population));
    EVO_TRY(EVO_NEW(o->hall, o->settings->hall * o->size));
    EVO_TRY(EVO_NEW(o->hall_generations, o->settings->hall));
    if (saved) return load(o, saved);
    evo_search_restart(o->search, evo_stream(config->seed, EVO_OPPOSING, 0, 0).counter, NULL, 0);
    return EVO_OK;
}

evo_status evo_opponents_add_to(const evo_opponents *o, uint64_t generation,
                                evo_evaluation *evaluation) {
    evo_random random = evo_stream(o->config->seed, EVO_OPPOSING, generation, 1);
    evaluation->opposed_share = o->settings->share;
    for (int n = 0; o->hall_count && n < o->settings->courses; n++) {
        /* The latest winner comes last, because the last opponent gets the most episodes when they
         * do not divide evenly. */
        size_t chosen =
            n + 1 == o->settings->courses ? o->hall_count - 1 : evo_below(&random, o->hall_count);
        EVO_TRY(evo_blobs_add(&evaluation->submission.parameters,
                              (evo_span){o->hall + chosen * o->size, o->size * sizeof(float)}));
    }
    return EVO_OK;
}

static evo_status add_opponent(evo_opponents *o, const double *point) {
    float *parameters;
    EVO_TRY(
        evo_bytes_extend(&o->submission.parameters.bytes, o->size * sizeof(float), &parameters));
    for (size_t i = 0; i < o->size; i++) parameters[i] = (float)point[i];
    return evo_blobs_close(&o->submission.parameters);
}

static evo_status play(evo_opponents *o, uint64_t generation, const evo_evaluation *evaluation,
                       evo_evaluator *evaluator) {
    const double *points;
    size_t count = evo_search_ask(o->search, &points), candidates = evaluation->ranking.count;
    size_t panel = EVO_MIN((size_t)o->settings->panel, (candidates + 1) / 2);
    evo_submission_clear_jobs(&o->submission);
    evo_blobs_clear(&o->submission.agents);
    evo_blobs_clear(&o->submission.parameters);
    for (size_t i = 0; i < count; i++) EVO_TRY(add_opponent(o, points + i * o->size));
    /* Agents 0, 2, 4 and so on are the best candidates, and the others the worst. Each pair has its
     * own episodes. */
    evo_job job = {.episodes = evo_episodes_of(o->config->seed, EVO_OPPOSING, generation,
                                               o->settings->episodes)};
    for (; job.agent < 2 * panel; job.agent++) {
        size_t place = job.agent % 2 ? candidates - 1 - job.agent / 2 : job.agent / 2;
        EVO_TRY(
            evo_blobs_add(&o->submission.agents, evo_blobs_at(&evaluation->submission.agents,
                                                              evaluation->ranking.order[place])));
        job.episodes.first = job.agent / 2 * job.episodes.count;
        for (job.parameters = 0; job.parameters < count; job.parameters++)
            EVO_TRY(evo_submission_add(&o->submission, job));
    }
    EVO_TRY(evo_evaluator_play(evaluator, &o->submission));

    for (size_t i = 0; i < count; i++) {
        double sums[2] = {0};
        for (size_t agent = 0; agent < 2 * panel; agent++)
            sums[agent % 2] += o->submission.jobs[agent * count + i].sums[EVO_COLUMN_SCORE];
        /* Zero for an opponent that all survive, and for one that none can. */
        o->separation[i] =
            sums[0] == sums[1] ? 0 : (sums[0] - sums[1]) / (fabs(sums[0]) + fabs(sums[1]));
        o->best_score[i] = sums[0] / (double)(panel * job.episodes.count);
    }
    return EVO_OK;
}

/* Of two opponents that separate equally well, the one that the best candidates find harder is
 * fitter, since more can be learnt from it. */
static void weigh_by_hardness(evo_opponents *o, size_t count) {
    double typical = 0, lowest = 0;
    for (size_t i = 0; i < count; i++) lowest = fmin(lowest, o->best_score[i]);
    for (size_t i = 0; i < count; i++)
        typical += isnan(o->best_score[i]) ? 0 : (o->best_score[i] - lowest) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double ease = typical > 0 ? (o->best_score[i] - lowest) / typical : 0;
        o->fitness[i] = o->separation[i] / (1 + ease * ease);
    }
}

/* A full hall drops the member whose neighbours are nearest in time, so it spans the whole run. */
static void make_room_in_hall(evo_opponents *o, uint64_t newcomer) {
    uint64_t *born = o->hall_generations, least = UINT64_MAX;
    size_t dropped = 0;
    for (size_t i = 1; i < o->hall_count; i++) {
        uint64_t gap = (i + 1 < o->hall_count ? born[i + 1] : newcomer) - born[i - 1];
        if (gap < least) {
            least = gap;
            dropped = i;
        }
    }
    size_t later = --o->hall_count - dropped;
    memmove(born + dropped, born + dropped + 1, later * sizeof *born);
    memmove(o->hall + dropped * o->size, o->hall + (dropped + 1) * o->size,
            later * o->size * sizeof(float));
}

evo_status evo_opponents_advance(evo_opponents *o, uint64_t generation,
                                 const evo_evaluation *evaluation, evo_evaluator *evaluator,
                                 uint64_t *steps) {
    EVO_TRY(play(o, generation, evaluation, evaluator));
    *steps += evo_submission_steps(&o->submission);
    weigh_by_hardness(o, o->submission.parameters.count);
    evo_rank(&o->ranking, o->fitness, o->submission.parameters.count);
    if (o->hall_count == (size_t)o->settings->hall) make_room_in_hall(o, generation + 1);
    evo_span winner = evo_blobs_at(&o->submission.parameters, o->ranking.order[0]);
    memcpy(o->hall + o->hall_count * o->size, winner.data, winner.size);
    o->hall_generations[o->hall_count++] = generation + 1;
    evo_search_tell(o->search, o->fitness);
    return EVO_OK;
}

evo_status evo_opponents_save(const evo_opponents *o, evo_state *state) {
    EVO_TRY(evo_search_save(o->search, "opponent/", state));
    EVO_TRY(evo_state_put(state, "opponent/hall/generation", EVO_U64, o->hall_count, 1,
                          o->hall_generations));
    return evo_state_put(state, "opponent/hall/parameters", EVO_F32, o->hall_count, o->size,
                         o->hall);
}

int evo_opponents_measure(const evo_opponents *o, evo_measure *measures) {
    bool known = o->ranking.count;
    measures[0] =
        (evo_measure){"separation", known ? o->separation[o->ranking.order[0]] : NAN, NULL};
    measures[1] =
        (evo_measure){"course_score", known ? o->best_score[o->ranking.order[0]] : NAN, NULL};
    return 2;
}

evo_status evo_opponent_from_hall(const evo_state *saved, const evo_game_spec *spec,
                                  uint64_t generation, evo_bytes *parameters) {
    const uint64_t *born;
    const float *hall;
    size_t hall_count, rows, size = spec->opponent_parameters, chosen = 0;
    if (evo_state_view(saved, "opponent/hall/generation", EVO_U64, &hall_count, 1, &born) != EVO_OK)
        return evo_fail(EVO_BAD_INPUT, "it has no co-evolved opponents");
    EVO_TRY(evo_state_view(saved, "opponent/hall/parameters", EVO_F32, &rows, size, &hall));
    if (!hall_count || rows != hall_count)
        return evo_fail(EVO_BAD_INPUT, "its hall of fame is empty");
    while (chosen + 1 < hall_count && born[chosen + 1] <= generation) chosen++;
    return evo_bytes_append(parameters, hall + chosen * size, size * sizeof(float));
}
