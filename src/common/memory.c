#include "common/memory.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, LARGE_BLOCK = 4 << 20 };

/* Faulting in small pages costs a large population a fifth of its time. The range is rounded
 * outward, since advice on part of a mapping would split it, and realloc would then copy. */
static void ask_for_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes < LARGE_BLOCK) return;
    size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - into_page, into_page + bytes, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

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
    ask_for_huge_pages(block, bytes);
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
    ask_for_huge_pages(block, bytes);
    memcpy(pointer, &block, sizeof block);
    *capacity = count;
    return EVO_OK;
}

void evo_free_pointee(void *pointer) {
    void *block;
    memcpy(&block, pointer, sizeof block);
    free(block);
}
