/* Fits the settings that one section of a configuration leaves out to the game and the budget. */
#pragma once

#include "common/game_spec.h"
#include "common/json.h"

typedef struct evo_chooser {
    const evo_game_spec *spec;
    bool slow;          /* the game plays one episode at a time */
    double budget;      /* in steps; 0 if no stop counts them */
    const cJSON *given; /* the section; may be NULL */
    cJSON *chosen;      /* an object */
} evo_chooser;

/* `keys` ends with NULL. */
bool evo_any_is_given(const evo_chooser *chooser, const char *const *keys);
#define EVO_IS_GIVEN(chooser, ...) evo_any_is_given(chooser, (const char *[]){__VA_ARGS__, NULL})

/* These do nothing for a key that is given. The first frees `value` in any case. */
evo_status evo_choose(evo_chooser *chooser, const char *key, cJSON *value);
/* To two significant digits, unless it is whole. */
evo_status evo_choose_number(evo_chooser *chooser, const char *key, double value);

/* Whether steps are so dear, or so few, that a small population does best. */
static inline bool evo_is_thrifty(const evo_chooser *chooser) {
    return chooser->slow || (chooser->budget && chooser->budget < 1e9);
}

/* Continuous control with many inputs, which a linear policy learns fastest, from zero. */
static inline bool evo_suits_linear_policy(const evo_game_spec *spec) {
    return !evo_spec_is_discrete(spec) && spec->inputs >= 8 && spec->controls >= 2;
}

/* A change of each weight that makes a candidate act noticeably otherwise, on normalised inputs. */
double evo_usual_sigma(const evo_game_spec *spec);
