#include "worker/planner/plans.h"

#include "common/maths.h"

/* Moves from `first` on. */
typedef struct run {
    int first, length;
} run;

static double control_value(const evo_control *control, double signal) {
    return control->low + (control->high - control->low) * (evo_clamp(signal, -1, 1) + 1) / 2;
}

static void draw_action(const evo_plan_form *form, double *action, evo_random *random) {
    const evo_game_spec *spec = form->spec;
    if (spec->actions)
        *action = evo_below(random, spec->actions);
    else
        for (int i = 0; i < form->width; i++)
            action[i] = control_value(&spec->control[i], 2 * evo_uniform(random) - 1);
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
        for (int i = 0; i < form->width; i++) plan[i] = control_value(&spec->control[i], 0);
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

static void signal_action(const evo_game_spec *spec, const double *action, double *signals) {
    int digits = spec->actions ? (int)*action : 0;
    for (int i = 0; i < evo_spec_outputs(spec); i++) {
        const evo_control *control = &spec->control[spec->controls ? i : 0];
        if (!spec->controls) {
            signals[i] = i == digits ? CLEAR_SIGNAL : -CLEAR_SIGNAL;
        } else if (control->levels) {
            signals[i] = (const double[]){-CLEAR_SIGNAL, CLEAR_SIGNAL, 0}[digits % control->levels];
            digits /= control->levels;
        } else {
            double span = control->high - control->low;
            signals[i] = span > 0 ? 2 * (action[i] - control->low) / span - 1 : 0;
        }
    }
}

static int signalled_index(const evo_game_spec *spec, const double *signals) {
    int index = 0;
    for (int i = 1; !spec->controls && i < spec->actions; i++)
        if (signals[i] > signals[index]) index = i;
    for (int i = spec->controls - 1; i >= 0; i--) {
        int levels = spec->control[i].levels;
        bool neutral = levels == 3 && fabs(signals[i]) <= EVO_DEAD_ZONE;
        index = index * levels + (neutral ? 2 : signals[i] > 0);
    }
    return index;
}

void evo_plan_to_signals(const evo_plan_form *form, const double *plan, double *signals) {
    int outputs = evo_spec_outputs(form->spec);
    for (int move = 0; move < form->moves; move++)
        signal_action(form->spec, plan + move * form->width, signals + move * outputs);
}

void evo_plan_from_signals(const evo_plan_form *form, const double *signals, double *plan) {
    const evo_game_spec *spec = form->spec;
    for (int move = 0; move < form->moves; move++, signals += evo_spec_outputs(spec)) {
        if (spec->actions)
            *plan++ = signalled_index(spec, signals);
        else
            for (int i = 0; i < form->width; i++)
                *plan++ = control_value(&spec->control[i], signals[i]);
    }
}
