/* A car with five ray sensors on a track. The score is the laps driven without touching a wall. */
#include <evocade/plugin.h>

#include <math.h>

#define PI 3.14159265F
#define RADIUS 4.F /* of the car */
#define SIGHT 120.F
#define TOP_SPEED 5.F

enum { RAYS = 5, CORNERS = 10 };
enum { STEERING, THROTTLE };

typedef struct point {
    float x, y;
} point;

/* The outer and the inner wall, each a loop around (0, 0). */
static const point WALLS[2][CORNERS] = {
    {{190, 0},
     {170, 110},
     {60, 140},
     {-10, 95},
     {-120, 140},
     {-190, 60},
     {-170, -90},
     {-70, -140},
     {40, -100},
     {150, -130}},
    {{135, 0},
     {125, 70},
     {70, 85},
     {-5, 40},
     {-105, 80},
     {-135, 45},
     {-120, -60},
     {-65, -85},
     {40, -45},
     {115, -70}},
};

typedef struct car {
    point at;
    float heading, speed;
} car;

/* How far a ray goes before it meets a wall. */
static float cast(point from, float angle) {
    point ray = {cosf(angle), sinf(angle)};
    float nearest = SIGHT;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < CORNERS; i++) {
            point a = WALLS[side][i], b = WALLS[side][(i + 1) % CORNERS];
            point wall = {b.x - a.x, b.y - a.y}, to = {a.x - from.x, a.y - from.y};
            float over = 1 / (ray.x * wall.y - ray.y * wall.x);
            float distance = (to.x * wall.y - to.y * wall.x) * over;
            float along = (to.x * ray.y - to.y * ray.x) * over;
            if (distance > 0 && distance < nearest && along >= 0 && along <= 1) nearest = distance;
        }
    return nearest;
}

static float ray_angle(const car *c, int n) { return c->heading + PI / 4 * (float)(n - 2); }

/* Returns the shortest ray. */
static float observe(const car *c, evo_turn *turn) {
    float shortest = SIGHT;
    for (int n = 0; n < RAYS; n++) {
        float distance = cast(c->at, ray_angle(c, n));
        turn->observation[n] = 2 * distance / SIGHT - 1;
        shortest = fminf(shortest, distance);
    }
    turn->observation[RAYS] = c->speed / TOP_SPEED;
    return shortest;
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    car *c = state;
    *c = (car){.at.x = 150 + 25 * (float)evo_roll(&seed)};
    c->heading = PI / 2 + (float)evo_roll(&seed) - 0.5F;
    observe(c, turn);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup;
    car *c = state;
    point was = c->at;
    c->speed = fminf(fmaxf(c->speed + 0.15F * action[THROTTLE], 1), TOP_SPEED);
    c->heading += 0.25F * action[STEERING] / c->speed; /* a fast car turns less */
    c->at.x += c->speed * cosf(c->heading);
    c->at.y += c->speed * sinf(c->heading);

    float turned = atan2f(was.x * c->at.y - was.y * c->at.x, was.x * c->at.x + was.y * c->at.y);
    turn->reward = turned / (2 * PI);
    turn->terminated = observe(c, turn) < RADIUS + c->speed;
}

static void draw(const evo_setup *setup, const void *state, evo_scene *scene) {
    (void)setup;
    const car *c = state;
    const point CENTRE = {200, 150}, at = {CENTRE.x + c->at.x, CENTRE.y + c->at.y};
    scene->width = 2 * CENTRE.x;
    scene->height = 2 * CENTRE.y;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < CORNERS; i++) {
            point a = WALLS[side][i], b = WALLS[side][(i + 1) % CORNERS];
            evo_draw(scene, EVO_LINE, EVO_HAZARD, CENTRE.x + a.x, CENTRE.y + a.y, CENTRE.x + b.x,
                     CENTRE.y + b.y);
        }
    for (int n = 0; n < RAYS; n++) {
        float angle = ray_angle(c, n), distance = cast(c->at, angle);
        evo_draw(scene, EVO_LINE, EVO_SENSOR, at.x, at.y, at.x + distance * cosf(angle),
                 at.y + distance * sinf(angle));
    }
    evo_draw(scene, EVO_ARROW, EVO_PLAYER, at.x, at.y, 1.5F * RADIUS, c->heading);
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "car",
    .layout = {.inputs = RAYS + 1,
               .input_names = (const char *const[]){"left", "half left", "ahead", "half right",
                                                    "right", "speed"},
               .controls = 2,
               .ranges = (const evo_range[]){{"steering", -1, 1}, {"throttle", -1, 1}}},
    .state_size = sizeof(car),
    .max_steps = 1000,
    .reset = reset,
    .step = step,
    .draw = draw,
    .frames_per_second = 30,
    .copyable = true,
};
