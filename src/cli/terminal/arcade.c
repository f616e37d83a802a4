#include "cli/terminal/arcade.h"

#include "cli/episode.h"
#include "cli/format.h"
#include "cli/terminal/joystick.h"
#include "cli/terminal/screen.h"
#include "common/clock.h"

#include <math.h>

enum { SLOWEST_REAL_TIME = 20 /* frames a second */ };

typedef struct arcade {
    const evo_config *config;
    evo_span rival;
    uint32_t episode;
    evo_match match;
    evo_joystick joystick;
    bool waiting;
    double rival_score; /* NaN until it has played this episode */
} arcade;

static void arcade_free(arcade *a) { evo_match_free(&a->match); }

static evo_status start(arcade *a) {
    const evo_model *model = &a->config->model;
    a->joystick = (evo_joystick){.turn_based = evo_pace_of(model) < SLOWEST_REAL_TIME};
    a->waiting = true;
    a->rival_score = NAN;
    return evo_match_start(&a->match, model, (evo_span){0},
                           evo_test_episode(a->config, a->episode));
}

static evo_status let_rival_play(arcade *a) {
    if (!a->rival.size || !isnan(a->rival_score)) return EVO_OK;
    EVO_AUTO(evo_match) match = {0};
    EVO_TRY(evo_match_start(&match, &a->config->model, a->rival,
                            evo_test_episode(a->config, a->episode)));
    while (!match.over) EVO_TRY(evo_match_step(&match, NULL));
    a->rival_score = evo_match_outcome(&match).score;
    return EVO_OK;
}

static evo_status tick(arcade *a, double now) {
    if (a->waiting || a->match.over) return EVO_OK;
    unsigned keys = evo_joystick_read(&a->joystick, now);
    const float action[EVO_MAX_CONTROLS] = {
        (float)a->config->model.game->action_for_keys(&a->match.batch, 0, keys)};
    EVO_TRY(evo_match_step(&a->match, action));
    return a->match.over ? let_rival_play(a) : EVO_OK;
}

static evo_status obey(arcade *a, int key) {
    if (evo_joystick_press(&a->joystick, key, evo_seconds())) a->waiting = false;
    if (key == 'p') a->waiting = !a->waiting;
    if (key == 'n') a->episode++;
    return key == 'n' || key == 'r' ? start(a) : EVO_OK;
}

static evo_status show(const arcade *a, evo_screen *screen) {
    EVO_AUTO(evo_bytes) status = {0};
    EVO_AUTO(evo_bytes) banner = {0};
    evo_outcome outcome = evo_match_outcome(&a->match);
    evo_words score = evo_pretty_score(outcome.score);
    EVO_TRY(evo_bytes_print(&status, "score %s   step %u   episode %u", score.text, outcome.steps,
                            a->episode));
    if (a->match.over)
        EVO_TRY(evo_bytes_print(&banner, " %s. You: %s ", evo_ending_of(outcome), score.text));
    else
        EVO_TRY(evo_bytes_print(&banner, "%s",
                                !a->waiting     ? ""
                                : outcome.steps ? " Paused "
                                                : " Press an arrow or space to start "));
    if (!isnan(a->rival_score))
        EVO_TRY(
            evo_bytes_print(&banner, "  The agent: %s ", evo_pretty_score(a->rival_score).text));
    return evo_screen_show(
        screen, &a->match, false,
        (evo_captions){status.data,
                       "arrows or wasd   space fire or jump   p pause   r again   n next   q quit",
                       banner.data});
}

static evo_status play_until_quit(arcade *a) {
    EVO_AUTO(evo_screen) screen = {0};
    EVO_TRY(evo_screen_open(&screen));
    double period = 1.0 / evo_pace_of(&a->config->model), next = evo_seconds() + period;
    for (;;) {
        EVO_TRY(show(a, &screen));
        int key = evo_screen_key(&screen, next);
        if (key == 'q') return EVO_OK;
        EVO_TRY(obey(a, key));
        double now = evo_seconds();
        if (now < next) continue;
        EVO_TRY(tick(a, now));
        next = fmax(next + period, now); /* after a hitch the game does not rush to catch up */
    }
}

evo_status evo_arcade_run(const evo_config *config, evo_span rival, uint32_t episode,
                          cJSON *output) {
    EVO_AUTO(arcade) a = {.config = config, .rival = rival, .episode = episode};
    EVO_TRY(start(&a));
    EVO_TRY(play_until_quit(&a));
    EVO_TRY(let_rival_play(&a));
    EVO_TRY(evo_describe_episode(a.episode, evo_match_outcome(&a.match), a.match.over, output));
    return rival.size ? evo_json_add_number(output, "agent_score", a.rival_score) : EVO_OK;
}
