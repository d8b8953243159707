// Builds one function's expressions, instructions and blocks. Constants are folded as they meet.
#include "frontend/lower/emit/builder.h"

#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

enum { FIRST_SLOT_COUNT = 256, WORD_BITS = 64 };

void open_body(Body *b, Unit *unit, Function *function, const Steps *steps) {
    *b = (Body){.unit = unit,
                .arena = arena_new(),
                .steps = steps,
                .function = function,
                .definition = clang_getNullCursor(),
                .result_type = unit->unknown_type,
                .self = {.id = IR_NONE, .type = unit->unknown_type},
                .variables = g_array_new(false, false, sizeof(IrVariable)),
                .exprs = g_array_new(false, false, sizeof(IrExpr)),
                .arguments = g_array_new(false, false, sizeof(IrArgument)),
                .instructions = g_array_new(false, false, sizeof(IrInstruction)),
                .blocks = g_array_new(false, false, sizeof(IrBlock)),
                .local_by_decl = g_hash_table_new(NULL, NULL),
                .local_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                .on_break = {IR_NONE, NULL},
                .on_continue = {IR_NONE, NULL}};
    b->block = new_block(b);
}

void close_body(Body *b) {
    GArray *arrays[] = {b->variables, b->exprs, b->arguments, b->instructions, b->blocks, b->gotos};
    GHashTable *tables[] = {b->local_by_decl, b->local_by_name, b->labels, b->loop_parts};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        if (arrays[i]) g_array_unref(arrays[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (tables[i]) g_hash_table_unref(tables[i]);
    g_free(b->expr_slots);
    arena_free(b->arena);
}

bool is_over_budget(const Body *b) { return b->instructions->len + b->blocks->len > MAX_STEPS; }

const IrExpr *expr_at(const Body *b, IrId id) { return &g_array_index(b->exprs, IrExpr, id); }

static bool are_equal(const IrExpr *a, const IrExpr *b) {
    return a->kind == b->kind && a->shape == b->shape && a->op == b->op && a->is_unsigned == b->is_unsigned &&
           a->left == b->left && a->right == b->right && a->value == b->value;
}

// The slot of an equal expression, or the free one where it belongs. A slot holds an id plus one.
static IrId *find_slot(const Body *b, const IrExpr *expr) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15U;
    uint64_t hash = ((uint64_t)expr->left << 32 | expr->right) * multiplier;
    hash ^= hash >> 32 ^ (uint64_t)expr->value ^ (uint64_t)expr->value >> 32;
    hash = (hash + (uint64_t)(expr->kind << 4 | expr->op)) * multiplier;
    for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
        IrId *slot = &b->expr_slots[at & (b->expr_slot_count - 1)];
        if (*slot == 0 || are_equal(expr_at(b, *slot - 1), expr)) return slot;
    }
}

static void grow_slots(Body *b) {
    while (b->expr_slot_count <= 2 * b->exprs->len)
        b->expr_slot_count = MAX(FIRST_SLOT_COUNT, 4 * b->expr_slot_count);
    g_free(b->expr_slots);
    b->expr_slots = g_new0(IrId, b->expr_slot_count);
    for (IrId id = 0; id < b->exprs->len; id++)
        if (expr_at(b, id)->kind != IR_OPAQUE) *find_slot(b, expr_at(b, id)) = id + 1;
}

static IrId intern(Body *b, IrExpr expr) {
    if (b->expr_slot_count <= 2 * b->exprs->len) grow_slots(b);
    IrId *slot = find_slot(b, &expr);
    if (*slot == 0) {
        g_array_append_val(b->exprs, expr);
        *slot = b->exprs->len;
    }
    return *slot - 1;
}

static IrId make(Body *b, IrExprKind kind, IrShape shape, IrId left, IrId right, int64_t value) {
    return intern(b, (IrExpr){.kind = kind, .shape = shape, .left = left, .right = right, .value = value});
}

bool is_constant(const Body *b, IrId id, int64_t *value) {
    const IrExpr *expr = expr_at(b, id);
    *value = expr->value;
    return expr->kind == IR_CONSTANT && expr->shape != IR_AGGREGATE;
}

IrId make_constant(Body *b, int64_t value, IrShape shape) {
    return make(b, IR_CONSTANT, shape, IR_NONE, IR_NONE, value);
}

IrId make_integer(Body *b, int64_t value) { return make_constant(b, value, IR_INTEGER); }

IrId make_literal(Body *b, int64_t hash, IrShape shape) {
    return make(b, IR_LITERAL, shape, IR_NONE, IR_NONE, hash);
}

IrId make_opaque(Body *b, IrShape shape) {
    IrExpr expr = {.kind = IR_OPAQUE, .shape = shape, .left = IR_NONE, .right = IR_NONE};
    g_array_append_val(b->exprs, expr);
    return b->exprs->len - 1;
}

IrId make_address(Body *b, IrExprKind kind, IrId left) { return make(b, kind, IR_POINTER, left, IR_NONE, 0); }

IrId make_function(Body *b, Function *function) {
    return make_address(b, IR_FUNCTION, function_symbol(b->unit, function));
}

// The members of an anonymous struct or union sit directly on its owner, as those of a base do.
IrId make_field(Body *b, IrId object, Field *field) {
    return field->is_anonymous ? object : make(b, IR_FIELD, IR_POINTER, object, field_id(b->unit, field), 0);
}

IrId make_container(Body *b, IrId member, Field *field) {
    return field->is_anonymous ? member
                               : make(b, IR_CONTAINER, IR_POINTER, member, field_id(b->unit, field), 0);
}

IrId make_element(Body *b, IrId pointer, IrId index, Type *element) {
    return make(b, IR_ELEMENT, IR_POINTER, pointer, index, type_size(element));
}

IrId make_load(Body *b, IrId address, IrShape shape) { return make(b, IR_LOAD, shape, address, IR_NONE, 0); }

IrId make_load_of(Body *b, Operand place) {
    return make(b, IR_LOAD, place.shape, place.id, IR_NONE, place.possible);
}

static bool fold_division(IrOperator op, int64_t x, int64_t y, bool is_unsigned, uint64_t *result) {
    if (y == 0 || (!is_unsigned && y == -1)) return false;
    if (is_unsigned)
        *result = op == IR_DIVIDE ? (uint64_t)x / (uint64_t)y : (uint64_t)x % (uint64_t)y;
    else
        *result = (uint64_t)(op == IR_DIVIDE ? x / y : x % y);
    return true;
}

static bool fold(IrOperator op, int64_t x, int64_t y, bool is_unsigned, uint64_t *result) {
    uint64_t ux = (uint64_t)x, uy = (uint64_t)y;
    if ((op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) && uy >= WORD_BITS) return false;
    switch (op) {
    case IR_ADD: *result = ux + uy; break;
    case IR_SUBTRACT: *result = ux - uy; break;
    case IR_MULTIPLY: *result = ux * uy; break;
    case IR_DIVIDE:
    case IR_REMAINDER: return fold_division(op, x, y, is_unsigned, result);
    case IR_SHIFT_LEFT: *result = ux << uy; break;
    case IR_SHIFT_RIGHT: *result = is_unsigned ? ux >> uy : (uint64_t)(x >> y); break;
    case IR_BIT_AND: *result = ux & uy; break;
    case IR_BIT_OR: *result = ux | uy; break;
    case IR_BIT_XOR: *result = ux ^ uy; break;
    case IR_EQUAL: *result = x == y; break;
    case IR_NOT_EQUAL: *result = x != y; break;
    case IR_LESS: *result = is_unsigned ? ux < uy : x < y; break;
    case IR_LESS_EQUAL: *result = is_unsigned ? ux <= uy : x <= y; break;
    }
    return true;
}

IrId make_binary(Body *b, IrOperator op, IrId left, IrId right, const Type *operands) {
    bool is_real = operands->kind == TYPE_REAL;
    int64_t x = 0, y = 0;
    uint64_t folded = 0;
    if (!is_real && is_constant(b, left, &x) && is_constant(b, right, &y) &&
        fold(op, x, y, operands->is_unsigned, &folded))
        return make_integer(b, (int64_t)folded);
    bool is_comparison = op >= IR_EQUAL;
    return intern(b, (IrExpr){.kind = IR_BINARY,
                              .shape = is_real && !is_comparison ? IR_REAL : IR_INTEGER,
                              .op = op,
                              .is_unsigned = op >= IR_LESS && operands->is_unsigned,
                              .left = left,
                              .right = right});
}

static IrBlock *current_block(const Body *b) { return &g_array_index(b->blocks, IrBlock, b->block); }

void emit(Body *b, IrInstruction instruction, const IrArgument *arguments) {
    if (b->block == IR_NONE) return; // nothing reaches it
    IrBlock *block = current_block(b);
    if (block->instruction_count++ == 0) block->first_instruction = b->instructions->len;
    instruction.first_argument = b->arguments->len;
    g_array_append_vals(b->arguments, arguments, instruction.argument_count);
    g_array_append_val(b->instructions, instruction);
}

void emit_assign(Body *b, IrId address, IrId value, IrSpan span) {
    emit(b, (IrInstruction){.kind = IR_ASSIGN, .target = address, .value = value, .span = span}, NULL);
}

void emit_lost(Body *b, IrId address, IrSpan span) {
    emit(b,
         (IrInstruction){
             .kind = IR_LOST, .target = IR_NONE, .value = IR_NONE, .argument_count = 1, .span = span},
         &(IrArgument){.value = address, .span = span});
}

void emit_simple_call(Body *b, Function *function, IrId target, IrId first, IrId second, IrSpan span) {
    IrArgument arguments[] = {{.value = first, .span = span}, {.value = second, .span = span}};
    emit(b,
         (IrInstruction){.kind = IR_CALL,
                         .result_shape = target == IR_NONE ? IR_INTEGER : IR_POINTER,
                         .target = target,
                         .value = make_function(b, function),
                         .argument_count = (IrId)(first != IR_NONE) + (second != IR_NONE),
                         .span = span},
         arguments);
}

// A block that is never ended, such as a label that did not parse, halts.
IrId new_block(Body *b) {
    IrBlock block = {.exit = IR_HALT, .condition = IR_NONE, .then = IR_NONE, .otherwise = IR_NONE};
    g_array_append_val(b->blocks, block);
    return b->blocks->len - 1;
}

static void end_block(Body *b, IrExitKind exit, IrId condition, IrId then, IrId otherwise, IrSpan span) {
    if (b->block == IR_NONE) return;
    IrBlock *block = current_block(b);
    *block =
        (IrBlock){block->first_instruction, block->instruction_count, exit, condition, then, otherwise, span};
    b->block = IR_NONE;
}

void end_with_goto(Body *b, IrId target, IrSpan span) {
    end_block(b, IR_GOTO, IR_NONE, target, IR_NONE, span);
}

void end_with(Body *b, IrExitKind exit, IrSpan span) { end_block(b, exit, IR_NONE, IR_NONE, IR_NONE, span); }

void end_with_branch(Body *b, IrId condition, IrId then, IrId otherwise, IrSpan span) {
    int64_t value = 0;
    if (is_constant(b, condition, &value))
        end_with_goto(b, value ? then : otherwise, NO_SPAN);
    else if (expr_at(b, condition)->kind == IR_LITERAL)
        end_with_goto(b, then, NO_SPAN);
    else
        end_block(b, IR_BRANCH, condition, then, otherwise, span);
}

void enter_block(Body *b, IrId block) {
    end_with_goto(b, block, NO_SPAN);
    b->block = block;
}

IrId begin_if(Body *b, IrId condition, IrSpan span) {
    IrId then = new_block(b), otherwise = new_block(b);
    end_with_branch(b, condition, then, otherwise, span);
    enter_block(b, then);
    return otherwise;
}
