#include "common/search/es.h"

#include "common/search/kernels.h"
#include "common/search/optimiser.h"
#include "common/search/selection.h"

static const double MOMENTUM_DECAY = 0.9, VARIANCE_DECAY = 0.999, ADAM_EPSILON = 1e-8;

static const char *const UPDATES[] = {"adam", "ars", NULL};

const evo_setting EVO_ES_SETTINGS[] = {
    EVO_INT(evo_es_settings, population, 128, 2, EVO_MAX_SEARCH_POPULATION,
            "candidates in a generation; even, since they come in mirrored pairs"),
    EVO_REAL(evo_es_settings, sigma, 0.1, 1e-12, 1e9, "the deviation of candidates from the mean"),
    EVO_REAL(evo_es_settings, learning_rate, 0.03, 0, 1e9, "the size of the mean's steps"),
    EVO_REAL(evo_es_settings, weight_decay, 0, 0, 1,
             "the share of each weight that is lost in a generation"),
    EVO_INT(evo_es_settings, half_life, 0, 0, 1e9,
            "generations in which sigma and learning_rate fall by half; 0 keeps them"),
    EVO_INT(evo_es_settings, step_half_life, 0, 0, 1e9,
            "the same for learning_rate and weight_decay, which leaves sigma as it is"),
    EVO_CHOICE(evo_es_settings, update, EVO_ADAM, UPDATES,
               "adam follows all pairs' ranks with momentum, which suits thousands of generations; "
               "ars follows the best pairs' scores at once"),
    EVO_REAL(evo_es_settings, kept, 0.25, 0, 1, "for ars: the share of the pairs that it follows"),
    {0},
};

typedef struct es {
    evo_search search;
    double *mean, *momentum, *variance, *gradient;
    double *noise;   /* [pairs][padded dimensions] */
    double *utility; /* [count] */
    evo_ranking ranking;
} es;

static evo_status prepare(void *values, const evo_problem *problem, size_t *capacity,
                          double *bytes) {
    const evo_es_settings *settings = values;
    if (settings->population % 2)
        return evo_fail(EVO_BAD_INPUT, "population is %d, but must be even: es samples in pairs",
                        settings->population);
    *capacity = (size_t)settings->population;
    *bytes = ((double)*capacity / 2 + 4) * (double)evo_padded(problem->dimensions) * sizeof(double);
    return EVO_OK;
}

static evo_status create(evo_search *search) {
    es *self = (es *)search;
    size_t stride = evo_padded(search->problem.dimensions);
    EVO_TRY(EVO_NEW(self->mean, stride));
    EVO_TRY(EVO_NEW(self->momentum, stride));
    EVO_TRY(EVO_NEW(self->variance, stride));
    EVO_TRY(EVO_NEW(self->gradient, stride));
    EVO_TRY(EVO_NEW(self->noise, search->count / 2 * stride));
    EVO_TRY(EVO_NEW(self->utility, search->count));
    return evo_ranking_reserve(&self->ranking, search->count);
}

static void destroy(evo_search *search) {
    es *self = (es *)search;
    free(self->mean);
    free(self->momentum);
    free(self->variance);
    free(self->gradient);
    free(self->noise);
    free(self->utility);
    evo_ranking_free(&self->ranking);
}

static void restart(evo_search *search, const double *starts, size_t count) {
    (void)count;
    es *self = (es *)search;
    evo_search_centre(&search->problem, starts, self->mean);
    for (size_t i = 0; i < search->problem.dimensions; i++)
        self->momentum[i] = self->variance[i] = 0;
}

static double annealing(const evo_search *search, int half_life) {
    return half_life ? evo_pow(0.5, (double)search->generation / half_life) : 1;
}

static void ask(evo_search *search) {
    es *self = (es *)search;
    size_t n = search->problem.dimensions;
    const evo_es_settings *settings = search->settings;
    double sigma = settings->sigma * annealing(search, settings->half_life);
    evo_random random = evo_search_random(search);
    for (size_t pair = 0; pair < search->count / 2; pair++) {
        double *noise = self->noise + pair * evo_padded(n), *point = search->points + 2 * pair * n;
        evo_normals(&random, noise, n);
        for (size_t i = 0; i < n; i++) point[i] = self->mean[i] + sigma * noise[i];
        for (size_t i = 0; i < n; i++) point[n + i] = self->mean[i] - sigma * noise[i];
        if (!search->problem.low) continue;
        evo_search_centre(&search->problem, point, point);
        evo_search_centre(&search->problem, point + n, point + n);
    }
}

/* Points of equal fitness share the mean of their places, so that a tie adds no gradient. */
static void assign_utilities(es *self, const double *fitness) {
    size_t count = self->search.count;
    evo_rank(&self->ranking, fitness, count);
    const uint32_t *order = self->ranking.order;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double shared = evo_comparable(fitness[order[first]]);
        while (end < count && evo_comparable(fitness[order[end]]) == shared) end++;
        for (size_t place = first; place < end; place++)
            self->utility[order[place]] = -(double)(first + end) / 2 / (double)count;
    }
}

static void estimate_gradient(es *self) {
    size_t pairs = self->search.count / 2, n = self->search.problem.dimensions;
    memset(self->gradient, 0, n * sizeof *self->gradient);
    for (size_t pair = 0; pair < pairs; pair++) {
        double weight = (self->utility[2 * pair] - self->utility[2 * pair + 1]) / (double)pairs;
        const double *noise = self->noise + pair * evo_padded(n);
        for (size_t i = 0; i < n; i++) self->gradient[i] += weight * noise[i];
    }
}

/* A kept pair's utilities are its scores over the deviation of all kept scores. A failed candidate
 * counts as a little worse than the worst. */
static void assign_scaled_scores(es *self, const double *fitness) {
    const evo_es_settings *settings = self->search.settings;
    size_t count = self->search.count, pairs = count / 2;
    size_t kept = (size_t)EVO_MAX(floor(settings->kept * (double)pairs + 0.5), 1);
    evo_rank(&self->ranking, fitness, count);
    memset(self->utility, 0, count * sizeof *self->utility);
    if (!self->ranking.finite) return;
    const uint32_t *order = self->ranking.order;
    double best = fitness[*order], worst = fitness[order[self->ranking.finite - 1]];
    double range = best / 2 - worst / 2, sum = 0, squares = 0;
    for (size_t place = 0, taken = 0; taken < kept; place++) {
        size_t first = order[place] & ~1U;
        if (self->utility[first]) continue;
        for (size_t i = first; i < first + 2; i++) { /* from 1 to 3, so that no sum overflows */
            double x = !isfinite(fitness[i]) ? 1
                       : range               ? 2 + (fitness[i] / 2 - worst / 2) / range
                                             : 2;
            self->utility[i] = x, sum += x - 3, squares += (x - 3) * (x - 3);
        }
        taken++;
    }
    double n = 2 * (double)kept, variance = (squares - sum * sum / n) / n;
    double scale = variance > 1e-14 ? (double)pairs / ((double)kept * sqrt(variance)) : 0;
    for (size_t i = 0; i < count; i++) self->utility[i] *= scale;
}

static void take_ars_step(es *self) {
    const evo_search *search = &self->search;
    const evo_es_settings *settings = search->settings;
    double step = annealing(search, settings->step_half_life);
    double rate = settings->learning_rate * annealing(search, settings->half_life) * step;
    for (size_t i = 0; i < search->problem.dimensions; i++)
        self->mean[i] += rate * self->gradient[i] - step * settings->weight_decay * self->mean[i];
}

static void take_adam_step(es *self) {
    const evo_search *search = &self->search;
    const evo_es_settings *settings = search->settings;
    double steps = (double)search->generation + 1;
    double step = annealing(search, settings->step_half_life);
    double rate = settings->learning_rate * annealing(search, settings->half_life) * step *
                  sqrt(1 - evo_pow(VARIANCE_DECAY, steps)) / (1 - evo_pow(MOMENTUM_DECAY, steps));
    for (size_t i = 0; i < search->problem.dimensions; i++) {
        double slope = self->gradient[i];
        self->momentum[i] += (1 - MOMENTUM_DECAY) * (slope - self->momentum[i]);
        self->variance[i] += (1 - VARIANCE_DECAY) * (slope * slope - self->variance[i]);
        self->mean[i] += rate * self->momentum[i] / (sqrt(self->variance[i]) + ADAM_EPSILON) -
                         step * settings->weight_decay * self->mean[i];
    }
}

static void tell(evo_search *search, const double *fitness) {
    es *self = (es *)search;
    bool ars = ((const evo_es_settings *)search->settings)->update == EVO_ARS;
    (ars ? assign_scaled_scores : assign_utilities)(self, fitness);
    estimate_gradient(self);
    (ars ? take_ars_step : take_adam_step)(self);
    evo_search_centre(&search->problem, self->mean, self->mean);
}

static void recommend(const evo_search *search, double *point) {
    memcpy(point, ((const es *)search)->mean, search->problem.dimensions * sizeof *point);
}

static evo_status serialise(evo_search *search, evo_serialiser *serialiser) {
    es *self = (es *)search;
    size_t n = search->problem.dimensions;
    EVO_TRY(evo_serialise_reals(serialiser, "mean", n, 1, self->mean));
    EVO_TRY(evo_serialise_reals(serialiser, "momentum", n, 1, self->momentum));
    return evo_serialise_reals(serialiser, "variance", n, 1, self->variance);
}

const evo_optimiser evo_optimiser_es = {
    .name = "es",
    .settings = EVO_ES_SETTINGS,
    .settings_size = sizeof(evo_es_settings),
    .size = sizeof(es),
    EVO_OPTIMISER_FUNCTIONS,
};
