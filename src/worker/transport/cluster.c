#include "worker/transport/cluster.h"

#include "build_id.h"
#include "common/clock.h"
#include "worker/transport/launcher.h"
#include "worker/transport/transport.h"

#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

/* How long rank 0 waits for its workers at the end. Schedulers allow 30 s after SIGTERM. */
#define FAREWELL_SECONDS 5.0

typedef enum stage {
    OUTSIDE,   /* MPI is not running */
    REFUSED,   /* it is, but the ranks cannot work together */
    SERVING,   /* the workers do as rank 0 says */
    RELEASED,  /* rank 0 has let this worker go */
    ADJOURNED, /* between two jobs of a host program */
} stage;

static struct {
    int rank, size;
    stage stage;
    bool borrowed; /* the host program started MPI, and will end it */
} cluster = {.size = 1};

int evo_cluster_rank(void) { return cluster.rank; }
int evo_cluster_size(void) { return cluster.size; }
void evo_cluster_released(void) { cluster.stage = RELEASED; }

/* MPI takes up to two seconds to start, so a lone process does without. */
static bool has_company(void) {
#ifdef SMPI_H /* SimGrid's ranks share one environment */
    return true;
#else
    return evo_launcher_started_us();
#endif
}

/* A process that a rank forks is no rank. */
static void stand_alone(void) {
    cluster.rank = 0;
    cluster.size = 1;
    cluster.stage = OUTSIDE;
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
    uint64_t build = EVO_BUILD_ID;
    EVO_TRY(evo_mpi(MPI_Bcast(&build, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD)));
    int vote = build == EVO_BUILD_ID ? cluster.size : cluster.rank, odd_rank;
    EVO_TRY(evo_mpi(MPI_Allreduce(&vote, &odd_rank, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD)));
    if (odd_rank == cluster.size) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "rank %d runs a different build of Evocade than rank 0. Start the same program "
                    "on every node, best by its full path on a shared file system",
                    odd_rank);
}

static evo_status start_mpi(void) {
    int started;
    if (pthread_atfork(NULL, NULL, stand_alone) != 0) return evo_fail(EVO_FAILED, "out of memory");
    EVO_TRY(evo_mpi(MPI_Initialized(&started)));
    cluster.borrowed = started;
#ifdef OPEN_MPI /* under a plain srun, 4.1 aborts with advice to rebuild SLURM */
    if (!started && !evo_launcher_connects()) return refuse_separate_ranks();
#endif
    int threading; /* less will do: our other threads never call MPI */
    return started ? EVO_OK : evo_mpi(MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading));
}

evo_status evo_cluster_join(void) {
    if (cluster.stage == SERVING || !has_company()) return EVO_OK;
    if (cluster.stage == OUTSIDE) EVO_TRY(start_mpi());
    cluster.stage = REFUSED;
    EVO_TRY(evo_mpi(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)));
    EVO_TRY(evo_mpi(MPI_Comm_rank(MPI_COMM_WORLD, &cluster.rank)));
    EVO_TRY(evo_mpi(MPI_Comm_size(MPI_COMM_WORLD, &cluster.size)));
    if (cluster.size == 1 && evo_launcher_size() > 1) return refuse_separate_ranks();
    EVO_TRY(check_builds());
    cluster.stage = SERVING;
    return EVO_OK;
}

static evo_status tell_workers(evo_tag tag, uint32_t value, evo_span body) {
    for (int rank = 1; rank < cluster.size; rank++)
        EVO_TRY(evo_transport_say(rank, tag, (evo_header){0, value}, body));
    return EVO_OK;
}

static evo_status release_workers(evo_status status, evo_span words) {
    EVO_AUTO(evo_message) message = {0};
    EVO_AUTO_FREE bool *leaving = NULL;
    EVO_TRY(EVO_NEW(leaving, cluster.size));
    EVO_TRY(tell_workers(EVO_TAG_LEAVE, status, (evo_span){0}));
    double heard_at = evo_seconds();
    for (int awaited = 1; awaited < cluster.size;) {
        bool arrived;
        EVO_TRY(evo_transport_receive(&message, &arrived));
        double silence = evo_seconds() - heard_at;
        if (!arrived && silence > FAREWELL_SECONDS)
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
    return tell_workers(EVO_TAG_END, 0, words);
}

/* Open MPI 4.1's mpirun can crash if the job is aborted while some ranks are in MPI_Finalize. */
static evo_status await_the_end(evo_bytes *words) {
    EVO_AUTO(evo_message) message = {0};
    EVO_TRY(evo_transport_say(0, EVO_TAG_LEAVING, (evo_header){0}, (evo_span){0}));
    for (double start = evo_seconds();; evo_transport_pause(evo_seconds() - start)) {
        bool arrived;
        EVO_TRY(evo_transport_receive(&message, &arrived));
        if (!arrived) continue;
        words->size = 0;
        return evo_bytes_append(words, message.body.data, message.body.size);
    }
}

static evo_status say_farewell(evo_status status, evo_bytes *words) {
    if (cluster.stage == RELEASED) EVO_TRY(await_the_end(words));
    if (cluster.stage == SERVING && cluster.rank > 0)
        return evo_fail(EVO_FAILED, "rank %d cannot go on", cluster.rank);
    if (cluster.stage == SERVING) EVO_TRY(release_workers(status, evo_bytes_span(words)));
    return evo_transport_flush(FAREWELL_SECONDS);
}

void evo_cluster_end_call(evo_status status, evo_bytes *words) {
    if (cluster.stage == OUTSIDE) return;
    fflush(NULL); /* a launcher kills the other ranks as soon as one exits with a failure */
    if (say_farewell(status, words) != EVO_OK) {
        evo_notice("%s, so MPI is told to abort the job; no saved work is lost", evo_last_error());
        MPI_Abort(MPI_COMM_WORLD, status == EVO_OK ? EVO_FAILED : (int)status);
    }
    cluster.stage = ADJOURNED;
}

evo_status evo_cluster_leave(evo_status status) {
    if (cluster.stage == OUTSIDE) return status;
    EVO_AUTO(evo_bytes) words = {0};
    if (cluster.stage != ADJOURNED) evo_cluster_end_call(status, &words);
    cluster.stage = OUTSIDE;
    evo_status ended = cluster.borrowed ? EVO_OK : evo_mpi(MPI_Finalize());
    return status == EVO_OK ? ended : status;
}
