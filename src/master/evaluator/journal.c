#include "master/evaluator/journal.h"

#include "common/durable.h"

#define WRITE_SECONDS 1.0

static const char MARK[8] = "evocade";

/* The results follow it. Their size is a multiple of eight. */
typedef struct record_head {
    char mark[sizeof MARK];
    uint64_t hash; /* of the rest of the record */
    uint64_t key, position, episodes, size;
} record_head;

static uint64_t hash_of(const record_head *head, const void *results) {
    uint64_t hash = evo_hash(0, &head->key, sizeof *head - offsetof(record_head, key));
    return evo_hash(hash, results, head->size);
}

static int compare_records(const void *a, const void *b) {
    const evo_journal_record *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

/* Each record is found by its mark, so damage to one costs no other. Its results move to the front
 * of the buffer, where they are aligned again. */
static evo_status take_records(evo_journal *journal) {
    char *at = journal->found.data, *const end = at + journal->found.size, *kept = at;
    while ((at = memmem(at, end - at, MARK, sizeof MARK)) &&
           (size_t)(end - at) >= sizeof(record_head)) {
        record_head head;
        memcpy(&head, at, sizeof head);
        const char *results = at + sizeof head;
        if (head.size > (size_t)(end - results) || head.size % 8 ||
            hash_of(&head, results) != head.hash) {
            at++;
            continue;
        }
        EVO_TRY(EVO_RESERVE(journal->records, journal->capacity, journal->count + 1));
        journal->records[journal->count++] = (evo_journal_record){
            head.key, head.position, head.episodes, {memmove(kept, results, head.size), head.size}};
        kept += head.size;
        at += sizeof head + head.size;
    }
    if (journal->count)
        qsort(journal->records, journal->count, sizeof *journal->records, compare_records);
    return EVO_OK;
}

evo_status evo_journal_open(evo_journal *journal, const char *file) {
    EVO_TRY(evo_path_print(&journal->file, "%s", file));
    if (!evo_exists(file)) return EVO_OK;
    if (evo_file_read(file, SIZE_MAX, &journal->found) != EVO_OK)
        evo_notice("%s; its episodes are played again", evo_last_error());
    journal->size = EVO_MAX(journal->found.size, 1);
    return journal->found.size ? take_records(journal) : EVO_OK;
}

void evo_journal_free(evo_journal *journal) {
    evo_bytes_free(&journal->found);
    evo_bytes_free(&journal->unwritten);
    free(journal->records);
    journal->records = NULL;
    journal->count = journal->capacity = journal->size = 0;
}

size_t evo_journal_find(const evo_journal *journal, uint64_t key,
                        const evo_journal_record **records) {
    size_t first = 0, end = journal->count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (journal->records[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < journal->count && journal->records[end].key == key) end++;
    *records = end > first ? journal->records + first : NULL;
    return end - first;
}

evo_status evo_journal_add(evo_journal *journal, evo_journal_record record, double now) {
    record_head head = {.key = record.key,
                        .position = record.position,
                        .episodes = record.episodes,
                        .size = record.results.size};
    memcpy(head.mark, MARK, sizeof MARK);
    head.hash = hash_of(&head, record.results.data);
    if (!journal->unwritten.size) journal->due = now + WRITE_SECONDS;
    EVO_TRY(evo_bytes_append(&journal->unwritten, &head, sizeof head));
    return evo_bytes_append(&journal->unwritten, record.results.data, record.results.size);
}

evo_status evo_journal_write(evo_journal *journal, double now) {
    if (!journal->unwritten.size || now < journal->due) return EVO_OK;
    EVO_TRY(evo_file_append(journal->file.text, evo_bytes_span(&journal->unwritten)));
    journal->size += journal->unwritten.size;
    journal->unwritten.size = 0;
    return EVO_OK;
}

void evo_journal_forget(evo_journal *journal) { journal->unwritten.size = 0; }

evo_status evo_journal_remove(evo_journal *journal) {
    bool exists = journal->size;
    evo_journal_free(journal);
    return exists ? evo_file_remove(journal->file.text) : EVO_OK;
}
