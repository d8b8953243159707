// The owner table pairs a function with every object of its struct. That is taken back where the object
// itself says what its field holds: by an ownership flag, or by a string that names its kind.
#include "engine/checks/checks.h"
#include "engine/checks/withdraw.h"
#include "engine/ownership/flags.h"
#include "engine/ownership/owners.h"

typedef bool CallTest(const Function *caller, const IrBlock *block, const Field *field);

static bool calls_in(const Function *caller, const IrBlock *block, const Function *callee) {
    for (IrId i = 0; i < block->instruction_count; i++) {
        const Symbol *symbol = call_symbol(caller, &caller->ir->instructions[block->first_instruction + i]);
        if (symbol && symbol->function == callee) return true;
    }
    return false;
}

// Whether the function is called, and each call passes the test.
static bool holds_at_every_call(const Program *program, const Function *callee, CallTest *test,
                                const Field *field) {
    bool is_called = false;
    EACH_FUNCTION(caller, program) {
        const IrFunction *ir = caller->ir;
        if (!function_list_has(caller->callees, callee)) continue;
        for (const IrBlock *block = ir->blocks; block < ir->blocks + ir->block_count; block++) {
            if (!calls_in(caller, block, callee)) continue;
            if (!test(caller, block, field)) return false;
            is_called = true;
        }
    }
    return is_called;
}

static bool releases_field(const Function *function, const Field *field) {
    return function->summary && summary_releases_field(function->summary, field);
}

static bool leaves_nothing_owned(const Function *caller, G_GNUC_UNUSED const IrBlock *block,
                                 const Field *field) {
    return caller->ir->role == IR_CONSTRUCTOR || releases_field(caller, field);
}

// The old buffer is released first wherever the flag says that the object owns it.
static bool follows_flagged_release(const Program *program, const Incident *refill) {
    const Field *field = refill->owning_field;
    return field_has_ownership_flag(field) &&
           (releases_field(refill->function, field) ||
            holds_at_every_call(program, refill->function, leaves_nothing_owned, field));
}

// A pure function of a literal and of another field of the same struct, as `strcmp(t->device, "cpu")` is.
static bool compares_name(const Function *function, const IrInstruction *call, const Record *record) {
    const Model *model = call_model(function, call);
    bool has_literal = false, has_name = false;
    for (IrId i = 0; model && model->result == RESULT_PURE && i < call->argument_count; i++) {
        const IrExpr *value = &function->ir->exprs[function->ir->arguments[call->first_argument + i].value];
        bool is_text = value->kind == IR_DECAY || (value->kind == IR_LOAD && value->shape == IR_POINTER);
        const Field *name = is_text ? place_field(function, value->left) : NULL;
        has_literal |= value->kind == IR_LITERAL;
        has_name |= name && name->owner == record;
    }
    return has_literal && has_name;
}

static bool is_always_run(const IrFunction *ir, const IrBlock *block) {
    for (const IrBlock *end = ir->blocks; end < ir->blocks + ir->block_count; end++)
        if (end->exit == IR_RETURN && !flow_must_pass(ir, &ir->instructions[block->first_instruction], end))
            return false;
    return true;
}

static bool is_chosen_by_name(const Function *caller, const IrBlock *block, const Field *field) {
    EACH_INSTRUCTION(test, caller) {
        if (compares_name(caller, test, field->owner) && flow_must_pass(caller->ir, test, block))
            return !is_always_run(caller->ir, block);
    }
    return false;
}

static void check_name(const Program *program, Incident *open, const Function *function) {
    if (holds_at_every_call(program, function, is_chosen_by_name, open->owning_field))
        incident_withdraw(program, open, REASON_OTHER_KIND, function);
}

static void check_refill(const Program *program, Incident *open) {
    if (follows_flagged_release(program, open))
        open->is_dropped = true;
    else if (!releases_field(open->function, open->owning_field))
        check_name(program, open, open->function);
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->is_dropped || !open->owning_field) continue;
        if (open->is_refill) check_refill(program, open);
        if (open->is_from_table && open->kind == INCIDENT_WRONG_RELEASE)
            check_name(program, open, open->at->function);
    }
}

const Subscriber CHECK_GUARDED_FIELDS = {.on_program_end = on_program_end};
