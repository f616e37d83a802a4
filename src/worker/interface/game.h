/* A game is a table. games/NAME.c defines `const evo_game EVO_PER_ISA(evo_game_NAME)`, and the
 * build registers it. Rules that do not suit lanes are written for one plain struct: see plain.h.
 */
#pragma once

#include "common/isa.h"
#include "common/settings.h"
#include "worker/interface/episode.h"

#include <evocade/scene.h>

typedef struct evo_game evo_game;

/* A game with its settings: constant while episodes are played. */
typedef struct evo_model {
    const evo_game *game;
    void *settings;
    int lanes;
    /* The game's `open` fills in the rest. */
    evo_game_spec spec;
    size_t state_size; /* in bytes, for a whole batch */
    bool slow;         /* play one episode at a time, so that every rank has work */
    bool fresh;        /* each episode gets a new copy of a user's game, so they take turns too */
    uint64_t fingerprint; /* of a user's game's code, to notice a change; else 0 */
    const char *title;    /* a user's game's own name; else NULL */
    const struct evo_plain_rules *plain;
    void *data; /* the game's own */
} evo_model;

/* One episode in each lane. All arrays are aligned for lanes, and start out zeroed. */
typedef struct evo_batch {
    const evo_model *model;
    void *state;
    float *observation;   /* [input][lane], each within EVO_MAX_VALUE in a live lane */
    float *action;        /* [evo_spec_action_size][lane]: an index, or the controls' values */
    float *reward;        /* [lane]: the shaped reward of the latest step */
    const float *outputs; /* [output][lane]: what a network made of the latest observation */
    unsigned live; /* lanes in an episode. A game may step the others too, if that is harmless */
    evo_status status; /* a game that cannot go on sets this and the error message */
} evo_batch;

enum { EVO_KEY_LEFT = 1, EVO_KEY_RIGHT = 2, EVO_KEY_UP = 4, EVO_KEY_DOWN = 8, EVO_KEY_FIRE = 16 };

/* An episode must not depend on its lane, on its neighbours or on what ran there before. */
struct evo_game {
    const char *name, *summary;
    const evo_setting *settings;
    size_t settings_size;

    /* Refuses settings that do not fit together, and describes the game. */
    evo_status (*open)(evo_model *model);
    void (*reset)(evo_batch *batch, int lane, const evo_episode *episode);
    /* Brings `observation` up to date after resets, copies or a step. A planner never calls it. */
    void (*observe)(evo_batch *batch);
    /* Plays `action`, sets `reward`, and returns the lanes whose episode is over. */
    unsigned (*step)(evo_batch *batch);
    /* Sets the score and objectives so far in a zeroed outcome, and the flags if it is over. */
    void (*outcome)(const evo_batch *batch, int lane, evo_outcome *outcome);

    /* The rest is optional. */

    void (*close)(evo_model *model); /* also called after a failed open, or none */
    /* As `step` on each of two batches, where that is faster than one after the other. */
    void (*step_in_pair)(evo_batch *a, evo_batch *b, unsigned ended[2]);
    /* Frees what a batch's state points to. */
    void (*release)(evo_batch *batch);
    /* Copies one lane's episode into the lanes of `to` that `lanes` has a bit for. */
    void (*copy)(evo_batch *to, unsigned lanes, const evo_batch *from, int lane);
    /* If a step costs what its most crowded lane does: that live lane; or -1 if none is more
     * crowded than a new episode. Needs `copy`. */
    int (*most_crowded)(const evo_batch *batch);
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
    bool from_user; /* it runs a user's code, which may be absent, slow or faulty */
    /* The settings that, like paths, say where and how it runs and not what it is; then NULL. */
    const char *const *changeable;
    /* What the score is, if up to version 0.2.0 it was the reward. */
    const char *new_score;
};

/* The current instruction set's games, by rising `n`; then NULL. */
const evo_game *evo_game_at(int n);
evo_status evo_game_find(const char *name, const evo_game **game);

/* A model with default settings, which the caller may change before it opens the model. */
evo_status evo_model_init(evo_model *model, const evo_game *game);
evo_status evo_model_open(evo_model *model);
/* A model with the settings of a configuration's "game" section, not yet opened. */
evo_status evo_model_read(evo_model *model, const cJSON *section);
/* The same, and opens it. */
evo_status evo_model_from_json(evo_model *model, const cJSON *section);
/* Fills an empty object with the full "game" section; or with only what decides a run's future. */
evo_status evo_model_to_json(const evo_model *model, bool with_paths, cJSON *section);
/* Safe on a zeroed model, and after any failure above. */
void evo_model_free(evo_model *model);

static inline const char *evo_model_title(const evo_model *model) {
    return model->title ? model->title : model->game->name;
}
static inline bool evo_model_plays_singly(const evo_model *model) {
    return model->slow || model->fresh;
}
/* The game's setting of that name, which evaluation.timeout stands for; NULL if it has none. */
double *evo_model_timeout(const evo_model *model);

/* The model must outlive the batch. */
evo_status evo_batch_init(evo_batch *batch, const evo_model *model);
void evo_batch_free(evo_batch *batch);
