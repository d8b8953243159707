#include "frontend/lower/tree/stand_ins.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/toolchain.h"

bool is_among_stand_ins(CXCursor declaration) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    CXString name = clang_getFileName(file);
    bool is_inside = file && g_str_has_prefix(clang_getCString(name), STAND_INS_PREFIX);
    clang_disposeString(name);
    return is_inside;
}

bool is_stand_in(const Unit *unit, CXCursor declaration) {
    return unit->has_stand_ins && clang_isDeclaration(declaration.kind) && is_among_stand_ins(declaration);
}

// Only those have constructors, which are templates.
bool is_stand_in_class(const Unit *unit, CXCursor declaration) {
    if (!unit->is_cxx || !is_record_cursor(declaration) || !is_stand_in(unit, declaration)) return false;
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    return is_present(find_child(is_present(pattern) ? pattern : declaration, CXCursor_FunctionTemplate));
}
