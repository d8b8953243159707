// Types, reduced to what the IR tells apart, and cached since every expression asks for one.
#include "frontend/lower/tree/types.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/stand_ins.h"

#include <string.h>

Type *new_type(Unit *unit, TypeKind kind) {
    Type *type = ARENA_NEW(unit->scratch, Type);
    type->kind = kind;
    type->inner = unit->unknown_type ? unit->unknown_type : type;
    type->length = -1;
    return type;
}

static TypeKind classify(CXType type) {
    switch (type.kind) {
    case CXType_Void: return TYPE_VOID;
    case CXType_Bool: return TYPE_BOOL;
    case CXType_Enum:
    case CXType_MemberPointer: return TYPE_INTEGER;
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
    case CXType_Float128:
    case CXType_Half:
    case CXType_Float16:
    case CXType_BFloat16:
    case CXType_Complex:
    case CXType_Vector:
    case CXType_ExtVector: return TYPE_REAL;
    case CXType_Pointer:
    case CXType_BlockPointer:
    case CXType_NullPtr: return TYPE_POINTER;
    case CXType_LValueReference:
    case CXType_RValueReference: return TYPE_REFERENCE;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
    case CXType_DependentSizedArray: return TYPE_ARRAY;
    case CXType_Record: return TYPE_RECORD;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: return TYPE_FUNCTION;
    default: return type.kind >= CXType_Char_U && type.kind <= CXType_Int128 ? TYPE_INTEGER : TYPE_UNKNOWN;
    }
}

// The attribute shows only in the type's spelling; inside the brackets it is a parameter's.
static bool is_spelled_noreturn(CXType type) {
    static const char ATTRIBUTE[] = "__attribute__((noreturn))";
    CXString spelling = clang_getTypeSpelling(type);
    bool found = false;
    int depth = 0;
    for (const char *c = clang_getCString(spelling); c && *c && !found; c++) {
        depth += (*c == '(') - (*c == ')');
        found = depth == 0 && *c == '_' && strncmp(c, ATTRIBUTE, sizeof ATTRIBUTE - 1) == 0;
    }
    clang_disposeString(spelling);
    return found;
}

static void describe_function(Unit *unit, Type *type) {
    type->inner = type_of(unit, clang_getResultType(type->clang));
    type->is_noreturn = is_spelled_noreturn(type->clang);
    int count = clang_getNumArgTypes(type->clang);
    type->parameter_count = (uint32_t)MAX(0, count);
    type->parameters = ARENA_ARRAY(unit->scratch, Type *, type->parameter_count);
    for (uint32_t i = 0; i < type->parameter_count; i++)
        type->parameters[i] = type_of(unit, clang_getArgType(type->clang, i));
}

// The last enumerator often only counts the others, as `KIND_COUNT`, `NUM_KINDS` or `kNumKinds` does. One
// that ends in `MAX` may be a kind of pooling or of reduction.
static bool is_closing_count(Unit *unit, CXCursor enumerator) {
    return g_regex_match_simple("(?i:(^|_)(count|cnt|num|last|end)($|_)|^(n|max)_)|"
                                "(^|[a-z])(Count|Num|Last|End)($|[A-Z])",
                                keep_string(unit->scratch, clang_getCursorSpelling(enumerator)), 0, 0);
}

static uint32_t enumerator_bits(Unit *unit, CXType type) {
    Cursors children = cursor_children(unit->scratch, clang_getTypeDeclaration(type));
    uint32_t bits = 0;
    for (uint32_t i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_EnumConstantDecl) continue;
        long long value = clang_getEnumConstantDeclValue(children.items[i]);
        if (value < 0 || value > IR_MAX_POSSIBLE) return 0;
        bool could_count = i == children.count - 1 && value >= 2 && bits == (UINT32_C(1) << value) - 1;
        if (!could_count || !is_closing_count(unit, children.items[i])) bits |= UINT32_C(1) << value;
    }
    return bits;
}

static void describe(Unit *unit, Type *type) {
    CXType clang = type->clang;
    type->is_const = clang_isConstQualifiedType(clang);
    type->is_unsigned = clang.kind >= CXType_Char_U && clang.kind <= CXType_UInt128;
    switch (type->kind) {
    case TYPE_BOOL: type->possible = 1 << false | 1 << true; break;
    case TYPE_INTEGER: type->possible = clang.kind == CXType_Enum ? enumerator_bits(unit, clang) : 0; break;
    case TYPE_POINTER:
    case TYPE_REFERENCE: type->inner = type_of(unit, clang_getPointeeType(clang)); break;
    case TYPE_ARRAY:
        type->inner = type_of(unit, clang_getArrayElementType(clang));
        type->length = clang_getArraySize(clang);
        break;
    case TYPE_RECORD: type->record = record_of(unit, clang_getTypeDeclaration(clang)); break;
    case TYPE_FUNCTION: describe_function(unit, type); break;
    default: break;
    }
}

Type *type_of(Unit *unit, CXType clang) {
    if (clang.kind == CXType_Invalid) return unit->unknown_type;
    Type *type = g_hash_table_lookup(unit->types, clang.data[0]);
    if (type) return type;
    CXType canonical = clang_getCanonicalType(clang);
    if (canonical.kind == CXType_Atomic)
        canonical = clang_getCanonicalType(clang_Type_getValueType(canonical));
    type = g_hash_table_lookup(unit->types, canonical.data[0]);
    if (!type) {
        bool is_unknown =
            canonical.kind == CXType_Record && is_stand_in_class(unit, clang_getTypeDeclaration(canonical));
        type = new_type(unit, is_unknown ? TYPE_INTEGER : classify(canonical));
        type->is_stand_in = is_unknown;
        if (is_unknown) type->size = sizeof(void *);
        type->clang = canonical;
        g_hash_table_insert(unit->types, canonical.data[0], type);
        describe(unit, type);
    }
    g_hash_table_insert(unit->types, clang.data[0], type);
    return type;
}

Type *cursor_type(Unit *unit, CXCursor cursor) {
    Type *type = type_of(unit, clang_getCursorType(cursor));
    if (cursor.kind != CXCursor_ParmDecl) return type;
    // libclang gives a parameter the type that was written, not the pointer that it is.
    if (type->kind == TYPE_ARRAY) return pointer_to(unit, type->inner);
    return type->kind == TYPE_FUNCTION ? pointer_to(unit, type) : type;
}

Type *pointer_to(Unit *unit, Type *type) {
    if (!type->pointer) {
        type->pointer = new_type(unit, TYPE_POINTER);
        type->pointer->inner = type;
        type->pointer->size = sizeof(void *);
    }
    return type->pointer;
}

Type *referred_type(Type *type) { return type->kind == TYPE_REFERENCE ? type->inner : type; }

IrShape type_shape(const Type *type) {
    switch (type->kind) {
    case TYPE_REAL: return IR_REAL;
    case TYPE_POINTER:
    case TYPE_REFERENCE:
    case TYPE_FUNCTION: return IR_POINTER;
    case TYPE_ARRAY:
    case TYPE_RECORD: return IR_AGGREGATE;
    default: return IR_INTEGER;
    }
}

static long long round_up(long long size, long long alignment) {
    return alignment > 0 ? (size + alignment - 1) / alignment * alignment : size;
}

static long long pair_size(CXType pair) {
    CXType first = clang_Type_getTemplateArgumentAsType(pair, 0),
           second = clang_Type_getTemplateArgumentAsType(pair, 1);
    long long start = round_up(clang_Type_getSizeOf(first), clang_Type_getAlignOf(second));
    return round_up(start + clang_Type_getSizeOf(second),
                    MAX(clang_Type_getAlignOf(first), clang_Type_getAlignOf(second)));
}

int64_t type_size(Type *type) {
    if (type->size == 0) {
        long long size = type->kind == TYPE_UNKNOWN ? 1 : clang_Type_getSizeOf(type->clang);
        if (type->record && is_bare_pair(type->record)) size = pair_size(type->clang);
        type->size = MAX(1, size);
    }
    return type->size;
}

bool type_is_number(Type *type) {
    if (type_shape(type) != IR_INTEGER) return type->kind == TYPE_REAL;
    return type->kind != TYPE_UNKNOWN && type_size(type) <= (int64_t)sizeof(int32_t);
}

bool type_leads_to_reals(const Type *type) {
    return type->kind == TYPE_POINTER && type->inner && type->inner->kind == TYPE_REAL;
}

IrId type_record_id(Unit *unit, const Type *type) {
    while (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE || type->kind == TYPE_ARRAY)
        type = type->inner;
    return type->record ? record_id(unit, type->record) : IR_NONE;
}
