/* Your own game, as one table. A shared object defines it as `evocade_plugin` and needs no library;
 * a program that links libevocade passes it to evo_train or evo_env_open. See docs/your-game.md.
 *
 * Many episodes are played in turn, each with its own state, so keep nothing in globals. */
#pragma once

#include <evocade/layout.h>
#include <evocade/scene.h>
#include <evocade/status.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A later one only adds fields at the ends of structs, so a plugin of an earlier one still loads.
 */
#define EVO_PLUGIN_ABI 2

/* A key of the configuration's game.settings: a number within a range, or else a text. */
typedef struct evo_parameter {
    const char *name;
    double usual, min, max;
    const char *usual_text; /* NULL for a number */
} evo_parameter;

typedef struct evo_value {
    double number;
    const char *text;
} evo_value;

/* The game as one configuration has set it up. All its episodes share this. */
typedef struct evo_setup {
    const evo_value *settings; /* in the order of the table's parameters */
    void *data;                /* the game's own */

    /* These start as the table has them, and `open` may change them. */
    evo_layout layout;
    size_t state_size;
    int max_steps;
    const int *options;
    bool masked;
} evo_setup;

/* Some of the episodes of an evo_vector_game, one in each row. */
typedef struct evo_rows {
    int count;
    const int *slots;      /* [count]: where the state keeps each, below the width */
    const uint64_t *seeds; /* [count], for a reset */
    const float *actions;  /* [count][1 or controls], for a step */
    float *observations;   /* [count][inputs] */
    float *rewards;        /* these four are a step's, and start out zeroed */
    bool *terminated, *truncated, *won;
} evo_rows;

/* A game that plays many episodes in one call, as array libraries do. One state holds `width`
 * episodes, which must not affect each other. A step gets all that are still
 * played. Both calls return NULL, or why they failed. */
typedef struct evo_vector_game {
    int width; /* 16 to 65,536 */
    const char *(*reset)(const evo_setup *setup, void *state, const evo_rows *rows);
    const char *(*step)(const evo_setup *setup, void *state, const evo_rows *rows);
} evo_vector_game;

typedef struct evo_plugin {
    int abi; /* EVO_PLUGIN_ABI */
    const char *name;
    evo_layout layout;
    size_t state_size; /* of one episode. It is zeroed at first; a reset finds the one before */
    int max_steps;     /* an episode is truncated here; 0 is 100,000. game.max_steps overrides it */

    /* Both write turn->observation, and find the rest of `turn` zeroed. All of an episode's chance
     * must come from `seed`. A reset may come before the episode has ended. */
    void (*reset)(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn);
    void (*step)(const evo_setup *setup, void *state, const float *action, evo_turn *turn);

    /* The rest is optional. */

    const evo_parameter *parameters; /* up to 64, then one without a name */
    /* Called on every rank. Returns NULL, or why the settings are refused. */
    const char *(*open)(evo_setup *setup);
    void (*close)(evo_setup *setup); /* after an open that succeeded */
    /* Frees what resets have put in a state. */
    void (*release)(const evo_setup *setup, void *state);
    /* Returns the score so far, and sets the objectives. Without it, the score is the sum of the
     * rewards. */
    double (*score)(const evo_setup *setup, const void *state, float *objectives);
    /* Sets the size of an empty scene, and adds to it. */
    void (*draw)(const evo_setup *setup, const void *state, evo_scene *scene);
    /* The action for the keys that a person holds: left 1, right 2, up 4, down 8, fire 16. */
    int (*action_for_keys)(const evo_setup *setup, const void *state, unsigned keys);
    /* For the planner: redraws the chance that the player cannot have seen yet. */
    void (*reseed)(const evo_setup *setup, void *state, uint64_t seed);
    int frames_per_second;
    bool deterministic; /* the seed is not used, so one episode is enough */
    bool slow;          /* play one episode at a time, and fewer of them by default */
    bool copyable;      /* a state may be copied as bytes, which the planner needs */

    /* Since ABI 2. */

    /* [controls]: a control with options is a discrete choice, and its action is the index of one.
     * One with 0 is continuous. */
    const int *options;
    /* The last inputs, one for each action or option, are 1 where that is legal and else 0. */
    bool masked;
    /* In place of reset and step. The table then has no score, draw, action_for_keys or reseed. */
    const evo_vector_game *vector;
} evo_plugin;

EVO_API extern const evo_plugin evocade_plugin;

/* Advances `seed`, and returns a number in [0, 1). This is SplitMix64. */
static inline double evo_roll(uint64_t *seed) {
    uint64_t x = *seed += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    x ^= x >> 31;
    /* Its top 53 bits, in two parts, since AVX2 cannot convert 64-bit integers. */
    return (int32_t)(x >> 37) / 134217728.0 + (int32_t)(x >> 11 & 0x3ffffff) / 9007199254740992.0;
}

#ifdef __cplusplus
}
#endif
