#include "check.h"

#include <evocade/evocade.h>

Test(api, an_evolvers_agents_keep_their_options_and_mask_through_json) {
    static const int OPTIONS[] = {3, 0, 2};
    evo_goal goal = {.seed = 1, .layout = {.inputs = 6, .controls = 3}};
    evo_evolver *evolver;
    size_t count;
    assert_ok(evo_evolver_open_choices("neat", &goal, OPTIONS, true, &evolver));
    assert_ok(evo_evolver_ask(evolver, &count));
    for (size_t i = 0; i < 10; i++) {
        evo_agent *bred, *read;
        char *json;
        float action[3];
        assert_ok(evo_evolver_agent(evolver, i, &bred));
        assert_ok(evo_agent_to_json(bred, &json));
        assert_ok(evo_agent_from_json(json, &read));
        cr_assert(evo_agent_is_masked(read));
        cr_assert_arr_eq(evo_agent_options(read), OPTIONS, sizeof OPTIONS);
        evo_agent_act(read, (const float[]){0.3F, 0, 0, 1, 0, 1}, action);
        cr_assert(action[0] == 2 && action[2] == 1);
        evo_free(json);
        evo_agent_close(bred);
        evo_agent_close(read);
    }
    evo_evolver_close(evolver);
    goal.dimensions = 3;
    assert_refused(evo_evolver_open_choices("ga", &goal, OPTIONS, false, &evolver), "not points");
}
