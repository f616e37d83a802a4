#include "cli/terminal/default_keys.h"

#include "cli/terminal/keyboard.h"
#include "cli/views/text.h"
#include "worker/interface/game.h"

#include <math.h>
#include <stdio.h>

enum { NAME_SIZE = 32 };

/* The keys that take a control to its low and its high end. */
static const struct {
    unsigned low, high;
    const char *name;
} PAIRS[] = {
    {EVO_KEY_LEFT, EVO_KEY_RIGHT, "left/right"},
    {EVO_KEY_DOWN, EVO_KEY_UP | EVO_KEY_FIRE, "down/up"},
    {1U << EVO_FIRST_DIGIT, 2U << EVO_FIRST_DIGIT, "1/2"},
    {4U << EVO_FIRST_DIGIT, 8U << EVO_FIRST_DIGIT, "3/4"},
    {16U << EVO_FIRST_DIGIT, 32U << EVO_FIRST_DIGIT, "5/6"},
    {64U << EVO_FIRST_DIGIT, 128U << EVO_FIRST_DIGIT, "7/8"},
    {256U << EVO_FIRST_DIGIT, 512U << EVO_FIRST_DIGIT, "9/0"},
};

static bool goes_both_ways(evo_control control) { return control.low < 0 && control.high > 0; }

/* A continuous control's pair, or -1. The pairs go in order, except that a throttle that comes
 * first gets down and up. Beside choices, which take the digits, there are only the arrows. */
static int pair_of(const evo_game_spec *spec, int control) {
    if (evo_spec_has_options(spec)) {
        int earlier = 0;
        for (int i = 0; i < control; i++) earlier += !evo_spec_options(spec, i);
        return earlier < 2 ? earlier : -1;
    }
    if (control >= (int)EVO_COUNT(PAIRS)) return -1;
    bool swap = !goes_both_ways(spec->control[0]) &&
                (spec->controls == 1 || goes_both_ways(spec->control[1]));
    return swap && control < 2 ? 1 - control : control;
}

/* The digits go through the choices' options in order, without the idle ones. Else -1. */
static int digit_of(const evo_game_spec *spec, int control, int option) {
    int digit = option - 1;
    for (int i = 0; i < control; i++) digit += EVO_MAX(evo_spec_options(spec, i) - 1, 0);
    return digit < EVO_DIGITS ? digit : -1;
}

static int option_for_keys(const evo_game_spec *spec, int control, unsigned keys) {
    for (int option = evo_spec_options(spec, control) - 1; option > 0; option--) {
        int digit = digit_of(spec, control, option);
        if (digit >= 0 && keys >> (EVO_FIRST_DIGIT + digit) & 1) return option;
    }
    return 0;
}

/* Of two actions, space plays the one that is not idle. Else -1. */
static int action_of_space(const evo_game_spec *spec) {
    return spec->actions == 2 ? 1 - spec->idle_action : -1;
}

void evo_default_action(const evo_game_spec *spec, unsigned keys, float *action) {
    if (spec->actions) {
        int chosen = spec->idle_action;
        if (keys & EVO_KEY_FIRE && action_of_space(spec) >= 0) chosen = action_of_space(spec);
        for (int i = 0; i < EVO_MIN(spec->actions, EVO_DIGITS); i++)
            if (keys >> (EVO_FIRST_DIGIT + i) & 1) chosen = i;
        *action = (float)chosen;
        return;
    }
    for (int i = 0; i < spec->controls; i++) {
        if (evo_spec_options(spec, i)) {
            action[i] = (float)option_for_keys(spec, i, keys);
            continue;
        }
        evo_control control = spec->control[i];
        action[i] = fminf(fmaxf(0, control.low), control.high);
        if (pair_of(spec, i) < 0) continue;
        if (keys & PAIRS[pair_of(spec, i)].low) action[i] = control.low;
        if (keys & PAIRS[pair_of(spec, i)].high) action[i] = control.high;
    }
}

static evo_status add_entry(evo_bytes *legend, const char *keys, const char *name, const char *kind,
                            int index) {
    char text[NAME_SIZE];
    if (name && *name)
        snprintf(text, sizeof text, "%s", name);
    else
        snprintf(text, sizeof text, "%s %d", kind, index);
    evo_clean_text(text);
    return evo_bytes_print(legend, "%s%s: %s", legend->size ? "   " : "", keys, text);
}

/* Adds to `more` what has no key. */
static evo_status add_control(const evo_game_spec *spec, int control, evo_bytes *legend,
                              int *more) {
    const char *name = spec->control[control].name;
    int options = evo_spec_options(spec, control);
    for (int option = 1; option < options; option++) {
        char key[NAME_SIZE];
        int digit = digit_of(spec, control, option);
        *more += digit < 0;
        if (digit < 0) continue;
        snprintf(key, sizeof key, "%d", (digit + 1) % EVO_DIGITS);
        EVO_TRY(add_entry(legend, key, name, "control", control));
        EVO_TRY(evo_bytes_print(legend, " = %d", option));
    }
    if (options) return EVO_OK;
    int pair = pair_of(spec, control);
    *more += pair < 0;
    return pair < 0 ? EVO_OK : add_entry(legend, PAIRS[pair].name, name, "control", control);
}

evo_status evo_default_legend(const evo_game_spec *spec, evo_bytes *legend) {
    for (int i = 0; i < EVO_MIN(spec->actions, EVO_DIGITS); i++) {
        char keys[NAME_SIZE];
        snprintf(keys, sizeof keys, "%d%s", (i + 1) % EVO_DIGITS,
                 i == action_of_space(spec) ? " or space" : "");
        EVO_TRY(add_entry(legend, keys, spec->action_names ? spec->action_names[i] : NULL, "action",
                          i));
    }
    int more = EVO_MAX(spec->actions - EVO_DIGITS, 0);
    for (int i = 0; !spec->actions && i < spec->controls; i++)
        EVO_TRY(add_control(spec, i, legend, &more));
    return more > 0 ? evo_bytes_print(legend, "   (no keys for %d more)", more) : EVO_OK;
}
