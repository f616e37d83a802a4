/* Plays a layered network epsilon-greedily, and records a frame for each step. */
#include "worker/interface/explorer.h"

#include "worker/players/draw.h"

extern const evo_player EVO_PER_ISA(evo_player_layers);
static const evo_player *const GREEDY = &EVO_PER_ISA(evo_player_layers);

typedef struct explorer {
    vrandom random;
    vf epsilon;
    evo_batch *batch;
    void *greedy;
    float *seen; /* [frame's width][lane]: a copy, since a step may overwrite the observations */
} explorer;

static evo_status create(evo_batch *batch, void **self) {
    explorer *e;
    EVO_TRY(EVO_NEW(e, 1));
    *self = e;
    e->batch = batch;
    if (!evo_spec_is_discrete(&batch->model->spec))
        return evo_fail(EVO_BAD_INPUT, "an explorer needs a game with discrete actions");
    EVO_TRY(EVO_NEW(e->seen, evo_frame_width(&batch->model->spec) * LANES));
    return GREEDY->create(batch, &e->greedy);
}

static void destroy(void *self) {
    explorer *e = self;
    if (!e) return;
    if (e->greedy) GREEDY->destroy(e->greedy);
    free(e->seen);
    free(e);
}

static evo_status assign(void *self, int lane, const evo_assignment *assignment) {
    explorer *e = self;
    evo_assignment inner = *assignment;
    const evo_explorer_header *header = evo_span_take(&inner.agent, 1, sizeof *header);
    if (!header || !(header->epsilon >= 0 && header->epsilon <= 1) ||
        evo_agent_kind_of(inner.agent) != EVO_AGENT_LAYERS)
        return evo_fail(EVO_BAD_INPUT, "an explorer is a chance from 0 to 1 and a layered network");
    e->epsilon[lane] = header->epsilon;
    vrandom_set(&e->random, lane,
                evo_random32_of(evo_subkey(assignment->episode->key, EVO_ACTING)));
    return GREEDY->assign(e->greedy, lane, &inner);
}

static bool fits(const void *self, evo_span agent) {
    const explorer *e = self;
    bool whole = evo_span_take(&agent, 1, sizeof(evo_explorer_header));
    return whole && GREEDY->fits(e->greedy, agent);
}

static void act(void *self) {
    explorer *e = self;
    evo_batch *batch = e->batch;
    const evo_game_spec *spec = &batch->model->spec;
    memcpy(e->seen, batch->observation, spec->inputs * sizeof(vf));
    GREEDY->act(e->greedy);
    vmask live = vmask_of_bits(batch->live);
    vmask exploring = vf_less(vrandom_uniform(&e->random, live), e->epsilon);
    draw_actions(batch, &e->random, exploring);
    if (!spec->actions)
        memcpy(e->seen + spec->inputs * LANES, batch->action, spec->controls * sizeof(vf));
}

/* The frame gets `count` of a lane's `values`, and then zeros. */
static evo_status append_frame(evo_bytes *trace, int width, int32_t action, float reward,
                               const float *values, int count) {
    evo_frame *frame;
    EVO_TRY(evo_bytes_extend(trace, evo_frame_size(width), &frame));
    frame->action = action;
    frame->reward = reward;
    for (int i = 0; i < count; i++) frame->observation[i] = values[i * LANES];
    for (int i = count; i < width; i++) frame->observation[i] = 0;
    return EVO_OK;
}

static evo_status close_trace(evo_batch *batch, int lane, evo_bytes *trace) {
    const evo_game *game = batch->model->game;
    int inputs = batch->model->spec.inputs, width = evo_frame_width(&batch->model->spec);
    evo_outcome outcome = {0};
    game->outcome(batch, lane, &outcome);
    if (outcome.flags & EVO_BROKEN) { /* the step that failed is not learned from */
        evo_frame *last = (evo_frame *)(trace->data + trace->size - evo_frame_size(width));
        last->action = EVO_FRAME_CUT;
        last->reward = 0;
        return EVO_OK;
    }
    if (!(outcome.flags & EVO_TRUNCATED))
        return append_frame(trace, width, EVO_FRAME_END, 0, NULL, 0);
    game->observe(batch);
    return append_frame(trace, width, EVO_FRAME_CUT, 0, batch->observation + lane, inputs);
}

static evo_status record_transition(void *self, unsigned ended, evo_bytes *const traces[]) {
    explorer *e = self;
    evo_batch *batch = e->batch;
    const evo_game_spec *spec = &batch->model->spec;
    int width = evo_frame_width(spec);
    vf rewards = vf_load(batch->reward);
    rewards = vf_select(vf_equal(rewards, rewards), rewards, vf_of(0));
    rewards = vf_clamp(rewards, -EVO_MAX_VALUE, EVO_MAX_VALUE);
    EVO_EACH_LANE (lane, batch->live) {
        int32_t action = spec->actions ? (int32_t)batch->action[lane] : 0;
        EVO_TRY(append_frame(traces[lane], width, action, rewards[lane], e->seen + lane, width));
        if (ended >> lane & 1) EVO_TRY(close_trace(batch, (int)lane, traces[lane]));
    }
    return EVO_OK;
}

const evo_player EVO_PER_ISA(evo_player_explorer) = {
    .kind = EVO_AGENT_EXPLORER,
    .create = create,
    .destroy = destroy,
    .assign = assign,
    .act = act,
    .fits = fits,
    .record_transition = record_transition,
};
