/* `switch (E) { case A: ... default: ... }` becomes
 *
 *     switch (0) default: { key = +(E); goto tests; { label_1: ... label_0: ... } break;
 *                           tests: if (key == A) goto label_1; goto label_0; }
 *
 * The constant switch costs nothing, and keeps the meaning of `break` and `continue`. Each label
 * keeps a case that is never taken, for a `fallthrough` attribute before it. */
#include "worker/user_games/compiled/switches.h"

#include <ctype.h>

enum { DEEPEST = 64 };

typedef struct rewriter {
    const char *at; /* the first character that has not been taken */
    evo_bytes *out;
    int switches;
    bool lost; /* at a form that it does not know */
} rewriter;

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

/* A word, a literal, a directive's line or else one character. */
static const char *end_of_token(const char *at) {
    char first = *at++;
    if (first == '#') return at + strcspn(at, "\n");
    if (first == '"' || first == '\'') {
        while (*at && *at != first) at += *at == '\\' && at[1] ? 2 : 1;
        return at + (*at != '\0');
    }
    while (is_in_word(first) && is_in_word(*at)) at++;
    return at;
}

static bool is_word(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 && !is_in_word(at[strlen(word)]);
}

static int nesting_of(char c) { return (c == '(' || c == '{') - (c == ')' || c == '}'); }

static evo_status take_token(rewriter *self, evo_bytes *to) {
    const char *start = self->at;
    self->at = end_of_token(start);
    return evo_bytes_append(to, start, self->at - start);
}

static evo_status take_space(rewriter *self) {
    while (isspace((unsigned char)*self->at) || *self->at == '#')
        EVO_TRY(take_token(self, self->out));
    return EVO_OK;
}

/* Moves a case's constant to `tests`, but leaves its line breaks and directives in their place. */
static evo_status take_constant(rewriter *self, evo_bytes *tests) {
    for (int questions = 0; *self->at && (*self->at != ':' || questions--);) {
        self->lost |= strncmp(self->at, "...", 3) == 0;
        questions += *self->at == '?';
        if (*self->at == '\n') EVO_TRY(evo_bytes_print(tests, " "));
        EVO_TRY(take_token(self, *self->at == '\n' || *self->at == '#' ? self->out : tests));
    }
    return EVO_OK;
}

static evo_status take_switch(rewriter *self, int depth);

/* Takes the brackets that open here. In those of switch `n`, it turns cases into labels. */
// NOLINTNEXTLINE(misc-no-recursion): up to DEEPEST
static evo_status take_brackets(rewriter *self, int depth, int n, evo_bytes *tests,
                                bool *has_default) {
    int open = 0, round = 0, cases = 0; /* a `default` in round brackets is _Generic's */
    do {
        if (is_word(self->at, "switch")) {
            EVO_TRY(take_switch(self, depth + 1));
        } else if (tests && is_word(self->at, "case")) {
            self->at += strlen("case");
            EVO_TRY(evo_bytes_print(tests, "if (evo_key_%d == (__typeof__(evo_key_%d))((", n, n));
            EVO_TRY(take_constant(self, tests));
            EVO_TRY(
                evo_bytes_print(tests, ") + evo_hidden_zero)) goto evo_case_%d_%d; ", n, ++cases));
            EVO_TRY(evo_bytes_print(self->out, "case %d: evo_case_%d_%d", cases, n, cases));
        } else if (tests && !round && is_word(self->at, "default")) {
            self->at += strlen("default");
            *has_default = true;
            EVO_TRY(evo_bytes_print(self->out, "case -1: evo_case_%d_0", n));
        } else {
            open += nesting_of(*self->at);
            round += (*self->at == '(') - (*self->at == ')');
            EVO_TRY(take_token(self, self->out));
        }
    } while (open && *self->at && !self->lost);
    return EVO_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): up to DEEPEST
static evo_status take_switch(rewriter *self, int depth) {
    EVO_AUTO(evo_bytes) tests = {0};
    bool has_default = false;
    int n = self->switches++;
    self->at += strlen("switch");
    EVO_TRY(evo_bytes_print(self->out, "switch (0) default: { __auto_type evo_key_%d = +", n));
    EVO_TRY(take_space(self));
    if ((self->lost |= *self->at != '(' || depth > DEEPEST)) return EVO_OK;
    EVO_TRY(take_brackets(self, depth, n, NULL, NULL));
    EVO_TRY(evo_bytes_print(self->out, "; goto evo_tests_%d;", n));
    EVO_TRY(take_space(self));
    if ((self->lost |= *self->at != '{')) return EVO_OK;
    EVO_TRY(evo_bytes_print(&tests, " break; evo_tests_%d: ", n));
    EVO_TRY(take_brackets(self, depth, n, &tests, &has_default));
    if (has_default) EVO_TRY(evo_bytes_print(&tests, "goto evo_case_%d_0", n));
    return evo_bytes_print(self->out, "%s; }", tests.data);
}

evo_status evo_rewrite_switches(const char *source, evo_bytes *rewritten) {
    rewriter self = {.at = source, .out = rewritten};
    size_t before = rewritten->size;
    while (*self.at && !self.lost)
        EVO_TRY(is_word(self.at, "switch") ? take_switch(&self, 0) : take_token(&self, rewritten));
    if (!self.lost) return EVO_OK;
    rewritten->size = before;
    return evo_bytes_append(rewritten, source, strlen(source));
}
