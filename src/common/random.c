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

/* A point across the strip that the lowest bits choose. Says whether all of the strip's height lies
 * under the bell there, as it does for 98.5% of them. */
static inline bool lands_inside(uint64_t bits, double *x) {
    size_t strip = bits % STRIPS;
    *x = (double)((int64_t)bits >> 11) * 0x1p-52 * edge[strip];
    return __builtin_expect(fabs(*x) < edge[strip + 1], true);
}

double evo_normal(evo_random *random) {
    for (;;) {
        uint64_t bits = evo_bits(random);
        double x;
        if (lands_inside(bits, &x)) return x;
        size_t strip = bits % STRIPS;
        if (strip == 0) return copysign(tail(random), x);
        double y = height[strip] + evo_uniform(random) * (height[strip + 1] - height[strip]);
        if (y < bell(x)) return x;
    }
}

/* The stream stays in a register. Lanes are no faster, since they must gather from the table. */
void evo_normals(evo_random *random, double *normals, size_t count) {
    evo_random stream = *random;
    for (size_t i = 0; i < count; i++) {
        if (lands_inside(evo_bits(&stream), &normals[i])) continue;
        random->counter = stream.counter - EVO_GOLDEN; /* to make that draw again */
        normals[i] = evo_normal(random);
        stream = *random;
    }
    *random = stream;
}
