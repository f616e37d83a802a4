/* How every call in Evocade reports the way it went. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define EVO_API __attribute__((visibility("default")))

/* The values are also the program's exit codes. */
typedef enum evo_status {
    EVO_OK = 0,
    EVO_FAILED = 1,
    EVO_BAD_INPUT = 2,
    EVO_STOPPED = 75, /* ended early on request, and resumable */
} evo_status;

/* Why this thread's latest failed call failed. */
EVO_API const char *evo_last_error(void);

/* Receives what a user should hear of though the work goes on, such as a damaged checkpoint that
 * was passed over. Without a handler, notices are dropped. That of a plugin file which hangs comes
 * from another thread. */
typedef void evo_notice_handler(void *context, const char *message);
EVO_API void evo_set_notice_handler(evo_notice_handler *handler, void *context);

#ifdef __cplusplus
}
#endif
