/* A program with a game of its own, which trains several times and prints what each rank got. */
#include "plugin.c" // NOLINT(bugprone-suspicious-include): its table is the game

#include <evocade/evocade.h>

#include <stdio.h>

static bool stop_at_three(void *context, const evo_standing *standing) {
    (void)context;
    return standing->generations == 3;
}

static void print(const char *what, evo_status status, char *const *summary) {
    int rank, ranks;
    const char *hash = *summary ? strstr(*summary, "state_hash") : NULL;
    if (evo_ranks(&rank, &ranks) != EVO_OK) abort();
    printf("%s|%d|%.*s\n", what, status, hash ? 16 : 200, hash ? hash + 14 : evo_last_error());
    fflush(stdout);
    evo_free(*summary);
}

int main(void) {
    const char *config = "{\"method\": {\"name\": \"neat\"}, \"stop\": {\"generations\": 6}}";
    char *summary;
    evo_train_options options = {.game = &evocade_plugin, .out = "straight", .catch_signals = true};
    print("straight", evo_train_json(config, &options, &summary), &summary);

    options.out = "failed";
    options.overrides = (const char *[]){"game.settings.fault=error", NULL};
    print("failed", evo_train_json(config, &options, &summary), &summary);

    options =
        (evo_train_options){.game = &evocade_plugin, .out = "paused", .on_progress = stop_at_three};
    print("paused", evo_train_json(config, &options, &summary), &summary);
    print("gameless", evo_train_resume("paused", NULL, &summary), &summary);
    options.on_progress = NULL;
    print("resumed", evo_train_resume("paused", &options, &summary), &summary);
    return 0;
}
