#include "cli/views/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Returns the bytes that the first character takes, or 0 if they are not UTF-8. */
static int decode(const unsigned char *bytes, uint32_t *code) {
    static const uint32_t LOWEST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    *code = bytes[0];
    if (*code < 0x80) return 1;
    if (*code < 0xC0 || *code >= 0xF8) return 0;
    int length = *code < 0xE0 ? 2 : *code < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code < 0xE000;
    return *code >= LOWEST[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

static bool printable(uint32_t code) {
    bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
    /* These break the line, or change the direction of what follows. */
    bool layout = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !layout && code != 0xFFFE && code != 0xFFFF;
}

void evo_clean_text(char *text) {
    char *to = text;
    while (*text) {
        uint32_t code;
        int length = decode((const unsigned char *)text, &code);
        if (length && printable(code)) {
            memmove(to, text, length);
            to += length;
        } else {
            *to++ = '?';
        }
        text += length ? length : 1;
    }
    *to = 0;
}
