/* What every view agrees on: the colour of each role, and the outline of an arrow. */
#pragma once

#include "cli/views/extent.h"
#include "worker/rollout/stepper.h"

enum { EVO_ROLES = EVO_SENSOR + 1, EVO_ARROW_POINTS = 4 };

#define EVO_BACKDROP "#0d1220"
extern const char *const EVO_ROLE_COLOURS[EVO_ROLES];

typedef struct evo_point {
    float x, y;
} evo_point;

void evo_arrow_outline(evo_shape arrow, evo_point points[EVO_ARROW_POINTS]);

/* Whether a view can draw it, within `far` of (0, 0). EVO_CHARACTERS are only part of a label. */
bool evo_shape_is_sound(evo_shape shape, float far);

/* The stepper's scene, less any shape that a user's game got wrong and with its text cleaned: views
 * can trust the rest. A view keeps one `extent` for all its frames, and places the shapes by it. */
evo_status evo_checked_scene(const evo_stepper *stepper, evo_extent *extent, evo_scene *scene);

/* The game's own rate, or a default. */
static inline int evo_steps_a_second(const evo_model *model) {
    return model->game->frames_per_second ? model->game->frames_per_second : 30;
}
