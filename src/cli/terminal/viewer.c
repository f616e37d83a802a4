#include "cli/terminal/viewer.h"

#include "cli/episode.h"
#include "cli/format.h"
#include "cli/terminal/screen.h"
#include "common/clock.h"
#include "common/file.h"
#include "common/maths.h"
#include "master/store/layout.h"

#include <sys/stat.h>

#define REDRAW_SECONDS (1. / 30)
#define PAUSE_SECONDS 2.0  /* between episodes */
#define FOLLOW_SECONDS 1.0 /* between checks for a new champion */

typedef struct viewer {
    evo_source *source;
    const evo_source_query *query;
    evo_stepper stepper;
    uint32_t episode;
    double speed, steps_due; /* `steps_due`: those that real time is ahead by */
    double ended, last_check;
    bool paused, sensors;
    struct stat champion_file;
} viewer;

static void viewer_free(viewer *v) { evo_stepper_free(&v->stepper); }

static evo_status start(viewer *v) {
    const evo_config *config = &v->source->config;
    v->steps_due = v->ended = 0;
    return evo_stepper_start(&v->stepper, &config->model, evo_bytes_span(&v->source->agent),
                             evo_source_episode(v->source, v->episode));
}

/* A new champion.json is renamed into place, so it has another inode or time. An inode may be used
 * again within a second. */
static bool champion_changed(viewer *v) {
    const evo_source_query *query = v->query;
    evo_path file;
    struct stat before = v->champion_file, *now = &v->champion_file;
    return !query->generation && !query->of_front && !query->baseline &&
           evo_path_print(&file, "%s/" EVO_CHAMPION_FILE, query->path) == EVO_OK &&
           stat(file.text, now) == 0 &&
           (now->st_ino != before.st_ino || now->st_size != before.st_size ||
            now->st_mtim.tv_sec != before.st_mtim.tv_sec ||
            now->st_mtim.tv_nsec != before.st_mtim.tv_nsec);
}

static evo_status follow_run(viewer *v, double now) {
    if (v->paused || now - v->last_check < FOLLOW_SECONDS) return EVO_OK;
    v->last_check = now;
    EVO_AUTO(evo_source) newer = {0};
    if (!champion_changed(v) || evo_source_open(&newer, v->query) != EVO_OK ||
        newer.generation == v->source->generation)
        return EVO_OK;
    evo_stepper_free(&v->stepper);
    evo_source older = *v->source;
    *v->source = newer;
    newer = older;
    return start(v);
}

static evo_status advance(viewer *v, double now, double elapsed) {
    if (v->paused) return EVO_OK;
    if (v->stepper.over) {
        if ((v->ended += elapsed) < PAUSE_SECONDS) return EVO_OK;
        v->episode++;
        return start(v);
    }
    v->steps_due += elapsed * v->speed * evo_steps_a_second(&v->source->config.model);
    while (v->steps_due >= 1 && !v->stepper.over) {
        EVO_TRY(evo_stepper_step(&v->stepper, NULL));
        /* An agent that cannot keep up just plays more slowly. */
        v->steps_due = evo_seconds() - now > REDRAW_SECONDS ? 0 : v->steps_due - 1;
    }
    return EVO_OK;
}

static evo_status handle_key(viewer *v, int key) {
    switch (key) {
    case ' ': v->paused = !v->paused; break;
    case 's': v->sensors = !v->sensors; break;
    case '+':
    case '=':
    case EVO_PRESS_UP: v->speed = fmin(v->speed * 2, 256); break;
    case '-':
    case EVO_PRESS_DOWN: v->speed = fmax(v->speed / 2, 0.125); break;
    case '.':
    case EVO_PRESS_RIGHT:
        v->paused = true;
        return v->stepper.over ? EVO_OK : evo_stepper_step(&v->stepper, NULL);
    case 'n': v->episode++; return start(v);
    case 'r': return start(v);
    default: break;
    }
    return EVO_OK;
}

static evo_status show(const viewer *v, evo_screen *screen) {
    EVO_AUTO(evo_bytes) status = {0};
    EVO_AUTO(evo_bytes) banner = {0};
    evo_outcome outcome = evo_stepper_outcome(&v->stepper);
    EVO_TRY(evo_bytes_print(&status, "score %s   step %u   episode %u   ",
                            evo_pretty_score(outcome.score).text, outcome.steps, v->episode));
    if (v->source->generation)
        EVO_TRY(evo_bytes_print(&status, "generation %.0f   ", (double)v->source->generation));
    EVO_TRY(v->paused ? evo_bytes_print(&status, "paused")
                      : evo_bytes_print(&status, "speed %gx", v->speed));
    if (v->stepper.over)
        EVO_TRY(evo_bytes_print(&banner, " %s: %s ", evo_ending_of(outcome),
                                evo_pretty_score(outcome.score).text));
    return evo_screen_show(
        screen, &v->stepper, v->sensors,
        (evo_captions){status.data,
                       "space pause   . step   + - speed   s sensors   r again   n next   q quit",
                       banner.size ? banner.data : "", NULL});
}

evo_status evo_viewer_run(evo_source *source, const evo_source_query *query, uint32_t episode,
                          cJSON *output) {
    EVO_AUTO(viewer) v = {
        .source = source, .query = query, .episode = episode, .speed = 1, .sensors = true};
    EVO_AUTO(evo_screen) screen = {0};
    EVO_TRY(start(&v));
    EVO_TRY(evo_screen_open(&screen));
    for (double before = evo_seconds();;) {
        EVO_TRY(show(&v, &screen));
        int key = evo_screen_key(&screen, before + REDRAW_SECONDS);
        if (key == 'q')
            return evo_describe_episode(v.episode, evo_stepper_outcome(&v.stepper), v.stepper.over,
                                        output);
        double now = evo_seconds();
        EVO_TRY(handle_key(&v, key));
        EVO_TRY(follow_run(&v, now));
        EVO_TRY(advance(&v, now, fmin(now - before, 0.25)));
        before = now;
    }
}
