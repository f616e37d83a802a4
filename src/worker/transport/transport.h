/* Messages between ranks. No call here waits for another rank, which may have hung.
 * Only the thread that joined the cluster may call them. */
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
