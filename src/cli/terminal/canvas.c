#include "cli/terminal/canvas.h"

#include <math.h>

enum { SMALLEST_ARROW = 3 /* dots of radius, below which no direction shows */, LARGEST_DISC = 3 };

typedef struct pen {
    evo_canvas *canvas;
    evo_role role;
} pen;

/* A cell has one colour, so a sensor's dots make way for anything else. */
static void dot(pen p, int x, int y) {
    if (x < 0 || y < 0 || x >= 2 * p.canvas->columns || y >= 4 * p.canvas->rows) return;
    evo_cell *cell = &p.canvas->cells[y / 4 * p.canvas->columns + x / 2];
    if (cell->dots && (cell->role == EVO_SENSOR) != (p.role == EVO_SENSOR)) {
        if (p.role == EVO_SENSOR) return;
        cell->dots = 0;
    }
    cell->dots |= 1 << (y % 4 * 2 + x % 2);
    cell->role = p.role;
}

static void line(pen p, evo_point from, evo_point to) {
    float dx = to.x - from.x, dy = to.y - from.y,
          length = fmaxf(ceilf(fmaxf(fabsf(dx), fabsf(dy))), 1);
    for (int i = 0; i <= (int)length; i += p.role == EVO_SENSOR ? 3 : 1)
        dot(p, (int)floorf(from.x + dx * (float)i / length),
            (int)floorf(from.y + dy * (float)i / length));
}

static bool covers(evo_shape s, const evo_point *outline, float x, float y) {
    if (s.figure == EVO_BOX) return x >= s.x && x < s.x + s.a && y >= s.y && y < s.y + s.b;
    if (s.figure == EVO_CIRCLE) {
        float distance = hypotf(x - s.x, y - s.y);
        return distance <= s.a + 0.2F && (s.a <= LARGEST_DISC || distance > s.a - 1.1F);
    }
    bool inside = false;
    for (int i = 0; i < EVO_ARROW_POINTS; i++) {
        evo_point a = outline[i], b = outline[(i + 1) % EVO_ARROW_POINTS];
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    }
    return inside;
}

/* However small the shape, it gets a dot. */
static void fill(pen p, evo_shape s) {
    evo_point outline[EVO_ARROW_POINTS] = {0}, centre = {s.x, s.y},
              reach = {1.3F * s.a + 1, 1.3F * s.a + 1};
    if (s.figure == EVO_BOX) {
        reach = (evo_point){s.a / 2, s.b / 2};
        centre = (evo_point){s.x + reach.x, s.y + reach.y};
        s = (evo_shape){
            s.figure,      s.role,       fminf(s.x, centre.x - 0.5F), fminf(s.y, centre.y - 0.5F),
            fmaxf(s.a, 1), fmaxf(s.b, 1)};
    }
    if (s.figure == EVO_ARROW) evo_arrow_outline(s, outline);
    int right = EVO_MIN((int)(centre.x + reach.x) + 1, 2 * p.canvas->columns),
        bottom = EVO_MIN((int)(centre.y + reach.y) + 1, 4 * p.canvas->rows);
    for (int y = EVO_MAX((int)(centre.y - reach.y) - 1, 0); y <= bottom; y++)
        for (int x = EVO_MAX((int)(centre.x - reach.x) - 1, 0); x <= right; x++)
            if (covers(s, outline, (float)x + 0.5F, (float)y + 0.5F)) dot(p, x, y);
    if (s.figure != EVO_CIRCLE || s.a <= LARGEST_DISC)
        dot(p, (int)floorf(centre.x), (int)floorf(centre.y));
}

evo_status evo_canvas_paint(evo_canvas *canvas, const evo_scene *scene, int most_columns,
                            int most_rows, bool sensors) {
    /* A little short of the room, so that a line along the far edge still shows. */
    float scale = fminf((2 * (float)most_columns - 0.5F) / scene->width,
                        (4 * (float)most_rows - 0.5F) / scene->height);
    canvas->scale = scale;
    canvas->columns = (int)(scene->width * scale) / 2 + 1;
    canvas->rows = (int)(scene->height * scale) / 4 + 1;
    size_t count = (size_t)canvas->columns * canvas->rows;
    EVO_TRY(EVO_RESERVE(canvas->cells, canvas->capacity, count));
    memset(canvas->cells, 0, count * sizeof(evo_cell));

    for (int i = 0; i < scene->count; i++) {
        evo_shape s = scene->shapes[i];
        pen p = {canvas, s.role};
        if (s.figure > EVO_ARROW || (s.role == EVO_SENSOR && !sensors)) continue;
        s = (evo_shape){s.figure,    s.role,      s.x * scale,
                        s.y * scale, s.a * scale, s.figure == EVO_ARROW ? s.b : s.b * scale};
        if (s.figure == EVO_ARROW && s.role == EVO_PLAYER) s.a = fmaxf(s.a, SMALLEST_ARROW);
        if (s.figure == EVO_LINE)
            line(p, (evo_point){s.x, s.y}, (evo_point){s.a, s.b});
        else
            fill(p, s);
    }
    return EVO_OK;
}
