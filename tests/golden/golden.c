/* Prints a hash of what each game's kernels and each method compute, on the instruction set that
 * the argument names. It calls no MPI, HDF5 or cJSON, so it can be built for another processor
 * alone. */
#include "../unit/networks.h"
#include "../unit/play.h"
#include "master/methods/shared/method.h"

#include <inttypes.h>
#include <stdio.h>

enum { EPISODES = 20, GENERATIONS = 3 };

typedef struct variant {
    const char *game, *setting;
    int value; /* of a choice or a flag */
} variant;

static const variant VARIANTS[] = {
    {"asteroids", NULL, 0},       {"asteroids", "rules", 1}, {"asteroids", "closing_speed", 1},
    {"asteroids", "shooting", 1}, {"cartpole", NULL, 0},     {"dino", NULL, 0},
    {"dino", "rules", 1},         {"double-pole", NULL, 0},  {"double-pole", "velocities", 0},
    {"galaga", NULL, 0},          {"galaga", "shield", 1},   {"snake", NULL, 0},
    {"snake", "observation", 1},  {"xor", NULL, 0},
};

static evo_status open_variant(evo_model *model, const variant *wanted) {
    const evo_game *game;
    evo_setting setting;
    EVO_TRY(evo_game_find(wanted->game, &game));
    EVO_TRY(evo_model_init(model, game));
    for (int n = 0; wanted->setting && evo_setting_at(game->settings, n, &setting); n++) {
        void *field = (char *)model->settings + setting.offset;
        if (strcmp(setting.name, wanted->setting) != 0) continue;
        if (setting.type == EVO_SETTING_BOOL)
            *(bool *)field = wanted->value;
        else
            *(int *)field = wanted->value;
    }
    return evo_model_open(model);
}

static evo_status hash_game(const variant *wanted) {
    EVO_AUTO(evo_model) model = {0};
    EVO_TRY(open_variant(&model, wanted));
    evo_random random = {1};
    uint64_t hash = 0;
    for (uint32_t i = 0; i < 11; i++) {
        EVO_AUTO(evo_bytes) agent = {0};
        evo_network_header header = {.activation = i / 2 % 5,
                                     .output_activation = EVO_TANH,
                                     .recurrent = i % 4 == 0,
                                     .inputs = model.spec.inputs,
                                     .outputs = evo_spec_outputs(&model.spec),
                                     .hidden = 2};
        if (i == 10)
            EVO_TRY(evo_bytes_append(&agent, &(uint32_t){EVO_AGENT_RANDOM}, sizeof(uint32_t)));
        else if (i % 2)
            EVO_TRY(random_layers(header, (uint32_t[]){i == 9 ? 250 : 6, 9}, &random, &agent));
        else
            EVO_TRY(random_graph(header, &random, &agent));
        evo_outcome outcomes[EPISODES];
        evo_running_job task = {.agent = evo_bytes_span(&agent),
                                .episodes = evo_episodes_of(1, EVO_TEST, i, i == 9 ? 2 : EPISODES),
                                .outcomes = outcomes};
        EVO_TRY(play_job(&model, &task));
        hash = evo_hash(hash, outcomes, task.episodes.count * sizeof *outcomes);
    }
    printf("game %s %s %016" PRIx64 "\n", wanted->game, wanted->setting ? wanted->setting : "-",
           hash);
    return EVO_OK;
}

static evo_status play_generation(const evo_method *method, void *self, const evo_model *model,
                                  uint64_t generation) {
    EVO_AUTO(evo_blobs) candidates = {0};
    EVO_AUTO_FREE double *values = NULL;
    EVO_AUTO_FREE evo_bytes *traces = NULL;
    EVO_TRY(method->ask(self, generation, &candidates));
    if (method->meanwhile) EVO_TRY(method->meanwhile(self, generation));
    size_t count = candidates.count, objectives = model->spec.objectives;
    EVO_TRY(EVO_NEW(values, count * (1 + objectives)));
    EVO_TRY(EVO_NEW(traces, count));
    for (size_t i = 0; i < count; i++) {
        evo_outcome outcome;
        evo_running_job task = {.agent = evo_blobs_at(&candidates, i),
                                .episodes = evo_episodes_of(1, EVO_TRAINING, generation, 1),
                                .outcomes = &outcome,
                                .traces = &traces[i]};
        EVO_TRY(play_job(model, &task));
        values[i] = outcome.score;
        for (size_t n = 0; n < objectives; n++)
            values[count + i * objectives + n] = outcome.objectives[n];
    }
    evo_status status =
        method->tell(self, generation, &(evo_results){count, values, values + count, traces, 1});
    for (size_t i = 0; i < count; i++) evo_bytes_free(&traces[i]);
    return status;
}

/* Cuts the work down to what an emulator does in moments. */
static void shrink(const evo_method *method, void *settings) {
    static const struct {
        const char *name;
        int value;
    } SMALL[] = {{"population", 12},
                 {"updates_per_generation", 10},
                 {"warmup_steps", 0},
                 {"replay", 500},
                 {"horizon", 4}};
    evo_setting setting;
    for (int n = 0; evo_setting_at(method->settings, n, &setting); n++)
        for (size_t i = 0; i < EVO_COUNT(SMALL); i++) {
            void *field = (char *)settings + setting.offset;
            if (strcmp(setting.name, SMALL[i].name) != 0) continue;
            if (setting.type == EVO_SETTING_LONG)
                *(int64_t *)field = SMALL[i].value;
            else
                *(int *)field = SMALL[i].value;
        }
}

static evo_status hash_method(const evo_method *method) {
    EVO_AUTO(evo_model) model = {0};
    EVO_AUTO(evo_state) state = {0};
    EVO_AUTO_FREE void *settings = NULL;
    EVO_TRY(open_variant(&model, &(variant){"asteroids", "shooting", 1}));
    EVO_TRY(evo_allocate(&settings, 1, method->settings_size));
    evo_settings_default(method->settings, settings);
    shrink(method, settings);
    if (method->prepare) EVO_TRY(method->prepare(settings, &model.spec));
    evo_method_context context = {1, settings, &model.spec, NULL};
    void *self = NULL;
    evo_status status = method->create(&context, NULL, &self);
    for (int n = 0; status == EVO_OK && n < GENERATIONS; n++)
        status = play_generation(method, self, &model, n);
    if (status == EVO_OK) status = method->save(self, &state);
    if (self) method->destroy(self);
    printf("method %s %016" PRIx64 "\n", method->name, evo_state_hash(&state, false));
    return status;
}

static evo_status hash_all(const char *isa) {
    EVO_TRY(evo_isa_force(isa));
    for (size_t i = 0; i < EVO_COUNT(VARIANTS); i++) EVO_TRY(hash_game(&VARIANTS[i]));
    for (int n = 0; evo_method_at(n); n++)
        if (evo_method_at(n)->create && !evo_method_at(n)->hosted)
            EVO_TRY(hash_method(evo_method_at(n)));
    return EVO_OK;
}

int main(int argc, char **argv) {
    evo_status status = hash_all(argc > 1 ? argv[1] : evo_isa_current()->name);
    if (status != EVO_OK) fprintf(stderr, "%s\n", evo_last_error());
    return status;
}
