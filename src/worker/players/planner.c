/* Plays the planner. It needs only one, since a slow player has one live lane. */
#include "worker/planner/planner.h"
#include "worker/interface/player.h"
#include <evocade/lanes.h>

typedef struct planner_player {
    evo_batch *batch;
    evo_planner *planner;
    uint64_t serial;
    int lane;
} planner_player;

static evo_status planner_create(evo_batch *batch, void **self) {
    planner_player *player;
    EVO_TRY(EVO_NEW(player, 1));
    player->batch = batch;
    *self = player;
    return EVO_OK;
}

static void planner_destroy(void *self) {
    planner_player *player = self;
    evo_planner_destroy(player->planner);
    free(player);
}

static evo_status planner_assign(void *self, int lane, const evo_assignment *assignment) {
    planner_player *player = self;
    if (player->serial != assignment->serial) {
        evo_span agent = assignment->agent;
        evo_planner_settings settings;
        EVO_TRY(evo_planner_take_agent(&agent, &settings));
        evo_planner_destroy(player->planner);
        player->serial = 0;
        EVO_TRY(evo_planner_create(player->batch->model, &settings, &player->planner));
        player->serial = assignment->serial;
    }
    player->lane = lane;
    evo_planner_begin(player->planner, assignment->episode->key);
    return EVO_OK;
}

static void planner_act(void *self) {
    planner_player *player = self;
    player->batch->status = evo_planner_act(player->planner, player->batch, player->lane);
}

const evo_player EVO_PER_ISA(evo_player_planner) = {
    .kind = EVO_AGENT_PLANNER,
    .slow = true,
    .create = planner_create,
    .destroy = planner_destroy,
    .assign = planner_assign,
    .act = planner_act,
};
