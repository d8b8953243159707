// What can be done with the result of an expression: load it, store it, convert it, combine it with another.
// Nothing here looks at the tree.
#include "frontend/lower/emit/operands.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

#define NAN_BITS INT64_C(0x7ff8000000000000)

Operand value_operand(const Body *b, IrId value, Type *type) {
    return (Operand){.id = value, .shape = expr_at(b, value)->shape, .type = type};
}

Operand integer_operand(Body *b, int64_t value) {
    return value_operand(b, make_integer(b, value), b->unit->integer_type);
}

Operand place_operand(IrId address, Type *type) {
    return (Operand){
        .id = address, .shape = type_shape(type), .is_place = true, .type = type, .possible = type->possible};
}

Operand variable_operand(Body *b, IrId address, Type *type) {
    if (type->kind != TYPE_REFERENCE) return place_operand(address, type);
    return place_operand(make_load(b, address, IR_POINTER), type->inner);
}

Operand opaque_operand(Body *b, Type *type) {
    return value_operand(b, make_opaque(b, type_shape(type)), type);
}

Operand no_operand(const Body *b) { return (Operand){.id = IR_NONE, .type = b->unit->unknown_type}; }

IrId value_of(Body *b, Operand operand) {
    if (operand.id == IR_NONE) return make_opaque(b, IR_INTEGER);
    if (!operand.is_place || operand.type->kind == TYPE_FUNCTION) return operand.id;
    if (operand.type->kind == TYPE_ARRAY) return make_address(b, IR_DECAY, operand.id);
    return make_load_of(b, operand);
}

IrId address_of(Body *b, Operand operand, IrSpan span) {
    if (operand.is_place || (operand.id != IR_NONE && operand.type->kind == TYPE_FUNCTION)) return operand.id;
    IrId value = value_of(b, operand);
    Local *home = new_temporary(b, referred_type(operand.type), NULL);
    home->has_destructor = false; // no constructor made it
    emit_assign(b, home->address, value, span);
    return close_slot(b, (Slot){home->address, home}).id;
}

Operand pointee_of(Body *b, Operand pointer) {
    Type *type = pointer.type->kind == TYPE_FUNCTION ? pointer.type : pointer.type->inner;
    return place_operand(value_of(b, pointer), type);
}

Operand member_of(Body *b, IrId object, Field *field) {
    return variable_operand(b, make_field(b, object, field), field->type);
}

static int64_t wrap(int64_t value, Type *type) {
    if (type->clang.kind == CXType_Invalid || type->clang.kind == CXType_Enum) return value;
    int64_t bits = 8 * type_size(type);
    if (bits >= 64) return value;
    uint64_t sign = (uint64_t)1 << (bits - 1), low = (uint64_t)value & ((2 * sign) - 1);
    return (int64_t)(type->is_unsigned ? low : (low ^ sign) - sign);
}

static IrId convert_constant(Body *b, int64_t value, Type *type) {
    if (type->kind == TYPE_INTEGER) return make_integer(b, wrap(value, type));
    if (type->kind != TYPE_REAL || value == 0) return make_constant(b, value, type_shape(type));
    double real = (double)value;
    memcpy(&value, &real, sizeof value);
    return make_literal(b, value, IR_REAL);
}

static Operand to_bool(Body *b, Operand operand, Type *type) {
    IrId value = value_of(b, operand);
    const IrExpr expr = *expr_at(b, value);
    if (expr.kind == IR_LITERAL) return value_operand(b, make_integer(b, 1), type);
    if (expr.kind != IR_BINARY || expr.op < IR_EQUAL)
        value = make_binary(b, IR_NOT_EQUAL, value, make_constant(b, 0, expr.shape), b->unit->integer_type);
    return value_operand(b, value, type);
}

// A place stays a place, since a cast to a reference looks like any other.
Operand convert(Body *b, Operand operand, Type *type) {
    TypeKind from = operand.type->kind;
    // An array here is the type of a parameter that was written as one.
    if (operand.id == IR_NONE || type->kind == TYPE_UNKNOWN || type->kind == TYPE_ARRAY) return operand;
    if (type->kind == TYPE_VOID) return no_operand(b);
    if (type->kind == TYPE_BOOL && from != TYPE_BOOL && from != TYPE_RECORD) return to_bool(b, operand, type);
    if (from == TYPE_ARRAY || from == TYPE_FUNCTION) return value_operand(b, value_of(b, operand), type);
    if ((from == TYPE_RECORD) != (type->kind == TYPE_RECORD) && from != TYPE_UNKNOWN) return operand;
    int64_t value = 0;
    if (!operand.is_place && is_constant(b, operand.id, &value))
        return value_operand(b, convert_constant(b, value, type), type);
    if (from == TYPE_UNKNOWN) operand.shape = type_shape(type);
    if (type->kind != TYPE_FUNCTION) operand.type = type;
    return operand;
}

void lose_operand(Body *b, Operand operand, IrSpan span) {
    if (operand.id == IR_NONE || operand.shape == IR_REAL || expr_at(b, operand.id)->kind <= IR_OPAQUE)
        return;
    if (operand.is_place || operand.shape != IR_INTEGER || expr_at(b, operand.id)->kind == IR_LOAD)
        emit_lost(b, address_of(b, operand, span), span);
}

void lose_value(Body *b, Operand operand, IrSpan span) {
    if (operand.id == IR_NONE) return;
    Type *type = operand.type->kind == TYPE_ARRAY ? pointer_to(b->unit, operand.type->inner) : operand.type;
    lose_operand(b, value_operand(b, value_of(b, operand), type), span);
}

void store(Body *b, Operand operand, const Want *want) {
    if (operand.id == IR_NONE || want->address == IR_NONE) return;
    Type *type = want->type;
    if (type->kind == TYPE_REFERENCE) {
        emit_assign(b, want->address, address_of(b, operand, want->span), want->span);
    } else if (type_shape(type) == IR_AGGREGATE && operand.is_place && operand.type->kind == type->kind) {
        Special special = operand.is_expiring ? SPECIAL_MOVE : SPECIAL_COPY;
        b->steps->special(b, special, type, want->address, operand.id, want->span);
    } else if (type_shape(type) == IR_AGGREGATE && (operand.shape != IR_AGGREGATE || operand.is_place)) {
        // A string that fills an array, or a conversion that the tree does not show.
        lose_operand(b, operand, want->span);
        emit_assign(b, want->address, make_opaque(b, IR_AGGREGATE), want->span);
    } else {
        emit_assign(b, want->address, value_of(b, convert(b, operand, type)), want->span);
    }
}

static bool is_pointer(Operand operand) {
    return operand.type->kind == TYPE_POINTER || operand.type->kind == TYPE_ARRAY;
}

static Operand move_pointer(Body *b, Operand pointer, Operand distance, bool is_backwards) {
    IrId base = value_of(b, pointer), index = value_of(b, distance);
    if (is_backwards) index = make_binary(b, IR_SUBTRACT, make_integer(b, 0), index, b->unit->integer_type);
    Type *element = pointer.type->inner;
    return value_operand(b, make_element(b, base, index, element), pointer_to(b->unit, element));
}

static Operand pointer_difference(Body *b, Operand left, Operand right) {
    Type *integer = b->unit->integer_type;
    IrId minuend = value_of(b, left);
    IrId bytes = make_binary(b, IR_SUBTRACT, minuend, value_of(b, right), integer);
    int64_t size = type_size(left.type->inner);
    return value_operand(
        b, size == 1 ? bytes : make_binary(b, IR_DIVIDE, bytes, make_integer(b, size), integer), integer);
}

static bool translate_operator(enum CXBinaryOperatorKind op, IrOperator *result) {
    static const struct {
        enum CXBinaryOperatorKind plain, related; // the latter assigns, or compares the other way round
        IrOperator op;
    } OPERATORS[] = {
        {CXBinaryOperator_Add, CXBinaryOperator_AddAssign, IR_ADD},
        {CXBinaryOperator_Sub, CXBinaryOperator_SubAssign, IR_SUBTRACT},
        {CXBinaryOperator_Mul, CXBinaryOperator_MulAssign, IR_MULTIPLY},
        {CXBinaryOperator_Div, CXBinaryOperator_DivAssign, IR_DIVIDE},
        {CXBinaryOperator_Rem, CXBinaryOperator_RemAssign, IR_REMAINDER},
        {CXBinaryOperator_Shl, CXBinaryOperator_ShlAssign, IR_SHIFT_LEFT},
        {CXBinaryOperator_Shr, CXBinaryOperator_ShrAssign, IR_SHIFT_RIGHT},
        {CXBinaryOperator_And, CXBinaryOperator_AndAssign, IR_BIT_AND},
        {CXBinaryOperator_Or, CXBinaryOperator_OrAssign, IR_BIT_OR},
        {CXBinaryOperator_Xor, CXBinaryOperator_XorAssign, IR_BIT_XOR},
        {CXBinaryOperator_EQ, CXBinaryOperator_EQ, IR_EQUAL},
        {CXBinaryOperator_NE, CXBinaryOperator_NE, IR_NOT_EQUAL},
        {CXBinaryOperator_LT, CXBinaryOperator_GT, IR_LESS},
        {CXBinaryOperator_LE, CXBinaryOperator_GE, IR_LESS_EQUAL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++) {
        *result = OPERATORS[i].op;
        if (OPERATORS[i].plain == op || OPERATORS[i].related == op) return true;
    }
    return false;
}

Operand apply_operator(Body *b, enum CXBinaryOperatorKind op, Operand left, Operand right) {
    IrOperator translated = IR_ADD;
    if (!translate_operator(op, &translated) || left.type->record || right.type->record)
        return opaque_operand(b, b->unit->unknown_type);
    if (translated == IR_SUBTRACT && is_pointer(left) && is_pointer(right))
        return pointer_difference(b, left, right);
    if (translated <= IR_SUBTRACT && is_pointer(left))
        return move_pointer(b, left, right, translated == IR_SUBTRACT);
    if (translated == IR_ADD && is_pointer(right)) return move_pointer(b, right, left, false);
    Type *type = right.type->kind == TYPE_REAL ? right.type : left.type;
    IrId x = value_of(b, left), y = value_of(b, right);
    // `x != x` tests for NaN.
    if (x == y && type->kind == TYPE_REAL && (translated == IR_EQUAL || translated == IR_NOT_EQUAL)) {
        y = make_literal(b, NAN_BITS, IR_REAL);
        translated = translated == IR_EQUAL ? IR_NOT_EQUAL : IR_EQUAL;
    }
    bool is_mirrored = op == CXBinaryOperator_GT || op == CXBinaryOperator_GE;
    IrId value = make_binary(b, translated, is_mirrored ? y : x, is_mirrored ? x : y, type);
    if (translated >= IR_EQUAL) return value_operand(b, value, b->unit->bool_type);
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_REAL) type = b->unit->integer_type;
    return convert(b, value_operand(b, value, type), type);
}
