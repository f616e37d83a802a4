/* A network as JSON, in champion.json and in exports. It reads back to the same bits. */
#pragma once

#include "common/file.h"
#include "common/json.h"
#include "common/network.h"

enum { EVO_MAX_AGENT_FILE = 1 << 29 };

/* Adds the network under "network". */
evo_status evo_network_to_json(evo_span agent, cJSON *parent);
/* Appends the wire form of the "network" in `parent`, after checking it. */
evo_status evo_network_from_json(const cJSON *parent, evo_bytes *agent);
/* The same from an exported file, or from the champion.json of a run's folder. */
evo_status evo_network_load(const char *path, evo_bytes *agent);
/* The file that evo_network_load reads. */
evo_status evo_network_file(const char *path, evo_path *file);
