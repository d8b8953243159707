// Lays out buffers as a device does: a large one gets whole 2 MiB pages, and small ones share a page, 512
// bytes apart. Addresses are reused as late as possible, so that a stale pointer rarely meets a new buffer.
#include "simulator/pages.h"

#include "simulator/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FEWEST_PAGES = 1 << 18, MAX_PAGES = 1 << 24, SMALL_LIMIT = PAGE_BYTES / 2, SMALL_UNIT = 512 };

static struct {
    char *start;
    size_t planned, count, next;
    uint16_t *buffers; // how many lie in each page
    bool *is_being_packed;
} space;

void pages_plan_for(size_t bytes) {
    size_t wanted = 2 * (bytes / PAGE_BYTES);
    space.planned = wanted < FEWEST_PAGES ? FEWEST_PAGES : wanted < MAX_PAGES ? wanted : MAX_PAGES;
    space.buffers = calloc(space.planned, sizeof *space.buffers);
    space.is_being_packed = calloc(space.planned, sizeof *space.is_being_packed);
    if (!space.buffers || !space.is_being_packed) space.planned = 0;
}

size_t pages_footprint(size_t bytes) {
    size_t unit = bytes <= SMALL_LIMIT ? SMALL_UNIT : PAGE_BYTES;
    return (bytes + unit - 1) / unit * unit;
}

// The addresses cost nothing until they are written to, but a limit on them may allow only fewer.
static bool reserve_space(void) {
    for (size_t count = space.planned; !space.start && count > 0; count /= 2) {
        void *start = mmap(NULL, count * PAGE_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) continue;
        (void)madvise(start, count * PAGE_BYTES, MADV_DONTDUMP);
        space.start = start;
        space.count = count;
    }
    return space.start != NULL;
}

static size_t page_of(const char *address) { return (size_t)(address - space.start) / PAGE_BYTES; }

static char *find_pages(size_t wanted) {
    if (!reserve_space() || wanted > space.count) return NULL;
    size_t run = 0;
    for (size_t looked = 0; looked < space.count + wanted; looked++) {
        size_t page = (space.next + looked) % space.count;
        if (page == 0) run = 0;
        run = space.buffers[page] || space.is_being_packed[page] ? 0 : run + 1;
        if (run < wanted) continue;
        space.next = page + 1;
        return space.start + (page + 1 - wanted) * PAGE_BYTES;
    }
    return NULL;
}

static void discard_if_unused(size_t page) {
    if (!space.buffers[page] && !space.is_being_packed[page])
        (void)madvise(space.start + page * PAGE_BYTES, PAGE_BYTES, MADV_DONTNEED);
}

static char *pack(Packing *packing, size_t bytes) {
    bytes = pages_footprint(bytes);
    if (!packing->page || packing->used + bytes > PAGE_BYTES) {
        char *page = find_pages(1);
        if (!page) return NULL;
        if (packing->page) {
            space.is_being_packed[page_of(packing->page)] = false;
            discard_if_unused(page_of(packing->page));
        }
        space.is_being_packed[page_of(page)] = true;
        *packing = (Packing){page, 0};
    }
    packing->used += bytes;
    return packing->page + packing->used - bytes;
}

char *pages_take(Packing *packing, size_t bytes) {
    char *start = bytes <= SMALL_LIMIT ? pack(packing, bytes) : find_pages((bytes - 1) / PAGE_BYTES + 1);
    if (!start) return NULL;
    for (size_t page = page_of(start); page <= page_of(start + bytes - 1); page++) space.buffers[page]++;
    return start;
}

void pages_give_back(const char *start, size_t bytes) {
    for (size_t page = page_of(start); page <= page_of(start + bytes - 1); page++) {
        space.buffers[page]--;
        discard_if_unused(page);
    }
}

bool pages_contain(const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)space.start < space.count * PAGE_BYTES;
}
