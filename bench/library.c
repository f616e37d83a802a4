/* Times the public C API.
 *
 *   bench_library train CONFIG FOLDER             a run's generations; the work is their steps
 *   bench_library table CONFIG FOLDER             the same, on the example CartPole as a table
 *   bench_library env GAME SECONDS                evo_env_step, with the resets that it leads to
 *   bench_library agent PATH SECONDS              evo_agent_act
 *   bench_library evolver METHOD SIZE SECONDS     generations of ask and tell, on Rosenbrock */
#include "../tests/unit/search/problems.h"
#include "bench.h"
#include "common/random.h"

#include <evocade/evocade.h>

enum { CALLS = 4096 }; /* between two looks at the clock */
enum { GENERATIONS = 100, OBSERVATIONS = 64 };

typedef struct lap {
    double began, ended, steps;
} lap;

static bool note_progress(void *context, const evo_standing *standing) {
    lap *loop = context;
    loop->ended = cpu_seconds();
    loop->steps = (double)standing->steps;
    if (!standing->generations) loop->began = loop->ended;
    return false;
}

static evo_status time_training(const char *config, const char *folder, const evo_plugin *game) {
    lap loop = {0};
    evo_train_options options = {
        .out = folder, .game = game, .on_progress = note_progress, .context = &loop};
    EVO_TRY(evo_train_json(config, &options, NULL));
    return print_sample(loop.steps, loop.ended - loop.began);
}

static evo_status time_steps(evo_env *env, double seconds) {
    evo_turn turn = {.truncated = true};
    uint64_t steps = 0;
    double began = cpu_seconds();
    do {
        for (int call = 0; call < CALLS; call++, steps++) {
            if (turn.terminated || turn.truncated) EVO_TRY(evo_env_reset(env, steps, &turn));
            EVO_TRY(evo_env_step(env, &(float){(float)(steps % 2)}, &turn));
        }
    } while (cpu_seconds() - began < seconds);
    return print_sample((double)steps, cpu_seconds() - began);
}

static evo_status time_actions(evo_agent *agent, double seconds) {
    size_t inputs = evo_agent_layout(agent)->inputs, calls = 0;
    EVO_AUTO_FREE float *seen = NULL, *action = NULL;
    EVO_TRY(EVO_NEW(seen, OBSERVATIONS * inputs));
    EVO_TRY(EVO_NEW(action, 1 + evo_agent_layout(agent)->controls));
    evo_random random = {1};
    for (size_t i = 0; i < OBSERVATIONS * inputs; i++) seen[i] = (float)evo_normal(&random);
    EVO_TRY(evo_agent_reset(agent));
    double began = cpu_seconds();
    do {
        for (int call = 0; call < CALLS; call++, calls++)
            evo_agent_act(agent, seen + calls % OBSERVATIONS * inputs, action);
    } while (cpu_seconds() - began < seconds);
    return print_sample((double)calls, cpu_seconds() - began);
}

static evo_status evolve(evo_evolver *evolver, size_t dimensions) {
    static double fitness[MOST_POINTS];
    for (int generation = 0; generation < GENERATIONS; generation++) {
        size_t count;
        EVO_TRY(evo_evolver_ask(evolver, &count));
        if (count > MOST_POINTS) return evo_fail(EVO_BAD_INPUT, "the population is too large");
        for (size_t i = 0; i < count; i++)
            fitness[i] = -rosenbrock(evo_evolver_point(evolver, i), dimensions);
        EVO_TRY(evo_evolver_tell(evolver, fitness));
    }
    return EVO_OK;
}

/* Each search starts afresh before it has converged, and its opening is timed too. */
static evo_status time_searches(const char *method, size_t dimensions, double seconds) {
    evo_goal goal = {.dimensions = dimensions};
    double began = cpu_seconds();
    do {
        evo_evolver *evolver;
        goal.seed++;
        EVO_TRY(evo_evolver_open(method, &goal, &evolver));
        evo_status status = evolve(evolver, dimensions);
        evo_evolver_close(evolver);
        EVO_TRY(status);
    } while (cpu_seconds() - began < seconds);
    return print_sample((double)goal.seed * GENERATIONS, cpu_seconds() - began);
}

static evo_status measure(int count, char **words) {
    const char *part = count >= 3 ? words[0] : "";
    double seconds = strtod(words[count - 1], NULL);
    if (strcmp(part, "train") == 0) return time_training(words[1], words[2], NULL);
    if (strcmp(part, "table") == 0) return time_training(words[1], words[2], &evocade_plugin);
    if (strcmp(part, "evolver") == 0) return time_searches(words[1], whole(words[2]), seconds);
    if (strcmp(part, "env") == 0) {
        evo_env *env;
        EVO_TRY(evo_env_open(words[1], NULL, &env));
        evo_status status = time_steps(env, seconds);
        evo_env_close(env);
        return status;
    }
    if (strcmp(part, "agent") == 0) {
        evo_agent *agent;
        EVO_TRY(evo_agent_load(words[1], &agent));
        evo_status status = time_actions(agent, seconds);
        evo_agent_close(agent);
        return status;
    }
    return evo_fail(EVO_BAD_INPUT, "usage: train|table|env|agent|evolver ...; see library.c");
}

int main(int argc, char **argv) { return bench_main(argc, argv, measure); }
