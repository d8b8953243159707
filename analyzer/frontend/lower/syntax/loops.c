// Lowers loops. The test of each stands once, in its header.
#include "frontend/lower/syntax/loops.h"

#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/iterators.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/control.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/declarations.h"
#include "frontend/lower/syntax/statements.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

enum { INITIALIZER, CONDITION, STEP, PART_COUNT };
enum { MAX_UNROLLED_ITEMS = 64, MAX_UNROLLED_STEPS = 20000 };

static void lower_loop_body(Body *b, Node *body, JumpTarget on_break, JumpTarget on_continue) {
    JumpTarget outer_break = b->on_break, outer_continue = b->on_continue;
    b->on_break = on_break;
    b->on_continue = on_continue;
    lower_substatement(b, body);
    b->on_break = outer_break;
    b->on_continue = outer_continue;
}

typedef struct {
    Node *parts[PART_COUNT];
    Node *variable; // that the condition declares
    Node *body;
    Range lost[PART_COUNT]; // the text of a part that the parser dropped
} Loop;

static void lower_loop_test(Body *b, const Loop *loop, JumpTarget exit) {
    if (loop->variable) lower_statement(b, loop->variable);
    IrId body = new_block(b), done = new_block(b);
    if (loop->parts[CONDITION]) {
        lower_test(b, loop->parts[CONDITION], body, done);
    } else if (loop->lost[CONDITION].source) {
        lose_text(b, loop->lost[CONDITION]);
        end_with_branch(b, make_opaque(b, IR_INTEGER), body, done, loop->lost[CONDITION].span);
    } else {
        end_with_goto(b, body, NO_SPAN);
    }
    enter_block(b, done);
    jump_to(b, exit, loop->variable ? closing_brace(b, loop->body) : NO_SPAN);
    enter_block(b, body);
}

static void lower_loop(Body *b, const Loop *loop) {
    IrId header = new_block(b), step = new_block(b);
    JumpTarget exit = {new_block(b), b->scope};
    enter_block(b, header);
    lower_loop_test(b, loop, exit);
    if (loop->parts[STEP]) cover_node(b, loop->parts[STEP]);
    lower_loop_body(b, loop->body, exit, (JumpTarget){step, b->scope});
    enter_block(b, step);
    if (loop->parts[STEP]) lower_statement(b, loop->parts[STEP]);
    if (loop->lost[STEP].source) lose_text(b, loop->lost[STEP]);
    if (b->scope != exit.scope) leave_scope(b, exit.scope, closing_brace(b, loop->body));
    end_with_goto(b, header, NO_SPAN);
    enter_block(b, exit.block);
}

void lower_while(Body *b, Node *node) {
    Loop loop = {.body = last_child(b, node), .variable = node->child_count > 2 ? node->children : NULL};
    loop.parts[CONDITION] = &node->children[node->child_count - 2];
    lower_loop(b, &loop);
}

void lower_do(Body *b, Node *node) {
    IrId body = new_block(b), test = new_block(b), exit = new_block(b);
    enter_block(b, body);
    lower_loop_body(b, &node->children[0], (JumpTarget){exit, b->scope}, (JumpTarget){test, b->scope});
    enter_block(b, test);
    lower_test(b, &node->children[1], body, exit);
    enter_block(b, exit);
}

// Reads `(a; b; c)`. Returns false for a range `for`.
static bool split_header(Reader *reader, Stretch *parts) {
    if (!reader_accept(reader, "(")) return false;
    for (int i = 0; i < PART_COUNT; i++) {
        parts[i].begin = reader_peek(reader).begin;
        if (reader_skip_past(reader, ";") != (i != STEP)) return false;
        parts[i].end = reader->at - (i != STEP);
    }
    return true;
}

typedef struct {
    Reader printed;
    GHashTable *parts;
} Matching;

static enum CXChildVisitResult match_loop(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Matching *matching = data;
    if (cursor.kind != CXCursor_ForStmt) return CXChildVisit_Recurse;
    for (Token token = reader_next(&matching->printed); token.kind != WORD_END;
         token = reader_next(&matching->printed)) {
        Reader header = matching->printed;
        Stretch parts[PART_COUNT];
        if (!token_is(token, "for") || !split_header(&header, parts)) continue;
        unsigned present = 0;
        for (int i = 0; i < PART_COUNT; i++) present |= (unsigned)(parts[i].end > parts[i].begin) << i;
        g_hash_table_insert(matching->parts, (void *)cursor_identity(cursor), GUINT_TO_POINTER(present));
        break;
    }
    return CXChildVisit_Recurse;
}

// Which parts a loop that comes from a macro has, as bits. Only the printed function shows it.
static unsigned printed_parts(Body *b, const Node *node) {
    if (!b->loop_parts) {
        g_autofree char *text = print_declaration(b->definition, true);
        Matching matching = {{.text = text, .end = (uint32_t)strlen(text)}, g_hash_table_new(NULL, NULL)};
        clang_visitChildren(b->definition, match_loop, &matching);
        b->loop_parts = matching.parts;
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(b->loop_parts, cursor_identity(node->cursor)));
}

static bool place_by_text(Body *b, const Node *node, Node **given, uint32_t count, Loop *loop) {
    Range start = cursor_token_range(b->unit, node->cursor);
    Reader reader = source_reader(b->unit, start.source, start.begin, UINT32_MAX);
    Stretch parts[PART_COUNT];
    if (!reader_accept(&reader, "for") || !split_header(&reader, parts)) return false;
    uint32_t next = 0;
    for (int i = 0; i < PART_COUNT; i++) {
        if (next < count && node_range(b, given[next]).begin < parts[i].end)
            loop->parts[i] = given[next++];
        else if (b->damage.is_suspect && parts[i].end > parts[i].begin)
            loop->lost[i] = text_range(start.source, parts[i].begin, parts[i].end);
    }
    return next == count;
}

// A part that is left out is simply not among the children.
static bool place_parts(Body *b, Node *node, Loop *loop) {
    Node *given[PART_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < node->child_count; i++) {
        if (node->children[i].cursor.kind == CXCursor_VarDecl)
            loop->variable = &node->children[i];
        else if (count < PART_COUNT)
            given[count++] = &node->children[i];
    }
    if (count < PART_COUNT && place_by_text(b, node, given, count, loop)) return true;
    unsigned present = (1U << count) - 1;
    if (count > 0 && count < PART_COUNT) present = printed_parts(b, node);
    if ((uint32_t)__builtin_popcount(present) != count) return false;
    for (uint32_t i = 0, next = 0; i < PART_COUNT; i++)
        loop->parts[i] = present >> i & 1 && next < count ? given[next++] : NULL;
    return true;
}

// The direction is not followed, since each element is visited either way.
static void lower_walk(Body *b, Node *node, Node *written) {
    Node *body = last_child(b, node);
    cover_node(b, body - 1);
    Operand vector = lower_expression(b, written, NULL);
    CountedLoop loop = begin_counted_loop(b, make_integer(b, 0), value_of(b, container_size(b, vector)),
                                          node_span(b, written));
    Local *outer = b->scope;
    IrId next = new_block(b);
    bind_iterator(b, node, container_element(b, vector, loop.index));
    lower_loop_body(b, body, (JumpTarget){loop.exit, outer}, (JumpTarget){next, outer});
    leave_scope(b, outer, closing_brace(b, body));
    enter_block(b, next);
    end_counted_loop(b, loop);
}

void lower_for(Body *b, Node *node) {
    Node *vector = walked_vector(b, node);
    if (vector) {
        lower_walk(b, node, vector);
        return;
    }
    Loop loop = {.body = last_child(b, node)};
    if (!place_parts(b, node, &loop)) {
        lose_node(b, node);
        return;
    }
    Local *outer = b->scope;
    if (loop.parts[INITIALIZER]) lower_statement(b, loop.parts[INITIALIZER]);
    if (loop.lost[INITIALIZER].source) lose_text(b, loop.lost[INITIALIZER]);
    lower_loop(b, &loop);
    if (b->scope != outer) leave_scope(b, outer, closing_brace(b, loop.body));
}

// One turn of a range `for`, whose children are the variable, the range and the body.
static void lower_turn(Body *b, Node *node, Operand item, IrId exit) {
    Local *outer = b->scope;
    IrId next = new_block(b);
    declare_with(b, node->children, item);
    lower_loop_body(b, &node->children[2], (JumpTarget){exit, outer}, (JumpTarget){next, outer});
    leave_scope(b, outer, closing_brace(b, &node->children[2]));
    enter_block(b, next);
}

// `for (p : {a, b})` means its body once for each.
static bool unroll(Body *b, Node *node) {
    Node *list = unwrap(b, &node->children[1]);
    if (list->cursor.kind != CXCursor_InitListExpr || child_count(b, list) > MAX_UNROLLED_ITEMS) return false;
    if (b->labels || b->instructions->len > MAX_UNROLLED_STEPS || b->damage.is_suspect) return false;
    if (type_shape(node_type(b, list)->inner) < IR_POINTER) return false;
    IrId exit = new_block(b);
    for (uint32_t i = 0; i < list->child_count; i++)
        lower_turn(b, node, lower_expression(b, &list->children[i], NULL), exit);
    enter_block(b, exit);
    return true;
}

static Operand as_array(Body *b, Operand range) {
    Record *record = range.type->record;
    if (!record || record->kind != RECORD_PLAIN || !is_in_system_header(record->cursor)) return range;
    load_members(b->unit, record); // a std::array, whose one field is the array
    return record->field_count == 1 && range.is_place ? member_of(b, range.id, record->fields[0]) : range;
}

static void lower_container_range(Body *b, Node *node, Operand container, IrSpan span) {
    IrId index;
    CountedLoop loop = begin_walk(b, container, make_integer(b, 0), span, &index);
    lower_turn(b, node, container_element(b, container, index), loop.exit);
    end_counted_loop(b, loop);
}

static void lower_counted_range(Body *b, Node *node) {
    Node *written = &node->children[1];
    if (unwrap(b, written)->cursor.kind == CXCursor_InitListExpr) written = unwrap(b, written);
    Operand range = as_array(b, lower_expression(b, written, NULL));
    IrSpan span = node_span(b, written);
    if (range.is_place && (is_of_kind(range.type, RECORD_VECTOR) || is_of_kind(range.type, RECORD_MAP))) {
        lower_container_range(b, node, range, span);
        return;
    }
    bool is_array = range.is_place && range.type->kind == TYPE_ARRAY && range.type->length >= 0;
    IrId limit = is_array ? make_integer(b, range.type->length) : make_opaque(b, IR_INTEGER);
    if (!is_array) lose_operand(b, range, span);
    CountedLoop loop = begin_counted_loop(b, make_integer(b, 0), limit, span);
    Operand item = place_operand(make_opaque(b, IR_POINTER), referred_type(node_type(b, node->children)));
    if (is_array)
        item = place_operand(make_element(b, value_of(b, range), loop.index, range.type->inner),
                             range.type->inner);
    lower_turn(b, node, item, loop.exit);
    end_counted_loop(b, loop);
}

void lower_range_for(Body *b, Node *node) {
    Local *outer = b->scope;
    cover_node(b, &node->children[1]);
    if (!unroll(b, node)) lower_counted_range(b, node);
    leave_scope(b, outer, closing_brace(b, &node->children[2]));
}
