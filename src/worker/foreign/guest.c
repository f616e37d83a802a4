#include "worker/foreign/guest.h"

#include "worker/foreign/course.h"
#include "worker/foreign/description.h"
#include "worker/foreign/guard.h"

#include <math.h>

EVO_ISA_DECLARE(evo_guest_kernels, evo_guest_lanes);

enum { MAX_STATE_SIZE = 1 << 28, STATE_ALIGNMENT = 64 };

/* Runs a statement that calls the user's code. */
#define VISIT(guest, statement)                                                                    \
    do {                                                                                           \
        evo_enter_plugin((guest)->file);                                                           \
        statement;                                                                                 \
        evo_leave_plugin();                                                                        \
    } while (0)

void *evo_guest_state(const evo_batch *batch, int lane) {
    return evo_course_state(batch->model->data, evo_plain_state(batch, lane));
}

uint64_t evo_guest_seed(const evo_model *model, uint64_t key) {
    const evo_guest *guest = model->data;
    return guest->short_seeds ? key & INT32_MAX : key;
}

static evo_status guest_reset(const evo_model *model, void *state, const evo_episode *episode) {
    const evo_guest *guest = model->data;
    evo_course *played = state;
    uint64_t seed = evo_guest_seed(model, episode->key);
    *played = (evo_course){.seed = seed, .used = true};
    memset(played->observation, 0, model->shape.inputs * sizeof(float));
    evo_turn turn = {.observation = played->observation};
    VISIT(guest, guest->table->reset(&guest->setup, evo_course_state(guest, played), seed, &turn));
    if (turn.error) return evo_course_take_error(model, played, turn.error);
    evo_course_take_numbers(model, played, 0);
    return EVO_OK;
}

static void guest_outcome(const evo_model *model, const void *state, evo_outcome *outcome) {
    const evo_guest *guest = model->data;
    const evo_course *played = state;
    *outcome = (evo_outcome){.score = played->rewards, .flags = played->flags};
    if (guest->table->score && !(played->flags & EVO_BROKEN)) {
        VISIT(guest, outcome->score = guest->table->score(
                         &guest->setup, evo_course_state(guest, played), outcome->objectives));
        bool finite = isfinite(outcome->score);
        for (int i = 0; i < EVO_MAX_OBJECTIVES; i++)
            finite &= isfinite(outcome->objectives[i]) != 0;
        if (finite) return;
        evo_course_blame(model, played, "a score or an objective that is not finite");
        *outcome = (evo_outcome){.flags = EVO_BROKEN};
    }
    if (outcome->flags & EVO_BROKEN) outcome->score = NAN;
}

static void guest_release(evo_batch *batch) {
    const evo_guest *guest = batch->model->data;
    for (int lane = 0; lane < batch->model->lanes; lane++) {
        const evo_course *played = evo_plain_state(batch, lane);
        if (played->used)
            VISIT(guest, guest->table->release(&guest->setup, evo_course_state(guest, played)));
    }
}

static void guest_reseed(evo_batch *batch, int lane, uint64_t key) {
    const evo_guest *guest = batch->model->data;
    VISIT(guest, guest->table->reseed(&guest->setup, evo_guest_state(batch, lane), key));
}

static void guest_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const evo_guest *guest = batch->model->data;
    VISIT(guest, guest->table->draw(&guest->setup, evo_guest_state(batch, lane), scene));
}

static int guest_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    const evo_guest *guest = batch->model->data;
    const evo_game_shape *shape = &batch->model->shape;
    const void *state = evo_guest_state(batch, lane);
    int action;
    VISIT(guest, action = guest->table->action_for_keys(&guest->setup, state, keys));
    return action >= 0 && action < shape->actions ? action : shape->idle_action;
}

/* The model gets a table of its own, with just the entries that the user's table can back. */
static void adopt(evo_model *model, evo_guest *guest) {
    static const evo_plain_rules RULES = {.reset = guest_reset, .outcome = guest_outcome};
    const evo_plugin *table = guest->table;
    evo_game *game = &guest->game;
    *game = *model->game;
    game->observe = EVO_ISA_PICK(evo_guest_lanes)->observe;
    game->step = EVO_ISA_PICK(evo_guest_lanes)->step;
    game->copy = table->copyable ? evo_plain_copy : NULL;
    game->release = table->release ? guest_release : NULL;
    game->reseed = table->reseed ? guest_reseed : NULL;
    game->draw = table->draw ? guest_draw : NULL;
    game->action_for_keys = table->action_for_keys ? guest_action_for_keys : NULL;
    game->frames_per_second = EVO_MAX(table->frames_per_second, 0);
    model->game = game;
    model->slow = table->slow;
    model->shape.deterministic = table->deterministic;
    size_t ours = sizeof(evo_course) + model->shape.inputs * sizeof(float);
    guest->state_offset = (ours + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
    evo_plain_adopt(model, &RULES, guest->state_offset + guest->setup.state_size);
}

static evo_status set_up(evo_guest *guest) {
    const evo_plugin *table = guest->table;
    if (!table->reset || !table->step)
        return evo_fail(EVO_BAD_INPUT, "its table needs both reset and step");
    if (table->copyable && table->release)
        return evo_fail(EVO_BAD_INPUT, "a state that must be released cannot be copyable");
    guest->setup.layout = table->layout;
    guest->setup.state_size = table->state_size;
    guest->setup.max_steps = table->max_steps;
    const char *refusal = NULL;
    if (table->open) VISIT(guest, refusal = table->open(&guest->setup));
    guest->opened = !refusal;
    return refusal ? evo_fail(EVO_BAD_INPUT, "%s", refusal) : EVO_OK;
}

evo_status evo_guest_open(evo_model *model, int *max_steps) {
    evo_guest *guest = model->data;
    evo_setup *setup = &guest->setup;
    model->title = guest->table->name;
    evo_status status = set_up(guest);
    if (evo_restore_float_modes())
        evo_notice("%s changed the processor's rounding or flush-to-zero mode, as code built with "
                   "-ffast-math does; the usual mode is back",
                   model->title);
    EVO_TRY(status);
    EVO_TRY(evo_shape_of_layout(&setup->layout, &model->shape));
    if (model->shape.objectives && !guest->table->score)
        return evo_fail(EVO_BAD_INPUT, "it has objectives, so its table needs score");
    if (setup->state_size > MAX_STATE_SIZE)
        return evo_fail(EVO_BAD_INPUT, "its state is over the limit of %d MiB",
                        MAX_STATE_SIZE >> 20);
    if (setup->max_steps < 0 || setup->max_steps > EVO_MAX_STEP_LIMIT)
        return evo_fail(EVO_BAD_INPUT, "its max_steps must be from 0 to %d", EVO_MAX_STEP_LIMIT);
    if (!*max_steps) *max_steps = setup->max_steps ? setup->max_steps : EVO_USUAL_STEP_LIMIT;
    setup->max_steps = *max_steps;
    adopt(model, guest);
    return EVO_OK;
}

void evo_guest_close(evo_guest *guest) {
    if (guest->opened && guest->table->close) VISIT(guest, guest->table->close(&guest->setup));
    guest->opened = false;
}
