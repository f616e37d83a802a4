/* In each generation the workers play the explorer, and rank 0 learns from its episodes. */
#include "master/methods/dqn/dqn.h"

#include "common/maths.h"

static const double MAX_REPLAY_BYTES = 0x1p34;
static const char SAVED_GENERATIONS[] = "method/generations";

static evo_learner_design design_of(const evo_dqn_settings *s, const evo_game_spec *spec) {
    evo_learner_design design = evo_gradient_design(&s->layers, spec, s->batch);
    design.dueling = s->dueling;
    design.dropout = s->dropout;
    design.loss = s->loss;
    design.summed = spec->actions ? 0 : spec->controls;
    return design;
}

static evo_status prepare(void *settings, const evo_game_spec *spec) {
    const evo_dqn_settings *s = settings;
    EVO_TRY(evo_gradient_check("dqn", &s->layers, spec));
    if (spec->actions > EVO_MAX_OUTPUTS)
        return evo_fail(EVO_BAD_INPUT, "the game has %d actions; dqn takes at most %d",
                        spec->actions, EVO_MAX_OUTPUTS);
    double most_frames = MAX_REPLAY_BYTES / (double)evo_frame_size(evo_frame_width(spec));
    if (s->replay > most_frames)
        return evo_fail(EVO_BAD_INPUT, "method.replay may be at most %d for a game of %d inputs",
                        (int)most_frames, spec->inputs);
    evo_learner_design design = design_of(s, spec);
    return evo_learner_check(&design);
}

static void destroy(void *self) {
    evo_dqn *dqn = self;
    if (!dqn) return;
    evo_learner_free(&dqn->learner);
    evo_replay_free(&dqn->replay);
    evo_priorities_free(&dqn->priorities);
    free(dqn->target_weights);
    free(dqn->slots);
    free((void *)dqn->before);
    free((void *)dqn->after);
    free(dqn->discounts);
    free(dqn->best_actions);
    free(dqn);
}

static evo_status save(const void *self, evo_state *state) {
    const evo_dqn *dqn = self;
    EVO_TRY(evo_state_put(state, "method/steps", EVO_U64, 1, 1, &dqn->steps));
    if (dqn->settings->epsilon_generations)
        EVO_TRY(evo_state_put(state, SAVED_GENERATIONS, EVO_U64, 1, 1, &dqn->generations));
    EVO_TRY(evo_learner_save(&dqn->learner, state));
    EVO_TRY(evo_state_put(state, "method/target_weights", EVO_F32, dqn->learner.weight_count, 1,
                          dqn->target_weights));
    EVO_TRY(evo_replay_save(&dqn->replay, state));
    if (!dqn->settings->prioritized) return EVO_OK;
    uint32_t *priorities, count = dqn->replay.count;
    EVO_TRY(evo_state_add(state, "method/replay/priorities", EVO_U32, count, 1, &priorities));
    for (uint32_t slot = 0; slot < count; slot++)
        priorities[slot] = evo_priority_at(&dqn->priorities, slot);
    return evo_state_put(state, "method/top_priority", EVO_U32, 1, 1, &dqn->top_priority);
}

static evo_status load_priorities(evo_dqn *dqn, const evo_state *state) {
    size_t count;
    const uint32_t *priorities;
    EVO_TRY(evo_state_get(state, "method/top_priority", EVO_U32, 1, 1, &dqn->top_priority));
    EVO_TRY(evo_state_view(state, "method/replay/priorities", EVO_U32, &count, 1, &priorities));
    bool sound = count == dqn->replay.count && dqn->top_priority >= EVO_UNIT_PRIORITY &&
                 dqn->top_priority <= EVO_MAX_PRIORITY;
    for (uint32_t slot = 0; sound && slot < count; slot++) {
        bool is_step = evo_replay_at(&dqn->replay, slot)->action >= 0;
        sound = priorities[slot] <= dqn->top_priority && (priorities[slot] > 0) == is_step;
        dqn->priorities.kernels->set(&dqn->priorities, slot, priorities[slot]);
    }
    return sound ? EVO_OK
                 : evo_fail(EVO_BAD_INPUT, "the saved priorities do not fit the replay memory");
}

static evo_status check_options(const evo_dqn *dqn) {
    const evo_game_spec *spec = dqn->spec;
    for (uint32_t slot = 0; !spec->actions && slot < dqn->replay.count; slot++) {
        const float *options = evo_replay_at(&dqn->replay, slot)->observation + spec->inputs;
        for (int i = 0; i < spec->controls; i++)
            if (options[i] < 0 || options[i] >= (float)evo_spec_options(spec, i))
                return evo_fail(EVO_BAD_INPUT, "the saved replay memory has an unknown option");
    }
    return EVO_OK;
}

static evo_status load(evo_dqn *dqn, const evo_state *state) {
    EVO_TRY(evo_state_get(state, "method/steps", EVO_U64, 1, 1, &dqn->steps));
    if (evo_state_find(state, SAVED_GENERATIONS))
        EVO_TRY(evo_state_get(state, SAVED_GENERATIONS, EVO_U64, 1, 1, &dqn->generations));
    EVO_TRY(evo_learner_load(&dqn->learner, state));
    EVO_TRY(evo_learner_load_weights(&dqn->learner, state, "method/target_weights",
                                     dqn->target_weights));
    EVO_TRY(evo_replay_load(&dqn->replay, state, dqn->learner.design.outputs));
    EVO_TRY(check_options(dqn));
    return dqn->settings->prioritized ? load_priorities(dqn, state) : EVO_OK;
}

static evo_status create(const evo_method_context *context, const evo_state *saved, void **self) {
    const evo_dqn_settings *s = context->settings;
    evo_dqn *dqn;
    EVO_TRY(EVO_NEW(dqn, 1));
    *self = dqn;
    *dqn = (evo_dqn){.settings = s,
                     .spec = context->spec,
                     .seed = context->seed,
                     .replay = {.inputs = evo_frame_width(context->spec), .capacity = s->replay},
                     .top_priority = EVO_UNIT_PRIORITY};
    EVO_TRY(
        evo_gradient_start(&dqn->learner, design_of(s, context->spec), &s->layers, context, saved));
    EVO_TRY(EVO_NEW(dqn->target_weights, dqn->learner.weight_count));
    memcpy(dqn->target_weights, dqn->learner.weights, dqn->learner.weight_count * sizeof(float));
    if (s->prioritized) EVO_TRY(evo_priorities_init(&dqn->priorities, s->replay));
    EVO_TRY(EVO_NEW(dqn->slots, s->batch));
    EVO_TRY(EVO_NEW(dqn->before, s->batch));
    EVO_TRY(EVO_NEW(dqn->after, s->batch));
    EVO_TRY(EVO_NEW(dqn->discounts, s->batch));
    EVO_TRY(EVO_NEW(dqn->best_actions, dqn->learner.stride * evo_spec_action_size(dqn->spec)));
    return saved ? load(dqn, saved) : EVO_OK;
}

static double epsilon(const evo_dqn *dqn) {
    const evo_dqn_settings *s = dqn->settings;
    double start = s->epsilon_start, end = s->epsilon_end;
    double by_steps = evo_dqn_schedule(start, end, dqn->steps, s->epsilon_steps);
    if (!s->epsilon_generations) return by_steps;
    double by_generations = evo_dqn_schedule(start, end, dqn->generations, s->epsilon_generations);
    return end < start ? fmin(by_steps, by_generations) : fmax(by_steps, by_generations);
}

static evo_status nominate(void *self, evo_blobs *nominees) {
    const evo_dqn *dqn = self;
    EVO_TRY(evo_learner_write_agent(&dqn->learner, &nominees->bytes));
    return evo_blobs_close(nominees);
}

static evo_status ask(void *self, uint64_t generation, evo_blobs *candidates) {
    (void)generation;
    evo_explorer_header header = {EVO_AGENT_EXPLORER, (float)epsilon(self)};
    EVO_TRY(evo_bytes_append(&candidates->bytes, &header, sizeof header));
    return nominate(self, candidates);
}

static evo_status add_to_replay(evo_dqn *dqn, const evo_bytes *trace) {
    evo_replay *replay = &dqn->replay;
    size_t frames = trace->size / evo_frame_size(replay->inputs);
    if (frames < 2) return EVO_OK; /* the simulator failed at once */
    uint32_t slot = evo_replay_head(replay);
    EVO_TRY(evo_replay_add(replay, trace->data, frames));
    dqn->steps += frames - 1;
    for (size_t n = 1; dqn->settings->prioritized && n <= frames; n++) {
        dqn->priorities.kernels->set(&dqn->priorities, slot, n < frames ? dqn->top_priority : 0);
        slot = evo_replay_after(replay, slot);
    }
    return EVO_OK;
}

static size_t count_frames(const evo_dqn *dqn, const evo_results *results) {
    size_t frame_size = evo_frame_size(dqn->replay.inputs), frames = 0;
    for (size_t i = 0; i < results->episodes; i++) frames += results->traces[i].size / frame_size;
    return frames;
}

static int updates_for(const evo_dqn_settings *s, double steps) {
    if (!s->updates_per_step) return s->updates_per_generation;
    return (int)evo_clamp(ceil(s->updates_per_step * steps), 1, s->updates_per_generation);
}

static evo_status prepare_undo(evo_dqn *dqn, size_t frames, int updates, evo_undo *undo) {
    evo_replay *replay = &dqn->replay;
    size_t frame_size = evo_frame_size(replay->inputs);
    EVO_TRY(evo_replay_reserve(replay, frames));
    EVO_TRY(evo_undo_begin(undo, &dqn->learner, updates));
    EVO_TRY(evo_undo_keep(undo, dqn, sizeof *dqn));
    EVO_TRY(evo_undo_keep(undo, dqn->target_weights, dqn->learner.weight_count * sizeof(float)));
    EVO_TRY(evo_undo_keep_ring(undo, replay->frames, replay->capacity, frame_size, replay->added,
                               frames));
    /* A checkpoint needs only the leaves of the slots in use. */
    size_t nodes = (replay->count + EVO_TREE_CHILDREN - 1) / EVO_TREE_CHILDREN;
    return dqn->settings->prioritized
               ? evo_undo_keep(undo, dqn->priorities.levels[0], nodes * sizeof(evo_tree_node))
               : EVO_OK;
}

static evo_status tell(void *self, uint64_t generation, const evo_results *results) {
    evo_dqn *dqn = self;
    EVO_AUTO(evo_undo) undo = {0};
    size_t frames = count_frames(dqn, results);
    /* The frame that closes an episode is no step. */
    int updates = updates_for(dqn->settings, (double)frames - (double)results->episodes);
    EVO_TRY(prepare_undo(dqn, frames, updates, &undo));
    for (size_t i = 0; i < results->episodes; i++) EVO_TRY(add_to_replay(dqn, &results->traces[i]));
    dqn->generations = generation + 1;
    evo_random random = evo_stream(dqn->seed, EVO_LEARNING, generation, 0);
    bool warm = dqn->replay.count && dqn->steps >= (uint64_t)dqn->settings->warmup_steps;
    return warm ? evo_dqn_learn(dqn, updates, &random, &undo) : EVO_OK;
}

static int measure(const void *self, evo_measure measures[EVO_MAX_MEASURES]) {
    const evo_dqn *dqn = self;
    measures[0] = (evo_measure){.name = "updates", .value = (double)dqn->learner.updates};
    measures[1] = (evo_measure){.name = "epsilon", .value = epsilon(dqn)};
    measures[2] = (evo_measure){.name = "loss", .value = dqn->mean_loss};
    measures[3] = (evo_measure){.name = "q", .value = dqn->mean_q};
    return 4;
}

const evo_method evo_method_dqn = {
    .name = "dqn",
    .summary = "deep Q-learning from a replay memory, for games with discrete actions",
    .settings = EVO_DQN_SETTINGS,
    .settings_size = sizeof(evo_dqn_settings),
    .traced = true,
    .choose = evo_dqn_choose,
    .chosen = EVO_DQN_CHOSEN,
    .prepare = prepare,
    .create = create,
    .destroy = destroy,
    .ask = ask,
    .tell = tell,
    .save = save,
    .nominate = nominate,
    .measure = measure,
};
