#include "worker/user_games/user_game.h"

#include "common/signals.h"
#include "worker/user_games/bounds_check.h"
#include "worker/user_games/compiled/columns.h"
#include "worker/user_games/description.h"
#include "worker/user_games/guard.h"
#include "worker/user_games/vector_game.h"

#include <math.h>

EVO_ISA_DECLARE(evo_user_game_kernels, evo_user_game_lanes);
EVO_ISA_DECLARE(evo_column_kernels, evo_column_lanes);

enum { MAX_STATE_SIZE = 1 << 28, STATE_ALIGNMENT = 64 };

void *evo_user_game_state(const evo_batch *batch, int lane) {
    const evo_user_game *user_game = batch->model->data;
    return evo_user_episode_state(
        user_game, user_game->lane_step ? EVO_ISA_PICK(evo_column_lanes)->gather(batch, lane)
                                        : evo_user_episode_in(batch, lane));
}

uint64_t evo_user_game_seed(const evo_model *model, uint64_t key) {
    const evo_user_game *user_game = model->data;
    return user_game->short_seeds ? key & INT32_MAX : key;
}

static void release(evo_user_game *user_game, evo_user_episode *played) {
    void *state = evo_user_episode_state(user_game, played);
    if (played->used && user_game->table->release)
        EVO_VISIT(user_game, user_game->table->release(&user_game->setup, state));
    played->used = false;
    if (user_game->latest == played) user_game->latest = NULL;
}

static evo_status set_up(evo_user_game *user_game) {
    const evo_plugin *table = user_game->table;
    user_game->setup.layout = table->layout;
    if (user_game->kept_inputs) {
        user_game->setup.layout.input_names = user_game->kept_inputs;
        user_game->setup.layout.inputs = cJSON_GetArraySize(user_game->kept_text);
    }
    user_game->setup.state_size = table->state_size;
    user_game->setup.max_steps = table->max_steps;
    user_game->setup.options = table->abi > 1 ? table->options : NULL;
    user_game->setup.masked = table->abi > 1 && table->masked;
    const char *refusal = NULL;
    if (table->open) EVO_VISIT(user_game, refusal = table->open(&user_game->setup));
    user_game->opened = !refusal;
    user_game->played = false;
    return refusal ? evo_fail(EVO_BAD_INPUT, "%s", refusal) : EVO_OK;
}

static void shut(evo_user_game *user_game) {
    if (user_game->opened && user_game->table->close)
        EVO_VISIT(user_game, user_game->table->close(&user_game->setup));
    user_game->opened = false;
}

static bool has_options_of(const evo_setup *setup, const evo_game_spec *spec) {
    for (int i = 0; i < setup->layout.controls; i++)
        if ((setup->options ? setup->options[i] : 0) != evo_spec_options(spec, i)) return false;
    return true;
}

static evo_status reopen(const evo_model *model) {
    evo_user_game *user_game = model->data;
    const evo_setup before = user_game->setup, *now = &user_game->setup;
    if (user_game->latest) release(user_game, user_game->latest);
    evo_plugin_starting = true;
    shut(user_game);
    if (user_game->table->open) user_game->setup.data = NULL;
    evo_status status = set_up(user_game);
    evo_plugin_starting = false;
    evo_restore_float_modes();
    if (status == EVO_OK &&
        (now->state_size != before.state_size || now->layout.inputs != before.layout.inputs ||
         now->layout.actions != before.layout.actions ||
         now->layout.controls != before.layout.controls || now->masked != before.masked ||
         !has_options_of(now, &model->spec))) {
        shut(user_game);
        status = evo_fail(EVO_FAILED, "it has other sizes than the first");
    }
    user_game->setup.max_steps = before.max_steps;
    if (status == EVO_OK) return EVO_OK;
    user_game->setup = before;
    EVO_TRY(evo_check_stop());
    return evo_fail(EVO_FAILED, "cannot make a new copy of %s: %s", model->title, evo_last_error());
}

evo_status evo_user_game_renew(const evo_model *model) {
    const evo_user_game *user_game = model->data;
    return user_game->table && (user_game->played || !user_game->opened) ? reopen(model) : EVO_OK;
}

evo_status evo_user_game_reset(const evo_model *model, void *state, const evo_episode *episode) {
    evo_user_game *user_game = model->data;
    evo_user_episode *played = state;
    void *own = evo_user_episode_state(user_game, played);
    if (model->fresh) EVO_TRY(evo_user_game_renew(model));
    if (model->fresh && !user_game->lane_step) user_game->latest = played;
    if (model->fresh || (user_game->compiled && !user_game->table->release))
        memset(own, 0, user_game->setup.state_size);
    user_game->played = true;
    uint64_t seed = evo_user_game_seed(model, episode->key);
    *played = (evo_user_episode){.seed = seed, .used = true};
    memset(played->observation, 0, model->spec.inputs * sizeof(float));
    evo_turn turn = {.observation = played->observation};
    if (user_game->lane_step)
        EVO_VISIT(user_game, user_game->lane_step->reset(&user_game->setup, own, seed,
                                                         turn.observation, &turn.error));
    else
        EVO_VISIT(user_game, user_game->table->reset(&user_game->setup, own, seed, &turn));
    if (turn.error) return evo_user_episode_take_error(model, played, turn.error);
    evo_user_episode_take_numbers(model, played, 0);
    return EVO_OK;
}

void evo_user_game_outcome(const evo_model *model, const void *state, evo_outcome *outcome) {
    const evo_user_game *user_game = model->data;
    const evo_user_episode *played = state;
    *outcome = (evo_outcome){.score = played->rewards, .flags = played->flags};
    if (user_game->table->score && !(played->flags & EVO_BROKEN)) {
        EVO_VISIT(user_game, outcome->score = user_game->table->score(
                                 &user_game->setup, evo_user_episode_state(user_game, played),
                                 outcome->objectives));
        if (evo_outcome_is_finite(outcome)) return;
        evo_user_episode_blame(model, played, "a score or an objective that is not finite");
        *outcome = (evo_outcome){.flags = EVO_BROKEN};
    }
    if (outcome->flags & EVO_BROKEN) outcome->score = NAN;
}

static void user_game_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    if (batch->status == EVO_OK)
        batch->status =
            evo_user_game_reset(batch->model, evo_user_episode_in(batch, lane), episode);
}

static void user_game_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    evo_user_game_outcome(batch->model, evo_user_episode_in(batch, lane), outcome);
}

static void user_game_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    EVO_EACH_LANE (target, lanes)
        memmove(evo_user_episode_in(to, target), evo_user_episode_in(from, lane),
                evo_user_episode_size(from->model));
}

static void user_game_release(evo_batch *batch) {
    for (int lane = 0; lane < batch->model->lanes; lane++)
        release(batch->model->data, evo_user_episode_in(batch, lane));
}

static void user_game_reseed(evo_batch *batch, int lane, uint64_t key) {
    const evo_user_game *user_game = batch->model->data;
    EVO_VISIT(user_game,
              user_game->table->reseed(&user_game->setup, evo_user_game_state(batch, lane), key));
    if (user_game->lane_step) EVO_ISA_PICK(evo_column_lanes)->scatter(batch, lane);
}

static void user_game_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const evo_user_game *user_game = batch->model->data;
    EVO_VISIT(user_game,
              user_game->table->draw(&user_game->setup, evo_user_game_state(batch, lane), scene));
}

static int user_game_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    const evo_user_game *user_game = batch->model->data;
    const evo_game_spec *spec = &batch->model->spec;
    const void *state = evo_user_game_state(batch, lane);
    int action;
    EVO_VISIT(user_game,
              action = user_game->table->action_for_keys(&user_game->setup, state, keys));
    return action >= 0 && action < spec->actions ? action : spec->idle_action;
}

static size_t aligned(size_t size) {
    return (size + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
}

static bool is_vector(const evo_plugin *table) { return table->abi > 1 && table->vector; }

/* The model gets a table of its own, with just the entries that the user's table can back. */
static evo_status adopt(evo_model *model, evo_user_game *user_game) {
    const evo_plugin *table = user_game->table;
    evo_game *game = &user_game->game;
    *game = *model->game;
    game->reset = user_game_reset;
    game->outcome = user_game_outcome;
    game->observe = EVO_ISA_PICK(evo_user_game_lanes)->observe;
    game->step = EVO_ISA_PICK(evo_user_game_lanes)->step;
    game->copy = table->copyable ? user_game_copy : NULL;
    game->release = user_game_release;
    game->reseed = table->reseed ? user_game_reseed : NULL;
    game->draw = table->draw ? user_game_draw : NULL;
    game->action_for_keys = table->action_for_keys ? user_game_action_for_keys : NULL;
    game->frames_per_second = EVO_MAX(table->frames_per_second, 0);
    model->game = game;
    model->slow = table->slow;
    model->spec.deterministic = table->deterministic;
    bool vector = is_vector(table);
    size_t ours = sizeof(evo_user_episode) +
                  (model->spec.inputs + (vector ? EVO_MAX_LANES : 0)) * sizeof(float);
    size_t theirs = vector ? sizeof(evo_pool_member) : user_game->setup.state_size;
    user_game->state_offset = aligned(ours);
    model->state_size = (user_game->state_offset + aligned(theirs)) * model->lanes;
    if (user_game->lane_step) EVO_ISA_PICK(evo_column_lanes)->adopt(model);
    return vector ? evo_vector_game_adopt(model) : EVO_OK;
}

/* Points the spec at copies of its names. */
static evo_status own_names(evo_user_game *user_game, evo_game_spec *spec) {
    size_t inputs = spec->inputs, actions = spec->actions, count = inputs + actions;
    EVO_AUTO_FREE const char **names = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(EVO_NEW(names, count + spec->controls + spec->objectives));
    if (spec->input_names) memcpy(names, spec->input_names, inputs * sizeof *names);
    if (spec->action_names) memcpy(names + inputs, spec->action_names, actions * sizeof *names);
    for (int i = 0; i < spec->controls; i++) names[count++] = spec->control[i].name;
    size_t first_objective = count;
    for (int i = 0; i < spec->objectives; i++) names[count++] = spec->objective_names[i];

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

    if (spec->input_names) spec->input_names = names;
    if (spec->action_names) spec->action_names = names + inputs;
    for (int i = 0; i < spec->controls; i++) spec->control[i].name = names[inputs + actions + i];
    memcpy(spec->objective_names, names + first_objective, spec->objectives * sizeof *names);
    EVO_SWAP(user_game->names, names);
    EVO_SWAP(user_game->text, text);
    return EVO_OK;
}

void evo_user_game_mend_float_modes(const evo_model *model) {
    if (evo_restore_float_modes())
        evo_notice("%s changed the processor's rounding or flush-to-zero mode, as code built with "
                   "-ffast-math does; the usual mode is back",
                   model->title);
}

evo_status evo_user_game_refuse_float_modes(const evo_model *model) {
    if (!evo_restore_float_modes()) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "%s changed the processor's rounding or flush-to-zero mode, which would change "
                    "the networks' sums; it must put the mode back before it returns",
                    model->title);
}

evo_status evo_user_game_settle(evo_model *model, int *max_steps) {
    evo_user_game *user_game = model->data;
    evo_setup *setup = &user_game->setup;
    EVO_TRY(own_names(user_game, &model->spec));
    if (setup->state_size > MAX_STATE_SIZE)
        return evo_fail(EVO_BAD_INPUT, "its state is over the limit of %d MiB",
                        MAX_STATE_SIZE >> 20);
    if (setup->max_steps < 0 || setup->max_steps > EVO_MAX_STEP_LIMIT)
        return evo_fail(EVO_BAD_INPUT, "its max_steps must be from 0 to %d", EVO_MAX_STEP_LIMIT);
    if (!*max_steps) *max_steps = setup->max_steps ? setup->max_steps : EVO_USUAL_STEP_LIMIT;
    setup->max_steps = *max_steps;
    return EVO_OK;
}

evo_status evo_user_game_open(evo_model *model, int *max_steps, bool fresh) {
    evo_user_game *user_game = model->data;
    const evo_plugin *table = user_game->table;
    evo_setup *setup = &user_game->setup;
    model->title = table->name;
    model->fresh = fresh;
    if (!is_vector(table) && (!table->reset || !table->step))
        return evo_fail(EVO_BAD_INPUT, "its table needs both reset and step");
    if (table->copyable && table->release)
        return evo_fail(EVO_BAD_INPUT, "a state that must be released cannot be copyable");
    evo_status status = set_up(user_game);
    evo_user_game_mend_float_modes(model);
    EVO_TRY(status);
    EVO_TRY(evo_spec_of_setup(setup, &model->spec));
    EVO_TRY(evo_check_names(&setup->layout));
    if (model->spec.objectives && !user_game->table->score)
        return evo_fail(EVO_BAD_INPUT, "it has objectives, so its table needs score");
    EVO_TRY(evo_user_game_settle(model, max_steps));
    return adopt(model, user_game);
}

void evo_user_game_close(evo_user_game *user_game) {
    shut(user_game);
    evo_bytes_free(&user_game->text);
    free((void *)user_game->names);
    free((void *)user_game->kept_inputs);
    evo_json_free(&user_game->kept_text);
}

static evo_status reopen_with_inputs(evo_model *model, const cJSON *names) {
    evo_user_game *user_game = model->data;
    const cJSON *name;
    int i = 0;
    free((void *)user_game->kept_inputs);
    user_game->kept_inputs = NULL;
    evo_json_free(&user_game->kept_text);
    EVO_TRY(evo_json_copy(names, &user_game->kept_text));
    EVO_TRY(EVO_NEW(user_game->kept_inputs, cJSON_GetArraySize(names) + 1));
    cJSON_ArrayForEach (name, user_game->kept_text) user_game->kept_inputs[i++] = name->valuestring;
    int max_steps = user_game->setup.max_steps;
    if (user_game->latest) release(user_game, user_game->latest);
    shut(user_game);
    user_game->setup.data = NULL;
    EVO_TRY(evo_user_game_open(model, &max_steps, model->fresh));
    model->spec.can_copy = model->game->copy != NULL;
    return EVO_OK;
}

evo_status evo_user_game_scale_by_bounds(evo_model *model) {
    EVO_AUTO(evo_json) no_names = NULL;
    EVO_TRY(evo_json_new_array(&no_names));
    return reopen_with_inputs(model, no_names);
}

/* What follows the bracket in a name such as "(observation[0] - 25.0) * 0.04"; else "". */
static const char *scaling_in(const char *name) {
    const char *bracket = strchr(name, ']');
    return bracket && strstr(name, "(observation[") == name ? bracket : "";
}

/* The first of the names whose input the game scales otherwise; or NULL. */
static const char *find_other_scaling(const evo_game_spec *spec, const cJSON *names) {
    const cJSON *name;
    int i = 0;
    cJSON_ArrayForEach (name, names) {
        const char *own = spec->input_names ? spec->input_names[i++] : "";
        if (strcmp(scaling_in(name->valuestring), scaling_in(own)) != 0) return name->valuestring;
    }
    return NULL;
}

evo_status evo_user_game_keep_scaling(evo_model *model, const cJSON *names) {
    const cJSON *name;
    int count = cJSON_GetArraySize(names);
    if (!count) return EVO_OK;
    cJSON_ArrayForEach (name, names)
        if (!cJSON_IsString(name)) return evo_json_refuse(name, "an input's name", "a text");
    if (evo_user_game_scales(model) &&
        (count != model->spec.inputs || find_other_scaling(&model->spec, names)))
        EVO_TRY(reopen_with_inputs(model, names));
    if (count != model->spec.inputs) return EVO_OK; /* its network is refused */
    return evo_user_game_refuse_other_scaling(model, names);
}

evo_status evo_user_game_refuse_other_scaling(const evo_model *model, const cJSON *names) {
    const char *other = find_other_scaling(&model->spec, names);
    if (!other) return EVO_OK;
    return evo_fail(
        EVO_BAD_INPUT,
        "the agent takes the input %s, which %s does not give. A game that works it out "
        "itself shows so by giving the input that name",
        other, evo_model_title(model));
}
