/* The exact optimum of a scenario whose enemies are out of reach, by dynamic programming over the
 * ship's place in each frame; and random scenarios to try it on. */
#pragma once

#include "common/maths.h"
#include "worker/planner/scenario.h"

enum { PLACES = 153 }; /* 20, 25 ... 780 */

/* NAN if the ship dies there. Frames count from 1. */
static inline double reward_at(const evo_scenario *scenario, int frame, double x) {
    double nearest = INFINITY;
    for (int i = 0; i < scenario->bullet_count; i++) {
        const evo_scenario_bullet *bullet = &scenario->bullets[i];
        bool on_field = true;
        for (int n = 0; n < 2; n++) { /* it flies straight, so the first and last frames tell */
            double t = n ? frame : 1, bx = bullet->x + t * bullet->vx,
                   by = bullet->y + t * bullet->vy;
            on_field = on_field && bx >= 0 && bx <= 800 && by >= 0 && by <= 600;
        }
        double dx = bullet->x + frame * bullet->vx - x, dy = bullet->y + frame * bullet->vy - 550;
        if (on_field) nearest = fmin(nearest, sqrt(dx * dx + dy * dy));
    }
    return nearest < 15 ? NAN : 1 - 50 / (nearest + 1) - 0.01 * fabs(x - 400);
}

/* For a ship that starts on a multiple of 5. Minus infinity if no plan survives. */
static inline double exact_optimum(const evo_scenario *scenario) {
    double best[PLACES], next[PLACES], optimum = -INFINITY;
    for (int i = 0; i < PLACES; i++) best[i] = 20 + 5 * i == scenario->ship_x ? 0 : -INFINITY;
    for (int frame = 1; frame <= scenario->horizon; frame++) {
        for (int i = 0; i < PLACES; i++) {
            double before =
                fmax(best[i], fmax(best[EVO_MAX(i - 1, 0)], best[EVO_MIN(i + 1, PLACES - 1)]));
            double reward = isinf(before) ? NAN : reward_at(scenario, frame, 20 + 5 * i);
            next[i] = isnan(reward) ? -INFINITY : before + reward;
        }
        memcpy(best, next, sizeof best);
    }
    for (int i = 0; i < PLACES; i++) optimum = fmax(optimum, best[i]);
    return optimum;
}

/* Eight to sixteen bullets within `reach` of the ship, each slanting by up to 0.7 radians. */
static inline evo_status draw_scenario(evo_random *random, double reach, cJSON **json) {
    cJSON *bullets, *bullet;
    double ship_x = 100 + 5 * evo_below(random, 121), sine, cosine;
    EVO_TRY(evo_json_new_object(json));
    EVO_TRY(evo_json_add_number(*json, "ship_x", ship_x));
    EVO_TRY(evo_json_add_array(*json, "bullets", &bullets));
    for (uint32_t count = 8 + evo_below(random, 9); count > 0; count--) {
        EVO_TRY(evo_json_add_object(bullets, NULL, &bullet));
        EVO_TRY(evo_json_add_number(bullet, "x", ship_x + reach * (2 * evo_uniform(random) - 1)));
        EVO_TRY(evo_json_add_number(bullet, "y", 530 - (reach - 20) * evo_uniform(random)));
        evo_sincos(0.7 * (2 * evo_uniform(random) - 1), &sine, &cosine);
        EVO_TRY(evo_json_add_number(bullet, "vx", 4 * sine));
        EVO_TRY(evo_json_add_number(bullet, "vy", 4 * cosine));
    }
    return EVO_OK;
}
