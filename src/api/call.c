#include "api/call.h"

#include "api/common.h"
#include "common/signals.h"
#include "master/run/run.h"
#include "worker/transport/cluster.h"
#include "worker/transport/serve.h"
#include "worker/user_games/guard.h"

#include <stdatomic.h>

#ifdef __GLIBC__
/* Ending MPI waits for all ranks. One that has failed alone must leave without, so that the
 * launcher ends the others. */
static void leave_cluster(int status, void *unused) {
    (void)unused;
    if (evo_has_summary(status)) (void)evo_cluster_leave(EVO_OK);
}
static int leave_at_exit(void) { return on_exit(leave_cluster, NULL); }
#else
static void leave_cluster(void) { (void)evo_cluster_leave(EVO_OK); }
static int leave_at_exit(void) { return atexit(leave_cluster); }
#endif

static atomic_bool within_call;

/* After MPI has started, so that this comes before any clean-up that MPI has asked for. */
static evo_status end_mpi_at_exit(evo_status status) {
    static bool arranged;
    if (!arranged && leave_at_exit() != 0) return evo_fail(EVO_FAILED, "out of memory");
    arranged = true;
    return status;
}

evo_status evo_ranks(int *rank, int *count) {
    return end_mpi_at_exit(evo_cluster_place(rank, count));
}

void evo_use_communicator(const int *communicator) { evo_cluster_use(communicator); }

static evo_status take_part(const evo_call *call, evo_bytes *answer) {
    evo_status status = end_mpi_at_exit(evo_cluster_join());
    evo_restore_float_modes();
    if (status == EVO_OK)
        status = evo_cluster_rank() ? evo_serve(call->model) : call->lead(call->context, answer);
    if (!evo_has_summary(status)) {
        answer->size = 0;
        (void)evo_bytes_print(answer, "%s", evo_last_error());
    }
    evo_cluster_end_call(status, answer);
    if (status == EVO_OK) return EVO_OK;
    return evo_fail(status, "%s",
                    status == EVO_STOPPED ? "stopped early"
                    : answer->size        ? answer->data
                                          : "out of memory");
}

/* A request to stop is the outer call's to answer. */
static evo_status lead_alone(const evo_call *call, evo_bytes *answer) {
    if (!call->may_nest)
        return evo_fail(EVO_BAD_INPUT,
                        "this process is already training; it does one run at a time");
    evo_defers_stops = true;
    evo_status status = call->lead(call->context, answer);
    evo_defers_stops = false;
    return status == EVO_STOPPED ? evo_fail(EVO_FAILED, "the game was interrupted") : status;
}

evo_status evo_call_on_all_ranks(evo_call *call, evo_bytes *answer) {
    EVO_IN_C_LOCALE;
    call->nested = atomic_exchange(&within_call, true);
    if (call->nested) return lead_alone(call, answer);
    __attribute__((unused)) EVO_AUTO(evo_held_streams) streams = evo_hold_closed_streams();
    evo_status status = call->catch_signals ? evo_catch_stop_signals() : EVO_OK;
    if (status == EVO_OK) status = take_part(call, answer);
    if (call->catch_signals) evo_release_stop_signals();
    call->signal = EVO_MAX(evo_stop_signal, 0);
    evo_stop_signal = 0;
    within_call = false;
    return status;
}
