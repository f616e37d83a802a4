/* Numbers, words and JSON as a person reads them. */
#pragma once

#include "master/agents/agent_file.h"

typedef struct evo_words {
    char text[48];
} evo_words;

/* About four digits, with thousands marked: 1,612, 96.81, 0.0312. "-" for NaN. */
evo_words evo_pretty_score(double x);
/* The same, and how many episodes failed, if any did. */
evo_words evo_pretty_validation(evo_validation validation);
/* 950, 12,345, 1.23 M, 45.6 G. */
evo_words evo_pretty_count(double x);
/* 0.25 s, 42 s, 3 min 5 s, 2 h 10 min. */
evo_words evo_pretty_time(double seconds);

/* Prints a word so that a shell reads it back as it is. */
void evo_print_quoted(const char *word);
/* Prints "1,612 ± 54", and how many were won or failed, from an object of evo_score_to_json. */
void evo_print_score(const cJSON *score);
/* The same, and then what its interval is of. `episodes` is what to call them. */
void evo_explain_score(const cJSON *score, const char *episodes);
void evo_print_if_unrepeatable(const cJSON *summary);
/* Names come from games and files, and a terminal must not obey them. */
void evo_make_json_printable(cJSON *json);
evo_status evo_print_json(const cJSON *json);
