#include "master/store/writer.h"

#include "common/clock.h"
#include "common/thread.h"

#include <stdio.h>

/* Entries without a checkpoint gather for this long, so that they cost no system call each. */
static const double GATHER_SECONDS = 0.25;

struct evo_writer {
    evo_write_entry *write;
    void *context;
    pthread_t thread;
    double handed_over_at; /* the submitter's alone */

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    evo_entry gathered;
    bool due, writing, checkpoint_unwritten, quitting;
    double seconds;
    evo_status status;
    char error[EVO_ERROR_SIZE];
};

void evo_entry_free(evo_entry *entry) {
    evo_bytes_free(&entry->history);
    evo_bytes_free(&entry->champions);
    evo_bytes_free(&entry->champion);
    evo_bytes_free(&entry->front);
    evo_bytes_free(&entry->checkpoint);
    evo_state_free(&entry->state);
}

/* Lets go of the mutex meanwhile. */
static void write_gathered(evo_writer *writer) {
    evo_entry entry = writer->gathered;
    bool has_checkpoint = evo_entry_has_checkpoint(&entry);
    writer->gathered = (evo_entry){0};
    writer->due = false;
    writer->writing = true;
    pthread_mutex_unlock(&writer->mutex);

    double start = evo_seconds();
    evo_status status = writer->write(writer->context, &entry);
    evo_entry_free(&entry);

    pthread_mutex_lock(&writer->mutex);
    writer->seconds += evo_seconds() - start;
    writer->writing = false;
    if (has_checkpoint) writer->checkpoint_unwritten = false;
    writer->status = status;
    if (status != EVO_OK) snprintf(writer->error, sizeof writer->error, "%s", evo_last_error());
    pthread_cond_broadcast(&writer->changed);
}

static void *keep_writing(void *context) {
    evo_writer *writer = context;
    pthread_mutex_lock(&writer->mutex);
    while (writer->status == EVO_OK && (writer->due || !writer->quitting)) {
        if (writer->due)
            write_gathered(writer);
        else
            pthread_cond_wait(&writer->changed, &writer->mutex);
    }
    pthread_mutex_unlock(&writer->mutex);
    return NULL;
}

evo_status evo_writer_start(evo_write_entry *write, void *context, evo_writer **writer) {
    evo_writer *made;
    EVO_TRY(EVO_NEW(made, 1));
    *made = (evo_writer){.write = write,
                         .context = context,
                         .mutex = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    evo_status status = evo_thread_start(&made->thread, keep_writing, made);
    if (status == EVO_OK)
        *writer = made;
    else
        free(made);
    return status;
}

static evo_status failure_so_far(const evo_writer *writer) {
    return writer->status == EVO_OK ? EVO_OK : evo_fail(writer->status, "%s", writer->error);
}

static void hand_over(evo_writer *writer) {
    writer->due = true;
    writer->handed_over_at = evo_seconds();
    pthread_cond_broadcast(&writer->changed);
}

static void supersede(evo_bytes *older, evo_bytes *newer) {
    if (!newer->size) return;
    evo_bytes_free(older);
    *older = *newer;
    *newer = (evo_bytes){0};
}

static void await_checkpoint(evo_writer *writer) {
    while (writer->checkpoint_unwritten && writer->status == EVO_OK)
        pthread_cond_wait(&writer->changed, &writer->mutex);
}

void evo_writer_await_checkpoint(evo_writer *writer) {
    pthread_mutex_lock(&writer->mutex);
    await_checkpoint(writer);
    pthread_mutex_unlock(&writer->mutex);
}

static evo_status gather(evo_writer *writer, evo_entry *entry) {
    bool has_checkpoint = evo_entry_has_checkpoint(entry);
    if (has_checkpoint) await_checkpoint(writer);
    EVO_TRY(failure_so_far(writer));

    evo_entry *all = &writer->gathered;
    EVO_TRY(evo_bytes_append(&all->history, entry->history.data, entry->history.size));
    EVO_TRY(evo_bytes_append(&all->champions, entry->champions.data, entry->champions.size));
    supersede(&all->champion, &entry->champion);
    supersede(&all->front, &entry->front);
    if (has_checkpoint) {
        all->generation = entry->generation;
        supersede(&all->checkpoint, &entry->checkpoint);
        all->state = entry->state;
        entry->state = (evo_state){0};
        writer->checkpoint_unwritten = true;
    }
    if (has_checkpoint || evo_seconds() - writer->handed_over_at >= GATHER_SECONDS)
        hand_over(writer);
    return EVO_OK;
}

evo_status evo_writer_submit(evo_writer *writer, evo_entry *entry) {
    pthread_mutex_lock(&writer->mutex);
    evo_status status = gather(writer, entry);
    pthread_mutex_unlock(&writer->mutex);
    evo_entry_free(entry);
    return status;
}

static bool has_gathered(const evo_writer *writer) {
    const evo_entry *all = &writer->gathered;
    return all->history.size || all->champions.size || all->champion.size || all->front.size;
}

evo_status evo_writer_flush(evo_writer *writer) {
    pthread_mutex_lock(&writer->mutex);
    if (has_gathered(writer)) hand_over(writer);
    while ((writer->due || writer->writing) && writer->status == EVO_OK)
        pthread_cond_wait(&writer->changed, &writer->mutex);
    evo_status status = failure_so_far(writer);
    pthread_mutex_unlock(&writer->mutex);
    return status;
}

double evo_writer_seconds(evo_writer *writer) {
    pthread_mutex_lock(&writer->mutex);
    double seconds = writer->seconds;
    pthread_mutex_unlock(&writer->mutex);
    return seconds;
}

void evo_writer_stop(evo_writer *writer) {
    if (!writer) return;
    pthread_mutex_lock(&writer->mutex);
    writer->quitting = true;
    writer->due |= has_gathered(writer);
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->mutex);
    pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->mutex);
    evo_entry_free(&writer->gathered);
    free(writer);
}
