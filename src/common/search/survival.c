#include "common/search/survival.h"

/* Past MAX_SAMPLES results, a mean becomes a moving average. A survivor is listed on the front once
 * it has MIN_FRONT_SAMPLES, or as many as any other. */
enum { MAX_SAMPLES = 64, MIN_FRONT_SAMPLES = 8 };

static const double NOISE_LEARNING_RATE = 0.25;

evo_status evo_survival_create(evo_survival *survival, size_t population, size_t objectives,
                               bool noisy) {
    *survival = (evo_survival){.population = population, .objectives = objectives, .noisy = noisy};
    size_t pool = 2 * population;
    EVO_TRY(EVO_NEW(survival->means, pool * objectives));
    EVO_TRY(EVO_NEW(survival->samples, pool));
    EVO_TRY(EVO_NEW(survival->origins, population));
    EVO_TRY(EVO_NEW(survival->values, pool * objectives));
    EVO_TRY(EVO_NEW(survival->members, population));
    return evo_pareto_create(&survival->pareto, pool, objectives);
}

void evo_survival_free(evo_survival *survival) {
    free(survival->means);
    free(survival->samples);
    free(survival->origins);
    free(survival->values);
    free(survival->members);
    evo_pareto_free(&survival->pareto);
}

void evo_survival_reset(evo_survival *survival) {
    survival->count = 0;
    memset(survival->noise, 0, sizeof survival->noise);
}

/* Without noise they never play again, so they must lose to their children. */
void evo_survival_forget(evo_survival *survival) {
    memset(survival->samples, 0, survival->count * sizeof *survival->samples);
    memset(survival->noise, 0, sizeof survival->noise);
    for (size_t i = 0; i < survival->count * survival->objectives; i++)
        survival->means[i] = survival->noisy ? 0 : evo_comparable(NAN);
}

/* Updates the survivors' means, and estimates the noise from the new results' deviations. */
static void take_reevaluations(evo_survival *survival, const double *results) {
    size_t objectives = survival->objectives, count = survival->count;
    for (size_t i = 0; i < count; i++)
        survival->samples[i] = EVO_MIN(survival->samples[i] + 1, MAX_SAMPLES);
    for (size_t k = 0; k < objectives; k++) {
        double variance = 0, *noise = &survival->noise[k];
        for (size_t i = 0; i < count; i++) {
            double *mean = &survival->means[i * objectives + k];
            double deviation = results[i * objectives + k] - *mean,
                   share = 1 / survival->samples[i];
            *mean = evo_comparable(*mean + share * deviation);
            if (fabs(deviation) < EVO_FAR) variance += (1 - share) * deviation * deviation;
        }
        *noise += (*noise > 0 ? NOISE_LEARNING_RATE : 1) * (variance / (double)count - *noise);
    }
}

/* Moves the rows that `origins` names to the top, by way of the working space. */
static void keep_rows(const evo_survival *survival, double *rows, size_t columns) {
    for (size_t i = 0; i < survival->count; i++)
        for (size_t k = 0; k < columns; k++)
            survival->values[i * columns + k] = rows[survival->origins[i] * columns + k];
    memcpy(rows, survival->values, survival->count * columns * sizeof *rows);
}

void evo_survival_update(evo_survival *survival, const double *results) {
    size_t objectives = survival->objectives, reevaluations = evo_survival_reevaluations(survival);
    size_t pool = survival->count;
    if (reevaluations) take_reevaluations(survival, results);
    for (size_t i = reevaluations; i < survival->population; i++, pool++) {
        survival->samples[pool] = 1;
        for (size_t k = 0; k < objectives; k++)
            survival->means[pool * objectives + k] = evo_comparable(results[i * objectives + k]);
    }

    for (size_t i = 0; reevaluations && i < pool * objectives; i++)
        survival->values[i] = survival->means[i] - sqrt(survival->noise[i % objectives] /
                                                        survival->samples[i / objectives]);
    evo_pareto_sort(&survival->pareto, reevaluations ? survival->values : survival->means, pool);

    survival->count = evo_survival_room(survival);
    memcpy(survival->origins, survival->pareto.order, survival->count * sizeof(uint32_t));
    keep_rows(survival, survival->means, objectives);
    keep_rows(survival, survival->samples, 1);
}

size_t evo_survival_front(evo_survival *survival, const uint32_t **members) {
    size_t objectives = survival->objectives, count = survival->count, size = 0;
    double min_samples = 0;
    for (size_t i = 0; i < count; i++)
        if (evo_all_finite(survival->means + i * objectives, objectives))
            min_samples = EVO_MAX(min_samples, EVO_MIN(survival->samples[i], MIN_FRONT_SAMPLES));
    for (size_t i = 0; i < count * objectives; i++)
        survival->values[i] =
            survival->samples[i / objectives] >= min_samples ? survival->means[i] : NAN;

    evo_pareto *pareto = &survival->pareto;
    evo_pareto_sort(pareto, survival->values, count);
    for (size_t place = 0; place < count && min_samples > 0; place++) {
        uint32_t i = pareto->orders[place];
        if (pareto->front[i] == 0 && pareto->crowding[i] >= 0) survival->members[size++] = i;
    }
    *members = survival->members;
    return size;
}

evo_status evo_survival_serialise(evo_survival *survival, evo_serialiser *serialiser) {
    size_t objectives = survival->objectives;
    EVO_TRY(evo_serialise_count(serialiser, "survivors", 0, evo_survival_room(survival),
                                &survival->count));
    EVO_TRY(evo_serialise_array(serialiser, "objectives", EVO_F64, survival->count, objectives,
                                survival->means));
    EVO_TRY(evo_serialise_reals(serialiser, "samples", survival->count, 1, survival->samples));
    return evo_serialise_reals(serialiser, "noise", objectives, 1, survival->noise);
}
