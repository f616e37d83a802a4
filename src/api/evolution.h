/* What the files behind evolver.h share. Points come from an optimiser (common/search), and
 * networks from a method that has no game. */
#pragma once

#include "api/common.h"
#include "common/search/box.h"

/* An evolver's settings and progress: all that loading a file replaces. */
typedef struct evo_evolution {
    evo_bytes identity;       /* the goal and the settings, as text */
    const evo_setting *table; /* of those settings */
    size_t settings_size;
    uint64_t generation;
    size_t count; /* 0 until an ask */
    bool has_mean;
    evo_bytes best; /* a point or a network; empty until a finite fitness was told */
    double best_fitness;

    evo_search *search;
    evo_setting point_table[3];
    bool relative;        /* the search is within the box's scaled bounds */
    double *unscaled;     /* [capacity][dimensions], if so */
    const double *points; /* as the caller sees them */

    evo_config config;
    evo_method_context context;
    void *method;
    evo_blobs networks;
} evo_evolution;

struct evo_evolver {
    cJSON *section;
    evo_goal goal; /* only its numbers may be read: what it points to stays with the caller */
    evo_box box;
    evo_game_spec spec;
    evo_evolution *evolution;
};

/* Defaults have changed since 0.2.0, and what it saved must go on as it did. */
typedef enum evo_defaults { EVO_CURRENT_DEFAULTS, EVO_DEFAULTS_OF_0_2 } evo_defaults;

/* Gives the settings that `section` leaves out their defaults of 0.2.0. */
void evo_use_defaults_of_0_2(const evo_setting *table, const cJSON *section, void *settings);

/* Reads the evolver's section. Free the evolution even if this fails. */
evo_status evo_evolution_create(const evo_evolver *evolver, evo_defaults defaults,
                                evo_evolution **evolution);
/* After that, one of these two. `start` may be NULL. */
evo_status evo_evolution_start(const evo_evolver *evolver, evo_evolution *self,
                               const double *start);
evo_status evo_evolution_resume(evo_evolution *self, const evo_state *saved);
/* Takes NULL too. */
void evo_evolution_destroy(evo_evolution *self);
