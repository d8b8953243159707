// Copies a finished function into the unit in its smallest form: blocks that nothing reaches are dropped,
// jumps that the source does not spell are followed or merged away, and so are expressions that nothing
// uses. Blocks come in reverse postorder, the true side of a branch first.
#include "frontend/lower/emit/tidy.h"

#include "frontend/lower/emit/builder.h"

typedef struct {
    Body *body;
    IrBlock *blocks;
    uint32_t *entries; // per block: how many reachable edges lead to it
    IrId *order;       // the reachable blocks, in postorder
    uint32_t reachable;
    IrId *numbers; // per block: its index in the result
    IrFunction *out;
} Tidying;

static bool is_unspelled_goto(const IrBlock *block) {
    return block->exit == IR_GOTO && block->span.line == 0;
}

static bool is_empty_hop(const IrBlock *block) {
    return is_unspelled_goto(block) && block->instruction_count == 0;
}

// Shortens the chain as it goes, so that long chains stay linear. An empty endless loop ends the search.
static IrId skip_empty_hops(const Tidying *t, IrId start) {
    if (start == IR_NONE) return start;
    IrId end = start;
    for (guint hops = t->body->blocks->len;
         is_empty_hop(&t->blocks[end]) && t->blocks[end].then != end && hops; hops--)
        end = t->blocks[end].then;
    while (start != end) {
        IrId next = t->blocks[start].then;
        t->blocks[start].then = end;
        start = next;
    }
    return end;
}

static void order_blocks(Tidying *t) {
    guint count = t->body->blocks->len;
    IrId *stack = ARENA_ARRAY(t->body->arena, IrId, count);
    uint8_t *edges_taken = ARENA_ARRAY(t->body->arena, uint8_t, count);
    uint32_t depth = 1;
    t->entries[0] = 1;
    while (depth > 0) {
        IrId id = stack[depth - 1];
        if (edges_taken[id] == 2) {
            t->order[t->reachable++] = id;
            depth--;
            continue;
        }
        IrId *edge = edges_taken[id]++ ? &t->blocks[id].then : &t->blocks[id].otherwise;
        *edge = skip_empty_hops(t, *edge);
        if (*edge != IR_NONE && t->entries[*edge]++ == 0) stack[depth++] = *edge;
    }
}

static bool absorbs_next(const Tidying *t, const IrBlock *block) {
    return is_unspelled_goto(block) && t->entries[block->then] == 1;
}

static void number_blocks(Tidying *t) {
    for (uint32_t i = t->reachable; i-- > 0;) {
        const IrBlock *block = &t->blocks[t->order[i]];
        if (t->numbers[t->order[i]] != IR_NONE) t->numbers[t->order[i]] = t->out->block_count++;
        if (absorbs_next(t, block)) t->numbers[block->then] = IR_NONE;
    }
}

static void copy_instructions(const Tidying *t, const IrBlock *block) {
    IrFunction *out = t->out;
    for (IrId i = 0; i < block->instruction_count; i++) {
        IrInstruction step =
            g_array_index(t->body->instructions, IrInstruction, block->first_instruction + i);
        IrId first = out->argument_count;
        for (IrId j = 0; j < step.argument_count; j++)
            out->arguments[out->argument_count++] =
                g_array_index(t->body->arguments, IrArgument, step.first_argument + j);
        step.first_argument = first;
        out->instructions[out->instruction_count++] = step;
    }
}

static IrBlock copy_chain(const Tidying *t, const IrBlock *block) {
    IrId first = t->out->instruction_count;
    copy_instructions(t, block);
    while (absorbs_next(t, block)) {
        block = &t->blocks[block->then];
        copy_instructions(t, block);
    }
    IrBlock copy = *block;
    copy.first_instruction = first;
    copy.instruction_count = t->out->instruction_count - first;
    if (copy.then != IR_NONE) copy.then = t->numbers[copy.then];
    if (copy.otherwise != IR_NONE) copy.otherwise = t->numbers[copy.otherwise];
    return copy;
}

static void copy_blocks(Tidying *t) {
    Arena *arena = t->body->unit->arena;
    t->out->blocks = ARENA_ARRAY(arena, IrBlock, t->out->block_count);
    t->out->instructions = ARENA_ARRAY(arena, IrInstruction, t->body->instructions->len);
    t->out->arguments = ARENA_ARRAY(arena, IrArgument, t->body->arguments->len);
    for (uint32_t i = t->reachable; i-- > 0;) {
        IrId number = t->numbers[t->order[i]];
        if (number != IR_NONE) t->out->blocks[number] = copy_chain(t, &t->blocks[t->order[i]]);
    }
}

static bool has_left_operand(const IrExpr *expr) { return expr->kind >= IR_FIELD; }

static bool has_right_operand(const IrExpr *expr) {
    return expr->kind == IR_ELEMENT || expr->kind == IR_BINARY;
}

// Marks the expression as used, or later gives it its new number.
static void visit_use(IrId *use, IrId *numbers, bool is_marking) {
    if (*use == IR_NONE) return;
    if (is_marking)
        numbers[*use] = 1;
    else
        *use = numbers[*use];
}

static void visit_uses(IrFunction *f, IrId *numbers, bool is_marking) {
    for (IrId i = 0; i < f->argument_count; i++) visit_use(&f->arguments[i].value, numbers, is_marking);
    for (IrId i = 0; i < f->block_count; i++) visit_use(&f->blocks[i].condition, numbers, is_marking);
    for (IrId i = 0; i < f->instruction_count; i++) {
        if (f->instructions[i].kind != IR_END_LIFE)
            visit_use(&f->instructions[i].target, numbers, is_marking);
        visit_use(&f->instructions[i].value, numbers, is_marking);
    }
}

static void copy_exprs(Body *b, IrFunction *out) {
    IrId *numbers = ARENA_ARRAY(b->arena, IrId, b->exprs->len);
    uint32_t used = 0;
    visit_uses(out, numbers, true);
    for (IrId id = b->exprs->len; id-- > 0;) {
        const IrExpr *expr = expr_at(b, id);
        if (!numbers[id]) continue;
        used++;
        if (has_left_operand(expr)) numbers[expr->left] = 1;
        if (has_right_operand(expr)) numbers[expr->right] = 1;
    }
    out->exprs = ARENA_ARRAY(b->unit->arena, IrExpr, used);
    for (IrId id = 0; id < b->exprs->len; id++) {
        if (!numbers[id]) continue;
        IrExpr expr = *expr_at(b, id);
        if (has_left_operand(&expr)) expr.left = numbers[expr.left];
        if (has_right_operand(&expr)) expr.right = numbers[expr.right];
        numbers[id] = out->expr_count;
        out->exprs[out->expr_count++] = expr;
    }
    visit_uses(out, numbers, false);
}

void add_function(Body *b, IrFunction heading) {
    guint count = b->blocks->len;
    Tidying t = {.body = b,
                 .blocks = &g_array_index(b->blocks, IrBlock, 0),
                 .entries = ARENA_ARRAY(b->arena, uint32_t, count),
                 .order = ARENA_ARRAY(b->arena, IrId, count),
                 .numbers = ARENA_ARRAY(b->arena, IrId, count),
                 .out = &heading};
    order_blocks(&t);
    number_blocks(&t);
    copy_blocks(&t);
    copy_exprs(b, &heading);
    heading.variable_count = b->variables->len;
    heading.variables =
        arena_copy(b->unit->arena, b->variables->data, sizeof(IrVariable) * b->variables->len);
    g_array_append_val(b->unit->functions, heading);
}
