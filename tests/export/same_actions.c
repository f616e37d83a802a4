/* same_actions RUN GAME COUNT: plays COUNT steps with the run's champion, and shows each
 * observation to the exported `pilot` too. Prints how many actions were the same, and how many
 * changes of action there were. */
#include <evocade/evocade.h>

#include <stdio.h>
#include <stdlib.h>

void pilot_reset(void *state);
const float *pilot_act(void *state, const float *observation, float *action);
int pilot_self_test(void);

static void check(evo_status status) {
    if (status == EVO_OK) return;
    fprintf(stderr, "%s\n", evo_last_error());
    exit(1);
}

int main(int argc, char **argv) {
    static float state[4096];
    evo_agent *agent;
    evo_env *env;
    evo_turn turn = {.terminated = true};
    if (argc != 4 || pilot_self_test() != 0) return 1;
    check(evo_agent_load(argv[1], &agent));
    check(evo_env_open(argv[2], NULL, &env));
    long same = 0, changes = 0;
    float ours = 0, theirs = 0;
    for (long step = strtol(argv[3], NULL, 10); step > 0; step--) {
        if (turn.terminated || turn.truncated) {
            check(evo_env_reset(env, step, &turn));
            check(evo_agent_reset(agent));
            pilot_reset(state);
        }
        float before = ours;
        evo_agent_act(agent, turn.observation, &ours);
        pilot_act(state, turn.observation, &theirs);
        same += ours == theirs;
        changes += ours != before;
        check(evo_env_step(env, &ours, &turn));
    }
    printf("%ld %ld\n", same, changes);
    evo_env_close(env);
    evo_agent_close(agent);
}
