// A function that begins a capture and never ends one leaves it open for its callers.
#include "fix/captures.h"

#include "fix/places.h"

enum { MAX_WRAPPERS = 4 };

typedef struct {
    const Function *wanted;
    const IrInstruction *begin;
} Capture;

static bool may_call(const Function *from, const Function *wanted, GHashTable *seen) {
    if (from == wanted) return true;
    if (!from || !g_hash_table_add(seen, (void *)from)) return false;
    for (const FunctionList *callee = from->callees; callee; callee = callee->next)
        if (may_call(callee->function, wanted, seen)) return true;
    return false;
}

static PathStep step_in_capture(const Function *function, const IrInstruction *at, void *context) {
    const Capture *capture = context;
    if (at == capture->begin || at->kind != IR_CALL) return PATH_GOES_ON;
    if (model_has_effect(call_model(function, at), EFFECT_END_CAPTURE)) return PATH_ENDS;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool calls = may_call(called_function(function, at), capture->wanted, seen);
    for (const FunctionList *target = call_targets(function, at); target; target = target->next)
        calls = calls || may_call(target->function, capture->wanted, seen);
    return calls ? PATH_ARRIVES : PATH_GOES_ON;
}

static bool ends_capture(const Function *function) {
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_CALL && model_has_effect(call_model(function, at), EFFECT_END_CAPTURE))
            return true;
    }
    return false;
}

// With no `wrapper`, a call of the API itself.
static bool begins_capture(const Function *function, const IrInstruction *at, const Function *wrapper) {
    if (at->kind != IR_CALL) return false;
    return wrapper ? called_function(function, at) == wrapper
                   : model_has_effect(call_model(function, at), EFFECT_BEGIN_CAPTURE);
}

static Location find_after(const Program *program, const Function *wrapper, const Function *wanted,
                           int depth) {
    EACH_FUNCTION(function, program) {
        if (wrapper && !function_list_has(function->callees, wrapper)) continue;
        EACH_INSTRUCTION(at, function) {
            if (!begins_capture(function, at, wrapper)) continue;
            if (path_exists(function, at, &(PathQuery){step_in_capture, NULL, &(Capture){wanted, at}}))
                return ir_location(function->unit->ir, at->span);
            if (depth == MAX_WRAPPERS || ends_capture(function)) continue;
            Location outer = find_after(program, function, wanted, depth + 1);
            if (outer.line) return outer;
        }
    }
    return (Location){0};
}

Location find_enclosing_capture(const Program *program, const Function *function) {
    return find_after(program, NULL, function, 0);
}
