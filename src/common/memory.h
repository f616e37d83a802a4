/* Checked allocation. Everything allocated here is released with free(). */
#pragma once

#include "common/error.h"

#include <evocade/macros.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define EVO_SWAP(a, b)                                                                             \
    do {                                                                                           \
        __typeof__(a) swapped_ = (a);                                                              \
        (a) = (b);                                                                                 \
        (b) = swapped_;                                                                            \
    } while (0)

/* Zeroed, and aligned for the widest lanes. `pointer` is the address of the pointer to set. */
evo_status evo_allocate(void *pointer, size_t count, size_t size);
#define EVO_NEW(pointer, count) evo_allocate(&(pointer), count, sizeof(__typeof__(*(pointer))))

/* Grows an array to hold `needed` items and keeps its contents. New items are not zeroed, and the
 * alignment is malloc's. */
evo_status evo_grow(void *pointer, size_t *capacity, size_t needed, size_t size);
#define EVO_RESERVE(pointer, capacity, needed)                                                     \
    ((size_t)(needed) <= (capacity)                                                                \
         ? EVO_OK                                                                                  \
         : evo_grow(&(pointer), &(capacity), needed, sizeof(__typeof__(*(pointer)))))

/* A local that is released on every way out of its scope, so that EVO_TRY never leaks:
 * `EVO_AUTO(evo_bytes) text = {0};` calls evo_bytes_free(&text), and
 * `EVO_AUTO_FREE float *values = NULL;` calls free(values). */
#define EVO_AUTO(type) __attribute__((cleanup(type##_free))) type
#define EVO_AUTO_FREE __attribute__((cleanup(evo_free_pointee)))
void evo_free_pointee(void *pointer);
