#include "cli/views/extent.h"

#include "cli/views/scene.h"

#include <math.h>

#define FARTHEST 1e15F    /* a shape beyond this is a game's mistake, and would hide the rest */
#define LETTER_WIDTH 0.6F /* of a text's size, in a monospaced font */
#define THINNEST 0.1F     /* of the other side, for shapes that are all in one line */

static evo_extent bounds_of(const evo_shape *shape, const evo_shape *end) {
    evo_shape s = *shape;
    if (s.figure == EVO_BOX) return (evo_extent){s.x, s.y, s.x + s.a, s.y + s.b};
    if (s.figure == EVO_LINE)
        return (evo_extent){fminf(s.x, s.a), fminf(s.y, s.b), fmaxf(s.x, s.a), fmaxf(s.y, s.b)};
    if (s.figure == EVO_LABEL) {
        char text[EVO_MAX_LABEL + 1];
        evo_read_text(shape, end, text);
        float width = LETTER_WIDTH * s.a * (float)strlen(text), left = s.x - width * s.b / 2;
        return (evo_extent){left, s.y - s.a / 2, left + width, s.y + s.a / 2};
    }
    float reach = s.figure == EVO_ARROW ? 1.3F * s.a : s.a;
    return (evo_extent){s.x - reach, s.y - reach, s.x + reach, s.y + reach};
}

void evo_extent_fit(evo_extent *extent, evo_scene *scene) {
    bool needs_width = scene->width == 0, needs_height = scene->height == 0;
    if (!needs_width && !needs_height) return;
    const evo_shape *end = scene->shapes + scene->count;
    for (const evo_shape *shape = scene->shapes; shape < end; shape++) {
        if (!evo_shape_is_sound(*shape, FARTHEST)) continue;
        evo_extent bounds = bounds_of(shape, end);
        if (needs_width) {
            extent->left = fminf(extent->left, bounds.left);
            extent->right = fmaxf(extent->right, bounds.right);
        }
        if (needs_height) {
            extent->top = fminf(extent->top, bounds.top);
            extent->bottom = fmaxf(extent->bottom, bounds.bottom);
        }
    }
    float width = needs_width ? extent->right - extent->left : scene->width,
          height = needs_height ? extent->bottom - extent->top : scene->height;
    if (needs_width) scene->width = fmaxf(width, THINNEST * height);
    if (needs_height) scene->height = fmaxf(height, THINNEST * width);
}

void evo_extent_place(const evo_extent *extent, evo_shape *shapes, size_t count) {
    for (evo_shape *s = shapes; s < shapes + count; s++) {
        if (s->figure == EVO_CHARACTERS) continue;
        s->x -= extent->left;
        s->y -= extent->top;
        if (s->figure != EVO_LINE) continue;
        s->a -= extent->left;
        s->b -= extent->top;
    }
}
