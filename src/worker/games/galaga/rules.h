/* Galaga's state, and the parts of a frame that the game and a scenario have in common. */
#pragma once

#include <evocade/lane_game.h>

enum { WIDTH = 800, HEIGHT = 600, CENTRE = WIDTH / 2, MARGIN = 20 };
enum { SHIP_Y = 550, SHIP_SPEED = 5, DEADLY_DISTANCE = 15 };
enum { MUZZLE_Y = 540, SHOT_SPEED = 6, SHOT_REACH = 20, SHOT_FRAMES = MUZZLE_Y / SHOT_SPEED };
enum { USUAL_RELOAD = 8, LEAST_RELOAD = 3, MAX_SHOTS = SHOT_FRAMES / LEAST_RELOAD };
enum { HIT_REWARD = 10, DEATH_REWARD = -1000 };

/* An action is a move, plus FIRE; or SHIELD. */
enum { LEFT, RIGHT, STAY, FIRE, SHIELD = 2 * FIRE };

/* A bullet that has gone waits at y = GONE, and a shot at -GONE: too far off to touch anything. */
#define GONE 1e6F

typedef struct galaga_ship {
    vf x, direction, rewards;
    vi frames, hits, kills, turns, dead;
    vi reloading, shielded, charges; /* the first two count frames down to 0 */
} galaga_ship;

typedef struct galaga_formation {
    vf sweep, direction;
    vu enemies; /* see formation.h */
    vi wave;
    vrandom random;
} galaga_formation;

typedef struct galaga_shot {
    vf x, y;
} galaga_shot;

typedef struct galaga_bullet {
    vf x, y, vx, vy;
} galaga_bullet;

typedef struct galaga_state {
    galaga_ship ship;
    galaga_formation formation;
    galaga_shot shots[MAX_SHOTS]; /* the newest first */
    int bullet_slots;             /* no lane has a bullet in a later slot */
    galaga_bullet bullets[];
} galaga_state;

/* The most shots that can be in flight. */
LANE_INLINE int shot_slots(int reload) { return (SHOT_FRAMES + reload - 1) / reload; }

LANE_INLINE vi count_where(vmask mask) { return vi_select(mask, vi_of(1), vi_of(0)); }
LANE_INLINE vi count_down(vi frames) { return vi_max(frames - 1, vi_of(0)); }
LANE_INLINE vf squared_length(vf x, vf y) { return vf_fma(x, x, y * y); }
LANE_INLINE vmask is_free(const galaga_bullet *slot) { return vf_equal(slot->y, vf_of(GONE)); }

/* A ship at `x` with no shots or bullets in flight. */
static inline void clear_lane(galaga_state *state, int lane, float x) {
    vi *words = (vi *)&state->ship;
    for (size_t i = 0; i < sizeof state->ship / sizeof *words; i++) words[i][lane] = 0;
    state->ship.x[lane] = x;
    for (int i = 0; i < MAX_SHOTS; i++) state->shots[i].y[lane] = -GONE;
    for (int i = 0; i < state->bullet_slots; i++) state->bullets[i].y[lane] = GONE;
}

static inline void open_bullet_slots(galaga_state *state, int count) {
    while (state->bullet_slots < count)
        state->bullets[state->bullet_slots++] = (galaga_bullet){.y = vf_of(GONE), .vy = vf_of(1)};
}

/* Copies all but the formation, and only the slots that are in use. */
static inline void copy_ship_and_projectiles(galaga_state *to, unsigned lanes,
                                             const galaga_state *from, int lane, int reload) {
    copy_vectors(&to->ship, lanes, &from->ship, lane, sizeof to->ship / sizeof(vi));
    copy_vectors(to->shots, lanes, from->shots, lane, 2 * (size_t)shot_slots(reload));
    open_bullet_slots(to, from->bullet_slots);
    copy_vectors(to->bullets, lanes, from->bullets, lane, 4 * (size_t)from->bullet_slots);
    for (int i = from->bullet_slots; i < to->bullet_slots; i++)
        to->bullets[i].y = vf_select(vmask_of_bits(lanes), vf_of(GONE), to->bullets[i].y);
}

LANE_INLINE void move_ship(galaga_ship *ship, vi action) {
    vmask left = vi_equal(action, vi_of(LEFT)) | vi_equal(action, vi_of(LEFT + FIRE));
    vmask right = vi_equal(action, vi_of(RIGHT)) | vi_equal(action, vi_of(RIGHT + FIRE));
    vf direction = vf_select(left, vf_of(-1), vf_select(right, vf_of(1), vf_of(0)));
    ship->turns += count_where(vmask_not(vf_equal(direction, ship->direction)));
    ship->direction = direction;
    ship->x = vf_clamp(ship->x + SHIP_SPEED * direction, MARGIN, WIDTH - MARGIN);
}

/* Fires, if asked and able, and then moves the shots. */
LANE_INLINE void fire_gun(galaga_state *state, vi action, int reload) {
    galaga_ship *ship = &state->ship;
    vmask firing = vi_less(vi_of(STAY), action) & vi_less(action, vi_of(SHIELD)) &
                   vi_equal(ship->reloading, vi_of(0));
    ship->reloading = vi_select(firing, vi_of(reload - 1), count_down(ship->reloading));
    galaga_shot newer = {ship->x, vf_of(MUZZLE_Y)};
    for (int i = 0; i < shot_slots(reload); i++) {
        galaga_shot shot = state->shots[i];
        state->shots[i].x = vf_select(firing, newer.x, shot.x);
        state->shots[i].y = vf_select(firing, newer.y, shot.y) - SHOT_SPEED;
        newer = shot;
    }
}

/* Returns the distance from the ship to the nearest; at least GONE / 2 if there is none. */
LANE_INLINE vf move_bullets(galaga_state *state) {
    vf ship_x = state->ship.x, nearest = vf_of(GONE * GONE);
    int slots = state->bullet_slots;
    for (galaga_bullet *bullet = state->bullets; bullet < state->bullets + slots; bullet++) {
        vf x = bullet->x + bullet->vx, y = bullet->y + bullet->vy;
        vmask on_field = vf_at_most(vf_abs(x - CENTRE), vf_of(CENTRE)) &
                         vf_at_most(vf_abs(y - HEIGHT / 2.F), vf_of(HEIGHT / 2.F));
        bullet->x = x;
        bullet->y = y = vf_select(on_field, y, vf_of(GONE));
        nearest = vf_min(squared_length(x - ship_x, y - SHIP_Y), nearest);
    }
    while (slots > 0 && vmask_bits(is_free(&state->bullets[slots - 1])) == ALL_LANES) slots--;
    state->bullet_slots = slots;
    return vf_sqrt(nearest);
}

/* Sets the frame's reward, and returns the lanes whose episode is over. */
LANE_INLINE unsigned score_frame(evo_batch *batch, vf nearest, vi hits, int last_frame) {
    galaga_ship *ship = &((galaga_state *)batch->state)->ship;
    vmask dead = vf_less(nearest, vf_of(DEADLY_DISTANCE)) & vi_equal(ship->shielded, vi_of(0));
    vf near_miss_penalty =
        vf_select(vf_less(nearest, vf_of(GONE / 2)), 50 / (nearest + 1), vf_of(0));
    vf earned =
        HIT_REWARD * vf_from_vi(hits) + 1 - 0.01F * vf_abs(ship->x - CENTRE) - near_miss_penalty;
    vf reward = vf_select(dead, vf_of(DEATH_REWARD), earned);
    *(vf *)batch->reward = reward;
    ship->rewards += reward;
    ship->hits += vi_select(dead, vi_of(0), hits);
    ship->dead = count_where(dead);
    ship->frames += count_where(vmask_not(dead));
    return vmask_bits(dead | vi_equal(ship->frames, vi_of(last_frame)));
}

static inline void describe_actions(evo_game_spec *spec, bool with_shield) {
    static const char *const NAMES[] = {"left",           "right",         "stay",  "left and fire",
                                        "right and fire", "stay and fire", "shield"};
    spec->actions = SHIELD + with_shield;
    spec->action_names = NAMES;
    spec->idle_action = STAY;
    spec->controls = with_shield ? 0 : 2;
    spec->control[0] = (evo_control){.name = "move", .levels = 3};
    spec->control[1] = (evo_control){.name = "fire", .levels = 2};
    spec->objectives = 3;
    spec->objective_names[0] = "survival";
    spec->objective_names[1] = "kills";
    spec->objective_names[2] = "smoothness";
    spec->can_win = true;
}

static inline void report_outcome(const galaga_ship *ship, int lane, int last_frame,
                                  evo_outcome *outcome) {
    int played = ship->frames[lane] + ship->dead[lane];
    outcome->score = ship->frames[lane] + (double)HIT_REWARD * ship->hits[lane];
    outcome->objectives[0] = (float)ship->frames[lane];
    outcome->objectives[1] = (float)ship->kills[lane];
    /* A share and not a count, or the smoothest pilot would be the one that dies first. */
    outcome->objectives[2] = 1 - (float)ship->turns[lane] / (float)EVO_MAX(played, 1);
    if (ship->frames[lane] == last_frame) outcome->flags = EVO_WON | EVO_TRUNCATED;
}
