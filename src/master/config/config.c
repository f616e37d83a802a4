#include "master/config/config.h"

#include "master/config/defaults.h"
#include "master/config/stored.h"

#include <math.h>

enum { USUAL_GENERATIONS = 100, MAX_SECTIONS = 8 };

static const char *const FITNESSES[] = {"score", "reward", NULL};

static const evo_setting TOP_LEVEL[] = {
    EVO_LONG(evo_config, seed, 1, 0, EVO_MAX_LONG, "fixes every bit of the run"),
    {0},
};

static const evo_setting EVALUATION[] = {
    EVO_INT(evo_evaluation_settings, episodes, 0, 0, EVO_MAX_EPISODES,
            "fresh episodes for each candidate in each generation; 0 picks 16, or 1 for a slow or "
            "deterministic game"),
    EVO_INT(evo_evaluation_settings, candidate_steps, 0, 0, 1e9,
            "while luck decides the ranking, candidates play more episodes, up to about this many "
            "steps each, and validation grows with them; 0 keeps both as they are"),
    EVO_INT(evo_evaluation_settings, rounds, 1, 1, 10,
            "above 1, the episodes are played in this many rounds, and clear losers are dropped "
            "after each"),
    EVO_REAL(evo_evaluation_settings, survivors, 0.5, 0.01, 1,
             "the share of candidates that goes on to the next round, and the share of its "
             "episodes that they have played by then"),
    EVO_CHOICE(evo_evaluation_settings, fitness, EVO_FITNESS_SCORE, FITNESSES,
               "what training ranks by: the game's score, or the sum of its shaped rewards"),
    EVO_BOOL(evo_evaluation_settings, normalise, true,
             "the method sees each input less its running mean, over its running deviation; the "
             "agent takes the inputs as they are"),
    EVO_REAL(evo_evaluation_settings, validation_share, 1, 0, 1,
             "a generation's challengers are validated only while validation has had no more than "
             "this share of all steps"),
    EVO_INT(evo_evaluation_settings, validation_candidates, 2, 1, 1000,
            "how many of each generation's best may challenge the champion"),
    EVO_INT(evo_evaluation_settings, validation_episodes, 0, 0, EVO_MAX_EPISODES,
            "the episodes that decide the champion; 0 picks 128, 10 for a slow game or 1 for a "
            "deterministic one"),
    EVO_INT(evo_evaluation_settings, test_episodes, 0, 0, EVO_MAX_EPISODES,
            "the episodes of the reported score; 0 picks 1000, 100 for a slow game or the planner, "
            "or 1 for a deterministic game"),
    EVO_LONG(evo_evaluation_settings, test_seed, 0, 0, EVO_MAX_LONG,
             "alone fixes the test episodes, so that runs are compared on the same ones"),
    EVO_REAL(evo_evaluation_settings, timeout, NAN, 0.001, 1e9,
             "the seconds that a game of your own may take over one step before it counts "
             "as hung; if not given, 300 for a command and otherwise no limit"),
    {0},
};

static const evo_setting STOP[] = {
    EVO_LONG(evo_stop, generations, 0, 0, EVO_MAX_LONG,
             "0 is no limit; 100 if no stop setting is given"),
    EVO_REAL(evo_stop, seconds, 0, 0, 1e12, "of training, summed over resumes; 0 is no limit"),
    EVO_LONG(evo_stop, evaluations, 0, 0, EVO_MAX_LONG, "candidates; 0 is no limit"),
    EVO_LONG(evo_stop, steps, 0, 0, EVO_MAX_LONG, "frames of training episodes; 0 is no limit"),
    EVO_LONG(evo_stop, total_steps, 0, 0, EVO_MAX_LONG,
             "frames of all episodes before the test, validation included; 0 is no limit"),
    EVO_REAL(evo_stop, score, NAN, -1e300, 1e300, "the champion's validation score to reach"),
    EVO_LONG(evo_stop, stagnation, 0, 0, EVO_MAX_LONG,
             "generations without a new champion; 0 is no limit"),
    {0},
};

static const evo_setting CHECKPOINT[] = {
    EVO_INT(evo_checkpointing, every, 1, 0, 1e9,
            "generations between checkpoints; 0 writes only at the end"),
    EVO_INT(evo_checkpointing, keep, 3, 1, 1e9, "how many of the newest checkpoints stay"),
    EVO_INT(evo_checkpointing, keep_every, 0, 0, 1e9,
            "checkpoints whose generation is a multiple of this stay too; 0 is none"),
    {0},
};

static const evo_setting OPPONENT[] = {
    EVO_INT(evo_opposition, population, 16, 4, 10000, "opponents in each generation"),
    EVO_REAL(evo_opposition, mutation_rate, 0.02, 0, 1,
             "the chance that a bit of an opponent flips"),
    EVO_INT(evo_opposition, panel, 8, 1, 1000,
            "how many of the best candidates, and of the worst, play each opponent"),
    EVO_INT(evo_opposition, episodes, 2, 1, 1000, "that each of those plays against each opponent"),
    EVO_INT(evo_opposition, hall, 32, 2, 10000,
            "how many generations' winners the hall of fame keeps"),
    EVO_INT(evo_opposition, courses, 4, 1, 1000,
            "opponents that candidates meet in a generation: the latest winner, and others from "
            "the hall"),
    EVO_REAL(evo_opposition, share, 0.25, 0, 1,
             "of the candidates' episodes that are against those; the rest are the plain game's"),
    {0},
};

const evo_section EVO_SECTIONS[] = {
    {"opponent", "if given, an opponent evolves against the candidates", OPPONENT,
     offsetof(evo_config, opponent), true},
    {"evaluation", "the episodes that candidates and champions play", EVALUATION,
     offsetof(evo_config, evaluation), false},
    {"stop", "a run ends at the first of these that is met", STOP, offsetof(evo_config, stop),
     false},
    {"checkpoint", "which generations are saved and kept", CHECKPOINT,
     offsetof(evo_config, checkpoint), false},
    {0},
};

static evo_status read_method(evo_config *config, const cJSON *section, bool chooses) {
    if (!section) return EVO_OK;
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(section, "name"));
    if (!name) return evo_json_refuse(section, "method", "an object such as {\"name\": \"neat\"}");
    EVO_TRY(evo_method_find(name, &config->method));
    const evo_method *method = config->method;
    EVO_TRY(evo_allocate(&config->method_settings, 1, method->settings_size));
    evo_settings_default(method->settings, config->method_settings);
    if (chooses) EVO_TRY(evo_choose_for_method(config, section));
    EVO_TRY(evo_settings_read(method->settings, cJSON_GetObjectItem(config->chosen, "method"),
                              "method", NULL, config->method_settings));
    EVO_TRY(evo_settings_read(method->settings, section, "method", (const char *[]){"name", NULL},
                              config->method_settings));
    if (config->evaluation.rounds > 1 && (method->multi_objective || method->traced))
        return evo_fail(
            EVO_BAD_INPUT,
            "evaluation.rounds must be 1 with %s, which needs every episode of every candidate",
            method->name);
    return method->prepare ? method->prepare(config->method_settings, &config->model.spec) : EVO_OK;
}

evo_status evo_config_read_method(evo_config *config, const cJSON *section) {
    return read_method(config, section, false);
}

static void settle_episodes(evo_config *config) {
    evo_evaluation_settings *evaluation = &config->evaluation;
    bool same = config->model.spec.deterministic, slow = config->model.slow;
    bool plans = config->method && config->method->ready_agent;
    if (!evaluation->episodes) evaluation->episodes = same || slow ? 1 : 16;
    if (!evaluation->validation_episodes)
        evaluation->validation_episodes = same ? 1 : slow ? 10 : 128;
    if (!evaluation->test_episodes)
        evaluation->test_episodes = same ? 1 : slow || plans ? 100 : 1000;
}

void evo_config_default_evaluation(evo_config *config) {
    const double *timeout = evo_model_timeout(&config->model);
    evo_settings_default(EVALUATION, &config->evaluation);
    if (timeout) config->evaluation.timeout = *timeout;
    settle_episodes(config);
}

static evo_status check_opponent(const evo_config *config) {
    const evo_method *method = config->method;
    if (!config->opponent.population) return EVO_OK;
    if (!config->model.spec.opponent_parameters)
        return evo_fail(
            EVO_BAD_INPUT,
            "the game %s has nothing that an opponent could set; remove the opponent section",
            evo_model_title(&config->model));
    if (method && (method->traced || method->multi_objective || method->ready_agent))
        return evo_fail(
            EVO_BAD_INPUT,
            "an opponent needs a population with a best and a worst, which %s does not have",
            method->name);
    return EVO_OK;
}

static evo_status check_effort(const evo_config *config) {
    if (!config->method || !config->evaluation.candidate_steps || evo_episodes_may_vary(config))
        return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "evaluation.candidate_steps needs a population that is ranked by one score, in "
                    "one round and without an opponent; set it to 0");
}

/* Workers see only the game's section, so the game holds the timeout. */
static evo_status read_game(evo_config *config, const cJSON *section, const evo_model *open) {
    evo_model *model = &config->model;
    EVO_TRY(evo_model_read(model, section));
    double *timeout = evo_model_timeout(model);
    if (timeout && !isnan(config->evaluation.timeout)) *timeout = config->evaluation.timeout;
    if (timeout) config->evaluation.timeout = *timeout;
    if (!open) return evo_model_open(model);
    model->spec = open->spec;
    model->slow = open->slow;
    return EVO_OK;
}

evo_status evo_config_from_json(evo_config *config, const cJSON *json) {
    return evo_config_with_game_shut(config, json, NULL);
}

evo_status evo_config_with_game_shut(evo_config *config, const cJSON *json, const evo_model *open) {
    if (!cJSON_IsObject(json))
        return evo_json_refuse(json, "the configuration", "an object, in { }");
    const char *names[MAX_SECTIONS] = {"game", "method"};
    for (int i = 0; EVO_SECTIONS[i].name; i++) names[2 + i] = EVO_SECTIONS[i].name;
    evo_settings_default(TOP_LEVEL, config);
    EVO_TRY(evo_settings_read(TOP_LEVEL, json, "", names, config));

    for (const evo_section *section = EVO_SECTIONS; section->name; section++) {
        void *values = (char *)config + section->offset;
        if (section->optional && !cJSON_HasObjectItem(json, section->name)) continue;
        evo_settings_default(section->settings, values);
        EVO_TRY(evo_settings_read(section->settings, cJSON_GetObjectItem(json, section->name),
                                  section->name, NULL, values));
    }
    if (!cJSON_GetArraySize(cJSON_GetObjectItem(json, "stop")))
        config->stop.generations = USUAL_GENERATIONS;
    EVO_TRY(read_game(config, cJSON_GetObjectItem(json, "game"), open));
    EVO_TRY(read_method(config, cJSON_GetObjectItem(json, "method"), true));
    if (config->method) EVO_TRY(evo_choose_for_evaluation(config, json));
    EVO_TRY(evo_settings_read(EVALUATION, cJSON_GetObjectItem(config->chosen, "evaluation"),
                              "evaluation", NULL, &config->evaluation));
    settle_episodes(config);
    EVO_TRY(check_effort(config));
    return check_opponent(config);
}

static evo_status write_config(const evo_config *config, bool with_paths, cJSON **json) {
    cJSON *part;
    EVO_TRY(evo_json_new_object(json));
    EVO_TRY(evo_settings_write(TOP_LEVEL, config, with_paths, *json));
    EVO_TRY(evo_json_add_object(*json, "game", &part));
    EVO_TRY(evo_model_to_json(&config->model, with_paths, part));
    cJSON_DeleteItemFromObject(part, "timeout");
    if (config->method) {
        EVO_TRY(evo_json_add_object(*json, "method", &part));
        EVO_TRY(evo_json_add_text(part, "name", config->method->name));
        EVO_TRY(evo_settings_write(config->method->settings, config->method_settings, with_paths,
                                   part));
    }
    for (const evo_section *section = EVO_SECTIONS; section->name; section++) {
        if (section->optional && !*(const int *)((const char *)config + section->offset)) continue;
        EVO_TRY(evo_json_add_object(*json, section->name, &part));
        EVO_TRY(evo_settings_write(section->settings, (const char *)config + section->offset,
                                   with_paths, part));
    }
    return EVO_OK;
}

evo_status evo_config_to_json(const evo_config *config, cJSON **json) {
    return write_config(config, true, json);
}

evo_status evo_config_fixed_to_json(const evo_config *config, cJSON **json) {
    EVO_TRY(write_config(config, false, json));
    cJSON_DeleteItemFromObject(*json, "stop");
    cJSON_DeleteItemFromObject(*json, "checkpoint");
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(*json, "evaluation"), "test_episodes");
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(*json, "evaluation"), "test_seed");
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(*json, "evaluation"), "timeout");
    return evo_stored_settings_reduce(*json);
}

double evo_config_project_episodes(const evo_config *config, double steps, double *per_generation) {
    const evo_evaluation_settings *evaluation = &config->evaluation;
    const evo_method *method = config->method;
    const evo_stop *stop = &config->stop;
    const int *size =
        method->traced ? NULL
                       : evo_settings_find(method->settings, config->method_settings, "population");
    double population = size ? *size : 1, training = population * evaluation->episodes;
    double validation = (double)(method->traced ? 1 : evaluation->validation_candidates) *
                        evaluation->validation_episodes;
    double share = evaluation->validation_share;
    *per_generation = training + fmin(validation, training * share / (1 - share));
    const double limits[] = {(double)stop->generations, (double)stop->evaluations / population,
                             (double)stop->steps / (training * steps),
                             (double)stop->total_steps / (*per_generation * steps)};
    double generations = NAN;
    for (size_t i = 0; i < EVO_COUNT(limits); i++)
        if (limits[i] > 0) generations = fmin(generations, ceil(limits[i]));
    const double TESTED = 3; /* the champion and two baselines */
    /* The first and the last validation take place whatever their share. */
    double validated =
        fmax(generations * (*per_generation - training), fmin(generations, 2) * validation);
    return generations * training + validated + TESTED * evaluation->test_episodes;
}

void evo_config_free(evo_config *config) {
    evo_model_free(&config->model);
    evo_json_free(&config->identity);
    evo_json_free(&config->chosen);
    free(config->method_settings);
    *config = (evo_config){0};
}
