/* What a game looks like at one moment. Every view is made from this list of shapes. */
#pragma once

typedef enum evo_figure {
    EVO_CIRCLE, /* centre (x, y), radius a */
    EVO_BOX,    /* top left corner (x, y), width a, height b */
    EVO_LINE,   /* from (x, y) to (a, b) */
    EVO_ARROW,  /* a ship: centre (x, y), radius a, pointing at b radians; 0 is along x */
    /* evo_draw_text adds the next two. A view of your own skips any figure that it does not know.
     */
    EVO_LABEL,      /* a line of text at (x, y), of size a, with the evo_align b */
    EVO_CHARACTERS, /* the next 12 bytes of the label before it: see evo_read_text */
} evo_figure;

/* Which part of a text is at its x. */
typedef enum evo_align { EVO_ALIGN_LEFT, EVO_ALIGN_CENTRE, EVO_ALIGN_RIGHT } evo_align;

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

enum { EVO_MAX_SHAPES = 4096, EVO_MAX_LABEL = 60 /* bytes */ };

/* y grows downward. Later shapes cover earlier ones, and text covers them all. Set the width and
 * height: without them, the program's views fit the shapes, and evo_env_draw refuses. */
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

/* Adds one line of UTF-8, cut to EVO_MAX_LABEL bytes. `y` is the middle of the line and `size` its
 * height, in the scene's units; a terminal has only its own size. Control characters and invalid
 * bytes show as '?'. It takes one shape and another for each 12 bytes, or is left out whole. */
static inline void evo_draw_text(evo_scene *scene, evo_role role, float x, float y, float size,
                                 evo_align align, const char *text) {
    int length = 0;
    while (text && length < EVO_MAX_LABEL && text[length]) length++;
    while (length && (text[length] & 0xC0) == 0x80) length--; /* not within a character */
    if (!length || scene->count + 1 + (length + 11) / 12 > EVO_MAX_SHAPES) return;
    evo_draw(scene, EVO_LABEL, role, x, y, size, (float)align);
    for (int first = 0; first < length; first += 12) {
        /* A float holds three bytes exactly, as a whole number with the first byte lowest. */
        long n[4] = {0, 0, 0, 0};
        for (int i = 0; i < 12 && first + i < length; i++)
            n[i / 3] |= (long)(unsigned char)text[first + i] << i % 3 * 8;
        evo_draw(scene, EVO_CHARACTERS, role, (float)n[0], (float)n[1], (float)n[2], (float)n[3]);
    }
}

/* For a view: the text of the EVO_LABEL at `label`, in a list of shapes that stops before `end`.
 * The bytes are as the game gave them, so check them before they are shown. */
static inline void evo_read_text(const evo_shape *label, const evo_shape *end,
                                 char text[EVO_MAX_LABEL + 1]) {
    int length = 0;
    for (const evo_shape *s = label + 1;
         s < end && s->figure == EVO_CHARACTERS && length < EVO_MAX_LABEL; s++) {
        const float n[4] = {s->x, s->y, s->a, s->b};
        for (int i = 0; i < 12; i++) {
            long bytes = n[i / 3] >= 0 && n[i / 3] < 16777216.F ? (long)n[i / 3] : 0;
            text[length++] = (char)(bytes >> i % 3 * 8 & 0xFF);
        }
    }
    text[length] = 0;
}
