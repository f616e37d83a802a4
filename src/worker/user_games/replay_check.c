#include "worker/user_games/replay_check.h"

#include "common/choices.h"
#include "common/clock.h"
#include "common/signals.h"
#include "worker/rollout/stepper.h"
#include "worker/user_games/bounds_check.h"
#include "worker/user_games/loader.h"
#include "worker/user_games/watchdog.h"

#include <math.h>

/* What a game keeps between episodes may show in only half of them, as with Box2D. So a pass may go
 * on for a while whatever the budget, unless even the game's quickest step is slow. */
#define FREE_SECONDS 2.0
#define SLOW_STEP_SECONDS 1e-3
#define SAMPLING_SECONDS 0.25

/* Rounding differs between machines, and in a chaotic game the difference grows with each step. */
enum { SAMPLED_STEPS = 100, COMPARED_STEPS = 1000, FEWEST_EPISODES = 2 };

typedef struct attempt {
    const evo_model *model;
    bool strict;
    bool crowded; /* other episodes play in the other lanes */
    evo_stepper stepper;
    int number;
    evo_random random;
    uint64_t hash; /* of all that the game has shown */
    evo_sample sample;
    bool failed;
    bool quick; /* it has made a step that was not slow */
} attempt;

static void attempt_free(attempt *self) { evo_stepper_free(&self->stepper); }

static evo_status take_in(attempt *self) {
    const evo_model *model = self->model;
    float reward = self->stepper.steps ? *self->stepper.batch.reward : 0;
    evo_sample sums = self->sample;
    for (int i = 0; i < model->spec.inputs; i++) {
        float input = self->stepper.batch.observation[i * model->lanes];
        self->hash = evo_hash(self->hash, &input, sizeof input);
        if (fabsf(input) < EVO_MAX_VALUE) {
            sums.inputs += input * (1 + i % 7 / 7.0); /* so that their order counts */
            sums.input_sizes += fabsf(input);
        } else if (self->strict) {
            return evo_fail(EVO_BAD_INPUT,
                            "%s gave an infinite or huge value as input %d at step %u",
                            model->title, i, self->stepper.steps);
        }
    }
    self->hash = evo_hash(self->hash, &reward, sizeof reward);
    sums.steps = self->stepper.steps;
    sums.rewards += reward;
    sums.reward_sizes += fabsf(reward);
    if (self->stepper.steps <= SAMPLED_STEPS) self->sample = sums;
    return EVO_OK;
}

/* A deterministic game gets the same actions with every seed, so its episodes must be the same. */
static evo_status begin(attempt *self, int number) {
    evo_episodes episodes = evo_episodes_of(0, EVO_EXAM, 0, EVO_MOST_SAMPLES + 1);
    episodes.purpose = EVO_TEST; /* a game's own exam has episodes of another kind */
    self->number = number;
    self->random = evo_stream(0, EVO_ACTING, 0, self->model->spec.deterministic ? 0 : number);
    self->hash = 0;
    self->sample = (evo_sample){0};
    self->failed = false;
    EVO_TRY(evo_stepper_start(&self->stepper, self->model, (evo_span){0},
                              evo_episode_at(&episodes, number)));
    episodes.stream = evo_subkey(episodes.stream, number);
    if (self->crowded) EVO_TRY(evo_stepper_fill_lanes(&self->stepper, &episodes));
    return take_in(self);
}

static void draw_legal_options(attempt *self, float *action) {
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(&self->model->spec, self->stepper.batch.observation,
                               self->model->lanes, choices);
    for (int i = 0; i < count; i++)
        if (choices[i].options)
            action[i] = (float)evo_choice_at_random(&choices[i], evo_uniform(&self->random));
}

static evo_status advance(attempt *self) {
    const evo_game_spec *spec = &self->model->spec;
    float action[EVO_MAX_CONTROLS] = {(float)evo_below(&self->random, spec->actions)};
    for (int i = 0; i < spec->controls; i++) {
        const evo_control *control = &spec->control[i];
        action[i] =
            (float)(control->low + evo_uniform(&self->random) * (control->high - control->low));
    }
    if (spec->masked || evo_spec_has_options(spec)) draw_legal_options(self, action);
    EVO_TRY(evo_keep_going());
    double began = evo_seconds();
    EVO_TRY(evo_stepper_step(&self->stepper, action));
    self->quick |= evo_seconds() - began < SLOW_STEP_SECONDS;
    EVO_TRY(take_in(self));
    if (!self->stepper.over) return EVO_OK;
    evo_outcome outcome = evo_stepper_outcome(&self->stepper);
    if (outcome.flags & EVO_AGAIN) return begin(self, self->number);
    self->failed = outcome.flags & EVO_BROKEN;
    if (self->failed && self->strict) return EVO_BAD_INPUT; /* the game has set the message */
    if (self->failed) self->sample = (evo_sample){NAN, NAN, NAN, NAN, NAN};
    self->hash = evo_hash(self->hash, &outcome, sizeof outcome);
    return EVO_OK;
}

/* A `neighbour`, if given, plays a step between each two, as in training. */
static evo_status play(attempt *self, attempt *neighbour, int number, uint32_t most_steps) {
    EVO_TRY(begin(self, number));
    if (neighbour) EVO_TRY(begin(neighbour, number + 1));
    while (!self->stepper.over && self->stepper.steps < most_steps) {
        EVO_TRY(advance(self));
        if (neighbour && !neighbour->stepper.over) EVO_TRY(advance(neighbour));
    }
    return EVO_OK;
}

static bool has_time(const attempt *self, const evo_replay_check *check, int played, double began) {
    return played < floor(check->budget / 2) ||
           ((self->quick || check->strict) && evo_seconds() - began < FREE_SECONDS);
}

static uint32_t steps_to_compare(const evo_replay_check *check) {
    return check->strict ? UINT32_MAX : COMPARED_STEPS;
}

static evo_status play_first(const evo_model *model, evo_replay_check *check, uint64_t hashes[]) {
    EVO_AUTO(attempt) first = {.model = model, .strict = check->strict};
    double began = evo_seconds(), steps = 0;
    int n = 0;
    for (; n < EVO_MOST_SAMPLES && (n < FEWEST_EPISODES || has_time(&first, check, n, began));
         n++) {
        EVO_TRY(play(&first, NULL, n, steps_to_compare(check)));
        hashes[n] = first.hash;
        check->samples[n] = first.sample;
        steps += first.stepper.steps;
    }
    check->episodes = n;
    check->steps = steps / n;
    check->seconds = (evo_seconds() - began) / n;
    return EVO_OK;
}

/* In the other order, so that the episode which had the most before it now has none. One that
 * failed proves nothing, since a simulator may crash by chance. */
static evo_status play_again(const evo_model *model, evo_replay_check *check,
                             const uint64_t hashes[]) {
    EVO_AUTO(attempt) second = {.model = model, .strict = check->strict}, neighbour = second;
    second.crowded = !evo_user_game_has_own_states(model) && !evo_model_plays_singly(model);
    EVO_TRY(evo_user_game_renew(model));
    double began = evo_seconds();
    check->repeatable = true;
    for (int done = 0; done < check->episodes && check->repeatable; done++) {
        int n = check->episodes - 1 - done;
        if (done && !has_time(&second, check, done, began)) break;
        EVO_TRY(play(&second, evo_model_plays_singly(model) ? NULL : &neighbour, n,
                     steps_to_compare(check)));
        check->repeatable =
            second.hash == hashes[n] || second.failed || isnan(check->samples[n].steps);
    }
    return EVO_OK;
}

static evo_status refuse_chance(const evo_model *model, const evo_replay_check *check,
                                const uint64_t hashes[]) {
    bool same = check->repeatable;
    for (int n = 1; n < check->episodes; n++)
        same &= hashes[n] == hashes[0] || isnan(check->samples[n].steps + check->samples[0].steps);
    if (same) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "%s calls itself deterministic, which means that it has only one episode, but "
                    "two seeds gave different ones. Remove \"deterministic\": a game whose seed "
                    "fixes its chance is repeatable without it",
                    model->title);
}

evo_status evo_check_replay(evo_model *model, evo_replay_check *check) {
    EVO_AUTO(evo_watchdog) watchdog = {0};
    uint64_t hashes[EVO_MOST_SAMPLES];
    EVO_TRY(evo_watchdog_start(&watchdog, model));
    /* A game in lanes has had this check from its probe. */
    if (evo_is_plugin(model) && *evo_plugin_path(model) && evo_user_game_has_own_states(model) &&
        !((evo_user_game *)model->data)->lane_step)
        EVO_TRY(evo_check_bounds(model));
    EVO_TRY(play_first(model, check, hashes));
    EVO_TRY(play_again(model, check, hashes));
    /* One episode at a time would make a vector game hundreds of times slower. */
    if (!check->repeatable && !model->fresh && !model->many) {
        model->fresh = true;
        evo_status status = play_first(model, check, hashes);
        if (status == EVO_OK) status = play_again(model, check, hashes);
        model->fresh = status == EVO_OK && check->repeatable;
        EVO_TRY(status);
    }
    return model->spec.deterministic ? refuse_chance(model, check, hashes) : EVO_OK;
}

static bool differs(double a, double b, double size) { return fabs(a - b) > 1e-4 * size; }

evo_status evo_gives_samples(const evo_model *model, const evo_sample *samples, int count,
                             bool *same) {
    EVO_AUTO(evo_watchdog) watchdog = {0};
    EVO_AUTO(attempt) again = {.model = model};
    EVO_TRY(evo_watchdog_start(&watchdog, model));
    double began = evo_seconds();
    *same = true;
    for (int n = 0; n < count && *same && evo_seconds() - began < SAMPLING_SECONDS; n++) {
        EVO_TRY(play(&again, NULL, n, SAMPLED_STEPS));
        evo_sample old = samples[n], now = again.sample;
        *same = !differs(old.steps, now.steps, 0) &&
                !differs(old.rewards, now.rewards, old.reward_sizes) &&
                !differs(old.reward_sizes, now.reward_sizes, old.reward_sizes) &&
                !differs(old.inputs, now.inputs, old.input_sizes) &&
                !differs(old.input_sizes, now.input_sizes, old.input_sizes);
    }
    return EVO_OK;
}

evo_status evo_replay_in_new_copy(const evo_model *model, evo_span agent, evo_episode episode,
                                  evo_outcome *outcome) {
    EVO_AUTO(evo_watchdog) watchdog = {0};
    EVO_AUTO(evo_stepper) stepper = {0};
    EVO_TRY(evo_watchdog_start(&watchdog, model));
    EVO_TRY(evo_user_game_renew(model));
    EVO_TRY(evo_stepper_start(&stepper, model, agent, episode));
    while (!stepper.over) {
        EVO_TRY(evo_keep_going());
        EVO_TRY(evo_stepper_step(&stepper, NULL));
    }
    *outcome = evo_stepper_outcome(&stepper);
    return EVO_OK;
}
