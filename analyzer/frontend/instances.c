// Looks at the type of each declaration and call in the project's code, instances of its templates included.
#include "frontend/instances.h"

#include "frontend/arithmetic.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/stand_ins.h"
#include "frontend/lower/tree/top_level.h"
#include "frontend/tokens.h"

#include <glib.h>
#include <string.h>

typedef struct {
    GHashTable *types;   // from a canonical type to whether it has a template of the project's
    GPtrArray *closures; // the types of the generic lambdas so far
    bool is_found;
} Search;

typedef struct {
    Search *search;
    bool is_found;
} Members;

static bool is_instance(CXCursor cursor) {
    return !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor));
}

static CXType innermost(CXType type) {
    for (type = clang_getCanonicalType(type);;) {
        CXType inner = clang_getPointeeType(type);
        if (inner.kind == CXType_Invalid) inner = clang_getArrayElementType(type);
        // An `auto` that could not be deduced is its own pointee.
        if (inner.kind == CXType_Invalid || clang_equalTypes(inner, type)) return type;
        type = clang_getCanonicalType(inner);
    }
}

static bool has_own_template(Search *search, CXType type);

// A library calls constructors and operators, and knows only a few methods by name.
static bool is_for_libraries(CXCursor method) {
    if (clang_getTemplateCursorKind(method) != CXCursor_CXXMethod) return true;
    CXString spelling = clang_getCursorSpelling(method);
    const char *name = clang_getCString(spelling);
    bool is_known = g_str_has_prefix(name, "operator") ||
                    is_listed(name, "construct destroy allocate deallocate serialize save load");
    clang_disposeString(spelling);
    return is_known;
}

// The members that the compiler writes for a class call those of its bases and fields.
static enum CXChildVisitResult search_member(CXCursor member, G_GNUC_UNUSED CXCursor parent,
                                             CXClientData data) {
    Members *members = data;
    CXType type = clang_getCanonicalType(clang_getCursorType(member));
    bool is_part = member.kind == CXCursor_FieldDecl || member.kind == CXCursor_CXXBaseSpecifier;
    members->is_found = (member.kind == CXCursor_FunctionTemplate && is_for_libraries(member)) ||
                        (is_part && clang_getPointeeType(type).kind == CXType_Invalid &&
                         has_own_template(members->search, type));
    return members->is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

static enum CXVisitorResult search_field(CXCursor field, CXClientData members) {
    bool is_found = search_member(field, clang_getNullCursor(), members) == CXChildVisit_Break;
    return is_found ? CXVisit_Break : CXVisit_Continue;
}

static enum CXChildVisitResult find_code(CXCursor member, G_GNUC_UNUSED CXCursor parent,
                                         G_GNUC_UNUSED CXClientData data) {
    switch (member.kind) {
    case CXCursor_CXXBaseSpecifier:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction:
    case CXCursor_FunctionTemplate:
    case CXCursor_FriendDecl:
    case CXCursor_CallExpr:
    case CXCursor_CXXNewExpr: return CXChildVisit_Break;
    default: return CXChildVisit_Recurse;
    }
}

// A template of nothing but data has no code to instantiate.
static bool is_plain_data(CXCursor instance) {
    CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(instance));
    return !clang_Cursor_isNull(pattern) && !clang_visitChildren(pattern, find_code, NULL) &&
           !clang_visitChildren(instance, find_code, NULL);
}

static bool is_named(CXCursor cursor, const char *names) {
    CXString spelling = clang_getCursorSpelling(cursor);
    bool is_one = is_listed(clang_getCString(spelling), names);
    clang_disposeString(spelling);
    return is_one;
}

// It is lowered by its fields, which it lacks as a container's element until a method is instantiated.
static bool is_bare_array(CXType type) {
    CXType element = clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0));
    return (element.kind == CXType_Pointer || element.kind == CXType_Record) &&
           clang_Type_getSizeOf(type) == CXTypeLayoutError_Incomplete &&
           is_named(clang_getTypeDeclaration(type), "array");
}

// A stand-in's templates have no code either.
static bool record_has_own_template(Search *search, CXType type) {
    CXCursor record = clang_getTypeDeclaration(type);
    Members members = {search, false};
    if (is_among_stand_ins(record))
        members.is_found = false;
    else if (!is_in_system_header(record) && !is_instance(record))
        clang_visitChildren(record, search_member, &members);
    else if (!is_in_system_header(record) && clang_Type_getSizeOf(type) >= 0 && is_plain_data(record))
        clang_Type_visitFields(type, search_field, &members);
    else
        members.is_found = is_in_system_header(record) ? is_bare_array(type) : !instance_is_arithmetic(type);
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type) && !members.is_found; i++)
        members.is_found = has_own_template(search, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
    return members.is_found;
}

static bool has_own_template(Search *search, CXType type) {
    type = innermost(type);
    void *known = NULL;
    if (type.kind != CXType_Record || g_hash_table_lookup_extended(search->types, type.data[0], NULL, &known))
        return known != NULL;
    g_hash_table_insert(search->types, type.data[0], NULL); // a class may lead to itself
    bool has_one = record_has_own_template(search, type);
    g_hash_table_insert(search->types, type.data[0], GINT_TO_POINTER(has_one));
    return has_one;
}

static bool is_wrapped(Search *search, CXType type) {
    type = innermost(type);
    return type.kind == CXType_Record && has_own_template(search, type) &&
           is_in_system_header(clang_getTypeDeclaration(type));
}

// These only cast their argument.
static bool is_cast(CXCursor function) {
    return is_named(function, "move forward addressof") && clang_Cursor_getNumArguments(function) == 1;
}

static bool is_passed_to_system(Search *search, CXCursor call) {
    CXCursor callee = clang_getCursorReferenced(call);
    if (!clang_isDeclaration(callee.kind) || !is_in_system_header(callee) || !is_instance(callee))
        return false;
    CXType type = clang_getCursorType(callee);
    CXType owner = clang_getCursorType(clang_getCursorSemanticParent(callee));
    bool is_passed = has_own_template(search, clang_getResultType(type)) || has_own_template(search, owner);
    for (int i = 0; i < clang_getNumArgTypes(type) && !is_passed; i++)
        is_passed = has_own_template(search, clang_getArgType(type, (unsigned)i));
    return is_passed && !is_cast(callee);
}

static bool is_generic_parameter(CXCursor cursor, CXCursor parent) {
    if (cursor.kind != CXCursor_ParmDecl || parent.kind != CXCursor_LambdaExpr) return false;
    CXString spelling = clang_getTypeSpelling(clang_getCursorType(cursor));
    bool is_generic = strstr(clang_getCString(spelling), "auto") != NULL;
    clang_disposeString(spelling);
    return is_generic;
}

// A template counts through its instances. Device code is not lowered.
static enum CXChildVisitResult search_cursor(CXCursor cursor, CXCursor parent, CXClientData data) {
    Search *search = data;
    if (clang_isPreprocessing(cursor.kind) || cursor.kind == CXCursor_FunctionTemplate ||
        cursor.kind == CXCursor_ClassTemplate || cursor.kind == CXCursor_ClassTemplatePartialSpecialization ||
        (clang_isDeclaration(cursor.kind) && is_in_system_header(cursor)) ||
        (is_function_cursor(cursor) && is_present(device_body(cursor))))
        return CXChildVisit_Continue;
    bool has_type = cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_VarDecl ||
                    cursor.kind == CXCursor_CXXBaseSpecifier || cursor.kind == CXCursor_FieldDecl;
    search->is_found = (has_type && is_wrapped(search, clang_getCursorType(cursor))) ||
                       (cursor.kind == CXCursor_CallExpr && is_passed_to_system(search, cursor));
    if (is_generic_parameter(cursor, parent))
        g_ptr_array_add(search->closures, clang_getCanonicalType(clang_getCursorType(parent)).data[0]);
    return search->is_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

// A generic lambda is a template that its type does not show, and the call that takes it comes before it. So
// a file that has one is searched twice.
bool instances_need_system_bodies(CXTranslationUnit tu) {
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) closures = g_ptr_array_new();
    Search search = {types, closures, false};
    visit_declarations(tu, search_cursor, &search);
    if (search.is_found || !closures->len) return search.is_found;
    g_hash_table_remove_all(types);
    for (guint i = 0; i < closures->len; i++)
        g_hash_table_insert(types, closures->pdata[i], GINT_TO_POINTER(true));
    visit_declarations(tu, search_cursor, &search);
    return search.is_found;
}
