// Writes a declaration for each guess, and claims no more than that the name exists: a constant has no value,
// and a function has no body and takes anything.
#include "frontend/stand_ins.h"

#include "base/gap.h"
#include "frontend/cxx_stand_ins.h"
#include "frontend/gpu_names.h"

#include <string.h>

// C++ converts no integer to an enum, so a library's calls need its own status type. Longer prefixes first.
static const struct {
    const char *prefix, *header, *status;
} libraries[] = {
    {"cuda", "cuda_runtime.h", "cudaError_t"},
    {"cublas", "cublas_api.h", "cublasStatus_t"},
    {"cudnn", "cudnn.h", "cudnnStatus_t"},
    {"curand", "curand.h", "curandStatus_t"},
    {"cufft", "cufft.h", "cufftResult"},
    {"cusparse", "cusparse.h", "cusparseStatus_t"},
    {"cusolver", "cusolverDn.h", "cusolverStatus_t"},
    {"cu", "cuda.h", "CUresult"},
    {"nccl", "nccl.h", "ncclResult_t"},
    {"npp", "npp.h", "NppStatus"},
    {"hip", "hip/hip_runtime.h", "hipError_t"},
};

static void write_struct(GString *out, const Guess *guess, const char *suffix, bool is_cxx) {
    g_string_append_printf(out, "struct %s%s {", guess->name, suffix);
    for (const GuessedMember *member = guess->members; member; member = member->next) {
        if (member->kind == MEMBER_FUNCTION)
            g_string_append_printf(out, " long (*%s)(%s);", member->name, is_cxx ? "..." : "");
        else
            g_string_append_printf(out, " long %s%s;", member->kind == MEMBER_ARRAY ? "*" : "", member->name);
    }
    g_string_append(out, guess->members ? " }" : " long gpulint_unknown; }");
}

// They continue one of the struct's lists of declarators.
static void write_more_members(GString *out, const Guess *guess) {
    g_string_append_printf(out, "#define GPULINT_MORE_%s", guess->name);
    for (const GuessedMember *member = guess->members; member; member = member->next)
        g_string_append_printf(out, " , %s", member->name);
}

// The type of `nullptr` is the one that converts to every pointer.
static const char *result_type(GString *out, const Guess *guess, bool is_cxx) {
    if (guess->kind == GUESS_OBJECT_FUNCTION) return "gpulint_any";
    if (guess->kind == GUESS_POINTER_FUNCTION) return is_cxx ? "decltype(nullptr)" : "void *";
    for (size_t i = 0; is_cxx && gpu_api_of_name(guess->name) && i < G_N_ELEMENTS(libraries); i++) {
        if (!g_str_has_prefix(guess->name, libraries[i].prefix)) continue;
        g_autofree char *include = g_strdup_printf("#include <%s>\n", libraries[i].header);
        if (!strstr(out->str, include)) g_string_append(out, include);
        return libraries[i].status;
    }
    return "long";
}

static void write_function(GString *out, const Guess *guess, bool is_cxx) {
    const char *name = guess->name, *result = result_type(out, guess, is_cxx);
    g_string_append_printf(out, "typedef %s %s" RESULT_SUFFIX ";\n", result, name);
    // A library's function is an overload, since the header that came with its status type may declare it
    // too.
    const char *linkage = is_cxx && !gpu_api_of_name(name) ? "extern \"C\" " : "";
    g_string_append_printf(out, "%s%s" RESULT_SUFFIX " %s(%s);", linkage, name, name, is_cxx ? "..." : "");
}

// Every GPU library's success is zero. In C++ its name comes with the library's status type.
static void write_constant(GString *out, const Guess *guess, bool is_cxx) {
    const char *name = guess->name;
    bool is_success =
        gpu_api_of_name(name) && (g_str_has_suffix(name, "Success") || g_str_has_suffix(name, "_SUCCESS"));
    if (g_str_equal(name, "NULL"))
        g_string_append(out, "#include <stddef.h>");
    else if (is_success && !is_cxx)
        g_string_append_printf(out, "enum { %s };", name);
    else
        g_string_append_printf(out, "extern const %s %s;",
                               is_cxx && guess->kind == GUESS_PASSED_CONSTANT ? "gpulint_any" : "int", name);
}

static void write_stand_in(GString *out, const Guess *guess, bool is_cxx) {
    const char *name = guess->name;
    switch (guess->kind) {
    case GUESS_PASSED_CONSTANT:
    case GUESS_CONSTANT: write_constant(out, guess, is_cxx); break;
    case GUESS_STRING: g_string_append_printf(out, "#define %s \"%s\"", name, name); break;
    case GUESS_FUNCTION:
    case GUESS_POINTER_FUNCTION:
    case GUESS_OBJECT_FUNCTION: write_function(out, guess, is_cxx); break;
    case GUESS_INTEGER_TYPE: g_string_append_printf(out, "typedef long %s;", name); break;
    case GUESS_ENUM: g_string_append_printf(out, "enum %s { %s__unknown = 0x7fffffff };", name, name); break;
    case GUESS_STRUCT:
    case GUESS_HANDLE:
        g_string_append(out, guess->is_tag ? "" : "typedef ");
        write_struct(out, guess, guess->kind == GUESS_HANDLE ? OBJECT_SUFFIX : "", is_cxx);
        g_string_append_printf(out, " %s%s;", guess->kind == GUESS_HANDLE ? "*" : "",
                               guess->is_tag ? "" : name);
        break;
    case GUESS_ATTRIBUTE: g_string_append_printf(out, "#define %s", name); break;
    case GUESS_ATTRIBUTE_WITH_ARGUMENTS: g_string_append_printf(out, "#define %s(...)", name); break;
    case GUESS_HEADING:
        g_string_append_printf(
            out, "#define %s(...) __attribute__((overloadable)) static void %s(char (*)[__LINE__])", name,
            name);
        break;
    case GUESS_SCOPE_GUARD: g_string_append_printf(out, "#define %s ::gpulint_any() + [&]()", name); break;
    case GUESS_MORE_MEMBERS: write_more_members(out, guess); break;
    case GUESS_HEADER:
        g_string_append_printf(out, "#if __has_include(<%s>)\n#include <%s>\n#endif", name, name);
        break;
    default: break;
    }
    g_string_append_c(out, '\n');
}

// Namespaces come last, since their names may be aliases of the others.
char *stand_ins_text(const Guesses *guesses) {
    GString *out = g_string_new(NULL);
    if (guesses->is_cxx) write_cxx_opening(out, guesses);
    for (int is_namespace = 0; is_namespace <= 1; is_namespace++) {
        for (guint i = 0; i < guesses->list->len; i++) {
            const Guess *guess = guesses->list->pdata[i];
            if (guess->scope || guess_is_namespace(guess) != is_namespace) continue;
            if (!guesses->is_cxx || !write_cxx_stand_in(out, guess))
                write_stand_in(out, guess, guesses->is_cxx);
        }
    }
    return g_string_free(out, false);
}

void add_stand_in_gaps(Arena *arena, const Guesses *guesses, GArray *gaps) {
    for (guint i = 0; i < guesses->list->len; i++) {
        const Guess *guess = guesses->list->pdata[i];
        if ((guess->kind == GUESS_VARIABLE && !guesses->is_cxx) || guess->kind >= GUESS_MORE_MEMBERS ||
            (guess_is_namespace(guess) && guess->first_inner) || gpu_api_of_name(guess->name))
            continue;
        Gap gap = {GAP_LOST_CODE, guess->where, NULL,
                   arena_printf(arena, "`%s` is not declared", guess->name)};
        gap.where.path = arena_strdup(arena, gap.where.path);
        g_array_append_val(gaps, gap);
    }
}
