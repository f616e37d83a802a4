/* A flat picture that follows the torso: from the side, or from above for the swimmer. */
#include "game.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 480, HEIGHT = 300, FLOOR = 270 };

typedef struct camera {
    int up;         /* the world's axis that points up the picture */
    double x, y;    /* the place in the world that is drawn at (WIDTH / 2, FLOOR) */
    double a_metre; /* in the scene's units */
} camera;

typedef struct point {
    float x, y;
} point;

/* The point at `along` on the axis of a geom. */
static point project(const camera *c, const mjData *d, int geom, double along) {
    const double *centre = d->geom_xpos + 3 * geom, *rotation = d->geom_xmat + 9 * geom;
    double x = centre[0] + along * rotation[2];
    double y = centre[c->up] + along * rotation[3 * c->up + 2];
    return (point){(float)(WIDTH / 2.0 + (x - c->x) * c->a_metre),
                   (float)(FLOOR - (y - c->y) * c->a_metre)};
}

/* The marks, one a metre, show the speed of a body that stays in the middle. */
static void draw_floor(const camera *c, bool from_above, evo_scene *scene) {
    if (!from_above) evo_draw(scene, EVO_LINE, EVO_SCENERY, 0, FLOOR, WIDTH, FLOOR);
    double left = c->x - WIDTH / 2.0 / c->a_metre;
    for (int mark = 0; mark < WIDTH / c->a_metre; mark++) {
        float x = (float)((ceil(left) - left + mark) * c->a_metre);
        if (x <= WIDTH)
            evo_draw(scene, EVO_LINE, EVO_SCENERY, x, from_above ? 0 : FLOOR, x, HEIGHT);
    }
}

/* A circle at each end, and the two lines that touch both. */
static void draw_capsule(point a, point b, float radius, evo_scene *scene) {
    evo_draw(scene, EVO_CIRCLE, EVO_PLAYER, a.x, a.y, radius, 0);
    float length = hypotf(b.x - a.x, b.y - a.y);
    if (length == 0) return;
    evo_draw(scene, EVO_CIRCLE, EVO_PLAYER, b.x, b.y, radius, 0);
    float dx = (a.y - b.y) / length * radius, dy = (b.x - a.x) / length * radius;
    evo_draw(scene, EVO_LINE, EVO_PLAYER, a.x + dx, a.y + dy, b.x + dx, b.y + dy);
    evo_draw(scene, EVO_LINE, EVO_PLAYER, a.x - dx, a.y - dy, b.x - dx, b.y - dy);
}

void draw_episode(const evo_setup *setup, const void *state, evo_scene *scene) {
    const game *g = setup->data;
    const mjModel *m = g->model;
    const episode *e = state;
    const mjData *d = e->data;
    scene->width = WIDTH;
    scene->height = HEIGHT;
    if (!d) return;

    const double *centre = d->subtree_com + 3; /* of the torso and all that hangs on it */
    camera c = {.up = 2, .x = centre[0], .a_metre = 125};
    if (g->task.seen_from_above) {
        c = (camera){.up = 1, .x = centre[0], .a_metre = 80};
        c.y = centre[1] - (FLOOR - HEIGHT / 2.0) / c.a_metre;
    }
    draw_floor(&c, g->task.seen_from_above, scene);
    for (int geom = 0; geom < m->ngeom; geom++) {
        int type = m->geom_type[geom];
        if (type != mjGEOM_CAPSULE && type != mjGEOM_SPHERE) continue;
        const double *size = m->geom_size + 3 * geom; /* the radius, then half the length */
        double half = type == mjGEOM_CAPSULE ? size[1] : 0;
        draw_capsule(project(&c, d, geom, -half), project(&c, d, geom, half),
                     (float)(size[0] * c.a_metre), scene);
    }
    char text[EVO_MAX_LABEL];
    snprintf(text, sizeof text, "%.1f m", e->x);
    evo_draw_text(scene, EVO_SCENERY, WIDTH - 8, 14, 14, EVO_ALIGN_RIGHT, text);
}
