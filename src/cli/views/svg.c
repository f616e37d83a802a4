/* A film as an SVG. Each element stands for the nth shape of one figure and role in every frame,
 * and only those of its attributes that change are animated. */
#include "cli/format.h"
#include "cli/views/film.h"

#include <math.h>
#include <stdio.h>

enum { SIZE = 800 /* units along the longer side */, CAPTION = 44, TEXT_SIZE = 96 };

typedef struct element {
    const char *tag, *attributes[4];
} element;

static const element ELEMENTS[] = {
    [EVO_CIRCLE] = {"circle", {"cx", "cy", "r"}},
    [EVO_BOX] = {"rect", {"x", "y", "width", "height"}},
    [EVO_LINE] = {"line", {"x1", "y1", "x2", "y2"}},
    [EVO_ARROW] = {"polygon", {"points"}},
};

typedef struct reel {
    const evo_film *film;
    evo_bytes *svg;
    float scale;
    double slots, seconds;     /* the last frame stays for a while, as if it were several */
    const evo_shape **track;   /* [frame]: what one element shows; NULL for nothing */
    char (*values)[TEXT_SIZE]; /* [frame]: one of its attributes */
} reel;

static void print_value(const reel *r, const evo_shape *shape, evo_figure figure, int attribute,
                        char *text) {
    evo_shape s = shape ? *shape : (evo_shape){0};
    evo_point p[EVO_ARROW_POINTS];
    if (figure != EVO_ARROW) {
        const float numbers[] = {s.x, s.y, s.a, s.b};
        snprintf(text, TEXT_SIZE, "%ld", lroundf(numbers[attribute] * r->scale));
        return;
    }
    evo_arrow_outline(s, p);
    for (int i = 0, used = 0; i < EVO_ARROW_POINTS; i++)
        used += snprintf(text + used, TEXT_SIZE - used, "%s%ld,%ld", i ? " " : "",
                         lroundf(p[i].x * r->scale), lroundf(p[i].y * r->scale));
}

static bool changes_at(const reel *r, size_t frame) {
    return frame == 0 || strcmp(r->values[frame], r->values[frame - 1]) != 0;
}

/* A value for every slot, or if that is longer, only the changes with their times. */
static evo_status animate(const reel *r, const char *attribute, size_t changes) {
    size_t count = r->film->count, length = strlen(r->values[count / 2]) + 1;
    bool timed = (double)(changes * (length + 7)) < r->slots * (double)length;
    EVO_TRY(evo_bytes_print(r->svg,
                            "<animate attributeName=\"%s\" calcMode=\"discrete\" dur=\"%.2fs\" "
                            "repeatCount=\"indefinite\" values=\"",
                            attribute, r->seconds));
    for (size_t i = 0; i < (timed ? count : (size_t)r->slots); i++)
        if (!timed || changes_at(r, i))
            EVO_TRY(
                evo_bytes_print(r->svg, "%s%s", i ? ";" : "", r->values[EVO_MIN(i, count - 1)]));
    if (timed) EVO_TRY(evo_bytes_print(r->svg, "\" keyTimes=\"0"));
    for (size_t i = 1; timed && i < count; i++)
        if (changes_at(r, i)) EVO_TRY(evo_bytes_print(r->svg, ";%.5f", (double)i / r->slots));
    return evo_bytes_print(r->svg, "\"/>");
}

static evo_status add_element(const reel *r, evo_figure figure) {
    const element *kind = &ELEMENTS[figure];
    EVO_TRY(evo_bytes_print(r->svg, "<%s", kind->tag));
    for (int n = 0; n < 4 && kind->attributes[n]; n++) {
        print_value(r, r->track[0], figure, n, r->values[0]);
        EVO_TRY(evo_bytes_print(r->svg, " %s=\"%s\"", kind->attributes[n], r->values[0]));
    }
    EVO_TRY(evo_bytes_print(r->svg, ">"));
    for (int n = 0; n < 4 && kind->attributes[n]; n++) {
        size_t changes = 0;
        for (size_t i = 0; i < r->film->count; i++) {
            print_value(r, r->track[i], figure, n, r->values[i]);
            changes += changes_at(r, i);
        }
        if (changes > 1) EVO_TRY(animate(r, kind->attributes[n], changes));
    }
    return evo_bytes_print(r->svg, "</%s>\n", kind->tag);
}

/* Moves each frame's track on to its next such shape. False if no frame has one. */
static bool advance_track(const reel *r, evo_figure figure, evo_role role, bool starting) {
    bool any = false;
    for (size_t i = 0; i < r->film->count; i++) {
        const evo_shape *first = r->film->shapes + r->film->frames[i].first,
                        *end = first + r->film->frames[i].count;
        const evo_shape *shape = starting ? first : r->track[i] ? r->track[i] + 1 : end;
        while (shape < end && (shape->figure != figure || shape->role != role)) shape++;
        r->track[i] = shape < end ? shape : NULL;
        any |= shape < end;
    }
    return any;
}

static evo_status add_group(const reel *r, evo_figure figure, evo_role role) {
    const char *colour = EVO_ROLE_COLOURS[role];
    if (!advance_track(r, figure, role, true)) return EVO_OK;
    if (figure == EVO_LINE || figure == EVO_CIRCLE)
        EVO_TRY(evo_bytes_print(
            r->svg, "<g fill=\"%s\" fill-opacity=\".35\" stroke=\"%s\" stroke-width=\"%d\">\n",
            colour, colour, role == EVO_SENSOR ? 2 : 3));
    else
        EVO_TRY(evo_bytes_print(r->svg, "<g fill=\"%s\">\n", colour));
    do EVO_TRY(add_element(r, figure));
    while (advance_track(r, figure, role, false));
    return evo_bytes_print(r->svg, "</g>\n");
}

/* Text cannot be animated, so each reading is an element that shows in its turn. */
static evo_status add_scores(const reel *r) {
    size_t last = r->film->count - 1, every = (size_t)ceil(evo_film_frames_a_second(r->film) / 2);
    EVO_TRY(evo_bytes_print(r->svg,
                            "<g fill=\"#dbe3f5\" font-family=\"sans-serif\" font-size=\"26\">\n"));
    for (size_t from = 0, to = 0; to <= last; from = to) {
        to = from == last ? last + 1 : EVO_MIN(from + every, last);
        EVO_TRY(evo_bytes_print(
            r->svg,
            "<text x=\"12\" y=\"-13\" visibility=\"%s\">score %s<animate "
            "attributeName=\"visibility\" values=\"hidden;visible;hidden\" "
            "keyTimes=\"0;%.5f;%.5f\" calcMode=\"discrete\" dur=\"%.2fs\" "
            "repeatCount=\"indefinite\"/></text>\n",
            from ? "hidden" : "visible", evo_pretty_score(r->film->frames[from].score).text,
            (double)from / r->slots, to > last ? 1 : (double)to / r->slots, r->seconds));
    }
    return evo_bytes_print(r->svg, "</g>\n");
}

evo_status evo_film_to_svg(const evo_film *film, bool sensors, evo_bytes *svg) {
    static const evo_role BOTTOM_UP[EVO_ROLES] = {EVO_SENSOR, EVO_SCENERY, EVO_HAZARD, EVO_ENEMY,
                                                  EVO_PLAYER, EVO_PRIZE,   EVO_SHOT};
    EVO_AUTO_FREE const evo_shape **track = NULL;
    EVO_AUTO_FREE char(*values)[TEXT_SIZE] = NULL;
    EVO_TRY(EVO_NEW(track, film->count));
    EVO_TRY(EVO_NEW(values, film->count));
    double rate = evo_film_frames_a_second(film), slots = (double)film->count + ceil(rate);
    reel r = {film,  svg,   SIZE / fmaxf(film->width, film->height), slots, slots / rate,
              track, values};
    long width = lroundf(film->width * r.scale), height = lroundf(film->height * r.scale);

    EVO_TRY(evo_bytes_print(svg,
                            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 -%d %ld %ld\">\n"
                            "<rect y=\"-%d\" width=\"100%%\" height=\"100%%\" fill=\"#1a2238\"/>\n"
                            "<svg width=\"%ld\" height=\"%ld\">\n<rect width=\"100%%\" "
                            "height=\"100%%\" fill=\"" EVO_BACKDROP "\"/>\n",
                            CAPTION, width, height + CAPTION, CAPTION, width, height));
    for (int n = !sensors; n < EVO_ROLES; n++)
        for (int figure = 0; figure <= EVO_ARROW; figure++)
            EVO_TRY(add_group(&r, figure, BOTTOM_UP[n]));
    EVO_TRY(evo_bytes_print(svg, "</svg>\n"));
    EVO_TRY(add_scores(&r));
    return evo_bytes_print(svg, "</svg>\n");
}
