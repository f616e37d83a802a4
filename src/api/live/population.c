/* The members of a live population. */
#include "api/live/population.h"

#include "master/methods/shared/method.h"

#include <inttypes.h>

enum { MOST_BYTES = 1 << 30 };

evo_population_plan evo_population_usual_plan(const char *name) {
    return (evo_population_plan){
        .name = name,
        .seed = 1,
        .max_count = 50,
        .cycle_ticks = 600,
        .cycle_seconds = 10,
        .dying_rate = 0.3,
        .increase_rate = 0.4,
        .mutation_rate = 0.02,
        .select = evo_select_by_roulette,
        .breed = evo_cross_at_one_point,
        .mutate = evo_flip_bits,
    };
}

static evo_status require(bool holds, const char *what) {
    return holds ? EVO_OK : evo_fail(EVO_BAD_INPUT, "%s", what);
}

static evo_status check_plan(const evo_population_plan *plan, size_t *bits) {
    EVO_TRY(require(plan->max_count >= 1 && plan->max_count <= EVO_MAX_POPULATION,
                    "max_count must be from 1 to 1,000,000"));
    EVO_TRY(
        require(plan->first_count <= plan->max_count, "first_count must not be above max_count"));
    EVO_TRY(require(plan->cycle_ticks >= 1, "cycle_ticks must be at least 1"));
    EVO_TRY(require(plan->cycle_seconds >= 0 && plan->cycle_seconds <= 1e9,
                    "cycle_seconds must be from 0 to 1e9"));
    EVO_TRY(
        require(plan->dying_rate >= 0 && plan->dying_rate <= 1, "dying_rate must be from 0 to 1"));
    EVO_TRY(require(plan->increase_rate >= 0, "increase_rate must be 0 or more"));
    EVO_TRY(require(plan->mutation_rate >= 0 && plan->mutation_rate <= 1,
                    "mutation_rate must be from 0 to 1"));
    EVO_TRY(require(plan->select && plan->breed && plan->mutate,
                    "select, breed and mutate must be set; start from evo_population_usual_plan"));
    EVO_TRY(evo_bit_layout_check(&plan->layout, bits));
    return require(plan->max_count * (*bits / 8 + plan->layout.count * sizeof(double)) <=
                       MOST_BYTES,
                   "the members' genes and values would take over 1 GiB");
}

static evo_status allocate(evo_population *p) {
    size_t most = p->plan.max_count, fields = p->plan.layout.count;
    EVO_TRY(EVO_NEW(p->name, strlen(p->plan.name) + 1));
    p->plan.name = memcpy(p->name, p->plan.name, strlen(p->plan.name) + 1);
    EVO_TRY(EVO_NEW(p->fields, fields));
    EVO_TRY(EVO_NEW(p->field_names, fields));
    for (size_t i = 0; i < fields; i++) {
        p->fields[i] = p->plan.layout.fields[i];
        if (p->fields[i].name)
            EVO_TRY(evo_bytes_print(&p->field_names[i], "%s", p->fields[i].name));
        p->fields[i].name = p->field_names[i].data;
    }
    p->plan.layout.fields = p->fields;
    EVO_TRY(EVO_NEW(p->members, most));
    EVO_TRY(EVO_NEW(p->genes, most * p->words));
    EVO_TRY(EVO_NEW(p->values, most * fields));
    EVO_TRY(EVO_NEW(p->last_genes, p->words));
    EVO_TRY(EVO_NEW(p->cycle.ids, most));
    EVO_TRY(EVO_NEW(p->cycle.genes, most * p->words));
    EVO_TRY(EVO_NEW(p->cycle.fitness, most));
    EVO_TRY(EVO_NEW(p->cycle.dying, most));
    return EVO_NEW(p->cycle.children, (most + 1) * p->words);
}

evo_status evo_population_create(evo_manager *manager, const evo_population_plan *plan,
                                 evo_population **population) {
    size_t bits;
    evo_population *p;
    EVO_TRY_IN(plan->name, check_plan(plan, &bits));
    EVO_TRY(EVO_NEW(p, 1));
    *p = (evo_population){.plan = *plan,
                          .manager = manager,
                          .bits = bits,
                          .words = evo_bitstring_words(bits),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    if (!plan->first_count) p->plan.first_count = plan->max_count;
    evo_status status = allocate(p);
    if (status == EVO_OK)
        *population = p;
    else
        evo_population_destroy(p);
    return status;
}

void evo_population_destroy(evo_population *p) {
    evo_population_clear(p);
    for (size_t i = 0; p->field_names && i < p->plan.layout.count; i++)
        evo_bytes_free(&p->field_names[i]);
    void *const blocks[] = {p->name,        p->fields,        p->field_names, p->members,
                            p->genes,       p->values,        p->last_genes,  p->cycle.ids,
                            p->cycle.genes, p->cycle.fitness, p->cycle.dying, p->cycle.children};
    for (size_t i = 0; i < EVO_COUNT(blocks); i++) free(blocks[i]);
    pthread_cond_destroy(&p->changed);
    pthread_mutex_destroy(&p->lock);
    free(p);
}

static evo_individual individual_at(const evo_population *p, size_t slot) {
    const evo_live_member *member = &p->members[slot];
    return (evo_individual){member->id, member->fitness, p->genes + slot * p->words,
                            p->values + slot * p->plan.layout.count, member->creature};
}

/* The first slot whose id is `id` or more. */
static size_t slot_from(const evo_population *p, uint64_t id) {
    size_t low = 0, high = p->used;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (p->members[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool find(const evo_population *p, uint64_t id, size_t *slot) {
    *slot = slot_from(p, id);
    return *slot < p->used && p->members[*slot].id == id && !p->members[*slot].removed;
}

static evo_status not_a_member(const evo_population *p, uint64_t id) {
    return evo_fail(EVO_BAD_INPUT, "%s has no living member %" PRIu64, p->name, id);
}

static void remove_creature(evo_population *p, size_t slot) {
    evo_individual individual = individual_at(p, slot);
    p->manager->callbacks++;
    if (p->plan.remove) p->plan.remove(p->plan.game, &individual);
    p->manager->callbacks--;
}

static void remove_member(evo_population *p, size_t slot) {
    pthread_mutex_lock(&p->lock);
    p->members[slot].removed = true;
    p->count--;
    memcpy(p->last_genes, p->genes + slot * p->words, p->words * sizeof(uint64_t));
    pthread_mutex_unlock(&p->lock);
    if (!p->members[slot].spawning) remove_creature(p, slot);
}

void evo_population_add_member(evo_population *p, uint64_t id, double fitness,
                               const uint64_t *genes) {
    size_t slot = p->used;
    evo_bitstring_decode(&p->plan.layout, genes, p->values + slot * p->plan.layout.count);
    pthread_mutex_lock(&p->lock);
    p->members[slot] = (evo_live_member){.id = id, .fitness = fitness, .spawning = true};
    memcpy(p->genes + slot * p->words, genes, p->words * sizeof(uint64_t));
    p->used++;
    p->count++;
    pthread_mutex_unlock(&p->lock);

    evo_individual individual = individual_at(p, slot);
    p->manager->callbacks++;
    if (p->plan.spawn) p->members[slot].creature = p->plan.spawn(p->plan.game, &individual);
    p->manager->callbacks--;
    p->members[slot].spawning = false;
    if (p->members[slot].removed) remove_creature(p, slot);
}

static void free_slots(evo_population *p) {
    size_t kept = 0, fields = p->plan.layout.count;
    pthread_mutex_lock(&p->lock);
    for (size_t slot = 0; slot < p->used; slot++) {
        if (p->members[slot].removed) continue;
        memmove(p->genes + kept * p->words, p->genes + slot * p->words,
                p->words * sizeof(uint64_t));
        memmove(p->values + kept * fields, p->values + slot * fields, fields * sizeof(double));
        p->members[kept++] = p->members[slot];
    }
    p->used = kept;
    pthread_mutex_unlock(&p->lock);
}

void evo_population_clear(evo_population *p) {
    for (size_t slot = 0; slot < p->used; slot++)
        if (!p->members[slot].removed) remove_member(p, slot);
    free_slots(p);
}

void evo_population_apply_cycle(evo_population *p) {
    const evo_cycle *cycle = &p->cycle;
    /* A population that is to stay extinct gets no children, even if its thread bred some. */
    bool too_late = p->count == 0 && p->plan.extinction == EVO_STAY_EXTINCT && p->last_id;
    for (size_t i = 0, slot; i < cycle->deaths; i++)
        if (find(p, cycle->dying[i], &slot)) remove_member(p, slot);
    free_slots(p);
    for (size_t i = 0; i < cycle->births && !too_late; i++)
        evo_population_add_member(p, ++p->last_id, 0, cycle->children + i * p->words);
}

evo_status evo_population_report(evo_population *p, uint64_t id, double fitness) {
    size_t slot;
    if (!find(p, id, &slot)) return not_a_member(p, id);
    pthread_mutex_lock(&p->lock);
    p->members[slot].fitness = fitness;
    pthread_mutex_unlock(&p->lock);
    return EVO_OK;
}

evo_status evo_population_remove(evo_population *p, uint64_t id) {
    size_t slot;
    if (!find(p, id, &slot)) return not_a_member(p, id);
    remove_member(p, slot);
    return EVO_OK;
}

bool evo_population_next(const evo_population *p, uint64_t after, evo_individual *individual) {
    size_t slot = after < UINT64_MAX ? slot_from(p, after + 1) : p->used;
    while (slot < p->used && p->members[slot].removed) slot++;
    if (slot < p->used) *individual = individual_at(p, slot);
    return slot < p->used;
}

size_t evo_population_count(const evo_population *p) { return p->count; }

double evo_population_life_rate(const evo_population *p) {
    return (double)p->count / (double)p->plan.max_count;
}

uint64_t evo_population_cycles(const evo_population *p) { return p->cycles; }
