/* What an agent sees, and what it can do. */
#pragma once

#include <stdbool.h>

/* One continuous control. */
typedef struct evo_range {
    const char *name; /* may be NULL */
    float low, high;
} evo_range;

/* An observation is `inputs` floats. An action is one float that holds an index below `actions`,
 * or else one float for each of the `controls`: set one of the two. Any list of names may be NULL.
 */
typedef struct evo_layout {
    int inputs; /* up to 16384; a run normalises them, but an evolver likes about -1 to 1 */
    const char *const *input_names;
    int actions; /* up to 1024 */
    const char *const *action_names;
    int idle_action;         /* what the idle baseline does */
    int controls;            /* up to 64 */
    const evo_range *ranges; /* [controls]; NULL makes each -1 to 1 */
    int objectives;          /* up to 4, all maximised; for nsga2 */
    const char *const *objective_names;
    bool can_win; /* scores then come with a win rate */
} evo_layout;

/* What a reset or a step leads to. */
typedef struct evo_turn {
    float *observation; /* [inputs] */
    float reward;
    bool terminated;   /* the episode reached a true end */
    bool truncated;    /* time ran out */
    bool won;          /* along with one of those two */
    const char *error; /* a game that cannot go on sets this; it is copied at once */
} evo_turn;
