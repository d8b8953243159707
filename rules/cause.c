// Finds the mistake that several findings may share: a condition that keeps a destructor from its releases,
// an exit that loses several buffers, or a macro that leaks wherever it is used.
#include "rules/rule.h"

#include "frontend/tokens.h"

// ---- A release that is not always reached

static bool tests_field(const Function *function, IrId id, const char *name) {
    const IrExpr *expr = &function->ir->exprs[id];
    if (expr->kind == IR_FIELD) return g_strcmp0(function->unit->ir->fields[expr->right].name, name) == 0;
    if (expr->kind == IR_BINARY)
        return tests_field(function, expr->left, name) || tests_field(function, expr->right, name);
    return expr->kind == IR_LOAD && tests_field(function, expr->left, name);
}

static bool halts(const IrFunction *ir, IrId block) {
    for (uint32_t steps = 0; steps < ir->block_count && ir->blocks[block].exit == IR_GOTO; steps++)
        block = ir->blocks[block].then;
    return ir->blocks[block].exit == IR_HALT;
}

// An edge of the control-flow graph, in the list of those that enter one block.
typedef struct Edge {
    IrId from;
    const struct Edge *next;
} Edge;

// The blocks from which `last` can be reached, nearest first. Each is also marked in `leads_there`.
static GArray *blocks_before(const IrFunction *ir, IrId last, bool *leads_there) {
    g_autofree Edge *edges = g_new(Edge, 2 * (size_t)ir->block_count);
    g_autofree const Edge **entering = g_new0(const Edge *, ir->block_count);
    for (IrId from = 0, count = 0; from < ir->block_count; from++) {
        const IrBlock *block = &ir->blocks[from];
        const IrId targets[] = {block->then, block->otherwise};
        for (int i = 0; i < (block->exit == IR_BRANCH ? 2 : block->exit == IR_GOTO); i++) {
            edges[count] = (Edge){from, entering[targets[i]]};
            entering[targets[i]] = &edges[count++];
        }
    }
    GArray *blocks = g_array_append_val(g_array_new(false, false, sizeof(IrId)), last);
    leads_there[last] = true;
    for (guint i = 0; i < blocks->len; i++) {
        for (const Edge *edge = entering[g_array_index(blocks, IrId, i)]; edge; edge = edge->next) {
            if (!leads_there[edge->from]) g_array_append_vals(blocks, &edge->from, 1);
            leads_there[edge->from] = true;
        }
    }
    return blocks;
}

static IrId block_of(const Step *step) {
    const IrFunction *ir = step->function->ir;
    IrId index = (IrId)(step->instruction - ir->instructions);
    for (IrId block = 0; block < ir->block_count; block++)
        if (index - ir->blocks[block].first_instruction < ir->blocks[block].instruction_count) return block;
    return IR_NONE;
}

// The nearest branch that can turn away from a release, less checks that abort and tests of the field itself.
// If there is none, the release's own place.
static Location deciding_place(const Step *release, const char *field) {
    const IrFunction *ir = release->function->ir;
    IrId last = block_of(release);
    if (last == IR_NONE) return step_location(release);
    g_autofree bool *leads_there = g_new0(bool, ir->block_count);
    g_autoptr(GArray) blocks = blocks_before(ir, last, leads_there);
    for (guint i = 1; i < blocks->len; i++) {
        const IrBlock *block = &ir->blocks[g_array_index(blocks, IrId, i)];
        if (block->exit != IR_BRANCH) continue;
        IrId away = leads_there[block->then] ? block->otherwise : block->then;
        if (!leads_there[away] && !halts(ir, away) &&
            !tests_field(release->function, block->condition, field))
            return ir_location(release->function->unit->ir, block->span);
    }
    return step_location(release);
}

static const char *place_key(FindingWriter *writer, Location where) {
    return SAY(writer, "%s:%u:%u", where.path, where.line, where.column);
}

static SharedCause missed_release(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *destructor = incident->destructor.name;
    return (SharedCause){
        .key = SAY(writer, "%s %s", destructor,
                   place_key(writer, deciding_place(incident->released, incident->field))),
        .where = step_location(incident->released),
        .headline = SAY(writer, "`%s` does not always release # buffers", destructor),
        .help =
            "make sure that this release, and any other under the same condition, is reached for them too"};
}

// ---- A macro

static bool is_same_place(Location a, Location b) {
    return g_strcmp0(a.path, b.path) == 0 && a.line == b.line && a.column == b.column &&
           a.end_line == b.end_line && a.end_column == b.end_column;
}

// All that a macro expands to has the place of its use. Returns its name if the whole loss lies in one.
static Word enclosing_macro(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    Location where = writer->finding.where;
    bool is_inside = incident->exit_count > 0;
    for (uint32_t i = 0; i < incident->exit_count; i++) is_inside &= is_same_place(where, incident->exits[i]);
    SourceLine line;
    if (!is_inside || !sources_line(writer->sources, where.path, where.line, &line)) return (Word){0};
    size_t start = source_line_offset(line, where.column);
    Lexer lexer = lexer_start(line.text + start, line.length - start);
    return lexer_next(&lexer);
}

// The last definition up to a line; line 0 if there is none.
static Location definition_in(Sources *sources, const char *path, uint32_t last, Word macro) {
    Location found = {0};
    SourceLine line;
    for (uint32_t n = 1; n <= last && sources_line(sources, path, n, &line); n++) {
        Lexer lexer = lexer_start(line.text, line.length);
        if (!word_is(lexer_next(&lexer), "#") || !word_is(lexer_next(&lexer), "define")) continue;
        Word name = lexer_next(&lexer);
        uint32_t column = (uint32_t)(name.start - line.text + line.skipped) + 1;
        if (words_equal(name, macro)) found = (Location){path, n, column, n, column + (uint32_t)name.length};
    }
    return found;
}

static SharedCause leaky_macro(FindingWriter *writer, Word macro) {
    Location where = writer->finding.where;
    Location definition = definition_in(writer->sources, where.path, where.line, macro);
    const IrUnit *unit = writer->incident->function->unit->ir;
    for (uint32_t i = 0; !definition.line && i < unit->inclusion_count; i++)
        definition = definition_in(writer->sources, unit->inclusions[i].path, UINT32_MAX, macro);
    if (!definition.line) return (SharedCause){0};
    return (SharedCause){
        .key = place_key(writer, definition),
        .where = definition,
        .headline =
            SAY(writer, "the macro `%.*s` loses # buffers where it is used", (int)macro.length, macro.start),
        .help =
            "the loss is in the macro's own code, so mend it there; `--format json` has advice for each use"};
}

// ---- An exit

static SharedCause early_exit(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Decision *last = &incident->decisions[incident->decision_count - 1];
    g_autoptr(GString) key = g_string_new(place_key(writer, last->where));
    for (uint32_t i = 0; i < incident->exit_count; i++)
        g_string_append_printf(key, " %s", place_key(writer, incident->exits[i]));
    return (SharedCause){.key = SAY(writer, "%s %d", key->str, last->is_taken),
                         .where = incident->exits[0],
                         .headline = SAY(writer, "# buffers are lost on the same paths through `%s`",
                                         writer->finding.function)};
}

void tell_cause(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->kind == INCIDENT_OMITTED && incident->released && !incident->accumulated)
        writer->finding.cause = missed_release(writer);
    if (incident->kind != INCIDENT_LOST) return;
    Word macro = enclosing_macro(writer);
    if (macro.kind == WORD_NAME)
        writer->finding.cause = leaky_macro(writer, macro);
    else if (incident->is_kept_elsewhere && incident->exit_count && incident->decision_count)
        writer->finding.cause = early_exit(writer);
}
