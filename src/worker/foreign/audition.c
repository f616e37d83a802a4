#include "worker/foreign/audition.h"

#include "common/clock.h"
#include "worker/foreign/watchdog.h"
#include "worker/match.h"

#include <math.h>

#define ENOUGH_SECONDS 2.0
enum { MOST_EPISODES = 16, FEWEST_EPISODES = 2 };

typedef struct attempt {
    evo_match match;
    evo_episode episode;
    evo_random random;
    uint64_t hash; /* of all that the game has shown */
} attempt;

static void attempt_free(attempt *self) { evo_match_free(&self->match); }

static evo_status take_in(attempt *self) {
    const evo_model *model = self->match.batch.model;
    for (int i = 0; i < model->shape.inputs; i++) {
        float input = self->match.batch.observation[i * model->lanes];
        if (fabsf(input) >= EVO_MAX_VALUE)
            return evo_fail(EVO_BAD_INPUT,
                            "%s gave an infinite or huge value as input %d at step %u",
                            model->title, i, self->match.steps);
        self->hash = evo_hash(self->hash, &input, sizeof input);
    }
    if (self->match.steps)
        self->hash = evo_hash(self->hash, self->match.batch.reward, sizeof(float));
    return EVO_OK;
}

static evo_status begin(attempt *self, const evo_model *model, evo_episode episode) {
    self->episode = episode;
    self->random = evo_stream(episode.key, EVO_ACTING, 0, 0);
    self->hash = 0;
    EVO_TRY(evo_match_start(&self->match, model, (evo_span){0}, episode));
    return take_in(self);
}

static evo_status advance(attempt *self) {
    const evo_model *model = self->match.batch.model;
    const evo_game_shape *shape = &model->shape;
    float action[EVO_MAX_CONTROLS] = {(float)evo_below(&self->random, shape->actions)};
    for (int i = 0; i < shape->controls; i++) {
        const evo_control *control = &shape->control[i];
        action[i] =
            (float)(control->low + evo_uniform(&self->random) * (control->high - control->low));
    }
    EVO_TRY(evo_match_step(&self->match, action));
    EVO_TRY(take_in(self));
    if (!self->match.over) return EVO_OK;
    evo_outcome outcome = evo_match_outcome(&self->match);
    if (outcome.flags & EVO_AGAIN) return begin(self, model, self->episode);
    if (outcome.flags & EVO_BROKEN) return EVO_BAD_INPUT; /* the game has set the message */
    self->hash = evo_hash(self->hash, &outcome, sizeof outcome);
    return EVO_OK;
}

/* A `neighbour`, if given, plays a step between each two, as in training. */
static evo_status play(attempt *self, attempt *neighbour, const evo_model *model, int n) {
    evo_episodes episodes = evo_episodes_of(0, EVO_EXAM, 0, MOST_EPISODES + 1);
    EVO_TRY(begin(self, model, evo_episode_at(&episodes, n)));
    if (neighbour) EVO_TRY(begin(neighbour, model, evo_episode_at(&episodes, n + 1)));
    while (!self->match.over) {
        EVO_TRY(advance(self));
        if (neighbour && !neighbour->match.over) EVO_TRY(advance(neighbour));
    }
    return EVO_OK;
}

static evo_status play_twice(const evo_model *model, evo_audition *audition) {
    EVO_AUTO(attempt) first = {0}, second = {0};
    uint64_t hashes[MOST_EPISODES];
    double began = evo_seconds(), seconds = 0, steps = 0;
    int count = 0;
    for (; count < MOST_EPISODES && (count < FEWEST_EPISODES || seconds < ENOUGH_SECONDS);
         count++) {
        EVO_TRY(play(&first, NULL, model, count));
        hashes[count] = first.hash;
        steps += first.match.steps;
        seconds = evo_seconds() - began;
    }
    *audition = (evo_audition){count, steps / count, seconds / count, true};
    /* In another order and another state, to bring out what an episode leaves behind. */
    for (int n = count - 1; n >= 0 && audition->repeatable; n--) {
        EVO_TRY(play(&second, model->slow ? NULL : &first, model, n));
        audition->repeatable = second.hash == hashes[n];
    }
    return EVO_OK;
}

evo_status evo_audition_game(const evo_model *model, evo_audition *audition) {
    EVO_AUTO(evo_watchdog) watchdog = {0};
    EVO_TRY(evo_watchdog_start(&watchdog, model));
    return play_twice(model, audition) == EVO_OK ? EVO_OK : EVO_BAD_INPUT;
}
