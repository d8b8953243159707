// A library belongs here if its main header means the same wherever it is included, apart from its options.
#include "project/libraries.h"

#include "frontend/tokens.h"

static const struct {
    const char *header;
    const char *includers; // the library's headers that include it
    const char *macros;    // how the names of its options begin
} known[] = {
    {"CL/cl.h", "CL/opencl.h CL/cl_ext.h CL/cl_gl.h",
     "CL_TARGET_ CL_NO_ CL_API_ CL_CALLBACK CL_EXPERIMENTAL"},
    {"gtest/gtest.h", "gmock/gmock.h", "GTEST_ GMOCK_"},
};

Libraries libraries_of_header(const Toolchain *toolchain, const char *header) {
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_str_equal(header, known[i].header) || is_listed(header, known[i].includers))
            return toolchain_find_header(toolchain, header) == HEADER_INSTALLED ? 1U << i : 0;
    return 0;
}

Libraries libraries_altered_by(const char *macro) {
    Libraries altered = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (macro[0] == known[i].macros[0] && has_listed_prefix(macro, known[i].macros)) altered |= 1U << i;
    return altered;
}

void libraries_append_includes(Libraries libraries, GString *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (libraries >> i & 1U) g_string_append_printf(text, "#include <%s>\n", known[i].header);
}
