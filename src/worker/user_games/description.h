/* A game's spec, from the ways in which users describe one. */
#pragma once

#include "common/game_spec.h"
#include "common/json.h"

#include <evocade/plugin.h>

/* Checks the layout, the options and the mask. The spec borrows the layout's names. */
evo_status evo_spec_of_setup(const evo_setup *setup, evo_game_spec *spec);

/* Adds "options", with a number for each control, and "masked": each only if the game has it. */
evo_status evo_choices_to_json(const evo_game_spec *spec, cJSON *object);

/* A layout, with the memory that it points to. It must stay in place. */
typedef struct evo_description {
    evo_layout layout;
    const int *options; /* these two as in an evo_setup */
    bool masked;
    int own_options[EVO_MAX_CONTROLS];
    evo_range ranges[EVO_MAX_CONTROLS];
    const char **inputs, **actions, **objectives;
    cJSON *json;
} evo_description;

/* Reads "inputs", "actions", "controls" and "objectives": each a number, or a list of names. A
 * control may also be {"name", "low", "high"} or {"name", "options"}. Reads "masked" too. Fills a
 * zeroed description. */
evo_status evo_description_read(evo_description *description, const cJSON *json);
/* The same from those keys and the "outputs" of an agent's file, and the spec too. */
evo_status evo_description_of_agent(evo_description *description, const cJSON *json,
                                    evo_game_spec *spec);
/* It borrows the spec's names. */
void evo_description_of_spec(evo_description *description, const evo_game_spec *spec);
void evo_description_free(evo_description *description);
