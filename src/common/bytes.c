#include "common/bytes.h"

#include "common/random.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

evo_status evo_bytes_extend(evo_bytes *bytes, size_t size, void *room) {
    EVO_TRY(EVO_RESERVE(bytes->data, bytes->capacity, bytes->size + size + 1));
    char *end = bytes->data + bytes->size;
    end[size] = '\0';
    bytes->size += size;
    memcpy(room, &end, sizeof end);
    return EVO_OK;
}

evo_status evo_bytes_append(evo_bytes *bytes, const void *data, size_t size) {
    char *room;
    EVO_TRY(evo_bytes_extend(bytes, size, &room));
    if (size) memcpy(room, data, size);
    return EVO_OK;
}

evo_status evo_bytes_print(evo_bytes *bytes, const char *format, ...) {
    EVO_AUTO_FREE char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0) return evo_bytes_append(bytes, text, length);
    text = NULL;
    return evo_fail(EVO_FAILED, "out of memory");
}

void evo_bytes_free(evo_bytes *bytes) {
    free(bytes->data);
    *bytes = (evo_bytes){0};
}

evo_status evo_blobs_close(evo_blobs *blobs) {
    EVO_TRY(EVO_RESERVE(blobs->ends, blobs->capacity, blobs->count + 1));
    blobs->ends[blobs->count++] = blobs->bytes.size;
    return EVO_OK;
}

evo_status evo_blobs_add(evo_blobs *blobs, evo_span blob) {
    EVO_TRY(evo_bytes_append(&blobs->bytes, blob.data, blob.size));
    return evo_blobs_close(blobs);
}

void evo_blobs_clear(evo_blobs *blobs) { blobs->bytes.size = blobs->count = 0; }

void evo_blobs_free(evo_blobs *blobs) {
    evo_bytes_free(&blobs->bytes);
    free(blobs->ends);
    *blobs = (evo_blobs){0};
}

uint64_t evo_hash(uint64_t seed, const void *data, size_t size) {
    enum { CHAINS = 8 }; /* independent, so that their multiplications overlap */
    uint64_t chain[CHAINS] = {0}, word[CHAINS];
    for (size_t at = 0; at < size; at += sizeof word) {
        if (size - at >= sizeof word) {
            memcpy(word, (const char *)data + at, sizeof word);
        } else {
            memset(word, 0, sizeof word);
            memcpy(word, (const char *)data + at, size - at);
        }
        for (int i = 0; i < CHAINS; i++) chain[i] = evo_mix(chain[i] + word[i] + EVO_GOLDEN);
    }
    uint64_t hash = evo_mix(evo_mix(seed + EVO_GOLDEN) + size);
    for (int i = 0; i < CHAINS; i++) hash = evo_mix(hash + chain[i] + EVO_GOLDEN);
    return hash;
}

evo_hash_text evo_hash_as_text(uint64_t hash) {
    evo_hash_text digits;
    snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hash);
    return digits;
}
