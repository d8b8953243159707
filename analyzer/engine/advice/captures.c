// Replays the functions that begin a capture, themselves or through a callee that leaves it open.
#include "engine/advice/captures.h"

#include "engine/advice/places.h"
#include "engine/advice/replay.h"
#include "engine/summary/summary.h"

typedef struct {
    Subscriber watcher;
    Location *captured;
} CaptureSearch;

static void mark(Location *captured, const Function *first, Location call) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)first);
    while (pending->len) {
        const Function *next = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!next || captured[next->index].line) continue;
        captured[next->index] = call;
        for (const FunctionList *edge = next->callees; edge; edge = edge->next)
            g_ptr_array_add(pending, edge->function);
    }
}

static void on_arguments(Frame *frame, const IrInstruction *call) {
    const CaptureSearch *search = replay_state(frame);
    if (!frame->capture_order || call->kind != IR_CALL) return;
    Location where = frame_location(frame, call->span);
    mark(search->captured, called_function(frame->function, call), where);
    for (const FunctionList *target = call_targets(frame->function, call); target; target = target->next)
        mark(search->captured, target->function, where);
}

static bool leaves_capture_open(const Function *function) {
    return function->summary && function->summary->begins_capture;
}

static bool begins_capture(const Function *function) {
    for (const FunctionList *edge = function->callees; edge; edge = edge->next)
        if (leaves_capture_open(edge->function)) return true;
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_CALL && model_has_effect(call_model(function, at), EFFECT_BEGIN_CAPTURE))
            return true;
    }
    return false;
}

Location *captures_find(const Program *program) {
    CaptureSearch search = {{.on_arguments = on_arguments}, g_new0(Location, program->function_count + 1)};
    g_autoptr(GHashTable) summarised = g_hash_table_new(NULL, NULL);
    EACH_FUNCTION(function, program) {
        if (!begins_capture(function)) continue;
        replay_summarise_callees(program, function, summarised);
        if (!replay(program, function, &search.watcher))
            mark(search.captured, function, ir_location(function->unit->ir, function->ir->span));
    }
    return search.captured;
}
