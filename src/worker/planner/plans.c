#include "worker/planner/plans.h"

#include "common/choices.h"
#include "common/maths.h"

/* Moves from `first` on. */
typedef struct run {
    int first, length;
} run;

static double control_value(const evo_control *control, double signal) {
    return control->low + (control->high - control->low) * (evo_clamp(signal, -1, 1) + 1) / 2;
}

/* Float `index` of an action. */
static double draw_part(const evo_game_spec *spec, int index, evo_random *random) {
    int options = evo_spec_options(spec, index);
    return options ? evo_below(random, options)
                   : control_value(&spec->control[index], 2 * evo_uniform(random) - 1);
}

static void draw_action(const evo_plan_form *form, double *action, evo_random *random) {
    for (int i = 0; i < form->width; i++) action[i] = draw_part(form->spec, i, random);
}

/* Holds the run's first action to its end. */
static void repeat_first(const evo_plan_form *form, double *plan, run part) {
    double *start = plan + part.first * form->width;
    for (int i = 0; i < form->width; i++) {
        double value = start[i];
        for (int move = 1; move < part.length; move++) start[move * form->width + i] = value;
    }
}

int evo_plan_constants(const evo_plan_form *form) { return EVO_MAX(form->spec->actions, 1); }

void evo_plan_hold(const evo_plan_form *form, int constant, double *plan) {
    const evo_game_spec *spec = form->spec;
    if (spec->actions)
        *plan = (spec->idle_action + constant) % spec->actions;
    else
        for (int i = 0; i < form->width; i++)
            plan[i] = evo_spec_options(spec, i) ? 0 : control_value(&spec->control[i], 0);
    repeat_first(form, plan, (run){0, form->moves});
}

void evo_plan_draw(const evo_plan_form *form, double *plan, evo_random *random) {
    for (run part = {0, 0}; (part.first += part.length) < form->moves;) {
        int length = 1 + (int)evo_below(random, (form->moves + 1) / 2);
        part.length = EVO_MIN(length, form->moves - part.first);
        draw_action(form, plan + part.first * form->width, random);
        repeat_first(form, plan, part);
    }
}

void evo_plan_advance(const evo_plan_form *form, double *plan) {
    memmove(plan, plan + form->width, (evo_plan_size(form) - form->width) * sizeof *plan);
}

void evo_plan_make_legal(const evo_batch *batch, int lane) {
    int lanes = batch->model->lanes;
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(&batch->model->spec, batch->observation + lane, lanes, choices);
    for (int i = 0; i < count; i++) {
        float *option = &batch->action[i * lanes + lane];
        if (choices[i].options) *option = (float)evo_choice_next_legal(&choices[i], (int)*option);
    }
}

/* Mutation */

/* The length is roughly log-uniform. */
static run draw_run(const evo_plan_form *form, evo_random *random) {
    int first = (int)evo_below(random, form->moves);
    int doublings = (int)evo_below(random, 32 - __builtin_clz(form->moves));
    int length = 1 + (int)evo_below(random, 1U << doublings);
    return (run){first, EVO_MIN(length, form->moves - first)};
}

/* Fills the run with an action that it did not start with. */
static void change(const evo_plan_form *form, double *plan, run part, evo_random *random) {
    int actions = form->spec->actions;
    double *action = plan + part.first * form->width;
    if (actions > 1) {
        int other = (int)evo_below(random, actions - 1);
        *action = other + (other >= *action);
    } else if (evo_spec_has_options(form->spec)) { /* all at once would seldom be better */
        int index = (int)evo_below(random, form->width);
        action[index] = draw_part(form->spec, index, random);
    } else {
        draw_action(form, action, random);
    }
    repeat_first(form, plan, part);
}

static void swap(const evo_plan_form *form, double *plan, int first, int second) {
    double *a = plan + first * form->width, *b = plan + second * form->width;
    for (int i = 0; i < form->width; i++) {
        double held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

/* The first move from `start` on that is not as `move` is; or the number of moves. */
static int next_unlike(const evo_plan_form *form, const double *plan, int move, int start) {
    while (start < form->moves && plan[start * form->width] == plan[move * form->width]) start++;
    return start;
}

/* Changing one run explores. The other edits tend to leave the plan's path and then rejoin it,
 * which improves one part of a good plan without spoiling the rest. */
void evo_plan_mutate(void *user, double *plan, evo_random *random) {
    enum { CHANGE_RUN, CHANGE_TWO_RUNS, CHANGE_ENDS, REVERSE, SWAP };
    static const char EDITS[] = {CHANGE_RUN, CHANGE_TWO_RUNS, CHANGE_ENDS, REVERSE, SWAP, SWAP};
    const evo_plan_form *form = user;
    do {
        run part = draw_run(form, random);
        int end = EVO_MIN(part.first + part.length, form->moves - 1);
        switch (EDITS[evo_below(random, EVO_COUNT(EDITS))]) {
        case CHANGE_TWO_RUNS:
            change(form, plan, part, random);
            change(form, plan, (run){end, EVO_MIN(part.length, form->moves - end)}, random);
            break;
        case CHANGE_ENDS:
            change(form, plan, (run){part.first, 1}, random);
            change(form, plan, (run){end, 1}, random);
            break;
        case REVERSE:
            for (int move = part.first; move < end;) swap(form, plan, move++, end--);
            break;
        case SWAP:
            end = next_unlike(form, plan, part.first, end);
            if (end < form->moves)
                swap(form, plan, part.first, end);
            else
                change(form, plan, part, random);
            break;
        default: change(form, plan, part, random);
        }
    } while (evo_chance(random, form->mutation_rate));
}

/* Signals */

#define CLEAR_SIGNAL 0.5 /* a signal that is clearly on one side, but within reach of the other */

/* Whether the signals are the digits of one index, and not one for each option or control. */
static bool has_digits(const evo_game_spec *spec) { return spec->actions && spec->controls; }

static void signal_digits(const evo_game_spec *spec, int index, double *signals) {
    for (int i = 0; i < spec->controls; index /= spec->control[i++].levels)
        signals[i] =
            (const double[]){-CLEAR_SIGNAL, CLEAR_SIGNAL, 0}[index % spec->control[i].levels];
}

static void signal_action(const evo_game_spec *spec, const double *action, double *signals) {
    for (int i = 0; i < evo_spec_action_size(spec); i++) {
        int options = evo_spec_options(spec, i);
        for (int n = 0; n < options; n++)
            *signals++ = n == action[i] ? CLEAR_SIGNAL : -CLEAR_SIGNAL;
        if (options) continue;
        double low = spec->control[i].low, span = spec->control[i].high - spec->control[i].low;
        *signals++ = span > 0 ? 2 * (action[i] - low) / span - 1 : 0;
    }
}

static int index_of_digits(const evo_game_spec *spec, const double *signals) {
    int index = 0;
    for (int i = spec->controls - 1; i >= 0; i--) {
        int levels = spec->control[i].levels;
        bool neutral = levels == 3 && fabs(signals[i]) <= EVO_DEAD_ZONE;
        index = index * levels + (neutral ? 2 : signals[i] > 0);
    }
    return index;
}

static void signalled_action(const evo_game_spec *spec, const double *signals, double *action) {
    for (int i = 0; i < evo_spec_action_size(spec); i++) {
        int options = evo_spec_options(spec, i), largest = 0;
        for (int n = 1; n < options; n++)
            if (signals[n] > signals[largest]) largest = n;
        action[i] = options ? largest : control_value(&spec->control[i], *signals);
        signals += EVO_MAX(options, 1);
    }
}

void evo_plan_to_signals(const evo_plan_form *form, const double *plan, double *signals) {
    int outputs = evo_spec_outputs(form->spec);
    for (int move = 0; move < form->moves; move++, plan += form->width, signals += outputs)
        if (has_digits(form->spec))
            signal_digits(form->spec, (int)*plan, signals);
        else
            signal_action(form->spec, plan, signals);
}

void evo_plan_from_signals(const evo_plan_form *form, const double *signals, double *plan) {
    int outputs = evo_spec_outputs(form->spec);
    for (int move = 0; move < form->moves; move++, plan += form->width, signals += outputs)
        if (has_digits(form->spec))
            *plan = index_of_digits(form->spec, signals);
        else
            signalled_action(form->spec, signals, plan);
}
