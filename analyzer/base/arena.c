// A bump allocator over a list of chunks that double in size.
#include "base/arena.h"

#include <glib.h>
#include <stdarg.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_CHUNK_BYTES = 512, LARGEST_CHUNK_BYTES = 65536 };

typedef struct Chunk {
    struct Chunk *previous;
    char bytes[];
} Chunk;

struct Arena {
    Chunk *last;
    size_t used, capacity;
};

Arena *arena_new(void) { return g_new0(Arena, 1); }

void arena_free(Arena *arena) {
    if (!arena) return;
    while (arena->last) {
        Chunk *previous = arena->last->previous;
        g_free(arena->last);
        arena->last = previous;
    }
    g_free(arena);
}

static void add_chunk(Arena *arena, size_t at_least) {
    size_t doubled = CLAMP(2 * arena->capacity, (size_t)FIRST_CHUNK_BYTES, (size_t)LARGEST_CHUNK_BYTES);
    arena->capacity = MAX(doubled, at_least);
    arena->used = 0;
    Chunk *chunk = g_malloc0(sizeof *chunk + arena->capacity);
    chunk->previous = arena->last;

    arena->last = chunk;
}

void *arena_alloc(Arena *arena, size_t bytes) {
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->last || padded > arena->capacity - arena->used) add_chunk(arena, padded);
    void *memory = arena->last->bytes + arena->used;
    arena->used += padded;
    return memory;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
    void *copy = arena_alloc(arena, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

const char *arena_strdup(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

const char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
