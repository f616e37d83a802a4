/* Gymnasium's six locomotion tasks on MuJoCo's C library: the table and its settings.
 * setup.sh builds it. See docs/mujoco.md. */
#include "game.h"

#include <stdlib.h>

/* The defaults differ between tasks, so this stands for the task's own. */
enum { USUAL = -1 };

enum {
    TASK,
    FORWARD_REWARD,
    CTRL_COST,
    CONTACT_COST,
    HEALTHY_REWARD,
    RESET_NOISE,
    TERMINATE,
    CINERT,
    CVEL,
    QFRC_ACTUATOR,
    CFRC_EXT,
    SETTINGS
};
static const evo_parameter PARAMETERS[SETTINGS + 1] = {
    [TASK] = {.name = "task", .usual_text = "Hopper-v5"},
    [FORWARD_REWARD] = {"forward_reward_weight", USUAL, USUAL, 1e6, NULL},
    [CTRL_COST] = {"ctrl_cost_weight", USUAL, USUAL, 1e6, NULL},
    [CONTACT_COST] = {"contact_cost_weight", USUAL, USUAL, 1e6, NULL},
    [HEALTHY_REWARD] = {"healthy_reward", USUAL, USUAL, 1e6, NULL},
    [RESET_NOISE] = {"reset_noise_scale", USUAL, USUAL, 1e6, NULL},
    [TERMINATE] = {"terminate_when_unhealthy", USUAL, USUAL, 1, NULL},
    [CINERT] = {"include_cinert_in_observation", USUAL, USUAL, 1, NULL},
    [CVEL] = {"include_cvel_in_observation", USUAL, USUAL, 1, NULL},
    [QFRC_ACTUATOR] = {"include_qfrc_actuator_in_observation", USUAL, USUAL, 1, NULL},
    [CFRC_EXT] = {"include_cfrc_ext_in_observation", USUAL, USUAL, 1, NULL},
};

/* Returns NULL, or why they are refused. A task lacks just those settings whose default is 0. It
 * takes a 0 for them, so that one list of settings can serve all tasks. */
static const char *apply_settings(const evo_value *settings, task *t) {
    double *const numbers[SETTINGS] = {
        [FORWARD_REWARD] = &t->forward_reward_weight, [CTRL_COST] = &t->ctrl_cost_weight,
        [CONTACT_COST] = &t->contact_cost_weight,     [HEALTHY_REWARD] = &t->healthy_reward,
        [RESET_NOISE] = &t->reset_noise_scale,
    };
    bool *const switches[SETTINGS] = {
        [TERMINATE] = &t->terminate_when_unhealthy,
        [CINERT] = &t->include_cinert,
        [CVEL] = &t->include_cvel,
        [QFRC_ACTUATOR] = &t->include_qfrc_actuator,
        [CFRC_EXT] = &t->include_cfrc_ext,
    };
    for (int i = TASK + 1; i < SETTINGS; i++) {
        double value = settings[i].number;
        if (value == USUAL) continue;
        if (value < 0) return "a setting is 0 or more, or -1 for the task's default";
        if (switches[i] && value != 0 && value != 1)
            return "terminate_when_unhealthy and the include_ settings are true or false";
        if (value != 0 && (switches[i] ? !*switches[i] : *numbers[i] == 0))
            return "Gymnasium's version of this task lacks one of the settings: see docs/mujoco.md";
        if (switches[i])
            *switches[i] = value != 0;
        else
            *numbers[i] = value;
    }
    return NULL;
}

/* Leaves out work that changes no result. The robot is one tree, so a search for separate islands
 * of constraints finds at most one, and only MuJoCo's renderer needs cameras and lights. */
static void trim(mjSpec *spec) {
    spec->option.disableflags |= mjDSBL_ISLAND;
    mjsElement *unused;
    while ((unused = mjs_firstElement(spec, mjOBJ_CAMERA)) ||
           (unused = mjs_firstElement(spec, mjOBJ_LIGHT)))
        if (mjs_delete(spec, unused) != 0) return;
}

static void ignore(const mjLogMessage *message) { (void)message; }

/* HalfCheetah's file has a deprecated attribute. Each rank would print that, and log it in the
 * working folder. The handler is the whole process's, so it is put back. */
static mjModel *compile_model(const char *xml) {
    mjfLogHandler before = mju_setLogHandler(ignore);
    char error[256];
    mjSpec *spec = mj_parseXMLString(xml, NULL, error, sizeof error);
    mjModel *model = NULL;
    if (spec) {
        trim(spec);
        model = mj_compile(spec, NULL);
        mj_deleteSpec(spec);
    }
    mju_setLogHandler(before);
    return model;
}

static void close_game(evo_setup *setup) {
    game *g = setup->data;
    mj_deleteModel(g->model);
    free(g);
}

static const char *open_game(evo_setup *setup) {
    if (mj_version() != mjVERSION_HEADER) return "it was built for another MuJoCo: run setup.sh";
    const task *usual = find_task(setup->settings[TASK].text);
    if (!usual)
        return "the task is one of Swimmer-v5, Hopper-v5, HalfCheetah-v5, Walker2d-v5, Ant-v5 "
               "and Humanoid-v5";
    task t = *usual;
    const char *refusal = apply_settings(setup->settings, &t);
    if (refusal) return refusal;

    game *g = setup->data = calloc(1, sizeof *g);
    if (!g) return "out of memory";
    g->task = t;
    mjModel *m = g->model = compile_model(t.model);
    if (!m || m->nu > MAX_CONTROLS) {
        close_game(setup);
        return "this MuJoCo cannot use Gymnasium's model file";
    }
    for (int i = 0; i < m->nu; i++) {
        const double *range = m->actuator_ctrlrange + 2 * i;
        const char *joint = mj_id2name(m, mjOBJ_JOINT, m->actuator_trnid[2 * i]);
        g->ranges[i] = (evo_range){joint, (float)range[0], (float)range[1]};
    }
    setup->layout =
        (evo_layout){.inputs = count_inputs(g), .controls = (int)m->nu, .ranges = g->ranges};
    return NULL;
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "mujoco",
    .state_size = sizeof(episode),
    .max_steps = 1000,
    .reset = reset_episode,
    .step = step_episode,
    .parameters = PARAMETERS,
    .open = open_game,
    .close = close_game,
    .release = release_episode,
    .draw = draw_episode,
    .frames_per_second = 60,
    .slow = true, /* one episode at a time keeps its mjData in the cache */
};
