/* Galaga's rules in plain double precision, written apart from the lanes that they check. */
#pragma once

#include "common/random.h"

#include <math.h>
#include <stdlib.h>

typedef struct reference_body {
    double x, y, vx, vy;
} reference_body;

typedef struct reference_galaga {
    int max_steps, reload, charges, shield_frames;
    double bullet_speed, fire_chance, fire_chance_rise, max_fire_chance, aimed_share;

    evo_random32 random;
    double x, score;
    int frames, kills, turns, direction, wave, next_shot, safe_until, full_charges;
    int hit_points[24];
    int shot_count, bullet_count;
    reference_body shots[64], bullets[1024];
    bool dead;
} reference_galaga;

static inline void reference_form_up(reference_galaga *game) {
    for (int i = 0; i < 24; i++) game->hit_points[i] = i < 8 ? 2 : 1;
}

/* During the frame that is being played. */
static inline reference_body reference_enemy(const reference_galaga *game, int i) {
    int sweep = 200 - abs((game->frames + 1 + 200) % 800 - 400), row = i / 8;
    return (reference_body){225 + 50 * (i % 8) + sweep, 80 + 50 * row, 0, 0};
}

static inline void reference_enemy_fire(reference_galaga *game) {
    double chance = game->fire_chance + game->fire_chance_rise * game->wave;
    if (evo_random32_uniform(&game->random) >= fmin(chance, game->max_fire_chance)) return;
    int living[24], count = 0;
    for (int i = 0; i < 24; i++)
        if (game->hit_points[i]) living[count++] = i;
    int pick = (int)((double)evo_random32_uniform(&game->random) * count);
    reference_body bullet = reference_enemy(game, living[pick]);
    bool aimed = evo_random32_uniform(&game->random) < game->aimed_share;
    double angle = aimed ? atan2(game->x - bullet.x, 550 - bullet.y) : 0;
    bullet.vx = game->bullet_speed * sin(angle);
    bullet.vy = game->bullet_speed * cos(angle);
    game->bullets[game->bullet_count++] = bullet;
}

static inline void reference_fly(reference_body *bodies, int *count) {
    int kept = 0;
    for (int i = 0; i < *count; i++) {
        reference_body body = bodies[i];
        body.x += body.vx;
        body.y += body.vy;
        if (body.x >= 0 && body.x <= 800 && body.y >= 0 && body.y <= 600) bodies[kept++] = body;
    }
    *count = kept;
}

static inline int reference_land_shots(reference_galaga *game) {
    int hits = 0;
    for (reference_body *shot = game->shots; shot < game->shots + game->shot_count; shot++)
        for (int i = 0; i < 24; i++) {
            reference_body enemy = reference_enemy(game, i);
            if (!game->hit_points[i] || hypot(shot->x - enemy.x, shot->y - enemy.y) >= 20) continue;
            hits++;
            game->kills += --game->hit_points[i] == 0;
            shot->y = -100;
        }
    if (game->kills == 24 * (game->wave + 1)) {
        game->wave++;
        reference_form_up(game);
    }
    return hits;
}

/* Returns the reward. */
static inline double reference_frame(reference_galaga *game, int action) {
    static const int DIRECTIONS[] = {-1, 1, 0, -1, 1, 0, 0};
    game->turns += DIRECTIONS[action] != game->direction;
    game->direction = DIRECTIONS[action];
    game->x = fmin(fmax(game->x + 5 * game->direction, 20), 780);
    if (action == 6 && game->charges > 0 && game->frames >= game->safe_until) {
        game->charges--;
        game->safe_until = game->frames + game->shield_frames;
    }
    if (action >= 3 && action <= 5 && game->frames >= game->next_shot) {
        game->shots[game->shot_count++] = (reference_body){game->x, 540, 0, -6};
        game->next_shot = game->frames + game->reload;
    }
    reference_enemy_fire(game);
    reference_fly(game->shots, &game->shot_count);
    reference_fly(game->bullets, &game->bullet_count);

    double nearest = INFINITY;
    for (int i = 0; i < game->bullet_count; i++)
        nearest = fmin(nearest, hypot(game->bullets[i].x - game->x, game->bullets[i].y - 550));
    int hits = reference_land_shots(game);
    game->dead = nearest < 15 && game->frames >= game->safe_until;
    double reward = 10 * hits + 1 - 50 / (nearest + 1) - 0.01 * fabs(game->x - 400);
    if (game->dead) reward = -1000;
    game->frames += !game->dead;
    game->score += game->dead ? 0 : 1 + 10 * hits;
    return reward;
}
