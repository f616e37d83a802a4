/* Plays orders on one rollout, so that lanes refill from one order to the next, and writes their
 * reports. Every rank that plays has one. */
#pragma once

#include "worker/rollout/rollout.h"
#include "worker/transport/protocol.h"

typedef struct evo_station evo_station;

/* Destroy it after a failure too. */
evo_status evo_station_create(const evo_model *model, bool sum_rewards, evo_station **station);
/* Takes NULL. */
void evo_station_destroy(evo_station *station);

/* The report will have this header. What the pieces point to must stay in place until then; if that
 * is in `backing` (else NULL), the station swaps it for a spare buffer. */
evo_status evo_station_add(evo_station *station, evo_header header, const evo_pieces *pieces,
                           evo_bytes *backing);
/* Plays for a moment. After a failure, abandon the rest. */
evo_status evo_station_advance(evo_station *station);
/* The same for up to a millisecond, as long as quick episodes are in good supply. */
evo_status evo_station_advance_far(evo_station *station);
/* Writes a finished order's report over `report`, if there is one. */
evo_status evo_station_collect(evo_station *station, evo_bytes *report, bool *finished);
void evo_station_abandon(evo_station *station);

bool evo_station_busy(const evo_station *station);
/* Whether it has begun its newest order, so that the next should be on its way. */
bool evo_station_has_room(const evo_station *station);
