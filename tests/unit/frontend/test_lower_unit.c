// What belongs to a whole unit: keys, spans, globals, annotations, and which functions are lowered at all.
#include "frontend/support_lower.h"
#include "unit.h"

#include <glib.h>

static char *owner_key(const char *file, const char *source, const char *header) {
    IrUnit *unit = lower_source(file, source, header);
    ck_assert_uint_eq(unit->field_count, 1);
    const IrRecord *owner = &unit->records[unit->fields[0].owner];
    char *key = g_strconcat(owner->name, " ", owner->key, NULL);
    ir_unit_free(unit);
    return key;
}

START_TEST(a_record_has_one_key_in_c_in_cxx_and_when_invalid) {
    const char *header = "typedef struct { stream_t s; float *p; } Layer;\n";
    const char *uses = "#include \"/project/shared.h\"\nfloat *f(Layer *l) { return l->p; }\n";
    g_autofree char *declares = g_strconcat("typedef int stream_t;\n", uses, NULL);
    g_autofree char *in_c = owner_key("a.c", declares, header);
    g_autofree char *in_cxx = owner_key("b.cpp", declares, header);
    g_autofree char *invalid = owner_key("c.c", uses, header);
    ck_assert(g_str_has_prefix(in_c, "Layer "));
    ck_assert_str_eq(in_c, in_cxx);
    ck_assert_str_eq(in_c, invalid);
}
END_TEST

START_TEST(records_of_different_files_do_not_collide) {
    const char *source = "struct { float *p; } model; float *f(void) { return model.p; }";
    g_autofree char *first = owner_key("one/main.c", source, NULL);
    g_autofree char *second = owner_key("two/main.c", source, NULL);
    ck_assert_str_ne(first, second);
}
END_TEST

static const IrSymbol *symbol_of(const IrUnit *unit, const char *function) {
    return &unit->symbols[lowered_function(unit, function)->symbol];
}

START_TEST(keys_follow_linkage) {
    IrUnit *unit = lower_source("a.cpp",
                                "extern \"C\" void plain() {} static void own() {}\n"
                                "struct A { virtual void run() {} }; struct B : A { void run() override; }; "
                                "struct C : B { void run() override {} };",
                                NULL);
    ck_assert_str_eq(symbol_of(unit, "plain")->key, "plain");
    ck_assert(!symbol_of(unit, "plain")->is_internal);
    ck_assert(symbol_of(unit, "own")->is_internal);
    ck_assert_str_eq(symbol_of(unit, "C::run")->overrides, symbol_of(unit, "A::run")->key);
    ck_assert_ptr_null(symbol_of(unit, "A::run")->overrides);
    ir_unit_free(unit);
}
END_TEST

static void expect_span(IrSpan span, uint32_t line, uint32_t column, uint32_t end_column) {
    ck_assert_uint_eq(span.line, line);
    ck_assert_uint_eq(span.end_line, line);
    ck_assert_uint_eq(span.column, column);
    ck_assert_uint_eq(span.end_column, end_column);
}

START_TEST(a_macro_argument_keeps_its_own_place) {
    IrUnit *unit = lower_source("a.c",
                                "#define CHECK(x) do { int e = x; if (e) return; } while (0)\n"
                                "int get(void **); void f(void *p) {\n"
                                "CHECK(get(&p));\n"
                                "}\n",
                                NULL);
    const IrFunction *f = lowered_function(unit, "f");
    expect_span(f->instructions[0].span, 3, 7, 14);
    expect_span(f->arguments[0].span, 3, 11, 13);
    expect_span(f->blocks[0].span, 3, 1, 15);
    expect_span(f->end, 4, 1, 2);
    ir_unit_free(unit);
}
END_TEST

START_TEST(the_initializer_stores_globals) {
    IrUnit *unit = lower_source("a.c",
                                "void drop(void *); struct Ops { int n; void (*close)(void *); };\n"
                                "struct Ops ops = {.close = drop}; int count; extern int elsewhere;\n"
                                "int f(void) { static int calls = 2; return calls + elsewhere; }",
                                NULL);
    expect_blocks(unit, NULL, "b0: @ops = {}; @ops.close = drop; @count = 0; @calls = 2; return", "globals");
    ir_unit_free(unit);
}
END_TEST

START_TEST(annotations_are_kept) {
    IrUnit *unit = lower_source(
        "a.c",
        "__attribute__((annotate(\"whole\"))) void g(int, void *__attribute__((annotate(\"part\"))) p);\n"
        "void f(void) { g(0, 0); }",
        NULL);
    ck_assert_uint_eq(unit->annotation_count, 2);
    ck_assert_str_eq(unit->annotations[0].text, "whole");
    ck_assert_uint_eq(unit->annotations[0].parameter, IR_NONE);
    ck_assert_str_eq(unit->annotations[1].text, "part");
    ck_assert_uint_eq(unit->annotations[1].parameter, 1);
    ir_unit_free(unit);
}
END_TEST

START_TEST(only_the_used_helpers_of_a_header_are_lowered) {
    IrUnit *unit = lower_source(
        "a.c", "#include \"/project/shared.h\"\nint main(void) { used(); }",
        "static void deep(void) {} static void used(void) { deep(); } static void unused(void) {}");
    ck_assert_ptr_nonnull(lowered_function(unit, "deep"));
    ck_assert_ptr_null(lowered_function(unit, "unused"));
    expect_blocks(unit, "main", "b0: used(); $result = 0; return", "main");
    ir_unit_free(unit);
}
END_TEST

START_TEST(a_launch_uses_its_arguments_and_its_stream) {
    IrUnit *unit = lower_source("a.cu",
                                "extern \"C\" int cudaConfigureCall(int, int, int = 0, void * = 0);\n"
                                "__attribute__((device)) void helper() {}\n"
                                "__attribute__((global)) void k(float *x) { undeclared(x); }\n"
                                "void f(float *x, void *s) { k<<<1, 2>>>(x); k<<<1, 2, 0, s>>>(x); }",
                                NULL);
    expect_blocks(unit, "f", "b0: launch k(x); launch k(x, transient s); return", "launches");
    ck_assert_uint_eq(unit->function_count, 1);
    ck_assert_uint_eq(unit->gap_count, 0);
    ir_unit_free(unit);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_record_has_one_key_in_c_in_cxx_and_when_invalid);
    tcase_add_test(tests, records_of_different_files_do_not_collide);
    tcase_add_test(tests, keys_follow_linkage);
    tcase_add_test(tests, a_macro_argument_keeps_its_own_place);
    tcase_add_test(tests, the_initializer_stores_globals);
    tcase_add_test(tests, annotations_are_kept);
    tcase_add_test(tests, only_the_used_helpers_of_a_header_are_lowered);
    tcase_add_test(tests, a_launch_uses_its_arguments_and_its_stream);
}
