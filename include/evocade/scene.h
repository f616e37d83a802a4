/* What a game looks like at one moment. Every view is made from this list of shapes. */
#pragma once

typedef enum evo_figure {
    EVO_CIRCLE, /* centre (x, y), radius a */
    EVO_BOX,    /* top left corner (x, y), width a, height b */
    EVO_LINE,   /* from (x, y) to (a, b) */
    EVO_ARROW,  /* a ship: centre (x, y), radius a, pointing at b radians; 0 is along x */
} evo_figure;

/* What a shape is to the player. Each view has its own colour for each. */
typedef enum evo_role {
    EVO_SCENERY,
    EVO_PLAYER,
    EVO_HAZARD,
    EVO_ENEMY,
    EVO_PRIZE,
    EVO_SHOT,
    EVO_SENSOR, /* what the agent perceives; a view may hide it */
} evo_role;

typedef struct evo_shape {
    evo_figure figure;
    evo_role role;
    float x, y, a, b;
} evo_shape;

enum { EVO_MAX_SHAPES = 4096 };

/* y grows downward. Later shapes cover earlier ones. */
typedef struct evo_scene {
    float width, height;
    int count;
    evo_shape shapes[EVO_MAX_SHAPES];
} evo_scene;

/* Shapes past the limit are left out. */
static inline void evo_draw(evo_scene *scene, evo_figure figure, evo_role role, float x, float y,
                            float a, float b) {
    evo_shape shape = {figure, role, x, y, a, b};
    if (scene->count < EVO_MAX_SHAPES) scene->shapes[scene->count++] = shape;
}
