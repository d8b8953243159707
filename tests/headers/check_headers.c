// Checks the bundled headers. The analyzer ignores errors in system headers, so nothing else would show one.
//
//   parse   they have no error in C, C++ or CUDA, with the toolkit or without
//   agree   every type, prototype, member and constant in headers/cuda is the same in the toolkit's headers
#include "frontend/tokens.h"
#include "frontend/toolchain.h"

#include <clang-c/Index.h>
#include <stdio.h>
#include <string.h>

enum { SKIPPED = 77, LEAST_NAMES = 800 };

#define CUDA_FOLDER BUNDLED_FOLDER "/cuda/"
#define MAIN_FILE BUNDLED_FOLDER "/main"

static CXTranslationUnit parse(CXIndex index, const Toolchain *toolchain, const GPtrArray *arguments,
                               const char *text) {
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct CXUnsavedFile));
    g_array_append_vals(files, &(struct CXUnsavedFile){MAIN_FILE, text, strlen(text)}, 1);
    for (const EmbeddedFile *file = toolchain_files(toolchain); file->name; file++)
        g_array_append_vals(files, &(struct CXUnsavedFile){file->name, file->text, file->length}, 1);
    CXTranslationUnit tu = clang_parseTranslationUnit(
        index, MAIN_FILE, (const char *const *)arguments->pdata, (int)arguments->len,
        (struct CXUnsavedFile *)files->data, files->len,
        CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord);
    if (!tu) g_error("libclang could not start");
    return tu;
}

static char *take_string(CXString string) {
    char *text = g_strdup(clang_getCString(string));
    clang_disposeString(string);
    return text;
}

// ---- parse

// The rest are read through others, or need macros that their includer defines.
static bool stands_alone(const char *name) {
    return strchr(name, '/') && !has_listed_part(name, "Generate generic/ gpulint_") &&
           !g_str_has_suffix(name, "/cublas.h");
}

static unsigned count_errors(CXIndex index, const Toolchain *toolchain, Language language) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const EmbeddedFile *file = toolchain_files(toolchain); file->name; file++) {
        const char *name = file->name + strlen(BUNDLED_FOLDER "/");
        // The toolkit's own are not in question, and some of them are slow.
        if (!stands_alone(name) || (toolchain_cuda_headers(toolchain) && g_str_has_prefix(name, "cuda/")))
            continue;
        g_string_append_printf(text, "#include <%s>\n", strchr(name, '/') + 1);
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "-isystem" BUNDLED_FOLDER "/libraries");
    toolchain_add_arguments(toolchain, language, (const char *[]){NULL}, arguments);
    CXTranslationUnit tu = parse(index, toolchain, arguments, text->str);
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(tu);
    unsigned errors = clang_getNumDiagnosticsInSet(all);
    for (unsigned i = 0; i < errors; i++) {
        g_autofree char *line = take_string(
            clang_formatDiagnostic(clang_getDiagnosticInSet(all, i), CXDiagnostic_DisplaySourceLocation));
        puts(line);
    }
    clang_disposeTranslationUnit(tu);
    return errors;
}

static int check_parsing(CXIndex index, const Toolchain *bundled, const Toolchain *found) {
    unsigned errors = 0;
    for (Language language = LANGUAGE_C; language <= LANGUAGE_CUDA; language++) {
        errors += count_errors(index, bundled, language);
        if (toolchain_cuda_headers(found)) errors += count_errors(index, found, language);
    }
    printf("%u errors\n", errors);
    return errors > 0;
}

// ---- agree

static bool is_in_cuda_folder(CXCursor cursor) {
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    g_autofree char *path = take_string(clang_getFileName(file));
    return path && g_str_has_prefix(path, CUDA_FOLDER);
}

static void add_macro_probe(GString *probes, CXCursor macro, const char *name) {
    g_string_append_printf(probes, "#ifdef %s\nconst double defined_%s = 1;\n#endif\n", name, name);
    // Versions need not match, and the toolkit makes its infinities with device calls.
    if (!clang_Cursor_isMacroFunctionLike(macro) &&
        !has_listed_part(name, "_VER _MAJOR _MINOR _PATCH __ API _CB _INF _NAN"))
        g_string_append_printf(probes, "const double value_%s = (%s);\n", name, name);
}

// Writes a declaration that shows each name's type or value, whichever headers it is parsed after.
static enum CXChildVisitResult add_probe(CXCursor cursor, CXCursor parent, CXClientData probes) {
    g_autofree char *name = take_string(clang_getCursorSpelling(cursor));
    if (!is_in_cuda_folder(cursor) || g_str_has_prefix(name, "GPULINT_")) return CXChildVisit_Continue;
    g_autofree char *owner = take_string(clang_getTypeSpelling(clang_getCursorType(parent)));
    if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_TypedefDecl)
        g_string_append_printf(probes, "typedef __typeof__(%s) type_%s;\n", name, name);
    else if (cursor.kind == CXCursor_FieldDecl && !strchr(owner, '('))
        g_string_append_printf(probes, "typedef __typeof__(((%s *)0)->%s) member_%s_%zu;\n", owner, name,
                               name, ((GString *)probes)->len);
    else if (cursor.kind == CXCursor_EnumConstantDecl)
        g_string_append_printf(probes, "const double value_%s = %s;\n", name, name);
    else if (cursor.kind == CXCursor_MacroDefinition)
        add_macro_probe(probes, cursor, name);
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse
                                                                                  : CXChildVisit_Continue;
}

static char *probe_answer(CXCursor probe) {
    if (probe.kind == CXCursor_TypedefDecl) {
        char *type = take_string(
            clang_getTypeSpelling(clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(probe))));
        // An unnamed type is printed with its place.
        *strchrnul(type, '/') = '\0';
        return type;
    }
    CXEvalResult result = clang_Cursor_Evaluate(probe);
    if (!result) return g_strdup("no number");
    char *value = g_strdup_printf("%.7g", clang_EvalResult_getAsDouble(result));
    clang_EvalResult_dispose(result);
    return value;
}

static enum CXChildVisitResult read_probe(CXCursor cursor, CXCursor parent, CXClientData answers) {
    (void)parent;
    if ((cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_VarDecl) &&
        clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        g_hash_table_insert(answers, take_string(clang_getCursorSpelling(cursor)), probe_answer(cursor));
    return CXChildVisit_Continue;
}

// Visits C text parsed with one folder of CUDA headers, and none of the wrappers.
static void visit(CXIndex index, const Toolchain *toolchain, const char *text, CXCursorVisitor visitor,
                  void *data) {
    const char *folder = toolchain_cuda_headers(toolchain);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "-I");
    g_ptr_array_add(arguments, (char *)(folder ? folder : CUDA_FOLDER));

    toolchain_add_arguments(toolchain, LANGUAGE_C, (const char *[]){NULL}, arguments);
    CXTranslationUnit tu = parse(index, toolchain, arguments, text);
    clang_visitChildren(clang_getTranslationUnitCursor(tu), visitor, data);
    clang_disposeTranslationUnit(tu);
}

// Returns how many names were compared, and adds to `faults`.
static unsigned compare(CXIndex index, const Toolchain *bundled, const Toolchain *found, const char *includes,
                        unsigned *faults) {
    g_autoptr(GString) text = g_string_new(includes);
    visit(index, bundled, includes, add_probe, text);
    g_autoptr(GHashTable) ours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) theirs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    visit(index, bundled, text->str, read_probe, ours);
    visit(index, found, text->str, read_probe, theirs);
    GHashTableIter answers;
    g_hash_table_iter_init(&answers, ours);
    for (void *name, *answer; g_hash_table_iter_next(&answers, &name, &answer);) {
        const char *real = g_hash_table_lookup(theirs, name);
        if (g_strcmp0(answer, real) == 0) continue;
        printf("%s\n  bundled: %s\n  toolkit: %s\n", (char *)name, (char *)answer, real ? real : "absent");
        ++*faults;
    }
    return g_hash_table_size(ours);
}

static bool has_header(const Toolchain *toolchain, const char *name) {
    g_autofree char *path = g_build_filename(toolchain_cuda_headers(toolchain), name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static int check_agreement(CXIndex index, const Toolchain *bundled, const Toolchain *found) {
    static const char *const headers[] = {"cuda_runtime.h",
                                          "cuda.h",
                                          "cuda_profiler_api.h",
                                          "math_constants.h",
                                          "cublas_v2.h",
                                          "cublasLt.h",
                                          "cudnn.h",
                                          "curand.h",
                                          "cufft.h",
                                          "cusparse.h",
                                          "cusolverDn.h",
                                          "cusolverSp.h",
                                          "nccl.h"};
    // Only CUDA 13 and later have the folder cccl, and only cuDNN 9 and later cudnn_graph.h.
    if (!toolchain_cuda_headers(found) || !has_header(found, "cccl")) {
        puts("skipped: this needs the headers of CUDA 13");
        return SKIPPED;
    }
    g_autoptr(GString) includes = g_string_new(NULL);
    bool is_complete = true;
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        bool is_there = has_header(found, g_str_equal(headers[i], "cudnn.h") ? "cudnn_graph.h" : headers[i]);
        if (is_there) g_string_append_printf(includes, "#include <%s>\n", headers[i]);
        if (!is_there) printf("not compared: the toolkit has no %s\n", headers[i]);
        is_complete &= is_there;
    }
    unsigned faults = 0, names = compare(index, bundled, found, includes->str, &faults);
    if (has_header(found, "cublas.h")) compare(index, bundled, found, "#include <cublas.h>\n", &faults);
    printf("%u names compared, %u differ\n", names, faults);
    return faults > 0 || (is_complete && names < LEAST_NAMES);
}

int main(int argc, char **argv) {
    g_autoptr(Toolchain) bundled = toolchain_new("none", NULL);
    g_autoptr(Toolchain) found = toolchain_new(NULL, NULL);
    CXIndex index = clang_createIndex(0, 0);
    int status = argc == 2 && g_str_equal(argv[1], "agree") ? check_agreement(index, bundled, found)
                                                            : check_parsing(index, bundled, found);
    clang_disposeIndex(index);
    return status;
}
