// A template's parameters are taken for numbers, which an instance's arguments must bear out. Then all that
// its code names must be numbers too, or classes and templates of the same kind.
#include "frontend/arithmetic.h"

#include "frontend/lower/tree/cursors.h"

#include <glib.h>
#include <string.h>

typedef GHashTable Seen; // the set of the classes and templates that are or were being looked at

static bool class_is_arithmetic(Seen *seen, CXCursor class);

static bool is_number(CXType type) {
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return (kind >= CXType_Bool && kind <= CXType_LongDouble) || kind == CXType_Enum;
}

static bool holds_numbers(Seen *seen, CXType type);

static bool has_arithmetic_arguments(Seen *seen, CXType type) {
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
        CXType argument = clang_Type_getTemplateArgumentAsType(type, (unsigned)i);
        if (argument.kind != CXType_Invalid && !holds_numbers(seen, argument)) return false;
    }
    return true;
}

// An owner's pointer is not to const. A type that is not exposed depends on the template's parameters.
static bool holds_numbers(Seen *seen, CXType type) {
    type = clang_getCanonicalType(type);
    if (is_number(type) || type.kind == CXType_Unexposed) return true;
    CXType element = clang_getArrayElementType(type), pointee = clang_getPointeeType(type);
    if (element.kind != CXType_Invalid) return holds_numbers(seen, element);
    if (pointee.kind != CXType_Invalid) {
        bool is_to_array = clang_getArrayElementType(pointee).kind != CXType_Invalid;
        return (is_to_array || clang_isConstQualifiedType(pointee)) && holds_numbers(seen, pointee);
    }
    if (type.kind != CXType_Record) return false;
    CXCursor record = clang_getTypeDeclaration(type), pattern = clang_getSpecializedCursorTemplate(record);
    return has_arithmetic_arguments(seen, type) && class_is_arithmetic(seen, record) &&
           (!is_present(pattern) || class_is_arithmetic(seen, pattern));
}

// A library's, such as `sqrtf`.
static bool maps_numbers(CXCursor function) {
    CXType type = clang_getCursorType(function);
    bool does = is_in_system_header(function) && is_number(clang_getResultType(type));
    for (int i = 0; does && i < clang_getNumArgTypes(type); i++)
        does = is_number(clang_getArgType(type, (unsigned)i));
    return does;
}

// Such as `+`, and not `new`.
static bool is_operator(CXCursor overloads) {
    CXString spelling = clang_getCursorSpelling(overloads);
    const char *name = clang_getCString(spelling);
    bool is_one = g_str_has_prefix(name, "operator") && g_ascii_ispunct(name[strlen("operator")]) &&
                  name[strlen("operator")] != '_';
    clang_disposeString(spelling);
    return is_one;
}

static bool names_arithmetic(Seen *seen, CXCursor named) {
    CXType type = clang_getCursorType(named);
    switch (named.kind) {
    case CXCursor_OverloadedDeclRef: return is_operator(named);
    case CXCursor_FunctionDecl: return maps_numbers(named);
    case CXCursor_FunctionTemplate:
    case CXCursor_TypeAliasTemplateDecl: return false;
    case CXCursor_ClassTemplate: return class_is_arithmetic(seen, named);
    case CXCursor_VarDecl: return is_local_variable(named) || holds_numbers(seen, type);
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
        return holds_numbers(seen, type) || clang_getPointeeType(clang_getCanonicalType(type)).kind;
    default:
        if (is_function_cursor(named)) return class_is_arithmetic(seen, clang_getCursorSemanticParent(named));
        return !is_record_cursor(named) || holds_numbers(seen, type);
    }
}

static bool code_is_arithmetic(Seen *seen, CXCursor cursor);

// A method may be defined outside its class.
static bool has_arithmetic_body(Seen *seen, CXCursor method) {
    CXCursor definition = clang_getCursorDefinition(method);
    if (!is_present(definition))
        return clang_CXXMethod_isDefaulted(method) || clang_CXXMethod_isDeleted(method);
    return clang_equalCursors(definition, method) || code_is_arithmetic(seen, definition);
}

static bool part_is_arithmetic(Seen *seen, CXCursor part) {
    switch (part.kind) {
    case CXCursor_Destructor:
    case CXCursor_FunctionTemplate:
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr: return false;
    case CXCursor_FieldDecl: return holds_numbers(seen, clang_getCursorType(part));
    default:
        if (is_function_cursor(part)) return has_arithmetic_body(seen, part);
        return clang_isDeclaration(part.kind) || names_arithmetic(seen, clang_getCursorReferenced(part));
    }
}

static enum CXChildVisitResult find_other_code(CXCursor part, G_GNUC_UNUSED CXCursor parent,
                                               CXClientData seen) {
    return part_is_arithmetic(seen, part) ? CXChildVisit_Recurse : CXChildVisit_Break;
}

static bool code_is_arithmetic(Seen *seen, CXCursor cursor) {
    return !clang_visitChildren(cursor, find_other_code, seen);
}

// The first that is not ends the search, so one that was seen before can count as one that is.
static bool class_is_arithmetic(Seen *seen, CXCursor class) {
    CXCursor definition = clang_getCursorDefinition(class);
    if (!is_present(definition)) return false;
    return !g_hash_table_add(seen, (void *)cursor_identity(definition)) ||
           code_is_arithmetic(seen, definition);
}

bool instance_is_arithmetic(CXType instance) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return clang_Type_getSizeOf(instance) >= 0 && holds_numbers(seen, instance);
}
