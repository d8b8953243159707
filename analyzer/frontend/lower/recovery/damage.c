// Finds the code that the parser dropped. It drops whole statements without a trace, sometimes without an
// error, so in a suspect function the lowering moves a mark through the text as it goes. Whatever the mark
// has to skip, other than punctuation and keywords, was dropped.
#include "frontend/lower/recovery/damage.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/control.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/recovery/reread.h"
#include "frontend/lower/tree/macros.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

void begin_damage_check(Body *b, CXCursor definition) {
    Damage *damage = &b->damage;
    Range range = cursor_outer_range(b->unit, definition);
    damage->source = range.source;
    damage->begin = damage->covered = damage->macro_done = range.begin;
    damage->end = range.end;
    damage->is_suspect = range.source && (b->unit->has_invalid_declarations ||
                                          first_error(range.source, range.begin, range.end));
}

void report_damage(Body *b, const char *subject, IrSpan name) {
    const Damage *damage = &b->damage;
    if (!damage->is_damaged) return;
    const SourceError *error = first_error(damage->source, damage->begin, damage->end);
    IrSpan where = damage->first_loss.span.line ? damage->first_loss.span : name;
    if (damage->is_too_deep)
        add_gap(b->unit, GAP_BUDGET, where, subject,
                arena_printf(b->arena, "code nested more than %d deep", MAX_NESTING));
    else if (error)
        add_gap(b->unit, GAP_LOST_CODE, text_range(damage->source, error->offset, error->offset + 1).span,
                subject, error->message);
    else
        add_gap(b->unit, GAP_LOST_CODE, where, subject,
                damage->is_suspect ? "it uses a declaration that did not parse"
                                   : "it uses a construct that is not followed");
}

static Reader own_text(Body *b, uint32_t begin, uint32_t end) {
    return source_reader(b->unit, b->damage.source, begin, end);
}

// Moves past one statement of the text.
static void skip_statement(Reader *reader) {
    for (Token token = reader_next(reader); token.kind != WORD_END; token = reader_next(reader)) {
        if (token_opens(token)) reader_skip_group(reader);
        if (token_is(token, "}")) {
            reader->at = token.begin;
            return;
        }
        bool ends =
            token_is(token, ";") || (token_is(token, "{") && !token_is_any(reader_peek(reader), "; ,"));
        if (ends && !token_is(reader_peek(reader), "else")) return;
    }
}

// A jump that was dropped still has to jump, or the code after it would run on a path that has left.
static void keep_jump(Body *b, Range range) {
    Reader reader = own_text(b, range.begin, range.end);
    Token first = reader_next(&reader);
    if (token_is(first, "return")) {
        if (b->result_type->kind != TYPE_VOID)
            emit_assign(b, make_address(b, IR_VARIABLE, IR_RESULT),
                        make_opaque(b, type_shape(b->result_type)), range.span);
        emit_return(b, NULL, range.span);
    } else if (token_is_any(first, "throw exit abort")) {
        end_with(b, IR_HALT, range.span);
    }
    for (Token token = first; token.kind != WORD_END; token = reader_next(&reader)) {
        if (!token_is(token, "goto")) continue;
        IrId next = begin_if(b, make_opaque(b, IR_INTEGER), range.span);
        Name label = token_name(reader_next(&reader));
        jump_to_label(b, label.text, range.span);
        enter_block(b, next);
    }
}

// A macro that stands for nothing leaves no node either.
static bool is_empty_macro(Body *b, Token name) {
    const Macro *macro = find_macro(b->unit, name);
    while (macro && reader_peek(&macro->body).kind != WORD_END) macro = macro->other;
    return macro != NULL;
}

static void lose_statement(Body *b, Reader *reader) {
    uint32_t begin = reader_peek(reader).begin;
    skip_statement(reader);
    Range range = text_range(b->damage.source, begin, reader->at);
    if (reread_statement(b, range)) return;
    lose_text(b, range);
    keep_jump(b, range);
}

static void check_token(Body *b, Reader *reader, Token token) {
    Reader after = *reader;
    reader_next(&after);
    if (token_is(token, "case")) {
        reader_skip_past(reader, ":");
        Range label = text_range(b->damage.source, token.begin, reader->at);
        add_case(b, IR_NONE, IR_NONE, label.span);
        note_damage(b, label);
    } else if (token_is_any(token, "_Pragma __attribute__ static_assert _Static_assert") ||
               is_empty_macro(b, token)) {
        reader->at = MIN(reader->end, macro_use_end(b->unit, b->damage.source, token.begin));
    } else if (token_is_any(token, "if for while switch do else try catch")) {
        // Only a statement that is whole here was dropped; otherwise this is the keyword of one that was
        // kept.
        Reader ahead = *reader;
        skip_statement(&ahead);
        char last = last_character((Range){b->damage.source, token.begin, ahead.at, NO_SPAN});
        Reader header = after;
        bool is_open = reader_accept(&header, "(") && !reader_skip_past(&header, "") &&
                       !token_is(reader_peek(&header), ")");
        if ((last == ';' || last == '}') && !is_open)
            lose_statement(b, reader);
        else
            reader->at = is_open ? reader->end : after.at;
    } else if (token_is_any(token, "; , : ) } ] { constexpr")) {
        *reader = after;
    } else {
        lose_statement(b, reader);
    }
}

static void check_text_until(Body *b, uint32_t offset) {
    Damage *damage = &b->damage;
    if (offset <= damage->covered) return;
    Reader reader = own_text(b, damage->covered, offset);
    damage->covered = offset;
    for (Token token = reader_peek(&reader); token.kind != WORD_END; token = reader_peek(&reader))
        check_token(b, &reader, token);
}

// The nodes of a macro's body all lie at its use, so which of its statements were dropped cannot be told.
static void check_macro_use(Body *b, uint32_t offset) {
    Damage *damage = &b->damage;
    if (offset < damage->macro_done) return;
    Reader reader = own_text(b, offset, UINT32_MAX);
    Token name = reader_next(&reader);
    if (!find_macro(b->unit, name)) return;
    Range use = text_range(damage->source, offset, macro_use_end(b->unit, damage->source, offset));
    damage->macro_done = use.end;
    damage->covered = MAX(damage->covered, use.end);
    if (first_error(damage->source, offset, offset + 1) && text_has_any(b, use, "; {")) lose_text(b, use);
}

static bool is_checked(const Body *b, Range range) {
    return range.source == b->damage.source && range.begin >= b->damage.begin && range.begin <= b->damage.end;
}

void check_text_before(Body *b, const Node *node) {
    if (!b->damage.is_suspect) return;
    Range start = cursor_outer_start(b->unit, node->cursor);
    if (!is_checked(b, start)) return;
    check_text_until(b, start.begin);
    check_macro_use(b, start.begin);
}

void check_text_inside(Body *b, const Node *node) {
    if (!b->damage.is_suspect) return;
    Range range = cursor_outer_range(b->unit, node->cursor);
    if (is_checked(b, range)) check_text_until(b, range.end);
}

void cover_node(Body *b, const Node *node) {
    if (!b->damage.is_suspect) return;
    Range range = cursor_outer_range(b->unit, node->cursor);
    if (is_checked(b, range)) b->damage.covered = MAX(b->damage.covered, range.end);
}

void cover_start(Body *b, const Node *node) {
    if (!b->damage.is_suspect) return;
    Range start = cursor_outer_start(b->unit, node->cursor);
    if (!is_checked(b, start)) return;
    Reader reader = own_text(b, start.begin, UINT32_MAX);
    Token first = reader_next(&reader);
    uint32_t end = first.kind == WORD_NAME ? macro_use_end(b->unit, start.source, start.begin) : first.end;
    b->damage.covered = MAX(b->damage.covered, end);
}

void check_empty_statement(Body *b, const Node *node) {
    if (!b->damage.is_suspect) return;
    Range start = cursor_outer_start(b->unit, node->cursor);
    if (!is_checked(b, start) || start.begin < b->damage.covered) return;
    Reader reader = own_text(b, start.begin, b->damage.end);
    while (reader_accept(&reader, ":")) continue;
    // An `else` that follows belongs to the statement that was kept.
    Reader simple = reader;
    if (token_is_any(reader_peek(&reader), "if for while switch do {") || !reader_skip_past(&simple, ";"))
        skip_statement(&reader);
    else
        reader = simple;
    check_text_until(b, reader.at);
}

bool check_initializer(Body *b, const Node *declaration, const Want *want) {
    if (!b->damage.is_suspect) return false;
    Range name = cursor_token_range(b->unit, declaration->cursor);
    Reader reader = source_reader(b->unit, name.source, name.end, UINT32_MAX);
    while (reader_accept(&reader, "[")) reader_skip_group(&reader);
    bool is_assigned = reader_accept(&reader, "=");
    if (!is_assigned && !token_is_any(reader_peek(&reader), "( {")) return false;
    uint32_t begin = reader_peek(&reader).begin;
    for (Token token = reader_peek(&reader);
         token.kind != WORD_END && !token_closes(token) && !token_is_any(token, "; ,");
         token = reader_peek(&reader)) {
        reader.at = token.end;
        if (token_opens(token)) reader_skip_group(&reader);
    }
    Range value = text_range(name.source, begin, reader.at);
    Operand result;
    if (!is_assigned || !reread_expression(b, value, want, &result)) {
        lose_text(b, value);
        result = opaque_operand(b, want->type);
    }
    store(b, result, want);
    if (is_checked(b, value)) b->damage.covered = MAX(b->damage.covered, value.end);
    return true;
}
