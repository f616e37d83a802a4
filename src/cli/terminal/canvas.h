/* A scene as character cells of 2 x 4 dots each. */
#pragma once

#include "cli/views/scene.h"

typedef struct evo_cell {
    uint8_t dots; /* bit 2 * row + column */
    uint8_t role;
} evo_cell;

/* A zeroed canvas is an empty one. */
typedef struct evo_canvas {
    int columns, rows;
    float scale; /* dots in one unit of the scene */
    evo_cell *cells;
    size_t capacity;
} evo_canvas;

/* Makes the canvas as large as fits the room, in the scene's proportions, and paints all of the
 * scene but its text. */
evo_status evo_canvas_paint(evo_canvas *canvas, const evo_scene *scene, int most_columns,
                            int most_rows, bool sensors);
