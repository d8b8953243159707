// The bytes are a count, the keys of that many entities, and then the items in the order in which they are
// met. Entities and items are named by their numbers in that order, from 1.
#include "engine/store/stream.h"

#include <string.h>

enum { FIRST_BYTES = 4096, FIRST_SLOTS = 1024 };

typedef struct {
    void *address;
    Pass *pass;
    uint32_t depth;
} Item;

typedef struct {
    const void *address;
    Pass *pass; // NULL for an entity. A struct and its first member have one address.
    uint32_t number, turn;
} Slot;

// What has been written so far. A new turn empties it at no cost.
typedef struct Numbers {
    Slot *slots;
    uint32_t capacity, count, turn;
} Numbers;

static Slot *slot_for(const Numbers *numbers, const void *address, Pass *pass) {
    uint32_t mask = numbers->capacity - 1, at = (uint32_t)((uintptr_t)address * 0x9E3779B97F4A7C15U >> 32U);
    for (;; at++) {
        Slot *slot = &numbers->slots[at & mask];
        if (slot->turn != numbers->turn || (slot->address == address && slot->pass == pass)) return slot;
    }
}

static void add_slots(Numbers *numbers) {
    Numbers old = *numbers;
    numbers->capacity *= 2;
    numbers->slots = g_new0(Slot, numbers->capacity);
    for (const Slot *slot = old.slots; slot < old.slots + old.capacity; slot++)
        if (slot->turn == old.turn) *slot_for(numbers, slot->address, slot->pass) = *slot;
    g_free(old.slots);
}

// It gets `fresh` if it has none yet.
static uint32_t number_of(Numbers *numbers, const void *address, Pass *pass, uint32_t fresh) {
    if (2 * numbers->count >= numbers->capacity) add_slots(numbers);
    Slot *slot = slot_for(numbers, address, pass);
    if (slot->turn == numbers->turn) return slot->number;
    *slot = (Slot){address, pass, fresh, numbers->turn};
    numbers->count++;
    return fresh;
}

Stream *stream_new(const Directory *directory, Labels *labels) {
    Stream *stream = g_new(Stream, 1);
    uint8_t *bytes = g_malloc(FIRST_BYTES);
    Numbers numbers = {g_new0(Slot, FIRST_SLOTS), FIRST_SLOTS, 0, 0};
    *stream = (Stream){.start = bytes,
                       .next = bytes,
                       .end = bytes + FIRST_BYTES,
                       .directory = directory,
                       .labels = labels,
                       .entities = g_ptr_array_new(),
                       .items = g_array_new(false, false, sizeof(Item)),
                       .numbers = g_memdup2(&numbers, sizeof numbers)};
    return stream;
}

void stream_free(Stream *stream) {
    g_free(stream->start);
    g_ptr_array_unref(stream->entities);
    g_array_unref(stream->items);
    g_free(stream->numbers->slots);
    g_free(stream->numbers);
    g_free(stream);
}

void stream_grow(Stream *stream, size_t length) {
    size_t used = (size_t)(stream->next - stream->start), capacity = 2 * (used + length);
    stream->start = g_realloc(stream->start, capacity);
    stream->next = stream->start + used;
    stream->end = stream->start + capacity;
}

static size_t bytes_left(const Stream *stream) { return (size_t)(stream->end - stream->next); }

void stream_raw(Stream *stream, void *bytes, size_t length) {
    if (!stream->arena && length > bytes_left(stream)) stream_grow(stream, length);
    stream->failed |= length > bytes_left(stream);
    if (stream->failed) return;
    memcpy(stream->arena ? bytes : stream->next, stream->arena ? stream->next : bytes, length);
    stream->next += length;
}

uint64_t stream_label(Stream *stream, uint64_t label) {
    if (!stream_number(stream, label != 0)) return 0;
    stream_raw(stream, &label, sizeof label);
    return label;
}

void stream_text(Stream *stream, void *slot) {
    char **text = slot;
    size_t size = stream_number(stream, !stream->arena && *text ? strlen(*text) + 1 : 0);
    stream->failed |= stream->arena && size > bytes_left(stream) + 1;
    if (!size || stream->failed) return;
    if (stream->arena) *text = arena_alloc(stream->arena, size);
    if (*text) stream_raw(stream, *text, size - 1);
}

void stream_entity(Stream *stream, void *slot) {
    const void **address = slot;
    GPtrArray *entities = stream->entities;
    if (stream->arena) {
        uint64_t number = stream_number(stream, 0);
        stream->failed |= number > entities->len;
        if (number && !stream->failed) *address = ((const Entity *)entities->pdata[number - 1])->address;
        return;
    }
    uint32_t number = *address ? number_of(stream->numbers, *address, NULL, entities->len + 1) : 0;
    stream_number(stream, number);
    if (number <= entities->len) return;
    const Entity *entity = directory_of(stream->directory, *address);
    stream->failed |= !entity;
    if (entity) g_ptr_array_add(entities, (void *)entity);
}

void stream_pointer(Stream *stream, void *slot, size_t size, Pass *pass) {
    void **address = slot;
    GArray *items = stream->items;
    bool has_number = !stream->arena && *address;
    uint64_t number =
        stream_number(stream, has_number ? number_of(stream->numbers, *address, pass, items->len + 1) : 0);
    if (!number) return;
    if (number > items->len) {
        Item item = {stream->arena ? arena_alloc(stream->arena, size) : *address, pass, stream->depth + 1};
        g_array_append_val(items, item);
    }
    stream->failed |= number > items->len || g_array_index(items, Item, number - 1).pass != pass;
    if (stream->arena && !stream->failed) *address = g_array_index(items, Item, number - 1).address;
}

// Every item takes at least a byte, which bounds what a wrong count can allocate.
void stream_array(Stream *stream, void *slot, uint32_t count, size_t size, Pass *pass) {
    char **items = slot;
    uint64_t length = stream_number(stream, !stream->arena && *items ? (uint64_t)count + 1 : 0);
    stream->failed |= stream->arena && length > bytes_left(stream) + 1;
    if (!length || stream->failed) return;
    if (stream->arena) *items = arena_alloc(stream->arena, (length - 1) * size);
    for (uint64_t i = 0; i < length - 1 && !stream->failed; i++) pass(stream, *items + (i * size));
}

// ---- Positions

static Stretch stretch_of(Stream *stream, const Location *where) {
    if (!where->line) return (Stretch){0};
    if (where->path != stream->path || where->line < stream->stretch.first_line ||
        where->line >= stream->stretch.end_line) {
        stream->path = where->path;
        stream->stretch = directory_stretch(stream->directory, where->path, where->line);
    }
    return stream->stretch;
}

static void pass_numbers(Stream *stream, Location *where, const Function *above) {
    Location origin = above ? ir_location(above->unit->ir, above->ir->span) : (Location){0};
    if (above)
        where->path = origin.path;
    else
        stream_text(stream, (void *)&where->path);
    uint32_t lines = (uint32_t)stream_number(stream, where->end_line ? where->end_line - where->line + 1 : 0);
    where->line = origin.line + (uint32_t)stream_number(stream, where->line - origin.line);
    where->end_line = lines ? where->line + lines - 1 : 0;
    where->column = (uint32_t)stream_number(stream, where->column);
    where->end_column = (uint32_t)stream_number(stream, where->end_column);
}

static const Function *pass_stretch(Stream *stream, const Location *where) {
    const Function *above = stream->arena ? NULL : stretch_of(stream, where).function;
    stream_entity(stream, (void *)&above);
    return above;
}

void stream_location(Stream *stream, void *location) {
    Location where = *(Location *)location;
    const Function *above = pass_stretch(stream, &where);
    uint64_t label =
        above ? stream_label(stream, stream->arena ? 0 : label_of_place(stream->labels, above, where)) : 0;
    if (!label) pass_numbers(stream, &where, above);
    if (!stream->arena) return;
    const IrSpan *span = label ? label_find_place(stream->labels, above, label) : NULL;
    stream->failed |= label && !span;
    *(Location *)location = span ? ir_location(above->unit->ir, *span) : where;
}

void stream_span(Stream *stream, void *span) {
    const IrUnit *unit = stream->unit;
    Location where = stream->arena ? (Location){0} : ir_location(unit, *(IrSpan *)span);
    if (!where.line) where.path = NULL;
    pass_numbers(stream, &where, pass_stretch(stream, &where));
    if (!stream->arena) return;
    IrId file = 0;
    while (file < unit->file_count && g_strcmp0(unit->files[file], where.path) != 0) file++;
    *(IrSpan *)span = (IrSpan){file, where.line, where.column, where.end_line, where.end_column};
}

// ---- Wholes

static bool pass_all(Stream *stream, Pass *pass, void *item) {
    g_array_set_size(stream->items, 0);
    stream->depth = 0;
    pass(stream, item);
    for (guint i = 0; i < stream->items->len && !stream->failed; i++) {
        Item next = g_array_index(stream->items, Item, i);
        guint known = stream->items->len;
        stream->depth = next.depth;
        next.pass(stream, next.address);
        for (; known < stream->items->len; known++)
            if (g_array_index(stream->items, Item, known).pass != next.pass)
                g_array_index(stream->items, Item, known).depth = 0;
    }
    return !stream->failed;
}

bool stream_write(Stream *stream, Pass *pass, const void *item) {
    stream->next = stream->start;
    stream->failed = false;
    stream->numbers->turn++;
    stream->numbers->count = 0;
    g_ptr_array_set_size(stream->entities, 0);
    return pass_all(stream, pass, (void *)item);
}

static const Digest *key_at(const Stream *stream, guint index) {
    return &((const Entity *)stream->entities->pdata[index])->key;
}

Digest stream_digest(const Stream *stream) {
    Digest digest = digest_of(stream->start, (size_t)(stream->next - stream->start));
    for (guint i = 0; i < stream->entities->len; i++) digest_add(&digest, *key_at(stream, i));
    return digest;
}

GBytes *stream_bytes(const Stream *stream) {
    guint count = stream->entities->len;
    size_t head = sizeof count + (count * sizeof(Digest)), body = (size_t)(stream->next - stream->start);
    uint8_t *bytes = g_malloc(head + body);
    memcpy(bytes, &count, sizeof count);
    for (guint i = 0; i < count; i++)
        memcpy(bytes + sizeof count + (i * sizeof(Digest)), key_at(stream, i), sizeof(Digest));
    memcpy(bytes + head, stream->start, body);
    return g_bytes_new_take(bytes, head + body);
}

bool stream_read(Stream *stream, GBytes *bytes, Pass *pass, void *item, Arena *arena) {
    size_t length;
    Stream reader = *stream;
    reader.next = (uint8_t *)g_bytes_get_data(bytes, &length);
    reader.end = reader.next + length;
    reader.arena = arena;
    reader.failed = false;
    g_ptr_array_set_size(reader.entities, 0);
    guint count = 0;
    stream_raw(&reader, &count, sizeof count);
    for (guint i = 0; i < count && !reader.failed; i++) {
        Digest key = {0};
        stream_raw(&reader, &key, sizeof key);
        const Entity *entity = directory_find(reader.directory, key);
        reader.failed |= !entity;
        g_ptr_array_add(reader.entities, (void *)entity);
    }
    return !reader.failed && pass_all(&reader, pass, item) && reader.next == reader.end;
}
