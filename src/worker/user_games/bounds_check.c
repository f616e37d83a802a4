#include "worker/user_games/bounds_check.h"

#include "common/choices.h"
#include "worker/user_games/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { SPARE = 1 << 20, UNTOUCHED = 0xa5, STEPS = 8 };

/* The kernel reads the text before it finds the folder wrong, and reports what would crash us. */
static bool is_readable(const char *text) {
    return faccessat(-1, text, F_OK, 0) == 0 || errno != EFAULT;
}

/* A list that is too short runs on into whatever follows it, which may be the `other` list. */
static evo_status check_list(const char *field, const char *const *names, int count,
                             const char *const *other) {
    for (int i = 0; names && i < count; i++)
        if ((i && names + i == other) || !names[i] || !is_readable(names[i]))
            return evo_fail(EVO_BAD_INPUT, "its layout needs %d %s, but has only %d", count, field,
                            i);
    return EVO_OK;
}

evo_status evo_check_names(const evo_layout *layout) {
    EVO_TRY(check_list("input_names", layout->input_names, layout->inputs, layout->action_names));
    EVO_TRY(check_list("action_names", layout->action_names, layout->actions, layout->input_names));
    EVO_TRY(check_list("objective_names", layout->objective_names, layout->objectives, NULL));
    for (int i = 0; layout->ranges && i < layout->controls; i++)
        if (layout->ranges[i].name && !is_readable(layout->ranges[i].name))
            return evo_fail(EVO_BAD_INPUT, "its layout needs %d ranges, but has only %d",
                            layout->controls, i);
    return EVO_OK;
}

static evo_status make_room(size_t size, unsigned char **room) {
    EVO_TRY(EVO_NEW(*room, size + SPARE));
    memset(*room + size, UNTOUCHED, SPARE);
    return EVO_OK;
}

/* How far into the room something was written; at least `size`. */
static size_t reach_of(const unsigned char *room, size_t size) {
    size_t reach = size + SPARE;
    while (reach > size && room[reach - 1] == UNTOUCHED) reach--;
    return reach;
}

static void play(const evo_model *model, void *state, float *observation) {
    const evo_user_game *game = model->data;
    const evo_game_spec *spec = &model->spec;
    evo_turn turn = {.observation = observation};
    evo_enter_plugin(game->label);
    game->table->reset(&game->setup, state, 0, &turn);
    for (int n = 0; n < EVO_MIN(STEPS, game->setup.max_steps) && !turn.terminated &&
                    !turn.truncated && !turn.error;
         n++) {
        float action[EVO_MAX_CONTROLS] = {(float)(n % EVO_MAX(spec->actions, 1))};
        for (int i = 0; i < spec->controls; i++)
            action[i] = n % 2 ? spec->control[i].low : spec->control[i].high;
        evo_make_legal(spec, observation, 1, action);
        turn = (evo_turn){.observation = observation};
        evo_enter_plugin(game->label);
        game->table->step(&game->setup, state, action, &turn);
    }
    if (game->table->release) game->table->release(&game->setup, state);
    evo_leave_plugin();
}

evo_status evo_check_bounds(const evo_model *model) {
    evo_user_game *game = model->data;
    size_t state_size = game->setup.state_size, inputs = model->spec.inputs;
    EVO_AUTO_FREE unsigned char *state = NULL, *observation = NULL;
    EVO_TRY(make_room(state_size, &state));
    EVO_TRY(make_room(inputs * sizeof(float), &observation));
    EVO_TRY(evo_user_game_renew(model));
    play(model, state, (float *)observation);
    game->played = true;
    size_t state_reach = reach_of(state, state_size),
           written =
               (reach_of(observation, inputs * sizeof(float)) + sizeof(float) - 1) / sizeof(float);
    if (state_reach > state_size)
        return evo_fail(EVO_BAD_INPUT,
                        "%s writes %zu bytes of state, but its state_size is %zu; set that to the "
                        "sizeof its struct",
                        model->title, state_reach, state_size);
    if (written > inputs)
        return evo_fail(EVO_BAD_INPUT, "%s writes %zu inputs, but its layout.inputs is %zu",
                        model->title, written, inputs);
    return EVO_OK;
}
