/* What a network sees of Galaga. It all follows from the present positions and velocities: no
 * frame is played ahead, and no action is tried. */
#include "worker/games/galaga/galaga.h"

enum { STRIPS = 6, STRIP_WIDTH = 20, STRIP_REACH = 25, SIGHT = 160 };

static const char *const NAMES[] = {
    "off centre",     "target",          "threat 50 left",  "threat 30 left", "threat 10 left",
    "threat 10 right", "threat 30 right", "threat 50 right", "shield",         "charges",
};

void EVO_PER_ISA(evo_galaga_describe_inputs)(evo_model *model) {
    const galaga_settings *settings = model->settings;
    model->shape.inputs = 2 + STRIPS + 2 * settings->shield;
    model->shape.input_names = NAMES;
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

/* A bullet threatens the strips of the ship's row that it points at, the more the lower it is. */
LANE_INLINE void sense_threats(const galaga_state *state, vf *input) {
    vf threat[STRIPS] = {0};
    for (int i = 0; i < state->bullet_slots; i++) {
        const galaga_bullet *bullet = &state->bullets[i];
        vf height = SHIP_Y - bullet->y;
        vf urgency = vf_clamp(1 - height * (1.F / SIGHT), 0, 1);
        urgency = vf_select(vf_less(vf_of(-DEADLY_DISTANCE), height), urgency, vf_of(0));
        vf offset = vf_fma(bullet->vx / bullet->vy, height, bullet->x - state->ship.x);
        vf fade = urgency * (-1.F / STRIP_REACH);
        for (int strip = 0; strip < STRIPS; strip++) {
            vf miss = vf_abs(offset - STRIP_WIDTH * ((float)strip - (STRIPS - 1) / 2.F));
            threat[strip] = vf_max(vf_fma(miss, fade, urgency), threat[strip]);
        }
    }
    memcpy(input, threat, sizeof threat);
}

void EVO_PER_ISA(evo_galaga_observe)(evo_batch *batch) {
    const galaga_settings *settings = batch->model->settings;
    const galaga_state *state = batch->state;
    vf *input = (vf *)batch->observation;
    *input++ = (state->ship.x - CENTRE) * (1.F / CENTRE);
    *input++ = vf_clamp(target_offset(state) * (1.F / (2 * SPACING)), -1, 1);
    sense_threats(state, input);
    if (!settings->shield) return;
    input[STRIPS] = vf_from_vi(state->ship.shielded) / (float)settings->shield_frames;
    input[STRIPS + 1] = vf_from_vi(state->ship.charges) / (float)settings->shield_charges;
}
