/* Messages between ranks, on a copy of the host's communicator, so that neither takes the other's.
 * Only the thread that joined the cluster may make these calls. */
#pragma once

#include "worker/transport/protocol.h"

typedef struct evo_message {
    int from;
    evo_tag tag;
    evo_header header;
    evo_span body;   /* in `bytes` */
    evo_bytes bytes; /* the receiver's, to reuse or to keep */
} evo_message;

static inline void evo_message_free(evo_message *message) { evo_bytes_free(&message->bytes); }

/* `handle` is a communicator as MPI_Comm_c2f gives it, or NULL for MPI_COMM_WORLD. */
evo_status evo_transport_place(const int *handle, int *rank, int *size);
/* Every rank calls these three. Close only once every message has been received. */
evo_status evo_transport_open(const int *handle);
/* `unlike` is a rank whose value differs from rank 0's, or 0. */
evo_status evo_transport_find_unlike(uint64_t value, int rank, int *unlike);
evo_status evo_transport_close(void);
void evo_transport_abort(int status);

/* No call below waits for another rank, which may have hung. */

/* Takes over the message, which starts with a header, and leaves an empty one in its place. */
evo_status evo_transport_send(int to, evo_tag tag, evo_bytes *message);
/* The same for a header and a small body. */
evo_status evo_transport_say(int to, evo_tag tag, evo_header header, evo_span body);
/* One rank's messages arrive in the order in which it sent them. */
evo_status evo_transport_receive(evo_message *message, bool *arrived);
/* A large message moves only while its sender calls MPI. This gives it up to `seconds` to go. */
evo_status evo_transport_flush(double seconds);

/* Gives the core away, for longer the longer nothing has happened. MPI's own waits spin, which
 * starves the ranks that have work when there are more ranks than cores. */
void evo_transport_pause(double idle_seconds);

/* Turns the result of an MPI call into a status. */
evo_status evo_mpi(int result);
