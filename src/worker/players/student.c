/* Plays the student. It needs only one planner, since a slow player has one live lane. */
#include "worker/planner/student.h"
#include "worker/interface/player.h"
#include "worker/planner/planner.h"
#include <evocade/lanes.h>

extern const evo_player EVO_PER_ISA(evo_player_layers);
static const evo_player *const NETWORK = &EVO_PER_ISA(evo_player_layers);

typedef struct student_player {
    evo_batch *batch;
    void *network;
    evo_planner *expert;
    evo_planner_settings settings;
    float *example;
    bool guided, has_example; /* `has_example`: this frame made one */
    int lane;
    uint32_t frames;
} student_player;

static evo_status student_create(evo_batch *batch, void **self) {
    student_player *student;
    EVO_TRY(EVO_NEW(student, 1));
    *self = student;
    student->batch = batch;
    if (!evo_spec_is_discrete(&batch->model->spec))
        return evo_fail(EVO_BAD_INPUT, "a student needs a game with discrete actions");
    EVO_TRY(EVO_NEW(student->example, evo_example_length(&batch->model->spec)));
    return NETWORK->create(batch, &student->network);
}

static void student_destroy(void *self) {
    student_player *student = self;
    if (student->network) NETWORK->destroy(student->network);
    evo_planner_destroy(student->expert);
    free(student->example);
    free(student);
}

static evo_status student_assign(void *self, int lane, const evo_assignment *assignment) {
    student_player *student = self;
    evo_assignment inner = *assignment;
    const evo_student_header *header = evo_span_take(&inner.agent, 1, sizeof *header);
    if (!header) return evo_fail(EVO_BAD_INPUT, "the agent is not a whole student");
    EVO_TRY(evo_planner_take_agent(&inner.agent, &student->settings));
    if (evo_agent_kind_of(inner.agent) != EVO_AGENT_LAYERS)
        return evo_fail(EVO_BAD_INPUT, "a student needs a layered network");
    evo_planner_destroy(student->expert);
    EVO_TRY(evo_planner_create(student->batch->model, &student->settings, &student->expert));
    evo_planner_begin(student->expert, assignment->episode->key);
    student->guided = header->guided;
    student->lane = lane;
    student->frames = 0;
    return NETWORK->assign(student->network, lane, &inner);
}

static void student_act(void *self) {
    student_player *student = self;
    evo_batch *batch = student->batch;
    student->has_example = student->frames++ % student->settings.hold == 0;
    if (student->has_example) {
        int inputs = batch->model->spec.inputs;
        for (int i = 0; i < inputs; i++)
            student->example[i] = batch->observation[i * LANES + student->lane];
        batch->status = evo_planner_rate(student->expert, batch, student->lane, &(evo_plan){0},
                                         student->example + inputs);
        if (batch->status != EVO_OK) return;
    }
    if (student->guided)
        evo_planner_follow(student->expert, batch, student->lane);
    else
        NETWORK->act(student->network);
}

static evo_status student_record_transition(void *self, unsigned ended, evo_bytes *const traces[]) {
    (void)ended;
    student_player *student = self;
    size_t size = evo_example_length(&student->batch->model->spec) * sizeof(float);
    return student->has_example ? evo_bytes_append(traces[student->lane], student->example, size)
                                : EVO_OK;
}

const evo_player EVO_PER_ISA(evo_player_student) = {
    .kind = EVO_AGENT_STUDENT,
    .slow = true,
    .create = student_create,
    .destroy = student_destroy,
    .assign = student_assign,
    .act = student_act,
    .record_transition = student_record_transition,
};
