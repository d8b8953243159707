// Emits a call whose callee is known, with its arguments and its result.
//
// An object that is passed by value belongs to the callee, which destroys it, since the IR passes a copy.
#include "frontend/lower/emit/invocations.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/emit/unwinding.h"
#include "frontend/lower/emit/watches.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/kernels.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"
#include "frontend/tokens.h"

#include <string.h>

bool is_named(const Call *call, const char *names) {
    return call->function && is_listed(call->function->short_name, names);
}

static Type *parameter_type(const Body *b, const Call *call, uint32_t index) {
    return index < call->type->parameter_count ? call->type->parameters[index] : b->unit->unknown_type;
}

// A library container takes by reference to const what it then keeps, as in `set.insert(pointer)`.
static bool may_keep_copy(const Call *call, const Type *parameter) {
    const Function *function = call->function;
    if (!function || !function->is_system || function->is_const || parameter->kind != TYPE_REFERENCE)
        return false;
    const Type *referred = parameter->inner;
    return referred->kind == TYPE_POINTER ? !referred->inner->is_const
                                          : referred->kind != TYPE_REAL && referred->kind != TYPE_ARRAY;
}

IrArgument pass_operand(Body *b, const Call *call, uint32_t index, Operand operand, IrSpan span) {
    const Type *type = parameter_type(b, call, index);
    bool is_read_only = type_shape(type) == IR_POINTER && type->inner->is_const && !may_keep_copy(call, type);
    IrId value = type->kind == TYPE_REFERENCE ? address_of(b, operand, span) : value_of(b, operand);
    return (IrArgument){.value = value, .is_read_only = is_read_only, .span = span};
}

static Operand build_by_value(Body *b, const Call *call, Node *node, Type *type, const Range *range) {
    Slot slot = open_slot(b, NULL, type, range);
    lower_into(b, node, &(Want){slot.address, type, range->span});
    slot.temporary->has_destructor &= call->is_launch;
    return close_slot(b, slot);
}

// Passing a struct that is copied byte for byte needs no temporary.
static Node *without_trivial_copy(Body *b, Node *node, const Type *type) {
    Node *inner = unwrap(b, node);
    if (inner->cursor.kind != CXCursor_CallExpr || child_count(b, inner) != 1) return node;
    Special special = special_kind(clang_getCursorReferenced(inner->cursor));
    bool is_copy = special == SPECIAL_COPY || special == SPECIAL_MOVE;
    return is_copy && !needs_special(b->unit, type, special) ? inner->children : node;
}

// Clang turns an object with a destructor that goes to `...` into `(__builtin_trap(), object)`.
static Node *without_trap(Body *b, Node *node) {
    Node *comma = unwrap(b, node);
    bool is_comma = comma->cursor.kind == CXCursor_BinaryOperator && child_count(b, comma) == 2 &&
                    clang_getCursorBinaryOperatorKind(comma->cursor) == CXBinaryOperator_Comma;
    return is_comma && node_type(b, comma)->record ? &comma->children[1] : node;
}

IrArgument lower_argument(Body *b, const Call *call, uint32_t index, Node *node) {
    bool is_guessed = call->function && (call->function->is_stand_in || call->function->is_undeclared);
    if (is_guessed && b->unit->is_cxx) node = without_trap(b, node);
    Type *type = parameter_type(b, call, index);
    Range range = node_range(b, node);
    if (!range.source) range = call->range;
    Operand operand;
    if (needs_special(b->unit, type, SPECIAL_DESTROY))
        operand = build_by_value(b, call, node, type, &range);
    else
        operand = lower_expression(
            b, b->unit->is_cxx && type->record ? without_trivial_copy(b, node, type) : node, NULL);
    if (is_guessed) watch_if_closure(b, operand, range.span);
    return pass_operand(b, call, index, operand, range.span);
}

static IrArgument lower_default_argument(Body *b, const Call *call, uint32_t index) {
    CXCursor value = clang_getNullCursor();
    if (call->function && !call->function->is_kernel)
        value = clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(call->function->cursor, index));
    // The library's defaults are allocators and the like, which hold nothing.
    Type *type = parameter_type(b, call, index);
    if (!call->function || !is_present(value) || (call->function->is_system && referred_type(type)->record))
        return (IrArgument){.value = make_opaque(b, type_shape(type)), .span = call->range.span};
    const Range *borrowed = b->borrowed_range;
    b->borrowed_range = &call->range;
    IrArgument argument = lower_argument(b, call, index, new_node(b, value));
    b->borrowed_range = borrowed;
    return argument;
}

// Whether the argument before a variadic function's `...` is a format that prints an address.
static bool prints_addresses(Body *b, const Call *call, uint32_t given_count) {
    uint32_t fixed = call->type->parameter_count;
    if (fixed <= given_count || fixed - given_count >= call->argument_count) return false;
    CXCursor format = unwrap(b, call->arguments[fixed - given_count - 1])->cursor;
    if (format.kind != CXCursor_StringLiteral || (call->function && strstr(call->function->name, "scan")))
        return false;
    return strstr(keep_string(b->arena, clang_getCursorSpelling(format)), "%p") != NULL;
}

static uint32_t lower_arguments(Body *b, const Call *call, uint32_t given_count, IrArgument *arguments) {
    uint32_t count = 0, total = MAX(given_count + call->argument_count, call->type->parameter_count);
    for (uint32_t i = given_count; i < total; i++) {
        Node *node = count < call->argument_count ? call->arguments[count] : NULL;
        arguments[count++] = node && !is_omitted(b, node) ? lower_argument(b, call, i, node)
                                                          : lower_default_argument(b, call, i);
    }
    bool only_prints = prints_addresses(b, call, given_count);
    for (uint32_t i = call->type->parameter_count - given_count; only_prints && i < count; i++)
        arguments[i].is_read_only = true;
    if (call->stream)
        arguments[count++] =
            (IrArgument){.value = lower_value(b, call->stream), .span = node_span(b, call->stream)};
    return count;
}

static bool never_returns(const Call *call) {
    return call->type->is_noreturn || (call->function && call->function->is_noreturn) ||
           is_named(call, "__builtin_trap __builtin_unreachable __builtin_abort");
}

// An undeclared name in capitals is a macro of a missing header, which may assign to its arguments.
static void lose_macro_arguments(Body *b, const Call *call, const IrArgument *arguments, uint32_t count) {
    if (!call->function || !call->function->is_undeclared || call->is_launch) return;
    if (strpbrk(call->function->name, "abcdefghijklmnopqrstuvwxyz")) return;
    for (uint32_t i = 0; i < count; i++) {
        const IrExpr *value = expr_at(b, arguments[i].value);
        bool is_temporary =
            value->kind == IR_LOAD && expr_at(b, value->left)->kind == IR_VARIABLE &&
            g_array_index(b->variables, IrVariable, expr_at(b, value->left)->left).is_temporary;
        if (value->kind == IR_LOAD && value->shape == IR_POINTER && !is_temporary)
            emit_lost(b, value->left, arguments[i].span);
    }
}

Operand emit_call(Body *b, const Call *call, const IrArgument *given, uint32_t given_count,
                  const Want *want) {
    uint32_t count = 0, capacity = given_count + call->argument_count + call->type->parameter_count + 2;
    IrArgument *arguments = ARENA_ARRAY(b->arena, IrArgument, capacity);
    if (call->function && call->function->has_this)
        arguments[count++] = (IrArgument){.value = address_of(b, call->object, call->range.span),
                                          .is_read_only = call->function->is_const,
                                          .span = call->range.span};
    for (uint32_t i = 0; i < given_count; i++) arguments[count++] = given[i];
    count += lower_arguments(b, call, given_count, arguments + count);
    if (call->stream) arguments[count - 1].is_transient = true;
    if (call->is_launch)
        mark_transient_arguments(b->unit, call->function, arguments, count - (call->stream != NULL));
    bool has_result = call->result->kind != TYPE_VOID && !call->is_launch &&
                      (!is_unused(want) || needs_special(b->unit, call->result, SPECIAL_DESTROY));
    Slot slot = has_result ? open_slot(b, want, call->result, &call->range) : (Slot){IR_NONE, NULL};
    bool takes_wanted_type = call->result->kind == TYPE_UNKNOWN && has_result && !slot.temporary;
    IrInstruction instruction = {.kind = call->is_launch ? IR_LAUNCH : IR_CALL,
                                 .result_shape = type_shape(takes_wanted_type ? want->type : call->result),
                                 .is_virtual = call->is_virtual,
                                 .has_stream = call->stream != NULL,
                                 .is_implicit = call->is_implicit,
                                 .target = slot.address,
                                 .value = call->function ? make_function(b, call->function) : call->callee,
                                 .argument_count = count,
                                 .span = call->range.span};
    emit_throwing_call(b, call->function, instruction, arguments);
    emit(b, instruction, arguments);
    if (is_unused(want)) lose_macro_arguments(b, call, arguments, count);
    if (never_returns(call)) end_with(b, IR_HALT, call->range.span);
    return close_slot(b, slot);
}

IrId emit_builtin(Body *b, IrBuiltin builtin, const IrId arguments[3], IrSpan span) {
    static const char *const NAMES[] = {
        [IR_SHARE] = "<share>",     [IR_HAS_NO_OWNER] = "<has no owner>", [IR_EACH_INDEX] = "<each index>",
        [IR_DISCARD] = "<discard>", [IR_RELOCATE] = "<relocate>",         [IR_CAPTURE] = "<capture>",
        [IR_MADE_AS] = "<made as>"};
    IrArgument given[3];
    IrId count = 0, target = IR_NONE;
    for (; count < 3 && arguments[count] != IR_NONE; count++)
        given[count] = (IrArgument){.value = arguments[count], .span = span};
    if (builtin == IR_HAS_NO_OWNER || builtin == IR_EACH_INDEX)
        target = new_temporary(b, b->unit->integer_type, NULL)->address;
    emit(b,
         (IrInstruction){.kind = IR_CALL,
                         .builtin = builtin,
                         .target = target,
                         .value = make_function(b, named_function(b->unit, NAMES[builtin], true)),
                         .argument_count = count,
                         .span = span},
         given);
    return target == IR_NONE ? IR_NONE : make_load(b, target, IR_INTEGER);
}

uint32_t written_arguments(Body *b, const Call *call) {
    uint32_t count = 0;
    while (count < call->argument_count && !is_omitted(b, call->arguments[count])) count++;
    return count;
}

Call call_of(Body *b, Function *function, Range range) {
    Type *type = function ? function->type : b->unit->unknown_type;
    return (Call){.range = range,
                  .function = function,
                  .callee = IR_NONE,
                  .type = type,
                  .result = type->inner,
                  .object = no_operand(b),
                  .is_launch = function && function->is_kernel};
}

Operand lose_call(Body *b, const Call *call) {
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (is_omitted(b, call->arguments[i])) continue;
        Operand argument = lower_expression(b, call->arguments[i], NULL);
        if (argument.shape != IR_INTEGER || type_size(argument.type) >= (int64_t)sizeof(void *))
            lose_operand(b, argument, call->range.span);
    }
    lose_operand(b, call->object, call->range.span);
    if (call->result->kind != TYPE_REFERENCE) return opaque_operand(b, call->result);
    return place_operand(make_opaque(b, IR_POINTER), call->result->inner);
}
