#include "worker/transport/transport.h"

#include "common/clock.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test */

/* A message on its way in or out. */
typedef struct transfer {
    MPI_Request request;
    evo_bytes bytes;
    int rank, tag;
} transfer;

typedef struct queue {
    transfer *items; /* oldest first */
    size_t count, capacity;
} queue;

static queue incoming, outgoing;
static MPI_Comm communicator;

evo_status evo_mpi(int result) {
    if (result == MPI_SUCCESS) return EVO_OK;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    bool known = MPI_Error_string(result, text, &length) == MPI_SUCCESS;
    return evo_fail(EVO_FAILED, "MPI failed: %s", known ? text : "no reason was given");
}

static MPI_Comm communicator_of(const int *handle) {
    return handle ? MPI_Comm_f2c(*handle) : MPI_COMM_WORLD;
}

evo_status evo_transport_place(const int *handle, int *rank, int *size) {
    if (communicator_of(handle) == MPI_COMM_NULL)
        return evo_fail(EVO_BAD_INPUT, "the communicator is MPI_COMM_NULL on this rank");
    EVO_TRY(evo_mpi(MPI_Comm_rank(communicator_of(handle), rank)));
    return evo_mpi(MPI_Comm_size(communicator_of(handle), size));
}

evo_status evo_transport_open(const int *handle) {
    EVO_TRY(evo_mpi(MPI_Comm_dup(communicator_of(handle), &communicator)));
    return evo_mpi(MPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN));
}

evo_status evo_transport_find_unlike(uint64_t value, int rank, int *unlike) {
    uint64_t first = value;
    EVO_TRY(evo_mpi(MPI_Bcast(&first, 1, MPI_UINT64_T, 0, communicator)));
    int own = first == value ? 0 : rank;
    return evo_mpi(MPI_Allreduce(&own, unlike, 1, MPI_INT, MPI_MAX, communicator));
}

evo_status evo_transport_close(void) { return evo_mpi(MPI_Comm_free(&communicator)); }

void evo_transport_abort(int status) { MPI_Abort(communicator, status); }

/* Moves `bytes` into a new transfer. */
static evo_status add_transfer(queue *to, int rank, int tag, evo_bytes *bytes, transfer **added) {
    EVO_TRY(EVO_RESERVE(to->items, to->capacity, to->count + 1));
    *added = &to->items[to->count++];
    **added = (transfer){MPI_REQUEST_NULL, *bytes, rank, tag};
    *bytes = (evo_bytes){0};
    return EVO_OK;
}

static evo_status is_complete(transfer *item, int *complete) {
    return evo_mpi(MPI_Test(&item->request, complete, MPI_STATUS_IGNORE));
}

evo_status evo_transport_send(int to, evo_tag tag, evo_bytes *message) {
    if (message->size > INT_MAX)
        return evo_fail(EVO_FAILED, "a message between ranks is over 2 GB");
    transfer *item;
    int complete;
    EVO_TRY(add_transfer(&outgoing, to, tag, message, &item));
    EVO_TRY(evo_mpi(MPI_Isend(item->bytes.data, (int)item->bytes.size, MPI_BYTE, to, tag,
                              communicator, &item->request)));
    EVO_TRY(is_complete(item, &complete));
    if (complete) {
        *message = (evo_bytes){item->bytes.data, 0, item->bytes.capacity};
        outgoing.count--;
    }
    return EVO_OK;
}

evo_status evo_transport_say(int to, evo_tag tag, evo_header header, evo_span body) {
    EVO_AUTO(evo_bytes) message = {0};
    EVO_TRY(evo_write_header(&message, header));
    EVO_TRY(evo_bytes_append(&message, body.data, body.size));
    return evo_transport_send(to, tag, &message);
}

static evo_status sweep_outgoing(void) {
    for (size_t i = outgoing.count; i-- > 0;) {
        int complete;
        EVO_TRY(is_complete(&outgoing.items[i], &complete));
        if (!complete) continue;
        evo_bytes_free(&outgoing.items[i].bytes);
        outgoing.items[i] = outgoing.items[--outgoing.count];
    }
    return EVO_OK;
}

/* Starts to receive a message that has been announced, if there is one, into `buffer`. */
static evo_status start_receiving(evo_bytes *buffer) {
    MPI_Status status;
    int announced, size;
    EVO_TRY(evo_mpi(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &announced, &status)));
    if (!announced) return sweep_outgoing();
    char *room;
    transfer *item;
    EVO_TRY(evo_mpi(MPI_Get_count(&status, MPI_BYTE, &size)));
    buffer->size = 0;
    EVO_TRY(evo_bytes_extend(buffer, size, &room));
    EVO_TRY(add_transfer(&incoming, status.MPI_SOURCE, status.MPI_TAG, buffer, &item));
    return evo_mpi(
        MPI_Irecv(room, size, MPI_BYTE, item->rank, item->tag, communicator, &item->request));
}

static bool is_first_from_its_rank(size_t index) {
    for (size_t i = 0; i < index; i++)
        if (incoming.items[i].rank == incoming.items[index].rank) return false;
    return true;
}

evo_status evo_transport_receive(evo_message *message, bool *arrived) {
    *arrived = false;
    EVO_TRY(start_receiving(&message->bytes));
    for (size_t i = 0; i < incoming.count; i++) {
        transfer *item = &incoming.items[i];
        int complete = false;
        if (is_first_from_its_rank(i)) EVO_TRY(is_complete(item, &complete));
        if (!complete) continue;
        evo_message_free(message);
        *message =
            (evo_message){item->rank, item->tag, {0}, evo_bytes_span(&item->bytes), item->bytes};
        memmove(item, item + 1, (--incoming.count - i) * sizeof *item);
        *arrived = true;
        return evo_read_part(&message->body, &message->header, sizeof message->header);
    }
    return EVO_OK;
}

evo_status evo_transport_flush(double seconds) {
    for (double start = evo_seconds(); outgoing.count;) {
        EVO_TRY(sweep_outgoing());
        double waited = evo_seconds() - start;
        if (waited >= seconds) break;
        if (outgoing.count) evo_transport_pause(waited);
    }
    return EVO_OK;
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

void evo_transport_pause(double idle_seconds) {
    /* Even the shortest sleep takes 50 microseconds, which is too long between quick generations.
     */
    const double ALERT_SECONDS = 300e-6, SHARE_OF_WAIT = 1.0 / 32, LONGEST_SLEEP = 2e-3;
    if (idle_seconds < ALERT_SECONDS) {
        sched_yield();
        return;
    }
    struct timespec nap = {0, (long)(1e9 * EVO_MIN(idle_seconds * SHARE_OF_WAIT, LONGEST_SLEEP))};
    nanosleep(&nap, NULL);
}
