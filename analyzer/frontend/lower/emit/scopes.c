// Variables, temporaries and their lifetimes: what must run on each way out of a scope.
#include "frontend/lower/emit/scopes.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/watches.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

enum { MAX_TEMPORARY_NAME = 48 };

typedef struct {
    JumpTarget target;
    bool is_placed;
} Label;

// A goto, whose label's scope is known only when the function ends.
typedef struct {
    IrId block;
    Local *scope;
    const Label *label;
    IrSpan span;
} Goto;

static Local *add_variable(Body *b, const char *name, Type *type, bool is_temporary) {
    IrVariable variable = {name,
                           type_record_id(b->unit, type),
                           type_shape(type),
                           is_temporary,
                           type->kind == TYPE_REFERENCE,
                           type_is_number(type),
                           type_leads_to_reals(type)};
    Local *local = ARENA_NEW(b->arena, Local);
    local->name = name;
    local->type = type;
    local->variable = b->variables->len;
    local->address = make_address(b, IR_VARIABLE, local->variable);
    local->has_destructor = needs_special(b->unit, type, SPECIAL_DESTROY);
    g_array_append_val(b->variables, variable);
    return local;
}

Local *new_local(Body *b, const char *name, Type *type) { return add_variable(b, name, type, false); }

static const char *short_text(Body *b, const Range *range) {
    size_t length = range && range->source ? range->end - range->begin : 0;
    if (length == 0 || length > MAX_TEMPORARY_NAME || range->span.line != range->span.end_line) return "";
    return memcpy(arena_alloc(b->unit->arena, length + 1), range->source->text + range->begin, length);
}

Local *new_temporary(Body *b, Type *type, const Range *text) {
    return add_variable(b, short_text(b, text), type, true);
}

void bind_local(Body *b, Local *local, CXCursor declaration) {
    if (is_present(declaration))
        g_hash_table_insert(b->local_by_decl, (void *)cursor_identity(declaration), local);
    local->shadowed = find_local(b, local->name);
    local->is_in_scope = true;
    g_hash_table_insert(b->local_by_name, (void *)local->name, local);
}

void bind_alias(Body *b, const char *name, CXCursor declaration, IrId address, Type *type) {
    Local *local = ARENA_NEW(b->arena, Local);
    *local = (Local){.name = name, .type = type, .address = address, .variable = IR_NONE};
    bind_local(b, local, declaration);
    begin_life(b, local);
}

Local *find_local(const Body *b, const char *name) {
    Local *local = g_hash_table_lookup(b->local_by_name, name);
    while (local && !local->is_in_scope) local = local->shadowed;
    return local;
}

static uint32_t depth_of(const Local *scope) { return scope ? scope->depth : 0; }

static Local *last_with_action(const Local *scope) { return scope ? scope->last_with_action : NULL; }

void begin_life(Body *b, Local *local) {
    local->outer = b->scope;
    local->depth = depth_of(b->scope) + 1;
    local->last_with_action = local->cleanup || local->has_destructor ? local : last_with_action(b->scope);
    b->scope = local;
}

bool scope_has_action(const Body *b, const Local *outer) {
    return depth_of(last_with_action(b->scope)) > depth_of(outer);
}

static void run_actions(Body *b, const Local *local, IrSpan span) {
    if (local->cleanup) {
        Call call = call_of(b, local->cleanup, (Range){.span = span});
        call.is_implicit = true;
        emit_call(b, &call, &(IrArgument){.value = local->address, .span = span}, 1, UNUSED);
    }
    if (local->has_destructor)
        b->steps->special(b, SPECIAL_DESTROY, local->type, local->address, IR_NONE, span);
}

static void end_life(Body *b, const Local *local, IrSpan span) {
    run_actions(b, local, span);
    if (local->variable == IR_NONE || local->type->kind == TYPE_REAL) return;
    emit(b, (IrInstruction){.kind = IR_END_LIFE, .target = local->variable, .value = IR_NONE, .span = span},
         NULL);
}

// Ends what is alive at `from` and not at `to`.
static void end_lives(Body *b, const Local *from, const Local *to, IrSpan span) {
    for (bool has_watched = false; from && from != to && b->block != IR_NONE && !is_over_budget(b);) {
        if (to && to->depth > from->depth) {
            to = to->outer;
        } else {
            if (from->is_watched && !has_watched) emit_watches(b);
            has_watched |= from->is_watched;
            end_life(b, from, span);
            from = from->outer;
        }
    }
}

void forget_scope(Body *b, Local *outer) {
    for (; b->scope && b->scope != outer; b->scope = b->scope->outer) b->scope->is_in_scope = false;
}

void leave_scope(Body *b, Local *outer, IrSpan span) {
    end_lives(b, b->scope, outer, span);
    forget_scope(b, outer);
}

void jump_to(Body *b, JumpTarget target, IrSpan span) {
    if (target.block == IR_NONE) {
        end_with(b, IR_HALT, span);
        return;
    }
    end_lives(b, b->scope, target.scope, span);
    end_with_goto(b, target.block, span);
}

void emit_exits(Body *b, const Local *returned, IrSpan span) {
    emit_watches(b);
    for (const Local *local = last_with_action(b->scope); local && b->block != IR_NONE && !is_over_budget(b);
         local = last_with_action(local->outer))
        if (local != returned || local->cleanup) run_actions(b, local, span);
}

void emit_return(Body *b, const Local *returned, IrSpan span) {
    emit_exits(b, returned, span);
    const Function *function = b->function;
    if (function && function->special == SPECIAL_DESTROY && b->block != IR_NONE)
        b->steps->members(b, SPECIAL_DESTROY, function->owner, b->self.id, IR_NONE, span);
    end_with(b, function && function->only_throws ? IR_HALT : IR_RETURN, span);
}

static Label *label_named(Body *b, const char *name) {
    if (!b->labels) b->labels = g_hash_table_new(g_str_hash, g_str_equal);
    Label *label = g_hash_table_lookup(b->labels, name);
    if (label) return label;
    label = ARENA_NEW(b->arena, Label);
    label->target.block = new_block(b);
    g_hash_table_insert(b->labels, (void *)arena_strdup(b->arena, name), label);
    return label;
}

void place_label(Body *b, const char *name) {
    Label *label = label_named(b, name);
    if (label->is_placed) return;
    label->is_placed = true;
    label->target.scope = b->scope;
    enter_block(b, label->target.block);
}

void jump_to_label(Body *b, const char *name, IrSpan span) {
    if (!b->gotos) b->gotos = g_array_new(false, false, sizeof(Goto));
    Goto jump = {new_block(b), b->scope, label_named(b, name), span};
    g_array_append_val(b->gotos, jump);
    end_with_goto(b, jump.block, NO_SPAN);
}

void resolve_gotos(Body *b) {
    for (guint i = 0; b->gotos && i < b->gotos->len; i++) {
        const Goto *jump = &g_array_index(b->gotos, Goto, i);
        enter_block(b, jump->block);
        b->scope = jump->scope;
        jump_to(b, jump->label->is_placed ? jump->label->target : (JumpTarget){IR_NONE, NULL}, jump->span);
    }
}

bool is_unused(const Want *want) { return want && want->address == IR_NONE; }

// A reference wants the result's address, and a class that is wanted from a scalar has a hidden conversion.
static bool takes_result(const Want *want, const Type *type) {
    if (!want || want->address == IR_NONE) return false;
    if (want->type->kind == TYPE_REFERENCE || type->kind == TYPE_REFERENCE) return false;
    return type->kind == TYPE_UNKNOWN ||
           (type_shape(want->type) == IR_AGGREGATE) == (type_shape(type) == IR_AGGREGATE);
}

Slot open_slot(Body *b, const Want *want, Type *type, const Range *text) {
    if (takes_result(want, type)) return (Slot){want->address, NULL};
    Local *temporary = new_temporary(b, type, text);
    return (Slot){temporary->address, temporary};
}

Operand close_slot(Body *b, Slot slot) {
    if (!slot.temporary) return no_operand(b);
    Type *type = slot.temporary->type;
    if (type->kind == TYPE_REFERENCE) return variable_operand(b, slot.address, type);
    if (type_shape(type) == IR_POINTER || type_shape(type) == IR_AGGREGATE) begin_life(b, slot.temporary);
    Operand result = place_operand(slot.address, type);
    result.is_temporary = result.is_expiring = true;
    return result;
}

IrId snapshot(Body *b, IrId value, Type *type, const Range *text) {
    Local *copy = new_temporary(b, type, text);
    copy->has_destructor = false;
    emit_assign(b, copy->address, value, text->span);
    return value_of(b, close_slot(b, (Slot){copy->address, copy}));
}
