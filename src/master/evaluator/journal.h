/* The results of finished chunks, kept in a file so that a stop or a kill in a long generation or
 * test costs only seconds of play. An episode's result depends on nothing but its game and its job,
 * so each record is filed under a hash of those, and one of another run is simply never found. */
#pragma once

#include "common/file.h"

typedef struct evo_journal_record {
    uint64_t key, position, episodes; /* the submission's hash, and the chunk's place in it */
    evo_span results;
} evo_journal_record;

/* A zeroed journal is a closed one. */
typedef struct evo_journal {
    evo_path file;
    uint64_t size;               /* of the file */
    evo_bytes found;             /* in the file when it was opened */
    evo_journal_record *records; /* of those, by key and then by position */
    size_t count, capacity;
    evo_bytes unwritten;
    double due; /* when those are to be written */
} evo_journal;

/* Reads what an earlier launch left, and passes over all that is damaged. */
evo_status evo_journal_open(evo_journal *journal, const char *file);
void evo_journal_free(evo_journal *journal);

/* The records that were found with this key. Returns how many. */
size_t evo_journal_find(const evo_journal *journal, uint64_t key,
                        const evo_journal_record **records);
/* It reaches the file with a write a second later, so a quicker generation never writes. */
evo_status evo_journal_add(evo_journal *journal, evo_journal_record record, double now);
/* Writes what is due. A `now` of INFINITY writes all. */
evo_status evo_journal_write(evo_journal *journal, double now);

/* Drops what is unwritten. */
void evo_journal_forget(evo_journal *journal);
/* Drops everything, and removes the file. */
evo_status evo_journal_remove(evo_journal *journal);
