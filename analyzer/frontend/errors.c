// Sifts libclang's diagnostics. Device code is parsed without its intrinsics and is full of errors, and none
// of them matter.
#include "frontend/errors.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/top_level.h"
#include "frontend/tokens.h"
#include "frontend/toolchain.h"

#include <stdlib.h>
#include <string.h>

// The body of a kernel or of a device function.
typedef struct {
    CXFile file;
    unsigned start, end;
} DeviceBody;

static void note_function(CXCursor function, GArray *bodies) {
    CXCursor code = device_body(function);
    if (!is_present(code)) return;
    CXSourceRange extent = clang_getCursorExtent(code);
    DeviceBody body;
    clang_getExpansionLocation(clang_getRangeStart(extent), &body.file, NULL, NULL, &body.start);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &body.end);
    g_array_append_val(bodies, body);
}

static enum CXChildVisitResult find_device_bodies(CXCursor cursor, CXCursor parent, CXClientData bodies) {
    (void)parent;
    if (!clang_isDeclaration(cursor.kind) || is_in_system_header(cursor)) return CXChildVisit_Continue;
    if (!is_function_cursor(cursor)) return CXChildVisit_Recurse;
    note_function(cursor, bodies);
    return CXChildVisit_Continue;
}

static bool is_in_device_code(const GArray *bodies, CXSourceLocation location) {
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    for (guint i = 0; i < bodies->len; i++) {
        const DeviceBody *body = &g_array_index(bodies, DeviceBody, i);
        if (body->start <= offset && offset <= body->end && clang_File_isEqual(body->file, file)) return true;
    }
    return false;
}

// Judged by where a macro is used, not by where it is defined.
static bool is_used_in_system_header(CXTranslationUnit tu, CXSourceLocation location) {
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    return file && clang_Location_isInSystemHeader(clang_getLocationForOffset(tu, file, offset));
}

// The note points at the earlier declaration, or at the macro that replaced one of the file's own names.
static bool is_clash(CXDiagnostic diagnostic, const char *message) {
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    if (!has_listed_part(message, "expected redefinition conflicting ambiguous follows differ")) return false;
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++)
        if (clang_Location_isInSystemHeader(clang_getDiagnosticLocation(clang_getDiagnosticInSet(notes, i))))
            return true;
    return false;
}

static char *join_notes(CXDiagnostic diagnostic) {
    enum { MAX_NOTES = 4 };
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(clang_getNumDiagnosticsInSet(notes), MAX_NOTES); i++) {
        CXString spelling = clang_getDiagnosticSpelling(clang_getDiagnosticInSet(notes, i));
        g_string_append_printf(text, "%s\n", clang_getCString(spelling));
        clang_disposeString(spelling);
    }
    return g_string_free(text, false);
}

static ParseError describe(CXDiagnostic diagnostic) {
    CXString spelling = clang_getDiagnosticSpelling(diagnostic);
    ParseError error = {.message = g_strdup(clang_getCString(spelling)),
                        .notes = join_notes(diagnostic),
                        .location = clang_getDiagnosticLocation(diagnostic)};
    clang_disposeString(spelling);
    clang_getExpansionLocation(error.location, &error.file, NULL, NULL, NULL);
    if (g_str_has_suffix(error.message, "' file not found"))
        error.missing_header = quoted_part(error.message, 0);
    error.is_about_flags = !error.file && clang_getDiagnosticCategory(diagnostic) == 0;
    error.is_clash = is_clash(diagnostic, error.message);
    return error;
}

static void clear_error(void *data) {
    ParseError *error = data;
    g_free(error->message);
    g_free(error->notes);
    g_free(error->missing_header);
}

// A template that is given a lambda must be defined, which no stand-in is. The call is kept all the same.
static bool asks_for_a_body(const ParseError *error) {
    return strstr(error->message, "is used but not defined");
}

GArray *host_errors(CXTranslationUnit tu) {
    GArray *errors = g_array_new(false, false, sizeof(ParseError));
    g_array_set_clear_func(errors, clear_error);
    g_autoptr(GArray) bodies = g_array_new(false, false, sizeof(DeviceBody));
    // Asking the unit for each diagnostic in turn would rebuild the whole set each time.
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(tu);
    unsigned count = clang_getNumDiagnosticsInSet(all);
    if (count) visit_declarations(tu, find_device_bodies, bodies);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error ||
            is_in_device_code(bodies, location))
            continue;
        ParseError error = describe(diagnostic);
        if (error.missing_header || (!is_used_in_system_header(tu, location) && !asks_for_a_body(&error)))
            g_array_append_val(errors, error);
        else
            clear_error(&error);
    }
    return errors;
}

// An undeclared name silently takes every use of what it declares with it; other errors cost one expression.
size_t errors_weight(const GArray *errors) {
    size_t weight = 0;
    for (guint i = 0; i < errors->len; i++) {
        const char *message = g_array_index(errors, ParseError, i).message;
        bool is_undeclared = has_listed_part(message, "unknown undeclared") ||
                             strstr(message, "no type named") || strstr(message, "no template named") ||
                             strstr(message, "expected class name");
        // The parser skips what follows, along with however many errors that has.
        bool hides_code = strstr(message, "expected function body");
        weight += hides_code ? 1 << 16 : is_undeclared ? 4 : 1;
    }
    return weight;
}

char *quoted_part(const char *message, int index) {
    for (const char *open = strchr(message, '\''); open; index--) {
        const char *close = strchr(open + 1, '\'');
        if (!close) break;
        if (index == 0) return g_strndup(open + 1, (size_t)(close - open - 1));
        open = strchr(close + 1, '\'');
    }
    return NULL;
}

static const char *file_path(Arena *arena, CXFile file) {
    CXString name = clang_getFileName(file);
    g_autofree char *real = realpath(clang_getCString(name), NULL);
    const char *path = arena_strdup(arena, real ? real : clang_getCString(name));
    clang_disposeString(name);
    return path;
}

const char *own_file_path(Arena *arena, CXTranslationUnit tu, CXFile file) {
    if (!file || clang_Location_isInSystemHeader(clang_getLocationForOffset(tu, file, 0))) return NULL;
    const char *path = file_path(arena, file);
    return g_str_has_prefix(path, BUNDLED_FOLDER "/") ? NULL : path;
}

Location location_at(Arena *arena, CXSourceLocation location) {
    CXFile file;
    unsigned line, column;
    clang_getExpansionLocation(location, &file, &line, &column, NULL);
    return file ? (Location){file_path(arena, file), line, column, line, column + 1} : (Location){0};
}
