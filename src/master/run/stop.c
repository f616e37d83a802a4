/* When a run is finished, and how near that it is. */
#include "master/run/training.h"

#include <math.h>

typedef struct limit {
    const char *name;
    double share; /* NaN if it is off */
} limit;

static limit share_of(const char *name, double count, double most) {
    return (limit){name, most > 0 ? count / most : NAN};
}

/* The first of the counted limits that is met, or else the nearest. */
static limit nearest_limit(const evo_training *run) {
    const evo_stop *stop = &run->config->stop;
    const evo_counts *counts = &run->counts;
    const limit limits[] = {
        share_of("generations", (double)counts->generations, (double)stop->generations),
        share_of("evaluations", (double)counts->evaluations, (double)stop->evaluations),
        share_of("steps", (double)counts->steps, (double)stop->steps),
        share_of("total_steps", (double)counts->total_steps, (double)stop->total_steps),
        share_of("seconds", counts->seconds, stop->seconds),
    };
    limit nearest = limits[0];
    for (size_t i = 1; i < EVO_COUNT(limits) && !(nearest.share >= 1); i++)
        if (isnan(nearest.share) || limits[i].share > nearest.share) nearest = limits[i];
    return nearest;
}

const char *evo_training_stop_reason(const evo_training *run) {
    const evo_stop *stop = &run->config->stop;
    const evo_champion *champion = &run->champion;
    if (champion->solver) return "solved";
    if (!champion->outdated && champion->validation.score >= stop->score) return "score";
    limit nearest = nearest_limit(run);
    if (nearest.share >= 1) return nearest.name;
    bool stagnant = stop->stagnation && champion->agent.size && !champion->outdated &&
                    run->counts.generations - champion->crowned >= (uint64_t)stop->stagnation;
    return stagnant ? "stagnation" : NULL;
}

double evo_training_share_done(const evo_training *run) {
    double share = nearest_limit(run).share;
    return share > 1 ? 1 : share;
}
