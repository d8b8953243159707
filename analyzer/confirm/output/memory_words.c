// Whatever names a device also says whether it was simulated.
#include "confirm/output/memory_words.h"

#include "confirm/judge/wording.h"
#include "report/formats.h"

#include <inttypes.h>

enum { CALLERS_SHOWN = 3, SHORTAGES_SHOWN = 4 };

static bool has_several_devices(const Execution *run) {
    for (size_t i = 0; i < run->peaks->len; i++)
        if (((const Peak *)run->peaks->pdata[i])->device > 0) return true;
    return false;
}

static void append_memory(GString *text, const Execution *run, const Peak *peak) {
    if (peak->device == PINNED_MEMORY)
        g_string_append(text, "pinned host memory");
    else
        g_string_append(text, execution_is_simulated(run) ? "simulated device memory" : "device memory");
    if (peak->device != PINNED_MEMORY && has_several_devices(run))
        g_string_append_printf(text, " on device %d", peak->device);
    if (run->processes->len > 1) g_string_append_printf(text, " in %s", process_text(peak->process).text);
}

static void append_moment(GString *text, const Moment *moment) {
    if (moment->step) g_string_append_printf(text, ", at step %" PRIu64, moment->step);
    if (moment->phase && moment->phase->name) g_string_append_printf(text, ", in `%s`", moment->phase->name);
}

// Programs and nvidia-smi count in MiB.
const char *peak_text(Execution *run, const Peak *peak) {
    uint64_t bytes = peak->most.bytes;
    g_autoptr(GString) text = g_string_new(bytes_text(bytes).text);
    if (bytes >> 30) g_string_append_printf(text, " (%" PRIu64 " MiB)", (bytes + (1 << 19)) >> 20);
    g_string_append(text, " of ");
    append_memory(text, run, peak);
    append_moment(text, &peak->moment);
    return arena_strdup(run->arena, text->str);
}

const char *kinds_text(Execution *run, const GArray *shares) {
    uint64_t bytes[KIND_COUNT + 1] = {0}; // the last is for caches
    for (size_t i = 0; i < shares->len; i++) {
        const Share *share = &g_array_index(shares, Share, i);
        bytes[share->is_cache ? KIND_COUNT : share->line->kind] += share->bytes;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    size_t kinds = 0;
    for (TraceKind kind = 0; kind <= KIND_COUNT; kind++) {
        if (!bytes[kind]) continue;
        g_string_append_printf(text, "%s%s ", kinds++ ? ", " : "", bytes_text(bytes[kind]).text);
        if (kind == KIND_COUNT)
            g_string_append(text, "cached by the program's own pools");
        else
            g_string_append_printf(text, "in %ss", kind_noun(kind));
    }
    return kinds > 1 ? arena_strdup(run->arena, text->str) : NULL;
}

// ---- Shortages

const char *shortage_text(Execution *run, const Shortage *shortage) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "`%s` asked for %s%s", shortage->stack->call,
                           shortage->asked_bytes ? bytes_text(shortage->asked_bytes).text : "",
                           shortage->asked_bytes ? " of " : "");
    append_memory(text, run, shortage->peak);
    append_moment(text, &shortage->moment);
    return arena_strdup(run->arena, text->str);
}

// The reading may be older than the shortage, so it is brought up to date by the ledger.
static const char *room_text(Execution *run, const Shortage *shortage) {
    const Peak *peak = shortage->peak;
    const Reading *reading = peak->device == PINNED_MEMORY
                                 ? NULL
                                 : process_reading_at(peak->process, peak->device, shortage->moment.tick);
    if (!reading) return NULL;
    uint64_t room = reading->free + ledger_footprint(&reading->ledger),
             taken = ledger_footprint(&shortage->ledger);
    Words left = bytes_text(room - MIN(taken, room));
    uint64_t size = reading->used + reading->free;
    if (execution_is_simulated(run))
        return arena_printf(run->arena, "%s of the simulated device's %s was free", left.text,
                            bytes_text(size).text);
    if (!process_series(peak->process, SOURCE_CUDA, peak->device))
        return arena_printf(run->arena, "about %s was free (NVML)", left.text);
    return arena_printf(
        run->arena,
        "about %s of the device's %s was free; the context, libraries and other processes held %s", left.text,
        bytes_text(size).text, bytes_text(size - MIN(room, size)).text);
}

static const char *held_text(Execution *run, const Shortage *shortage, const GArray *shares) {
    uint64_t lost = 0, suspected = 0;
    for (size_t i = 0; i < shares->len; i++) {
        lost += g_array_index(shares, Share, i).lost_bytes;
        suspected += g_array_index(shares, Share, i).suspected_bytes;
    }
    if (!shortage->held_bytes) return "the program held no such memory";
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "the program held %s", bytes_text(shortage->held_bytes).text);
    if (lost) g_string_append_printf(text, "; %s of that was already lost", bytes_text(lost).text);
    if (suspected)
        g_string_append_printf(
            text, "; %s of that is lost by the analysis's account, which the run ended too soon to confirm",
            bytes_text(suspected).text);
    if (!lost && !suspected) g_string_append(text, ", and none of that is known to be lost");
    return arena_strdup(run->arena, text->str);
}

static void add_sentence(GPtrArray *details, const char *text) {
    if (text) g_ptr_array_add(details, (void *)text);
}

GPtrArray *shortage_details(Execution *run, const Shortage *shortage, const GArray *shares) {
    GPtrArray *details = g_ptr_array_new();
    const Ledger *ledger = &shortage->ledger;
    bool is_device = shortage->peak->device != PINNED_MEMORY;
    add_sentence(details, arena_printf(run->arena, "asked by %s", stack_text(run, shortage->stack)));
    add_sentence(details, room_text(run, shortage));
    add_sentence(details, held_text(run, shortage, shares));
    if (is_device && ledger->paged - ledger->bytes >= DEVICE_PAGE_BYTES)
        add_sentence(details, arena_printf(run->arena, "rounding buffers up to pages of 2 MiB took %s more",
                                           bytes_text((uint64_t)(ledger->paged - ledger->bytes)).text));
    if (is_device && ledger->cached >= DEVICE_PAGE_BYTES)
        add_sentence(details,
                     arena_printf(run->arena,
                                  "memory pools had %s more cached, which `cudaMemPoolTrimTo` gives back",
                                  bytes_text((uint64_t)ledger->cached).text));
    if (shortage->went_to_managed)
        add_sentence(details, "the program went on with managed memory in its place");
    return details;
}

bool peak_is_at_shortage(const Execution *run, const Peak *peak) {
    const Shortage *shortage = &peak->process->shortage;
    return run->processes->len == 1 && shortage->stack && shortage->peak == peak &&
           shortage->held_bytes == peak->most.bytes;
}

GPtrArray *shortages_to_show(const Execution *run) {
    GPtrArray *shortages = g_ptr_array_new();
    for (size_t i = 0; i < run->processes->len && shortages->len < SHORTAGES_SHOWN; i++) {
        Process *process = run->processes->pdata[i];
        if (process->shortage.stack) g_ptr_array_add(shortages, &process->shortage);
    }
    return shortages;
}

// ---- Shares

static const char *function_of(const Frame *frame) { return frame->function ? frame->function : "?"; }

const char *line_text(Execution *run, const UserLine *line, const char *folder) {
    if (!line->frame.path) return function_of(&line->frame);
    g_autofree char *place =
        location_for_display((Location){.path = line->frame.path, .line = line->frame.line}, folder);
    return arena_strdup(run->arena, place);
}

const char *callers_text(Execution *run, const Share *share) {
    const Stack *stack = share->stack;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = stack->user_frame; i < MIN(stack->frame_count, stack->user_frame + CALLERS_SHOWN); i++)
        g_string_append_printf(text, "%s%s", text->len ? " < " : "", function_of(&stack->frames[i]));
    return arena_strdup(run->arena, text->str);
}

const char *fate_text(const Confirmation *confirmation, const Share *share) {
    Arena *arena = confirmation->run->arena;
    if (share->lost_bytes) return arena_printf(arena, "%s lost", bytes_text(share->lost_bytes).text);
    if (share->suspected_bytes)
        return arena_printf(arena, "%s probably lost", bytes_text(share->suspected_bytes).text);
    if (share->result < 0) return share->is_cache ? "cached" : NULL;
    return g_array_index(confirmation->results, Result, share->result).growing->len ? "grows" : "leaks";
}

unsigned percent_of(uint64_t part, uint64_t whole) {
    return whole ? (unsigned)(100 * (double)part / (double)whole + 0.5) : 0;
}
