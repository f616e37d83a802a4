/* The game interface: a batch of episodes, one in each lane. Built-in games implement it, and every
 * kind of user's game is adapted to it. To implement it yourself, define `evocade_game` in a C file
 * or a shared object: see docs/games-in-lanes.md.
 *
 * A later EVO_GAME_ABI only adds fields, after those that a game may use today, so a game that was
 * built with this header goes on working. */
#pragma once

#include <evocade/macros.h>
#include <evocade/random.h>
#include <evocade/scene.h>
#include <evocade/setting.h>
#include <evocade/spec.h>
#include <evocade/status.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EVO_GAME_ABI 1

typedef struct evo_episode {
    uint64_t key; /* all of the episode's chance comes from this */
    evo_purpose purpose;
    uint32_t index;
    const float *opponent; /* the spec's opponent_parameters, or NULL for the plain game */
} evo_episode;

enum {
    EVO_WON = 1,
    EVO_TRUNCATED = 2, /* time ran out; without this, the episode reached a true end */
    EVO_BROKEN = 4,    /* the game failed; the score is NaN, which ranks last */
    EVO_AGAIN = 8,     /* with EVO_BROKEN: start this episode afresh; only for commands */
};

typedef struct evo_outcome {
    double score;
    float objectives[EVO_MAX_OBJECTIVES];
    uint32_t flags;
    uint32_t steps; /* Evocade fills in these two */
    double reward;  /* the sum of the shaped rewards */
} evo_outcome;

typedef struct evo_game evo_game;

/* A game with its settings: constant while episodes are played. */
typedef struct evo_model {
    const evo_game *game;
    void *settings; /* the struct that the game's table of settings describes */
    int lanes;      /* of each batch: up to EVO_MAX_LANES */
    /* Sets the error's text as printf would, and returns `status`. */
    evo_status (*fail)(evo_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));

    /* The game's `open` fills in these. */
    evo_game_spec spec;
    size_t state_size; /* in bytes, for a whole batch */
    void *data;        /* the game's own */
    bool slow;         /* play one episode at a time, so that every rank has work */

    /* Evocade's own. */
    int many;   /* the batches that a vector game steps together; else 0 */
    bool fresh; /* each episode gets a new copy of a user's game, so they take turns too */
    uint64_t fingerprint;   /* of a user's game's code, to notice a change; else 0 */
    struct cJSON *training; /* the settings that differ in training; or NULL */
    const char *title;      /* a user's game's own name; else NULL */
} evo_model;

/* One episode in each lane. All arrays are aligned for lanes, and start out zeroed. */
typedef struct evo_batch {
    const evo_model *model;
    void *state;
    float *observation; /* [input][lane], each within 1e9 of zero in a live lane */
    float *action;      /* [1][lane] with an index, or [control][lane] */
    float *reward;      /* [lane]: the shaped reward of the latest step */
    unsigned live; /* a bit for each lane in an episode. Others may be stepped too, if harmless */
    evo_status status; /* a game that cannot go on sets this, by the model's `fail` */

    /* Evocade's own. */
    const float *outputs;    /* [output][lane]: what a network made of the latest observation */
    struct evo_batch *first; /* of the batches that are stepped together; NULL in that one */
} evo_batch;

enum { EVO_KEY_LEFT = 1, EVO_KEY_RIGHT = 2, EVO_KEY_UP = 4, EVO_KEY_DOWN = 8, EVO_KEY_FIRE = 16 };

/* An episode must not depend on its lane, on its neighbours or on what ran there before. */
struct evo_game {
    int abi;   /* EVO_GAME_ABI */
    int lanes; /* that it was compiled for; 0 if it takes any number */
    const char *name, *summary;
    const evo_setting *settings; /* may be NULL */
    size_t settings_size;

    /* Refuses settings that do not fit together, and describes the game. */
    evo_status (*open)(evo_model *model);
    void (*reset)(evo_batch *batch, int lane, const evo_episode *episode);
    /* Brings `observation` up to date after resets, copies or a step. A planner calls it only
     * if the game is masked. */
    void (*observe)(evo_batch *batch);
    /* Plays `action`, sets `reward`, and returns the lanes whose episode is over. */
    unsigned (*step)(evo_batch *batch);
    /* Sets the score and objectives so far in a zeroed outcome, and the flags if it is over. */
    void (*outcome)(const evo_batch *batch, int lane, evo_outcome *outcome);

    /* The rest is optional. */

    void (*close)(evo_model *model); /* also called after a failed open, or none */
    /* As `step` on each of two or more batches, where that is faster than one after another. */
    void (*step_many)(evo_batch *const batches[], int count, unsigned ended[]);
    /* Frees what a batch's state points to. */
    void (*release)(evo_batch *batch);
    /* Copies one lane's episode into the lanes of `to` that `lanes` has a bit for. */
    void (*copy)(evo_batch *to, unsigned lanes, const evo_batch *from, int lane);
    /* If a step costs what its costliest lane does, as with a loop over a growing list: that live
     * lane; or -1 if none costs more than a new episode. Such episodes are then gathered in one
     * batch, by `copy`. */
    int (*costliest_lane)(const evo_batch *batch);
    /* Redraws all of a lane's chance that the player cannot have seen yet. */
    void (*reseed)(evo_batch *batch, int lane, uint64_t key);
    /* Adds to value[lane] the reward that is as good as earned, such as for shots in flight. */
    void (*prospects)(const evo_batch *batch, float *value);
    /* Whether winning these of the exam_episodes solves the problem. Without it, all must be won.
     */
    bool (*passed)(const evo_model *model, const bool *won);
    /* Adds to an empty scene, and sets its size. */
    void (*draw)(const evo_batch *batch, int lane, evo_scene *scene);
    /* The action for the EVO_KEY_* bits that a person holds. */
    int (*action_for_keys)(const evo_batch *batch, int lane, unsigned keys);
    int frames_per_second;

    /* Evocade's own. */
    bool from_user; /* it runs a user's code, which may be absent, slow or faulty */
    /* The settings that, like paths, say where and how it runs and not what it is; then NULL. */
    const char *const *changeable;
    /* What the score is, if up to version 0.2.0 it was the reward. */
    const char *new_score;
};

EVO_API extern const evo_game evocade_game;

#ifdef __cplusplus
}
#endif
