/* A live population, as a game would save and load it. It prints a sum of the genes four cycles on.
 *
 *   population save|load FILE */
#include <evocade/live.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(evo_status status) {
    if (status == EVO_OK) return;
    fprintf(stderr, "%s\n", evo_last_error());
    exit(status);
}

static uint64_t breed(evo_manager *manager, evo_population *population, int cycles) {
    uint64_t sum = 0;
    for (int cycle = 0; cycle < cycles; cycle++) {
        for (evo_individual one = {0}; evo_population_next(population, one.id, &one);) {
            check(evo_population_report(population, one.id, one.values[0] - one.values[1]));
            sum = 31 * sum + one.genes[0] + one.id;
        }
        check(evo_manager_tick(manager));
    }
    return sum;
}

int main(int argc, char **argv) {
    static const evo_bit_field FIELDS[] = {{"speed", 6, 0, 3}, {"size", 5, -1, 1}};
    if (argc != 3) return EVO_BAD_INPUT;
    evo_manager *manager;
    evo_population *population;
    evo_population_plan plan = evo_population_usual_plan("wolves");
    plan.layout = (evo_bit_layout){.fields = FIELDS, .count = 2};
    plan.max_count = 12;
    plan.cycle_ticks = 1;
    check(evo_manager_open(&manager));
    check(evo_manager_add(manager, &plan, &population));
    if (strcmp(argv[1], "save") == 0) {
        breed(manager, population, 5);
        check(evo_population_save(population, argv[2]));
    } else {
        check(evo_population_load(population, argv[2]));
    }
    printf("%" PRIu64 "\n", breed(manager, population, 4));
    evo_manager_close(manager);
    return 0;
}
