/* What the files of the public API share. */
#pragma once

#include "master/source.h"

#include <evocade/evocade.h>

#include <locale.h>

/* The host's locale may write 0,5. This makes it 0.5 on this thread, until the scope ends. */
#define EVO_IN_C_LOCALE EVO_AUTO(evo_host_locale) host_locale_ = evo_enter_c_locale()
typedef locale_t evo_host_locale;
evo_host_locale evo_enter_c_locale(void);
void evo_host_locale_free(const evo_host_locale *locale);

/* A configuration's section from its JSON, or from just the name in it. */
evo_status evo_section_of_text(const char *text, cJSON **section);
/* Makes a "game" section that has no name that of a program's own table. */
evo_status evo_name_host_game(cJSON *section);
/* Prints JSON as text for evo_free. */
evo_status evo_hand_out_json(const cJSON *json, char **text);

/* An agent with a copy of the network and of the shape, which must fit each other. */
evo_status evo_agent_of_network(evo_span network, const evo_game_shape *shape, evo_agent **agent);
