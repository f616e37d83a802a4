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

evo_cmaes_rates evo_cmaes_rates_for(size_t dimensions, size_t lambda, bool diagonal, bool active,
                                    double *weights) {
    size_t mu = lambda / 2;
    for (size_t i = 0; i < lambda; i++) /* eq. 49 */
        weights[i] = evo_log(((double)lambda + 1) / 2 / ((double)i + 1));
    double n = (double)dimensions, mu_eff = normalise(weights, mu);
    double mu_eff_minus = normalise(weights + mu, lambda - mu);

    evo_cmaes_rates rates = {.lambda = lambda, .mu = mu, .mu_eff = mu_eff};
    double c_mu_numerator = 0.25 + mu_eff + 1 / mu_eff - 2;
    if (diagonal) {
        rates.c_1 = 1 / (n + 2 * sqrt(n) + mu_eff / n);
        rates.c_mu = c_mu_numerator / (n + 4 * sqrt(n) + mu_eff / 2);
        rates.c_c = (1 + (1 + mu_eff) / n) / (sqrt(n) + (1 + 2 * mu_eff) / n);
    } else {
        rates.c_1 = 2 / ((n + 1.3) * (n + 1.3) + mu_eff);
        rates.c_mu = 2 * c_mu_numerator / ((n + 2) * (n + 2) + mu_eff);
        rates.c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n); /* eq. 56 */
    }
    /* c_1 + c_mu stays below 1, so that part of the old C remains and keeps C positive definite. */
    rates.c_mu = EVO_MIN(rates.c_mu, 0.99 - rates.c_1);
    /* Eq. 55, but with 3 in place of its 5. */
    rates.c_sigma = (mu_eff + 2) / (n + mu_eff + 3);
    rates.d_sigma = 1 + rates.c_sigma + 2 * EVO_MAX(0, sqrt((mu_eff - 1) / (n + 1)) - 1);
    double c_cov = rates.c_1 + rates.c_mu;
    rates.factoring_interval = diagonal ? 1 : 1 + (size_t)(0.5 / (n * c_cov));

    /* The negative weights sum to minus the least of eqs. 50 to 52. */
    double alpha_minus = EVO_MIN(c_cov / rates.c_mu, 1 + 2 * mu_eff_minus / (mu_eff + 2));
    alpha_minus = active ? EVO_MIN(alpha_minus, (1 - c_cov) / (n * rates.c_mu)) : 0;
    for (size_t i = mu; i < lambda; i++) weights[i] *= alpha_minus;
    rates.weight_sum = 1 - alpha_minus;
    return rates;
}
