/* Finds games, and makes their models and batches. games/NAME.c defines the table of
 * <evocade/game.h>, and the build registers it. */
#pragma once

#include "common/isa.h"
#include "common/settings.h"
#include "worker/interface/episode.h"

/* The current instruction set's games, by rising `n`; then NULL. */
const evo_game *evo_game_at(int n);
evo_status evo_game_find(const char *name, const evo_game **game);

/* A model with default settings, which the caller may change before it opens the model. */
evo_status evo_model_init(evo_model *model, const evo_game *game);
evo_status evo_model_open(evo_model *model);
/* A model with the settings of a configuration's "game" section, not yet opened. */
evo_status evo_model_read(evo_model *model, const cJSON *section);
/* The same, and opens it. */
evo_status evo_model_from_json(evo_model *model, const cJSON *section);
/* Fills an empty object with the full "game" section; or with only what decides a run's future. */
evo_status evo_model_to_json(const evo_model *model, bool with_paths, cJSON *section);
/* Safe on a zeroed model, and after any failure above. */
void evo_model_free(evo_model *model);

static inline const char *evo_model_title(const evo_model *model) {
    return model->title ? model->title : model->game->name;
}
static inline bool evo_model_plays_singly(const evo_model *model) {
    return model->slow || model->fresh;
}
/* The game's setting of that name, which evaluation.timeout stands for; NULL if it has none. */
double *evo_model_timeout(const evo_model *model);

/* The model must outlive the batch. */
evo_status evo_batch_init(evo_batch *batch, const evo_model *model);
void evo_batch_free(evo_batch *batch);
