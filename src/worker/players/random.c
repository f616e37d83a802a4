/* The baseline that draws each action uniformly from the legal ones. */
#include "worker/players/draw.h"

typedef struct random_player {
    vrandom random;
    evo_batch *batch;
} random_player;

static evo_status random_create(evo_batch *batch, void **self) {
    random_player *player;
    EVO_TRY(EVO_NEW(player, 1));
    player->batch = batch;
    *self = player;
    return EVO_OK;
}

static evo_status random_assign(void *self, int lane, const evo_assignment *assignment) {
    random_player *player = self;
    vrandom_set(&player->random, lane,
                evo_random32_of(evo_subkey(assignment->episode->key, EVO_ACTING)));
    return EVO_OK;
}

static void random_act(void *self) {
    random_player *player = self;
    draw_actions(player->batch, &player->random, vmask_of_bits(ALL_LANES));
}

const evo_player EVO_PER_ISA(evo_player_random) = {
    .kind = EVO_AGENT_RANDOM,
    .create = random_create,
    .destroy = free,
    .assign = random_assign,
    .act = random_act,
};
