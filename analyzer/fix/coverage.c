// A span counts only for the branch of `#if` that it starts in, since a statement may go on through another.
#include "fix/coverage.h"

Body body_of(CodeFiles *files, const Function *function) {
    Location name = ir_location(function->unit->ir, function->ir->span);
    const Code *code = name.line ? code_files_get(files, name.path) : NULL;
    if (!code) return (Body){0};
    Body body = {function, code, code_token_from(code, name),
                 code_token_from(code, ir_location(function->unit->ir, function->ir->end))};
    while (body.first < body.last && !token_among(code, body.first, "{")) body.first++;
    return body;
}

static bool span_reaches(const Body *body, IrSpan span, Extent extent) {
    const Code *code = body->code;
    Location where = ir_location(body->function->unit->ir, span);
    if (!span.line || code_offset(code, span.line, span.column) > token_start(code, extent.last) ||
        code_offset(code, span.end_line, span.end_column) <= token_start(code, extent.first) ||
        !g_str_equal(where.path, code->path))
        return false;
    size_t token = code_token_from(code, where);
    return code->tokens[token].condition == code->tokens[extent.mention].condition &&
           (!extent.is_exact || token == extent.first);
}

bool body_covers(const Body *body, Extent extent) {
    if (!body->function) return false;
    const IrFunction *ir = body->function->ir;
    EACH_INSTRUCTION(at, body->function) {
        if (at->kind != IR_END_LIFE && span_reaches(body, at->span, extent)) return true;
    }
    for (IrId i = 0; i < ir->block_count; i++)
        if (span_reaches(body, ir->blocks[i].span, extent)) return true;
    return false;
}

// A store of a call's result has only the call's span, so the rest of the statement counts.
bool body_compiles(const Body *body, size_t token) {
    Statement statement;
    bool has_end =
        statement_at(body->code, token, &statement) && statement.last != NO_TOKEN && statement.last > token;
    return body_covers(body, (Extent){token, token, has_end ? statement.last : token, false});
}
