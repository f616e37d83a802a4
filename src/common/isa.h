/* The instruction sets that lane code is compiled for, and the choice among them. */
#pragma once

#include "common/error.h"

#include <evocade/macros.h>

#include <stdbool.h>
#include <stddef.h>

/* X(name, lanes, argument), widest first. */
#if defined(__x86_64__)
#define EVO_ISAS(X, argument) X(avx512, 16, argument) X(avx2, 8, argument) X(scalar, 1, argument)
#elif defined(__aarch64__)
#define EVO_ISAS(X, argument) X(neon, 4, argument) X(scalar, 1, argument)
#else
#define EVO_ISAS(X, argument) X(scalar, 1, argument)
#endif

static inline size_t evo_round_up_for_lanes(size_t count) {
    return (count + EVO_MAX_LANES - 1) / EVO_MAX_LANES * EVO_MAX_LANES;
}

typedef struct evo_isa {
    const char *name;
    int lanes, index;
} evo_isa;

/* The one that was forced, or else the widest that this processor has. */
const evo_isa *evo_isa_current(void);
evo_status evo_isa_force(const char *name);
/* The ones that this processor has, by rising `n`; then NULL. */
const evo_isa *evo_isa_available(int n);

/* Lane code defines `const TYPE EVO_PER_ISA(symbol)`. Other code writes
 * `EVO_ISA_DECLARE(TYPE, symbol);` once, and EVO_ISA_PICK(symbol) for a pointer to the current. */
#define EVO_ISA_DECLARE(type, symbol) extern const type EVO_ISAS(EVO_ISA_NAME_, symbol) symbol##_end
#define EVO_ISA_PICK(symbol)                                                                       \
    ((__typeof__(&symbol##_scalar)[]){EVO_ISAS(EVO_ISA_ADDRESS_, symbol)}[evo_isa_current()->index])
#define EVO_ISA_NAME_(isa, lanes, symbol) symbol##_##isa,
#define EVO_ISA_ADDRESS_(isa, lanes, symbol) &symbol##_##isa,
