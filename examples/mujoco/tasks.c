/* The numbers are the defaults of Gymnasium's v5 environments. */
#include "tasks.h"

#include <math.h>
#include <string.h>

/* setup.sh compiles Gymnasium's model files in, so the plugin's hash covers them. */
extern const char swimmer_xml[], hopper_xml[], half_cheetah_xml[], walker2d_v5_xml[], ant_xml[],
    humanoid_xml[];

static bool hopper_is_healthy(const double *qpos, const double *qvel) {
    enum { JOINTS = 6 };
    for (int i = 0; i < JOINTS; i++)
        if (fabs(qvel[i]) >= 100 || (i > 2 && fabs(qpos[i]) >= 100)) return false;
    return qpos[1] > 0.7 && fabs(qpos[2]) < 0.2;
}

static bool walker_is_healthy(const double *qpos, const double *qvel) {
    (void)qvel;
    return qpos[1] > 0.8 && qpos[1] < 2 && fabs(qpos[2]) < 1;
}

static bool ant_is_healthy(const double *qpos, const double *qvel) {
    (void)qvel;
    return qpos[2] >= 0.2 && qpos[2] <= 1;
}

static bool humanoid_is_healthy(const double *qpos, const double *qvel) {
    (void)qvel;
    return qpos[2] > 1 && qpos[2] < 2;
}

static const task TASKS[] = {
    {
        .name = "Swimmer-v5",
        .model = swimmer_xml,
        .frame_skip = 4,
        .hidden_positions = 2,
        .seen_from_above = true,
        .forward_reward_weight = 1,
        .ctrl_cost_weight = 1e-4,
        .reset_noise_scale = 0.1,
    },
    {
        .name = "Hopper-v5",
        .model = hopper_xml,
        .frame_skip = 4,
        .hidden_positions = 1,
        .max_velocity = 10,
        .is_healthy = hopper_is_healthy,
        .forward_reward_weight = 1,
        .ctrl_cost_weight = 1e-3,
        .healthy_reward = 1,
        .reset_noise_scale = 5e-3,
        .terminate_when_unhealthy = true,
    },
    {
        .name = "HalfCheetah-v5",
        .model = half_cheetah_xml,
        .frame_skip = 5,
        .hidden_positions = 1,
        .normal_velocities = true,
        .forward_reward_weight = 1,
        .ctrl_cost_weight = 0.1,
        .reset_noise_scale = 0.1,
    },
    {
        .name = "Walker2d-v5",
        .model = walker2d_v5_xml,
        .frame_skip = 4,
        .hidden_positions = 1,
        .max_velocity = 10,
        .is_healthy = walker_is_healthy,
        .forward_reward_weight = 1,
        .ctrl_cost_weight = 1e-3,
        .healthy_reward = 1,
        .reset_noise_scale = 5e-3,
        .terminate_when_unhealthy = true,
    },
    {
        .name = "Ant-v5",
        .model = ant_xml,
        .frame_skip = 5,
        .hidden_positions = 2,
        .progress = TORSO,
        .normal_velocities = true,
        .max_force = 1,
        .is_healthy = ant_is_healthy,
        .forward_reward_weight = 1,
        .ctrl_cost_weight = 0.5,
        .contact_cost_weight = 5e-4,
        .healthy_reward = 1,
        .reset_noise_scale = 0.1,
        .terminate_when_unhealthy = true,
        .include_cfrc_ext = true,
    },
    {
        .name = "Humanoid-v5",
        .model = humanoid_xml,
        .frame_skip = 5,
        .hidden_positions = 2,
        .progress = CENTRE_OF_MASS,
        .max_contact_cost = 10,
        .is_healthy = humanoid_is_healthy,
        .forward_reward_weight = 1.25,
        .ctrl_cost_weight = 0.1,
        .contact_cost_weight = 5e-7,
        .healthy_reward = 5,
        .reset_noise_scale = 0.01,
        .terminate_when_unhealthy = true,
        .include_cinert = true,
        .include_cvel = true,
        .include_qfrc_actuator = true,
        .include_cfrc_ext = true,
    },
};

const task *find_task(const char *name) {
    for (size_t i = 0; i < sizeof TASKS / sizeof *TASKS; i++)
        if (!strcmp(TASKS[i].name, name)) return &TASKS[i];
    return NULL;
}
