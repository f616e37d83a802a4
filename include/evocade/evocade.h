/* All of libevocade. See docs/library.md.
 *
 * A call that can fail returns an evo_status, and evo_last_error() says why. The library never
 * prints. Any thread may use an object, one thread at a time. */
#pragma once

#include <evocade/agent.h>
#include <evocade/env.h>
#include <evocade/evaluator.h>
#include <evocade/evolver.h>
#include <evocade/live.h>
#include <evocade/train.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
EVO_API const char *evo_version(void);
/* Frees text that the library handed over. Takes NULL too. */
EVO_API void evo_free(char *text);

#ifdef __cplusplus
}
#endif
