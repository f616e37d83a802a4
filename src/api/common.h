/* What the files of the public API share. */
#pragma once

#include "common/c_locale.h"
#include "master/agents/source.h"

#include <evocade/evocade.h>

/* A configuration's section from its JSON, or from just the name in it. */
evo_status evo_section_of_text(const char *text, cJSON **section);
/* Makes a "game" section that has no name that of a program's own table. */
evo_status evo_name_host_game(cJSON *section);
/* Opens the game that evo_env_open's first arguments name. With `described`, a table is as
 * evo_describe_game says. */
evo_status evo_open_named_game(const char *game, const evo_plugin *table, bool described,
                               evo_model *model);
/* Prints JSON as text for evo_free. */
evo_status evo_hand_out_json(const cJSON *json, char **text);

/* From the JSON of an agent's file. */
evo_status evo_agent_of_json(const cJSON *file, evo_agent **agent);
const evo_source *evo_agent_source(const evo_agent *agent);
/* An agent with a copy of the network and of the spec, which must fit each other. */
evo_status evo_agent_of_network(evo_span network, const evo_game_spec *spec, evo_agent **agent);
