/* Times NEAT's breeding, without a game: bench_neat_breeding POPULATION SPECIES [INPUTS] [AGE]
 *
 * Genomes of 9 inputs and 2 outputs evolve under random fitness, held at 28 links by a cap. With
 * an AGE they instead evolve freely for that many generations first. Prints one JSON object. */
#include "bench.h"
#include "master/methods/neat/population.h"
#include "master/methods/shared/method.h"

enum { ASK, MEANWHILE, TELL, SAVE, PARTS };
enum { WARM_UP = 60, TIMED = 32 };

typedef struct bench {
    const evo_method *method;
    void *self;
    evo_blobs candidates;
    double *fitness;
    double seconds[PARTS], species;
} bench;

/* CPU time since the last call. */
static double lap(void) {
    static double last;
    double now = cpu_seconds(), lapse = now - last;
    last = now;
    return lapse;
}

static evo_status breed(bench *b, uint64_t generation, size_t count, bool timed) {
    evo_random random = evo_stream(1, EVO_TRAINING, generation, 0);
    for (size_t i = 0; i < count; i++) b->fitness[i] = evo_uniform(&random);
    evo_blobs_clear(&b->candidates);
    EVO_AUTO(evo_state) state = {0};
    evo_measure measures[EVO_MAX_MEASURES];
    lap();
    EVO_TRY(b->method->ask(b->self, generation, &b->candidates));
    b->seconds[ASK] += timed * lap();
    EVO_TRY(b->method->meanwhile(b->self, generation));
    b->seconds[MEANWHILE] += timed * lap();
    EVO_TRY(b->method->tell(b->self, generation, &(evo_results){count, .fitness = b->fitness}));
    b->method->measure(b->self, measures);
    b->seconds[TELL] += timed * lap();
    if (!timed) return EVO_OK;
    EVO_TRY(b->method->save(b->self, &state));
    b->seconds[SAVE] += lap();
    b->species += measures[0].value;
    return EVO_OK;
}

static evo_status run(int population, int species, int inputs, int age) {
    bench b = {0};
    EVO_TRY(evo_method_find("neat", &b.method));
    neat_settings settings = {0};
    evo_settings_default(b.method->settings, &settings);
    settings.population = population;
    settings.species = species;
    if (!age) {
        settings.genome.max_links = 28;
        settings.genome.add_node = settings.genome.add_link = 0.3;
    }
    evo_game_spec spec = {.inputs = inputs, .actions = 2};
    EVO_TRY(b.method->prepare(&settings, &spec));
    EVO_TRY(b.method->create(&(evo_method_context){1, &settings, &spec, NULL}, NULL, &b.self));
    EVO_TRY(EVO_NEW(b.fitness, population));
    int first = age ? age : WARM_UP;
    for (int generation = 0; generation < first + TIMED; generation++)
        EVO_TRY(breed(&b, generation, population, generation >= first));

    evo_measure measures[EVO_MAX_MEASURES];
    b.method->measure(b.self, measures);
    double *s = b.seconds, ms = 1000.0 / TIMED;
    printf("{\"work\": %d, \"seconds\": %.9f, \"species\": %.1f, \"nodes\": %.1f, \"links\": %.1f, "
           "\"ask_ms\": %.4f, \"speciate_ms\": %.4f, \"tell_ms\": %.4f, \"save_ms\": %.4f}\n",
           TIMED, s[ASK] + s[MEANWHILE] + s[TELL], b.species / TIMED, measures[1].value,
           measures[2].value, s[ASK] * ms, s[MEANWHILE] * ms, s[TELL] * ms, s[SAVE] * ms);
    b.method->destroy(b.self);
    evo_blobs_free(&b.candidates);
    free(b.fitness);
    return EVO_OK;
}

static evo_status measure(int count, char **words) {
    int values[] = {1000, 90, 9, 0};
    for (int i = 0; i < count && i < (int)EVO_COUNT(values); i++) values[i] = whole(words[i]);
    return run(values[0], values[1], values[2], values[3]);
}

int main(int argc, char **argv) { return bench_main(argc, argv, measure); }
