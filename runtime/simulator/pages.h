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

// Call first, with the bytes of all the devices together.
void pages_plan_for(size_t bytes);
char *pages_take(Packing *packing, size_t bytes);
void pages_give_back(const char *start, size_t bytes);
// What a buffer takes of a device: whole pages, or its share of one.
size_t pages_footprint(size_t bytes);
bool pages_contain(const void *pointer);

#endif
