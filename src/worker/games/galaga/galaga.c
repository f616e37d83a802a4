/* Galaga: a ship under a formation that sweeps from side to side and fires more with each wave. */
#include "draw.h"
#include "observation.h"

static const char *const OBSERVATIONS[] = {"basic", "wide", NULL};

static const evo_setting SETTINGS[] = {
    EVO_INT(galaga_settings, max_steps, 3000, 1, 1000000, "frames to survive for a win"),
    EVO_INT(galaga_settings, reload, USUAL_RELOAD, LEAST_RELOAD, 1000,
            "the fewest frames from one shot to the next"),
    EVO_REAL(galaga_settings, bullet_speed, 4, 1, 20,
             "pixels that an enemy's bullet flies a frame"),
    EVO_REAL(galaga_settings, fire_chance, 0.06, 0, 1,
             "the chance each frame that an enemy of the first wave fires"),
    EVO_REAL(galaga_settings, fire_chance_rise, 0.04, 0, 1, "what each wave adds to that chance"),
    EVO_REAL(galaga_settings, max_fire_chance, 0.3, 0, 1, "the most that the chance can be"),
    EVO_REAL(galaga_settings, aimed_share, 0.5, 0, 1,
             "the share of bullets that fly at the ship; the others fall straight down"),
    EVO_CHOICE(galaga_settings, observation, BASIC, OBSERVATIONS,
               "what a network sees: basic is 8 inputs, for evolution; wide adds a map of the "
               "bullets near the ship, for gradient learning"),
    EVO_BOOL(galaga_settings, shield, false, "adds an action that raises a shield against bullets"),
    EVO_INT(galaga_settings, shield_charges, 3, 1, 1000, "how often the shield can be raised"),
    EVO_INT(galaga_settings, shield_frames, 60, 1, 1000000, "frames that a raised shield lasts"),
    {0},
};

static evo_status galaga_open(evo_model *model) {
    enum { DIAGONAL = 1000 };
    const galaga_settings *settings = model->settings;
    /* At most one bullet is fired a frame, and none flies further than the field's diagonal. */
    size_t most_bullets = (size_t)(DIAGONAL / settings->bullet_speed) + 1;
    model->state_size = sizeof(galaga_state) + most_bullets * sizeof(galaga_bullet);
    describe_actions(&model->spec, settings->shield);
    galaga_describe_inputs(model);
    return EVO_OK;
}

static void galaga_reseed(evo_batch *batch, int lane, uint64_t key) {
    galaga_state *state = batch->state;
    vrandom_set(&state->formation.random, lane, evo_random32_of(key));
}

static void galaga_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    const galaga_settings *settings = batch->model->settings;
    galaga_state *state = batch->state;
    clear_lane(state, lane, CENTRE);
    state->ship.charges[lane] = settings->shield ? settings->shield_charges : 0;
    state->formation.sweep[lane] = 0;
    state->formation.direction[lane] = 1;
    state->formation.enemies[lane] = FULL_FORMATION;
    state->formation.wave[lane] = 0;
    galaga_reseed(batch, lane, episode->key);
}

LANE_INLINE void update_shield(galaga_ship *ship, vi action, int frames) {
    ship->shielded = count_down(ship->shielded);
    vmask raising = vi_equal(action, vi_of(SHIELD)) & vi_equal(ship->shielded, vi_of(0)) &
                    vi_less(vi_of(0), ship->charges);
    ship->shielded = vi_select(raising, vi_of(frames), ship->shielded);
    ship->charges -= count_where(raising);
}

LANE_INLINE void move_formation(galaga_formation *formation) {
    formation->sweep += formation->direction;
    vmask turning = vf_equal(vf_abs(formation->sweep), vf_of(SWEEP));
    formation->direction = vf_select(turning, -formation->direction, formation->direction);
}

/* The place of the living enemy that has `n` living ones before it. */
LANE_INLINE vi nth_living(vu enemies, vi n) {
    vi place = vi_of(0);
    for (int i = 0; i < ENEMIES - 1; i++) {
        n -= (vi)(enemies >> i & 1);
        place += count_where(vi_less(vi_of(-1), n));
    }
    return place;
}

LANE_INLINE void add_bullet(galaga_state *state, vmask adding, galaga_bullet bullet) {
    for (int i = 0; vmask_bits(adding); i++) {
        open_bullet_slots(state, i + 1);
        galaga_bullet *slot = &state->bullets[i];
        vmask here = adding & is_free(slot);
        if (!vmask_bits(here)) continue;
        slot->x = vf_select(here, bullet.x, slot->x);
        slot->y = vf_select(here, bullet.y, slot->y);
        slot->vx = vf_select(here, bullet.vx, slot->vx);
        slot->vy = vf_select(here, bullet.vy, slot->vy);
        adding ^= here;
    }
}

LANE_INLINE void fire_at_ship(galaga_state *state, const galaga_settings *settings, vmask live) {
    galaga_formation *formation = &state->formation;
    vf rise = (float)settings->fire_chance_rise * vf_from_vi(formation->wave);
    vf chance =
        vf_min((float)settings->fire_chance + rise, vf_of((float)settings->max_fire_chance));
    vmask firing = live & vf_less(vrandom_uniform(&formation->random, live), chance);
    if (!vmask_bits(firing)) return;

    vu living = (vu)(ENEMIES * (formation->wave + 1) - state->ship.kills);
    vu pick = (vrandom_bits(&formation->random, firing) >> 8) * living >> 24;
    vi place = nth_living(formation->enemies, (vi)pick);
    vf x = LEFT_X + SPACING * vf_from_vi(place % COLUMNS) + formation->sweep;
    vf y = TOP_Y + SPACING * vf_from_vi(place / COLUMNS);

    vf aim = vrandom_uniform(&formation->random, firing);
    vmask aimed = vf_less(aim, vf_of((float)settings->aimed_share));
    vf dx = vf_select(aimed, state->ship.x - x, vf_of(0)), dy = SHIP_Y - y;
    vf distance = vf_sqrt(squared_length(dx, dy)), speed = vf_of((float)settings->bullet_speed);
    add_bullet(state, firing, (galaga_bullet){x, y, dx / distance * speed, dy / distance * speed});
}

/* Returns how many hit. */
LANE_INLINE vi land_shots(galaga_state *state, int reload) {
    galaga_formation *formation = &state->formation;
    vi hits = vi_of(0);
    for (int i = shot_slots(reload) - 1; i >= 0; i--) {
        galaga_shot *shot = &state->shots[i];
        vf off_middle = vf_abs(shot->y - (TOP_Y + BOTTOM_Y) / 2.F);
        if (!vmask_bits(vf_less(off_middle, vf_of(SPACING + SHOT_REACH)))) continue;
        vu lost = strike(&formation->enemies, place_in_reach(formation->sweep, shot->x, shot->y));
        shot->y = vf_select(any_bits(lost), vf_of(-GONE), shot->y);
        hits += count_where(any_bits(lost));
        state->ship.kills += count_where(any_bits(lost << COLUMNS));
    }
    vmask holding = any_bits(formation->enemies);
    formation->enemies = vu_select(holding, formation->enemies, vu_of(FULL_FORMATION));
    formation->wave += count_where(vmask_not(holding));
    return hits;
}

static unsigned galaga_step(evo_batch *batch) {
    const galaga_settings *settings = batch->model->settings;
    galaga_state *state = batch->state;
    vi action = vi_from_vf(*(vf *)batch->action);
    move_ship(&state->ship, action);
    move_formation(&state->formation);
    if (settings->shield) update_shield(&state->ship, action, settings->shield_frames);
    fire_gun(state, action, settings->reload);
    fire_at_ship(state, settings, vmask_of_bits(batch->live));
    vf nearest = move_bullets(state);
    vi hits = land_shots(state, settings->reload);
    return score_frame(batch, nearest, hits, settings->max_steps) & batch->live;
}

static void galaga_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const galaga_settings *settings = batch->model->settings;
    const galaga_state *state = batch->state;
    report_outcome(&state->ship, lane, settings->max_steps, outcome);
}

static void galaga_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    const galaga_settings *settings = from->model->settings;
    const galaga_state *source = from->state;
    galaga_state *target = to->state;
    copy_ship_and_projectiles(target, lanes, source, lane, settings->reload);
    copy_vectors(&target->formation, lanes, &source->formation, lane,
                 sizeof(galaga_formation) / sizeof(vi));
}

/* The hits that the shots in flight will make. Each in turn is tried where it will be level with a
 * row, which misjudges only shots that graze or that race for one enemy. */
static void galaga_prospects(const evo_batch *batch, float *value) {
    const galaga_settings *settings = batch->model->settings;
    const galaga_state *state = batch->state;
    vf frames_left = vf_from_vi(settings->max_steps - state->ship.frames);
    vu enemies = state->formation.enemies;
    vi hits = vi_of(0);
    for (int i = shot_slots(settings->reload) - 1; i >= 0; i--) {
        galaga_shot shot = state->shots[i];
        for (int y = BOTTOM_Y; y >= TOP_Y; y -= SPACING) {
            vf frames = (shot.y - (float)y) * (1.F / SHOT_SPEED);
            vmask coming = vf_less(vf_of(0), frames) & vf_less(frames, frames_left);
            vf sweep = sweep_after(&state->formation, frames);
            vu place = place_in_reach(sweep, shot.x, vf_of((float)y));
            vmask hit = any_bits(strike(&enemies, vu_select(coming, place, vu_of(0))));
            shot.y = vf_select(hit, vf_of(-GONE), shot.y);
            hits += count_where(hit);
        }
        enemies = vu_select(any_bits(enemies), enemies, vu_of(FULL_FORMATION));
    }
    vf_store(value, vf_load(value) + HIT_REWARD * vf_from_vi(hits));
}

static int galaga_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    (void)lane;
    const galaga_settings *settings = batch->model->settings;
    if (settings->shield && keys & EVO_KEY_DOWN) return SHIELD;
    unsigned sideways = keys & (EVO_KEY_LEFT | EVO_KEY_RIGHT);
    int move = sideways == EVO_KEY_LEFT ? LEFT : sideways == EVO_KEY_RIGHT ? RIGHT : STAY;
    return keys & (EVO_KEY_FIRE | EVO_KEY_UP) ? move + FIRE : move;
}

const evo_game EVO_GAME(galaga) = {
    EVO_IN_LANES,
    .name = "galaga",
    .summary = "dodge the bullets of a sweeping formation and shoot it down, wave after wave",
    .settings = SETTINGS,
    .settings_size = sizeof(galaga_settings),
    .open = galaga_open,
    .reset = galaga_reset,
    .observe = galaga_observe,
    .step = galaga_step,
    .outcome = galaga_outcome,
    .copy = galaga_copy,
    .reseed = galaga_reseed,
    .prospects = galaga_prospects,
    .draw = galaga_draw,
    .action_for_keys = galaga_action_for_keys,
    .frames_per_second = 60,
    .new_score = "the frames survived, and 10 for each hit",
};
