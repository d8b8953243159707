// Declares guessed namespaces, classes and templates, on top of headers/stand_in_objects.h.
#include "frontend/cxx_stand_ins.h"

#include "frontend/toolchain.h"

static void write_inner(GString *out, const Guess *scope);

static gboolean write_member(void *name, void *is_template, void *out) {
    g_string_append_printf(out, "#ifndef %s\n", (char *)name);
    g_string_append_printf(out, is_template ? "GPULINT_METHOD(%s)\n" : "static gpulint_any %s;\n",
                           (char *)name);
    g_string_append(out, "#endif\n");
    return false;
}

void write_cxx_opening(GString *out, const Guesses *guesses) {
    g_string_append(out, "#define CUBLASAPI\n#include \"" STAND_INS_PREFIX "_objects.h\"\n"
                         "struct gpulint_members {\n");
    if (guesses->member_names) g_tree_foreach(guesses->member_names, write_member, out);
    g_string_append(out, "};\nGPULINT_DEFINE_ANY\n");
}

// Leaves the list open for more parameters.
static void write_template_heading(GString *out, const char *kinds) {
    g_string_append(out, "template <");
    for (const char *kind = kinds; kind && strchr(kind, 'n'); kind++)
        g_string_append(out, *kind == 'n' ? "long = 0, " : "class = void, ");
    g_string_append(out, "class...");
}

static void write_class(GString *out, const Guess *guess) {
    const char *name = guess_short_name(guess);
    if (guess->template_kinds) {
        write_template_heading(out, guess->template_kinds);
        g_string_append(out, "> ");
    }
    if (guess->kind == GUESS_BASE)
        g_string_append_printf(out, "struct %s { GPULINT_BASE(%s)\n", name, name);
    else
        g_string_append_printf(out, "struct %s : ::gpulint_any { GPULINT_OBJECT(%s)\n", name, name);
    write_inner(out, guess);
    // Those of any other class are among the names that all objects have.
    for (const GuessedMember *member = guess->members; member && guess->kind == GUESS_BASE;
         member = member->next) {
        const Guess *inner = guess->first_inner;
        while (inner && strcmp(guess_short_name(inner), member->name) != 0) inner = inner->next_inner;
        if (!inner) g_string_append_printf(out, "static ::gpulint_any %s;\n", member->name);
    }
    g_string_append(out, "};\n");
}

static void write_scoped(GString *out, const Guess *guess, bool is_in_class) {
    const char *name = guess_short_name(guess);
    bool is_scope = guess->first_inner || guess_is_namespace(guess);
    if (guess->is_alias) {
        g_string_append_printf(out, "using ::%s;\n", name);
    } else if (guess_is_namespace(guess) && !is_in_class) {
        g_string_append_printf(out, "namespace %s {\n", name);
        write_inner(out, guess);
        g_string_append(out, "}\n");
    } else if (is_scope || guess->kind >= GUESS_INTEGER_TYPE) {
        write_class(out, guess);
    } else if (guess->kind >= GUESS_FUNCTION) {
        if (!is_in_class) g_string_append_printf(out, "::gpulint_any %s(GPULINT_LISTS);\n", name);
        write_template_heading(out, guess->template_kinds);
        g_string_append_printf(out, ", class... A> %s::gpulint_any %s(A &&...);\n",
                               is_in_class ? "static " : "", name);
    } else {
        g_string_append_printf(out, "%s %s::gpulint_any %s;\n", is_in_class ? "static" : "extern",
                               guess->kind == GUESS_VARIABLE ? "" : "const ", name);
    }
}

static void write_inner(GString *out, const Guess *scope) {
    bool is_class = true;
    if (guess_is_namespace(scope)) {
        const Guess *outer = scope->scope;
        while (outer && guess_is_namespace(outer)) outer = outer->scope;
        is_class = outer != NULL;
    }
    for (const Guess *inner = scope->first_inner; inner; inner = inner->next_inner) {
        if (inner->kind >= GUESS_ATTRIBUTE) continue;
        g_string_append_printf(out, "#ifndef %s\n", guess_short_name(inner));
        write_scoped(out, inner, is_class);
        g_string_append(out, "#endif\n");
    }
}

bool write_cxx_stand_in(GString *out, const Guess *guess) {
    bool is_cxx = guess->first_inner || guess->template_kinds || guess->kind == GUESS_VARIABLE ||
                  guess->kind == GUESS_SCOPE || guess->kind >= GUESS_CLASS;
    if (!is_cxx || guess->kind >= GUESS_ATTRIBUTE) return false;
    write_scoped(out, guess, false);
    return true;
}
