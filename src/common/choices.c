#include "common/choices.h"

static void read_mask(evo_choice *choice, const float *mask) {
    int legal = 0;
    choice->mask = mask;
    for (int i = 0; i < choice->options; i++) legal += evo_choice_allows(choice, i);
    if (legal)
        choice->legal = legal;
    else
        choice->mask = NULL;
}

int evo_choices_in(const evo_game_spec *spec, const float *observation, size_t stride,
                   evo_choice choices[EVO_MAX_CONTROLS]) {
    int count = evo_spec_action_size(spec), input = evo_spec_first_of_mask(spec), output = 0;
    for (int i = 0; i < count; i++) {
        int options = evo_spec_options(spec, i);
        choices[i] = (evo_choice){.options = options,
                                  .idle = spec->actions ? spec->idle_action : 0,
                                  .first_output = output,
                                  .legal = options,
                                  .stride = stride};
        if (spec->masked && observation) read_mask(&choices[i], observation + input * stride);
        input += options;
        output += EVO_MAX(options, 1);
    }
    return count;
}

int evo_choice_at_random(const evo_choice *choice, double draw) {
    int option = evo_choice_next_legal(choice, 0);
    for (int n = (int)(draw * choice->legal); n > 0; n--)
        option = evo_choice_next_legal(choice, option + 1);
    return option;
}

int evo_choice_next_legal(const evo_choice *choice, int option) {
    while (!evo_choice_allows(choice, option)) option = (option + 1) % choice->options;
    return option;
}

int evo_choice_or_idle(const evo_choice *choice, int option) {
    if (evo_choice_allows(choice, option)) return option;
    return evo_choice_allows(choice, choice->idle) ? choice->idle
                                                   : evo_choice_next_legal(choice, 0);
}

int evo_choice_largest(const evo_choice *choice, const float *outputs, size_t stride) {
    const float *own = outputs + choice->first_output * stride;
    int best = evo_choice_next_legal(choice, 0);
    for (int i = best + 1; i < choice->options; i++)
        if (evo_choice_allows(choice, i) && own[i * stride] > own[best * stride]) best = i;
    return best;
}

void evo_make_legal(const evo_game_spec *spec, const float *observation, size_t stride,
                    float *action) {
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(spec, observation, stride, choices);
    for (int i = 0; i < count; i++)
        if (choices[i].options) action[i] = (float)evo_choice_or_idle(&choices[i], (int)action[i]);
}

void evo_idle_action(const evo_game_spec *spec, const float *observation, size_t stride,
                     float *action) {
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(spec, observation, stride, choices);
    for (int i = 0; i < count; i++)
        action[i] = choices[i].options ? (float)evo_choice_or_idle(&choices[i], choices[i].idle)
                                       : (spec->control[i].low + spec->control[i].high) / 2;
}

static evo_status check_options(const evo_game_spec *spec) {
    for (int i = 0; i < spec->controls; i++) {
        int options = evo_spec_options(spec, i);
        if (options < 0 || options == 1 || options > EVO_MAX_OUTPUTS)
            return evo_fail(EVO_BAD_INPUT,
                            "the number of options of its control %d is %d, but must be 2 to %d, "
                            "or 0 for a continuous control",
                            i, options, EVO_MAX_OUTPUTS);
    }
    if (evo_spec_outputs(spec) <= EVO_MAX_OUTPUTS) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "its controls need %d outputs, one for each option or continuous control, but "
                    "the limit is %d",
                    evo_spec_outputs(spec), EVO_MAX_OUTPUTS);
}

evo_status evo_spec_check_choices(const evo_game_spec *spec) {
    if (!spec->actions) EVO_TRY(check_options(spec));
    if (!spec->masked) return EVO_OK;
    int size = evo_spec_all_options(spec);
    if (!size)
        return evo_fail(EVO_BAD_INPUT, "it is masked, but has neither actions nor options to mask");
    if (spec->actions && spec->controls)
        return evo_fail(EVO_BAD_INPUT, "it is masked, so it cannot have both actions and controls");
    if (size > spec->inputs)
        return evo_fail(EVO_BAD_INPUT,
                        "it is masked, so it needs an input for each of its %d %s, but has only %d",
                        size, spec->actions ? "actions" : "options", spec->inputs);
    return EVO_OK;
}
