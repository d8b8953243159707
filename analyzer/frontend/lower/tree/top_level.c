#include "frontend/lower/tree/top_level.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/toolchain.h"

CXCursor opening_block(CXTranslationUnit tu) {
    CXFile file = clang_getFile(tu, OPENING_PATH);
    CXCursor block =
        file ? clang_getCursor(tu, clang_getLocationForOffset(tu, file, 0)) : clang_getNullCursor();
    return block.kind == CXCursor_LinkageSpec ? block : clang_getNullCursor();
}

typedef struct {
    CXCursorVisitor visitor;
    void *data;
    CXCursor visited;
} LaterVisit;

// libclang lists the block itself just after it has built the preamble.
static enum CXChildVisitResult visit_unvisited(CXCursor cursor, CXCursor parent, CXClientData data) {
    const LaterVisit *visit = data;
    if (cursor.kind == CXCursor_LinkageSpec && clang_equalCursors(cursor, visit->visited))
        return CXChildVisit_Continue;
    return visit->visitor(cursor, parent, visit->data);
}

void visit_declarations(CXTranslationUnit tu, CXCursorVisitor visitor, void *data) {
    CXCursor block = opening_block(tu);
    if (is_present(block) && clang_visitChildren(block, visitor, data)) return;
    clang_visitChildren(clang_getTranslationUnitCursor(tu), visit_unvisited,
                        &(LaterVisit){visitor, data, block});
}

typedef struct {
    CXInclusionVisitor visitor;
    void *data;
    CXFile roots[2];
} InclusionVisit;

static void visit_unless_precompiled(CXFile file, CXSourceLocation *stack, unsigned depth,
                                     CXClientData data) {
    const InclusionVisit *visit = data;
    for (unsigned i = depth; i-- > 0;) {
        CXFile includer = NULL;
        clang_getFileLocation(stack[i], &includer, NULL, NULL, NULL);
        if (includer != visit->roots[0] && includer != visit->roots[1]) continue;
        visit->visitor(file, stack, depth, visit->data);
        return;
    }
}

void visit_inclusions(CXTranslationUnit tu, CXInclusionVisitor visitor, void *data) {
    if (!clang_getFile(tu, OPENING_PATH)) {
        clang_getInclusions(tu, visitor, data);
        return;
    }
    InclusionVisit visit = {
        visitor, data, {clang_getFile(tu, OPENING_PATH), clang_getFile(tu, AFTER_OPENING_PATH)}};
    clang_getInclusions(tu, visit_unless_precompiled, &visit);
}
