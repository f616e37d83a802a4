#include "worker/user_games/user_game.h"

#include "common/signals.h"
#include "worker/user_games/description.h"
#include "worker/user_games/guard.h"
#include "worker/user_games/user_episode.h"

#include <math.h>

EVO_ISA_DECLARE(evo_guest_kernels, evo_guest_lanes);

enum { MAX_STATE_SIZE = 1 << 28, STATE_ALIGNMENT = 64 };

/* Runs a statement that calls the user's code. */
#define VISIT(guest, statement)                                                                    \
    do {                                                                                           \
        evo_enter_plugin((guest)->label);                                                          \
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

static void release(evo_guest *guest, evo_course *played) {
    void *state = evo_course_state(guest, played);
    if (played->used && guest->table->release)
        VISIT(guest, guest->table->release(&guest->setup, state));
    played->used = false;
    if (guest->latest == played) guest->latest = NULL;
}

static evo_status set_up(evo_guest *guest) {
    const evo_plugin *table = guest->table;
    guest->setup.layout = table->layout;
    if (guest->kept_inputs) {
        guest->setup.layout.input_names = guest->kept_inputs;
        guest->setup.layout.inputs = cJSON_GetArraySize(guest->kept_text);
    }
    guest->setup.state_size = table->state_size;
    guest->setup.max_steps = table->max_steps;
    const char *refusal = NULL;
    if (table->open) VISIT(guest, refusal = table->open(&guest->setup));
    guest->opened = !refusal;
    guest->played = false;
    return refusal ? evo_fail(EVO_BAD_INPUT, "%s", refusal) : EVO_OK;
}

static void shut(evo_guest *guest) {
    if (guest->opened && guest->table->close) VISIT(guest, guest->table->close(&guest->setup));
    guest->opened = false;
}

static evo_status reopen(const evo_model *model) {
    evo_guest *guest = model->data;
    const evo_setup before = guest->setup, *now = &guest->setup;
    if (guest->latest) release(guest, guest->latest);
    evo_plugin_starting = true;
    shut(guest);
    if (guest->table->open) guest->setup.data = NULL;
    evo_status status = set_up(guest);
    evo_plugin_starting = false;
    evo_restore_float_modes();
    if (status == EVO_OK &&
        (now->state_size != before.state_size || now->layout.inputs != before.layout.inputs ||
         now->layout.actions != before.layout.actions ||
         now->layout.controls != before.layout.controls)) {
        shut(guest);
        status = evo_fail(EVO_FAILED, "it has other sizes than the first");
    }
    guest->setup.max_steps = before.max_steps;
    if (status == EVO_OK) return EVO_OK;
    guest->setup = before;
    EVO_TRY(evo_check_stop());
    return evo_fail(EVO_FAILED, "cannot make a new copy of %s: %s", model->title, evo_last_error());
}

evo_status evo_guest_renew(const evo_model *model) {
    const evo_guest *guest = model->data;
    return guest->played || !guest->opened ? reopen(model) : EVO_OK;
}

static evo_status guest_reset(const evo_model *model, void *state, const evo_episode *episode) {
    evo_guest *guest = model->data;
    evo_course *played = state;
    if (model->fresh) {
        EVO_TRY(evo_guest_renew(model));
        memset(evo_course_state(guest, played), 0, guest->setup.state_size);
        guest->latest = played;
    }
    guest->played = true;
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
    for (int lane = 0; lane < batch->model->lanes; lane++)
        release(batch->model->data, evo_plain_state(batch, lane));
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
    game->release = guest_release;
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

/* Points the shape at copies of its names. */
static evo_status own_names(evo_guest *guest, evo_game_shape *shape) {
    size_t inputs = shape->inputs, actions = shape->actions, count = inputs + actions;
    EVO_AUTO_FREE const char **names = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(EVO_NEW(names, count + shape->controls + shape->objectives));
    if (shape->input_names) memcpy(names, shape->input_names, inputs * sizeof *names);
    if (shape->action_names) memcpy(names + inputs, shape->action_names, actions * sizeof *names);
    for (int i = 0; i < shape->controls; i++) names[count++] = shape->control[i].name;
    size_t first_objective = count;
    for (int i = 0; i < shape->objectives; i++) names[count++] = shape->objective_names[i];

    for (size_t i = 0; i < count; i++) {
        bool repeats = false; /* objectives are the keys of a JSON object */
        for (size_t other = first_objective; other < i; other++)
            repeats |= strcmp(names[other], names[i]) == 0;
        if (names[i]) EVO_TRY(evo_bytes_print(&text, "%s", names[i]));
        if (repeats) EVO_TRY(evo_bytes_print(&text, " (%zu)", i - first_objective));
        EVO_TRY(evo_bytes_append(&text, "", 1));
    }
    const char *copy = text.data;
    for (size_t i = 0; i < count; i++, copy += strlen(copy) + 1)
        if (names[i]) names[i] = copy;

    if (shape->input_names) shape->input_names = names;
    if (shape->action_names) shape->action_names = names + inputs;
    for (int i = 0; i < shape->controls; i++) shape->control[i].name = names[inputs + actions + i];
    memcpy(shape->objective_names, names + first_objective, shape->objectives * sizeof *names);
    EVO_SWAP(guest->names, names);
    EVO_SWAP(guest->text, text);
    return EVO_OK;
}

evo_status evo_guest_open(evo_model *model, int *max_steps, bool fresh) {
    evo_guest *guest = model->data;
    const evo_plugin *table = guest->table;
    evo_setup *setup = &guest->setup;
    model->title = table->name;
    model->fresh = fresh;
    if (!table->reset || !table->step)
        return evo_fail(EVO_BAD_INPUT, "its table needs both reset and step");
    if (table->copyable && table->release)
        return evo_fail(EVO_BAD_INPUT, "a state that must be released cannot be copyable");
    evo_status status = set_up(guest);
    if (evo_restore_float_modes())
        evo_notice("%s changed the processor's rounding or flush-to-zero mode, as code built with "
                   "-ffast-math does; the usual mode is back",
                   model->title);
    EVO_TRY(status);
    EVO_TRY(evo_shape_of_layout(&setup->layout, &model->shape));
    EVO_TRY(own_names(guest, &model->shape));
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
    shut(guest);
    evo_bytes_free(&guest->text);
    free((void *)guest->names);
    free((void *)guest->kept_inputs);
    evo_json_free(&guest->kept_text);
}

static evo_status reopen_with_inputs(evo_model *model, const cJSON *names) {
    evo_guest *guest = model->data;
    const cJSON *name;
    int i = 0;
    free((void *)guest->kept_inputs);
    guest->kept_inputs = NULL;
    evo_json_free(&guest->kept_text);
    EVO_TRY(evo_json_copy(names, &guest->kept_text));
    EVO_TRY(EVO_NEW(guest->kept_inputs, model->shape.inputs));
    cJSON_ArrayForEach (name, guest->kept_text) guest->kept_inputs[i++] = name->valuestring;
    EVO_TRY(reopen(model));
    model->shape.input_names = guest->setup.layout.input_names;
    return own_names(guest, &model->shape);
}

/* What follows the bracket in a name such as "(observation[0] - 25.0) * 0.04"; else "". */
static const char *scaling_in(const char *name) {
    const char *bracket = strchr(name, ']');
    return bracket && strstr(name, "(observation[") == name ? bracket : "";
}

/* The first of the names whose input the game scales otherwise; or NULL. */
static const char *find_other_scaling(const evo_game_shape *shape, const cJSON *names) {
    const cJSON *name;
    int i = 0;
    cJSON_ArrayForEach (name, names) {
        const char *own = shape->input_names ? shape->input_names[i++] : "";
        if (strcmp(scaling_in(name->valuestring), scaling_in(own)) != 0) return name->valuestring;
    }
    return NULL;
}

evo_status evo_guest_keep_scaling(evo_model *model, const cJSON *names) {
    const cJSON *name;
    if (cJSON_GetArraySize(names) != model->shape.inputs)
        return EVO_OK; /* its network is refused */
    cJSON_ArrayForEach (name, names)
        if (!cJSON_IsString(name)) return evo_json_refuse(name, "an input's name", "a text");
    if (find_other_scaling(&model->shape, names) && evo_guest_scales(model))
        EVO_TRY(reopen_with_inputs(model, names));
    return evo_guest_refuse_other_scaling(model, names);
}

evo_status evo_guest_refuse_other_scaling(const evo_model *model, const cJSON *names) {
    const char *other = find_other_scaling(&model->shape, names);
    if (!other) return EVO_OK;
    return evo_fail(
        EVO_BAD_INPUT,
        "the agent takes the input %s, which %s does not give. A game that works it out "
        "itself shows so by giving the input that name",
        other, evo_model_title(model));
}
