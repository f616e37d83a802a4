/* Two kinds of creature evolve, each on its own cycle, against a scripted player who walks in a
 * circle and swings a sword. Hunters are fit when they stay close to the player, and grazers
 * when they stay near the grass in the middle. Both die if they get in the sword's way.
 *
 *   cc arena.c $(pkg-config --cflags --libs evocade) -lm && ./a.out */
#include <evocade/live.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICKS = 24000, SEASONS = 6, SPEED = 0, CHASE, GRAZE, SHYNESS };

static const evo_bit_field TRAITS[] = {
    {"speed", 6, 0, 3}, {"chase", 6, -1, 1}, {"graze", 6, -1, 1}, {"shyness", 6, 0, 60}};

typedef struct creature {
    double x, y, merit, age;
} creature;

typedef struct kind {
    evo_population *population;
    bool hunts;
    uint64_t chance;
    double merit, samples; /* of this season */
} kind;

static void *spawn(void *game, const evo_individual *individual) {
    (void)individual;
    kind *own = game;
    creature *born = calloc(1, sizeof *born);
    if (!born) abort();
    double bearing = 6.283 * evo_roll(&own->chance);
    born->x = 150 * cos(bearing);
    born->y = 150 * sin(bearing);
    return born;
}

static void remove_creature(void *game, const evo_individual *individual) {
    (void)game;
    free(individual->creature);
}

static void check(evo_status status) {
    if (status == EVO_OK) return;
    fprintf(stderr, "%s\n", evo_last_error());
    exit(status);
}

static void live_a_tick(kind *own, const evo_individual *one, double walked) {
    const double *trait = one->values;
    creature *c = one->creature;
    double dx = 100 * cos(walked) - c->x, dy = 100 * sin(walked) - c->y;
    double to_player = hypot(dx, dy) + 1e-9, to_grass = hypot(c->x, c->y) + 1e-9;
    double pull = to_player < trait[SHYNESS] ? -1 : trait[CHASE];
    c->x += trait[SPEED] * (pull * dx / to_player - trait[GRAZE] * c->x / to_grass);
    c->y += trait[SPEED] * (pull * dy / to_player - trait[GRAZE] * c->y / to_grass);

    double merit = 1 / (1 + (own->hunts ? to_player : to_grass) / 30);
    own->merit += merit;
    own->samples++;
    c->merit += merit;
    check(evo_population_report(own->population, one->id, c->merit / ++c->age));
    if (to_player < 8) check(evo_population_remove(own->population, one->id));
}

static void add_kind(evo_manager *manager, const char *name, uint32_t cycle_ticks, kind *own) {
    evo_population_plan plan = evo_population_usual_plan(name);
    plan.layout = (evo_bit_layout){.fields = TRAITS, .count = 4, .whole_fields = true};
    plan.max_count = 40;
    plan.cycle_ticks = cycle_ticks;
    plan.spawn = spawn;
    plan.remove = remove_creature;
    plan.game = own;
    check(evo_manager_add(manager, &plan, &own->population));
}

int main(void) {
    evo_manager *manager;
    kind kinds[2] = {{.hunts = true, .chance = 1}, {.chance = 2}};
    check(evo_manager_open(&manager));
    add_kind(manager, "hunters", 500, &kinds[0]);
    add_kind(manager, "grazers", 800, &kinds[1]);

    puts("  tick  hunters' fitness  cycles  grazers' fitness  cycles");
    for (int tick = 1; tick <= TICKS; tick++) {
        for (kind *own = kinds; own < kinds + 2; own++)
            for (evo_individual one = {0}; evo_population_next(own->population, one.id, &one);)
                live_a_tick(own, &one, 0.01 * tick);
        check(evo_manager_tick(manager));

        if (tick % (TICKS / SEASONS)) continue;
        printf("%6d", tick);
        for (kind *own = kinds; own < kinds + 2; own++) {
            printf("%18.3f%8d", own->merit / own->samples,
                   (int)evo_population_cycles(own->population));
            own->merit = own->samples = 0;
        }
        putchar('\n');
    }
    evo_manager_close(manager);
}
