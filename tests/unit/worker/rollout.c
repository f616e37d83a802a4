#include "check.h"
#include "networks.h"
#include "play.h"
#include "worker/planner/settings.h"

enum { TASKS = 24, EPISODES = 12 };

static void open_asteroids(evo_model *model) {
    const evo_game *game;
    assert_ok(evo_game_find("asteroids", &game));
    assert_ok(evo_model_init(model, game));
    assert_ok(evo_model_open(model));
}

/* Kinds, layouts and activations that cannot share lanes, mixed with ones that can. */
static void make_agents(evo_blobs *agents) {
    evo_random random = {8};
    for (uint32_t i = 0; i < TASKS; i++) {
        evo_network_header header = {.activation = i / 5 % 2,
                                     .recurrent = i < 6,
                                     .inputs = 8,
                                     .outputs = 2,
                                     .hidden = i % 4};
        if (i < 12) assert_ok(random_graph(header, &random, &agents->bytes));
        header.hidden = 1;
        header.recurrent = i % 5 < 3;
        header.change_gain = i % 4 < 2 ? 30 : 0;
        if (i >= 12 && i < 22)
            assert_ok(
                random_layers(header, (uint32_t[]){i < 19 ? 6 : 200}, &random, &agents->bytes));
        if (i >= 22)
            assert_ok(evo_bytes_append(&agents->bytes, &(uint32_t){EVO_AGENT_IDLE + i % 2}, 4));
        assert_ok(evo_blobs_close(agents));
    }
}

Test(rollout, an_episode_does_not_depend_on_its_neighbours_or_on_an_abandoned_round) {
    EVO_AUTO(evo_model) model;
    EVO_AUTO(evo_blobs) agents = {0};
    open_asteroids(&model);
    make_agents(&agents);
    evo_running_job tasks[TASKS];
    evo_outcome together[TASKS][EPISODES];
    evo_rollout *rollout;
    assert_ok(evo_rollout_create(&model, true, &rollout));
    for (int attempt = 0; attempt < 2; attempt++) {
        evo_rollout_abandon(rollout);
        for (int i = 0; i < TASKS; i++) {
            tasks[i] = (evo_running_job){.agent = evo_blobs_at(&agents, i),
                                         .episodes = evo_episodes_of(1, EVO_TEST, 0, EPISODES),
                                         .outcomes = together[i]};
            evo_rollout_add(rollout, &tasks[i]);
        }
        assert_ok(evo_rollout_advance(rollout));
    }
    while (evo_rollout_busy(rollout)) assert_ok(evo_rollout_advance(rollout));
    int collected = 0;
    while (evo_rollout_collect(rollout)) collected++;
    cr_assert_eq(collected, TASKS);
    evo_rollout_destroy(rollout);

    for (int i = 0; i < TASKS * EPISODES; i++) {
        evo_outcome alone, among = together[i / EPISODES][i % EPISODES];
        evo_running_job task = {
            .agent = tasks[i / EPISODES].agent, .episodes = tasks[0].episodes, .outcomes = &alone};
        task.episodes.first = i % EPISODES;
        task.episodes.count = 1;
        assert_ok(play_job(&model, &task));
        cr_assert(alone.score == among.score && alone.steps == among.steps, "episode %d", i);
        cr_assert(among.reward == among.score && among.steps == among.score + 1);
    }
}

Test(rollout, a_planner_with_impossible_settings_is_refused) {
    EVO_AUTO(evo_model) model;
    EVO_AUTO(evo_bytes) agent = {0};
    open_asteroids(&model);
    evo_planner_settings settings = {0};
    evo_settings_default(EVO_PLANNER_SETTINGS, &settings);
    settings.hold = 0;
    assert_ok(evo_planner_write_agent(&settings, &agent));
    evo_outcome outcome;
    evo_running_job task = {.agent = evo_bytes_span(&agent),
                            .episodes = evo_episodes_of(1, EVO_TEST, 0, 1),
                            .outcomes = &outcome};
    assert_refused(play_job(&model, &task), "hold");
}

Test(rollout, a_network_for_another_game_is_refused) {
    EVO_AUTO(evo_model) model;
    EVO_AUTO(evo_bytes) agent = {0};
    open_asteroids(&model);
    assert_ok(
        random_graph((evo_network_header){.inputs = 4, .outputs = 2}, &(evo_random){1}, &agent));
    evo_outcome outcome;
    evo_running_job task = {.agent = evo_bytes_span(&agent),
                            .episodes = evo_episodes_of(1, EVO_TEST, 0, 1),
                            .outcomes = &outcome};
    assert_refused(play_job(&model, &task), "4 inputs and 2 outputs, but the game needs 8 and 2");
}
