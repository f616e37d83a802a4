/* Comes before a user's source, for GCC to check it. An int can stand in for a bool only if it is
 * never given another value than 0 or 1. So here `bool` is a number of one bit, and -Wconversion
 * warns of each value that might not fit. */
#pragma once

#include <evocade/plugin.h>

extern struct { unsigned char bit : 1; } evo_sample;
typedef __typeof__(0, evo_sample.bit) evo_bit;

/* It must warn of this one, or it does not work as it is meant to. */
static inline evo_bit evo_narrowed(int number) { return number; }

#undef bool
#define bool evo_bit
