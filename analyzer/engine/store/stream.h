// Turns a web of structs into bytes that hold no pointers, and back. What two pointers share, they share
// again.
//
// One function for each type both writes and reads it (members.h), so the two directions cannot drift apart.
// Writing changes nothing in what it is given.
#ifndef GPULINT_ENGINE_STORE_STREAM_H
#define GPULINT_ENGINE_STORE_STREAM_H

#include "engine/store/labels.h"

typedef struct Stream Stream;
typedef void Pass(Stream *stream, void *item);

struct Stream {
    uint8_t *start, *next, *end;
    Arena *arena; // for what is read; NULL when writing
    const Directory *directory;
    Labels *labels;
    const IrUnit *unit; // whose spans are being passed
    uint32_t depth;     // how many items of the same type lead to this one
    bool failed;
    GPtrArray *entities; // that have been named, in order
    GArray *items;       // that pointers lead to, in order
    struct Numbers *numbers;
    const char *path; // of the latest location, and the stretch that it was in
    Stretch stretch;
    GPtrArray *model_places; // gets each ModelPlace that is passed; may be NULL
};

// One serves for many items in turn, on one thread.
Stream *stream_new(const Directory *directory, Labels *labels);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

// Returns false if the item points to something that has no key. `entities` then lists what it names.
bool stream_write(Stream *stream, Pass *pass, const void *item);
// Of what was written last.
Digest stream_digest(const Stream *stream);
GBytes *stream_bytes(const Stream *stream);
// `item` must be zeroed. Returns false if the bytes name something that this program lacks.
bool stream_read(Stream *stream, GBytes *bytes, Pass *pass, void *item, Arena *arena);

// ---- For a Pass. A `slot` is the address of a pointer.

void stream_grow(Stream *stream, size_t length);

enum { STREAM_NUMBER_BYTES = 10 };

// Takes the number to write, and returns the number read.
static inline uint64_t stream_number(Stream *stream, uint64_t number) {
    if (!stream->arena) {
        if (stream->end - stream->next < STREAM_NUMBER_BYTES) stream_grow(stream, STREAM_NUMBER_BYTES);
        uint8_t *next = stream->next;
        uint64_t rest = number;
        for (; rest >= 0x80; rest >>= 7) *next++ = (uint8_t)(rest | 0x80);
        *next = (uint8_t)rest;
        stream->next = next + 1;
        return number;
    }
    number = 0;
    for (unsigned shift = 0; shift < 64 && stream->next < stream->end; shift += 7) {
        uint8_t byte = *stream->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    stream->failed = true;
    return 0;
}

void stream_raw(Stream *stream, void *bytes, size_t length);
// Takes the label to write, or 0, and returns the one read.
uint64_t stream_label(Stream *stream, uint64_t label);
void stream_text(Stream *stream, void *slot);
void stream_entity(Stream *stream, void *slot);
// A location goes by its label where it has one, and a span always by its lines and columns.
void stream_location(Stream *stream, void *location);
void stream_span(Stream *stream, void *span);
// The item is passed later, so a long list needs no deep stack.
void stream_pointer(Stream *stream, void *slot, size_t size, Pass *pass);
void stream_array(Stream *stream, void *slot, uint32_t count, size_t size, Pass *pass);

#endif
