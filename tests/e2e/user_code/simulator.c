/* "Echo the input" as a command game. KEY=VALUE arguments make it slow or fragile; each trouble
 * adds a line to troubles.log, and each sleep one to sleeps.log. */
#include <evocade/plugin.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char **arguments;

static double option(const char *key, double usual) {
    size_t length = strlen(key);
    for (char **word = arguments; *word; word++)
        if (strncmp(*word, key, length) == 0 && (*word)[length] == '=')
            return strtod(*word + length + 1, NULL);
    return usual;
}

static void note(const char *file, const char *what, double number) {
    FILE *log = fopen(file, "a");
    if (!log || fprintf(log, "%s %.6f\n", what, number) < 0 || fclose(log) != 0) abort();
}

/* Every 1,000 episodes, counted over all processes, give each thousandth of 0..1 once. */
static double next_fate(void) {
    int file = open("episodes.count", O_WRONLY | O_APPEND | O_CREAT, 0666);
    if (file < 0 || write(file, ".", 1) != 1) abort();
    off_t count = lseek(file, 0, SEEK_CUR);
    close(file);
    return ((double)(count * 617 % 1000) + 0.5) / 1000;
}

static void crash(unsigned long seed) {
    note("troubles.log", "crash", (double)seed);
    fprintf(stderr, "the solver diverged\n");
    exit(3);
}

static void hang(unsigned long seed) {
    note("troubles.log", "hang", (double)seed);
    for (;;) pause();
}

static void sleep_for(double seconds) {
    struct timespec time = {(time_t)seconds, (long)(1e9 * (seconds - (double)(time_t)seconds))};
    nanosleep(&time, NULL);
}

int main(int argc, char **argv) {
    (void)argc;
    arguments = argv;
    int steps = (int)option("steps", 6), step = 0;
    unsigned long seed = 0;
    uint64_t chance = 0, luck = (uint64_t)getpid() << 32 ^ (uint64_t)time(NULL);
    double shown = 0, fate = 0.5, seconds = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Echo 1.0\n{\"name\": \"echo\", \"inputs\": [\"x\"], \"actions\": 2}\n");
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        if (strncmp(line, "reset ", 6) == 0) {
            chance = seed = strtoul(line + 6, NULL, 10);
            step = 0;
            if (option("crash", 0) > 0 || option("hang", 0) > 0) fate = next_fate();
            seconds = option("sleep", 0) * (0.1 + 0.9 * evo_roll(&luck));
            if (evo_roll(&chance) < option("bad_seeds", 0)) crash(seed);
        } else {
            if (++step == (steps + 1) / 2 && fate < option("crash", 0)) crash(seed);
            if (step == (steps + 1) / 2 && 1 - fate < option("hang", 0)) hang(seed);
            if (seconds > 0) sleep_for(seconds / steps);
            if (seconds > 0 && step == steps) note("sleeps.log", "slept", seconds);
            printf("# a comment\n%d %d ", (line[5] == '1') == (shown > 0), step == steps);
        }
        shown = evo_roll(&chance) - 0.5;
        printf("%.9g\r\n", shown);
    }
    return 0;
}
