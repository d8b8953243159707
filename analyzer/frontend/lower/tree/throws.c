#include "frontend/lower/tree/throws.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"
#include "frontend/tokens.h"

#include <string.h>

// Calls deeper than this are taken not to throw.
enum { MAX_CALL_DEPTH = 32 };

typedef struct {
    Unit *unit;
    int depth;
    bool has_found;
} Search;

static bool call_throws(Unit *unit, Function *function, int depth);

static enum CXChildVisitResult find_throw(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (cursor.kind == CXCursor_LambdaExpr) return CXChildVisit_Continue;
    CXCursor callee =
        cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    search->has_found = cursor.kind == CXCursor_CXXThrowExpr ||
                        (is_function_cursor(callee) &&
                         call_throws(search->unit, function_of(search->unit, callee), search->depth + 1));
    return search->has_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

// An exception that leaves one of these ends the process.
static bool is_sealed(const Function *function) {
    int specification = clang_getCursorExceptionSpecificationType(function->cursor);
    return function->special == SPECIAL_DESTROY ||
           specification == CXCursor_ExceptionSpecificationKind_BasicNoexcept ||
           specification == CXCursor_ExceptionSpecificationKind_ComputedNoexcept ||
           specification == CXCursor_ExceptionSpecificationKind_DynamicNone;
}

static bool throws_within(Unit *unit, Function *function, int depth) {
    if (function->throws != ANSWER_UNKNOWN || depth > MAX_CALL_DEPTH) return function->throws == ANSWER_YES;
    function->throws = ANSWER_NO; // for a call of itself
    if (function->is_system || function->is_device_only || !clang_isCursorDefinition(function->cursor) ||
        is_sealed(function))
        return false;
    Search search = {unit, depth, false};
    clang_visitChildren(function->cursor, find_throw, &search);
    if (search.has_found) function->throws = ANSWER_YES;
    return search.has_found;
}

// Only the linker knows what another file's function does, or an override. One with C linkage has its name as
// its key, and does not throw.
static bool call_throws(Unit *unit, Function *function, int depth) {
    if (function->is_system)
        return is_listed(function->short_name, "make_shared make_unique emplace_back emplace");
    if (function->is_undeclared || function->is_stand_in || function->is_device_only ||
        !is_present(function->cursor) || is_sealed(function) || clang_CXXMethod_isDefaulted(function->cursor))
        return false;
    if (function->is_virtual) return true;
    if (clang_isCursorDefinition(function->cursor)) return throws_within(unit, function, depth);
    return !function->is_internal && strchr(function->key, '#');
}

bool may_throw(Unit *unit, Function *function) {
    return !function->is_system && call_throws(unit, function, 0);
}

bool body_may_throw(Unit *unit, Function *function) { return throws_within(unit, function, 0); }

typedef struct {
    Unit *unit;
    const Record *wanted;
    GPtrArray *callees; // of Function: those that are seen to throw something
    bool has_found;
} ClassSearch;

static enum CXChildVisitResult find_class(CXCursor cursor, CXCursor parent, CXClientData data) {
    ClassSearch *search = data;
    Record *thrown = parent.kind == CXCursor_CXXThrowExpr ? cursor_type(search->unit, cursor)->record : NULL;
    search->has_found = thrown == search->wanted || derives_from(search->unit, thrown, search->wanted);
    CXCursor called =
        cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    Function *callee = is_function_cursor(called) ? function_of(search->unit, called) : NULL;
    if (callee && body_may_throw(search->unit, callee) && !g_ptr_array_find(search->callees, callee, NULL))
        g_ptr_array_add(search->callees, callee);
    return search->has_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool throws_class(Unit *unit, CXCursor statement, const Record *thrown) {
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    ClassSearch search = {unit, thrown, callees, false};
    clang_visitChildren(statement, find_class, &search);
    for (guint i = 0; i < callees->len && !search.has_found; i++)
        clang_visitChildren(((const Function *)callees->pdata[i])->cursor, find_class, &search);
    return search.has_found;
}
