// The run as a memory snapshot for PyTorch's memory_viz. Each buffer is a segment with one block, except that
// a pool's slab is a segment with the pool's blocks in it. The text is written directly, since as a cJSON
// tree a long run would take gigabytes.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/memory_words.h"
#include "report/sarif_parts.h"

#include <inttypes.h>

// Where handles are laid out, since they have no addresses. The viewer's numbers have 53 bits.
#define HANDLE_SPACE ((uint64_t)1 << 48)

typedef struct {
    GString *json;
    Execution *run;
    GHashTable *frames; // each stack's, as JSON
} Writer;

typedef struct {
    uint32_t tick;
    bool is_end;
    const Life *life;
} Event;

static void separate(GString *json) {
    if (json->str[json->len - 1] != '[') g_string_append(json, ",\n");
}

static void add_frame(cJSON *frames, const char *name, const char *path, uint32_t line) {
    cJSON *frame = sarif_append_object(frames);
    sarif_add_string(frame, "filename", path ? path : "??");
    cJSON_AddNumberToObject(frame, "line", line);
    sarif_add_string(frame, "name", name ? name : "??");
}

static const char *frames_of(Writer *writer, const Stack *stack) {
    char *text = g_hash_table_lookup(writer->frames, stack);
    if (text) return text;
    cJSON *frames = cJSON_CreateArray();
    for (size_t i = 0; i < stack->frame_count; i++)
        add_frame(frames, stack->frames[i].function, stack->frames[i].path, stack->frames[i].line);
    if (!stack->frame_count) add_frame(frames, stack->call, NULL, 0);
    text = cJSON_PrintUnformatted(frames);
    if (!text) g_error("out of memory while writing JSON");
    cJSON_Delete(frames);
    g_hash_table_insert(writer->frames, (void *)stack, text);
    return text;
}

// ---- Events

static void begin_event(Writer *writer, const char *action, uint64_t bytes, uint64_t time,
                        const Stack *stack) {
    separate(writer->json);
    g_string_append_printf(writer->json,
                           "{\"action\":\"%s\",\"size\":%" PRIu64 ",\"stream\":0,\"time_us\":%" PRIu64
                           ",\"frames\":%s",
                           action, bytes, time / 1000, stack ? frames_of(writer, stack) : "[]");
    if (stack && execution_is_simulated(writer->run))
        g_string_append(writer->json, ",\"user_metadata\":\"simulated\"");
}

static void append_action(Writer *writer, const char *action, const Event *event, bool has_frames) {
    const Life *life = event->life;
    begin_event(writer, action, life->bytes, event->is_end ? life->end_time : life->start_time,
                has_frames ? life->origin->stack : NULL);
    g_string_append_printf(writer->json, ",\"addr\":%" PRIu64 "}", life->address);
}

// The viewer works back from the end, so it takes a released block's stack from its release.
static void append_event(Writer *writer, const Event *event) {
    bool is_segment = event->life->origin->kind != KIND_BLOCK, is_block = !event->life->is_slab;
    if (!event->is_end && is_segment) append_action(writer, "segment_alloc", event, !is_block);
    if (!event->is_end && is_block) append_action(writer, "alloc", event, true);
    if (event->is_end && is_block) append_action(writer, "free_requested", event, true);
    if (event->is_end && is_block) append_action(writer, "free_completed", event, false);
    if (event->is_end && is_segment) append_action(writer, "segment_free", event, false);
}

static void append_shortage(Writer *writer, const Shortage *shortage) {
    const Reading *reading =
        process_reading_at(shortage->peak->process, shortage->peak->device, shortage->moment.tick);
    begin_event(writer, "oom", shortage->asked_bytes, shortage->moment.time, shortage->stack);
    g_string_append_printf(writer->json, ",\"device_free\":%" PRIu64 "}", reading ? reading->free : 0);
}

// Within a tick, a block ends before its slab, and both before anything begins.
static int compare_events(const void *left, const void *right) {
    const Event *a = left, *b = right;
    if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
    return a->is_end != b->is_end ? b->is_end - a->is_end : a->life->is_slab - b->life->is_slab;
}

static void append_trace(Writer *writer, const Peak *peak, const GPtrArray *lives) {
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    for (size_t i = 0; i < lives->len; i++) {
        const Life *life = lives->pdata[i];
        g_array_append_vals(events, &(Event){life->start_tick, false, life}, 1);
        if (life->end_tick) g_array_append_vals(events, &(Event){life->end_tick, true, life}, 1);
    }
    g_array_sort(events, compare_events);
    const Shortage *shortage = &peak->process->shortage;
    bool is_due = shortage->stack && shortage->peak == peak;
    for (size_t i = 0; i <= events->len; i++) {
        const Event *event = i < events->len ? &g_array_index(events, Event, i) : NULL;
        if (is_due && (!event || event->tick > shortage->moment.tick)) {
            append_shortage(writer, shortage);
            is_due = false;
        }
        if (event) append_event(writer, event);
    }
}

// ---- The final state

// `life` is NULL for a gap.
static void append_block(Writer *writer, uint64_t address, uint64_t bytes, const Life *life) {
    if (!bytes) return;
    separate(writer->json);
    g_string_append_printf(writer->json,
                           "{\"address\":%" PRIu64 ",\"size\":%" PRIu64 ",\"requested_size\":%" PRIu64
                           ",\"state\":\"%s\",\"frames\":%s}",
                           address, bytes, bytes, life ? "active_allocated" : "inactive",
                           life ? frames_of(writer, life->origin->stack) : "[]");
}

// `rest` is the lives after the slab's, by address. The blocks must tile the segment. Returns their bytes.
static uint64_t append_blocks(Writer *writer, const Life *slab, Life *const *rest, size_t count) {
    uint64_t at = slab->address, end = slab->address + slab->bytes, allocated = 0;
    for (size_t i = 0; i < count && rest[i]->address < end; i++) {
        const Life *block = rest[i];
        if (block->address < at || block->bytes > end - block->address) continue;
        append_block(writer, at, block->address - at, NULL);
        append_block(writer, block->address, block->bytes, block);
        at = block->address + block->bytes;
        allocated += block->bytes;
    }
    append_block(writer, at, end - at, NULL);
    return allocated;
}

static int compare_addresses(const void *left, const void *right) {
    const Life *a = *(Life *const *)left, *b = *(Life *const *)right;
    return a->address != b->address ? (a->address > b->address) - (a->address < b->address)
                                    : b->is_slab - a->is_slab;
}

static void append_segments(Writer *writer, size_t device, const GPtrArray *lives) {
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (size_t i = 0; i < lives->len; i++)
        if (!((const Life *)lives->pdata[i])->end_tick) g_ptr_array_add(left, lives->pdata[i]);
    g_ptr_array_sort(left, compare_addresses);
    for (size_t i = 0; i < left->len; i++) {
        const Life *life = left->pdata[i];
        if (life->origin->kind == KIND_BLOCK) continue;
        separate(writer->json);
        g_string_append_printf(writer->json,
                               "{\"device\":%zu,\"address\":%" PRIu64 ",\"total_size\":%" PRIu64
                               ",\"stream\":0,\"segment_type\":\"large\",\"frames\":%s,\"blocks\":[",
                               device, life->address, life->bytes, frames_of(writer, life->origin->stack));
        uint64_t allocated = life->bytes;
        if (life->is_slab)
            allocated = append_blocks(writer, life, (Life *const *)left->pdata + i + 1, left->len - i - 1);
        else
            append_block(writer, life->address, life->bytes, life);
        g_string_append_printf(writer->json, "],\"allocated_size\":%" PRIu64 "}", allocated);
    }
}

// ---- The whole

static void lay_out_handles(GArray *lives) {
    uint64_t next = HANDLE_SPACE;
    for (size_t i = 0; i < lives->len; i++) {
        Life *life = &g_array_index(lives, Life, i);
        if (life->origin->kind <= KIND_MANAGED || life->origin->kind == KIND_BLOCK) continue;
        life->address = next;
        next += life->bytes;
    }
}

static GPtrArray *lives_of(const Execution *run, const Peak *peak) {
    GPtrArray *lives = g_ptr_array_new();
    for (size_t i = 0; peak && i < run->lives->len; i++)
        if (g_array_index(run->lives, Life, i).origin->peak == peak)
            g_ptr_array_add(lives, &g_array_index(run->lives, Life, i));
    return lives;
}

// The viewer knows one process. So one keeps its devices' numbers, with NULL for an unused one, and those of
// several are numbered in turn.
static GPtrArray *viewer_devices(const Execution *run) {
    GPtrArray *devices = g_ptr_array_new();
    for (size_t i = 0; i < run->peaks->len; i++) {
        Peak *peak = run->peaks->pdata[i];
        if (peak->device == PINNED_MEMORY) continue;
        int number = run->processes->len == 1 ? peak->device : (int)devices->len;
        g_ptr_array_set_size(devices, MAX((int)devices->len, number + 1));
        devices->pdata[number] = peak;
    }
    return devices;
}

// The viewer ignores this member.
static void append_summary(GString *json, const Confirmation *confirmation) {
    cJSON *summary = cJSON_CreateObject();
    cJSON_AddBoolToObject(summary, "simulated", execution_is_simulated(confirmation->run));
    json_add_memory(summary, confirmation);
    char *text = cJSON_PrintUnformatted(summary);
    if (!text) g_error("out of memory while writing JSON");
    g_string_append_printf(json, "\"gpulint\":%s", text);
    cJSON_free(text);
    cJSON_Delete(summary);
}

char *confirm_snapshot_render(const Confirmation *confirmation) {
    Execution *run = confirmation->run;
    g_autoptr(GHashTable) frames = g_hash_table_new_full(NULL, NULL, NULL, cJSON_free);
    g_autoptr(GPtrArray) devices = viewer_devices(run);
    g_autoptr(GString) segments = g_string_new("[");
    Writer writer = {g_string_new("{\"device_traces\":["), run, frames};
    lay_out_handles(run->lives);
    for (size_t i = 0; i < devices->len; i++) {
        g_autoptr(GPtrArray) lives = lives_of(run, devices->pdata[i]);
        separate(writer.json);
        g_string_append_c(writer.json, '[');
        if (devices->pdata[i]) append_trace(&writer, devices->pdata[i], lives);
        g_string_append_c(writer.json, ']');
        append_segments(&(Writer){segments, run, frames}, i, lives);
    }
    g_string_append_printf(writer.json, "],\n\"segments\":%s],\n", segments->str);
    append_summary(writer.json, confirmation);
    g_string_append(writer.json, "}\n");
    return g_string_free(writer.json, FALSE);
}
