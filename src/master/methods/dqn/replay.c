#include "master/methods/dqn/replay.h"

#include "common/network.h"

#include <math.h>

evo_status evo_replay_reserve(evo_replay *replay, size_t more) {
    size_t count = EVO_MIN(replay->added + more, replay->capacity);
    return EVO_RESERVE(replay->frames, replay->allocated, count * evo_frame_size(replay->inputs));
}

static evo_status make_room(evo_replay *replay, size_t more) {
    EVO_TRY(evo_replay_reserve(replay, more));
    replay->count = (uint32_t)EVO_MIN(replay->added + more, replay->capacity);
    return EVO_OK;
}

evo_status evo_replay_add(evo_replay *replay, const void *frames, size_t count) {
    EVO_TRY(make_room(replay, count));
    size_t size = evo_frame_size(replay->inputs);
    for (size_t done = 0; done < count;) {
        uint32_t head = evo_replay_head(replay);
        size_t part = EVO_MIN(count - done, replay->capacity - head);
        memcpy(evo_replay_at(replay, head), (const char *)frames + done * size, part * size);
        done += part;
        replay->added += part;
    }
    return EVO_OK;
}

void evo_replay_free(evo_replay *replay) { free(replay->frames); }

#define SAVED(name) "method/replay/" name

static const uint32_t BITS_OF_ONE = 0x3f800000;

static uint32_t bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* The saved form. Bit i of a row of `ones` tells whether input i is 1, and a row of `values` has
 * the inputs that are listed in `varied`. */
typedef struct packed {
    size_t varied_count, bytes;
    uint32_t *varied;
    int32_t *actions;
    float *rewards, *values;
    uint8_t *ones;
} packed;

static evo_status list_varied(const evo_replay *replay, packed *p, evo_state *state) {
    EVO_AUTO_FREE uint32_t *marks = NULL;
    EVO_TRY(EVO_NEW(marks, replay->inputs));
    int inputs = replay->inputs;
    for (uint32_t slot = 0; slot < replay->count; slot++) {
        const float *observation = evo_replay_at(replay, slot)->observation;
        for (int i = 0; i < inputs; i++)
            marks[i] |= bits_of(observation[i]) == BITS_OF_ONE ? 0 : bits_of(observation[i]);
    }
    for (int i = 0; i < inputs; i++)
        if (marks[i]) marks[p->varied_count++] = i;
    EVO_TRY(evo_state_add(state, SAVED("varied_inputs"), EVO_U32, p->varied_count, 1, &p->varied));
    memcpy(p->varied, marks, p->varied_count * sizeof *marks);
    return EVO_OK;
}

static uint8_t ones_among(const float *observation, int count) {
    unsigned ones = 0;
    for (int i = 0; i < count; i++) ones |= (unsigned)(bits_of(observation[i]) == BITS_OF_ONE) << i;
    return (uint8_t)ones;
}

evo_status evo_replay_save(const evo_replay *replay, evo_state *state) {
    size_t count = replay->count;
    int inputs = replay->inputs;
    packed p = {.bytes = (inputs + 7) / 8};
    EVO_TRY(list_varied(replay, &p, state));
    EVO_TRY(evo_state_put(state, SAVED("added"), EVO_U64, 1, 1, &replay->added));
    EVO_TRY(evo_state_add(state, SAVED("actions"), EVO_I32, count, 1, &p.actions));
    EVO_TRY(evo_state_add(state, SAVED("rewards"), EVO_F32, count, 1, &p.rewards));
    EVO_TRY(evo_state_add(state, SAVED("ones"), EVO_U8, count, p.bytes, &p.ones));
    EVO_TRY(evo_state_add(state, SAVED("values"), EVO_F32, count * p.varied_count, 1, &p.values));
    for (uint32_t slot = 0; slot < count; slot++) {
        const evo_frame *frame = evo_replay_at(replay, slot);
        p.actions[slot] = frame->action;
        p.rewards[slot] = frame->reward;
        for (int i = 0; i < inputs; i += 8)
            *p.ones++ = ones_among(frame->observation + i, EVO_MIN(8, inputs - i));
        for (size_t i = 0; i < p.varied_count; i++) *p.values++ = frame->observation[p.varied[i]];
    }
    return EVO_OK;
}

static evo_status refuse(const char *why) {
    return evo_fail(EVO_BAD_INPUT, "the saved replay memory %s", why);
}

static evo_status view(const evo_state *state, const char *name, evo_type type, size_t rows,
                       size_t columns, void *data) {
    size_t found;
    EVO_TRY(evo_state_view(state, name, type, &found, columns, data));
    return found == rows ? EVO_OK : refuse("has arrays of the wrong length");
}

static evo_status unpack(evo_replay *replay, packed p, int actions) {
    for (size_t i = 0; i < p.varied_count; i++)
        if (p.varied[i] >= (uint32_t)replay->inputs) return refuse("names an unknown input");
    for (uint32_t slot = 0; slot < replay->count; slot++, p.ones += p.bytes) {
        evo_frame *frame = evo_replay_at(replay, slot);
        frame->action = p.actions[slot];
        frame->reward = p.rewards[slot];
        for (int i = 0; i < replay->inputs; i++)
            frame->observation[i] = (float)(p.ones[i / 8] >> i % 8 & 1);
        bool sound = frame->action >= EVO_FRAME_CUT && frame->action < actions &&
                     fabsf(frame->reward) <= EVO_MAX_VALUE;
        for (size_t i = 0; i < p.varied_count; i++, p.values++) {
            frame->observation[p.varied[i]] = *p.values;
            sound &= fabsf(*p.values) <= EVO_MAX_VALUE;
        }
        if (!sound) return refuse("has a value that is out of range");
    }
    return EVO_OK;
}

/* Every episode has a step, and the last one is closed: sampling relies on both. */
static evo_status check_episodes(const evo_replay *replay) {
    bool closed = false;
    for (uint64_t n = replay->added - replay->count; n < replay->added; n++) {
        bool closes = evo_replay_at(replay, n % replay->capacity)->action < 0;
        if (closes && (closed || n == 0)) return refuse("has an episode without a step");
        closed = closes;
    }
    return closed || !replay->count ? EVO_OK : refuse("has an episode without an end");
}

evo_status evo_replay_load(evo_replay *replay, const evo_state *state, int actions) {
    EVO_TRY(evo_state_get(state, SAVED("added"), EVO_U64, 1, 1, &replay->added));
    if (replay->added > INT64_MAX) return refuse("counts too many frames");
    size_t count = EVO_MIN(replay->added, replay->capacity);
    packed p = {.bytes = (replay->inputs + 7) / 8};
    EVO_TRY(evo_state_view(state, SAVED("varied_inputs"), EVO_U32, &p.varied_count, 1, &p.varied));
    EVO_TRY(view(state, SAVED("actions"), EVO_I32, count, 1, &p.actions));
    EVO_TRY(view(state, SAVED("rewards"), EVO_F32, count, 1, &p.rewards));
    EVO_TRY(view(state, SAVED("ones"), EVO_U8, count, p.bytes, &p.ones));
    EVO_TRY(view(state, SAVED("values"), EVO_F32, count * p.varied_count, 1, &p.values));
    EVO_TRY(make_room(replay, 0));
    EVO_TRY(unpack(replay, p, actions));
    return check_episodes(replay);
}
