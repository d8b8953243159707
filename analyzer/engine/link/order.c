// Sorts by name. Functions of one name, such as static ones and overloads, go by their keys and their code.
#include "engine/link/order.h"

#include "base/digest.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Unit *unit;
    const IrFunction *ir;
    const char *name, *key;
    uint64_t code; // 0 until it is needed
} Entry;

static uint64_t hash_code(const Entry *entry) {
    const IrUnit *unit = entry->unit->ir;
    Digest digest = {entry->ir->block_count, entry->ir->instruction_count};
    for (const IrExpr *expr = entry->ir->exprs; expr < entry->ir->exprs + entry->ir->expr_count; expr++) {
        digest.low = (digest.low * 31) + expr->kind + (expr->kind == IR_LITERAL ? 0 : (uint64_t)expr->value);
        if (expr->kind == IR_GLOBAL || expr->kind == IR_FUNCTION)
            digest_add_text(&digest, unit->symbols[expr->left].name);
        if (expr->kind == IR_FIELD) digest_add_text(&digest, unit->fields[expr->right].name);
    }
    return digest.low | 1;
}

static int compare_names(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->key, b->key);
}

// Functions that are alike in all else are copies of each other.
static int compare_code(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->code != b->code) return a->code < b->code ? -1 : 1;
    int order = strcmp(a->unit->ir->files[0], b->unit->ir->files[0]);
    return order ? order : (a->ir > b->ir) - (a->ir < b->ir);
}

static void sort(Entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, compare_names);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && compare_names(&entries[first], &entries[end]) == 0;) end++;
        if (end == first + 1) continue;
        for (size_t i = first; i < end; i++) entries[i].code = hash_code(&entries[i]);
        qsort(entries + first, end - first, sizeof *entries, compare_code);
    }
}

// The key of a static function may name its file.
static Entry entry_for(const Unit *unit, const IrFunction *ir) {
    const IrSymbol *symbol = ir->symbol == IR_NONE ? NULL : &unit->ir->symbols[ir->symbol];
    return (Entry){unit, ir, symbol ? symbol->name : "", symbol && !symbol->is_internal ? symbol->key : "",
                   0};
}

void program_order_functions(Program *program) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    for (const Unit *unit = program->units; unit < program->units + program->unit_count; unit++) {
        for (IrId i = 0; i < unit->ir->function_count; i++) {
            Entry entry = entry_for(unit, &unit->ir->functions[i]);
            g_array_append_val(entries, entry);
        }
    }
    if (entries->len) sort((Entry *)entries->data, entries->len);
    program->function_count = entries->len;
    program->functions = ARENA_ARRAY(program->arena, Function, entries->len);
    for (uint32_t i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        program->functions[i] = (Function){.ir = entry->ir,
                                           .unit = entry->unit,
                                           .name = entry->name,
                                           .index = i,
                                           .is_main = strcmp(entry->name, "main") == 0};
        entry->unit->functions[entry->ir - entry->unit->ir->functions] = &program->functions[i];
    }
}
