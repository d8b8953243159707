// The serial form gives back what went in, and refuses anything that is not safe to walk.
#include "ir/print.h"
#include "ir/serial.h"
#include "unit.h"

static const char PRINTED[] = "unit /a.c\n\n"
                              "function f(m)  // /a.c:1\n"
                              "b0:\n"
                              "  m->w = make(const transient -5)  // 2:3-3:9\n"
                              "  if m b1 else b1\n"
                              "b1:\n"
                              "  return\n\n"
                              "annotation make parameter 0: size\n"
                              "gap /a.c:4 f: \n";

// `result_address` is the expression that the call stores to; only 2 makes sense.
static GByteArray *sample_bytes(IrId result_address) {
    IrVariable variables[] = {{.name = "", .record = IR_NONE}, {.name = "m", .shape = IR_POINTER}};
    IrExpr exprs[] = {{.kind = IR_VARIABLE, .left = 1},
                      {.kind = IR_LOAD},
                      {.kind = IR_FIELD, .left = 1},
                      {.kind = IR_FUNCTION, .left = 1},
                      {.kind = IR_CONSTANT, .value = -5}};
    IrArgument argument = {.value = 4, .is_read_only = true, .is_transient = true};
    IrInstruction call = {
        .kind = IR_CALL, .target = result_address, .value = 3, .argument_count = 1, .span = {0, 2, 3, 3, 9}};
    IrBlock blocks[] = {
        {.instruction_count = 1, .exit = IR_BRANCH, .condition = 1, .then = 1, .otherwise = 1},
        {.exit = IR_RETURN, .condition = IR_NONE, .then = IR_NONE, .otherwise = IR_NONE}};
    IrFunction function = {.span = {.line = 1},
                           .parameter_count = 1,
                           .variable_count = 2,
                           .expr_count = 5,
                           .argument_count = 1,
                           .instruction_count = 1,
                           .block_count = 2,
                           .variables = variables,
                           .exprs = exprs,
                           .arguments = &argument,
                           .instructions = &call,
                           .blocks = blocks};
    IrSymbol symbols[] = {{.key = "f", .name = "f"}, {.key = "make", .name = "make"}};
    IrUnit unit = {.file_count = 1,
                   .symbol_count = 2,
                   .annotation_count = 1,
                   .record_count = 1,
                   .field_count = 1,
                   .function_count = 1,
                   .gap_count = 1,
                   .files = (const char *[]){"/a.c"},
                   .symbols = symbols,
                   .annotations = &(IrAnnotation){1, 0, "size"},
                   .records = &(IrRecord){.key = "M", .name = "M", .bare_base = IR_NONE},
                   .fields = &(IrField){.name = "w"},
                   .functions = &function,
                   .gaps =
                       &(Gap){.kind = GAP_LOST_CODE, .where = {.path = "/a.c", .line = 4}, .subject = "f"}};
    GByteArray *bytes = g_byte_array_new();
    ir_serialize(bytes, &unit);
    return bytes;
}

START_TEST(a_unit_comes_back_as_it_was) {
    g_autoptr(GByteArray) bytes = sample_bytes(2);
    IrUnit *unit = ir_deserialize(bytes->data, bytes->len);
    ck_assert_ptr_nonnull(unit);
    g_autoptr(GString) text = g_string_new("");
    ir_print_unit(text, unit);
    ck_assert_str_eq(text->str, PRINTED);
    ck_assert_ptr_null(unit->gaps[0].cause);
    ir_unit_free(unit);
}
END_TEST

START_TEST(only_the_exact_length_is_read) {
    g_autoptr(GByteArray) bytes = sample_bytes(2);
    for (guint length = 0; length < bytes->len; length++)
        ck_assert_ptr_null(ir_deserialize(bytes->data, length));
    g_byte_array_append(bytes, (const guint8 *)"", 1);
    ck_assert_ptr_null(ir_deserialize(bytes->data, bytes->len));
}
END_TEST

START_TEST(another_version_is_refused) {
    enum { SIGNATURE_BYTES = 5 };
    g_autoptr(GByteArray) bytes = sample_bytes(2);
    ck_assert_uint_eq(bytes->data[SIGNATURE_BYTES], IR_FORMAT_VERSION);
    bytes->data[SIGNATURE_BYTES]++;
    ck_assert_ptr_null(ir_deserialize(bytes->data, bytes->len));
}
END_TEST

START_TEST(an_index_out_of_bounds_is_refused) {
    g_autoptr(GByteArray) bytes = sample_bytes(5);
    ck_assert_ptr_null(ir_deserialize(bytes->data, bytes->len));
}
END_TEST

// The sanitizers judge the walk of each unit that is accepted.
START_TEST(a_corrupt_unit_is_refused_or_safe_to_walk) {
    g_autoptr(GByteArray) bytes = sample_bytes(2);
    guint refused = 0;
    for (guint bit = 0; bit < 8 * bytes->len; bit++) {
        bytes->data[bit / 8] ^= (guint8)(1U << bit % 8);
        IrUnit *unit = ir_deserialize(bytes->data, bytes->len);
        g_autoptr(GString) text = g_string_new("");
        if (unit) ir_print_unit(text, unit);
        refused += !unit;
        ir_unit_free(unit);
        bytes->data[bit / 8] ^= (guint8)(1U << bit % 8);
    }
    ck_assert_uint_gt(refused, bytes->len);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_unit_comes_back_as_it_was);
    tcase_add_test(tests, only_the_exact_length_is_read);
    tcase_add_test(tests, another_version_is_refused);
    tcase_add_test(tests, an_index_out_of_bounds_is_refused);
    tcase_add_test(tests, a_corrupt_unit_is_refused_or_safe_to_walk);
}
