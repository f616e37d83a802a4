/* Plays the pupil. It is slow, so only one lane is ever live, and one planner serves. */
#include "worker/planner/pupil.h"
#include "common/lanes.h"
#include "worker/planner/planner.h"
#include "worker/player.h"

extern const evo_player EVO_PER_ISA(evo_player_layers);
static const evo_player *const NETWORK = &EVO_PER_ISA(evo_player_layers);

typedef struct pupil_player {
    evo_batch *batch;
    void *network;
    evo_planner *teacher;
    evo_planner_settings settings;
    float *example, advice;
    bool guided, fresh; /* the example is this frame's */
    int lane;
    uint32_t frames;
} pupil_player;

static evo_status pupil_create(evo_batch *batch, void **self) {
    pupil_player *pupil;
    EVO_TRY(EVO_NEW(pupil, 1));
    *self = pupil;
    pupil->batch = batch;
    if (!batch->model->shape.actions)
        return evo_fail(EVO_BAD_INPUT, "a pupil needs a game with discrete actions");
    EVO_TRY(EVO_NEW(pupil->example, evo_example_length(&batch->model->shape)));
    return NETWORK->create(batch, &pupil->network);
}

static void pupil_destroy(void *self) {
    pupil_player *pupil = self;
    if (pupil->network) NETWORK->destroy(pupil->network);
    evo_planner_destroy(pupil->teacher);
    free(pupil->example);
    free(pupil);
}

static evo_status pupil_seat(void *self, int lane, const evo_seating *seating) {
    pupil_player *pupil = self;
    evo_seating inner = *seating;
    const evo_pupil_header *header = evo_span_take(&inner.agent, 1, sizeof *header);
    if (!header) return evo_fail(EVO_BAD_INPUT, "the agent is not a whole pupil");
    EVO_TRY(evo_planner_take_agent(&inner.agent, &pupil->settings));
    if (evo_agent_kind_of(inner.agent) != EVO_AGENT_LAYERS)
        return evo_fail(EVO_BAD_INPUT, "a pupil needs a layered network");
    evo_planner_destroy(pupil->teacher);
    EVO_TRY(evo_planner_create(pupil->batch->model, &pupil->settings, &pupil->teacher));
    evo_planner_begin(pupil->teacher, seating->episode->key);
    pupil->guided = header->guided;
    pupil->lane = lane;
    pupil->frames = 0;
    return NETWORK->seat(pupil->network, lane, &inner);
}

static void pupil_act(void *self) {
    pupil_player *pupil = self;
    evo_batch *batch = pupil->batch;
    pupil->fresh = pupil->frames++ % pupil->settings.hold == 0;
    if (pupil->fresh) {
        int inputs = batch->model->shape.inputs;
        for (int i = 0; i < inputs; i++)
            pupil->example[i] = batch->observation[i * LANES + pupil->lane];
        evo_plan plan;
        batch->status =
            evo_planner_rate(pupil->teacher, batch, pupil->lane, &plan, pupil->example + inputs);
        if (batch->status != EVO_OK) return;
        pupil->advice = (float)plan.actions[0];
    }
    if (pupil->guided)
        batch->action[pupil->lane] = pupil->advice;
    else
        NETWORK->act(pupil->network);
}

static evo_status pupil_witness(void *self, unsigned ended, evo_bytes *const traces[]) {
    (void)ended;
    pupil_player *pupil = self;
    size_t size = evo_example_length(&pupil->batch->model->shape) * sizeof(float);
    return pupil->fresh ? evo_bytes_append(traces[pupil->lane], pupil->example, size) : EVO_OK;
}

const evo_player EVO_PER_ISA(evo_player_pupil) = {
    .kind = EVO_AGENT_PUPIL,
    .slow = true,
    .create = pupil_create,
    .destroy = pupil_destroy,
    .seat = pupil_seat,
    .act = pupil_act,
    .witness = pupil_witness,
};
