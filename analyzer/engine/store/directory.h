// Names the things that results point to by keys that are the same in every run: the program's functions,
// symbols, structs and fields, and the models with their effects and families.
#ifndef GPULINT_ENGINE_STORE_DIRECTORY_H
#define GPULINT_ENGINE_STORE_DIRECTORY_H

#include "base/digest.h"
#include "engine/link/program.h"

typedef enum {
    ENTITY_FUNCTION,
    ENTITY_SYMBOL,
    ENTITY_RECORD,
    ENTITY_FIELD,
    ENTITY_MODEL,
    ENTITY_EFFECT,
    ENTITY_FAMILY,
} EntityKind;

typedef struct {
    Digest key; // no two have the same
    const void *address;
    EntityKind kind;
    uint32_t index; // among all
} Entity;

typedef struct Directory Directory;

// It does not change afterwards, so threads may share it.
Directory *directory_new(const Program *program);
void directory_free(Directory *directory);

uint32_t directory_count(const Directory *directory);
const Entity *directory_at(const Directory *directory, uint32_t index);
// These give NULL if the program has no such thing.
const Entity *directory_of(const Directory *directory, const void *address);
const Entity *directory_find(const Directory *directory, Digest key);

// The lines from one function's name to the next one's. A line is stored as its distance from that name, so
// an edit leaves the positions in other functions as they were.
typedef struct {
    const Function *function; // NULL above the first in a file
    uint32_t first_line, end_line;
} Stretch;

Stretch directory_stretch(const Directory *directory, const char *path, uint32_t line);

#endif
