// Walks through a trace, keeps its modules and call sites, and hands each event to the ledger or the history.
#include "confirm/traces/replay.h"

#include "confirm/traces/history.h"
#include "confirm/traces/holdings.h"
#include "confirm/traces/ledger.h"

#include <inttypes.h>
#include <string.h>

static bool define_module(Replay *replay, const TraceRecord *record, const char *payload) {
    if (record->site != replay->modules->len + 1) return false;
    g_autoptr(GString) key = g_string_new(NULL);
    for (size_t i = 0; i < record->address; i++)
        g_string_append_printf(key, "%02x", (unsigned char)payload[i]);
    size_t id_length = key->len;
    g_string_append_printf(key, " %s", payload + record->address);

    Execution *run = replay->run;
    Module *module = g_hash_table_lookup(run->modules_by_key, key->str);
    if (!module) {
        const char *kept = arena_strdup(run->arena, key->str);
        module = ARENA_NEW(run->arena, Module);
        *module = (Module){kept + id_length + 1, arena_printf(run->arena, "%.*s", (int)id_length, kept)};
        g_hash_table_insert(run->modules_by_key, (void *)kept, module);
    }
    g_ptr_array_add(replay->modules, module);
    return true;
}

static CodeAddress decode_frame(const Replay *replay, const char *encoded) {
    uint64_t frame = 0;
    memcpy(&frame, encoded, sizeof frame);
    uint64_t number = frame >> TRACE_FRAME_MODULE_SHIFT;
    if (number == 0 || number > replay->modules->len) return (CodeAddress){0};
    return (CodeAddress){replay->modules->pdata[number - 1], frame ^ number << TRACE_FRAME_MODULE_SHIFT};
}

static Stack *intern_stack(Execution *run, const char *call, const CodeAddress *addresses, size_t count) {
    g_autoptr(GString) key = g_string_new(call);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(key, " %p+%" PRIx64, (const void *)addresses[i].module, addresses[i].offset);
    Stack *stack = g_hash_table_lookup(run->stacks_by_key, key->str);
    if (stack) return stack;
    stack = ARENA_NEW(run->arena, Stack);
    stack->call = arena_strdup(run->arena, call);
    stack->addresses = arena_copy(run->arena, addresses, count * sizeof *addresses);
    stack->address_count = count;
    g_hash_table_insert(run->stacks_by_key, (void *)arena_strdup(run->arena, key->str), stack);
    g_ptr_array_add(run->stacks, stack);
    return stack;
}

static bool define_site(Replay *replay, const TraceRecord *record, const char *payload) {
    if (record->site != replay->sites->len + 1 || record->address > TRACE_MAX_FRAMES) return false;
    CodeAddress addresses[TRACE_MAX_FRAMES];
    size_t count = record->address;
    for (size_t i = 0; i < count; i++) addresses[i] = decode_frame(replay, payload + i * sizeof(uint64_t));
    Site site = {intern_stack(replay->run, payload + count * sizeof(uint64_t), addresses, count), NULL};
    g_array_append_val(replay->sites, site);
    return true;
}

static void add_notice(Execution *run, const TraceRecord *record, const char *subject) {
    GPtrArray *subjects = run->notices[record->kind];
    run->notice_status[record->kind] = (int)record->address;
    if (!g_ptr_array_find_with_equal_func(subjects, subject, g_str_equal, NULL))
        g_ptr_array_add(subjects, (void *)arena_strdup(run->arena, subject));
}

static void note_call(Replay *replay, const TraceRecord *record, Stack *stack) {
    Process *process = replay->process;
    bool is_injected = record->flags & EVENT_INJECTED;
    if (record->flags & EVENT_NUMBERED) process->numbered_calls++;
    if (is_injected) process->injected_failure = stack;
    if (is_injected || record->type == RECORD_FAILED) {
        process->last_failure = stack;
        process->last_failure_tick = replay->tick;
    }
    if ((record->flags & EVENT_OUT_OF_MEMORY) && !is_injected) holdings_note_shortage(replay, record, stack);
    if (record->type == RECORD_POOL_TRIM) stack->trims++;
    if (record->type == RECORD_POOL_THRESHOLD) {
        replay->run->pool_threshold = record->bytes;
        replay->run->pool_threshold_set_at = stack;
    }
}

static bool apply_event(Replay *replay, const TraceRecord *record) {
    bool is_nested = record->type == RECORD_RELEASE && (record->flags & EVENT_NESTED);
    if (!is_nested && (record->site == 0 || record->site > replay->sites->len)) return false;
    Site *site = is_nested ? NULL : &g_array_index(replay->sites, Site, record->site - 1);
    if (site) note_call(replay, record, site->stack);
    replay->run->events++;
    ledger_apply(replay, record, site);
    return replay->run->origins->len < MOST_ORIGINS;
}

// False for a record that makes no sense where it is.
static bool apply(Replay *replay, const TraceRecord *record, const char *payload) {
    switch (record->type) {
    case RECORD_MODULE: return define_module(replay, record, payload);
    case RECORD_SITE: return define_site(replay, record, payload);
    case RECORD_NOTICE: add_notice(replay->run, record, payload); return true;
    case RECORD_PHASE: history_enter_phase(replay, payload); return true;
    case RECORD_DUMP: history_add_dump(replay, payload); return true;
    case RECORD_STEP: history_add_step(replay); return true;
    case RECORD_READING: history_add_reading(replay, record); return true;
    case RECORD_CONTEXT: replay->context = record->address; return true;
    case RECORD_WORK: replay->work += MIN(record->bytes, UINT32_MAX); return true;
    case RECORD_ORPHAN_END:
    case RECORD_LEFT_RUNNING: return false;
    default: return apply_event(replay, record);
    }
}

// NVML lists a process once it has a context, so the last such reading before the first acquisition is one to
// measure from. Earlier ones would count the making of the context as growth.
static void add_baseline(Replay *replay, const GArray *nvml, uint64_t time) {
    const TraceRecord *baseline = NULL;
    for (size_t i = 0; i < nvml->len && g_array_index(nvml, TraceRecord, i).time <= time; i++)
        if (g_array_index(nvml, TraceRecord, i).kind == SOURCE_NVML_PROCESS)
            baseline = &g_array_index(nvml, TraceRecord, i);
    if (baseline) history_add_reading(replay, baseline);
}

static size_t add_readings_until(Replay *replay, const GArray *nvml, size_t next, uint64_t time) {
    for (; next < nvml->len && g_array_index(nvml, TraceRecord, next).time <= time; next++) {
        const TraceRecord *reading = &g_array_index(nvml, TraceRecord, next);
        history_advance(replay, reading->time);
        if (replay->run->origins->len > replay->first_origin) history_add_reading(replay, reading);
    }
    return next;
}

static void read_records(Replay *replay, TraceReader *reader, const GArray *nvml) {
    // Ticks have 32 bits, so in a longer trace several records share one.
    uint64_t records_per_tick = (reader->header.length / sizeof(TraceRecord) >> 31) + 1;
    size_t next_reading = 0;
    TraceRecord record;
    for (uint64_t count = 0; trace_reader_next(reader, &record);) {
        count += record.type != RECORD_WORK;
        if (record.type == RECORD_ACQUIRE && replay->run->origins->len == replay->first_origin)
            add_baseline(replay, nvml, record.time);
        next_reading = add_readings_until(replay, nvml, next_reading, record.time);
        replay->tick = (uint32_t)(records_per_tick == 1 ? count : count / records_per_tick);
        history_advance(replay, record.time);
        if (!apply(replay, &record, reader->payload)) reader->state = TRACE_DAMAGED;
    }
    replay->process->ticks = replay->tick;
    if (reader->state == TRACE_INTACT && !reader->header.lost_records)
        add_readings_until(replay, nvml, next_reading, reader->header.last_time);
}

// g_direct_hash would drop the upper half, and with it most of the size.
static unsigned hash_shape(const void *key) {
    return (unsigned)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U >> 32);
}

void replay_trace(Execution *run, Process *process, TraceReader *reader, const GArray *nvml) {
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(Site));
    g_autoptr(GHashTable) extra_references = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) holds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) created_contexts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) owning_contexts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variable_values = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    g_autoptr(GHashTable) shape_numbers = g_hash_table_new(hash_shape, NULL);
    g_autoptr(GPtrArray) changed_origins = g_ptr_array_new();
    g_autoptr(GHashTable) open_lives = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree Replay *replay = g_new0(Replay, 1);
    *replay = (Replay){.run = run,
                       .process = process,
                       .modules = modules,
                       .sites = sites,
                       .shapes = shapes,
                       .shape_numbers = shape_numbers,
                       .released = released_new(),
                       .extra_references = extra_references,
                       .holds = holds,
                       .variables = variables,
                       .variable_values = variable_values,
                       .created_contexts = created_contexts,
                       .owning_contexts = owning_contexts,
                       .changed_origins = changed_origins,
                       .open_lives = open_lives,
                       .first_origin = run->origins->len};
    history_begin(replay);
    read_records(replay, reader, nvml);
    ledger_close(replay);
    history_end(replay);
    live_table_clear(&replay->live);
    released_free(replay->released);
}
