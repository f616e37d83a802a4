/* CMA-ES's recombination weights and learning rates, which follow from its size alone. Symbols and
 * equation numbers are those of Hansen's tutorial (2016, arXiv 1604.00772). A diagonal C has higher
 * rates (Akimoto and Hansen 2020). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct evo_cmaes_rates {
    size_t lambda, mu;         /* the population, and the parents among it */
    double mu_eff;             /* the effective number of parents */
    double c_1, c_mu;          /* the rates of C's rank-one and rank-mu updates */
    double c_c, c_sigma;       /* the rates of the paths p_c and p_sigma */
    double d_sigma;            /* the damping of the step size */
    double weight_sum;         /* the negative ones included */
    size_t factoring_interval; /* in generations */
} evo_cmaes_rates;

/* Also fills weights[lambda], the best first: positive for parents, and with `active` negative for
 * the rest. */
evo_cmaes_rates evo_cmaes_rates_for(size_t dimensions, size_t lambda, bool diagonal, bool active,
                                    double *weights);
