#include "worker/planner/planner.h"

#include "common/choices.h"
#include "common/search/cmaes.h"
#include "common/search/ga.h"
#include "common/search/nsga2.h"
#include "worker/planner/simulation.h"

#include <limits.h>
#include <math.h>

/* The best plan that a search has tried. */
typedef struct scored_plan {
    double *plan;
    evo_plan_result result;
} scored_plan;

struct evo_planner {
    evo_planner_settings settings;
    evo_plan_form form;
    evo_simulation simulation;
    evo_search *search;       /* NULL for random search */
    double *plans;            /* [population][plan] */
    double *signals;          /* where CMA-ES starts */
    double *fitness;          /* [population], or for nsga2 [population][1 + objectives] */
    evo_plan_result *results; /* [population] */
    double *action_values;    /* [options]: the best value so far of a plan that starts with each */
    int options; /* the actions, or those of all choices; 0 if a control is continuous */

    evo_random random;
    scored_plan best; /* between searches, the last one's plan */
    int held;         /* frames for which its first action is still to be played */
};

static evo_status create_search(evo_planner *planner) {
    const evo_planner_settings *settings = &planner->settings;
    const evo_game_spec *spec = planner->form.spec;
    evo_problem problem = {.dimensions = evo_plan_size(&planner->form),
                           .mutate = evo_plan_mutate,
                           .user = &planner->form};
    switch (settings->search) {
    case EVO_PLAN_BY_GA: {
        evo_ga_settings ga;
        evo_settings_default(EVO_GA_SETTINGS, &ga);
        ga.population = settings->population;
        ga.elites = (double)EVO_MAX(settings->parents, 1) / settings->population;
        ga.selection.selection = settings->parents ? EVO_TRUNCATION : EVO_TOURNAMENT;
        ga.selection.truncation = (double)settings->parents / settings->population;
        ga.selection.tournament = settings->tournament;
        ga.variation.crossover = EVO_ONE_POINT;
        ga.variation.crossover_rate = settings->crossover_rate;
        return evo_search_create(&evo_optimiser_ga, &ga, &problem, &planner->search);
    }
    case EVO_PLAN_BY_NSGA2: {
        evo_nsga2_settings nsga2;
        evo_settings_default(EVO_NSGA2_SETTINGS, &nsga2);
        nsga2.population = settings->population;
        nsga2.variation.crossover = EVO_ONE_POINT;
        nsga2.variation.crossover_rate = settings->crossover_rate;
        problem.objectives = 1 + spec->objectives;
        return evo_search_create(&evo_optimiser_nsga2, &nsga2, &problem, &planner->search);
    }
    case EVO_PLAN_BY_CMAES: {
        /* A search is too short to learn a full covariance. */
        evo_cmaes_settings cmaes = {.population = settings->population,
                                    .sigma = 0.3,
                                    .covariance = EVO_COVARIANCE_SEPARABLE,
                                    .active = true};
        problem = (evo_problem){.dimensions = (size_t)planner->form.moves * evo_spec_outputs(spec)};
        EVO_TRY(EVO_NEW(planner->signals, problem.dimensions));
        return evo_search_create(&evo_optimiser_cmaes, &cmaes, &problem, &planner->search);
    }
    default: return EVO_OK;
    }
}

evo_status evo_planner_create(const evo_model *model, const evo_planner_settings *settings,
                              evo_planner **made) {
    *made = NULL;
    EVO_TRY(evo_planner_check(settings, &model->spec));
    EVO_TRY(EVO_NEW(*made, 1));
    evo_planner *planner = *made;
    planner->settings = *settings;
    planner->form = (evo_plan_form){.spec = &model->spec,
                                    .moves = evo_planner_moves(settings),
                                    .width = evo_spec_action_size(&model->spec),
                                    .mutation_rate = settings->mutation_rate};
    size_t population = settings->population, size = evo_plan_size(&planner->form);
    EVO_TRY(EVO_NEW(planner->plans, population * size));
    EVO_TRY(EVO_NEW(planner->best.plan, size));
    EVO_TRY(EVO_NEW(planner->fitness, population * (1 + model->spec.objectives)));
    EVO_TRY(EVO_NEW(planner->results, population));
    planner->options = evo_spec_is_discrete(&model->spec) ? evo_spec_all_options(&model->spec) : 0;
    EVO_TRY(EVO_NEW(planner->action_values, planner->options));
    EVO_TRY(evo_simulation_init(&planner->simulation, model, &planner->settings, &planner->form));
    evo_planner_begin(planner, 0);
    return create_search(planner);
}

void evo_planner_destroy(evo_planner *planner) {
    if (!planner) return;
    evo_search_destroy(planner->search);
    evo_simulation_free(&planner->simulation);
    free(planner->plans);
    free(planner->signals);
    free(planner->fitness);
    free(planner->results);
    free(planner->action_values);
    free(planner->best.plan);
    free(planner);
}

void evo_planner_begin(evo_planner *planner, uint64_t key) {
    planner->random = evo_stream(key, EVO_ACTING, 0, 0);
    planner->held = 0;
    evo_plan_hold(&planner->form, 0, planner->best.plan);
}

/* Of equal plans, one that waits is the better: when it has to act, the planner sees further ahead.
 * A dino that jumped at once would land on the cactus. */
static bool beats(const evo_planner_settings *settings, const evo_plan_result *a,
                  const evo_plan_result *b) {
    int favoured = settings->favour - 1;
    if (favoured >= 0 && a->lost != b->lost) return b->lost;
    if (favoured >= 0 && !a->lost && a->objectives[favoured] != b->objectives[favoured])
        return a->objectives[favoured] > b->objectives[favoured];
    if (settings->lazy && a->value == b->value) return a->waits && !b->waits;
    return a->value > b->value;
}

static const evo_plan_result WORST_RESULT = {.value = -INFINITY, .lost = true};

static void value_first_moves(evo_planner *planner, const double *plans) {
    size_t size = evo_plan_size(&planner->form);
    double *values = planner->action_values;
    for (int n = 0; n < planner->form.width; values += evo_spec_options(planner->form.spec, n++))
        for (int i = 0; i < planner->settings.population; i++) {
            double *value = &values[(int)plans[i * size + n]];
            *value = EVO_MAX(planner->results[i].value, *value);
        }
}

/* Tries a population's plans and keeps the best so far. `top` is this generation's best. */
static evo_status try_plans(evo_planner *planner, const double *plans, size_t *top) {
    const evo_planner_settings *settings = &planner->settings;
    const evo_plan_result *results = planner->results;
    EVO_TRY(
        evo_simulation_run(&planner->simulation, plans, settings->population, planner->results));
    size_t size = evo_plan_size(&planner->form), best = 0;
    for (int i = 1; i < settings->population; i++)
        if (beats(settings, &results[i], &results[best])) best = i;
    if (planner->options) value_first_moves(planner, plans);
    if (beats(settings, &results[best], &planner->best.result)) {
        planner->best.result = results[best];
        memcpy(planner->best.plan, plans + best * size, size * sizeof *plans);
    }
    *top = best;
    return EVO_OK;
}

/* Random plans; if `seeded`, after the best so far and the constant ones. */
static void initialise_plans(evo_planner *planner, bool seeded) {
    const evo_plan_form *form = &planner->form;
    size_t size = evo_plan_size(form);
    for (int i = 0; i < planner->settings.population; i++) {
        double *plan = planner->plans + i * size;
        if (!seeded || i > evo_plan_constants(form))
            evo_plan_draw(form, plan, &planner->random);
        else if (i > 0)
            evo_plan_hold(form, i - 1, plan);
        else
            memcpy(plan, planner->best.plan, size * sizeof *plan);
    }
}

/* The plans of each generation after the first, given how the last one did. */
static const double *breed(evo_planner *planner, bool after_first, size_t top) {
    const evo_plan_form *form = &planner->form;
    evo_search *search = planner->search;
    size_t population = planner->settings.population, size = evo_plan_size(form);
    if (!search) {
        initialise_plans(planner, false);
        return planner->plans;
    }

    const double *points;
    if (after_first && planner->signals) {
        evo_plan_to_signals(form, planner->plans + top * size, planner->signals);
        evo_search_restart(search, evo_bits(&planner->random), planner->signals, 1);
    } else {
        if (after_first) {
            evo_search_restart(search, evo_bits(&planner->random), planner->plans, population);
            evo_search_ask(search, &points);
        }
        double *fitness = planner->fitness;
        for (size_t i = 0; i < population; i++) {
            *fitness++ = planner->results[i].value;
            for (int k = 0; k + 1 < search->problem.objectives; k++)
                *fitness++ = planner->results[i].objectives[k];
        }
        evo_search_tell(search, planner->fitness);
    }
    evo_search_ask(search, &points);
    if (!planner->signals) return points;
    for (size_t i = 0; i < population; i++)
        evo_plan_from_signals(form, points + i * search->problem.dimensions,
                              planner->plans + i * size);
    return planner->plans;
}

/* Whether a generation's best is progress on its attempt's `record`. An attempt that trails an
 * earlier one has to be catching up, or it would spend its generations refining a worse plan. */
static bool is_progress(const evo_planner *planner, const evo_plan_result *top,
                        const evo_plan_result *record) {
    const double pace = 0.3; /* the share of what is left of the gap */
    return beats(&planner->settings, top, record) &&
           (planner->settings.favour ||
            top->value - record->value >= pace * (planner->best.result.value - top->value));
}

/* One attempt, from new plans until it runs out of patience or of the generations that are `left`.
 */
static evo_status evolve(evo_planner *planner, bool seeded, int patience, int *left) {
    evo_plan_result record = WORST_RESULT;
    size_t top = 0;
    initialise_plans(planner, seeded);
    for (int generation = 0, stale = 0; *left > 0 && stale < patience; generation++, --*left) {
        const double *plans = generation ? breed(planner, generation == 1, top) : planner->plans;
        EVO_TRY(try_plans(planner, plans, &top));
        stale = is_progress(planner, &planner->results[top], &record) ? 0 : stale + 1;
        if (stale == 0) record = planner->results[top];
    }
    return EVO_OK;
}

/* Short attempts look for the best region, and the last sixth of the generations refine it. */
static evo_status evolve_with_restarts(evo_planner *planner, int patience) {
    int refining = planner->settings.generations / 6;
    int left = planner->settings.generations - refining;
    for (bool first = true; left > 0; first = false)
        EVO_TRY(evolve(planner, first, patience, &left));
    return evolve(planner, true, INT_MAX, &refining);
}

static evo_plan best_plan(const evo_planner *planner) {
    return (evo_plan){planner->best.plan, planner->best.result.value, planner->best.result.lost};
}

evo_status evo_planner_search(evo_planner *planner, const evo_batch *batch, int lane,
                              evo_plan *plan) {
    const evo_planner_settings *settings = &planner->settings;
    evo_simulation_start_from(&planner->simulation, batch, lane, evo_bits(&planner->random));
    evo_plan_advance(&planner->form, planner->best.plan);
    planner->best.result = WORST_RESULT;
    for (int i = 0; i < planner->options; i++) planner->action_values[i] = -INFINITY;
    int left = settings->generations;
    int patience = planner->search && settings->patience ? settings->patience : INT_MAX;
    EVO_TRY(settings->restarts ? evolve_with_restarts(planner, patience)
                               : evolve(planner, true, patience, &left));
    *plan = best_plan(planner);
    return EVO_OK;
}

/* Puts one of the options of all choices into a plan's first move. */
static void start_with(const evo_game_spec *spec, int option, double *plan) {
    int n = 0;
    while (option >= evo_spec_options(spec, n)) option -= evo_spec_options(spec, n++);
    plan[n] = option;
}

static void find_regrets(const evo_choice *choice, const double *values, float *regrets) {
    double most = -INFINITY;
    for (int i = 0; i < choice->options; i++)
        if (evo_choice_allows(choice, i)) most = EVO_MAX(values[i], most);
    for (int i = 0; i < choice->options; i++)
        regrets[i] = evo_choice_allows(choice, i) ? (float)EVO_MIN(most - values[i], EVO_MAX_VALUE)
                                                  : EVO_MAX_VALUE;
}

/* After the search, tries every action with the best plan: in place of its first move, ahead of it,
 * and with mutations. The search alone soon settles on one first action, and would underrate the
 * others. */
evo_status evo_planner_rate(evo_planner *planner, const evo_batch *batch, int lane, evo_plan *plan,
                            float *regrets) {
    const evo_plan_form *form = &planner->form;
    EVO_TRY(evo_planner_search(planner, batch, lane, plan));
    int options = planner->options;
    size_t size = evo_plan_size(form), top;
    for (int tried = 0; tried < 2 * options;) {
        for (int i = 0; i < planner->settings.population; i++, tried++) {
            double *variant = planner->plans + i * size;
            size_t delay = tried / options % 2 ? form->width : 0;
            memcpy(variant, planner->best.plan, delay * sizeof *variant);
            memcpy(variant + delay, planner->best.plan, (size - delay) * sizeof *variant);
            start_with(form->spec, tried % options, variant);
            if (tried >= 2 * options) evo_plan_mutate(&planner->form, variant, &planner->random);
            start_with(form->spec, tried % options, variant);
        }
        EVO_TRY(try_plans(planner, planner->plans, &top));
    }
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(form->spec, batch->observation + lane, batch->model->lanes, choices);
    for (const evo_choice *choice = choices; choice < choices + count; choice++)
        find_regrets(choice, planner->action_values + choice->first_output,
                     regrets + choice->first_output);
    *plan = best_plan(planner);
    return EVO_OK;
}

void evo_planner_follow(const evo_planner *planner, evo_batch *batch, int lane) {
    for (int i = 0; i < planner->form.width; i++)
        batch->action[i * batch->model->lanes + lane] = (float)planner->best.plan[i];
    if (batch->model->spec.masked) evo_plan_make_legal(batch, lane);
}

evo_status evo_planner_act(evo_planner *planner, evo_batch *batch, int lane) {
    if (planner->held == 0) {
        evo_plan plan;
        EVO_TRY(evo_planner_search(planner, batch, lane, &plan));
        planner->held = planner->settings.hold;
    }
    planner->held--;
    evo_planner_follow(planner, batch, lane);
    return EVO_OK;
}

uint64_t evo_planner_frames(const evo_planner *planner) { return planner->simulation.frames; }
