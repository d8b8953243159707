// Parses a source from memory, lowers it, and compares the printed blocks.
#include "frontend/support_lower.h"

#include "frontend/lower/lower.h"
#include "ir/print.h"
#include "ir/serial.h"
#include "unit.h"

#include <string.h>

// Going through the serial form also checks every index of the unit.
static IrUnit *round_trip(IrUnit *unit) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    ir_serialize(bytes, unit);
    ir_unit_free(unit);
    IrUnit *copy = ir_deserialize(bytes->data, bytes->len);
    ck_assert_ptr_nonnull(copy);
    return copy;
}

IrUnit *lower_source(const char *file, const char *source, const char *header) {
    g_autofree char *path = g_strconcat("/project/", file, NULL);
    struct CXUnsavedFile files[] = {{path, source, strlen(source)},
                                    {"/project/shared.h", header, header ? strlen(header) : 0}};
    const char *flags[] = {"-Wno-everything",         "-ferror-limit=0", "-std=c++17",
                           "--cuda-host-only",        "-nocudainc",      "-nocudalib",
                           "--cuda-path=/nonexistent"};
    int flag_count = g_str_has_suffix(file, ".cpp") ? 3 : (int)G_N_ELEMENTS(flags);
    if (g_str_has_suffix(file, ".c")) flag_count = 2;
    CXIndex index = clang_createIndex(1, 0);
    CXTranslationUnit tu = clang_parseTranslationUnit(index, path, flags, flag_count, files, header ? 2 : 1,
                                                      CXTranslationUnit_KeepGoing |
                                                          CXTranslationUnit_DetailedPreprocessingRecord);
    ck_assert_ptr_nonnull(tu);
    IrUnit *unit = lower_translation_unit(tu, path, false);
    clang_disposeTranslationUnit(tu);
    clang_disposeIndex(index);
    return round_trip(unit);
}

const IrFunction *lowered_function(const IrUnit *unit, const char *name) {
    for (uint32_t i = 0; i < unit->function_count; i++) {
        IrId symbol = unit->functions[i].symbol;
        if (g_strcmp0(symbol == IR_NONE ? NULL : unit->symbols[symbol].name, name) == 0)
            return &unit->functions[i];
    }
    return NULL;
}

void expect_blocks(const IrUnit *unit, const char *function, const char *expected, const char *claim) {
    const IrFunction *lowered = lowered_function(unit, function);
    ck_assert_msg(lowered, "%s: the function was not lowered", claim);
    g_autoptr(GString) text = g_string_new("");
    ir_print_body(text, unit, lowered, false);
    g_string_truncate(text, text->len - 1);
    g_string_replace(text, ":\n  ", ": ", 0);
    g_string_replace(text, "\n  ", "; ", 0);
    g_string_replace(text, "\n", " | ", 0);
    ck_assert_msg(strcmp(text->str, expected) == 0, "%s:\n     got %s\nexpected %s", claim, text->str,
                  expected);
}

void expect_case(const char *file, const LoweringCase *test) {
    g_autofree char *source =
        g_strconcat("void *make(int); void drop(void *); int test(void);\n", test->source, "\n", NULL);
    IrUnit *unit = lower_source(file, source, NULL);
    expect_blocks(unit, test->function ? test->function : "f", test->expected, test->claim);
    ck_assert_msg(unit->gap_count == test->has_gap, "%s: %u gaps", test->claim, unit->gap_count);
    ir_unit_free(unit);
}
