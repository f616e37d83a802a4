/* The game that plays a scenario: Galaga's frame, with still enemies in the formation's place. */
#include "worker/planner/scenario.h"
#include "rules.h"

_Static_assert(FIRE == (int)EVO_GALAGA_FIRE && USUAL_RELOAD == (int)EVO_GALAGA_RELOAD,
               "scenario.h tells these rules to code that cannot include them");

/* Each enemy's hit points follow the bullets. */
static vi *hit_points_of(const evo_batch *batch) {
    const evo_scenario *scenario = batch->model->settings;
    galaga_state *state = batch->state;
    return (vi *)&state->bullets[scenario->bullet_count];
}

static bool within_range(const evo_scenario_enemy *enemy, int frames) {
    return enemy->y + SHOT_REACH > MUZZLE_Y - SHOT_SPEED * frames;
}

static evo_status scenario_open(evo_model *model) {
    const evo_scenario *scenario = model->settings;
    model->state_size = sizeof(galaga_state) + scenario->bullet_count * sizeof(galaga_bullet) +
                        scenario->enemy_count * sizeof(vi);
    describe_actions(&model->spec, false);
    model->spec.deterministic = true;

    /* With nothing to hit, firing is left out, or the search would be spent on plans that differ
     * only in their shots. */
    bool worth_firing = false;
    for (int i = 0; i < scenario->enemy_count; i++)
        worth_firing |= within_range(&scenario->enemies[i], scenario->horizon);
    if (worth_firing) return EVO_OK;
    model->spec.actions = FIRE;
    model->spec.controls = 1;
    return EVO_OK;
}

static void scenario_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    (void)episode;
    const evo_scenario *scenario = batch->model->settings;
    galaga_state *state = batch->state;
    clear_lane(state, lane, (float)scenario->ship_x);
    open_bullet_slots(state, scenario->bullet_count);
    for (int i = 0; i < scenario->bullet_count; i++) {
        state->bullets[i].x[lane] = (float)scenario->bullets[i].x;
        state->bullets[i].y[lane] = (float)scenario->bullets[i].y;
        state->bullets[i].vx[lane] = (float)scenario->bullets[i].vx;
        state->bullets[i].vy[lane] = (float)scenario->bullets[i].vy;
    }
    for (int i = 0; i < scenario->enemy_count; i++)
        hit_points_of(batch)[i][lane] = scenario->enemies[i].hit_points;
}

/* A shot that is within reach of several enemies hits the one that is listed first. */
LANE_INLINE vi land_shots(evo_batch *batch) {
    const evo_scenario *scenario = batch->model->settings;
    galaga_state *state = batch->state;
    vi *hit_points = hit_points_of(batch), hits = vi_of(0);
    int frames = vi_largest(state->ship.frames) + 1;
    for (int e = 0; e < scenario->enemy_count; e++) {
        const evo_scenario_enemy *enemy = &scenario->enemies[e];
        if (!within_range(enemy, frames)) continue;
        for (int i = shot_slots(USUAL_RELOAD) - 1; i >= 0; i--) {
            galaga_shot *shot = &state->shots[i];
            vf gap = squared_length(shot->x - (float)enemy->x, shot->y - (float)enemy->y);
            vmask hit = vf_less(gap, vf_of(SHOT_REACH * SHOT_REACH)) &
                        vf_at_most(vf_of(0), shot->y) & vi_less(vi_of(0), hit_points[e]);
            if (!vmask_bits(hit)) continue;
            shot->y = vf_select(hit, vf_of(-GONE), shot->y);
            hit_points[e] -= count_where(hit);
            hits += count_where(hit);
            state->ship.kills += count_where(hit & vi_equal(hit_points[e], vi_of(0)));
        }
    }
    return hits;
}

static unsigned scenario_step(evo_batch *batch) {
    const evo_scenario *scenario = batch->model->settings;
    galaga_state *state = batch->state;
    vi action = vi_from_vf(*(vf *)batch->action);
    move_ship(&state->ship, action);
    vi hits = vi_of(0);
    if (batch->model->spec.actions > FIRE) {
        fire_gun(state, action, USUAL_RELOAD);
        hits = land_shots(batch);
    }
    return score_frame(batch, move_bullets(state), hits, scenario->horizon) & batch->live;
}

static void scenario_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const evo_scenario *scenario = batch->model->settings;
    const galaga_state *state = batch->state;
    report_outcome(&state->ship, lane, scenario->horizon, outcome);
    outcome->score = state->ship.rewards[lane]; /* what a plan is judged by */
}

static void scenario_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    const evo_scenario *scenario = from->model->settings;
    copy_ship_and_projectiles(to->state, lanes, from->state, lane, USUAL_RELOAD);
    copy_vectors(hit_points_of(to), lanes, hit_points_of(from), lane, scenario->enemy_count);
}

const evo_game EVO_PER_ISA(evo_galaga_scenario) = {
    .name = "scenario",
    .settings_size = sizeof(evo_scenario),
    .open = scenario_open,
    .reset = scenario_reset,
    .step = scenario_step,
    .outcome = scenario_outcome,
    .copy = scenario_copy,
};
