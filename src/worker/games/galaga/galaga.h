/* What the files of the game `galaga` share. */
#pragma once

#include "worker/games/galaga/formation.h"

enum { BASIC, WIDE };

typedef struct galaga_settings {
    int max_steps, reload;
    double bullet_speed, fire_chance, fire_chance_rise, max_fire_chance, aimed_share;
    int observation;
    bool shield;
    int shield_charges, shield_frames;
} galaga_settings;

/* observation.c */
void EVO_PER_ISA(evo_galaga_describe_inputs)(evo_model *model);
void EVO_PER_ISA(evo_galaga_observe)(evo_batch *batch);

/* draw.c */
void EVO_PER_ISA(evo_galaga_draw)(const evo_batch *batch, int lane, evo_scene *scene);
