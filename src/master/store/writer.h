/* A thread that writes entries while the run goes on. */
#pragma once

#include "master/store/folder.h"

typedef struct evo_writer evo_writer;

/* Called on the writer's thread, with several generations' entries merged into one. Its
 * `generation` is that of its state. */
typedef evo_status evo_write_entry(void *context, const evo_entry *entry);

evo_status evo_writer_start(evo_write_entry *write, void *context, evo_writer **writer);
/* These four are as evo_folder's. After a failure nothing more is written. */
evo_status evo_writer_submit(evo_writer *writer, evo_entry *entry);
void evo_writer_await_checkpoint(evo_writer *writer);
evo_status evo_writer_flush(evo_writer *writer);
double evo_writer_seconds(evo_writer *writer);
/* Writes what is left first. Takes NULL. */
void evo_writer_stop(evo_writer *writer);
