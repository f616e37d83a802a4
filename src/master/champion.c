#include "master/champion.h"

#include <math.h>

void evo_champion_free(evo_champion *champion) {
    evo_bytes_free(&champion->agent);
    evo_blobs_free(&champion->challengers);
}

evo_status evo_champion_save(const evo_champion *champion, evo_state *state) {
    double validation =
        isnan(champion->validation) ? NAN : champion->validation; /* NaNs differ in sign */
    EVO_TRY(evo_state_put(state, "champion/agent", EVO_U8, champion->agent.size, 1,
                          champion->agent.data));
    EVO_TRY(evo_state_put(state, "champion/bred", EVO_U64, 1, 1, &champion->bred));
    EVO_TRY(evo_state_put(state, "champion/crowned", EVO_U64, 1, 1, &champion->crowned));
    EVO_TRY(evo_state_put(state, "champion/validation", EVO_F64, 1, 1, &validation));
    EVO_TRY(evo_state_put(state, "challengers/solver", EVO_U8, 1, 1, &(uint8_t){champion->solver}));
    return evo_state_put_blobs(state, "challengers", &champion->challengers);
}

evo_status evo_champion_load(evo_champion *champion, const evo_state *state) {
    evo_span agent;
    uint8_t solver;
    EVO_TRY(evo_state_view(state, "champion/agent", EVO_U8, &agent.size, 1, &agent.data));
    EVO_TRY(evo_bytes_append(&champion->agent, agent.data, agent.size));
    EVO_TRY(evo_state_get(state, "champion/bred", EVO_U64, 1, 1, &champion->bred));
    EVO_TRY(evo_state_get(state, "champion/crowned", EVO_U64, 1, 1, &champion->crowned));
    EVO_TRY(evo_state_get(state, "champion/validation", EVO_F64, 1, 1, &champion->validation));
    EVO_TRY(evo_state_get(state, "challengers/solver", EVO_U8, 1, 1, &solver));
    champion->solver = solver;
    return evo_state_get_blobs(state, "challengers", &champion->challengers);
}

evo_status evo_champion_add_jobs(const evo_champion *champion, const evo_config *config,
                                 evo_round *round) {
    evo_episodes episodes =
        evo_episodes_of(config->seed, EVO_VALIDATION, 0, config->evaluation.validation_episodes);
    for (size_t i = 0; i < champion->challengers.count; i++)
        EVO_TRY(evo_round_add_scored(round, evo_blobs_at(&champion->challengers, i), episodes));
    return EVO_OK;
}

evo_status evo_champion_judge(evo_champion *champion, const double *scores, uint64_t bred) {
    for (size_t i = 0; i < champion->challengers.count; i++) {
        bool better =
            scores[i] > champion->validation || (isnan(champion->validation) && !isnan(scores[i]));
        if (champion->agent.size && !better) continue;
        evo_span agent = evo_blobs_at(&champion->challengers, i);
        champion->agent.size = 0;
        EVO_TRY(evo_bytes_append(&champion->agent, agent.data, agent.size));
        champion->bred = bred;
        champion->crowned = bred + 1;
        champion->validation = scores[i];
    }
    evo_blobs_clear(&champion->challengers);
    return EVO_OK;
}

evo_status evo_champion_settle(evo_champion *champion, const evo_config *config, uint64_t bred,
                               evo_dispatch *dispatch, evo_dispatch_hooks hooks) {
    if (!champion->challengers.count) return EVO_OK;
    EVO_AUTO(evo_round) round = {0};
    EVO_AUTO_FREE double *scores = NULL;
    EVO_TRY(evo_champion_add_jobs(champion, config, &round));
    EVO_TRY(EVO_NEW(scores, round.count));
    EVO_TRY(evo_dispatch_play(dispatch, &round, hooks));
    for (size_t i = 0; i < round.count; i++)
        scores[i] = evo_score_of(round.jobs[i].outcomes, round.jobs[i].episodes.count).mean;
    /* A solver is the only challenger, and takes the title whatever its score. */
    if (champion->solver) champion->agent.size = 0;
    return evo_champion_judge(champion, scores, bred);
}
