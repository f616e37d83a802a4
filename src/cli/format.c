#include "cli/format.h"

#include <math.h>
#include <stdio.h>

evo_words evo_pretty_score(double x) {
    evo_words words = {"-"};
    double size = fabs(x), whole = round(size);
    if (whole >= 1000 && whole < 1e6)
        snprintf(words.text, sizeof words.text, "%s%.0f,%03.0f", x < 0 ? "-" : "",
                 floor(whole / 1000), fmod(whole, 1000));
    else if (!isnan(x))
        snprintf(words.text, sizeof words.text, "%.4g", x);
    return words;
}

evo_words evo_pretty_count(double x) {
    if (!(x >= 999999.5)) return evo_pretty_score(round(x));
    evo_words words;
    const char *unit = "MGTP";
    for (x /= 1e6; x >= 999.5 && unit[1]; unit++) x /= 1000;
    snprintf(words.text, sizeof words.text, "%.3g %c", x, *unit);
    return words;
}

evo_words evo_pretty_time(double seconds) {
    evo_words words = {"-"};
    double whole = round(seconds), minutes = floor(whole / 60), hours = floor(minutes / 60);
    if (hours >= 1)
        snprintf(words.text, sizeof words.text, "%.0f h %.0f min", hours, fmod(minutes, 60));
    else if (minutes >= 2)
        snprintf(words.text, sizeof words.text, "%.0f min %.0f s", minutes, fmod(whole, 60));
    else if (!isnan(seconds))
        snprintf(words.text, sizeof words.text, "%.*f s", seconds < 1 ? 2 : seconds < 10, seconds);
    return words;
}

void evo_print_quoted(const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    bool plain = *word && !word[strspn(word, PLAIN)];
    if (!plain) putchar('\'');
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", stdout);
        putchar(*word);
    }
    if (!plain) putchar('\'');
}

void evo_print_score(const cJSON *score) {
    double interval = evo_json_get_number(score, "ci95"),
           wins = evo_json_get_number(score, "win_rate");
    fputs(evo_pretty_score(evo_json_get_number(score, "mean")).text, stdout);
    if (interval >= 10)
        printf(" ± %s", evo_pretty_score(round(interval)).text);
    else if (interval > 0)
        printf(" ± %.2g", interval);
    if (wins > 0) printf(", %.4g%% won", 100 * wins);
    double failed = evo_json_get_number(score, "failed_episodes");
    if (failed > 0)
        printf(", %s of %s failed", evo_pretty_count(failed).text,
               evo_pretty_count(evo_json_get_number(score, "episodes")).text);
}

evo_words evo_pretty_validation(evo_validation validation) {
    evo_words words = evo_pretty_score(validation.score);
    size_t length = strlen(words.text);
    if (validation.failures)
        snprintf(words.text + length, sizeof words.text - length, " (%.0f failed)",
                 (double)validation.failures);
    return words;
}

void evo_print_if_unrepeatable(const cJSON *summary) {
    if (cJSON_IsFalse(cJSON_GetObjectItem(summary, "repeatable")))
        puts("  the game is not repeatable, so the same command may give other scores");
}

void evo_explain_score(const cJSON *score, const char *episodes) {
    double count = evo_json_get_number(score, "episodes");
    evo_print_score(score);
    if (count > 1) printf(" (95%% interval, %s %s)", evo_pretty_count(count).text, episodes);
}

void evo_make_json_printable(cJSON *json) {
    for (; json; json = json->next) {
        if (json->string) evo_make_printable(json->string);
        if (json->valuestring) evo_make_printable(json->valuestring);
        evo_make_json_printable(json->child);
    }
}

evo_status evo_print_json(const cJSON *json) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_json_print_line(json, true, &text));
    fputs(text.data, stdout);
    return EVO_OK;
}
