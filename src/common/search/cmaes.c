/* Symbols and equation numbers are those of Hansen's tutorial (2016, arXiv 1604.00772). */
#include "common/search/cmaes.h"

#include "common/search/bipop.h"
#include "common/search/cmaes_rates.h"
#include "common/search/covariance.h"
#include "common/search/kernels.h"
#include "common/search/selection.h"
#include "common/search/stagnation.h"

/* "auto" is full only up to the first limit, since a full matrix takes about n^2 evaluations to
 * learn. */
enum { AUTO_FULL_DIMENSIONS = 256, MAX_FULL_DIMENSIONS = 8192 };

/* The width of the distribution, as a multiple of the first sigma. */
static const double CONVERGED = 1e-12, CONVERGED_IF_FLAT = 1e-2, WIDEST_IF_FLAT = 4, WIDEST = 1e12;

/* A relative difference in fitness below this is rounding error. */
static const double ROUNDING = 1e-13;

/* A search has stagnated after PATIENCE * (1 + n / lambda) generations without progress. */
enum { PATIENCE = 30 };

static const char *const COVARIANCES[] = {"auto", "full", "separable", NULL};

const evo_setting EVO_CMAES_SETTINGS[] = {
    EVO_INT(evo_cmaes_settings, population, 0, 0, EVO_MAX_SEARCH_POPULATION,
            "candidates in a generation; 0 is 4 + 3 ln(weights), and four times that on a game "
            "with chance"),
    EVO_REAL(evo_cmaes_settings, sigma, 0.5, 1e-12, 1e9,
             "the first deviation of candidates from the mean"),
    EVO_CHOICE(evo_cmaes_settings, covariance, EVO_COVARIANCE_AUTO, COVARIANCES,
               "full learns how weights go together, separable only the scale of each; auto is "
               "full up to 256 weights"),
    EVO_BOOL(evo_cmaes_settings, active, true, "also learn from the worse half of a generation"),
    EVO_BOOL(evo_cmaes_settings, restarts, true, "start afresh once the search has converged"),
    EVO_BOOL(evo_cmaes_settings, stagnation_restarts, true,
             "with restarts, also start afresh once the scores have stopped rising; never on a "
             "game with chance"),
    EVO_BOOL(evo_cmaes_settings, bipop, false,
             "with restarts, spend half of the evaluations on small, narrow searches; never on a "
             "game with chance"),
    EVO_INT(evo_cmaes_settings, doublings, 4, 0, 12,
            "how often restarts may double the population; none does on a game with chance"),
    {0},
};

typedef struct cmaes {
    evo_search search;
    size_t n, stride;
    size_t age; /* generations since the distribution was last reset */
    double sigma;
    double *origin, *mean, *p_sigma;
    evo_covariance covariance;
    evo_stagnation stagnation;
    evo_bipop bipop;

    evo_cmaes_rates rates;
    double *weights; /* [count]: w_i, the best first */

    double *normals;        /* [count][stride]: z_k, standard normal */
    double *steps;          /* [1 + count][stride]: p_c, then y_k, drawn from N(0, C) */
    double *update_weights; /* [1 + count]: each step's weight in the update of C */
    double *recombined;     /* [stride]: what `recombine` gave last */
    evo_ranking ranking;
} cmaes;

static evo_status prepare(void *values, const evo_problem *problem, size_t *capacity,
                          double *bytes) {
    evo_cmaes_settings *settings = values;
    size_t n = problem->dimensions;
    if (settings->population == 0)
        settings->population = (4 + (int)(3 * evo_log((double)n))) * (problem->noisy ? 4 : 1);
    if (settings->population < 4)
        return evo_fail(EVO_BAD_INPUT, "population is %d, but cmaes needs at least 4",
                        settings->population);
    if (settings->covariance == EVO_COVARIANCE_AUTO)
        settings->covariance =
            n <= AUTO_FULL_DIMENSIONS ? EVO_COVARIANCE_FULL : EVO_COVARIANCE_SEPARABLE;
    bool full = settings->covariance == EVO_COVARIANCE_FULL;
    if (full && n > MAX_FULL_DIMENSIONS)
        return evo_fail(EVO_BAD_INPUT,
                        "a full covariance takes at most %d dimensions, but there are %zu; set "
                        "covariance to \"separable\", or use es",
                        MAX_FULL_DIMENSIONS, n);
    *capacity = (size_t)settings->population;
    /* The population stops doubling at 2^22 numbers, since its memory is allocated at the start. */
    for (int i = 0; i < settings->doublings && settings->restarts && !problem->noisy; i++)
        if (2 * *capacity <= EVO_MIN(EVO_MAX_SEARCH_POPULATION, (1U << 22) / n)) *capacity *= 2;
    *bytes = (2 * (double)*capacity + (full ? 3 * (double)n : 2) + 5) * (double)evo_padded(n) *
             sizeof(double);
    return EVO_OK;
}

static evo_status create(evo_search *search) {
    cmaes *self = (cmaes *)search;
    const evo_cmaes_settings *settings = search->settings;
    self->n = search->problem.dimensions;
    self->stride = evo_padded(self->n);
    EVO_TRY(EVO_NEW(self->origin, self->stride));
    EVO_TRY(EVO_NEW(self->mean, self->stride));
    EVO_TRY(EVO_NEW(self->p_sigma, self->stride));
    EVO_TRY(EVO_NEW(self->weights, search->capacity));
    EVO_TRY(EVO_NEW(self->normals, search->capacity * self->stride));
    EVO_TRY(EVO_NEW(self->steps, (1 + search->capacity) * self->stride));
    EVO_TRY(EVO_NEW(self->update_weights, 1 + search->capacity));
    EVO_TRY(EVO_NEW(self->recombined, self->stride));
    EVO_TRY(evo_ranking_reserve(&self->ranking, search->capacity));
    return evo_covariance_create(&self->covariance, self->n, 1 + search->capacity,
                                 settings->covariance == EVO_COVARIANCE_SEPARABLE);
}

static void destroy(evo_search *search) {
    cmaes *self = (cmaes *)search;
    free(self->origin);
    free(self->mean);
    free(self->p_sigma);
    free(self->weights);
    free(self->normals);
    free(self->steps);
    free(self->update_weights);
    free(self->recombined);
    evo_ranking_free(&self->ranking);
    evo_covariance_free(&self->covariance);
}

static void set_population(cmaes *self, size_t population) {
    const evo_cmaes_settings *settings = self->search.settings;
    self->search.count = population;
    if (population != self->rates.lambda)
        self->rates = evo_cmaes_rates_for(self->n, population, self->covariance.diagonal,
                                          settings->active, self->weights);
}

static void reset_distribution(cmaes *self, double sigma) {
    self->age = 0;
    self->sigma = sigma;
    for (size_t i = 0; i < self->n; i++) self->p_sigma[i] = self->steps[i] = 0;
    evo_covariance_reset(&self->covariance);
}

static void restart(evo_search *search, const double *starts, size_t count) {
    (void)count;
    cmaes *self = (cmaes *)search;
    const evo_cmaes_settings *settings = search->settings;
    evo_search_centre(&search->problem, starts, self->origin);
    memcpy(self->mean, self->origin, self->n * sizeof *self->mean);
    evo_stagnation_reset(&self->stagnation);
    evo_bipop_reset(&self->bipop, (size_t)settings->population);
    set_population(self, (size_t)settings->population);
    reset_distribution(self, settings->sigma);
}

/* Reflects a point into the bounds. The distribution itself is unbounded. */
static void reflect(const evo_problem *problem, double *point) {
    for (size_t i = 0; problem->low && i < problem->dimensions; i++) {
        double low = problem->low[i], high = problem->high[i], range = high - low;
        if (point[i] >= low && point[i] <= high) continue;
        if (isinf(range)) {
            point[i] = 2 * (point[i] < low ? low : high) - point[i];
            continue;
        }
        double turns = range > 0 ? (point[i] - low) / (2 * range) : 0;
        point[i] = evo_clamp(high - range * fabs(2 * (turns - floor(turns)) - 1), low, high);
    }
}

static void ask(evo_search *search) {
    cmaes *self = (cmaes *)search;
    size_t n = self->n, stride = self->stride;
    evo_random random = evo_search_random(search);
    for (size_t k = 0; k < search->count; k++) evo_normals(&random, self->normals + k * stride, n);
    evo_covariance_transform(&self->covariance, self->normals, search->count, self->steps + stride);
    for (size_t k = 0; k < search->count; k++) {
        const double *step = self->steps + (1 + k) * stride;
        double *point = search->points + k * n;
        for (size_t i = 0; i < n; i++) point[i] = self->mean[i] + self->sigma * step[i];
        reflect(&search->problem, point);
    }
}

static double squared_length(const double *vector, size_t stride) {
    double sums[4] = {0};
    for (size_t i = 0; i < stride; i += 4)
        for (size_t j = 0; j < 4; j++) sums[j] += vector[i + j] * vector[i + j];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The weighted mean of the best mu rows (eq. 41). */
static const double *recombine(cmaes *self, const double *rows) {
    double *mean = self->recombined;
    memset(mean, 0, self->stride * sizeof *mean);
    for (size_t place = 0; place < self->rates.mu; place++) {
        const double *row = rows + self->ranking.order[place] * self->stride;
        double weight = self->weights[place];
        for (size_t i = 0; i < self->stride; i++) mean[i] += weight * row[i];
    }
    return mean;
}

/* Updates p_sigma (eq. 43) or p_c (eq. 45). The gain is such that, under random selection, a path
 * is distributed as one step is. */
static void update_path(const cmaes *self, double *path, double rate, const double *step,
                        bool moving) {
    double gain = moving ? sqrt(rate * (2 - rate) * self->rates.mu_eff) : 0;
    for (size_t i = 0; i < self->n; i++) path[i] = (1 - rate) * path[i] + gain * step[i];
}

/* The rank-one and rank-mu updates (eq. 47). */
static void adapt_covariance(cmaes *self, bool h_sigma) {
    const evo_cmaes_rates *rates = &self->rates;
    self->update_weights[0] = rates->c_1;
    for (size_t place = 0; place < rates->lambda; place++) {
        size_t k = self->ranking.order[place];
        double weight = rates->c_mu * self->weights[place];
        if (weight < 0) /* eq. 46, which keeps C positive definite */
            weight *= (double)self->n /
                      (squared_length(self->normals + k * self->stride, self->stride) + 1e-9);
        self->update_weights[1 + k] = weight;
    }
    double delta_h_sigma = h_sigma ? 0 : rates->c_c * (2 - rates->c_c);
    double keep = 1 - rates->c_1 * (1 - delta_h_sigma) - rates->c_mu * rates->weight_sum;
    evo_covariance_update(&self->covariance, keep, self->steps, self->update_weights,
                          1 + rates->lambda);
}

/* False if the covariance has degenerated. */
static bool adapt(cmaes *self) {
    const evo_cmaes_rates *rates = &self->rates;
    double n = (double)self->n;
    self->age++;
    update_path(self, self->p_sigma, rates->c_sigma, recombine(self, self->normals), true);
    double p_sigma_squared = squared_length(self->p_sigma, self->stride);
    /* h_sigma stalls p_c while p_sigma is long, or C would grow when sigma is far too small. */
    double bias_correction = 1 - evo_pow(1 - rates->c_sigma, 2 * (double)self->age);
    bool h_sigma = p_sigma_squared / bias_correction / n < 2 + 4 / (n + 1);

    const double *step = recombine(self, self->steps + self->stride);
    for (size_t i = 0; i < self->n; i++) self->mean[i] += self->sigma * step[i];
    update_path(self, self->steps, rates->c_c, step, h_sigma);
    adapt_covariance(self, h_sigma);

    /* The step size (eq. 44), with chi_n for E||N(0, I)||. */
    double chi_n = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    double log_change = rates->c_sigma / rates->d_sigma * (sqrt(p_sigma_squared) / chi_n - 1);
    self->sigma *= evo_exp(EVO_MIN(log_change, 1));
    return self->age % rates->factoring_interval || evo_covariance_factor(&self->covariance);
}

/* Not under noise, where a lucky generation sets records that real progress takes long to pass. */
static bool follows_progress(const evo_search *search) {
    const evo_cmaes_settings *settings = search->settings;
    return settings->restarts && (settings->stagnation_restarts || settings->bipop) &&
           !search->problem.noisy;
}

static bool uses_bipop(const evo_search *search) {
    return follows_progress(search) && ((const evo_cmaes_settings *)search->settings)->bipop;
}

/* IPOP (Auger and Hansen 2005), or BIPOP. Under noise the mean is kept, since convergence does not
 * show that it is at an optimum. */
static void start_again(cmaes *self) {
    evo_search *search = &self->search;
    const evo_problem *problem = &search->problem;
    const evo_cmaes_settings *settings = search->settings;
    evo_random random = evo_stream(search->key, EVO_INITIALISING, search->generation, 0);
    for (size_t i = 0; i < self->n && !problem->noisy; i++) {
        double range = evo_range_of(problem, i);
        self->mean[i] =
            isfinite(range) ? problem->low[i] + evo_uniform(&random) * range : self->origin[i];
    }
    evo_restart first = {(size_t)settings->population, settings->sigma};
    evo_restart next =
        uses_bipop(search)
            ? evo_bipop_next(&self->bipop, self->stagnation.best, first, search->capacity, &random)
            : (evo_restart){EVO_MIN(2 * search->count, search->capacity), first.sigma};
    evo_stagnation_reset(&self->stagnation);
    set_population(self, next.lambda);
    reset_distribution(self, next.sigma);
}

/* The limit on the width. With bounds it is half the widest range, since reflection makes the
 * points of a wider distribution nearly uniform. Even that hides a faint trend, so BIPOP, which
 * explores by restarting, takes a quarter unless it starts wider. */
static double widest_useful(const evo_search *search, double first_sigma) {
    const evo_problem *problem = &search->problem;
    double widest = problem->low ? CONVERGED * first_sigma : WIDEST * first_sigma;
    for (size_t i = 0; problem->low && i < problem->dimensions; i++) {
        double range = evo_range_of(problem, i);
        double within =
            uses_bipop(search) ? evo_clamp(first_sigma, range / 4, range / 2) : range / 2;
        widest = EVO_MAX(widest, isfinite(range) ? within : WIDEST * first_sigma);
    }
    return problem->widest > 0 ? EVO_MIN(widest, EVO_MAX(problem->widest, first_sigma)) : widest;
}

double evo_cmaes_width(const evo_search *search) {
    const cmaes *self = (const cmaes *)search;
    return self->sigma * self->covariance.widest;
}

/* Steps or jitter in the fitness can keep a distribution from ever converging. */
static bool has_stagnated(const cmaes *self) {
    const evo_cmaes_settings *settings = self->search.settings;
    size_t patience = PATIENCE + PATIENCE * self->n / self->search.count;
    return settings->stagnation_restarts && self->stagnation.generations > patience;
}

/* Takes the ranked generation's fitness. True if the search is not worth going on with. */
static bool follow_progress(cmaes *self, const double *fitness, double best, double worst) {
    const evo_search *search = &self->search;
    if (!follows_progress(search)) return false;
    double median = evo_comparable(fitness[self->ranking.order[search->count / 2]]);
    evo_stagnation_update(&self->stagnation, best, median);
    evo_bipop_count(&self->bipop, search->count);
    return has_stagnated(self) ||
           evo_bipop_is_hopeless(&self->bipop, self->stagnation.best, best - worst);
}

static void tell(evo_search *search, const double *fitness) {
    cmaes *self = (cmaes *)search;
    const evo_cmaes_settings *settings = search->settings;
    evo_rank(&self->ranking, fitness, search->count);
    double best = evo_comparable(fitness[self->ranking.order[0]]);
    double worst = evo_comparable(fitness[self->ranking.order[search->count - 1]]);
    double width = evo_cmaes_width(search) / settings->sigma;
    bool flat = best == worst;
    bool converged = flat ? width < CONVERGED_IF_FLAT
                          : width < CONVERGED || best - worst < ROUNDING * fabs(best);
    bool fruitless = follow_progress(self, fitness, best, worst);

    if ((converged && settings->restarts) || fruitless)
        start_again(self);
    else if (flat) /* the ranking says nothing, so widen the search */
        self->sigma *= width < WIDEST_IF_FLAT ? 1.25 : 1;
    else if (!adapt(self))
        reset_distribution(self, width * settings->sigma);

    double most = widest_useful(search, settings->sigma) / self->covariance.widest;
    self->sigma = evo_clamp(self->sigma, 1 / EVO_FAR, most);
}

static void recommend(const evo_search *search, double *point) {
    memcpy(point, ((const cmaes *)search)->mean, search->problem.dimensions * sizeof *point);
    reflect(&search->problem, point);
}

static evo_status serialise(evo_search *search, evo_serialiser *serialiser) {
    cmaes *self = (cmaes *)search;
    size_t least = (size_t)((const evo_cmaes_settings *)search->settings)->population;
    EVO_TRY(evo_serialise_count(serialiser, "population", least, search->capacity, &search->count));
    if (serialiser->loading) set_population(self, search->count);
    EVO_TRY(evo_serialise_count(serialiser, "age", 0, SIZE_MAX / 2, &self->age));
    EVO_TRY(evo_serialise_reals(serialiser, "sigma", 1, 1, &self->sigma));
    EVO_TRY(evo_serialise_reals(serialiser, "origin", self->n, 1, self->origin));
    EVO_TRY(evo_serialise_reals(serialiser, "mean", self->n, 1, self->mean));
    EVO_TRY(evo_serialise_reals(serialiser, "sigma_path", self->n, 1, self->p_sigma));
    EVO_TRY(evo_serialise_reals(serialiser, "covariance_path", self->n, 1, self->steps));
    if (follows_progress(search)) EVO_TRY(evo_stagnation_serialise(&self->stagnation, serialiser));
    if (uses_bipop(search))
        EVO_TRY(evo_bipop_serialise(&self->bipop, least, search->capacity, serialiser));
    return evo_covariance_serialise(&self->covariance, serialiser);
}

const evo_optimiser evo_optimiser_cmaes = {
    .name = "cmaes",
    .settings = EVO_CMAES_SETTINGS,
    .settings_size = sizeof(evo_cmaes_settings),
    .size = sizeof(cmaes),
    EVO_OPTIMISER_FUNCTIONS,
};
