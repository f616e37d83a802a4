/* A live population in a file. */
#include "api/live/population.h"
#include "master/store/checkpoint.h"

enum { LAST_ID, CYCLES, TICKS, COUNTERS };
enum { FIELD_NUMBERS = 3 };

static evo_status describe_fields(const evo_population *p, evo_state *state) {
    double *numbers;
    EVO_TRY(evo_state_add(state, "live/fields", EVO_F64, p->plan.layout.count, FIELD_NUMBERS,
                          &numbers));
    for (size_t i = 0; i < p->plan.layout.count; i++)
        memcpy(numbers + FIELD_NUMBERS * i,
               (double[]){p->fields[i].bits, p->fields[i].low, p->fields[i].high},
               FIELD_NUMBERS * sizeof(double));
    return EVO_OK;
}

evo_status evo_population_save(const evo_population *p, const char *path) {
    EVO_AUTO(evo_state) state = {0};
    uint64_t *ids, *genes, counters[COUNTERS] = {p->last_id, p->cycles, p->ticks};
    double *fitness;
    EVO_TRY(evo_state_put_text(&state, "live/name", p->name));
    EVO_TRY(describe_fields(p, &state));
    EVO_TRY(evo_state_put(&state, "live/counters", EVO_U64, COUNTERS, 1, counters));
    EVO_TRY(evo_state_put(&state, "live/last_genes", EVO_U64, 1, p->words, p->last_genes));
    EVO_TRY(evo_state_add(&state, "live/ids", EVO_U64, p->count, 1, &ids));
    EVO_TRY(evo_state_add(&state, "live/fitness", EVO_F64, p->count, 1, &fitness));
    EVO_TRY(evo_state_add(&state, "live/genes", EVO_U64, p->count, p->words, &genes));
    for (evo_individual one = {0}; evo_population_next(p, one.id, &one); genes += p->words) {
        *ids++ = one.id;
        *fitness++ = one.fitness;
        memcpy(genes, one.genes, p->words * sizeof(uint64_t));
    }
    return evo_checkpoint_write(path, &state);
}

static evo_status check_fields(const evo_population *p, const evo_state *state) {
    EVO_AUTO(evo_state) own = {0};
    EVO_TRY(describe_fields(p, &own));
    const evo_array *ours = own.arrays, *theirs = evo_state_find(state, ours->name);
    if (!theirs) return evo_fail(EVO_BAD_INPUT, "it holds no live population");
    bool same = theirs->type == ours->type && theirs->rows == ours->rows &&
                theirs->columns == ours->columns &&
                memcmp(theirs->data, ours->data, ours->rows * FIELD_NUMBERS * sizeof(double)) == 0;
    return same
               ? EVO_OK
               : evo_fail(EVO_BAD_INPUT, "its fields' bits or ranges are not those of %s", p->name);
}

static evo_status load_members(evo_population *p, const evo_state *state) {
    uint64_t counters[COUNTERS];
    const uint64_t *ids, *genes, *last_genes;
    const double *fitness;
    size_t count, rows[3];
    EVO_TRY(check_fields(p, state));
    EVO_TRY(evo_state_get(state, "live/counters", EVO_U64, COUNTERS, 1, counters));
    EVO_TRY(evo_state_view(state, "live/ids", EVO_U64, &count, 1, &ids));
    EVO_TRY(evo_state_view(state, "live/fitness", EVO_F64, &rows[0], 1, &fitness));
    EVO_TRY(evo_state_view(state, "live/genes", EVO_U64, &rows[1], p->words, &genes));
    EVO_TRY(evo_state_view(state, "live/last_genes", EVO_U64, &rows[2], p->words, &last_genes));
    if (count > p->plan.max_count)
        return evo_fail(EVO_BAD_INPUT, "it has %zu members, but max_count is %zu", count,
                        p->plan.max_count);
    bool sound = rows[0] == count && rows[1] == count && rows[2] == 1;
    for (size_t i = 0; i < count; i++)
        sound &= ids[i] > (i ? ids[i - 1] : 0) && ids[i] <= counters[LAST_ID];
    if (!sound) return evo_fail(EVO_BAD_INPUT, "its members do not add up");

    evo_population_clear(p);
    memcpy(p->last_genes, last_genes, p->words * sizeof(uint64_t));
    p->last_id = counters[LAST_ID];
    p->cycles = counters[CYCLES];
    p->ticks = counters[TICKS];
    for (size_t i = 0; i < count; i++)
        evo_population_add_member(p, ids[i], fitness[i], genes + i * p->words);
    return EVO_OK;
}

evo_status evo_population_load(evo_population *p, const char *path) {
    EVO_AUTO(evo_state) state = {0};
    EVO_TRY(evo_manager_refuse_in_callback(p->manager));
    if (p->has_thread)
        return evo_fail(EVO_BAD_INPUT, "stop the threads before loading %s", p->name);
    EVO_TRY(evo_checkpoint_read(path, &state));
    EVO_TRY_IN(path, load_members(p, &state));
    return EVO_OK;
}
