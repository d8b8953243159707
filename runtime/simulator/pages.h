// The simulator's address space, handed out in pages. The caller serialises all calls.
#ifndef GPULINT_RUNTIME_SIMULATOR_PAGES_H
#define GPULINT_RUNTIME_SIMULATOR_PAGES_H

#include <stdbool.h>
#include <stddef.h>

// Where small buffers of one owner are being packed.
typedef struct {
    char *page;
    size_t used;
} Packing;

// Both add to `*page_change` the number of pages that came into use or went out of it.
char *pages_take(Packing *packing, size_t bytes, long *page_change);
void pages_give_back(const char *start, size_t bytes, long *page_change);
bool pages_contain(const void *pointer);

#endif
