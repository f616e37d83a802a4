/* A game played step by step: one episode at a time, with the planner's advice, or many at once. */
#pragma once

#include <evocade/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evo_env evo_env;

/* The built-in games' names, by rising `n`; then NULL. */
EVO_API const char *evo_env_name(int n);

/* `game` is a name, or the JSON of a configuration's "game" section. With a `table`, that is played
 * and `game` may be NULL; else `table` is NULL. */
EVO_API evo_status evo_env_open(const char *game, const evo_plugin *table, evo_env **env);
/* Takes NULL too. */
EVO_API void evo_env_close(evo_env *env);

EVO_API const evo_layout *evo_env_layout(const evo_env *env);
/* As a plugin's table has them: each control's options, or NULL if none has any; and whether the
 * last inputs are a mask. */
EVO_API const int *evo_env_options(const evo_env *env);
EVO_API bool evo_env_is_masked(const evo_env *env);
/* 0 if the game has no pace of its own. */
EVO_API int evo_env_frames_per_second(const evo_env *env);

/* Both fill `turn`, whose observation is the env's own array, which its next call overwrites. The
 * reward is the game's shaped one. A step is refused outside an episode, or if the action is not
 * one of the game's or not legal; continuous controls are clamped to their ranges. */
EVO_API evo_status evo_env_reset(evo_env *env, uint64_t seed, evo_turn *turn);
EVO_API evo_status evo_env_step(evo_env *env, const float *action, evo_turn *turn);
/* The episode's score so far. `objectives` has room for the layout's, or is NULL. */
EVO_API double evo_env_score(const evo_env *env, float *objectives);
/* Replaces what `scene` holds. A game that cannot draw is refused. */
EVO_API evo_status evo_env_draw(const evo_env *env, evo_scene *scene);

/* `settings` is the JSON of the planner's "method" section, or NULL for its defaults. */
EVO_API evo_status evo_env_set_planner(evo_env *env, const char *settings);
/* The planner's next action from the present position. Ask once before each step. */
EVO_API evo_status evo_env_plan(evo_env *env, float *action);
/* The state of a plugin's or a table's episode; NULL for other games. A program that runs its own
 * game writes the true position here before it asks the planner. */
EVO_API void *evo_env_state(evo_env *env);

/* Many environments of one built-in game, which step together in SIMD lanes. */
typedef struct evo_vector_env evo_vector_env;

enum { EVO_MAX_ENVS = 1 << 20 };

/* The caller's arrays, with an entry for each environment. A reset or a step fills them all. */
typedef struct evo_turns {
    float *observations; /* [count][inputs] */
    double *rewards;
    double *scores; /* of the episodes so far */
    bool *terminated, *truncated, *won;
} evo_turns;

/* `game` is as for evo_env_open. `count` is from 1 to EVO_MAX_ENVS. Unless `max_steps` is 0, an
 * episode is also truncated after that many steps. */
EVO_API evo_status evo_vector_env_open(const char *game, int count, int max_steps,
                                       evo_vector_env **env);
/* Takes NULL too. */
EVO_API void evo_vector_env_close(evo_vector_env *env);
EVO_API const evo_layout *evo_vector_env_layout(const evo_vector_env *env);

/* Sets the PCG64 generator that environment `n` draws its episodes' seeds from: its state and then
 * its increment, high words first. Any words will do. Until then, the seeds depend only on `n`. */
EVO_API evo_status evo_vector_env_seed(evo_vector_env *env, int n, const uint64_t words[4]);
/* Starts new episodes where `mask` is true; or with NULL, as the first reset must, everywhere. */
EVO_API evo_status evo_vector_env_reset(evo_vector_env *env, const bool *mask,
                                        const evo_turns *turns);
/* `actions` has one action after another. If any is refused, no environment steps. One whose
 * episode is over is reset instead of stepped, with a reward of 0. */
EVO_API evo_status evo_vector_env_step(evo_vector_env *env, const float *actions,
                                       const evo_turns *turns);
/* As evo_env_draw, for environment `n`. */
EVO_API evo_status evo_vector_env_draw(const evo_vector_env *env, int n, evo_scene *scene);

#ifdef __cplusplus
}
#endif
