/* Gathers the statistics of the inputs. Episodes return their own sums, which are added in the
 * order of their jobs and take effect in the next generation, so no rank can change a bit of them.
 */
#include "master/run/training.h"

/* Of each generation. They cost little, and their sums pile up over the generations. */
enum { OBSERVED_EPISODES = 16, FIRST_SLOW_EPISODES = 2 };

/* In a game without chance, nsga2 never plays its survivors again, so they must not change. */
static bool is_frozen(const evo_config *config) {
    return config->method->multi_objective && config->model.spec.deterministic;
}

evo_status evo_inputs_prepare(evo_training *run, const evo_state *saved) {
    const evo_config *config = run->config;
    if (!config->evaluation.normalise) return EVO_OK;
    run->context.normaliser = &run->inputs;
    run->evaluation.observed_episodes = is_frozen(config) ? 0 : OBSERVED_EPISODES;
    EVO_TRY(evo_normaliser_init(&run->inputs, config->model.spec.inputs,
                                evo_config_start_from(config) || is_frozen(config)));
    return saved ? evo_normaliser_load(&run->inputs, saved) : EVO_OK;
}

evo_status evo_inputs_begin(evo_training *run) {
    const evo_config *config = run->config;
    if (!run->context.normaliser || run->inputs.count || run->counts.generations) return EVO_OK;
    EVO_AUTO(evo_bytes) agent = {0}, sums = {0};
    EVO_AUTO(evo_submission) first = {0};
    bool started = evo_config_start_from(config);
    EVO_TRY(started ? evo_training_load_start(run, &agent)
                    : evo_bytes_append(&agent, &(uint32_t){EVO_AGENT_RANDOM}, sizeof(uint32_t)));
    uint32_t count = config->model.slow ? FIRST_SLOW_EPISODES : OBSERVED_EPISODES;
    EVO_TRY(evo_submission_add_agent(&first, evo_bytes_span(&agent),
                                     evo_episodes_of(config->seed, EVO_TRAINING, UINT64_MAX, count),
                                     EVO_INPUTS));
    EVO_TRY(evo_evaluator_play(run->evaluator, &first));
    EVO_TRY(evo_submission_take_input_sums(&first, run->inputs.inputs, &sums));
    evo_normaliser_add(&run->inputs, evo_bytes_span(&sums));
    run->counts.total_steps += evo_submission_steps(&first);
    if (!started) return EVO_OK;
    /* Its copies in the search are off by a rounding, so it is a challenger itself. */
    EVO_TRY(evo_blobs_add(&run->champion.challengers, evo_bytes_span(&agent)));
    /* Only now can its weights be put in the search's terms. */
    config->method->destroy(run->method);
    run->method = NULL;
    return evo_training_start_method(run);
}

evo_status evo_inputs_fold(const evo_training *run, evo_blobs *networks) {
    /* A learner reads the normaliser itself. */
    return run->config->method->traced ? EVO_OK
                                       : evo_normaliser_fold(run->context.normaliser, networks);
}
