/* A game's inputs, actions and objectives: all that a method or a network needs to know of it. */
#pragma once

#include <stdbool.h>

enum { EVO_MAX_CONTROLS = 64, EVO_MAX_OBJECTIVES = 4 };

/* A three-way control is neutral while its output is within this of zero. */
#define EVO_DEAD_ZONE 0.25F

/* An action or option is legal where its input in the mask is above this. */
#define EVO_LEGAL_ABOVE 0.5F

/* One thing that a network steers. In a game without `actions`, it is one float of the action:
 * - 0 levels: continuous; one output, clamped to -1..1, is stretched over low..high.
 * - 2 levels or more: a choice among that many options. Each has an output, and the action is the
 *   index of the first that is largest. Option 0 is idle.
 * In a game with `actions`, it is one output that gives a digit of the action's index:
 * - 2 levels: 1 if the output is above zero, else 0.
 * - 3 levels: 0 below the dead zone, 1 above it, 2 within it. */
typedef struct evo_control {
    const char *name;
    int levels;
    float low, high;
} evo_control;

/* A discrete game's action is an index. A network with one output for each action takes the first
 * that is largest. If the game has controls, a network may have one output for each of those
 * instead: their levels are the digits of the index, the first control's the lowest. */
typedef struct evo_game_spec {
    int inputs;
    const char *const *input_names;  /* may be NULL */
    int actions;                     /* 0 if an action is a float for each control */
    const char *const *action_names; /* may be NULL */
    int idle_action;
    /* The last inputs, one for each action or option, say which are legal. If none of a choice's
     * is, all are. */
    bool masked;
    int controls;
    evo_control control[EVO_MAX_CONTROLS];
    int objectives; /* all are maximised */
    const char *objective_names[EVO_MAX_OBJECTIVES];
    bool can_win;
    bool can_copy;           /* set when the model is opened, from the game's table */
    bool deterministic;      /* every episode is the same, so one is enough */
    int exam_episodes;       /* of the problem's own success test; 0 if it has none */
    int opponent_parameters; /* floats from 0 to 1 that an evolved opponent sets, if any */
    int spare[16];           /* later fields take these; leave them zero */
} evo_game_spec;
