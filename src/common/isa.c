#include "common/isa.h"

#include "common/memory.h"

#include <stdio.h>
#include <strings.h>

#define INDEX(name, lanes, unused) INDEX_##name,
#define ENTRY(name, lanes, unused) {#name, lanes, INDEX_##name},
enum { EVO_ISAS(INDEX, _) ISA_COUNT };
static const evo_isa ISAS[] = {EVO_ISAS(ENTRY, _)};

static const evo_isa *forced;

/* A processor that has one of the sets has all the narrower ones. */
static int widest(void) {
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return INDEX_scalar;
    if (!__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512vl"))
        return INDEX_avx2;
#endif
    return 0;
}

const evo_isa *evo_isa_available(int n) {
    return widest() + n < ISA_COUNT ? &ISAS[widest() + n] : NULL;
}

const evo_isa *evo_isa_current(void) { return forced ? forced : &ISAS[widest()]; }

evo_status evo_isa_force(const char *name) {
    char names[64] = "";
    for (int i = widest(); i < ISA_COUNT; i++) {
        if (strcasecmp(name, ISAS[i].name) == 0) {
            forced = &ISAS[i];
            return EVO_OK;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", ISAS[i].name);
    }
    return evo_fail(EVO_BAD_INPUT, "instruction set \"%s\" is not available; this processor has %s",
                    name, names);
}
