#include "cli/terminal/canvas.h"
#include "cli/terminal/screen.h"
#include "common/clock.h"
#include "common/signals.h"

#include <ctype.h>
#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <unistd.h>

struct evo_screen_parts {
    SCREEN *terminal;
    bool braille;
    evo_canvas canvas;
    evo_scene scene;
};

static const int FATAL[] = {SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction earlier[EVO_COUNT(FATAL)];

static void restore_handlers(void) {
    for (size_t i = 0; i < EVO_COUNT(FATAL); i++) sigaction(FATAL[i], &earlier[i], NULL);
}

static void restore_and_raise(int number) {
    endwin();
    restore_handlers();
    signal(SIGHUP, SIG_DFL); /* UCX, which some MPIs load, would take it as a request to log more */
    raise(number);
}

static void choose_colours(void) {
    static const short BASIC[EVO_ROLES] = {COLOR_WHITE,  COLOR_GREEN, COLOR_RED, COLOR_MAGENTA,
                                           COLOR_YELLOW, -1,          COLOR_BLUE};
    start_color();
    use_default_colors();
    for (int role = 0; role < EVO_ROLES; role++) init_pair((short)(role + 1), BASIC[role], -1);
}

evo_status evo_screen_open(evo_screen *screen) {
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return evo_fail(EVO_BAD_INPUT,
                        "this needs a terminal (over SSH: ssh -t); `watch --svg FILE` needs none");
    EVO_TRY(EVO_NEW(screen->parts, 1));
    setlocale(LC_CTYPE, "");
    screen->parts->braille = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    unsetenv("LINES"); /* ncurses would hold to these when the window is resized */
    unsetenv("COLUMNS");
    /* Standard output stays free for the answer. */
    if (!(screen->parts->terminal = newterm(NULL, stderr, stdin)))
        return evo_fail(EVO_BAD_INPUT, "the terminal type in TERM is unknown here; try TERM=xterm");
    for (size_t i = 0; i < EVO_COUNT(FATAL); i++)
        sigaction(FATAL[i],
                  &(struct sigaction){.sa_handler = restore_and_raise, .sa_flags = SA_ONSTACK},
                  &earlier[i]);
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(50);
    curs_set(0);
    choose_colours();
    return EVO_OK;
}

void evo_screen_free(evo_screen *screen) {
    if (!screen->parts) return;
    if (screen->parts->terminal) {
        flushinp();
        endwin();
        restore_handlers();
        delscreen(screen->parts->terminal);
    }
    free(screen->parts->canvas.cells);
    free(screen->parts);
    screen->parts = NULL;
}

static void put_cell(evo_cell cell, bool braille) {
    static const uint8_t BRAILLE_DOTS[8] = {0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    static const char PLAIN[EVO_ROLES] = {'-', '@', 'o', 'V', '*', '|', '.'};
    unsigned pattern = 0;
    for (int i = 0; i < 8; i++) pattern |= cell.dots >> i & 1 ? BRAILLE_DOTS[i] : 0;
    const char utf8[] = {'\xe2', (char)(0xa0 | pattern >> 6), (char)(0x80 | (pattern & 0x3f)), 0};
    attrset(COLOR_PAIR(cell.role + 1) | (cell.role == EVO_PLAYER ? A_BOLD : A_NORMAL));
    if (braille)
        addstr(utf8);
    else
        addch(PLAIN[cell.role]);
}

static void put_canvas(const struct evo_screen_parts *parts) {
    const evo_canvas *canvas = &parts->canvas;
    int left = (COLS - canvas->columns) / 2, top = (LINES - canvas->rows) / 2;
    for (int row = 0; row < canvas->rows; row++) {
        attrset(A_DIM);
        mvaddch(top + row, left - 1, ACS_VLINE);
        mvaddch(top + row, left + canvas->columns, ACS_VLINE);
        for (int column = 0; column < canvas->columns; column++) {
            evo_cell cell = canvas->cells[row * canvas->columns + column];
            if (cell.dots && move(top + row, left + column) == OK) put_cell(cell, parts->braille);
        }
    }
}

static void put_centred(int row, const char *text, attr_t style) {
    attrset(style);
    mvaddnstr(row, EVO_MAX((COLS - (int)strlen(text)) / 2, 0), text, COLS);
}

evo_status evo_screen_show(evo_screen *screen, const evo_stepper *stepper, bool sensors,
                           evo_captions captions) {
    struct evo_screen_parts *parts = screen->parts;
    EVO_TRY(evo_checked_scene(stepper, &parts->scene));
    EVO_TRY(evo_canvas_paint(&parts->canvas, &parts->scene, EVO_MAX(COLS - 2, 1),
                             EVO_MAX(LINES - 2, 1), sensors));
    erase();
    put_canvas(parts);
    put_centred(0, captions.status, A_BOLD);
    put_centred(LINES - 1, captions.keys, A_DIM);
    put_centred(LINES / 3, captions.banner, A_REVERSE);
    refresh();
    return EVO_OK;
}

int evo_screen_key(evo_screen *screen, double deadline) {
    (void)screen;
    timeout((int)fmax(ceil(1000 * (deadline - evo_seconds())), 0));
    int key = getch();
    if (evo_stop_signal || key == '\033' || !isatty(STDIN_FILENO)) return 'q';
    switch (key) {
    case ERR: return EVO_NO_PRESS;
    case KEY_LEFT: return EVO_PRESS_LEFT;
    case KEY_RIGHT: return EVO_PRESS_RIGHT;
    case KEY_UP: return EVO_PRESS_UP;
    case KEY_DOWN: return EVO_PRESS_DOWN;
    default: return key < 128 ? tolower(key) : EVO_NO_PRESS;
    }
}
