/* Zitzler, Deb and Thiele's problems 1 to 3 (2000): 30 variables in 0..1, and two objectives. */
#pragma once

#include "common/search/nsga2.h"

#include <math.h>

enum { ZDT_VARIABLES = 30, ZDT_POPULATION = 100, ZDT_GENERATIONS = 250, ZDT_FRONT = 1000 };

static inline double zdt_second(int problem, double first, double g) {
    double share = first / g;
    if (problem == 2) return g * (1 - share * share);
    return g * (1 - sqrt(share) - (problem == 3 ? share * sin(10 * EVO_PI * first) : 0));
}

static inline evo_problem zdt_problem(void) {
    static double low[ZDT_VARIABLES], high[ZDT_VARIABLES];
    for (int i = 0; i < ZDT_VARIABLES; i++) high[i] = 1;
    return (evo_problem){.dimensions = ZDT_VARIABLES, .objectives = 2, .low = low, .high = high};
}

/* The search has the default settings. */
static inline void zdt_solve(evo_search *search, int problem, uint64_t seed) {
    evo_search_restart(search, seed, NULL, 0);
    for (int generation = 0; generation < ZDT_GENERATIONS; generation++) {
        double results[2 * ZDT_POPULATION];
        const double *x;
        size_t count = evo_search_ask(search, &x);
        for (size_t i = 0; i < count; i++, x += ZDT_VARIABLES) {
            double sum = 0;
            for (int j = 1; j < ZDT_VARIABLES; j++) sum += x[j];
            results[2 * i] = -x[0];
            results[2 * i + 1] = -zdt_second(problem, x[0], 1 + 9 * sum / (ZDT_VARIABLES - 1));
        }
        evo_search_tell(search, results);
    }
}

/* The first objective of the true front's point `n`. That of problem 3 is in five pieces. */
static inline double zdt_optimum(int problem, int n) {
    static const double PIECES[5][2] = {{0, 0.0830015349},
                                        {0.182228780, 0.2577623634},
                                        {0.4093136748, 0.4538821041},
                                        {0.6183967944, 0.6525117038},
                                        {0.8233317983, 0.8518328654}};
    if (problem != 3) return n / (ZDT_FRONT - 1.0);
    int each = ZDT_FRONT / 5;
    const double *piece = PIECES[n / each];
    return piece[0] + (piece[1] - piece[0]) * (n % each) / (each - 1);
}

/* Inverted generational distance: from the true front's points to the nearest found, on average. */
static inline double zdt_igd(evo_search *search, int problem) {
    evo_survival *survival = evo_nsga2_survival(search);
    const uint32_t *members;
    size_t count = evo_survival_front(survival, &members);
    double sum = 0;
    for (int n = 0; n < ZDT_FRONT; n++) {
        double first = zdt_optimum(problem, n), second = zdt_second(problem, first, 1);
        double nearest = INFINITY;
        for (size_t i = 0; i < count; i++) {
            const double *found = survival->means + 2 * members[i];
            double across = first + found[0], up = second + found[1];
            nearest = EVO_MIN(nearest, across * across + up * up);
        }
        sum += sqrt(nearest);
    }
    return sum / ZDT_FRONT;
}
