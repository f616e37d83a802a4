/* Times an agent's decisions, one game at a time as a host program would ask for them.
 *
 *   bench_decisions AGENT [EPISODES]
 *
 * A decision is the game's observation and the agent's choice; its time includes one reading of the
 * clock. The last figure is CPU time, and includes the game's own step. */
#include "bench.h"
#include "common/clock.h"
#include "master/agents/source.h"
#include "worker/interface/player.h"

static evo_status play(evo_batch *batch, const evo_player *player, void *self, evo_span agent,
                       int episodes, evo_bytes *times) {
    const evo_game *game = batch->model->game;
    evo_episodes all = evo_episodes_of(1, EVO_TEST, 0, episodes);
    for (int n = 0; n < episodes; n++) {
        evo_episode episode = evo_episode_at(&all, n);
        EVO_TRY(player->assign(self, 0, &(evo_assignment){agent, 1, &episode}));
        game->reset(batch, 0, &episode);
        for (batch->live = 1; batch->live; batch->live &= ~game->step(batch)) {
            double began = evo_seconds();
            game->observe(batch);
            player->act(self);
            double microseconds = 1e6 * (evo_seconds() - began);
            EVO_TRY(batch->status);
            EVO_TRY(evo_bytes_append(times, &microseconds, sizeof microseconds));
        }
    }
    return EVO_OK;
}

static evo_status measure(int given, char **words) {
    int episodes = given > 1 ? whole(words[1]) : 100;
    if (!given || episodes < 1) return evo_fail(EVO_BAD_INPUT, "usage: AGENT [EPISODES]");
    EVO_AUTO(evo_source) source = {0};
    EVO_AUTO(evo_batch) batch = {0};
    EVO_AUTO(evo_bytes) times = {0};
    EVO_TRY(evo_source_open(&source, &(evo_source_query){.path = words[0]}));
    EVO_TRY(evo_batch_init(&batch, &source.config.model));
    const evo_player *player;
    void *self = NULL;
    evo_span agent = evo_bytes_span(&source.agent);
    EVO_TRY(evo_player_find(agent, &player));
    double began = cpu_seconds();
    evo_status status = player->create(&batch, &self);
    if (status == EVO_OK) status = play(&batch, player, self, agent, episodes, &times);
    double seconds = cpu_seconds() - began;
    if (self) player->destroy(self);
    EVO_TRY(status);

    size_t count = times.size / sizeof(double);
    printf("%zu decisions on %s\n", count, evo_isa_current()->name);
    print_percentiles("microseconds a decision", (double *)times.data, count);
    printf("microseconds a whole frame: mean %.3f\n", 1e6 * seconds / (double)count);
    return EVO_OK;
}

int main(int argc, char **argv) { return bench_main(argc, argv, measure); }
