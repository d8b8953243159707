// Lowers calls and kernel launches. libclang gives every kind of call one cursor kind, so the callee and the
// arguments are first told apart.
#include "frontend/lower/syntax/calls.h"

#include "frontend/lower/cxx/iterators.h"
#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/cxx/unknown_objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/recovery/reread.h"
#include "frontend/lower/syntax/names.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/symbols.h"

#include <string.h>

enum { STREAM_ARGUMENT = 3 };

static void take_arguments(Body *b, Call *call, Node *node, uint32_t first) {
    call->arguments = ARENA_ARRAY(b->arena, Node *, child_count(b, node));
    for (uint32_t i = first; i < node->child_count; i++)
        call->arguments[call->argument_count++] = &node->children[i];
}

static CXCursor referenced_by(Body *b, Node *node) {
    node = unwrap(b, node);
    bool is_name = node->cursor.kind == CXCursor_DeclRefExpr || node->cursor.kind == CXCursor_MemberRefExpr;
    return is_name ? clang_getCursorReferenced(node->cursor) : clang_getNullCursor();
}

bool names_function(Body *b, Node *node) {
    CXCursor referenced = referenced_by(b, node);
    return is_function_cursor(referenced) || referenced.kind == CXCursor_OverloadedDeclRef;
}

static bool takes_count(const Function *function, int count) {
    if (count < 0 || function->type->parameter_count == (uint32_t)count) return true;
    if (function->type->parameter_count < (uint32_t)count)
        return clang_isFunctionTypeVariadic(function->type->clang) == 1;
    return is_present(
        clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(function->cursor, (unsigned)count)));
}

Function *resolve_overloads(Body *b, Node *name, int argument_count) {
    CXCursor overloads = clang_getCursorReferenced(name->cursor);
    unsigned count = clang_getNumOverloadedDecls(overloads);
    Function *found = NULL;
    bool is_ambiguous = false;
    for (unsigned i = 0; i < count; i++) {
        CXCursor candidate = clang_getOverloadedDecl(overloads, i);
        if (!is_function_cursor(candidate)) continue;
        Function *function = function_of(b->unit, candidate);
        if (count > 1 && !function->is_system && !takes_count(function, argument_count)) continue;
        if (found && found->is_system && function->is_system) {
            if (takes_count(function, argument_count) && !takes_count(found, argument_count))
                found = function;
            continue;
        }
        is_ambiguous |= found && strcmp(found->key, function->key) != 0;
        found = function;
    }
    if (found && !is_ambiguous) return found;
    const char *spelling = keep_string(b->arena, clang_getCursorSpelling(overloads));
    return named_function(b->unit, found ? arena_printf(b->arena, "%s()", spelling) : spelling, false);
}

static Function *named_callee(Body *b, Node *callee, int argument_count) {
    CXCursor referenced = referenced_by(b, callee);
    if (referenced.kind == CXCursor_OverloadedDeclRef)
        return resolve_overloads(b, unwrap(b, callee), argument_count);
    if (!is_function_cursor(referenced)) return NULL;
    Function *function = function_of(b->unit, referenced);
    if (function->owner && function->owner == b->pattern)
        return method_of(b->unit, b->function->owner, referenced);
    return function;
}

Node *hinted_value(Body *b, Node *node) {
    if (child_count(b, node) < 2) return NULL;
    CXCursor callee = referenced_by(b, node->children);
    if (callee.kind != CXCursor_FunctionDecl) return NULL;
    Call call = call_of(b, function_of(b->unit, callee), (Range){0});
    return is_named(&call, "__builtin_expect __builtin_expect_with_probability __builtin_unpredictable "
                           "__builtin_assume_aligned __builtin_launder")
               ? &node->children[1]
               : NULL;
}

// Takes the launch's configuration, if the node is one.
static bool take_configuration(Body *b, Call *call, Node *node) {
    if (!node || node->cursor.kind != CXCursor_CallExpr || child_count(b, node) == 0) return false;
    Call setup = call_of(b, named_callee(b, node->children, -1), call->range);
    if (!is_named(&setup, "__cudaPushCallConfiguration cudaConfigureCall")) return false;
    call->is_launch = true;
    for (uint32_t i = 1; i < node->child_count; i++) {
        Node *setting = &node->children[i];
        if (is_omitted(b, setting)) continue;
        if (i == STREAM_ARGUMENT + 1)
            call->stream = setting;
        else if (has_effects(setting->cursor) && node_type(b, unwrap(b, setting))->kind != TYPE_RECORD)
            lower_effects(b, setting);
    }
    return true;
}

// The method is called on a variable or a member that is the object itself, so its class is the declared one.
static bool is_of_whole_object(Body *b, Node *member) {
    if (member->cursor.kind != CXCursor_MemberRefExpr || child_count(b, member) != 1) return false;
    Node *object = child_at(b, member, 0);
    while (object->cursor.kind == CXCursor_UnexposedExpr && child_count(b, object) == 1)
        object = child_at(b, object, 0);
    if (object->cursor.kind != CXCursor_DeclRefExpr && object->cursor.kind != CXCursor_MemberRefExpr)
        return false;
    CXType declared = clang_getCursorType(clang_getCursorReferenced(object->cursor));
    return clang_getCanonicalType(declared).kind == CXType_Record;
}

// While an object is built or destroyed, its class is that of the constructor or the destructor.
static bool is_of_object_in_making(Body *b, Node *member) {
    if (!b->function ||
        (b->function->special != SPECIAL_DESTROY && b->function->cursor.kind != CXCursor_Constructor))
        return false;
    return member->cursor.kind == CXCursor_MemberRefExpr &&
           (child_count(b, member) == 0 || unwrap(b, member->children)->cursor.kind == CXCursor_CXXThisExpr);
}

static Operand finish_call(Body *b, Call *call, const Want *want) {
    const Function *function = call->function;
    Operand result;
    if (function && function->special != SPECIAL_NONE && !call->is_virtual &&
        (clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(function->cursor)) && !function->is_system))
        return lower_defaulted_call(b, call);
    if (function && lower_library_call(b, call, want, &result)) return result;
    return emit_call(b, call, NULL, 0, want);
}

static void take_pointer(Body *b, Call *call, Operand pointer) {
    call->callee = value_of(b, pointer);
    call->type = pointer.type->kind == TYPE_FUNCTION ? pointer.type : pointer.type->inner;
    if (call->type->kind != TYPE_FUNCTION) call->type = b->unit->unknown_type;
    call->result = call->type->inner;
}

// A callee that is not a name: a pointer, or in a template perhaps an object.
static bool take_callee(Body *b, Call *call, Node *callee) {
    Operand operand = lower_expression(b, callee, NULL);
    Function *function = operand.type->record ? call_operator(b->unit, operand.type->record) : NULL;
    if (function) {
        *call = call_of(b, function, call->range);
        call->object = operand;
    } else if (operand.type->record || operand.id == IR_NONE || expr_at(b, operand.id)->kind == IR_OPAQUE) {
        return false;
    } else if (expr_at(b, operand.id)->kind == IR_FUNCTION && b->damage.is_suspect) {
        take_pointer(b, call, operand);
        call->is_launch = text_has_any(b, call->range, "<<<");
    } else {
        take_pointer(b, call, operand);
    }
    return true;
}

static Operand lose_unknown_callee(Body *b, Node *node) {
    for (uint32_t i = 1; i < node->child_count; i++)
        if (has_effects(node->children[i].cursor))
            lose_operand(b, lower_expression(b, &node->children[i], NULL), node_span(b, node));
    return lose_node(b, node);
}

static Operand lose_deferred(Body *b, Node *node) {
    lose_text(b, node_range(b, node));
    return opaque_operand(b, node_type(b, node));
}

// The callee is the first child.
static Operand lower_plain_call(Body *b, Node *node, const Want *want) {
    Node *callee = node->children;
    Call call = call_of(b, named_callee(b, callee, (int)node->child_count - 1), node_range(b, node));
    if (!call.function && !take_callee(b, &call, callee)) return lose_unknown_callee(b, node);
    if (call.function && (call.function->is_undeclared || call.function->is_stand_in) &&
        is_deferring_name(call.function->short_name))
        return lose_deferred(b, node);
    if (call.function && call.function->has_this && call.object.id == IR_NONE) {
        Node *member = unwrap(b, callee);
        call.object =
            member->cursor.kind == CXCursor_MemberRefExpr ? lower_member_object(b, member) : this_object(b);
        call.is_virtual = call.function->is_virtual && clang_Cursor_isDynamicCall(node->cursor) &&
                          !is_of_whole_object(b, member) && !is_of_object_in_making(b, member);
    }
    if (call.function && call.function->is_undeclared) call.is_launch = text_has_any(b, call.range, "<<<");
    take_arguments(b, &call, node,
                   b->unit->is_cxx && take_configuration(b, &call, child_at(b, node, 1)) ? 2 : 1);
    if (call.result->kind == TYPE_UNKNOWN) call.result = node_type(b, node);
    return finish_call(b, &call, want);
}

// How many arguments the text of the call has, or -1 if it does not show.
static int count_written_arguments(Body *b, const Node *callee) {
    Reader reader = spelling_reader(b->unit, callee->cursor);
    if (!reader_skip_past(&reader, "(")) return -1;
    int count = token_is(reader_peek(&reader), ")") ? 0 : 1;
    for (; reader_skip_past(&reader, ","); count++)
        if (token_is(reader_peek(&reader), "__VA_ARGS__")) return -1;
    return count;
}

// Newer versions of clang leave out the arguments that did not parse, which moves the others.
Operand lower_unchecked_call(Body *b, Node *node, const Want *want) {
    Range range = node_range(b, node);
    Range use = cursor_outer_range(b->unit, node->cursor);
    bool has_error = first_error(use.source, use.begin, use.end);
    if (!has_error || count_written_arguments(b, node->children) < (int)node->child_count)
        return lower_plain_call(b, node, want);
    Operand result;
    return reread_expression(b, range, want, &result) ? result : lose_node(b, node);
}

// The children are the first operand, the operator, and the other operands.
static Operand lower_operator_call(Body *b, Node *node, Function *function, const Want *want) {
    Call call = call_of(b, function, node_range(b, node));
    take_arguments(b, &call, node, 1);
    call.arguments[0] = node->children;
    if (function->owner) {
        call.object = lower_expression(b, node->children, NULL);
        if (!call.object.is_place)
            call.object = place_operand(address_of(b, call.object, call.range.span), call.object.type);
        call.arguments++;
        call.argument_count--;
        call.is_virtual = function->is_virtual;
    }
    return finish_call(b, &call, want);
}

static Function *called_operator(Body *b, Node *node) {
    if (!b->unit->is_cxx || node->child_count < 2) return NULL;
    CXCursor callee = referenced_by(b, &node->children[1]);
    if (!is_function_cursor(callee) ||
        cursor_identity(callee) != cursor_identity(clang_getCursorReferenced(node->cursor)))
        return NULL;
    Function *function = function_of(b->unit, callee);
    return g_str_has_prefix(function->short_name, "operator") ? function : NULL;
}

static Operand lower_constructor_call(Body *b, Node *node, const Want *want) {
    CXCursor constructor = clang_getCursorReferenced(node->cursor);
    if (constructor.kind != CXCursor_Constructor) // libclang names no constructor for a copy that is elided
        return node->child_count == 1 ? lower_expression(b, node->children, want) : lose_node(b, node);
    Call call = call_of(b, function_of(b->unit, constructor), node_range(b, node));
    if (!call.function || !call.function->owner) return lose_node(b, node);
    take_arguments(b, &call, node, 0);
    call.result = node_type(b, node);
    return lower_construction(b, &call, want);
}

Operand lower_call(Body *b, Node *node, const Want *want) {
    int count = clang_Cursor_getNumArguments(node->cursor);
    if (count < 0) return lose_node(b, node);
    Operand result;
    if (lower_iterator_access(b, node, &result) || lower_unknown_object_call(b, node, want, &result))
        return result;
    if (child_count(b, node) == (uint32_t)count) return lower_constructor_call(b, node, want);
    if (node->child_count == 0) return lose_node(b, node);
    Node *hinted = hinted_value(b, node);
    if (hinted) return lower_expression(b, hinted, want);
    Function *function = called_operator(b, node);
    return function ? lower_operator_call(b, node, function, want) : lower_plain_call(b, node, want);
}
