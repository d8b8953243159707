// Old code is full of what these warnings are about, so they count only on the lines that a fix wrote.
#include "frontend/complaints.h"

#include "base/gap.h"
#include "frontend/errors.h"

#define WARN(name) "-W" name, "-Wno-error=" name

void complaints_add_arguments(GPtrArray *arguments) {
    static const char *const flags[] = {WARN("implicit-function-declaration"),
                                        WARN("incompatible-pointer-types"),
                                        WARN("int-conversion"),
                                        WARN("pointer-sign"),
                                        WARN("return-type"),
                                        WARN("enum-conversion")};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) g_ptr_array_add(arguments, (char *)flags[i]);
}

static bool is_watched(const Location *watched, Location where) {
    for (; where.path && watched->path; watched++)
        if (where.line >= watched->line && where.line <= watched->end_line &&
            g_str_equal(where.path, watched->path))
            return true;
    return false;
}

void add_complaints(Arena *arena, CXTranslationUnit tu, const Location *watched, GArray *gaps) {
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(tu);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        Gap gap = {.kind = GAP_LOST_CODE,
                   .where = location_at(arena, clang_getDiagnosticLocation(diagnostic))};
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Warning && is_watched(watched, gap.where))
            g_array_append_val(gaps, gap);
    }
}
