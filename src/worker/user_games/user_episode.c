#include "worker/user_games/user_episode.h"

#include "worker/user_games/guard.h"

#include <inttypes.h>
#include <math.h>

void evo_user_episode_blame(const evo_model *model, const evo_user_episode *played,
                            const char *what) {
    evo_user_game *user_game = model->data;
    evo_set_error("%s gave %s at step %d of the episode with seed %" PRIu64, model->title, what,
                  played->steps, played->seed);
    if (!user_game->warned) evo_notice("%s; such episodes score worst", evo_last_error());
    user_game->warned = true;
}

static void break_off(const evo_model *model, evo_user_episode *played) {
    played->flags |= EVO_BROKEN;
    memset(played->observation, 0, model->spec.inputs * sizeof(float));
}

evo_status evo_user_episode_take_error(const evo_model *model, evo_user_episode *played,
                                       const char *error) {
    evo_user_game *user_game = model->data;
    break_off(model, played);
    if (user_game->judge) return user_game->judge(user_game, played->seed, error, &played->flags);
    evo_status interruption = atomic_exchange(&evo_plugin_interruption, EVO_OK);
    if (interruption == EVO_STOPPED) return evo_fail(EVO_STOPPED, "stopped early");
    /* A traceback has its cause at the end. */
    size_t length = strlen(error), room = EVO_ERROR_SIZE - 1024;
    return evo_fail(EVO_FAILED, "%s %s in %s with seed %" PRIu64 ": %s%s", model->title,
                    interruption ? "gave no answer within evaluation.timeout" : "failed",
                    model->many ? "a call whose first episode is that" : "the episode",
                    played->seed, length > room ? "..." : "",
                    error + length - EVO_MIN(length, room));
}

/* An infinite input may mean "nothing in sight", so it is only clamped. */
static bool tame(float *observation, int inputs) {
    for (float *x = observation; x < observation + inputs; x++) {
        if (fabsf(*x) <= EVO_MAX_VALUE) continue;
        if (isnan(*x)) return false;
        *x = copysignf(EVO_MAX_VALUE, *x);
    }
    return true;
}

bool evo_user_episode_take_numbers(const evo_model *model, evo_user_episode *played, float reward) {
    bool sighted = tame(played->observation, model->spec.inputs);
    if (sighted && isfinite(reward)) return true;
    evo_user_episode_blame(model, played,
                           sighted ? "a reward that is not finite" : "an input that is NaN");
    break_off(model, played);
    return false;
}

evo_status evo_user_episode_end(const evo_model *model, evo_user_episode *played,
                                const evo_turn *turn) {
    evo_user_game *user_game = model->data;
    played->flags = (turn->terminated ? 0 : EVO_TRUNCATED) | (turn->won ? EVO_WON : 0);
    EVO_TRY(evo_user_game_refuse_float_modes(model));
    return user_game->judge ? user_game->judge(user_game, played->seed, NULL, &played->flags)
                            : EVO_OK;
}
