/* A trained network, ready to play. It needs neither its game nor MPI. */
#pragma once

#include <evocade/layout.h>
#include <evocade/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evo_agent evo_agent;

/* The champion of a run's folder, or an exported JSON. A checkpoint will do too, but that needs its
 * game. */
EVO_API evo_status evo_agent_load(const char *path, evo_agent **agent);
/* From the text of a champion.json or of an exported JSON. */
EVO_API evo_status evo_agent_from_json(const char *json, evo_agent **agent);
/* The reverse. The text is for evo_free. */
EVO_API evo_status evo_agent_to_json(const evo_agent *agent, char **json);
/* Takes NULL too. */
EVO_API void evo_agent_close(evo_agent *agent);

EVO_API const evo_layout *evo_agent_layout(const evo_agent *agent);
/* As a plugin's table has them: each control's options, or NULL if none has any; and whether the
 * last inputs are a mask. See docs/actions.md. */
EVO_API const int *evo_agent_options(const evo_agent *agent);
EVO_API bool evo_agent_is_masked(const evo_agent *agent);
/* Starts an episode: a recurrent network forgets the one before. */
EVO_API evo_status evo_agent_reset(evo_agent *agent);
/* The same action as in training, to the bit. An input that is NaN counts as 0. */
EVO_API void evo_agent_act(evo_agent *agent, const float *observation, float *action);

#ifdef __cplusplus
}
#endif
