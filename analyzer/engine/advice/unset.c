// A struct comes into being as a variable, as a raw allocation or in a constructor. Wherever one leaves the
// function that made it, or is passed towards the new release, the field must have a value.
#include "engine/advice/census.h"
#include "engine/advice/contents.h"
#include "engine/advice/places.h"
#include "engine/advice/replay.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/memory_read.h"

static const Value *read_field(Frame *frame, Term *base, const Field *field) {
    return memory_read(frame, term_field(&frame->terms, base, field));
}

static bool may_be_unset(Frame *frame, Term *base, const Field *field, Guard among) {
    const Value *held = read_field(frame, base, field);
    EACH_CHOICE(choice, held) {
        if (term_is_unset(choice->term) && frame_possible(frame, both(frame, choice->guard, among)))
            return true;
    }
    return false;
}

static bool may_be_untouched(Frame *frame, Term *base, const Field *field) {
    const Value *held = read_field(frame, base, field);
    EACH_CHOICE(choice, held) {
        if (choice->term->kind == TERM_CONTENTS &&
            choice->term->left == term_field(&frame->terms, base, field) &&
            overlap(frame, choice->guard, frame->returned))
            return true;
    }
    return false;
}

static Guard where_it_exists(const Frame *frame, const Term *base, Guard among) {
    const Track *track = base->root->track;
    return track_is_object(track) ? unless(frame, both(frame, among, track->acquired), track->released)
                                  : among;
}

// ---- Calls

static bool may_call(const Function *from, const Function *wanted, GHashTable *seen) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)from);
    while (pending->len) {
        const Function *next = g_ptr_array_steal_index(pending, pending->len - 1);
        if (next == wanted) return true;
        if (!next || !g_hash_table_add(seen, (void *)next)) continue;
        for (const FunctionList *edge = next->callees; edge; edge = edge->next)
            g_ptr_array_add(pending, edge->function);
    }
    return false;
}

static bool call_may_reach(const Frame *frame, const Function *reader) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const IrInstruction *call = frame->now.instruction;
    for (const FunctionList *target = call_targets(frame->function, call); target; target = target->next)
        if (may_call(target->function, reader, seen)) return true;
    return may_call(called_function(frame->function, call), reader, seen);
}

static void check_argument(Frame *frame, const GPtrArray *questions, Choice struct_at) {
    Guard here = where_it_exists(frame, struct_at.term, on_path(frame, struct_at.guard));
    for (guint i = 0; i < questions->len; i++) {
        Question *question = questions->pdata[i];
        if (!question->obstacle.kind && may_be_unset(frame, struct_at.term, question->field, here) &&
            call_may_reach(frame, question->reader))
            question->obstacle = obstacle_here(frame, OBSTACLE_UNSET_FIELD);
    }
}

void unset_check_call(Frame *frame, const Census *census) {
    const IrInstruction *call = frame->now.instruction;
    for (IrId i = 0; call->kind == IR_CALL && i < call->argument_count; i++) {
        const Record *record = place_record(frame->function, argument_at(frame->function, call, i));
        const GPtrArray *questions = g_hash_table_lookup(census->by_record, record);
        if (!questions) continue;
        EACH_CHOICE(choice, frame->now.arguments[i]) {
            if (choice->term->root->kind >= TERM_LOCAL) check_argument(frame, questions, *choice);
        }
    }
}

// ---- A function's end

static bool is_being_constructed(const Frame *frame, const Term *base) {
    while (base->kind == TERM_FIELD) base = base->left;
    return frame->function->ir->role == IR_CONSTRUCTOR && base->kind == TERM_INITIAL &&
           base->left->kind == TERM_LOCAL && base->left->number == IR_FIRST_PARAMETER;
}

// With the struct made out of sight, any function that fills it and releases nothing may be the first to
// touch it.
static bool may_be_first_filler(const Function *function, const Question *question) {
    const Outcome *outcome = function->outcome;
    if (!outcome || outcome->releases || function == question->reader) return false;
    for (const Fill *fill = outcome->fills; fill; fill = fill->next)
        if (fill->field->owner == question->field->owner) return true;
    return false;
}

static void check_struct(Frame *frame, Question *question, Term *base, Guard visible) {
    bool is_constructed = is_being_constructed(frame, base);
    bool is_callers = base->root->kind == TERM_INITIAL && !is_constructed;
    bool is_untouched = base->root->kind == TERM_INITIAL && may_be_untouched(frame, base, question->field);
    question->is_made |= !is_callers && base->root->kind != TERM_FRESH && !term_has(base, TERM_IS_ENTRY);
    question->is_made |= is_constructed || base->root->kind == TERM_GLOBAL;
    if (may_be_unset(frame, base, question->field, visible) || (is_constructed && is_untouched))
        obstacle_note(&question->obstacle, obstacle_here(frame, OBSTACLE_UNSET_FIELD));
    if (is_callers && is_untouched && may_be_first_filler(frame->function, question))
        obstacle_note(&question->unless_made, obstacle_here(frame, OBSTACLE_UNSET_FIELD));
}

static void check_left(Frame *frame, const Census *census, Term *base, const Record *record,
                       GHashTable *seen) {
    const GPtrArray *questions = g_hash_table_lookup(census->by_record, record);
    if (!questions || base->root->kind < TERM_LOCAL || !g_hash_table_add(seen, base)) return;
    Guard visible = where_it_exists(frame, base, both(frame, frame->returned, holders_reach(frame, base)));
    for (guint i = 0; i < questions->len; i++) check_struct(frame, questions->pdata[i], base, visible);
}

static const Record *record_of_variable(const Function *function, IrId variable) {
    IrId record = function->ir->variables[variable].record;
    return record == IR_NONE ? NULL : function->unit->records[record];
}

// A struct that the constructor's class embeds, or NULL.
static const Field *embedded_field(const Function *constructor, IrId index) {
    const Field *field = constructor->unit->fields[index];
    bool is_own = field->owner && field->owner == record_of_variable(constructor, IR_FIRST_PARAMETER);
    return is_own && field->shape == IR_AGGREGATE && !field->is_array ? field : NULL;
}

void unset_check_end(Frame *frame, const Census *census) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Function *function = frame->function;
    for (guint i = 0; i < frame->cells->len; i++)
        for (const Term *part = frame->cells->pdata[i]; part != part->root; part = part->left)
            if (part->kind == TERM_FIELD)
                check_left(frame, census, part->left, ((const Field *)part->entity)->owner, seen);
    // These two show their type even if none of their fields was written.
    const Value *result = term_local(&frame->terms, IR_RESULT)->cell;
    for (uint32_t i = 0; result && i < result->count; i++)
        if (result->choices[i].term->kind == TERM_OBJECT)
            check_left(frame, census, result->choices[i].term, record_of_variable(function, IR_RESULT), seen);
    if (function->ir->role != IR_CONSTRUCTOR || !function->ir->parameter_count) return;
    Term *self = term_unary(&frame->terms, TERM_INITIAL, term_local(&frame->terms, IR_FIRST_PARAMETER));
    check_left(frame, census, self, record_of_variable(function, IR_FIRST_PARAMETER), seen);
    for (IrId i = 0; i < function->unit->ir->field_count; i++) {
        const Field *field = embedded_field(function, i);
        if (field) check_left(frame, census, term_field(&frame->terms, self, field), field->record, seen);
    }
}

// ---- Which functions

static bool is_asked(const Census *census, const Record *record) {
    return g_hash_table_contains(census->by_record, record);
}

// The place is a variable's struct, or a member of it.
static bool is_in_local_struct(const Census *census, const Function *function, IrId place) {
    IrId variable = place_variable(function, place);
    if (variable == IR_NONE || variable <= function->ir->parameter_count ||
        function->ir->variables[variable].shape != IR_AGGREGATE)
        return false;
    const Field *field = place_field(function, place);
    return is_asked(census, field ? field->owner : record_of_variable(function, variable));
}

static bool builds_struct_at(const Census *census, const Function *function, IrId place) {
    const Field *field = place_field(function, place);
    return is_in_local_struct(census, function, place) ||
           (function->acquires && field && is_asked(census, field->owner));
}

// A function that returns the struct's own type is no source of raw memory.
static bool is_raw_allocation(const Census *census, const Function *function, const IrInstruction *call) {
    const Function *callee = called_function(function, call);
    return call->kind == IR_CALL && call->result_shape == IR_POINTER && function->acquires &&
           is_asked(census, place_record(function, call->target)) &&
           !(callee && record_of_variable(callee, IR_RESULT));
}

static bool constructs_asked(const Census *census, const Function *function) {
    if (function->ir->role != IR_CONSTRUCTOR || !function->ir->parameter_count) return false;
    for (IrId i = 0; i < function->unit->ir->field_count; i++)
        if (embedded_field(function, i) && is_asked(census, embedded_field(function, i)->record)) return true;
    return is_asked(census, record_of_variable(function, IR_FIRST_PARAMETER));
}

// A struct that is only ever copied whole is no less set than its source.
bool unset_may_arise_in(const Census *census, const Function *function) {
    if (is_asked(census, record_of_variable(function, IR_RESULT)) || constructs_asked(census, function))
        return true;
    EACH_INSTRUCTION(at, function) {
        if (at->kind <= IR_CALL && at->target != IR_NONE &&
            (is_raw_allocation(census, function, at) ||
             (place_field(function, at->target) && builds_struct_at(census, function, at->target))))
            return true;
        for (IrId i = 0; i < at->argument_count; i++)
            if (builds_struct_at(census, function, argument_at(function, at, i))) return true;
    }
    return false;
}
