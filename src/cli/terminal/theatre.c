#include "cli/terminal/theatre.h"

#include "cli/episode.h"
#include "cli/format.h"
#include "cli/terminal/screen.h"
#include "common/clock.h"
#include "common/file.h"
#include "common/maths.h"
#include "master/store/layout.h"

#include <sys/stat.h>

#define REDRAW_SECONDS (1. / 30)
#define CURTAIN_SECONDS 2.0 /* between episodes */
#define FOLLOW_SECONDS 1.0  /* between looks for a new champion */

typedef struct theatre {
    evo_source *source;
    const evo_source_query *query;
    evo_match match;
    uint32_t episode;
    double speed, due; /* steps that are owed to the clock */
    double ended, looked;
    bool paused, sensors;
    struct stat champion_file;
} theatre;

static void theatre_free(theatre *t) { evo_match_free(&t->match); }

static evo_status start(theatre *t) {
    const evo_config *config = &t->source->config;
    t->due = t->ended = 0;
    return evo_match_start(&t->match, &config->model, evo_bytes_span(&t->source->agent),
                           evo_source_episode(t->source, t->episode));
}

/* A new champion.json is renamed into place, so it has another inode or time. */
static bool champion_changed(theatre *t) {
    const evo_source_query *query = t->query;
    evo_path file;
    struct stat before = t->champion_file, *now = &t->champion_file;
    return !query->generation && !query->of_front && !query->baseline &&
           evo_path_print(&file, "%s/" EVO_CHAMPION_FILE, query->path) == EVO_OK &&
           stat(file.text, now) == 0 &&
           (now->st_ino != before.st_ino || now->st_mtime != before.st_mtime);
}

static evo_status follow_run(theatre *t, double now) {
    if (t->paused || now - t->looked < FOLLOW_SECONDS) return EVO_OK;
    t->looked = now;
    EVO_AUTO(evo_source) newer = {0};
    if (!champion_changed(t) || evo_source_open(&newer, t->query) != EVO_OK ||
        newer.generation == t->source->generation)
        return EVO_OK;
    evo_match_free(&t->match);
    evo_source older = *t->source;
    *t->source = newer;
    newer = older;
    return start(t);
}

static evo_status advance(theatre *t, double now, double elapsed) {
    if (t->paused) return EVO_OK;
    if (t->match.over) {
        if ((t->ended += elapsed) < CURTAIN_SECONDS) return EVO_OK;
        t->episode++;
        return start(t);
    }
    t->due += elapsed * t->speed * evo_pace_of(&t->source->config.model);
    while (t->due >= 1 && !t->match.over) {
        EVO_TRY(evo_match_step(&t->match, NULL));
        /* An agent that cannot keep the pace just plays more slowly. */
        t->due = evo_seconds() - now > REDRAW_SECONDS ? 0 : t->due - 1;
    }
    return EVO_OK;
}

static evo_status obey(theatre *t, int key) {
    switch (key) {
    case ' ': t->paused = !t->paused; break;
    case 's': t->sensors = !t->sensors; break;
    case '+':
    case '=':
    case EVO_PRESS_UP: t->speed = fmin(t->speed * 2, 256); break;
    case '-':
    case EVO_PRESS_DOWN: t->speed = fmax(t->speed / 2, 0.125); break;
    case '.':
    case EVO_PRESS_RIGHT:
        t->paused = true;
        return t->match.over ? EVO_OK : evo_match_step(&t->match, NULL);
    case 'n': t->episode++; return start(t);
    case 'r': return start(t);
    default: break;
    }
    return EVO_OK;
}

static evo_status show(const theatre *t, evo_screen *screen) {
    EVO_AUTO(evo_bytes) status = {0};
    EVO_AUTO(evo_bytes) banner = {0};
    evo_outcome outcome = evo_match_outcome(&t->match);
    EVO_TRY(evo_bytes_print(&status, "score %s   step %u   episode %u   ",
                            evo_pretty_score(outcome.score).text, outcome.steps, t->episode));
    if (t->source->generation)
        EVO_TRY(evo_bytes_print(&status, "generation %.0f   ", (double)t->source->generation));
    EVO_TRY(t->paused ? evo_bytes_print(&status, "paused")
                      : evo_bytes_print(&status, "speed %gx", t->speed));
    if (t->match.over)
        EVO_TRY(evo_bytes_print(&banner, " %s: %s ", evo_ending_of(outcome),
                                evo_pretty_score(outcome.score).text));
    return evo_screen_show(
        screen, &t->match, t->sensors,
        (evo_captions){status.data,
                       "space pause   . step   + - speed   s sensors   r again   n next   q quit",
                       banner.size ? banner.data : ""});
}

evo_status evo_theatre_run(evo_source *source, const evo_source_query *query, uint32_t episode,
                           cJSON *output) {
    EVO_AUTO(theatre) t = {
        .source = source, .query = query, .episode = episode, .speed = 1, .sensors = true};
    EVO_AUTO(evo_screen) screen = {0};
    EVO_TRY(start(&t));
    EVO_TRY(evo_screen_open(&screen));
    for (double before = evo_seconds();;) {
        EVO_TRY(show(&t, &screen));
        int key = evo_screen_key(&screen, before + REDRAW_SECONDS);
        if (key == 'q')
            return evo_describe_episode(t.episode, evo_match_outcome(&t.match), t.match.over,
                                        output);
        double now = evo_seconds();
        EVO_TRY(obey(&t, key));
        EVO_TRY(follow_run(&t, now));
        EVO_TRY(advance(&t, now, fmin(now - before, 0.25)));
        before = now;
    }
}
