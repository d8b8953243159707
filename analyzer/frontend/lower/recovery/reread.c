// Lowers simple code straight from its text. One undeclared name makes clang drop a whole statement, though
// the rest of it is plain: `cudaMemcpy(to, m->weights, size, UNKNOWN)`. This reads calls, assignments, paths
// and operators; anything else, a macro included, makes it give up, and the caller loses the text instead.
#include "frontend/lower/recovery/reread.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/exposure.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/macros.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_ARGUMENTS = 64 };

typedef struct {
    Body *body;
    Source *source;
    Reader text;
    const Want *want; // of a call that is the whole text
    uint32_t begin;
    int depth;
    bool has_failed;
    IrId gate, start; // the code is built apart from `start` on, and `gate` leads there only if all goes well
    Local *scope;
} Reading;

static Operand read_expression(Reading *r);
static Operand read_unary(Reading *r);

static Operand fail(Reading *r) {
    r->has_failed = true;
    r->text.at = r->text.end;
    return opaque_operand(r->body, r->body->unit->unknown_type);
}

static void expect(Reading *r, const char *text) {
    if (!reader_accept(&r->text, text)) fail(r);
}

static uint32_t next_offset(const Reading *r) { return reader_peek(&r->text).begin; }

static Range range_from(const Reading *r, uint32_t begin) { return text_range(r->source, begin, r->text.at); }

static Operand read_number(Reading *r, Token token) {
    Name digits = token_name(token);
    char *rest = NULL;
    uint64_t value = strtoull(digits.text, &rest, 0);
    if (rest[strspn(rest, "uUlL")] == '\0') return integer_operand(r->body, (int64_t)value);
    return opaque_operand(r->body, new_type(r->body->unit, TYPE_REAL));
}

static Operand unknown_value(Reading *r, Token name) {
    note_damage(r->body, text_range(r->source, name.begin, name.end));
    return opaque_operand(r->body, r->body->unit->unknown_type);
}

static uint32_t read_arguments(Reading *r, const Call *call, IrArgument *arguments) {
    uint32_t count = 0;
    for (bool is_done = reader_accept(&r->text, ")"); !is_done && !r->has_failed; count++) {
        uint32_t begin = next_offset(r);
        Operand value = count < MAX_ARGUMENTS ? read_expression(r) : fail(r);
        if (r->has_failed) break;
        arguments[count] = pass_operand(r->body, call, count, value, range_from(r, begin).span);
        is_done = reader_accept(&r->text, ")");
        if (!is_done) expect(r, ",");
    }
    return count;
}

// Reads on from just after the bracket that opens the arguments.
static Operand read_call(Reading *r, Call *call, uint32_t begin) {
    IrArgument *arguments = ARENA_ARRAY(r->body->arena, IrArgument, MAX_ARGUMENTS);
    uint32_t count = read_arguments(r, call, arguments);
    if (r->has_failed) return fail(r);
    call->range = range_from(r, begin);
    bool is_whole = begin == r->begin && reader_peek(&r->text).kind == WORD_END;
    return emit_call(r->body, call, arguments, count, is_whole ? r->want : NULL);
}

static Operand read_named_call(Reading *r, Token token, CXCursor declaration) {
    Body *b = r->body;
    Name name = token_name(token);
    bool is_declared = declaration.kind == CXCursor_FunctionDecl;
    Function *function =
        is_declared ? function_of(b->unit, declaration) : named_function(b->unit, name.text, false);
    bool is_launch = reader_accept(&r->text, "<<<");
    if (is_launch && !reader_skip_past(&r->text, ">>>")) return fail(r);
    // In C++ the name may have overloads, or be a type's or a method's.
    bool is_certain = is_declared || !is_present(declaration);
    if (!is_launch && (!is_certain || is_own_method(b, name.text) || is_deferring_name(name.text)))
        return fail(r);
    expect(r, "(");
    Call call = call_of(b, function, (Range){0});
    call.is_launch = is_launch;
    return read_call(r, &call, token.begin);
}

// A macro that stands for one number is that number.
static Operand read_macro(Reading *r, const Macro *macro) {
    Reader body = macro->body;
    Token number = reader_next(&body);
    bool is_number = number.kind == WORD_NUMBER && reader_next(&body).kind == WORD_END;
    return is_number && !macro->takes_arguments && !macro->other ? read_number(r, number) : fail(r);
}

static Operand read_name(Reading *r, Token token) {
    Body *b = r->body;
    const Macro *macro = find_macro(b->unit, token);
    if (macro) return read_macro(r, macro);
    if (token_is_any(token, "NULL nullptr"))
        return value_operand(b, make_constant(b, 0, IR_POINTER), pointer_to(b->unit, b->unit->unknown_type));
    if (token_is_any(token, "false true")) return integer_operand(b, token_is(token, "true"));
    if (token_is(token, "this"))
        return value_operand(b, this_object(b).id, pointer_to(b->unit, this_object(b).type));
    if (token_is_any(token, "if else for while do switch case return goto break continue throw new delete "
                            "asm __asm__ typeof"))
        return fail(r);
    Name name = token_name(token);
    Operand variable = find_variable(b, name.text);
    if (variable.id != IR_NONE) return variable;
    CXCursor declaration = find_declaration(b->unit, name.text);
    if (token_is_any(reader_peek(&r->text), "( <<<")) return read_named_call(r, token, declaration);
    if (declaration.kind == CXCursor_EnumConstantDecl || declaration.kind == CXCursor_FunctionDecl)
        return declaration_operand(b, declaration);
    return is_present(declaration) ? fail(r) : unknown_value(r, token);
}

static Operand read_primary(Reading *r) {
    Token token = reader_next(&r->text);
    if (token.kind == WORD_NAME) return read_name(r, token);
    if (token.kind == WORD_NUMBER) return read_number(r, token);
    if (token.kind == WORD_LITERAL) {
        while (reader_peek(&r->text).kind == WORD_LITERAL) reader_next(&r->text);
        if (token.text[0] == '\'') return opaque_operand(r->body, r->body->unit->integer_type);
        return value_operand(r->body, make_literal(r->body, token.begin, IR_POINTER),
                             pointer_to(r->body->unit, r->body->unit->unknown_type));
    }
    if (!token_is(token, "(")) return fail(r);
    Operand inner = read_expression(r);
    expect(r, ")");
    return inner;
}

static Operand read_field(Reading *r, Operand object) {
    Name name = token_name(reader_next(&r->text));
    Field *field = object.is_place && object.type->record
                       ? find_field(r->body->unit, object.type->record, name.text)
                       : NULL;
    return field ? member_of(r->body, object.id, field) : fail(r);
}

static Operand read_index(Reading *r, Operand array) {
    Operand sum = apply_operator(r->body, CXBinaryOperator_Add, array, read_expression(r));
    expect(r, "]");
    return sum.type->kind == TYPE_POINTER ? pointee_of(r->body, sum) : fail(r);
}

static Operand read_postfix(Reading *r) {
    uint32_t begin = next_offset(r);
    Operand operand = read_primary(r);
    for (int steps = 0; steps < MAX_DEPTH; steps++) {
        bool is_pointer = operand.type->kind == TYPE_POINTER || operand.type->kind == TYPE_ARRAY;
        if (reader_accept(&r->text, ".")) {
            operand = read_field(r, operand);
        } else if (is_pointer && reader_accept(&r->text, "->")) {
            operand = read_field(r, pointee_of(r->body, operand));
        } else if (reader_accept(&r->text, "[")) {
            operand = read_index(r, operand);
        } else if (is_pointer && reader_accept(&r->text, "(")) {
            Call call = call_of(r->body, NULL, (Range){0});
            call.callee = value_of(r->body, operand);
            operand = read_call(r, &call, begin);
        } else {
            return operand;
        }
    }
    return fail(r);
}

// Takes `(words *)` if it is a cast. With no star, the words could be a constant in brackets.
static bool accept_cast(Reading *r) {
    Reader ahead = r->text;
    if (!reader_accept(&ahead, "(") || reader_peek(&ahead).kind != WORD_NAME) return false;
    Name first = token_name(reader_peek(&ahead));
    if (find_variable(r->body, first.text).id != IR_NONE) return false;
    while (reader_peek(&ahead).kind == WORD_NAME) reader_next(&ahead);
    bool has_star = false;
    while (reader_accept(&ahead, "*")) has_star = true;
    if (!reader_accept(&ahead, ")")) return false;
    Token after = reader_peek(&ahead);
    if (!has_star && after.kind != WORD_NAME && after.kind != WORD_NUMBER && !token_is(after, "("))
        return false;
    r->text = ahead;
    return true;
}

static Operand read_prefixed(Reading *r) {
    Body *b = r->body;
    if (accept_cast(r)) {
        // What it points to is no longer known.
        Operand operand = read_unary(r);
        return value_operand(b, value_of(b, operand), b->unit->unknown_type);
    }
    Token mark = reader_peek(&r->text);
    if (!token_is_any(mark, "& * ! - sizeof")) return read_postfix(r);
    reader_next(&r->text);
    if (token_is(mark, "sizeof")) {
        expect(r, "(");
        reader_skip_group(&r->text);
        return opaque_operand(b, b->unit->integer_type);
    }
    Operand operand = read_unary(r);
    if (token_is(mark, "&"))
        return operand.is_place ? value_operand(b, operand.id, pointer_to(b->unit, operand.type)) : fail(r);
    if (token_is(mark, "*")) return operand.type->record ? fail(r) : pointee_of(b, operand);
    if (token_is(mark, "!")) return apply_operator(b, CXBinaryOperator_EQ, operand, integer_operand(b, 0));
    return apply_operator(b, CXBinaryOperator_Sub, integer_operand(b, 0), operand);
}

static Operand read_unary(Reading *r) {
    if (r->depth >= MAX_DEPTH) return fail(r);
    r->depth++;
    Operand operand = read_prefixed(r);
    r->depth--;
    return needs_special(r->body->unit, operand.type, SPECIAL_COPY) ? fail(r) : operand;
}

typedef struct {
    const char *text;
    int strength;
    enum CXBinaryOperatorKind kind;
} Infix;

static const Infix *next_infix(const Reading *r) {
    static const Infix INFIXES[] = {
        {"||", 1, CXBinaryOperator_LOr}, {"&&", 2, CXBinaryOperator_LAnd}, {"|", 3, CXBinaryOperator_Or},
        {"&", 4, CXBinaryOperator_And},  {"==", 5, CXBinaryOperator_EQ},   {"!=", 5, CXBinaryOperator_NE},
        {"<", 6, CXBinaryOperator_LT},   {"<=", 6, CXBinaryOperator_LE},   {">", 6, CXBinaryOperator_GT},
        {">=", 6, CXBinaryOperator_GE},  {"+", 7, CXBinaryOperator_Add},   {"-", 7, CXBinaryOperator_Sub},
        {"*", 8, CXBinaryOperator_Mul},  {"/", 8, CXBinaryOperator_Div},   {"%", 8, CXBinaryOperator_Rem},
    };
    Token token = reader_peek(&r->text);
    for (size_t i = 0; i < G_N_ELEMENTS(INFIXES); i++)
        if (token_is(token, INFIXES[i].text)) return &INFIXES[i];
    return NULL;
}

static Operand read_infixed(Reading *r, int weakest);

static Operand read_logical(Reading *r, const Infix *infix, Operand left, IrSpan left_span) {
    Body *b = r->body;
    bool needs_both = infix->kind == CXBinaryOperator_LAnd;
    Want answer = {new_temporary(b, b->unit->bool_type, NULL)->address, b->unit->bool_type, left_span};
    IrId second = new_block(b), join = new_block(b);
    store(b, integer_operand(b, !needs_both), &answer);
    end_with_branch(b, value_of(b, left), needs_both ? second : join, needs_both ? join : second, left_span);
    enter_block(b, second);
    Local *outer = b->scope;
    store(b, read_infixed(r, infix->strength + 1), &answer);
    leave_scope(b, outer, left_span);
    enter_block(b, join);
    return place_operand(answer.address, answer.type);
}

static Operand read_infixed(Reading *r, int weakest) {
    uint32_t begin = next_offset(r);
    Operand left = read_unary(r);
    for (int steps = 0; steps < MAX_DEPTH; steps++) {
        const Infix *infix = next_infix(r);
        if (!infix || infix->strength < weakest) return left;
        IrSpan left_span = range_from(r, begin).span;
        // `name<type>(x)` is no comparison.
        bool is_unknown = left.id == IR_NONE || expr_at(r->body, left.id)->kind == IR_OPAQUE ||
                          left.type->kind == TYPE_FUNCTION;
        if (r->body->unit->is_cxx && is_unknown && infix->kind == CXBinaryOperator_LT) break;
        reader_next(&r->text);
        if (infix->kind == CXBinaryOperator_LAnd || infix->kind == CXBinaryOperator_LOr)
            left = read_logical(r, infix, left, left_span);
        else
            left = apply_operator(r->body, infix->kind, left, read_infixed(r, infix->strength + 1));
    }
    return fail(r);
}

static void read_into(Reading *r, const Want *want) {
    r->begin = next_offset(r);
    r->want = want;
    store(r->body, read_expression(r), want);
    r->want = NULL;
}

static Operand read_expression(Reading *r) {
    uint32_t begin = next_offset(r);
    Operand target = read_infixed(r, 0);
    if (!reader_accept(&r->text, "=")) return target;
    if (!target.is_place || r->depth >= MAX_DEPTH) return fail(r);
    r->depth++;
    read_into(r, &(Want){target.id, target.type, text_range(r->source, begin, r->text.end).span});
    r->depth--;
    return target;
}

static Reading begin_reading(Body *b, Range range, const Want *want) {
    Reading r = {.body = b,
                 .source = range.source,
                 .text = source_reader(b->unit, range.source, range.begin, range.end),
                 .want = want,
                 .gate = new_block(b),
                 .start = new_block(b),
                 .scope = b->scope};
    r.begin = next_offset(&r);
    end_with_goto(b, r.gate, NO_SPAN);
    enter_block(b, r.start);
    return r;
}

static bool end_reading(Reading *r) {
    Body *b = r->body;
    IrId last = b->block;
    b->block = r->gate;
    if (r->has_failed || reader_peek(&r->text).kind != WORD_END) {
        forget_scope(b, r->scope);
        return false;
    }
    end_with_goto(b, r->start, NO_SPAN);
    b->block = last;
    return true;
}

bool reread_expression(Body *b, Range range, const Want *want, Operand *result) {
    if (!range.source) return false;
    Reading r = begin_reading(b, range, want);
    *result = read_expression(&r);
    return end_reading(&r);
}

bool reread_statement(Body *b, Range range) {
    if (last_character(range) != ';') return false;
    Reading r = begin_reading(b, (Range){range.source, range.begin, range.end - 1, range.span}, NULL);
    bool is_return = reader_accept(&r.text, "return");
    Want result = {make_address(b, IR_VARIABLE, IR_RESULT), b->result_type, range.span};
    read_into(&r, is_return && b->result_type->kind != TYPE_VOID ? &result : UNUSED);
    leave_scope(b, r.scope, range.span);
    if (is_return) emit_return(b, NULL, range.span);
    return end_reading(&r);
}
