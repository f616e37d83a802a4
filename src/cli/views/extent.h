/* A size for a game that sets none: all that it has drawn so far, and the point (0, 0). */
#pragma once

#include <evocade/scene.h>

#include <stddef.h>

/* Zeroed at first. It only grows, so that the picture does not jump from frame to frame. */
typedef struct evo_extent {
    float left, top, right, bottom;
} evo_extent;

/* Sets the scene's width or height if that is 0 and there are shapes to take it from. */
void evo_extent_fit(evo_extent *extent, evo_scene *scene);
/* Moves shapes so that the extent's top left corner is at (0, 0). */
void evo_extent_place(const evo_extent *extent, evo_shape *shapes, size_t count);
