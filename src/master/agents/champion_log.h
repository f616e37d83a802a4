/* champions.jsonl: a line for each agent that became champion, oldest first. */
#pragma once

#include "common/file.h"
#include "master/agents/champion.h"

/* Appends the champion's line. */
evo_status evo_lineage_print(const evo_champion *champion, evo_bytes *line);

typedef struct evo_lineage {
    evo_path file;
    evo_bytes text;
    evo_span *lines; /* the whole ones: a live or killed run's last may be torn */
    size_t count, capacity;
} evo_lineage;

/* Fills a zeroed lineage from a run's folder. It stays empty if the file is missing. */
evo_status evo_lineage_read(evo_lineage *lineage, const char *folder);
void evo_lineage_free(evo_lineage *lineage);

/* Line `n`, whose "bred", "validation" and "network" describe that champion. */
evo_status evo_lineage_parse(const evo_lineage *lineage, size_t n, cJSON **json);
/* How many of the champions were bred by `generation`. */
evo_status evo_lineage_count_until(const evo_lineage *lineage, int64_t generation, size_t *count);
