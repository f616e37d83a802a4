#include "master/methods/shared/chooser.h"

#include <math.h>

bool evo_any_is_given(const evo_chooser *chooser, const char *const *keys) {
    for (; *keys; keys++)
        if (cJSON_HasObjectItem(chooser->given, *keys)) return true;
    return false;
}

evo_status evo_choose(evo_chooser *chooser, const char *key, cJSON *value) {
    if (!EVO_IS_GIVEN(chooser, key)) return evo_json_set(chooser->chosen, key, value);
    cJSON_Delete(value);
    return EVO_OK;
}

evo_status evo_choose_number(evo_chooser *chooser, const char *key, double value) {
    double scale = 1;
    while (value != floor(value) && value * scale < 10) scale *= 10;
    return evo_choose(chooser, key, cJSON_CreateNumber(floor(value * scale + 0.5) / scale));
}

/* A node's sum changes by sigma times the root of its inputs. A body needs small changes; a
 * discrete choice needs ones large enough to turn it. */
double evo_usual_sigma(const evo_game_spec *spec) {
    return fmin((evo_suits_linear_policy(spec) ? 0.13 : 1.5) / sqrt(1 + spec->inputs), 0.5);
}
