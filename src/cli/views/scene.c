#include "cli/views/scene.h"

#include "cli/views/text.h"

#include <math.h>

const char *const EVO_ROLE_COLOURS[EVO_ROLES] = {
    [EVO_SCENERY] = "#5b6785", [EVO_PLAYER] = "#4fe0b0", [EVO_HAZARD] = "#ff7a6b",
    [EVO_ENEMY] = "#c39bff",   [EVO_PRIZE] = "#ffd166",  [EVO_SHOT] = "#f2f6ff",
    [EVO_SENSOR] = "#35598f",
};

void evo_arrow_outline(evo_shape arrow, evo_point points[EVO_ARROW_POINTS]) {
    static const evo_point DART[EVO_ARROW_POINTS] = {
        {1.2F, 0}, {-0.9F, 0.9F}, {-0.4F, 0}, {-0.9F, -0.9F}};
    float c = arrow.a * cosf(arrow.b), s = arrow.a * sinf(arrow.b);
    for (int i = 0; i < EVO_ARROW_POINTS; i++)
        points[i] = (evo_point){arrow.x + DART[i].x * c - DART[i].y * s,
                                arrow.y + DART[i].x * s + DART[i].y * c};
}

bool evo_shape_is_sound(evo_shape s, float far) {
    if ((unsigned)s.role >= EVO_ROLES ||
        !(fabsf(s.x) < far && fabsf(s.y) < far && fabsf(s.a) < far))
        return false;
    switch (s.figure) {
    case EVO_CIRCLE: return s.a >= 0 && fabsf(s.b) < far + 4;
    case EVO_BOX: return s.a >= 0 && s.b >= 0 && s.b < far;
    case EVO_LINE: return fabsf(s.b) < far;
    case EVO_ARROW: return s.a >= 0 && isfinite(s.b);
    case EVO_LABEL:
        return s.a > 0 &&
               (s.b == EVO_ALIGN_LEFT || s.b == EVO_ALIGN_CENTRE || s.b == EVO_ALIGN_RIGHT);
    default: return false;
    }
}

evo_status evo_checked_scene(const evo_stepper *stepper, evo_extent *extent, evo_scene *scene) {
    EVO_TRY(evo_draw_lane_unchecked(&stepper->batch, 0, scene));
    scene->count = EVO_MIN(EVO_MAX(scene->count, 0), EVO_MAX_SHAPES);
    evo_extent_fit(extent, scene);
    EVO_TRY(evo_check_scene_size(&stepper->batch, scene));

    /* The scene is drawn again in place. No text grows, so nothing unread is overwritten. */
    float far = 16 * fmaxf(scene->width, scene->height);
    const evo_shape *end = scene->shapes + scene->count;
    scene->count = 0;
    for (const evo_shape *shape = scene->shapes; shape < end; shape++) {
        evo_shape s = *shape;
        if (!evo_shape_is_sound(s, far)) continue;
        if (s.figure == EVO_ARROW) s.b = remainderf(s.b, 6.2831853F);
        if (s.figure != EVO_LABEL) {
            scene->shapes[scene->count++] = s;
            continue;
        }
        char text[EVO_MAX_LABEL + 1];
        evo_read_text(shape, end, text);
        evo_clean_text(text);
        evo_draw_text(scene, s.role, s.x, s.y, s.a, (evo_align)s.b, text);
    }
    return EVO_OK;
}
