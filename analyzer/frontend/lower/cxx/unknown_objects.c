// An object of a class that is not known is one unknown value. Each thing that is done with it is a call of a
// function with no body, so it costs the buffers that it is given, and no others.
#include "frontend/lower/cxx/unknown_objects.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/watches.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/stand_ins.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

typedef struct {
    Node *node;
    const char *name;
    Operand object; // its id is IR_NONE if there is none
    Node *arguments;
    uint32_t argument_count;
    bool only_reads;
    bool makes_variable; // the result is an object with a name, which may act when its life ends
} Use;

static bool is_named_variable(const Body *b, IrId address) {
    if (address == IR_NONE || expr_at(b, address)->kind != IR_VARIABLE) return false;
    IrId variable = expr_at(b, address)->left;
    return variable != IR_RESULT && !g_array_index(b->variables, IrVariable, variable).is_temporary;
}

// Any argument may be taken by reference. That is assumed of an object, and of a flag that may be an answer.
static IrArgument pass(Body *b, const Use *use, Node *node) {
    IrSpan span = node_span(b, node);
    Operand operand = lower_expression(b, node, NULL);
    bool is_variable = operand.is_place && is_named_variable(b, operand.id);
    IrId value = value_of(b, operand);
    watch_if_closure(b, operand, span);
    if (use->makes_variable && operand.shape == IR_POINTER && (is_variable || is_named_variable(b, value)))
        watch(b, is_variable ? operand.id : value, span);
    bool may_be_answer =
        is_variable && operand.type->kind == TYPE_BOOL && !operand.type->is_const &&
        expr_at(b, operand.id)->left > b->function->type->parameter_count + b->function->has_this;
    if (operand.is_place && (operand.type->record || (may_be_answer && !use->only_reads))) value = operand.id;
    bool is_const = operand.type->record
                        ? operand.type->is_const
                        : type_shape(operand.type) >= IR_POINTER && operand.type->inner->is_const;
    return (IrArgument){.value = value, .is_read_only = use->only_reads || is_const, .span = span};
}

static Operand emit_use(Body *b, const Use *use, const Want *want) {
    Call call = call_of(b, named_function(b->unit, use->name, false), node_range(b, use->node));
    IrArgument *arguments = ARENA_ARRAY(b->arena, IrArgument, use->argument_count + 1);
    uint32_t count = 0;
    if (use->object.id != IR_NONE)
        arguments[count++] = (IrArgument){.value = value_of(b, use->object), .span = call.range.span};
    for (uint32_t i = 0; i < use->argument_count; i++) arguments[count++] = pass(b, use, &use->arguments[i]);
    call.result = node_type(b, use->node);
    return emit_call(b, &call, arguments, count, want);
}

// Methods of two classes must not share what is learnt of either, so one whose class has no name goes by its
// place.
static const char *method_name(Body *b, Node *node, const Type *owner, const char *method) {
    if (owner->kind == TYPE_POINTER) owner = owner->inner;
    const char *name =
        owner->is_stand_in ? qualified_name(b->unit, clang_getTypeDeclaration(owner->clang)) : NULL;
    if (name && !g_str_has_prefix(name, "gpulint_")) return arena_printf(b->arena, "%s::%s", name, method);
    Function *shared = named_function(b->unit, method, false);
    Range range = node_range(b, node);
    const char *key =
        arena_printf(b->arena, "%s@%s:%u", method, range.source ? range.source->path : "", range.end);
    Function *own = named_function(b->unit, key, false);
    own->name = own->short_name = shared->name;
    return key;
}

static void forget_object(Body *b, Operand object, IrSpan span) {
    if (object.is_place && !object.is_temporary && object.type->is_stand_in && !object.type->is_const)
        emit_assign(b, object.id, make_opaque(b, IR_INTEGER), span);
}

// An inherited method knows nothing of the members that this class adds.
static Operand lower_object(Body *b, Node *node) {
    if (!node || unwrap(b, node)->cursor.kind == CXCursor_CXXThisExpr) return no_operand(b);
    return lower_expression(b, node, NULL);
}

// `callee` is the `object.name` of a call, or else an object that is called or operated on.
static Operand lower_method(Body *b, Use use, Node *callee, const char *name) {
    Node *member = unwrap(b, callee);
    CXCursor declaration = clang_getCursorReferenced(member->cursor);
    if (member->cursor.kind == CXCursor_MemberRefExpr && is_stand_in(b->unit, declaration) &&
        declaration.kind != CXCursor_FieldDecl) {
        name = keep_string(b->arena, clang_getCursorSpelling(declaration));
        callee = child_at(b, member, 0);
    }
    use.object = lower_object(b, callee);
    use.name =
        method_name(b, use.node, callee ? node_type(b, unwrap(b, callee)) : b->unit->unknown_type, name);
    emit_use(b, &use, UNUSED);
    forget_object(b, use.object, node_span(b, use.node));
    return opaque_operand(b, node_type(b, use.node));
}

// A variable's truth or number may change with any call, but the pointer that it stands for is worth
// following.
static Operand lower_conversion(Body *b, Node *node) {
    Node *object = child_at(b, unwrap(b, node->children), 0);
    Type *type = node_type(b, node);
    Operand operand = object ? lower_expression(b, object, NULL) : no_operand(b);
    bool may_change = operand.is_place && !operand.is_temporary && !operand.type->is_const;
    bool is_object = type_shape(type) == IR_AGGREGATE;
    if (is_object) lose_value(b, operand, node_span(b, node));
    if (operand.id == IR_NONE || is_object || type->kind == TYPE_REAL || (may_change && type_is_number(type)))
        return opaque_operand(b, type);
    operand.shape = type_shape(type);
    return convert(b, operand, type);
}

static Operand lower_constructor(Body *b, Use use, const Want *want) {
    Type *type = node_type(b, use.node);
    if (use.argument_count == 1 && node_type(b, use.arguments)->is_stand_in)
        return lower_expression(b, use.arguments, want);
    if (use.argument_count > 0) {
        use.name = method_name(b, use.node, type, "constructor");
        emit_use(b, &use, UNUSED);
    }
    return opaque_operand(b, type);
}

static Operand lower_operator(Body *b, Use use, const char *name) {
    Node *first = use.node->children;
    use.arguments = use.node->children + 2;
    use.argument_count = use.node->child_count - 2;
    if (strcmp(name, "operator()") == 0) return lower_method(b, use, first, name);
    Operand left = lower_expression(b, first, NULL);
    IrSpan span = node_span(b, use.node);
    if (strcmp(name, "operator->") == 0) return value_operand(b, value_of(b, left), node_type(b, use.node));
    bool assigns =
        g_str_has_suffix(name, "=") && !is_listed(name, "operator== operator!= operator<= operator>=");
    if (strcmp(name, "operator=") == 0 && left.is_place && node_type(b, use.arguments)->is_stand_in)
        return lower_assignment(b, left, use.arguments, span);
    // A stream only prints a pointer, and a comparison only looks at it.
    use.only_reads = !assigns && !is_listed(name, "operator>> operator[]");
    for (uint32_t i = 0; i < use.argument_count; i++) {
        Operand operand = lower_expression(b, &use.arguments[i], NULL);
        watch_if_closure(b, operand, span);
        bool is_closure = operand.type->record && operand.type->record->kind == RECORD_CLOSURE;
        if (is_closure || strcmp(name, "operator>>") == 0)
            lose_operand(b, operand, span);
        else if (!use.only_reads && !type_is_number(operand.type))
            lose_value(b, operand, span);
    }
    // The result may point into the object.
    if (left.type->is_stand_in && is_listed(name, "operator[] operator* operator+"))
        lose_value(b, left, span);
    if (assigns && !left.type->is_stand_in) lose_operand(b, left, span);
    if (assigns) forget_object(b, left, span);
    return opaque_operand(b, node_type(b, use.node));
}

static CXCursor callee_of(Body *b, Node *node) {
    CXCursor callee = clang_getCursorReferenced(node->cursor);
    if (is_function_cursor(callee) || node->child_count == 0) return callee;
    return clang_getCursorReferenced(unwrap(b, node->children)->cursor);
}

bool lower_unknown_object_call(Body *b, Node *node, const Want *want, Operand *result) {
    if (!b->unit->is_cxx || !b->unit->has_stand_ins || !b->function) return false;
    uint32_t count = child_count(b, node);
    CXCursor callee = callee_of(b, node);
    if (!is_function_cursor(callee) || !is_stand_in(b->unit, callee)) return false;
    CXCursor scope = clang_getCursorSemanticParent(callee);
    bool is_member = is_stand_in_class(b->unit, scope);
    // What C could have declared is lowered like any call.
    if (!is_member && !is_present(clang_getSpecializedCursorTemplate(callee))) return false;
    const char *name = keep_string(b->arena, clang_getCursorSpelling(callee));
    Use use = {.node = node, .object = no_operand(b), .arguments = node->children, .argument_count = count};
    use.makes_variable = want && is_named_variable(b, want->address);
    if (callee.kind == CXCursor_Constructor) {
        *result = lower_constructor(b, use, want);
        return true;
    }
    if (count == 0) return false;
    use.arguments++;
    use.argument_count--;
    if (callee.kind == CXCursor_ConversionFunction) {
        *result = lower_conversion(b, node);
    } else if (g_str_has_prefix(name, "operator") && !is_name_character(name[strlen("operator")]) &&
               count >= 2) {
        use.makes_variable = false;
        *result = lower_operator(b, use, name);
    } else if (unwrap(b, node->children)->cursor.kind == CXCursor_MemberRefExpr) {
        use.makes_variable = false;
        *result = lower_method(b, use, node->children, name);
    } else {
        use.name = qualified_name(b->unit, callee);
        *result = emit_use(b, &use, want);
    }
    return true;
}
