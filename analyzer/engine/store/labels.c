// A label is a hash, which leaves out positions and constants: a check macro's `__LINE__` is one.
// Instructions that are alike get further labels in their order. A function's tables are made when they are
// first needed.
#include "engine/store/labels.h"

#include <stdatomic.h>

typedef struct {
    uint64_t key, value; // key 0 is no entry
} Pair;

typedef struct {
    Pair *pairs;
    uint32_t mask;
} Map;

typedef struct {
    uint64_t *plain;       // by instruction: what it does
    Map by_span, by_label; // from a span's hash to its label, and from that to the span
} Places;

typedef struct {
    uint64_t *labels; // by instruction
    Map by_label;     // to the instruction
} Steps;

struct Labels {
    const Directory *directory;
    uint32_t count;
    _Atomic(Places *) *places; // by function
    _Atomic(Steps *) *steps;
};

// Never 0.
static uint64_t mix(uint64_t a, uint64_t b) {
    uint64_t hash = (a ^ (b + 0x632BE59BD9B4E019U)) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93U;
    return ((hash ^ hash >> 32U) + a) | 1ULL << 63U;
}

static Map map_new(size_t most) {
    uint32_t size = 2U << g_bit_storage(most);
    return (Map){g_new0(Pair, size), size - 1};
}

// Its key is 0 if there is none yet.
static Pair *pair_for(Map map, uint64_t key) {
    uint32_t at = (uint32_t)key;
    while (map.pairs[at & map.mask].key && map.pairs[at & map.mask].key != key) at++;
    return &map.pairs[at & map.mask];
}

Labels *labels_new(const Program *program, const Directory *directory) {
    uint32_t count = program->function_count;
    Labels labels = {directory, count, g_new0(_Atomic(Places *), count), g_new0(_Atomic(Steps *), count)};
    return g_memdup2(&labels, sizeof labels);
}

static void free_places(Places *places) {
    if (!places) return;
    g_free(places->plain);
    g_free(places->by_span.pairs);
    g_free(places->by_label.pairs);
    g_free(places);
}

static void free_steps(Steps *steps) {
    if (!steps) return;
    g_free(steps->labels);
    g_free(steps->by_label.pairs);
    g_free(steps);
}

void labels_free(Labels *labels) {
    for (uint32_t i = 0; i < labels->count; i++) {
        free_places(labels->places[i]);
        free_steps(labels->steps[i]);
    }
    g_free((void *)labels->places);
    g_free((void *)labels->steps);
    g_free(labels);
}

// ---- What an instruction does

static uint64_t key_of(const Labels *labels, const void *entity) {
    return directory_of(labels->directory, entity)->key.low;
}

static uint64_t hash_expr(const Labels *labels, const Function *function, const IrExpr *expr,
                          const uint64_t *hashes) {
    switch ((IrExprKind)expr->kind) {
    case IR_VARIABLE: {
        const IrVariable *variable = &function->ir->variables[expr->left];
        return variable->is_temporary ? 0 : g_str_hash(variable->name);
    }
    case IR_GLOBAL:
    case IR_FUNCTION: return key_of(labels, function->unit->symbols[expr->left]);
    case IR_FIELD:
    case IR_CONTAINER: return mix(hashes[expr->left], key_of(labels, function->unit->fields[expr->right]));
    case IR_DECAY:
    case IR_LOAD: return hashes[expr->left];
    case IR_ELEMENT:
    case IR_BINARY: return mix(hashes[expr->left], hashes[expr->right]);
    default: return 0;
    }
}

static uint64_t hash_instruction(const IrFunction *ir, const IrInstruction *at, const uint64_t *hashes) {
    uint64_t hash = mix(mix(at->kind, at->is_implicit), at->argument_count);
    if (at->kind == IR_END_LIFE) return mix(hash, g_str_hash(ir->variables[at->target].name));
    hash = mix(hash, at->target == IR_NONE ? 0 : hashes[at->target]);
    hash = mix(hash, at->value == IR_NONE ? 0 : hashes[at->value]);
    for (IrId i = 0; i < at->argument_count; i++)
        hash = mix(hash, hashes[ir->arguments[at->first_argument + i].value]);
    return hash;
}

static uint64_t *find_plain_labels(const Labels *labels, const Function *function) {
    const IrFunction *ir = function->ir;
    g_autofree uint64_t *hashes = g_new0(uint64_t, ir->expr_count + 1);
    for (IrId i = 0; i < ir->expr_count; i++)
        hashes[i] = mix(ir->exprs[i].kind, hash_expr(labels, function, &ir->exprs[i], hashes));
    uint64_t *plain = g_new0(uint64_t, ir->instruction_count + 1);
    Map counts = map_new(ir->instruction_count);
    for (IrId i = 0; i < ir->instruction_count; i++) {
        uint64_t hash = hash_instruction(ir, &ir->instructions[i], hashes);
        Pair *count = pair_for(counts, hash);
        count->key = hash;
        plain[i] = mix(hash, count->value++);
    }
    g_free(counts.pairs);
    return plain;
}

// ---- Places

static uint64_t hash_place(uint32_t line, uint32_t column, uint32_t end_line, uint32_t end_column) {
    return mix(mix((uint64_t)line << 32U | column, 0), (uint64_t)end_line << 32U | end_column);
}

// A place keeps the label of the first that has it.
static void add_place(const Places *places, const IrFunction *ir, const IrSpan *span, uint64_t label) {
    uint64_t hash = hash_place(span->line, span->column, span->end_line, span->end_column);
    Pair *known = pair_for(places->by_span, hash);
    if (known->key || span->file != ir->span.file) return;
    *known = (Pair){hash, label};
    *pair_for(places->by_label, label) = (Pair){label, (uintptr_t)span};
}

static const Places *places_of(Labels *labels, const Function *function) {
    Places *known = labels->places[function->index];
    if (known) return known;
    const IrFunction *ir = function->ir;
    size_t count = ir->instruction_count;
    EACH_INSTRUCTION(at, function) count += at->argument_count;
    Places *places = g_new(Places, 1);
    *places = (Places){find_plain_labels(labels, function), map_new(count), map_new(count)};
    EACH_INSTRUCTION(at, function) {
        uint64_t plain = places->plain[at - ir->instructions];
        add_place(places, ir, &at->span, plain);
        for (IrId i = 0; i < at->argument_count; i++)
            add_place(places, ir, &ir->arguments[at->first_argument + i].span, mix(plain, i));
    }
    if (atomic_compare_exchange_strong(&labels->places[function->index], &known, places)) return places;
    free_places(places);
    return known;
}

uint64_t label_of_place(Labels *labels, const Function *function, Location where) {
    uint64_t hash = hash_place(where.line, where.column, where.end_line, where.end_column);
    return pair_for(places_of(labels, function)->by_span, hash)->value;
}

const IrSpan *label_find_place(Labels *labels, const Function *function, uint64_t label) {
    return (const IrSpan *)(uintptr_t)pair_for(places_of(labels, function)->by_label, label)->value;
}

// ---- Instructions

// A caller's results may hold the place of a callee's instruction. So whatever changes how that place is
// stored must change the callee's summary.
static uint64_t hash_stored_place(Labels *labels, Location where) {
    Stretch stretch =
        where.line ? directory_stretch(labels->directory, where.path, where.line) : (Stretch){0};
    uint64_t label = stretch.function ? label_of_place(labels, stretch.function, where) : 0;
    if (!label)
        label = hash_place(where.line - stretch.first_line, where.column, where.end_line - where.line,
                           where.end_column);
    return mix(label, stretch.function ? key_of(labels, stretch.function) : g_str_hash(where.path));
}

static const Steps *steps_of(Labels *labels, const Function *function) {
    Steps *known = labels->steps[function->index];
    if (known) return known;
    const IrFunction *ir = function->ir;
    const uint64_t *plain = places_of(labels, function)->plain;
    Steps *steps = g_new(Steps, 1);
    *steps = (Steps){g_new(uint64_t, ir->instruction_count + 1), map_new(ir->instruction_count)};
    for (IrId i = 0; i < ir->instruction_count; i++) {
        Location where = ir_location(function->unit->ir, ir->instructions[i].span);
        uint64_t label = steps->labels[i] = mix(plain[i], hash_stored_place(labels, where));
        *pair_for(steps->by_label, label) = (Pair){label, (uintptr_t)&ir->instructions[i]};
    }
    if (atomic_compare_exchange_strong(&labels->steps[function->index], &known, steps)) return steps;
    free_steps(steps);
    return known;
}

uint64_t label_of_instruction(Labels *labels, const Function *function, IrId index) {
    return steps_of(labels, function)->labels[index];
}

const IrInstruction *label_find_instruction(Labels *labels, const Function *function, uint64_t label) {
    return (const IrInstruction *)(uintptr_t)pair_for(steps_of(labels, function)->by_label, label)->value;
}
