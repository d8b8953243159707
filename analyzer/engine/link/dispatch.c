// Walks back from a call until every way meets a test of one field against a constant.
#include "engine/link/dispatch.h"

enum { MAX_BLOCKS = 64 };

// The blocks that lead to one, in order.
typedef struct Predecessor {
    IrId block;
    const struct Predecessor *next;
} Predecessor;

typedef struct {
    const Function *caller;
    const Predecessor *const *predecessors; // by block
    const IrInstruction *call;
    Dispatch *dispatch;
    IrId visited[MAX_BLOCKS];
    uint32_t visited_count;
} Search;

static const IrExpr *expr_at(const Search *search, IrId id) { return &search->caller->ir->exprs[id]; }

static bool is_same_expr(const Search *search, IrId left, IrId right) {
    const IrExpr *a = expr_at(search, left), *b = expr_at(search, right);
    if (a->kind != b->kind || a->kind == IR_OPAQUE || a->kind == IR_BINARY) return false;
    if (a->kind < IR_FIELD) return a->kind <= IR_LITERAL ? a->value == b->value : a->left == b->left;
    if (a->kind == IR_ELEMENT ? !is_same_expr(search, a->right, b->right)
                              : a->kind <= IR_CONTAINER && a->right != b->right)
        return false;
    return is_same_expr(search, a->left, b->left);
}

static bool is_passed(const Search *search, IrId address) {
    for (IrId i = 0; i < search->call->argument_count; i++) {
        IrId value = search->caller->ir->arguments[search->call->first_argument + i].value;
        const IrExpr *expr = expr_at(search, value);
        if (is_same_expr(search, expr->shape == IR_AGGREGATE && expr->kind == IR_LOAD ? expr->left : value,
                         address))
            return true;
    }
    return false;
}

// A switch tests a temporary, which is assigned once.
static const IrExpr *through_temporary(const Search *search, const IrExpr *value) {
    const IrExpr *place = value->kind == IR_LOAD ? expr_at(search, value->left) : NULL;
    if (!place || place->kind != IR_VARIABLE || !search->caller->ir->variables[place->left].is_temporary)
        return value;
    EACH_INSTRUCTION(at, search->caller) {
        if (at->kind == IR_ASSIGN && is_same_expr(search, at->target, value->left))
            return expr_at(search, at->value);
    }
    return value;
}

// Whether going from `from` to `to` shows the tag's value, which is then noted.
static bool shows_tag(Search *search, const IrBlock *from, IrId to) {
    const IrExpr *test =
        from->exit == IR_BRANCH && from->then != from->otherwise ? expr_at(search, from->condition) : NULL;
    if (!test || test->kind != IR_BINARY || test->op != (from->then == to ? IR_EQUAL : IR_NOT_EQUAL))
        return false;
    bool is_reversed = expr_at(search, test->left)->kind == IR_CONSTANT;
    const IrExpr *constant = expr_at(search, is_reversed ? test->left : test->right);
    const IrExpr *value = through_temporary(search, expr_at(search, is_reversed ? test->right : test->left));
    const IrExpr *place = value->kind == IR_LOAD ? expr_at(search, value->left) : NULL;
    if (constant->kind != IR_CONSTANT || !place || place->kind != IR_FIELD || !is_passed(search, place->left))
        return false;
    Dispatch *dispatch = search->dispatch;
    const Field *tag = search->caller->unit->fields[place->right];
    if (tag->shape != IR_INTEGER || (dispatch->tag && dispatch->tag != tag) ||
        dispatch->value_count == MAX_TAG_VALUES)
        return false;
    dispatch->tag = tag;
    dispatch->values[dispatch->value_count++] = constant->value;
    return true;
}

static bool is_always_tagged(Search *search, IrId block) {
    for (uint32_t i = 0; i < search->visited_count; i++)
        if (search->visited[i] == block) return true;
    if (block == 0 || search->visited_count == MAX_BLOCKS) return false;
    search->visited[search->visited_count++] = block;
    for (const Predecessor *from = search->predecessors[block]; from; from = from->next)
        if (!shows_tag(search, &search->caller->ir->blocks[from->block], block) &&
            !is_always_tagged(search, from->block))
            return false;
    return true;
}

static const Predecessor *const *find_predecessors(Arena *arena, const IrFunction *ir) {
    const Predecessor **lists = ARENA_ARRAY(arena, const Predecessor *, ir->block_count);
    for (IrId id = ir->block_count; id-- > 0;) {
        const IrBlock *from = &ir->blocks[id];
        const IrId next[] = {from->then, from->otherwise};
        int count = from->exit > IR_BRANCH ? 0 : 1 + (from->exit == IR_BRANCH && next[0] != next[1]);
        for (int i = 0; i < count; i++)
            lists[next[i]] = arena_copy(arena, &(Predecessor){id, lists[next[i]]}, sizeof(Predecessor));
    }
    return lists;
}

static bool takes_struct(const Function *function) {
    for (uint32_t i = 0; i < function->ir->parameter_count; i++)
        if (function->ir->variables[IR_FIRST_PARAMETER + i].record != IR_NONE) return true;
    return false;
}

static void note_call(Arena *arena, Search *search, IrId block) {
    const Symbol *symbol = call_symbol(search->caller, search->call);
    Function *callee = symbol ? symbol->function : NULL;
    if (!callee || !callee->releases || !takes_struct(callee)) return;
    Dispatch *dispatch = search->dispatch = ARENA_NEW(arena, Dispatch);
    *dispatch = (Dispatch){.caller = search->caller, .next = callee->dispatches};
    search->visited_count = 0;
    if (!is_always_tagged(search, block)) dispatch->tag = NULL;
    callee->dispatches = dispatch;
}

static void note_calls(Arena *arena, const Function *caller) {
    const IrFunction *ir = caller->ir;
    Arena *scratch = arena_new();
    Search search = {.caller = caller, .predecessors = find_predecessors(scratch, ir)};
    for (IrId id = 0; id < ir->block_count; id++) {
        for (IrId i = 0; i < ir->blocks[id].instruction_count; i++) {
            search.call = &ir->instructions[ir->blocks[id].first_instruction + i];
            note_call(arena, &search, id);
        }
    }
    arena_free(scratch);
}

void dispatches_find(const Program *program) {
    EACH_FUNCTION(caller, program) {
        if (caller->releases) note_calls(program->arena, caller);
    }
}
