/* The method of the program that hosts the library. */
#include "master/methods/own.h"

#include "master/methods/shared/layers.h"
#include "worker/user_games/guard.h"

#include <math.h>

/* Its bytes may differ between equal states, as a pickle's do. So they are a note, and state_hash
 * covers a hash of all that it has asked and been told. */
#define SAVED_BYTES EVO_NOTES "method"
#define SAVED_HASH "method/hash"

_Thread_local const evo_own_method *evo_host_method;

typedef struct own_settings {
    evo_setting_text title;
    evo_layers_settings layers;
} own_settings;

static const evo_setting SETTINGS[] = {
    EVO_PATH(own_settings, title, "what the program calls its method; the program sets it"),
    EVO_INCLUDE(own_settings, layers, EVO_NETWORK_SETTINGS),
    {0},
};

typedef struct own {
    const evo_own_method *host;
    const evo_layers_settings *layers;
    evo_network design;
    evo_blobs nominees;
    evo_bytes bytes; /* as of the last tell, since its ask may change it */
    uint64_t hash, hash_with_ask;
} own;

/* What a call of the host returned. */
static evo_status heed(const own *self, const char *call, const char *error) {
    evo_restore_float_modes();
    return error ? evo_fail(EVO_FAILED, "%s.%s: %s", self->host->name, call, error) : EVO_OK;
}

static evo_status keep_bytes(own *self) {
    const void *bytes = NULL;
    size_t size = 0;
    EVO_TRY(heed(self, "save", self->host->save(self->host->context, &bytes, &size)));
    self->bytes.size = 0;
    return evo_bytes_append(&self->bytes, bytes, size);
}

static evo_status prepare(void *values, const evo_game_spec *spec) {
    const own_settings *settings = values;
    return evo_layers_design(&settings->layers, spec, evo_spec_outputs(spec), &(evo_network){0});
}

static evo_status refuse_unfit(const evo_own_method *host, const char *title) {
    if (!host)
        return evo_fail(EVO_BAD_INPUT,
                        "the method %s is a program's own, so that program must give it: as "
                        "method= in Python, or to evo_use_method in C",
                        *title ? title : "\"own\"");
    if (!host->name || !host->ask || !host->tell || !host->save || !host->load)
        return evo_fail(EVO_BAD_INPUT, "a method needs a name, ask, tell, save and load");
    return EVO_OK;
}

static evo_status load(own *self, const evo_state *saved) {
    const void *bytes;
    size_t size;
    EVO_TRY(evo_state_get(saved, SAVED_HASH, EVO_U64, 1, 1, &self->hash));
    EVO_TRY(evo_state_view(saved, SAVED_BYTES, EVO_U8, &size, 1, &bytes));
    EVO_TRY(heed(self, "load", self->host->load(self->host->context, bytes, size)));
    return evo_bytes_append(&self->bytes, bytes, size);
}

static evo_status create(const evo_method_context *context, const evo_state *saved, void **made) {
    const own_settings *settings = context->settings;
    own *self;
    EVO_TRY(refuse_unfit(evo_host_method, settings->title));
    EVO_TRY(EVO_NEW(self, 1));
    *made = self;
    *self = (own){.host = evo_host_method, .layers = &settings->layers};
    EVO_TRY(evo_layers_design(self->layers, context->spec, evo_spec_outputs(context->spec),
                              &self->design));
    return saved ? load(self, saved) : keep_bytes(self);
}

static void destroy(void *made) {
    own *self = made;
    if (!self) return;
    evo_blobs_free(&self->nominees);
    evo_bytes_free(&self->bytes);
    free(self);
}

static evo_status add_rows(const own *self, const char *call,
                           const char *(*give)(void *, evo_weight_rows *), evo_blobs *agents) {
    evo_weight_rows rows = {.dimensions = self->design.header.weights};
    EVO_TRY(heed(self, call, give(self->host->context, &rows)));
    EVO_TRY_IN(call, evo_layers_add_rows(self->layers, &self->design, rows, agents));
    return EVO_OK;
}

static evo_status ask(void *made, uint64_t generation, evo_blobs *candidates) {
    (void)generation;
    own *self = made;
    EVO_TRY(add_rows(self, "ask", self->host->ask, candidates));
    if (!candidates->count) return evo_fail(EVO_BAD_INPUT, "ask: it gave no weights");
    self->hash_with_ask = evo_hash(self->hash, candidates->bytes.data, candidates->bytes.size);
    return EVO_OK;
}

static evo_status tell(void *made, uint64_t generation, const evo_results *results) {
    (void)generation;
    own *self = made;
    EVO_AUTO_FREE double *scores = NULL;
    EVO_TRY(EVO_NEW(scores, results->count));
    for (size_t i = 0; i < results->count; i++)
        scores[i] = isfinite(results->fitness[i]) ? results->fitness[i] : -INFINITY;
    self->hash = evo_hash(self->hash_with_ask, scores, results->count * sizeof *scores);
    EVO_TRY(heed(self, "tell", self->host->tell(self->host->context, scores, results->count)));
    evo_blobs_clear(&self->nominees);
    if (self->host->nominate)
        EVO_TRY(add_rows(self, "nominate", self->host->nominate, &self->nominees));
    return keep_bytes(self);
}

static evo_status nominate(void *made, evo_blobs *nominees) {
    const own *self = made;
    for (size_t i = 0; i < self->nominees.count; i++)
        EVO_TRY(evo_blobs_add(nominees, evo_blobs_at(&self->nominees, i)));
    return EVO_OK;
}

static evo_status save(const void *made, evo_state *state) {
    const own *self = made;
    EVO_TRY(evo_state_put(state, SAVED_HASH, EVO_U64, 1, 1, &self->hash));
    return evo_state_put(state, SAVED_BYTES, EVO_U8, self->bytes.size, 1, self->bytes.data);
}

const evo_method evo_method_own = {
    .name = "own",
    .summary = "your own ask and tell, in a Python or C program",
    .settings = SETTINGS,
    .settings_size = sizeof(own_settings),
    .hosted = true,
    .prepare = prepare,
    .create = create,
    .destroy = destroy,
    .ask = ask,
    .tell = tell,
    .save = save,
    .nominate = nominate,
};
