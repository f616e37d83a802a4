/* What tells Gymnasium's six locomotion tasks apart. */
#pragma once

#include <stdbool.h>

/* Whose movement along x is rewarded. */
typedef enum progress { FIRST_JOINT, TORSO, CENTRE_OF_MASS } progress;

typedef struct task {
    const char *name;
    const char *model;    /* the text of its model file */
    int frame_skip;       /* MuJoCo's steps in one of the game's */
    int hidden_positions; /* the first of qpos, which say only where on the floor it is */
    progress progress;
    bool normal_velocities; /* their reset noise is normal; all other noise is uniform */
    bool seen_from_above;
    /* An observed velocity, each contact force and the contact cost are clipped. 0 is no limit. */
    double max_velocity, max_force, max_contact_cost;
    /* NULL for a body that cannot fall. */
    bool (*is_healthy)(const double *qpos, const double *qvel);

    /* The settings may change the rest. */
    double forward_reward_weight, ctrl_cost_weight, contact_cost_weight, healthy_reward;
    double reset_noise_scale;
    bool terminate_when_unhealthy;
    bool include_cinert, include_cvel, include_qfrc_actuator, include_cfrc_ext;
} task;

/* NULL if there is none of that name. */
const task *find_task(const char *name);
