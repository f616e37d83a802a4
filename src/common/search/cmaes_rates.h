/* CMA-ES's recombination weights and learning rates, which follow from its size alone. The formulas
 * are those of Hansen's tutorial (2016); a diagonal learns faster (Akimoto and Hansen 2020). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct evo_cmaes_rates {
    size_t population, parents;
    double mass;               /* the effective number of parents, mu_eff */
    double rank_one, rank_mu;  /* of the covariance: c_1 and c_mu */
    double path, sigma_path;   /* c_c and c_sigma */
    double damping;            /* d_sigma */
    double weight_sum;         /* the negative ones included */
    size_t factoring_interval; /* in generations */
} evo_cmaes_rates;

/* Also fills weights[population], by place: positive for parents, and with `active` negative for
 * the rest. */
evo_cmaes_rates evo_cmaes_rates_for(size_t dimensions, size_t population, bool diagonal,
                                    bool active, double *weights);
