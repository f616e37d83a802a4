#include "common/c_locale.h"

evo_host_locale evo_enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

void evo_host_locale_free(const evo_host_locale *locale) {
    if (*locale) freelocale(uselocale(*locale));
}
