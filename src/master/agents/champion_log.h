/* champions.jsonl: a line for each agent that became champion, oldest first. */
#pragma once

#include "common/file.h"
#include "master/agents/champion.h"

/* Appends the champion's line. */
evo_status evo_champion_log_print(const evo_champion *champion, evo_bytes *line);

typedef struct evo_champion_log {
    evo_path file;
    evo_bytes text;
    evo_span *lines; /* the whole ones: a live or killed run's last may be torn */
    size_t count, capacity;
} evo_champion_log;

/* Fills a zeroed log from a run's folder. It stays empty if the file is missing. */
evo_status evo_champion_log_read(evo_champion_log *log, const char *folder);
void evo_champion_log_free(evo_champion_log *log);

/* Line `n`, whose "bred", "validation" and "network" describe that champion. */
evo_status evo_champion_log_parse(const evo_champion_log *log, size_t n, cJSON **json);
/* How many of the champions were bred by `generation`. */
evo_status evo_champion_log_count_until(const evo_champion_log *log, int64_t generation,
                                        size_t *count);
