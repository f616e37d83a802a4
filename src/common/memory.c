#include "common/memory.h"

enum { ALIGNMENT = 64 };

static evo_status out_of_memory(size_t count, size_t size) {
    return evo_fail(EVO_FAILED, "out of memory: %.0f MB more were needed",
                    (double)count * (double)size / 1e6);
}

evo_status evo_allocate(void *pointer, size_t count, size_t size) {
    size_t bytes;
    void *block;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&block, ALIGNMENT, EVO_MAX(bytes, 1)) != 0)
        return out_of_memory(count, size);
    memset(block, 0, bytes);
    memcpy(pointer, &block, sizeof block);
    return EVO_OK;
}

evo_status evo_grow(void *pointer, size_t *capacity, size_t needed, size_t size) {
    size_t count = EVO_MAX(needed, *capacity + *capacity / 2 + 8), bytes;
    void *block;
    memcpy(&block, pointer, sizeof block);
    if (__builtin_mul_overflow(count, size, &bytes) || !(block = realloc(block, bytes)))
        return out_of_memory(count, size);
    memcpy(pointer, &block, sizeof block);
    *capacity = count;
    return EVO_OK;
}

void evo_free_pointee(void *pointer) {
    void *block;
    memcpy(&block, pointer, sizeof block);
    free(block);
}
