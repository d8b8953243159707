// Memory with one lifetime: allocate freely, then drop it all at once.
#ifndef GPULINT_BASE_ARENA_H
#define GPULINT_BASE_ARENA_H

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

// The memory is zeroed, and aligned for any pointer or integer.
void *arena_alloc(Arena *arena, size_t bytes);
void *arena_copy(Arena *arena, const void *source, size_t bytes);
// Copies NULL as NULL.
const char *arena_strdup(Arena *arena, const char *text);
const char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

#endif
