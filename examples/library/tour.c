/* A tour of libevocade: train, play the champion, ask the planner, and fit a function. */
#include <evocade/evocade.h>

#include <stdio.h>
#include <stdlib.h>

static void must(evo_status status) {
    if (status == EVO_OK) return;
    fprintf(stderr, "tour: %s\n", evo_last_error());
    exit((int)status);
}

/* The agent plays, or with NULL the planner. */
static double play(const char *game, evo_agent *agent) {
    evo_env *env;
    evo_turn turn;
    must(evo_env_open(game, NULL, &env));
    must(evo_env_reset(env, 7, &turn));
    while (!turn.terminated && !turn.truncated) {
        float action;
        if (agent)
            evo_agent_act(agent, turn.observation, &action);
        else
            must(evo_env_plan(env, &action));
        must(evo_env_step(env, &action, &turn));
    }
    double score = evo_env_score(env, NULL);
    evo_env_close(env);
    return score;
}

static void find_the_valley(void) {
    enum { POPULATION = 12 };
    evo_evolver *evolver;
    must(evo_evolver_open("{\"name\": \"cmaes\", \"population\": 12, \"restarts\": false}",
                          &(evo_goal){.seed = 1, .dimensions = 2}, &evolver));
    double fitness[POPULATION], x = 0, y = 0;
    for (int generation = 0; generation < 100; generation++) {
        size_t count;
        must(evo_evolver_ask(evolver, &count));
        for (size_t i = 0; i < count; i++) {
            const double *point = evo_evolver_point(evolver, i);
            x = point[0];
            y = point[1];
            fitness[i] = -(100 * (y - x * x) * (y - x * x) + (1 - x) * (1 - x));
        }
        must(evo_evolver_tell(evolver, fitness));
    }
    printf("Rosenbrock's minimum: %.3f %.3f\n", x, y);
    evo_evolver_close(evolver);
}

int main(void) {
    const char *config = "{\"game\": {\"name\": \"cartpole\"}, \"method\": {\"name\": \"neat\"},"
                         " \"stop\": {\"generations\": 20}}";
    evo_train_options options = {.out = "tour-run", .resume = true, .catch_signals = true};
    int rank, ranks;
    must(evo_train_json(config, &options, NULL));
    must(evo_ranks(&rank, &ranks));
    if (rank > 0) return 0;

    evo_agent *champion;
    must(evo_agent_load("tour-run", &champion));
    printf("the champion of %d rank(s): %g\n", ranks, play("cartpole", champion));
    evo_agent_close(champion);
    printf("the planner in Galaga: %g\n",
           play("{\"name\": \"galaga\", \"max_steps\": 1000}", NULL));
    find_the_valley();
    return 0;
}
