#include "cli/views/scene.h"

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

evo_status evo_checked_scene(const evo_stepper *stepper, evo_scene *scene) {
    EVO_TRY(evo_stepper_draw(stepper, scene));
    if (!isfinite(scene->width + scene->height))
        return evo_fail(EVO_BAD_INPUT, "the game's scene has no finite size");
    float far = 16 * fmaxf(scene->width, scene->height);
    int kept = 0;
    for (int i = 0; i < EVO_MIN(scene->count, EVO_MAX_SHAPES); i++) {
        evo_shape s = scene->shapes[i];
        if (s.figure == EVO_ARROW) s.b = remainderf(s.b, 6.2831853F);
        bool sound = (unsigned)s.figure <= EVO_ARROW && (unsigned)s.role < EVO_ROLES &&
                     fabsf(s.x) < far && fabsf(s.y) < far && fabsf(s.a) < far &&
                     fabsf(s.b) < far + 4 && (s.figure == EVO_LINE || s.a >= 0) &&
                     (s.figure != EVO_BOX || s.b >= 0);
        if (sound) scene->shapes[kept++] = s;
    }
    scene->count = kept;
    return EVO_OK;
}
