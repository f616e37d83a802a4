/* A recording as an SVG. Each element stands for the nth shape of one figure and role in every
 * frame, and only those of its attributes that change are animated. */
#include "cli/format.h"
#include "cli/views/recording.h"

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
    [EVO_LABEL] = {"svg", {"x", "y"}}, /* it moves, and holds each text that it ever shows */
};

typedef struct animation {
    const evo_recording *recording;
    evo_bytes *svg;
    float scale;
    double slots, seconds;     /* the last frame stays for a while, as if it were several */
    const evo_shape **track;   /* [frame]: what one element shows; NULL for nothing */
    char (*values)[TEXT_SIZE]; /* [frame]: one of its attributes */
} animation;

static void print_value(const animation *a, const evo_shape *shape, evo_figure figure,
                        int attribute, char *text) {
    evo_shape s = shape ? *shape : (evo_shape){0};
    evo_point p[EVO_ARROW_POINTS];
    if (figure != EVO_ARROW) {
        const float numbers[] = {s.x, s.y, s.a, s.b};
        snprintf(text, TEXT_SIZE, "%ld", lroundf(numbers[attribute] * a->scale));
        return;
    }
    evo_arrow_outline(s, p);
    for (int i = 0, used = 0; i < EVO_ARROW_POINTS; i++)
        used += snprintf(text + used, TEXT_SIZE - used, "%s%ld,%ld", i ? " " : "",
                         lroundf(p[i].x * a->scale), lroundf(p[i].y * a->scale));
}

static bool changes_at(const animation *a, size_t frame) {
    return frame == 0 || strcmp(a->values[frame], a->values[frame - 1]) != 0;
}

/* A value for every slot, or if that is longer, only the changes with their times. */
static evo_status animate(const animation *a, const char *attribute, size_t changes) {
    size_t count = a->recording->count, length = strlen(a->values[count / 2]) + 1;
    bool timed = (double)(changes * (length + 7)) < a->slots * (double)length;
    EVO_TRY(evo_bytes_print(a->svg,
                            "<animate attributeName=\"%s\" calcMode=\"discrete\" dur=\"%.2fs\" "
                            "repeatCount=\"indefinite\" values=\"",
                            attribute, a->seconds));
    for (size_t i = 0; i < (timed ? count : (size_t)a->slots); i++)
        if (!timed || changes_at(a, i))
            EVO_TRY(
                evo_bytes_print(a->svg, "%s%s", i ? ";" : "", a->values[EVO_MIN(i, count - 1)]));
    if (timed) EVO_TRY(evo_bytes_print(a->svg, "\" keyTimes=\"0"));
    for (size_t i = 1; timed && i < count; i++)
        if (changes_at(a, i)) EVO_TRY(evo_bytes_print(a->svg, ";%.5f", (double)i / a->slots));
    return evo_bytes_print(a->svg, "\"/>");
}

/* Text cannot be animated, so each one is an element that shows from frame `from` until `to`.
 * This finishes an open <text> tag. */
static evo_status add_text(const animation *a, const char *text, size_t from, size_t to) {
    EVO_TRY(evo_bytes_print(a->svg, " visibility=\"%s\">", from ? "hidden" : "visible"));
    for (const char *c = text; *c; c++)
        EVO_TRY(strchr("<>&", *c) ? evo_bytes_print(a->svg, "&#%d;", *c)
                                  : evo_bytes_append(a->svg, c, 1));
    return evo_bytes_print(a->svg,
                           "<animate attributeName=\"visibility\" values=\"hidden;visible;hidden\" "
                           "keyTimes=\"0;%.5f;%.5f\" calcMode=\"discrete\" dur=\"%.2fs\" "
                           "repeatCount=\"indefinite\"/></text>\n",
                           (double)from / a->slots,
                           to == a->recording->count ? 1 : (double)to / a->slots, a->seconds);
}

static bool same_label(const animation *a, size_t frame, size_t other) {
    const evo_shape *s = a->track[frame], *t = a->track[other];
    return s && t && s->a == t->a && s->b == t->b &&
           strcmp(a->values[frame], a->values[other]) == 0;
}

static evo_status add_label_texts(const animation *a) {
    static const char *const ANCHORS[] = {"start", "middle", "end"};
    _Static_assert((int)TEXT_SIZE > (int)EVO_MAX_LABEL, "a value holds a label's text");
    const evo_recording *r = a->recording;
    for (size_t i = 0; i < r->count; i++)
        if (a->track[i])
            evo_read_text(a->track[i], r->shapes + r->frames[i].first + r->frames[i].count,
                          a->values[i]);
    for (size_t from = 0, to = 1; from < r->count; from = to++) {
        const evo_shape *label = a->track[from];
        if (!label) continue;
        while (to < r->count && same_label(a, from, to)) to++;
        EVO_TRY(evo_bytes_print(
            a->svg, "<text y=\".35em\" font-size=\"%ld\" text-anchor=\"%s\" xml:space=\"preserve\"",
            EVO_MAX(lroundf(label->a * a->scale), 1), ANCHORS[(int)label->b]));
        EVO_TRY(add_text(a, a->values[from], from, to));
    }
    return EVO_OK;
}

static evo_status add_element(const animation *a, evo_figure figure) {
    const element *kind = &ELEMENTS[figure];
    EVO_TRY(evo_bytes_print(a->svg, "<%s", kind->tag));
    for (int n = 0; n < 4 && kind->attributes[n]; n++) {
        print_value(a, a->track[0], figure, n, a->values[0]);
        EVO_TRY(evo_bytes_print(a->svg, " %s=\"%s\"", kind->attributes[n], a->values[0]));
    }
    EVO_TRY(evo_bytes_print(a->svg, "%s>", figure == EVO_LABEL ? " overflow=\"visible\"" : ""));
    for (int n = 0; n < 4 && kind->attributes[n]; n++) {
        size_t changes = 0;
        for (size_t i = 0; i < a->recording->count; i++) {
            print_value(a, a->track[i], figure, n, a->values[i]);
            changes += changes_at(a, i);
        }
        if (changes > 1) EVO_TRY(animate(a, kind->attributes[n], changes));
    }
    if (figure == EVO_LABEL) EVO_TRY(add_label_texts(a));
    return evo_bytes_print(a->svg, "</%s>\n", kind->tag);
}

/* Moves each frame's track on to its next such shape. False if no frame has one. */
static bool advance_track(const animation *a, evo_figure figure, evo_role role, bool starting) {
    bool any = false;
    for (size_t i = 0; i < a->recording->count; i++) {
        const evo_shape *first = a->recording->shapes + a->recording->frames[i].first,
                        *end = first + a->recording->frames[i].count;
        const evo_shape *shape = starting ? first : a->track[i] ? a->track[i] + 1 : end;
        while (shape < end && (shape->figure != figure || shape->role != role)) shape++;
        a->track[i] = shape < end ? shape : NULL;
        any |= shape < end;
    }
    return any;
}

static evo_status add_group(const animation *a, evo_figure figure, evo_role role) {
    const char *colour = EVO_ROLE_COLOURS[role];
    if (!advance_track(a, figure, role, true)) return EVO_OK;
    if (figure == EVO_LINE || figure == EVO_CIRCLE)
        EVO_TRY(evo_bytes_print(
            a->svg, "<g fill=\"%s\" fill-opacity=\".35\" stroke=\"%s\" stroke-width=\"%d\">\n",
            colour, colour, role == EVO_SENSOR ? 2 : 3));
    else
        EVO_TRY(evo_bytes_print(a->svg, "<g fill=\"%s\"%s>\n", colour,
                                figure == EVO_LABEL ? " font-family=\"monospace\"" : ""));
    do EVO_TRY(add_element(a, figure));
    while (advance_track(a, figure, role, false));
    return evo_bytes_print(a->svg, "</g>\n");
}

static evo_status add_scores(const animation *a) {
    size_t last = a->recording->count - 1,
           every = (size_t)ceil(evo_recording_frames_a_second(a->recording) / 2);
    EVO_TRY(evo_bytes_print(a->svg,
                            "<g fill=\"#dbe3f5\" font-family=\"sans-serif\" font-size=\"26\">\n"));
    for (size_t from = 0, to = 0; to <= last; from = to) {
        to = from == last ? last + 1 : EVO_MIN(from + every, last);
        char text[TEXT_SIZE];
        snprintf(text, sizeof text, "score %s",
                 evo_pretty_score(a->recording->frames[from].score).text);
        EVO_TRY(evo_bytes_print(a->svg, "<text x=\"12\" y=\"-13\""));
        EVO_TRY(add_text(a, text, from, to));
    }
    return evo_bytes_print(a->svg, "</g>\n");
}

evo_status evo_recording_to_svg(const evo_recording *recording, bool sensors, evo_bytes *svg) {
    static const evo_role BOTTOM_UP[EVO_ROLES] = {EVO_SENSOR, EVO_SCENERY, EVO_HAZARD, EVO_ENEMY,
                                                  EVO_PLAYER, EVO_PRIZE,   EVO_SHOT};
    EVO_AUTO_FREE const evo_shape **track = NULL;
    EVO_AUTO_FREE char(*values)[TEXT_SIZE] = NULL;
    EVO_TRY(EVO_NEW(track, recording->count));
    EVO_TRY(EVO_NEW(values, recording->count));
    double rate = evo_recording_frames_a_second(recording),
           slots = (double)recording->count + ceil(rate);
    animation a = {recording, svg,          SIZE / fmaxf(recording->width, recording->height),
                   slots,     slots / rate, track,
                   values};
    long width = lroundf(recording->width * a.scale), height = lroundf(recording->height * a.scale);

    EVO_TRY(evo_bytes_print(svg,
                            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 -%d %ld %ld\">\n"
                            "<rect y=\"-%d\" width=\"100%%\" height=\"100%%\" fill=\"#1a2238\"/>\n"
                            "<svg width=\"%ld\" height=\"%ld\">\n<rect width=\"100%%\" "
                            "height=\"100%%\" fill=\"" EVO_BACKDROP "\"/>\n",
                            CAPTION, width, height + CAPTION, CAPTION, width, height));
    for (int n = !sensors; n < EVO_ROLES; n++)
        for (int figure = 0; figure <= EVO_ARROW; figure++)
            EVO_TRY(add_group(&a, figure, BOTTOM_UP[n]));
    for (int n = !sensors; n < EVO_ROLES; n++) EVO_TRY(add_group(&a, EVO_LABEL, BOTTOM_UP[n]));
    EVO_TRY(evo_bytes_print(svg, "</svg>\n"));
    EVO_TRY(add_scores(&a));
    return evo_bytes_print(svg, "</svg>\n");
}
