/* NSGA-II over a game's objectives, on a fixed network's weights or on NEAT genomes. */
#include "common/search/nsga2.h"

#include "common/search/hypervolume.h"
#include "master/methods/nsga2/graphs.h"
#include "master/methods/shared/weights.h"

#include <strings.h>

enum { LAYERS, NEAT };
static const char *const GENOMES[] = {"layers", "neat", NULL};

typedef struct nsga2_settings {
    int genome;
    evo_layers_settings layers;
    evo_nsga2_settings search;
    evo_genome_settings neat; /* its activation, recurrent and start_from serve layers too */
} nsga2_settings;

static const evo_setting LAYERS_ALONE[] = {
    EVO_HIDDEN_ROW(&EVO_USUAL_HIDDEN),
    EVO_INPUT_ROWS,
    EVO_INITIAL_SCALE_ROW,
    {0},
};

static const evo_setting SETTINGS[] = {
    EVO_CHOICE(nsga2_settings, genome, LAYERS, GENOMES,
               "a fixed network, which takes the settings from hidden to mutation_index; or NEAT "
               "genomes, which take population, crossover_rate and those from activation on"),
    EVO_INCLUDE(nsga2_settings, layers, LAYERS_ALONE),
    EVO_INCLUDE(nsga2_settings, search, EVO_NSGA2_SETTINGS),
    EVO_INCLUDE(nsga2_settings, neat, EVO_GENOME_SETTINGS),
    {0},
};

typedef struct nsga2 {
    void *weights; /* an evo_weights; NULL for NEAT genomes */
    evo_graphs graphs;
    evo_survival *survival;
    double reference[EVO_MAX_OBJECTIVES]; /* the first generation's worst; infinite until then */
    double hypervolume;
    size_t front_size;
} nsga2;

static evo_layers_settings layers_of(const nsga2_settings *settings) {
    evo_layers_settings layers = settings->layers;
    layers.activation = settings->neat.activation;
    layers.recurrent = settings->neat.recurrent;
    memcpy(layers.start_from, settings->neat.start_from, sizeof layers.start_from);
    return layers;
}

/* The defaults, with those of `given` that its kind of genome reads. */
static nsga2_settings settings_in_use(const nsga2_settings *given) {
    nsga2_settings used;
    evo_settings_default(SETTINGS, &used);
    used.genome = given->genome;
    if (given->genome == NEAT) {
        used.neat = given->neat;
        used.search.population = given->search.population;
        used.search.variation.crossover_rate = given->search.variation.crossover_rate;
    } else {
        used.layers = given->layers;
        used.search = given->search;
        used.neat.activation = given->neat.activation;
        used.neat.recurrent = given->neat.recurrent;
        memcpy(used.neat.start_from, given->neat.start_from, sizeof used.neat.start_from);
    }
    return used;
}

static evo_status refuse_unused(const nsga2_settings *settings) {
    nsga2_settings in_use = settings_in_use(settings);
    const char *unused = evo_settings_first_difference(SETTINGS, settings, &in_use);
    if (!unused) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "method.%s needs \"genome\": \"%s\"", unused,
                    GENOMES[settings->genome == NEAT ? LAYERS : NEAT]);
}

static evo_status choose(evo_chooser *chooser) {
    bool graphs = strcasecmp(evo_json_get_text(chooser->given, "genome"), GENOMES[NEAT]) == 0;
    return graphs ? EVO_OK : evo_layers_choose_as_start(chooser);
}

static const char *const CHOSEN[] = {EVO_LAYERS_CHOSEN, NULL};

static evo_status prepare(void *values, const evo_game_spec *spec) {
    nsga2_settings *settings = values;
    if (spec->objectives < 2)
        return evo_fail(EVO_BAD_INPUT,
                        "nsga2 needs a game with several objectives, such as galaga, or asteroids "
                        "with \"shooting\": true; for one score, use ga or neat");
    EVO_TRY(refuse_unused(settings));
    if (settings->genome == NEAT)
        return evo_genome_settings_prepare(&settings->neat, spec,
                                           (size_t)settings->search.population);
    evo_layers_settings layers = layers_of(settings);
    return evo_weights_prepare(&evo_optimiser_nsga2, &settings->search, &layers, spec);
}

static evo_status append_objectives(const evo_survival *survival, size_t survivor,
                                    evo_bytes *values) {
    return evo_bytes_append(values, survival->means + survivor * survival->objectives,
                            survival->objectives * sizeof(double));
}

static evo_status survey_front(nsga2 *self) {
    const uint32_t *members;
    self->front_size = evo_survival_front(self->survival, &members);
    EVO_AUTO(evo_bytes) values = {0};
    for (size_t i = 0; i < self->front_size; i++)
        EVO_TRY(append_objectives(self->survival, members[i], &values));
    return evo_hypervolume((const double *)values.data, self->front_size,
                           self->survival->objectives, self->reference, &self->hypervolume);
}

static evo_status create(const evo_method_context *context, const evo_state *saved, void **made) {
    const nsga2_settings *settings = context->settings;
    nsga2 *self;
    EVO_TRY(EVO_NEW(self, 1));
    *made = self;
    if (settings->genome == NEAT) {
        EVO_TRY(evo_graphs_create(&self->graphs, &settings->neat,
                                  (size_t)settings->search.population,
                                  settings->search.variation.crossover_rate, context, saved));
        self->survival = &self->graphs.survival;
    } else {
        evo_layers_settings layers = layers_of(settings);
        EVO_TRY(evo_weights_create(&evo_optimiser_nsga2, &settings->search, &layers, context, saved,
                                   &self->weights));
        self->survival = evo_nsga2_survival(((evo_weights *)self->weights)->search);
    }
    for (int k = 0; k < EVO_MAX_OBJECTIVES; k++) self->reference[k] = INFINITY;
    if (saved)
        EVO_TRY(evo_state_get(saved, "method/reference", EVO_F64, self->survival->objectives, 1,
                              self->reference));
    return survey_front(self);
}

static void destroy(void *made) {
    nsga2 *self = made;
    if (!self) return;
    evo_weights_destroy(self->weights);
    evo_graphs_free(&self->graphs);
    free(self);
}

static evo_status ask(void *made, uint64_t generation, evo_blobs *candidates) {
    nsga2 *self = made;
    return self->weights ? evo_weights_ask(self->weights, generation, candidates)
                         : evo_graphs_ask(&self->graphs, candidates);
}

/* If all candidates are equal in an objective, its reference is 1 below them, or the hypervolume
 * would be zero. */
static void fix_reference(nsga2 *self, const evo_results *results) {
    size_t objectives = self->survival->objectives;
    for (size_t k = 0; k < objectives; k++) {
        if (isfinite(self->reference[k])) continue;
        double worst = INFINITY, best = -INFINITY;
        for (size_t i = 0; i < results->count; i++) {
            double value = results->objectives[i * objectives + k];
            if (!isfinite(value)) continue;
            worst = EVO_MIN(worst, value);
            best = EVO_MAX(best, value);
        }
        self->reference[k] = worst == best ? worst - 1 : worst;
    }
}

static evo_status tell(void *made, uint64_t generation, const evo_results *results) {
    nsga2 *self = made;
    EVO_TRY(self->weights ? evo_weights_tell(self->weights, generation, results)
                          : evo_graphs_tell(&self->graphs, generation, results->objectives));
    fix_reference(self, results);
    return survey_front(self);
}

static evo_status forget_scores(void *made) {
    nsga2 *self = made;
    evo_survival_forget(self->survival);
    for (size_t k = 0; k < self->survival->objectives; k++) self->reference[k] = INFINITY;
    return survey_front(self);
}

static evo_status save(const void *made, evo_state *state) {
    const nsga2 *self = made;
    EVO_TRY(self->weights ? evo_weights_save(self->weights, state)
                          : evo_graphs_save(&self->graphs, state));
    return evo_state_put(state, "method/reference", EVO_F64, self->survival->objectives, 1,
                         self->reference);
}

static int measure(const void *made, evo_measure measures[EVO_MAX_MEASURES]) {
    const nsga2 *self = made;
    measures[0] = (evo_measure){"hypervolume", self->hypervolume, NULL};
    measures[1] = (evo_measure){"front_size", (double)self->front_size, NULL};
    return 2;
}

static evo_status front(const void *made, evo_blobs *networks, evo_bytes *objectives) {
    const nsga2 *self = made;
    const evo_weights *weights = self->weights;
    for (size_t i = 0; i < self->front_size; i++) {
        size_t member = self->survival->members[i];
        EVO_TRY(weights
                    ? evo_weights_add(weights, evo_nsga2_point(weights->search, member), networks)
                    : evo_graphs_add(&self->graphs, member, networks));
        EVO_TRY(append_objectives(self->survival, member, objectives));
    }
    return EVO_OK;
}

const evo_method evo_method_nsga2 = {
    .name = "nsga2",
    .summary = "finds a front of trade-offs between a game's objectives",
    .settings = SETTINGS,
    .settings_size = sizeof(nsga2_settings),
    .multi_objective = true,
    .choose = choose,
    .chosen = CHOSEN,
    .prepare = prepare,
    .create = create,
    .destroy = destroy,
    .ask = ask,
    .tell = tell,
    .save = save,
    .forget_scores = forget_scores,
    .measure = measure,
    .front = front,
};
