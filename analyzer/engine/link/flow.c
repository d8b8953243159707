// Orders blocks so that each comes after those that lead to it, back edges aside, and finds the loops.
#include "engine/link/flow.h"

#include <glib.h>

typedef struct Edge {
    IrId from;
    struct Edge *next;
} Edge;

typedef struct {
    Arena *arena;
    const IrFunction *ir;
    Flow *flow;
    IrId *order;
    uint32_t count;
    uint32_t *rank; // the position of each block in `order`
    Edge **incoming;
} Builder;

static bool ends_function(const IrBlock *block) { return block->exit == IR_RETURN || block->exit == IR_HALT; }

// In the order of running them. A way out of the function goes first, so that few paths wait at a time.
static uint32_t successors(const IrFunction *ir, IrId id, IrId next[2]) {
    const IrBlock *block = &ir->blocks[id];
    if (ends_function(block)) return 0;
    next[0] = block->then;
    if (block->exit == IR_GOTO) return 1;
    bool swap = ends_function(&ir->blocks[block->otherwise]) && !ends_function(&ir->blocks[block->then]);
    next[swap] = block->then;
    next[!swap] = block->otherwise;
    return 2;
}

static void add_edge(Builder *builder, IrId from, IrId to) {
    Edge *edge = ARENA_NEW(builder->arena, Edge);
    *edge = (Edge){from, builder->incoming[to]};
    builder->incoming[to] = edge;
}

// Reverse postorder, with an explicit stack.
static void order_blocks(Builder *builder) {
    uint32_t total = builder->ir->block_count, depth = 0, free_slot = total;
    IrId *stack = ARENA_ARRAY(builder->arena, IrId, total);
    uint8_t *taken = ARENA_ARRAY(builder->arena, uint8_t, total);
    stack[depth++] = 0;
    while (depth) {
        IrId block = stack[depth - 1], next[2];
        uint32_t count = successors(builder->ir, block, next);
        if (taken[block] == count) {
            builder->order[--free_slot] = stack[--depth];
            continue;
        }
        IrId to = next[count - ++taken[block]];
        if (to != 0 && !builder->incoming[to]) stack[depth++] = to;
        add_edge(builder, block, to);
    }
    builder->order += free_slot;
    builder->count = total - free_slot;
    for (uint32_t i = 0; i < builder->count; i++) builder->rank[builder->order[i]] = i;
}

// Takes the block, or the outermost loop that already has it, into `loop`. Returns the block to go on from.
static IrId claim(Flow *flow, Loop *loop, IrId block) {
    Loop *inner = flow->loop_of[block];
    if (!inner) {
        flow->loop_of[block] = loop;
        return block;
    }
    while (inner->parent) inner = inner->parent;
    if (inner == loop) return IR_NONE;
    inner->parent = loop;
    return inner->header;
}

static void push_later_sources(const Builder *builder, GArray *work, IrId block, IrId header) {
    for (const Edge *edge = builder->incoming[block]; edge; edge = edge->next)
        if (builder->rank[edge->from] >= builder->rank[header]) g_array_append_val(work, edge->from);
}

static void find_loop_at(Builder *builder, IrId header, GArray *work) {
    push_later_sources(builder, work, header, header);
    if (!work->len) return;
    Loop *loop = builder->flow->loop_of[header] = ARENA_NEW(builder->arena, Loop);
    *loop = (Loop){.header = header, .exit = IR_NONE};
    while (work->len) {
        IrId block = claim(builder->flow, loop, g_array_index(work, IrId, work->len - 1));
        g_array_set_size(work, work->len - 1);
        if (block != IR_NONE) push_later_sources(builder, work, block, header);
    }
}

bool loop_contains(const Flow *flow, const Loop *loop, IrId block) {
    const Loop *inner = flow->loop_of[block];
    while (inner && inner != loop) inner = inner->parent;
    return inner != NULL;
}

static void note_exit(const Builder *builder, Loop *loop, IrId id) {
    const IrBlock *block = &builder->ir->blocks[id];
    if (!loop->span.line) loop->span = block->span;
    if (!loop->span.line && block->instruction_count)
        loop->span = builder->ir->instructions[block->first_instruction].span;
    if (block->exit != IR_BRANCH) return;
    IrId outside = loop_contains(builder->flow, loop, block->then) ? block->otherwise : block->then;
    if (loop_contains(builder->flow, loop, outside) || builder->ir->blocks[outside].exit == IR_HALT) return;
    loop->has_side_exit |= loop->exit != IR_NONE;
    bool is_bottom_test = block->then == loop->header;
    if (loop->exit == IR_NONE || is_bottom_test) loop->exit = outside;
    if (is_bottom_test) loop->span = block->span;
}

static bool moves_pointers(const IrFunction *ir, const IrBlock *block) {
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const IrInstruction *instruction = &ir->instructions[block->first_instruction + i];
        if (instruction->kind == IR_END_LIFE) continue;
        if (instruction->kind != IR_ASSIGN || ir->exprs[instruction->value].shape >= IR_POINTER) return true;
    }
    return false;
}

static void append_block(Arena *arena, Loop *loop, IrId block) {
    uint32_t count = loop->block_count++;
    if ((count & (count - 1)) == 0) {
        IrId *grown = ARENA_ARRAY(arena, IrId, 2 * count + 1);
        for (uint32_t i = 0; i < count; i++) grown[i] = loop->blocks[i];
        loop->blocks = grown;
    }
    loop->blocks[count] = block;
}

static void list_blocks(Builder *builder) {
    Flow *flow = builder->flow;
    for (uint32_t i = 0; i < builder->count; i++) {
        IrId block = builder->order[i];
        if (!flow->loop_of[block]) flow->loop_of[block] = &flow->body;
        Loop *loop = flow->loop_of[block];
        append_block(builder->arena, loop, block);
        if (loop == &flow->body) continue;
        if (!loop->parent) loop->parent = &flow->body;
        if (loop->header == block) append_block(builder->arena, loop->parent, block);
        note_exit(builder, loop, block);
        if (!moves_pointers(builder->ir, &builder->ir->blocks[block])) continue;
        for (; loop && !loop->moves_pointers; loop = loop->parent) loop->moves_pointers = true;
    }
}

Flow *flow_build(Arena *arena, const IrFunction *function) {
    uint32_t total = function->block_count;
    Flow *flow = ARENA_NEW(arena, Flow);
    *flow =
        (Flow){.body = {.header = IR_NONE, .exit = IR_NONE}, .loop_of = ARENA_ARRAY(arena, Loop *, total)};
    Builder builder = {.arena = arena,
                       .ir = function,
                       .flow = flow,
                       .order = ARENA_ARRAY(arena, IrId, total),
                       .rank = ARENA_ARRAY(arena, uint32_t, total),
                       .incoming = ARENA_ARRAY(arena, Edge *, total)};
    order_blocks(&builder);
    g_autoptr(GArray) work = g_array_new(false, false, sizeof(IrId));
    for (uint32_t i = builder.count; i-- > 0;) find_loop_at(&builder, builder.order[i], work);
    list_blocks(&builder);
    return flow;
}

bool flow_must_pass(const IrFunction *function, const IrInstruction *instruction, const IrBlock *goal) {
    IrId index = (IrId)(instruction - function->instructions);
    g_autofree bool *is_seen = g_new0(bool, function->block_count);
    g_autoptr(GArray) pending = g_array_new(false, true, sizeof(IrId));
    g_array_set_size(pending, 1); // the entry
    for (guint i = 0; i < pending->len; i++) {
        IrId id = g_array_index(pending, IrId, i);
        const IrBlock *block = &function->blocks[id];
        bool has_it =
            index >= block->first_instruction && index - block->first_instruction < block->instruction_count;
        if (is_seen[id] || has_it) continue;
        if (block == goal) return false;
        is_seen[id] = true;
        if (block->exit <= IR_BRANCH) g_array_append_val(pending, block->then);
        if (block->exit == IR_BRANCH) g_array_append_val(pending, block->otherwise);
    }
    return true;
}
