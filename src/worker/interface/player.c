#include "worker/interface/player.h"

#include "registry.h"

#define DECLARE(name) EVO_ISA_DECLARE(evo_player, evo_player_##name);
EVO_PLAYERS(DECLARE)

evo_status evo_player_find(evo_span agent, const evo_player **player) {
#define PICK(name) EVO_ISA_PICK(evo_player_##name),
    const evo_player *const players[] = {EVO_PLAYERS(PICK) NULL};
    for (int i = 0; (*player = players[i]); i++)
        if (players[i]->kind == evo_agent_kind_of(agent)) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "unknown kind of agent %u", evo_agent_kind_of(agent));
}
