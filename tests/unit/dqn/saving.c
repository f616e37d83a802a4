#include "chain.h"
#include "check.h"

#define EVERY_OPTION                                                                               \
    "\"double\": true, \"dueling\": true, \"prioritized\": true, \"n_step\": 3, \"dropout\": "     \
    "0.1, "                                                                                        \
    "\"updates_per_generation\": 7, \"target_every\": 5, \"hidden\": [9], \"batch\": 11, "

static uint64_t hash_of(chain_run *run, bool reload) {
    EVO_AUTO(evo_state) state = {0};
    assert_ok(evo_method_dqn.save(run->dqn, &state));
    if (reload) assert_ok(chain_load(run, &state));
    return evo_state_hash(&state, true);
}

/* The memories are shorter than an episode, wrap round, and never fill. */
Test(dqn, one_answer_on_any_instruction_set_and_across_resumes) {
    const char *const settings[] = {
        "{" EVERY_OPTION "\"replay\": 2}", "{" EVERY_OPTION "\"replay\": 401}",
        "{" EVERY_OPTION "\"replay\": 5000}", "{\"updates_per_generation\": 7, \"replay\": 401}"};
    for (size_t n = 0; n < EVO_COUNT(settings); n++) {
        EVO_AUTO(chain_run) straight = {0};
        chain_start(&straight, settings[n]);
        chain_train(&straight, 5);
        for (int isa = 0; evo_isa_available(isa); isa++) {
            EVO_AUTO(chain_run) resumed = {0};
            assert_ok(evo_isa_force(evo_isa_available(isa)->name));
            chain_start(&resumed, settings[n]);
            for (int generation = 0; generation < 5; generation++) {
                hash_of(&resumed, true);
                chain_train(&resumed, 1);
            }
            cr_assert_eq(hash_of(&resumed, false), hash_of(&straight, false), "%s", settings[n]);
        }
    }
}

Test(dqn, a_saved_memory_keeps_every_bit_and_stores_flags_as_bits) {
    enum { INPUTS = 19, FRAMES = 50 };
    EVO_AUTO(evo_replay) saved = {INPUTS, .capacity = FRAMES},
                         loaded = {INPUTS, .capacity = FRAMES};
    EVO_AUTO_FREE evo_frame *frame = calloc(1, evo_frame_size(INPUTS));
    evo_random random = {1};
    for (int n = 1; n <= 70; n++) {
        frame->action = n % 10 ? n % 3 : EVO_FRAME_CUT;
        frame->reward = (float)evo_normal(&random);
        for (int i = 0; i < INPUTS; i++) frame->observation[i] = (float)evo_below(&random, 2);
        frame->observation[9] = (float)evo_normal(&random);
        if (n == 60) frame->observation[18] = -0.F;
        assert_ok(evo_replay_add(&saved, frame, 1));
    }
    EVO_AUTO(evo_state) state = {0};
    assert_ok(evo_replay_save(&saved, &state));
    assert_ok(evo_replay_load(&loaded, &state, 3));
    cr_assert_arr_eq(loaded.frames, saved.frames, FRAMES * evo_frame_size(INPUTS));
    cr_assert_eq(evo_state_find(&state, "method/replay/varied_inputs")->rows, 2);
    cr_assert_eq(evo_state_find(&state, "method/replay/ones")->columns, 3);
}

static void check_refusal(chain_run *run, const char *name, size_t row, uint32_t bits,
                          const char *words) {
    EVO_AUTO(evo_state) good = {0}, bad = {0};
    assert_ok(evo_method_dqn.save(run->dqn, &good));
    assert_ok(evo_method_dqn.save(run->dqn, &bad));
    ((uint32_t *)evo_state_find(&bad, name)->data)[row] = bits;
    assert_refused(chain_load(run, &bad), words);
    assert_ok(chain_load(run, &good));
}

Test(dqn, a_saved_state_that_no_run_could_reach_is_refused) {
    EVO_AUTO(chain_run) run = {0};
    chain_start(&run, "{" EVERY_OPTION "\"replay\": 5000}");
    chain_train(&run, 1);
    const uint32_t nan = 0x7fc00000, last = run.dqn->replay.count - 1;
    check_refusal(&run, "method/replay/actions", 0, 2, "out of range");
    check_refusal(&run, "method/replay/actions", last, 0, "without an end");
    check_refusal(&run, "method/replay/actions", last - 1, EVO_FRAME_END, "without a step");
    check_refusal(&run, "method/replay/rewards", 3, nan, "out of range");
    check_refusal(&run, "method/replay/values", 3, nan, "out of range");
    check_refusal(&run, "method/replay/varied_inputs", 0, CELLS, "unknown input");
    check_refusal(&run, "method/replay/added", 0, last, "wrong length");
    check_refusal(&run, "method/replay/priorities", 0, 0, "priorities");
    check_refusal(&run, "method/replay/priorities", last, 1, "priorities");
    check_refusal(&run, "method/top_priority", 0, 0, "priorities");
    check_refusal(&run, "method/target_weights", 1, nan, "target_weights");
}
