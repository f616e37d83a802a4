/* CartPole and the double pole against their equations in double precision. The systems are
 * unstable, so each step starts from what the game shows. */
#include "fixture.h"

typedef struct cartpole {
    double gravity, cart_mass, pole_mass, half_length, force;
} cartpole;

/* Returns whether the pole has fallen. */
static bool cartpole_step(const cartpole *p, double *s, int action) {
    double mass = p->cart_mass + p->pole_mass, lever = p->pole_mass * p->half_length;
    double push = ((action ? p->force : -p->force) + lever * s[3] * s[3] * sin(s[2])) / mass;
    double angular = (p->gravity * sin(s[2]) - cos(s[2]) * push) /
                     (p->half_length * (4.0 / 3 - p->pole_mass * pow(cos(s[2]), 2) / mass));
    double rates[] = {s[1], push - lever * angular * cos(s[2]) / mass, s[3], angular};
    for (int i = 0; i < 4; i++) s[i] += 0.02 * rates[i];
    return fabs(s[0]) > 2.4 || fabs(s[2]) > 12 * acos(-1) / 180;
}

static void compare_cartpole(const char *settings, cartpole rules) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "cartpole", settings));
    evo_random random = {1};
    int wins = 0, off_track = 0, fallen = 0;
    for (int episode = 0; episode < 300; episode++) {
        double s[4] = {0}, sloppiness = episode % 3 == 0 ? 1 : 0.1, drift = episode % 3 == 1;
        start_episode(&f, 0, (evo_episode){.key = evo_bits(&random)});
        require_inputs(&f, s, 4, 0.05);
        int steps = 0;
        bool dead = false;
        for (; !dead && steps < 500; steps++) {
            for (int i = 0; i < 4; i++) s[i] = input_of(&f, 0, i);
            int action = 0.05 * s[0] + 0.1 * s[1] + s[2] + 0.3 * s[3] > 0.2 * drift;
            if (evo_chance(&random, sloppiness)) action = (int)evo_below(&random, 2);
            dead = cartpole_step(&rules, s, action);
            require(play(&f, action) == (dead || steps == 499) && f.batch.reward[0] == 1,
                    "episode %d, step %d", episode, steps);
            require_inputs(&f, s, 4, 1e-6);
        }
        cr_assert_eq(outcome_of(&f, 0).score, steps);
        cr_assert_eq(outcome_of(&f, 0).flags, dead ? 0 : EVO_WON | EVO_TRUNCATED);
        ++*(!dead ? &wins : fabs(s[0]) > 2.4 ? &off_track : &fallen);
    }
    cr_assert(wins && off_track && fallen, "%d, %d, %d", wins, off_track, fallen);
}

Test(cartpole, follows_the_reference) {
    compare_cartpole("", (cartpole){9.8, 1, 0.1, 0.5, 10});
    compare_cartpole(
        "'gravity': 7, 'cart_mass': 2, 'pole_mass': 0.5, 'half_length': 0.4, 'force': 15",
        (cartpole){7, 2, 0.5, 0.4, 15});
}

static const double SCALES[] = {4.8, 2, 0.52, 2, 0.52, 2};

static void poles_rates(const double *s, double force, double *rate) {
    const double m[] = {0.1, 0.01}, l[] = {0.5, 0.05}, g = -9.8;
    double mass = 1, t[2];
    for (int i = 0; i < 2; i++) {
        double angle = s[2 + 2 * i], spin = s[3 + 2 * i];
        t[i] = 2e-6 * spin / (m[i] * l[i]);
        force += m[i] * l[i] * spin * spin * sin(angle) +
                 0.75 * m[i] * cos(angle) * (t[i] + g * sin(angle));
        mass += m[i] * (1 - 0.75 * pow(cos(angle), 2));
    }
    rate[0] = s[1];
    rate[1] = force / mass;
    for (int i = 0; i < 2; i++) {
        double angle = s[2 + 2 * i];
        rate[2 + 2 * i] = s[3 + 2 * i];
        rate[3 + 2 * i] = -0.75 * (rate[1] * cos(angle) + g * sin(angle) + t[i]) / l[i];
    }
}

/* Returns whether a pole has fallen. */
static bool poles_step(double *s, double force) {
    for (int half = 0; half < 2; half++) {
        double k[4][6], at[6];
        poles_rates(s, force, k[0]);
        for (int stage = 1; stage < 4; stage++) {
            for (int i = 0; i < 6; i++) at[i] = s[i] + (stage < 3 ? 0.005 : 0.01) * k[stage - 1][i];
            poles_rates(at, force, k[stage]);
        }
        for (int i = 0; i < 6; i++)
            s[i] += 0.01 / 6 * (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]);
    }
    return fabs(s[0]) > 2.4 || fmax(fabs(s[2]), fabs(s[4])) > acos(-1) / 5;
}

static void read_poles(fixture *f, double *s) {
    observe(f);
    for (int i = 0; i < 6; i++) s[i] = input_of(f, 0, i) * SCALES[i];
}

/* A linear-quadratic regulator. */
static float balancing_force(const double *s) {
    const double GAINS[] = {-0.684, -1.72, -44.9, -11.9, 38.1, 3.21};
    double force = 0;
    for (int i = 0; i < 6; i++) force += GAINS[i] * s[i];
    return (float)fmax(-10, fmin(force, 10));
}

Test(double_pole, follows_the_reference) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "double-pole", ""));
    evo_random random = {1};
    for (int episode = 0; episode < 200; episode++) {
        start_episode(&f, 0, (evo_episode){0});
        require_inputs(&f, (double[]){0, 0, 0.07 / 0.52, 0, 0, 0}, 6, 1e-7);
        int steps = 0;
        for (bool dead = false; !dead; steps++) {
            double s[6];
            read_poles(&f, s);
            float force = steps < episode ? balancing_force(s) : 20 * evo_uniform(&random) - 10;
            dead = poles_step(s, force);
            require(play(&f, force) == dead, "episode %d, step %d", episode, steps);
            for (int i = 0; i < 6; i++) s[i] /= SCALES[i];
            require_inputs(&f, s, 6, 2e-5);
        }
        cr_assert(outcome_of(&f, 0).score == steps && outcome_of(&f, 0).flags == 0);
    }
}

Test(double_pole, a_regulator_solves_it_and_never_meets_a_denormal) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "double-pole", ""));
    start_episode(&f, 0, (evo_episode){.purpose = EVO_EXAM});
    double s[6];
    do {
        read_poles(&f, s);
        for (int i = 0; i < 6; i++) require(s[i] == 0 || fabs(s[i]) > 1e-10, "%g", s[i]);
    } while (!play(&f, balancing_force(s)));
    evo_outcome outcome = outcome_of(&f, 0);
    cr_assert(outcome.score == 100000 && outcome.flags == (EVO_WON | EVO_TRUNCATED));
    cr_assert(f.model.spec.exam_episodes == 1 && f.model.game->passed(&f.model, &(bool){true}));
}

/* The game with velocities, played alongside, tells the regulator what the blind one hides. */
Test(double_pole, without_velocities_the_score_is_gruaus) {
    EVO_AUTO(fixture) blind = {0}, sighted = {0};
    assert_ok(fixture_open(&blind, "double-pole", "'velocities': false"));
    assert_ok(fixture_open(&sighted, "double-pole", ""));
    for (int balanced = 1050; balanced > 0; balanced -= 37) {
        start_episode(&blind, 0, (evo_episode){0});
        start_episode(&sighted, 0, (evo_episode){0});
        double s[6], wobble[1000], sum = 0;
        int steps = 0;
        read_poles(&sighted, s);
        for (bool over = false; !over; steps++) {
            float force = steps < balanced ? 0.9F * balancing_force(s) + 0.1F : 10;
            play(&sighted, force);
            over = play(&blind, force);
            read_poles(&sighted, s);
            require_inputs(&blind, (double[]){s[0] / 4.8, s[2] / 0.52, s[4] / 0.52}, 3, 1e-6);
            wobble[steps] = fabs(s[0]) + fabs(s[1]) + fabs(s[2]) + fabs(s[3]);
        }
        for (int i = EVO_MAX(steps - 100, 0); i < steps; i++) sum += wobble[i];
        evo_outcome outcome = outcome_of(&blind, 0);
        cr_assert_float_eq(outcome.score, 0.1 * steps / 1000 + (steps < 100 ? 0 : 0.9 * 0.75 / sum),
                           1e-6);
        cr_assert_eq(outcome.flags, balanced > 1000 ? EVO_WON | EVO_TRUNCATED : 0);
    }
}

Test(double_pole, without_velocities_the_exam_is_a_long_balance_and_200_of_625_starts) {
    const double FRACTIONS[] = {0.05, 0.25, 0.5, 0.75, 0.95},
                 REACH[] = {2.16, 1.35, 0.0628, 0.1501};
    EVO_AUTO(fixture) blind = {0}, sighted = {0};
    assert_ok(fixture_open(&blind, "double-pole", "'velocities': false, 'solved_steps': 2000"));
    assert_ok(fixture_open(&sighted, "double-pole", ""));
    cr_assert_eq(blind.model.spec.exam_episodes, 626);
    for (int index = 0; index < 626; index++) {
        evo_episode episode = {.purpose = EVO_EXAM, .index = index};
        double s[6] = {0, 0, 0.07};
        for (int i = 0, digits = index - 1; index && i < 4; i++, digits /= 5)
            s[i] = REACH[i] * (2 * FRACTIONS[digits % 5] - 1);
        start_episode(&blind, 0, episode);
        start_episode(&sighted, 0, episode);
        poles_step(s, 0);
        play(&blind, 0);
        play(&sighted, 0);
        require_inputs(&blind, (double[]){s[0] / 4.8, s[2] / 0.52, s[4] / 0.52}, 3, 1e-6);
        if (index != 0 && index != 313) continue;
        int steps = 1;
        for (; blind.batch.live; steps++) {
            read_poles(&sighted, s);
            play(&sighted, balancing_force(s));
            play(&blind, balancing_force(s));
        }
        cr_assert_eq(steps, index ? 1000 : 2000);
    }

    bool won[626] = {0};
    for (int i = 0; i < 200; i++) won[i] = true;
    cr_assert_not(blind.model.game->passed(&blind.model, won));
    won[625] = true;
    cr_assert(blind.model.game->passed(&blind.model, won));
    won[0] = false;
    won[624] = true;
    cr_assert_not(blind.model.game->passed(&blind.model, won));
}
