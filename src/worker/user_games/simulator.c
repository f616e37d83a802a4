#include "worker/user_games/simulator.h"

#include "common/c_locale.h"
#include "common/choices.h"
#include "common/clock.h"
#include "common/signals.h"
#include "worker/transport/cluster.h"
#include "worker/user_games/child.h"
#include "worker/user_games/description.h"
#include "worker/user_games/fingerprint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define HINT_SECONDS 10.0
#define BLANKS " \t\r,"

enum { GOES_ON, TERMINATED, TRUNCATED, WON };

typedef struct simulator {
    evo_user_game user_game;
    evo_plugin table;
    const evo_game_spec *spec;
    const evo_simulator_settings *settings;
    cJSON *command;
    char **arguments;
    evo_child child;
    evo_bytes greeting; /* the first one; a restarted child must repeat it */
    evo_description description;
    float *numbers; /* of the latest answer: reward, end, inputs, objectives */

    uint64_t troubled_seed;
    int attempts;                            /* that have failed, at the troubled seed */
    uint64_t failures;                       /* a bit for each of the latest episodes */
    uint64_t lost_seeds[EVO_FAILURE_WINDOW]; /* a ring of the latest that failed for good */
    size_t losses;
    evo_random probes;
} simulator;

/* The protocol. */

/* Passes over blank lines and comments, and before the greeting any banner. */
static evo_status hear(simulator *self, bool greeting, char **line) {
    double timeout = self->settings->timeout;
    double deadline = evo_seconds() + (greeting ? EVO_MAX(timeout, EVO_STARTING_SECONDS) : timeout);
    for (;;) {
        EVO_TRY(evo_child_hear(&self->child, deadline, line));
        if (strncmp(*line, "\xEF\xBB\xBF", 3) == 0) *line += 3;
        *line += strspn(*line, BLANKS);
        if (greeting ? **line == '{' : **line && **line != '#') return EVO_OK;
    }
}

static evo_status start(simulator *self) {
    char *line;
    EVO_TRY(evo_child_start(&self->child, self->arguments, self->settings->folder));
    if (!self->greeting.size && !evo_child_stirs(&self->child, evo_seconds() + HINT_SECONDS))
        evo_notice("%s has not yet described its game; does it flush its output after each line?",
                   self->arguments[0]);
    EVO_TRY(hear(self, true, &line));
    if (!self->greeting.size) return evo_bytes_print(&self->greeting, "%s", line);
    if (strcmp(line, self->greeting.data) == 0) return EVO_OK;
    return evo_child_dismiss(&self->child, "described another game when it was restarted");
}

static evo_status ask(simulator *self, const char *request, float *numbers, int count) {
    char *line, *rest, fault[512];
    EVO_TRY(evo_child_say(&self->child, request));
    EVO_TRY(hear(self, false, &line));
    const char *next = line;
    int found = 0;
    for (; found < count; found++, next = rest + strspn(rest, BLANKS)) {
        numbers[found] = strtof(next, &rest);
        if (rest == next) break;
    }
    if (found == count && !*next) return EVO_OK;
    snprintf(fault, sizeof fault, "answered \"%.*s\" with \"%.200s\", but %d numbers were due",
             (int)EVO_MIN(strlen(request) - 1, 100), request, line, count);
    return evo_child_dismiss(&self->child, fault);
}

static evo_status reset(simulator *self, uint64_t seed, float *observation) {
    EVO_IN_C_LOCALE;
    char request[32];
    if (!self->child.pid) EVO_TRY(start(self));
    const evo_layout *layout = &self->table.layout;
    memset(self->numbers + 2 + layout->inputs, 0, layout->objectives * sizeof(float));
    snprintf(request, sizeof request, "reset %" PRIu64 "\n", seed);
    return ask(self, request, observation, layout->inputs);
}

static evo_status step(simulator *self, const float *action, evo_turn *turn) {
    EVO_IN_C_LOCALE;
    const evo_layout *layout = &self->table.layout;
    char request[8 + 20 * EVO_MAX_CONTROLS] = "step", *end = request + strlen(request);
    for (int i = 0; i < EVO_MAX(layout->controls, 1); i++)
        end += snprintf(end, 20, " %.9g", action[i]);
    *end = '\n';
    float *numbers = self->numbers;
    EVO_TRY(ask(self, request, numbers, 2 + layout->inputs + layout->objectives));
    turn->reward = numbers[0];
    turn->won = numbers[1] == WON;
    turn->terminated = numbers[1] == TERMINATED || turn->won;
    turn->truncated = numbers[1] == TRUNCATED;
    if (numbers[1] != GOES_ON && !turn->terminated && !turn->truncated)
        return evo_child_dismiss(&self->child, "answered a step with an END that is not 0 to 3");
    memcpy(turn->observation, numbers + 2, layout->inputs * sizeof *numbers);
    return EVO_OK;
}

/* The table. An episode's state is the sum of its rewards. */

static void table_reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    *(double *)state = 0;
    if (reset(setup->data, seed, turn->observation) != EVO_OK) turn->error = evo_last_error();
}

static void table_step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    if (step(setup->data, action, turn) != EVO_OK) turn->error = evo_last_error();
    *(double *)state += turn->reward;
}

static double table_score(const evo_setup *setup, const void *state, float *objectives) {
    const simulator *self = setup->data;
    memcpy(objectives, self->numbers + 2 + setup->layout.inputs,
           setup->layout.objectives * sizeof *objectives);
    return *(const double *)state;
}

/* The next reset starts it again. */
static void table_close(evo_setup *setup) { evo_child_stop(&((simulator *)setup->data)->child); }

/* Failures. */

/* Whether the program gets through an idle episode of some other seed. */
static bool is_sound(simulator *self) {
    const evo_layout *layout = &self->table.layout;
    float action[EVO_MAX_CONTROLS];
    EVO_AUTO_FREE float *observation = NULL;
    if (EVO_NEW(observation, layout->inputs) != EVO_OK) return false;
    for (int attempt = 0; attempt <= self->settings->retries; attempt++) {
        evo_turn turn = {.observation = observation};
        evo_status status = reset(self, evo_bits(&self->probes) & INT32_MAX, observation);
        for (int n = 0; n < self->user_game.setup.max_steps && status == EVO_OK &&
                        !turn.terminated && !turn.truncated;
             n++) {
            evo_idle_action(self->spec, observation, 1, action);
            status = step(self, action, &turn);
        }
        if (status == EVO_OK) return true;
    }
    return false;
}

static bool was_lost(const simulator *self, uint64_t seed) {
    for (size_t i = 0; i < EVO_MIN(self->losses, EVO_COUNT(self->lost_seeds)); i++)
        if (self->lost_seeds[i] == seed) return true;
    return false;
}

/* A generation's candidates all play the same seeds, so one bad seed fails many episodes in a row.
 * Those count once, as long as other seeds work. */
static evo_status give_up(simulator *self, uint64_t seed, const char *fault) {
    bool known = was_lost(self, seed), counts = !known || !is_sound(self);
    EVO_TRY(evo_check_stop());
    if (!known) self->lost_seeds[self->losses++ % EVO_COUNT(self->lost_seeds)] = seed;
    self->failures = self->failures << 1 | counts;
    int failures = __builtin_popcountll(self->failures);
    if (failures >= self->settings->max_failures)
        return evo_fail(EVO_FAILED,
                        "%d of the last %d episodes failed, which is game.max_failures. In the "
                        "last, with seed %" PRIu64 ", %s %s",
                        failures, EVO_FAILURE_WINDOW, seed, self->table.name, fault);
    evo_set_error("the episode with seed %" PRIu64 " failed %d times, and scores worst: %s %s",
                  seed, self->settings->retries + 1, self->table.name, fault);
    if (!known) evo_notice("%s", evo_last_error());
    return EVO_OK;
}

static evo_status judge(evo_user_game *user_game, uint64_t seed, const char *error,
                        uint32_t *flags) {
    simulator *self = (simulator *)user_game;
    if (!error) {
        self->attempts = 0;
        self->failures <<= 1;
        return EVO_OK;
    }
    EVO_TRY(evo_check_stop());
    char fault[EVO_ERROR_SIZE / 2];
    snprintf(fault, sizeof fault, "%s", error);
    if (seed != self->troubled_seed) self->attempts = 0;
    self->troubled_seed = seed;
    if (self->attempts++ >= self->settings->retries) {
        self->attempts = 0;
        return give_up(self, seed, fault);
    }
    *flags |= EVO_AGAIN;
    evo_set_error("the episode with seed %" PRIu64 " starts again: %s %s", seed, self->table.name,
                  fault);
    if (self->attempts == 1 && !was_lost(self, seed)) evo_notice("%s", evo_last_error());
    return EVO_OK;
}

/* Opening. */

static evo_status read_command(simulator *self, evo_simulator_settings *settings) {
    const cJSON *word;
    int count = 0;
    if (*settings->command)
        EVO_TRY(evo_json_parse(evo_span_of_text(settings->command), &self->command));
    EVO_TRY(EVO_NEW(self->arguments, cJSON_GetArraySize(self->command) + 1));
    cJSON_ArrayForEach (word, self->command)
        if (cJSON_IsString(word)) self->arguments[count++] = word->valuestring;
    if (!cJSON_IsArray(self->command) || !count || count < cJSON_GetArraySize(self->command))
        return evo_json_refuse(self->command, "game.command",
                               "a list of texts, such as [\"./simulator\", \"argument\"]");
    if (!*settings->folder && !getcwd(settings->folder, sizeof settings->folder))
        return evo_fail(EVO_FAILED, "cannot name the working folder: %s", strerror(errno));
    return EVO_OK;
}

static evo_status read_greeting(simulator *self) {
    static const char *const OTHER_KEYS[] = {"name",       "inputs", "actions", "controls",
                                             "objectives", "masked", NULL};
    static const evo_setting LAYOUT[] = {
        EVO_INT(evo_layout, idle_action, 0, 0, EVO_MAX_OUTPUTS, NULL),
        EVO_BOOL(evo_layout, can_win, false, NULL),
        {0},
    };
    static const evo_setting TABLE[] = {
        EVO_INT(evo_plugin, max_steps, 0, 0, EVO_MAX_STEP_LIMIT, NULL),
        EVO_BOOL(evo_plugin, deterministic, false, NULL),
        EVO_INCLUDE(evo_plugin, layout, LAYOUT),
        {0},
    };
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_parse(evo_bytes_span(&self->greeting), &json));
    EVO_TRY(evo_description_read(&self->description, json));
    self->table.layout = self->description.layout;
    self->table.options = self->description.options;
    self->table.masked = self->description.masked;
    EVO_TRY(evo_settings_read(TABLE, json, "", OTHER_KEYS, &self->table));
    if (!*evo_json_get_text(json, "name")) return EVO_OK;
    EVO_TRY(evo_json_add_text(self->description.json, "name", evo_json_get_text(json, "name")));
    self->table.name = evo_json_get_text(self->description.json, "name");
    return EVO_OK;
}

static evo_status meet(evo_model *model, simulator *self) {
    evo_simulator_settings *settings = model->settings;
    evo_status status = start(self);
    for (int n = 0; n < settings->retries && status == EVO_FAILED && !self->child.timed_out; n++)
        status = start(self);
    if (status == EVO_STOPPED) return evo_fail(EVO_FAILED, "a signal came while it was starting");
    if (status != EVO_OK)
        return evo_fail(EVO_BAD_INPUT, "it did not describe its game: it %s", evo_last_error());
    EVO_TRY_IN("its first line", read_greeting(self));
    EVO_TRY(evo_user_game_open(model, &settings->max_steps, settings->fresh));
    return EVO_NEW(self->numbers, 2 + model->spec.inputs + model->spec.objectives);
}

evo_status evo_simulator_open(evo_model *model) {
    simulator *self;
    EVO_TRY(EVO_NEW(self, 1));
    model->data = self;
    self->settings = model->settings;
    self->spec = &model->spec;
    EVO_TRY(read_command(self, model->settings));
    /* Only a resume needs it: each node may have its own build of the program. */
    if (evo_cluster_rank() == 0)
        model->fingerprint = evo_fingerprint_command(self->arguments, self->settings->folder);
    self->table = (evo_plugin){.abi = EVO_PLUGIN_ABI,
                               .name = self->arguments[0],
                               .state_size = sizeof(double),
                               .reset = table_reset,
                               .step = table_step,
                               .close = table_close,
                               .score = table_score,
                               .slow = true};
    self->user_game = (evo_user_game){
        .table = &self->table, .setup.data = self, .judge = judge, .short_seeds = true};
    EVO_TRY_IN(self->settings->command, meet(model, self));
    return EVO_OK;
}

void evo_simulator_close(evo_model *model) {
    simulator *self = model->data;
    if (!self) return;
    evo_user_game_close(&self->user_game);
    evo_child_stop(&self->child);
    evo_json_free(&self->command);
    evo_bytes_free(&self->greeting);
    evo_description_free(&self->description);
    free((void *)self->arguments);
    free(self->numbers);
    free(self);
}

const char *evo_simulator_program(const evo_model *model) {
    const char *path = ((const simulator *)model->data)->arguments[0], *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
