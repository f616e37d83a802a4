#include "master/methods/shared/method.h"

#include "registry.h"

#define DECLARE(name) extern const evo_method evo_method_##name;
EVO_METHODS(DECLARE)

#define ADDRESS(name) &evo_method_##name,
static const evo_method *const METHODS[] = {EVO_METHODS(ADDRESS) NULL};

const evo_method *evo_method_at(int n) { return METHODS[n]; }

evo_status evo_method_find(const char *name, const evo_method **method) {
#define NAME(method) evo_method_##method.name,
    const char *const names[] = {EVO_METHODS(NAME) NULL};
    int n;
    EVO_TRY(evo_choose_name(name, names, "method", &n));
    *method = METHODS[n];
    return EVO_OK;
}
