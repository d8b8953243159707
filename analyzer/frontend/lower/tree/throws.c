#include "frontend/lower/tree/throws.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/symbols.h"

// Calls deeper than this are taken not to throw.
enum { MAX_CALL_DEPTH = 32 };

typedef struct {
    Unit *unit;
    int depth;
    bool has_found;
} Search;

static bool throws_within(Unit *unit, Function *function, int depth);

static enum CXChildVisitResult find_throw(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (cursor.kind == CXCursor_LambdaExpr) return CXChildVisit_Continue;
    CXCursor callee =
        cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    search->has_found = cursor.kind == CXCursor_CXXThrowExpr ||
                        (is_function_cursor(callee) && !is_in_system_header(callee) &&
                         throws_within(search->unit, function_of(search->unit, callee), search->depth + 1));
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

bool may_throw(Unit *unit, Function *function) { return throws_within(unit, function, 0); }
