/* Numbers as text, in a library whose host may have set any locale. */
#pragma once

#include "common/memory.h"

#include <locale.h>
#ifdef __APPLE__ /* older macOS declares locale_t only here */
#include <xlocale.h>
#endif

/* The host's locale may write 0,5. This makes it 0.5 on this thread, until the scope ends. */
#define EVO_IN_C_LOCALE                                                                            \
    __attribute__((unused)) EVO_AUTO(evo_host_locale) host_locale_ = evo_enter_c_locale()
typedef locale_t evo_host_locale;
evo_host_locale evo_enter_c_locale(void);
void evo_host_locale_free(const evo_host_locale *locale);
