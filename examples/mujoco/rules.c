/* An episode: its start, its observations and its rewards. */
#include "game.h"

#include <math.h>

/* Numbers in a body's inertia, and in a velocity or a force with its turning part. */
enum { INERTIA = 10, SPATIAL = 6 };

static double clip(double x, double limit) {
    if (limit == 0) return x;
    return x < -limit ? -limit : x > limit ? limit : x;
}

static float *append(float *out, const double *values, mjtSize count, double limit) {
    for (mjtSize i = 0; i < count; i++) *out++ = (float)clip(values[i], limit);
    return out;
}

int count_inputs(const game *g) {
    const task *t = &g->task;
    const mjModel *m = g->model;
    int each_body = INERTIA * t->include_cinert + SPATIAL * (t->include_cvel + t->include_cfrc_ext);
    return (int)(m->nq - t->hidden_positions + m->nv + each_body * (m->nbody - 1) +
                 t->include_qfrc_actuator * (m->nv - SPATIAL));
}

/* Body 0 is the world, and no motor drives the torso's free joint, so both are left out. */
static void observe(const game *g, const mjData *d, float *out) {
    const task *t = &g->task;
    const mjModel *m = g->model;
    const mjtSize bodies = m->nbody - 1;
    out = append(out, d->qpos + t->hidden_positions, m->nq - t->hidden_positions, 0);
    out = append(out, d->qvel, m->nv, t->max_velocity);
    if (t->include_cinert) out = append(out, d->cinert + INERTIA, INERTIA * bodies, 0);
    if (t->include_cvel) out = append(out, d->cvel + SPATIAL, SPATIAL * bodies, 0);
    if (t->include_qfrc_actuator) out = append(out, d->qfrc_actuator + SPATIAL, m->nv - SPATIAL, 0);
    if (t->include_cfrc_ext) append(out, d->cfrc_ext + SPATIAL, SPATIAL * bodies, t->max_force);
}

/* After mj_step the bodies' places lag a little behind qpos. Gymnasium reads them so too. */
static double distance(const game *g, const mjData *d) {
    const mjModel *m = g->model;
    if (g->task.progress == FIRST_JOINT) return d->qpos[0];
    if (g->task.progress == TORSO) return d->xpos[3];
    double moment = 0, mass = 0;
    for (int body = 0; body < m->nbody; body++) {
        moment += m->body_mass[body] * d->xipos[3 * body];
        mass += m->body_mass[body];
    }
    return moment / mass;
}

/* MuJoCo prints and logs only the first warning of each kind, so counts that start at 1 keep it
 * quiet. A log handler would be global, and take over that of any other user in the process. */
static void mute_warnings(mjData *d) {
    for (int kind = 0; kind < mjNWARNING; kind++) d->warning[kind].number = 1;
}

/* A count may fall as well as rise: MuJoCo resets a simulation that has diverged. */
static bool has_warned(const mjData *d) {
    for (int kind = 0; kind < mjNWARNING; kind++)
        if (d->warning[kind].number != 1) return true;
    return false;
}

static double uniform(uint64_t *seed) { return 2 * evo_roll(seed) - 1; }

/* The Box-Muller transform. */
static double normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(1 - evo_roll(seed)));
    return radius * cos(2 * mjPI * evo_roll(seed));
}

void reset_episode(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    const game *g = setup->data;
    const task *t = &g->task;
    const mjModel *m = g->model;
    episode *e = state;
    if (!e->data) e->data = mj_makeData(m);
    mjData *d = e->data;
    if (!d) {
        turn->error = "no memory for MuJoCo's data";
        return;
    }
    mj_resetData(m, d); /* the solver's warm start too, or the last episode would sway this one */
    mute_warnings(d);
    for (int i = 0; i < m->nq; i++) d->qpos[i] += t->reset_noise_scale * uniform(&seed);
    for (int i = 0; i < m->nv; i++)
        d->qvel[i] +=
            t->reset_noise_scale * (t->normal_velocities ? normal(&seed) : uniform(&seed));
    mj_forward(m, d);
    e->x = distance(g, d);
    observe(g, d, turn->observation);
}

/* Returns false if the simulation became unstable. */
static bool simulate(const game *g, mjData *d, const float *action) {
    for (int i = 0; i < g->model->nu; i++) d->ctrl[i] = action[i];
    for (int i = 0; i < g->task.frame_skip; i++) {
        mj_step(g->model, d);
        if (has_warned(d)) return false;
    }
    /* This fills cfrc_ext, and has no effect on the motion. */
    if (g->task.include_cfrc_ext || g->task.contact_cost_weight != 0)
        mj_rnePostConstraint(g->model, d);
    return true;
}

static double sum_of_squares(const double *values, mjtSize count, double limit) {
    double sum = 0;
    for (mjtSize i = 0; i < count; i++) sum += clip(values[i], limit) * clip(values[i], limit);
    return sum;
}

static double costs(const game *g, const mjData *d) {
    const task *t = &g->task;
    double control = t->ctrl_cost_weight * sum_of_squares(d->ctrl, g->model->nu, 0);
    if (t->contact_cost_weight == 0) return control;
    double forces = sum_of_squares(d->cfrc_ext, SPATIAL * g->model->nbody, t->max_force);
    return control + clip(t->contact_cost_weight * forces, t->max_contact_cost);
}

void step_episode(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    const game *g = setup->data;
    const task *t = &g->task;
    episode *e = state;
    mjData *d = e->data;
    bool stable = simulate(g, d, action);
    observe(g, d, turn->observation);
    if (!stable) {
        turn->reward = NAN; /* which makes it a failed episode */
        turn->terminated = true;
        return;
    }
    double x = distance(g, d), speed = (x - e->x) / (g->model->opt.timestep * t->frame_skip);
    e->x = x;
    bool healthy = !t->is_healthy || t->is_healthy(d->qpos, d->qvel);
    turn->reward =
        (float)(t->forward_reward_weight * speed + healthy * t->healthy_reward - costs(g, d));
    turn->terminated = !healthy && t->terminate_when_unhealthy;
}

void release_episode(const evo_setup *setup, void *state) {
    (void)setup;
    episode *e = state;
    mj_deleteData(e->data);
    e->data = NULL;
}
