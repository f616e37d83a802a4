#include "worker/transport/cluster.h"

#include "build_id.h"
#include "common/clock.h"
#include "worker/transport/launcher.h"
#include "worker/transport/transport.h"

#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

/* How long rank 0 waits for its workers at the end. Schedulers allow 30 s after SIGTERM. */
#define ENDING_SECONDS 5.0

typedef enum stage {
    OUTSIDE,  /* of a call, or the process is alone */
    REFUSED,  /* the ranks have joined, but cannot work together */
    SERVING,  /* the workers do as rank 0 says */
    RELEASED, /* rank 0 has let this worker go */
} stage;

static struct {
    int rank, size;
    stage stage;
    bool started_mpi; /* and so must end it */
    bool forked;
    int handle;
    const int *communicator;
    double longest_step;
} cluster = {.size = 1};

int evo_cluster_rank(void) { return cluster.rank; }
int evo_cluster_size(void) { return cluster.size; }
void evo_cluster_released(void) { cluster.stage = RELEASED; }
void evo_cluster_allow_steps_of(double seconds) {
    cluster.longest_step = fmax(cluster.longest_step, seconds);
}

void evo_cluster_use(const int *communicator) {
    cluster.handle = communicator ? *communicator : 0;
    cluster.communicator = communicator ? &cluster.handle : NULL;
}

/* MPI takes up to two seconds to start, so a lone process does without. */
static bool has_company(void) {
#ifdef SMPI_H /* SimGrid's ranks share one environment */
    return true;
#else
    return !cluster.forked &&
           (cluster.communicator || cluster.started_mpi || evo_launcher_started_us());
#endif
}

/* A process that a rank forks is no rank. */
static void stand_alone(void) {
    cluster.rank = 0;
    cluster.size = 1;
    cluster.stage = OUTSIDE;
    cluster.started_mpi = false;
    cluster.forked = true;
}

static evo_status refuse_separate_ranks(void) {
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    EVO_TRY(evo_mpi(MPI_Get_library_version(library, &length)));
    return evo_fail(EVO_BAD_INPUT,
                    "the launcher started %ld processes, but gave MPI no way to join them. Use the "
                    "mpirun of the MPI that Evocade was built with (%.*s), or `srun --mpi=pmix`",
                    evo_launcher_size(), (int)strcspn(library, ",\n"), library);
}

static evo_status check_builds(void) {
    int unlike;
    EVO_TRY(evo_transport_find_unlike(EVO_BUILD_ID, cluster.rank, &unlike));
    if (!unlike) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "rank %d runs a different build of Evocade than rank 0. Start the same program "
                    "on every node, best by its full path on a shared file system",
                    unlike);
}

static evo_status start_mpi(void) {
    static bool watches_forks;
    int started, ended;
    if (!watches_forks && pthread_atfork(NULL, NULL, stand_alone) != 0)
        return evo_fail(EVO_FAILED, "out of memory");
    watches_forks = true;
    EVO_TRY(evo_mpi(MPI_Initialized(&started)));
    EVO_TRY(evo_mpi(MPI_Finalized(&ended)));
    if (ended || (cluster.communicator && !started))
        return evo_fail(EVO_BAD_INPUT, "the program has %s MPI",
                        ended ? "already ended" : "given a communicator, but not started");
    if (started) return EVO_OK;
#ifdef OPEN_MPI /* under a plain srun, 4.1 aborts with advice to rebuild SLURM */
    if (!evo_launcher_connects()) return refuse_separate_ranks();
#endif
    int threading; /* less will do: our other threads never call MPI */
    EVO_TRY(evo_mpi(MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading)));
    cluster.started_mpi = true;
    return EVO_OK;
}

evo_status evo_cluster_place(int *rank, int *size) {
    *rank = 0;
    *size = 1;
    if (!has_company()) return EVO_OK;
    EVO_TRY(start_mpi());
    EVO_TRY(evo_transport_place(cluster.communicator, rank, size));
    bool separate = !cluster.communicator && *size == 1 && evo_launcher_size() > 1;
    return separate ? refuse_separate_ranks() : EVO_OK;
}

evo_status evo_cluster_join(void) {
    if (cluster.stage == SERVING) return EVO_OK;
    EVO_TRY(evo_cluster_place(&cluster.rank, &cluster.size));
    if (cluster.size == 1) return EVO_OK;
    EVO_TRY(evo_transport_open(cluster.communicator));
    cluster.stage = REFUSED;
    cluster.longest_step = 0;
    EVO_TRY(check_builds());
    cluster.stage = SERVING;
    return EVO_OK;
}

static evo_status tell_workers(evo_tag tag, uint32_t value, evo_span body) {
    for (int rank = 1; rank < cluster.size; rank++)
        EVO_TRY(evo_transport_say(rank, tag, (evo_header){0, value}, body));
    return EVO_OK;
}

static evo_status release_workers(evo_status status, evo_span answer) {
    EVO_AUTO(evo_message) message = {0};
    EVO_AUTO_FREE bool *leaving = NULL;
    EVO_TRY(EVO_NEW(leaving, cluster.size));
    EVO_TRY(tell_workers(EVO_TAG_LEAVE, status, (evo_span){0}));
    double heard_at = evo_seconds();
    for (int awaited = 1; awaited < cluster.size;) {
        bool arrived;
        EVO_TRY(evo_transport_receive(&message, &arrived));
        double silence = evo_seconds() - heard_at;
        if (!arrived && silence > ENDING_SECONDS + 2 * cluster.longest_step)
            return evo_fail(EVO_FAILED, "rank %d does not answer", awaited);
        if (!arrived) {
            evo_transport_pause(silence);
            continue;
        }
        heard_at = evo_seconds();
        if (message.tag == EVO_TAG_NOTICE)
            evo_notice("rank %d: %s", message.from, (const char *)message.body.data);
        leaving[message.from] |= message.tag == EVO_TAG_LEAVING;
        while (awaited < cluster.size && leaving[awaited]) awaited++;
    }
    return tell_workers(EVO_TAG_END, 0, answer);
}

/* Open MPI 4.1's mpirun can crash if the job is aborted while some ranks are in MPI_Finalize. */
static evo_status await_the_end(evo_bytes *answer) {
    EVO_AUTO(evo_message) message = {0};
    EVO_TRY(evo_transport_say(0, EVO_TAG_LEAVING, (evo_header){0}, (evo_span){0}));
    for (double start = evo_seconds();; evo_transport_pause(evo_seconds() - start)) {
        bool arrived;
        EVO_TRY(evo_transport_receive(&message, &arrived));
        if (!arrived) continue;
        answer->size = 0;
        return evo_bytes_append(answer, message.body.data, message.body.size);
    }
}

/* Every message has been received once the workers have the END, so the communicator can go. */
static evo_status end_together(evo_status status, evo_bytes *answer) {
    if (cluster.stage == RELEASED) EVO_TRY(await_the_end(answer));
    if (cluster.stage == SERVING && cluster.rank > 0)
        return evo_fail(EVO_FAILED, "rank %d cannot go on", cluster.rank);
    if (cluster.stage == SERVING) EVO_TRY(release_workers(status, evo_bytes_span(answer)));
    EVO_TRY(evo_transport_flush(ENDING_SECONDS));
    return evo_transport_close();
}

void evo_cluster_end_call(evo_status status, evo_bytes *answer) {
    if (cluster.stage == OUTSIDE) return;
    fflush(NULL); /* a launcher kills the other ranks as soon as one exits with a failure */
    if (end_together(status, answer) != EVO_OK) {
        evo_notice("%s, so MPI is told to abort the job; no saved work is lost", evo_last_error());
        evo_transport_abort(status == EVO_OK ? EVO_FAILED : (int)status);
    }
    cluster.stage = OUTSIDE;
}

evo_status evo_cluster_leave(evo_status status) {
    EVO_AUTO(evo_bytes) answer = {0};
    evo_cluster_end_call(status, &answer);
    int ended = !cluster.started_mpi;
    evo_status leaving = ended ? EVO_OK : evo_mpi(MPI_Finalized(&ended));
    if (leaving == EVO_OK && !ended) leaving = evo_mpi(MPI_Finalize());
    cluster.started_mpi = false;
    return status == EVO_OK ? leaving : status;
}
