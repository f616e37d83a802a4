#include "cli/progress.h"

#include "cli/format.h"
#include "common/clock.h"
#include "common/maths.h"
#include "worker/transport/cluster.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

const char *const EVO_PROGRESS_STYLES[] = {"auto", "bar", "lines", "none", NULL};

static bool bar_is_shown;

/* 0 if standard error leads to no terminal. mpirun hands a rank a pipe, so look at mpirun's. */
static int terminal_columns(void) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/2", (int)getppid());
    int launcher =
        getenv("OMPI_COMM_WORLD_SIZE") ? open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK) : -1;
    struct winsize size = {0};
    bool terminal = ioctl(launcher < 0 ? STDERR_FILENO : launcher, TIOCGWINSZ, &size) == 0;
    if (launcher >= 0) close(launcher);
    return !terminal ? 0 : size.ws_col ? size.ws_col : 80;
}

/* Open MPI 5 passes on only whole lines, so each write ends one, and the next moves back up. */
#define UP "\033[A"

void evo_progress_erase(void) {
    if (bar_is_shown) fputs(UP "\r\033[K" UP "\n", stderr);
    bar_is_shown = false;
}

static void announce(evo_progress_view *view, const evo_progress *progress, double now) {
    if (view->style == EVO_PROGRESS_AUTO)
        view->style = terminal_columns() ? EVO_PROGRESS_BAR : EVO_PROGRESS_LINES;
    *view = (evo_progress_view){view->style, true,           now,
                                now,         progress->done, progress->counts.total_steps};
    int ranks = evo_cluster_size();
    char line[EVO_ERROR_SIZE];
    snprintf(line, sizeof line, "Training %s with %s on %d rank%s (%s) in %s",
             evo_model_title(&progress->config->model), progress->config->method->name, ranks,
             ranks == 1 ? "" : "s", evo_isa_current()->name, progress->folder);
    evo_make_printable(line);
    fputs(line, stderr);
    if (progress->counts.generations)
        fprintf(stderr, ", after generation %.0f", (double)progress->counts.generations);
    fputc('\n', stderr);
}

static evo_status describe(const evo_progress_view *view, const evo_progress *progress, double now,
                           evo_bytes *text) {
    EVO_TRY(evo_bytes_print(text, "gen %.0f  champion %s", (double)progress->counts.generations,
                            evo_pretty_validation(progress->validation).text));
    if (view->style == EVO_PROGRESS_LINES)
        EVO_TRY(evo_bytes_print(text, "  best %s", evo_pretty_score(progress->best).text));
    const evo_measure *first = progress->measures;
    if (progress->measure_count && !first->text)
        EVO_TRY(evo_bytes_print(text, "  %s %s", first->name, evo_pretty_score(first->value).text));
    double pace = (double)(progress->counts.total_steps - view->shown_steps) / (now - view->shown);
    EVO_TRY(evo_bytes_print(text, "  %s steps/s", evo_pretty_count(pace).text));
    double left = (1 - progress->done) * (now - view->began) / (progress->done - view->first_done);
    return isfinite(left) ? evo_bytes_print(text, "  %s left", evo_pretty_time(left).text) : EVO_OK;
}

static void draw_bar(double done, const char *text) {
    enum { WIDEST = 24, NARROWEST = 8 };
    int columns = terminal_columns();
    int room = (columns ? columns : 80) - 1, width = EVO_MIN(room - (int)strlen(text) - 3, WIDEST);
    char bar[WIDEST + 4] = "";
    if (width >= NARROWEST && !isnan(done))
        snprintf(bar, sizeof bar, "[%-*.*s] ", width, (int)(done * width),
                 "########################");
    fprintf(stderr, "%s\r%s%.*s\033[K\n", bar_is_shown ? UP : "", bar, room, text);
    bar_is_shown = true;
}

void evo_progress_show(void *context, const evo_progress *progress) {
    evo_progress_view *view = context;
    double now = evo_seconds();
    if (view->style == EVO_PROGRESS_NONE) return;
    if (!view->started) {
        announce(view, progress, now);
        return;
    }
    /* A log gets a line every 2 s at first, and every minute in a long run. */
    double pause =
        view->style == EVO_PROGRESS_BAR ? 0.2 : evo_clamp((now - view->began) / 10, 2, 60);
    EVO_AUTO(evo_bytes) text = {0};
    if (now - view->shown < pause || describe(view, progress, now, &text) != EVO_OK) return;
    if (view->style == EVO_PROGRESS_BAR)
        draw_bar(progress->done, text.data);
    else
        fprintf(stderr, "%s\n", text.data);
    view->shown = now;
    view->shown_steps = progress->counts.total_steps;
}
