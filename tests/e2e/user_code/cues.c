/* Each step shows a cue for every control, and pays for following them: an episode earns up to 1.
 * An action that is not whole, in range and legal is an error.
 *
 * Define ACTIONS, or OPTIONS as a list; MASKED as 0 or 1; and the INPUTS and OUTPUTS. */
#include <evocade/plugin.h>

#ifndef MASKED
#define OPTIONS 3, 0, 2
#define MASKED 1
#define INPUTS 11
#define OUTPUTS 6
#endif

#ifdef ACTIONS
#define OPTIONS ACTIONS
#endif

static const int COUNTS[] = {OPTIONS};
enum { CONTROLS = sizeof COUNTS / sizeof *COUNTS, STEPS = 10 };

typedef struct cues {
    uint64_t seed;
    float earned, wanted[CONTROLS];
    int legal[CONTROLS]; /* a bit for each option */
} cues;

/* Illegal options get the brightest cue, so a player that ignored the mask would take them. */
static void deal(cues *game, float *observation) {
    float *mask = observation + OUTPUTS;
    for (int i = 0; i < CONTROLS; i++) {
        double roll = evo_roll(&game->seed);
        int wanted = (int)(roll * COUNTS[i]);
        int legal = MASKED ? (int)(evo_roll(&game->seed) * 256) | 1 << wanted : 255;
        game->wanted[i] = COUNTS[i] ? (float)wanted : (float)(2 * roll - 1);
        game->legal[i] = legal;
        if (!COUNTS[i]) *observation++ = game->wanted[i];
        for (int n = 0; n < COUNTS[i]; n++) {
            *observation++ = legal >> n & 1 ? (float)(n == wanted) : 1.5F;
            if (MASKED) *mask++ = (float)(legal >> n & 1);
        }
    }
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    *(cues *)state = (cues){.seed = seed};
    deal(state, turn->observation);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup;
    cues *game = state;
    for (int i = 0; i < CONTROLS; i++) {
        float miss = action[i] - game->wanted[i];
        int option = (int)action[i] & 7;
        if (COUNTS[i] &&
            ((float)option != action[i] || option >= COUNTS[i] || !(game->legal[i] >> option & 1)))
            turn->error = "an illegal action";
        turn->reward += (COUNTS[i] ? (float)(miss == 0) : 1 - miss * miss) / (CONTROLS * STEPS);
    }
    game->earned += turn->reward;
    deal(game, turn->observation);
}

static double score(const evo_setup *setup, const void *state, float *objectives) {
    (void)setup;
    return objectives[0] = objectives[1] = ((const cues *)state)->earned;
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "cues",
#ifdef ACTIONS
    .layout = {.inputs = INPUTS, .actions = ACTIONS, .idle_action = 2, .objectives = 2},
#else
    .layout = {.inputs = INPUTS, .controls = CONTROLS, .objectives = 2},
    .options = COUNTS,
#endif
    .masked = MASKED,
    .state_size = sizeof(cues),
    .max_steps = STEPS,
    .reset = reset,
    .step = step,
    .score = score,
    .copyable = true,
};
