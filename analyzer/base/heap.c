// Each function's analysis needs the memory that the last one freed, so the heap keeps it. Its first part is
// in huge pages where the system has them, since the engine's tables are read at random.
#include "base/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef M_TOP_PAD

enum { KEPT_BYTES = 128 << 20, LARGEST_BLOCK = 16 << 20, FIRST_PART = 64 << 20, GROWTH = 1 << 20 };

void heap_prepare(void) {
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, FIRST_PART);
    void *volatile grower = malloc(GROWTH);
    free(grower);
    mallopt(M_TOP_PAD, GROWTH);
    char *end = sbrk(0);
    start -= (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (end - start >= FIRST_PART) madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}

#else

void heap_prepare(void) {}

#endif
