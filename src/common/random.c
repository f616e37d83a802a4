/* Normal draws by the ziggurat method (Marsaglia and Tsang 2000). */
#include "common/random.h"

#include "common/maths.h"

enum { STRIPS = 256 };
static const double TAIL_START = 3.6541528853610088, STRIP_AREA = 0.00492867323399;

static double edge[STRIPS + 1], height[STRIPS + 1];

static double bell(double x) { return evo_exp(-0.5 * x * x); }

__attribute__((constructor)) static void stack_strips(void) {
    edge[0] = STRIP_AREA / bell(TAIL_START);
    edge[1] = TAIL_START;
    for (int i = 2; i < STRIPS; i++)
        edge[i] = sqrt(-2 * evo_log(STRIP_AREA / edge[i - 1] + bell(edge[i - 1])));
    for (int i = 0; i <= STRIPS; i++) height[i] = bell(edge[i]);
}

static double tail(evo_random *random) {
    for (;;) {
        double x = -evo_log(1 - evo_uniform(random)) / TAIL_START;
        double y = -evo_log(1 - evo_uniform(random));
        if (2 * y > x * x) return TAIL_START + x;
    }
}

double evo_normal(evo_random *random) {
    for (;;) {
        uint64_t bits = evo_bits(random);
        int strip = (int)(bits % STRIPS);
        double x = (double)((int64_t)bits >> 11) * 0x1p-52 * edge[strip];
        if (fabs(x) < edge[strip + 1]) return x;
        if (strip == 0) return copysign(tail(random), x);
        double y = height[strip] + evo_uniform(random) * (height[strip + 1] - height[strip]);
        if (y < bell(x)) return x;
    }
}
