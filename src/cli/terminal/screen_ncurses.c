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
#include <wchar.h>

struct evo_screen_parts {
    SCREEN *terminal;
    bool braille;
    evo_canvas canvas;
    evo_scene scene;
    evo_extent extent;
    int left, top; /* the canvas's first cell on the screen */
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
    int left = parts->left, top = parts->top;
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

/* Returns the columns that `size` bytes of cleaned text take. If `room` is above 0, it also writes
 * as much as fits that many columns at the cursor. What the terminal cannot show becomes '?'. */
static int put_text(const char *text, size_t size, bool utf8, int room) {
    int columns = 0;
    for (size_t at = 0, length; at < size; at += length) {
        length = 1;
        while (at + length < size && (text[at + length] & 0xC0) == 0x80) length++;
        wchar_t code;
        int width = length == 1 ? 1 : -1;
        if (length > 1 && utf8 && mbrtowc(&code, text + at, length, &(mbstate_t){0}) == length)
            width = wcwidth(code);
        columns += abs(width);
        if (room > 0 && columns <= room)
            addnstr(width < 0 ? "?" : text + at, width < 0 ? 1 : (int)length);
    }
    return columns;
}

/* Letters here are often larger than the game meant, so a text is moved to stay on the canvas. */
static void put_labels(const struct evo_screen_parts *parts, bool sensors) {
    const evo_canvas *canvas = &parts->canvas;
    const evo_scene *scene = &parts->scene;
    const evo_shape *end = scene->shapes + scene->count;
    for (const evo_shape *s = scene->shapes; s < end; s++) {
        if (s->figure != EVO_LABEL || (s->role == EVO_SENSOR && !sensors)) continue;
        if (s->x < 0 || s->x > scene->width || s->y < 0 || s->y > scene->height) continue;
        char text[EVO_MAX_LABEL + 1] = {0};
        evo_read_text(s, end, text);
        int width = put_text(text, strlen(text), parts->braille, 0),
            column = (int)(s->x * canvas->scale) / 2 - width * (int)s->b / 2;
        column = EVO_MAX(EVO_MIN(column, canvas->columns - width), 0);
        attrset(COLOR_PAIR(s->role + 1));
        if (move(parts->top + (int)(s->y * canvas->scale) / 4, parts->left + column) == OK)
            put_text(text, strlen(text), parts->braille, canvas->columns - column);
    }
}

/* Returns the rows that the legend takes, broken between its entries. It is written from `top` if
 * that is above 0. */
static int put_legend(const char *legend, bool utf8, int top) {
    static const char GAP[] = "   ";
    int rows = 0;
    attrset(A_NORMAL);
    for (; legend && *legend; rows++) {
        size_t size = 0, whole = strlen(legend);
        while (size < whole) {
            const char *gap = strstr(legend + size + 1, GAP);
            size_t longer = gap ? (size_t)(gap - legend) : whole;
            if (size && put_text(legend, longer, utf8, 0) > COLS) break;
            size = longer;
        }
        int left = EVO_MAX((COLS - put_text(legend, size, utf8, 0)) / 2, 0);
        if (top > 0 && move(top + rows, left) == OK) put_text(legend, size, utf8, COLS);
        legend += size + strspn(legend + size, " ");
    }
    return rows;
}

static void put_centred(int row, const char *text, attr_t style) {
    attrset(style);
    mvaddnstr(row, EVO_MAX((COLS - (int)strlen(text)) / 2, 0), text, COLS);
}

evo_status evo_screen_show(evo_screen *screen, const evo_stepper *stepper, bool sensors,
                           evo_captions captions) {
    struct evo_screen_parts *parts = screen->parts;
    EVO_TRY(evo_checked_scene(stepper, &parts->extent, &parts->scene));
    evo_extent_place(&parts->extent, parts->scene.shapes, parts->scene.count);
    int lines = LINES - put_legend(captions.legend, parts->braille, 0);
    EVO_TRY(evo_canvas_paint(&parts->canvas, &parts->scene, EVO_MAX(COLS - 2, 1),
                             EVO_MAX(lines - 2, 1), sensors));
    parts->left = (COLS - parts->canvas.columns) / 2;
    parts->top = (lines - parts->canvas.rows) / 2;
    erase();
    put_canvas(parts);
    put_labels(parts, sensors);
    put_legend(captions.legend, parts->braille, lines - 1);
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
