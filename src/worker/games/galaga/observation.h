/* What a network sees of Galaga. It all follows from the present positions and velocities: no
 * frame is played ahead, and no action is tried. */
#pragma once

#include "galaga.h"

enum { STRIPS = 6, STRIP_WIDTH = 20, STRIP_REACH = 25, SIGHT = 160 };
enum { BANDS = 5, CELLS = 13 };

#define BASIC_NAMES                                                                                \
    "off centre", "target", "threat 50 left", "threat 30 left", "threat 10 left",                  \
        "threat 10 right", "threat 30 right", "threat 50 right"
#define SIDE_NAMES(band, side)                                                                     \
    band " 1 " side, band " 2 " side, band " 3 " side, band " 4 " side, band " 5 " side,           \
        band " 6 " side
#define BAND_NAMES(band)                                                                           \
    band " 6 left", band " 5 left", band " 4 left", band " 3 left", band " 2 left",                \
        band " 1 left", band " middle", SIDE_NAMES(band, "right")
#define SHIELD_NAMES "shield", "charges"

static void galaga_describe_inputs(evo_model *model) {
    static const char *const FEW[] = {BASIC_NAMES, SHIELD_NAMES};
    static const char *const MANY[] = {BASIC_NAMES,        BAND_NAMES("level"), BAND_NAMES("low"),
                                       BAND_NAMES("near"), BAND_NAMES("far"),   BAND_NAMES("high"),
                                       SHIELD_NAMES};
    const galaga_settings *settings = model->settings;
    bool wide = settings->observation == WIDE;
    model->spec.inputs = 2 + STRIPS + (wide ? BANDS * CELLS : 0) + 2 * settings->shield;
    model->spec.input_names = wide ? MANY : FEW;
}

/* How far to the right the nearest spot is from which a shot meets a living column. */
LANE_INLINE vf target_offset(const galaga_state *state) {
    enum { FLIGHT = (MUZZLE_Y - TOP_Y - SPACING) / SHOT_SPEED };
    vf first = LEFT_X + sweep_after(&state->formation, vf_of(FLIGHT)) - state->ship.x;
    vf nearest = vf_of(WIDTH);
    for (int column = 0; column < COLUMNS; column++) {
        vmask living = any_bits(state->formation.enemies & 0x010101U << column);
        vf offset = first + (float)(SPACING * column);
        nearest = vf_select(living & vf_less(vf_abs(offset), vf_abs(nearest)), offset, nearest);
    }
    return nearest;
}

/* How far to the ship's right the bullet's line crosses the ship's row. */
LANE_INLINE vf crossing(const galaga_bullet *bullet, vf ship_x) {
    return vf_fma(bullet->vx / bullet->vy, SHIP_Y - bullet->y, bullet->x - ship_x);
}

/* A bullet threatens the strips of the ship's row that it points at, the more the lower it is. */
LANE_INLINE void sense_threats(const galaga_state *state, vf *input) {
    vf threat[STRIPS] = {0};
    for (int i = 0; i < state->bullet_slots; i++) {
        vf height = SHIP_Y - state->bullets[i].y;
        vf urgency = vf_clamp(1 - height * (1.F / SIGHT), 0, 1);
        urgency = vf_select(vf_less(vf_of(-DEADLY_DISTANCE), height), urgency, vf_of(0));
        vf offset = crossing(&state->bullets[i], state->ship.x);
        vf fade = urgency * (-1.F / STRIP_REACH);
#pragma GCC unroll 8
        for (int strip = 0; strip < STRIPS; strip++) {
            vf miss = vf_abs(offset - STRIP_WIDTH * ((float)strip - (STRIPS - 1) / 2.F));
            threat[strip] = vf_max(vf_fma(miss, fade, urgency), threat[strip]);
        }
    }
    memcpy(input, threat, sizeof threat);
}

/* A map of bullets by height and crossing, coarser further up. Each bullet is shared among the four
 * cells around it, so the map tells its place far more finely than a cell's size. */
LANE_INLINE void map_bullets(const galaga_state *state, vmask live, vf *input) {
    static const float HEIGHTS[BANDS + 2] = {-24, 0, 20, 46, 82, 130, 190};
    static const float CELL_WIDTHS[BANDS] = {10, 11, 14, 19, 26};
    for (int band = 0; band < BANDS; band++) {
        float below = HEIGHTS[band], middle = HEIGHTS[band + 1], above = HEIGHTS[band + 2];
        vf cells[CELLS] = {0};
        for (int i = 0; i < state->bullet_slots; i++) {
            vf height = SHIP_Y - state->bullets[i].y;
            vf share = vf_min((height - below) * (1 / (middle - below)),
                              (above - height) * (1 / (above - middle)));
            if (!vmask_bits(live & vf_less(vf_of(0), share))) continue;
            share = vf_max(share, vf_of(0));
            vf place = vf_fma(crossing(&state->bullets[i], state->ship.x),
                              vf_of(1 / CELL_WIDTHS[band]), vf_of((CELLS - 1) / 2.F));
#pragma GCC unroll 16
            for (int cell = 0; cell < CELLS; cell++)
                cells[cell] =
                    vf_fma(share, vf_max(1 - vf_abs(place - (float)cell), vf_of(0)), cells[cell]);
        }
        memcpy(input + band * CELLS, cells, sizeof cells);
    }
}

static void galaga_observe(evo_batch *batch) {
    const galaga_settings *settings = batch->model->settings;
    const galaga_state *state = batch->state;
    vf *input = (vf *)batch->observation;
    *input++ = (state->ship.x - CENTRE) * (1.F / CENTRE);
    *input++ = vf_clamp(target_offset(state) * (1.F / (2 * SPACING)), -1, 1);
    sense_threats(state, input);
    input += STRIPS;
    if (settings->observation == WIDE) {
        map_bullets(state, vmask_of_bits(batch->live), input);
        input += BANDS * CELLS;
    }
    if (!settings->shield) return;
    input[0] = vf_from_vi(state->ship.shielded) / (float)settings->shield_frames;
    input[1] = vf_from_vi(state->ship.charges) / (float)settings->shield_charges;
}
