/* A game's text, made safe to show. */
#pragma once

/* Leaves one line of valid UTF-8 that XML allows and a terminal only prints. Each control character
 * and each invalid byte becomes '?', so the text never grows. */
void evo_clean_text(char *text);
