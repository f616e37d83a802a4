/* Trains a network to choose as the planner does (DAgger: Ross, Gordon and Bagnell 2011).
 * In each generation the workers play the student, and rank 0 learns from its examples. */
#include "common/maths.h"
#include "master/methods/shared/gradient.h"
#include "master/methods/shared/undo.h"
#include "worker/planner/settings.h"
#include "worker/planner/student.h"

typedef struct distill_settings {
    evo_layers_settings layers;
    int batch, updates_per_generation, replay, guided_generations;
    double learning_rate, half_life, temperature;
    evo_planner_settings planner;
} distill_settings;

static const evo_int_list HIDDEN = {2, {64, 64}};

static const evo_setting LAYERS[] = {EVO_GRADIENT_ROWS(&HIDDEN), {0}};

static const evo_setting SETTINGS[] = {
    EVO_INCLUDE(distill_settings, layers, LAYERS),
    EVO_INT(
        distill_settings, guided_generations, 1, 0, 1e9,
        "generations that the planner plays itself; after them the network plays, and the planner "
        "only rates its choices"),
    EVO_INT(distill_settings, replay, 100000, 1, 1e8, "examples that the replay memory holds"),
    EVO_INT(distill_settings, batch, 128, 1, EVO_MAX_BATCH, "examples that one update learns from"),
    EVO_INT(distill_settings, updates_per_generation, 1000, 1, 1e6,
            "updates after each generation's episodes"),
    EVO_REAL(distill_settings, learning_rate, 0.002, 0, 1, "Adam's first step size"),
    EVO_REAL(distill_settings, half_life, 25, 0, 1e9,
             "generations in which the step size halves; 0 keeps it"),
    EVO_REAL(distill_settings, temperature, 0.3, 1e-6, 1e9,
             "of the softmax: an action's target falls by a factor of e for this much lost reward"),
    EVO_INCLUDE(distill_settings, planner, EVO_PLANNER_SETTINGS),
    {0},
};

static const char *const CHOSEN[] = {EVO_LAYERS_CHOSEN, NULL};

typedef struct distill {
    const distill_settings *settings;
    const evo_game_spec *spec;
    uint64_t seed;
    evo_learner learner;
    const float **inputs; /* [batch] */
    double loss;

    /* A ring of the latest examples, with targets in place of their regrets. */
    float *replay;
    size_t capacity; /* in floats; it grows with the examples */
    uint64_t examples;
} distill;

static evo_learner_design design_of(const distill_settings *settings, const evo_game_spec *spec) {
    evo_learner_design design = evo_gradient_design(&settings->layers, spec, settings->batch);
    design.loss = EVO_CROSS_ENTROPY;
    return design;
}

static evo_status distill_prepare(void *values, const evo_game_spec *spec) {
    const distill_settings *settings = values;
    EVO_TRY(evo_gradient_check("distill", &settings->layers, spec));
    EVO_TRY(evo_planner_check(&settings->planner, spec));
    uint64_t most_examples = (UINT64_C(1) << 32) / evo_example_length(spec);
    if ((uint64_t)settings->replay > most_examples)
        return evo_fail(EVO_BAD_INPUT, "method.replay may be at most %d for a game of %d inputs",
                        (int)most_examples, spec->inputs);
    evo_learner_design design = design_of(settings, spec);
    return evo_learner_check(&design);
}

static size_t replay_count(const distill *self) {
    return (size_t)EVO_MIN(self->examples, (uint64_t)self->settings->replay);
}

static evo_status distill_save(const void *method, evo_state *state) {
    const distill *self = method;
    EVO_TRY(evo_learner_save(&self->learner, state));
    EVO_TRY(evo_state_put(state, "method/examples", EVO_U64, 1, 1, &self->examples));
    return evo_state_put(state, "method/replay", EVO_F32, replay_count(self),
                         evo_example_length(self->spec), self->replay);
}

static evo_status load(distill *self, const evo_state *state) {
    size_t length = evo_example_length(self->spec), rows;
    const float *saved;
    EVO_TRY(evo_learner_load(&self->learner, state));
    EVO_TRY(evo_state_get(state, "method/examples", EVO_U64, 1, 1, &self->examples));
    EVO_TRY(evo_state_view(state, "method/replay", EVO_F32, &rows, length, &saved));
    if (rows != replay_count(self))
        return evo_fail(EVO_BAD_INPUT, "the saved replay memory has %zu examples, not %zu", rows,
                        replay_count(self));
    EVO_TRY(EVO_RESERVE(self->replay, self->capacity, rows * length));
    for (size_t i = 0; i < rows * length; i++) {
        if (!(fabsf(saved[i]) <= EVO_MAX_VALUE))
            return evo_fail(EVO_BAD_INPUT, "the saved replay memory holds %g", saved[i]);
        self->replay[i] = saved[i];
    }
    return EVO_OK;
}

static evo_status distill_create(const evo_method_context *context, const evo_state *saved,
                                 void **method) {
    distill *self;
    EVO_TRY(EVO_NEW(self, 1));
    *method = self;
    *self = (distill){.settings = context->settings, .spec = context->spec, .seed = context->seed};
    evo_learner_design design = design_of(self->settings, self->spec);
    EVO_TRY(evo_gradient_start(&self->learner, design, &self->settings->layers, context, saved));
    EVO_TRY(EVO_NEW(self->inputs, design.batch));
    return saved ? load(self, saved) : EVO_OK;
}

static void distill_destroy(void *method) {
    distill *self = method;
    if (!self) return;
    evo_learner_free(&self->learner);
    free((void *)self->inputs);
    free(self->replay);
    free(self);
}

static evo_status distill_nominate(void *method, evo_blobs *nominees) {
    const distill *self = method;
    EVO_TRY(evo_learner_write_agent(&self->learner, &nominees->bytes));
    return evo_blobs_close(nominees);
}

static evo_status distill_ask(void *method, uint64_t generation, evo_blobs *candidates) {
    const distill_settings *settings = ((const distill *)method)->settings;
    evo_student_header header = {EVO_AGENT_STUDENT,
                                 generation < (uint64_t)settings->guided_generations};
    EVO_TRY(evo_bytes_append(&candidates->bytes, &header, sizeof header));
    EVO_TRY(evo_planner_write_agent(&settings->planner, &candidates->bytes));
    return distill_nominate(method, candidates);
}

/* Actions that are about as good share the probability, so the network need not learn which of them
 * the search happened on. Odds stop at e^-20, clear of denormals. Several choices each get an equal
 * share of the one softmax, which keeps the order of each one's options. */
static void turn_regrets_to_targets(const distill *self, float *values) {
    int choices = evo_spec_action_size(self->spec);
    for (int n = 0; n < choices; n++) {
        int options = evo_spec_options(self->spec, n);
        float total = 0;
        for (int i = 0; i < options; i++)
            total += values[i] = (float)evo_exp(-fmin(values[i] / self->settings->temperature, 20));
        for (int i = 0; i < options; i++) *values++ /= total * (float)choices;
    }
}

static evo_status add_to_replay(distill *self, const evo_bytes *trace) {
    size_t length = evo_example_length(self->spec), size = length * sizeof(float);
    for (size_t at = 0; at + size <= trace->size; at += size) {
        size_t slot = self->examples % (uint64_t)self->settings->replay;
        float *example = memcpy(self->replay + slot * length, trace->data + at, size);
        turn_regrets_to_targets(self, example + self->spec->inputs);
        self->examples++;
    }
    return EVO_OK;
}

static evo_status learn(distill *self, uint64_t generation, const evo_undo *undo) {
    const distill_settings *settings = self->settings;
    evo_learner *learner = &self->learner;
    evo_random random = evo_stream(self->seed, EVO_LEARNING, generation, 0);
    double halvings = settings->half_life > 0 ? (double)generation / settings->half_life : 0;
    double rate = settings->learning_rate * evo_pow(0.5, halvings), losses = 0;
    for (int update = 0; update < settings->updates_per_generation; update++) {
        EVO_TRY(evo_undo_if_stopping(undo));
        for (int i = 0; i < settings->batch; i++) {
            size_t slot = evo_below(&random, (uint32_t)replay_count(self));
            self->inputs[i] = self->replay + slot * evo_example_length(self->spec);
            learner->minibatch.targets[i] = self->inputs[i] + self->spec->inputs;
        }
        evo_learner_set_inputs(learner, self->inputs);
        evo_learner_train(learner, rate, &random);
        for (int i = 0; i < settings->batch; i++) losses += learner->minibatch.losses[i];
    }
    self->loss = losses / settings->updates_per_generation / settings->batch;
    return EVO_OK;
}

static evo_status prepare_undo(distill *self, const evo_results *results, evo_undo *undo) {
    size_t length = evo_example_length(self->spec), size = length * sizeof(float), more = 0;
    size_t most = self->settings->replay;
    for (size_t i = 0; i < results->episodes; i++) more += results->traces[i].size / size;
    EVO_TRY(
        EVO_RESERVE(self->replay, self->capacity, EVO_MIN(self->examples + more, most) * length));
    EVO_TRY(evo_undo_begin(undo, &self->learner, self->settings->updates_per_generation));
    EVO_TRY(evo_undo_keep(undo, &self->examples, sizeof self->examples));
    return evo_undo_keep_ring(undo, self->replay, most, size, self->examples, more);
}

static evo_status distill_tell(void *method, uint64_t generation, const evo_results *results) {
    distill *self = method;
    EVO_AUTO(evo_undo) undo = {0};
    EVO_TRY(prepare_undo(self, results, &undo));
    for (size_t i = 0; i < results->episodes; i++)
        EVO_TRY(add_to_replay(self, &results->traces[i]));
    return self->examples ? learn(self, generation, &undo) : EVO_OK;
}

static int distill_measure(const void *method, evo_measure measures[EVO_MAX_MEASURES]) {
    const distill *self = method;
    measures[0] = (evo_measure){.name = "updates", .value = (double)self->learner.updates};
    measures[1] = (evo_measure){.name = "examples", .value = (double)self->examples};
    measures[2] = (evo_measure){.name = "loss", .value = self->loss};
    return 3;
}

const evo_method evo_method_distill = {
    .name = "distill",
    .summary = "trains a network on the planner's choices, to play without looking ahead",
    .settings = SETTINGS,
    .settings_size = sizeof(distill_settings),
    .traced = true,
    .choose = evo_layers_choose_as_start,
    .chosen = CHOSEN,
    .prepare = distill_prepare,
    .create = distill_create,
    .destroy = distill_destroy,
    .ask = distill_ask,
    .tell = distill_tell,
    .save = distill_save,
    .nominate = distill_nominate,
    .measure = distill_measure,
};
