// Small conveniences over libclang's cursors.
#include "frontend/lower/tree/cursors.h"

#include "frontend/lower/tree/records.h"

#include <string.h>

// clang_hashCursor hashes these same pointers, but a hash alone is no identity.
const void *cursor_identity(CXCursor cursor) {
    bool is_code = clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind);
    return cursor.data[is_code ? 1 : 0];
}

const void *entity_identity(CXCursor cursor) { return cursor_identity(clang_getCanonicalCursor(cursor)); }

bool is_present(CXCursor cursor) { return !clang_isInvalid(cursor.kind); }

typedef struct {
    Arena *arena;
    Cursors cursors;
    uint32_t capacity;
} Gathering;

static enum CXChildVisitResult gather_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Gathering *gathering = data;
    Cursors *cursors = &gathering->cursors;
    if (cursors->count == gathering->capacity) {
        gathering->capacity = MAX(2, 2 * gathering->capacity);
        CXCursor *grown = ARENA_ARRAY(gathering->arena, CXCursor, gathering->capacity);
        if (cursors->count) memcpy(grown, cursors->items, cursors->count * sizeof *grown);
        cursors->items = grown;
    }
    cursors->items[cursors->count++] = child;
    return CXChildVisit_Continue;
}

Cursors cursor_children(Arena *arena, CXCursor cursor) {
    Gathering gathering = {.arena = arena};
    clang_visitChildren(cursor, gather_child, &gathering);
    return gathering.cursors;
}

static enum CXChildVisitResult match_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    CXCursor *wanted = data;
    if (child.kind != wanted->kind) return CXChildVisit_Continue;
    *wanted = child;
    return CXChildVisit_Break;
}

CXCursor find_child(CXCursor cursor, enum CXCursorKind kind) {
    CXCursor found = {.kind = kind};
    clang_visitChildren(cursor, match_child, &found);
    return found.data[2] ? found : clang_getNullCursor();
}

const char *keep_string(Arena *arena, CXString string) {
    const char *text = clang_getCString(string);
    const char *kept = text && text[0] ? arena_strdup(arena, text) : "";
    clang_disposeString(string);
    return kept;
}

static bool is_named_scope(CXCursor scope) {
    return scope.kind == CXCursor_Namespace && !clang_Cursor_isInlineNamespace(scope) &&
           !clang_Cursor_isAnonymous(scope);
}

const char *qualified_name(Unit *unit, CXCursor cursor) {
    const char *name = keep_string(unit->scratch, clang_getCursorSpelling(cursor));
    bool has_class_name = cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor;
    if (has_class_name) name = arena_printf(unit->scratch, "%.*s", (int)strcspn(name, "<"), name);
    CXCursor scope = clang_getCursorSemanticParent(cursor);
    for (; clang_isDeclaration(scope.kind) && !is_function_cursor(scope);
         scope = clang_getCursorSemanticParent(scope)) {
        const char *outer = NULL;
        if (is_record_cursor(scope)) outer = record_of(unit, scope)->name;
        if (is_named_scope(scope)) outer = keep_string(unit->scratch, clang_getCursorSpelling(scope));
        if (outer) name = arena_printf(unit->scratch, "%s::%s", outer, name);
    }
    return name;
}

char *print_declaration(CXCursor cursor, bool with_body) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !with_body);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !with_body);
    CXString printed = clang_getCursorPrettyPrinted(cursor, policy);
    char *text = g_strdup(clang_getCString(printed));
    clang_disposeString(printed);
    clang_PrintingPolicy_dispose(policy);
    return text ? text : g_strdup("");
}

bool is_in_system_header(CXCursor cursor) {
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

bool is_constexpr_function(CXCursor cursor) {
    if (cursor.kind != CXCursor_FunctionDecl || !clang_Cursor_isFunctionInlined(cursor)) return false;
    g_autofree char *text = print_declaration(cursor, false);
    return strstr(text, " constexpr ") != NULL;
}

bool is_function_cursor(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_FunctionTemplate:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction: return true;
    default: return false;
    }
}

bool is_record_cursor(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization: return true;
    default: return false;
    }
}

// libclang takes any cursor for a declaration here, and crashes on the others.
bool is_global_variable(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind) && clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1;
}

bool is_local_variable(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind) && clang_Cursor_hasVarDeclGlobalStorage(cursor) == 0;
}

bool evaluate_integer(CXCursor cursor, int64_t *value) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result) return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer && clang_EvalResult_isUnsignedInt(result))
        *value = (int64_t)clang_EvalResult_getAsUnsigned(result);
    else if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

static enum CXChildVisitResult find_effect(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    switch (cursor.kind) {
    case CXCursor_UnaryExpr: return CXChildVisit_Continue;
    case CXCursor_UnaryOperator:
        if (clang_getCursorUnaryOperatorKind(cursor) > CXUnaryOperator_PreDec) return CXChildVisit_Recurse;
        break;
    case CXCursor_BinaryOperator:
        if (clang_getCursorBinaryOperatorKind(cursor) != CXBinaryOperator_Assign) return CXChildVisit_Recurse;
        break;
    case CXCursor_CallExpr:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_StmtExpr:
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_CXXThrowExpr: break;
    default: return CXChildVisit_Recurse;
    }
    *(bool *)found = true;
    return CXChildVisit_Break;
}

bool has_effects(CXCursor cursor) {
    bool found = false;
    if (find_effect(cursor, cursor, &found) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, find_effect, &found);
    return found;
}

typedef struct {
    bool is_device, is_host;
    CXCursor body;
} FunctionParts;

static enum CXChildVisitResult note_part(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    FunctionParts *parts = data;
    parts->is_device |= cursor.kind == CXCursor_CUDAGlobalAttr || cursor.kind == CXCursor_CUDADeviceAttr;
    parts->is_host |= cursor.kind == CXCursor_CUDAHostAttr;
    if (cursor.kind == CXCursor_CompoundStmt) parts->body = cursor;
    return CXChildVisit_Continue;
}

CXCursor device_body(CXCursor function) {
    FunctionParts parts = {.body = clang_getNullCursor()};
    if (clang_Cursor_hasAttrs(function) || function.kind == CXCursor_FunctionTemplate)
        clang_visitChildren(function, note_part, &parts);
    return parts.is_device && !parts.is_host ? parts.body : clang_getNullCursor();
}
