#include "common/search/cmaes_rates.h"

#include "common/maths.h"
#include "common/memory.h"

/* Scales the weights to sum to 1 or -1, and returns their effective number. */
static double normalise(double *weights, size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) sum += fabs(weights[i]);
    for (size_t i = 0; i < count; i++) {
        weights[i] /= sum;
        squares += weights[i] * weights[i];
    }
    return 1 / squares;
}

evo_cmaes_rates evo_cmaes_rates_for(size_t dimensions, size_t population, bool diagonal,
                                    bool active, double *weights) {
    size_t parents = population / 2;
    for (size_t i = 0; i < population; i++)
        weights[i] = evo_log(((double)population + 1) / 2 / ((double)i + 1));
    double n = (double)dimensions, mass = normalise(weights, parents);
    double negative_mass = normalise(weights + parents, population - parents);

    evo_cmaes_rates rates = {.population = population, .parents = parents, .mass = mass};
    double evidence = 0.25 + mass + 1 / mass - 2;
    if (diagonal) {
        rates.rank_one = 1 / (n + 2 * sqrt(n) + mass / n);
        rates.rank_mu = evidence / (n + 4 * sqrt(n) + mass / 2);
        rates.path = (1 + (1 + mass) / n) / (sqrt(n) + (1 + 2 * mass) / n);
    } else {
        rates.rank_one = 2 / ((n + 1.3) * (n + 1.3) + mass);
        rates.rank_mu = 2 * evidence / ((n + 2) * (n + 2) + mass);
        rates.path = (4 + mass / n) / (n + 4 + 2 * mass / n);
    }
    /* Short of 1, so that some of the old matrix always keeps the new one definite. */
    rates.rank_mu = EVO_MIN(rates.rank_mu, 0.99 - rates.rank_one);
    rates.sigma_path = (mass + 2) / (n + mass + 3);
    rates.damping = 1 + rates.sigma_path + 2 * EVO_MAX(0, sqrt((mass - 1) / (n + 1)) - 1);
    double learning = rates.rank_one + rates.rank_mu;
    rates.factoring_interval = diagonal ? 1 : 1 + (size_t)(0.5 / (n * learning));

    double negative = EVO_MIN(learning / rates.rank_mu, 1 + 2 * negative_mass / (mass + 2));
    negative = active ? EVO_MIN(negative, (1 - learning) / (n * rates.rank_mu)) : 0;
    for (size_t i = parents; i < population; i++) weights[i] *= negative;
    rates.weight_sum = 1 - negative;
    return rates;
}
