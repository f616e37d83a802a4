/* Collect the coins on a board, and keep off its traps. It was not tuned to any compiler. */
#include <evocade/plugin.h>

enum { SIDE = 6, CELLS = SIDE * SIDE, EMPTY = 0, COIN = 1, TRAP = -1 };

static const int DX[] = {1, 0, -1, 0}, DY[] = {0, 1, 0, -1};

typedef struct board {
    int cell[CELLS];
    int x, y;
    uint64_t seed;
} board;

static int cell_at(int x, int y) { return (y + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE; }

static void look(const board *b, evo_turn *turn) {
    for (int i = 0; i < 4; i++) {
        turn->observation[i] = (float)b->cell[cell_at(b->x + DX[i], b->y + DY[i])];
        turn->observation[4 + i] = (float)b->cell[cell_at(b->x + 2 * DX[i], b->y + 2 * DY[i])];
    }
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    board *b = state;
    *b = (board){.seed = seed};
    for (int i = 1; i < CELLS; i++) {
        double luck = evo_roll(&b->seed);
        b->cell[i] = luck < 0.1 ? TRAP : luck < 0.4 ? COIN : EMPTY;
    }
    look(b, turn);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup;
    board *b = state;
    b->x = (b->x + DX[(int)*action] + SIDE) % SIDE;
    b->y = (b->y + DY[(int)*action] + SIDE) % SIDE;
    int *here = &b->cell[cell_at(b->x, b->y)];
    turn->terminated = *here == TRAP;
    if (*here == COIN) {
        turn->reward = 1;
        *here = EMPTY;
        int next = (int)(evo_roll(&b->seed) * CELLS);
        if (b->cell[next] == EMPTY) b->cell[next] = COIN;
    }
    look(b, turn);
}

const evo_plugin evocade_plugin = {.abi = EVO_PLUGIN_ABI,
                                   .name = "coins",
                                   .layout = {.inputs = 8, .actions = 4},
                                   .state_size = sizeof(board),
                                   .max_steps = 200,
                                   .reset = reset,
                                   .step = step};
