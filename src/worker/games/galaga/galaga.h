/* What the files of the game `galaga` share. */
#pragma once

#include "formation.h"

enum { BASIC, WIDE };

typedef struct galaga_settings {
    int max_steps, reload;
    double bullet_speed, fire_chance, fire_chance_rise, max_fire_chance, aimed_share;
    int observation;
    bool shield;
    int shield_charges, shield_frames;
} galaga_settings;
