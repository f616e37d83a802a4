#include "worker/transport/transport.h"

#include "common/clock.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test */

/* A message on its way in or out. */
typedef struct parcel {
    MPI_Request request;
    evo_bytes bytes;
    int rank, tag;
} parcel;

typedef struct tray {
    parcel *parcels; /* oldest first */
    size_t count, capacity;
} tray;

static tray incoming, outgoing;

evo_status evo_mpi(int result) {
    if (result == MPI_SUCCESS) return EVO_OK;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    bool known = MPI_Error_string(result, text, &length) == MPI_SUCCESS;
    return evo_fail(EVO_FAILED, "MPI failed: %s", known ? text : "no reason was given");
}

/* Moves `bytes` into a new parcel. */
static evo_status add_parcel(tray *to, int rank, int tag, evo_bytes *bytes, parcel **added) {
    EVO_TRY(EVO_RESERVE(to->parcels, to->capacity, to->count + 1));
    *added = &to->parcels[to->count++];
    **added = (parcel){MPI_REQUEST_NULL, *bytes, rank, tag};
    *bytes = (evo_bytes){0};
    return EVO_OK;
}

static evo_status is_through(parcel *item, int *through) {
    return evo_mpi(MPI_Test(&item->request, through, MPI_STATUS_IGNORE));
}

evo_status evo_transport_send(int to, evo_tag tag, evo_bytes *message) {
    if (message->size > INT_MAX)
        return evo_fail(EVO_FAILED, "a message between ranks is over 2 GB");
    parcel *item;
    int through;
    EVO_TRY(add_parcel(&outgoing, to, tag, message, &item));
    EVO_TRY(evo_mpi(MPI_Isend(item->bytes.data, (int)item->bytes.size, MPI_BYTE, to, tag,
                              MPI_COMM_WORLD, &item->request)));
    EVO_TRY(is_through(item, &through));
    if (through) {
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
        int through;
        EVO_TRY(is_through(&outgoing.parcels[i], &through));
        if (!through) continue;
        evo_bytes_free(&outgoing.parcels[i].bytes);
        outgoing.parcels[i] = outgoing.parcels[--outgoing.count];
    }
    return EVO_OK;
}

/* Starts to receive a message that has been announced, if there is one, into `buffer`. */
static evo_status admit(evo_bytes *buffer) {
    MPI_Status status;
    int announced, size;
    EVO_TRY(evo_mpi(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &announced, &status)));
    if (!announced) return sweep_outgoing();
    char *room;
    parcel *item;
    EVO_TRY(evo_mpi(MPI_Get_count(&status, MPI_BYTE, &size)));
    buffer->size = 0;
    EVO_TRY(evo_bytes_extend(buffer, size, &room));
    EVO_TRY(add_parcel(&incoming, status.MPI_SOURCE, status.MPI_TAG, buffer, &item));
    return evo_mpi(
        MPI_Irecv(room, size, MPI_BYTE, item->rank, item->tag, MPI_COMM_WORLD, &item->request));
}

static bool is_first_from_its_rank(size_t index) {
    for (size_t i = 0; i < index; i++)
        if (incoming.parcels[i].rank == incoming.parcels[index].rank) return false;
    return true;
}

evo_status evo_transport_receive(evo_message *message, bool *arrived) {
    *arrived = false;
    EVO_TRY(admit(&message->bytes));
    for (size_t i = 0; i < incoming.count; i++) {
        parcel *item = &incoming.parcels[i];
        int through = false;
        if (is_first_from_its_rank(i)) EVO_TRY(is_through(item, &through));
        if (!through) continue;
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
    /* Even the shortest sleep takes 50 microseconds, which is too long between quick rounds. */
    const double ALERT_SECONDS = 300e-6, SHARE_OF_WAIT = 1.0 / 32, LONGEST_SLEEP = 2e-3;
    if (idle_seconds < ALERT_SECONDS) {
        sched_yield();
        return;
    }
    struct timespec nap = {0, (long)(1e9 * EVO_MIN(idle_seconds * SHARE_OF_WAIT, LONGEST_SLEEP))};
    nanosleep(&nap, NULL);
}
