"""What each C sample of the manual takes for granted, and what must hold after it.

The sample goes in the place of SAMPLE.
"""

SURROUNDINGS = {
    "library.md#training": """
        int main(void) {
            SAMPLE
            assert(status == EVO_OK);
        }""",
    "library.md#agents": """
        int main(void) {
            float observation[64] = {0}, action[1] = {-1};
            SAMPLE
            assert(*action >= 0);
        }""",
    "library.md#games-and-the-planner": """
        int main(void) {
            SAMPLE
            assert(evo_env_score(env, NULL) > 0);
        }""",
    "library.md#ask-and-tell": """
        static double my_score(evo_agent *agent) {
            float action;
            evo_agent_act(agent, (float[]){1, 0, 0, 0}, &action);
            return action;
        }
        int main(void) {
            double fitness[200], sum = 0;
            SAMPLE
            for (int i = 0; i < 200; i++) sum += fitness[i];
            assert(sum > 150);
        }""",
    "your-method.md#in-c": """
        int main(void) {
            static double weights[1000];
            size_t count = 3;
            SAMPLE
            assert(scores.count == 3 && scores.means[2] > 0);
        }""",
    "live-populations.md#live-populations": """
        static int ticks, born, gone;
        static uint64_t id, killed_id;
        static void *spawn_wolf(void *game, const evo_individual *wolf) {
            killed_id = id;
            id = wolf->id;
            born++;
            return game;
        }
        static void remove_wolf(void *game, const evo_individual *wolf) { gone++; }
        #define playing (ticks++ < 2000)
        int main(void) {
            double fitness = 1;
            SAMPLE
            assert(born > 50 && gone == born);
        }""",
    "actions.md#several-choices": """
        static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {}
        static void step(const evo_setup *setup, void *state, const float *action, evo_turn *t) {}
        SAMPLE
        int main(void) {
            evo_env *env;
            assert(evo_env_open(NULL, &evocade_plugin, &env) == EVO_OK);
            assert(evo_env_is_masked(env) && evo_env_options(env)[2] == 2);
        }""",
    "seeing.md#text": """
        #include <stdio.h>
        static evo_scene room, *scene = &room;
        static struct { int passed; } state = {7}, *world = &state;
        int main(void) {
            SAMPLE
            assert(scene->count > 1 && scene->shapes[0].figure == EVO_LABEL);
        }""",
    "export.md#c": """
        int main(void) {
            float observation[64] = {0};
            SAMPLE
            assert(pilot_self_test() == 0);
        }""",
}
