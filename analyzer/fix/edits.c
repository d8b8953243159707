// Lays a release into a file, with the indentation, line ends and braces of the code round it.
#include "fix/remedy.h"

#include <string.h>

#define FALLBACK_INDENT "    "

typedef struct {
    Arena *arena;
    const Code *code;
    const Remedy *remedy;
    const char *call, *newline;
    GArray *edits;
} Editor;

static void replace(Editor *editor, size_t start, size_t end, const char *text) {
    Edit edit = {code_location(editor->code, start, end), text};
    g_array_append_val(editor->edits, edit);
}

// ---- The file's habits

static size_t line_start(const Code *code, size_t token) {
    size_t start = token_start(code, token);
    return start - (code_location(code, start, start).column - 1);
}

static size_t line_end(const Code *code, size_t offset) {
    return offset + strcspn(code->text + offset, "\r\n");
}

static const char *indent_of(const Editor *editor, size_t token) {
    const char *line = editor->code->text + line_start(editor->code, token);
    return arena_printf(editor->arena, "%.*s", (int)strspn(line, " \t"), line);
}

static bool begins_line(const Editor *editor, size_t token) {
    return line_start(editor->code, token) + strlen(indent_of(editor, token)) ==
           token_start(editor->code, token);
}

// Whether only blanks and a finished comment follow on the token's line.
static bool ends_line(const Code *code, size_t token) {
    size_t start = token_end(code, token), end = line_end(code, start);
    const char *rest = code->text + start;
    return token_start(code, token + 1) > end && code->text[end - 1] != '\\' &&
           (!memmem(rest, end - start, "/*", 2) || memmem(rest, end - start, "*/", 2));
}

static const char *newline_near(const Code *code, size_t token) {
    const char *end = code->text + line_end(code, token_start(code, token));
    if (!*end) end = code->text + line_end(code, 0);
    return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

// One level of indentation, as the nearest block that shows it has it.
static const char *indent_step(const Editor *editor, size_t block) {
    for (const Token *tokens = editor->code->tokens; block != NO_TOKEN; block = tokens[block].block) {
        if (tokens[block].partner == NO_TOKEN || !begins_line(editor, block + 1)) continue;
        const char *inner = indent_of(editor, block + 1), *outer = indent_of(editor, tokens[block].partner);
        if (g_str_has_prefix(inner, outer) && inner[strlen(outer)]) return inner + strlen(outer);
    }
    return FALLBACK_INDENT;
}

static bool puts_braces_on_own_line(const Code *code) {
    long balance = 0;
    for (size_t i = 1; i < code->token_count; i++)
        if (token_among(code, i, "{") && token_among(code, i - 1, ") else") &&
            code->tokens[i].block != NO_TOKEN)
            balance += code->tokens[i].word.starts_line ? 1 : -1;
    return balance > 0;
}

static const char *null_text(const Editor *editor) {
    if (editor->remedy->is_integer) return "0";
    return strstr(editor->code->text, "nullptr") ? "nullptr" : "NULL";
}

// ---- The new statements

size_t conditions_lacking(const Condition *wanted, const Condition *present) {
    size_t count = 0;
    for (; wanted; wanted = wanted->outer) count += !formula_implies(condition_builds(present), wanted->test);
    return count;
}

// What holds in every build that compiles the token.
static const Formula *known_at(const Editor *editor, size_t token) {
    return formula_and(editor->arena, token_builds(editor->code, token), editor->remedy->given);
}

static bool is_under_all_conditions(const Editor *editor, size_t token) {
    for (const Condition *const *wanted = editor->remedy->conditions; *wanted; wanted++)
        if (!formula_implies(known_at(editor, token), (*wanted)->test)) return false;
    return true;
}

static const char *statements(const Editor *editor, const char *separator) {
    const Remedy *remedy = editor->remedy;
    g_autofree char *direct = g_strconcat(remedy->api_release ? remedy->api_release : "", "(", NULL);
    bool takes_null = remedy->api_release && remedy->api_takes_null && strstr(editor->call, direct);
    g_autoptr(GString) text = g_string_new(NULL);
    if (remedy->may_be_null && !takes_null) g_string_append_printf(text, "if (%s) ", remedy->buffer);
    g_string_append_printf(text, "%s;", editor->call);
    if (remedy->clears)
        g_string_append_printf(text, "%s%s = %s;", separator, remedy->buffer, null_text(editor));
    return arena_strdup(editor->arena, text->str);
}

// Whole lines to put beside a token, under the `#if`s that the buffer was acquired under. NULL if one of
// those cannot be repeated.
static const char *whole_lines(const Editor *editor, size_t token, const char *indent) {
    const char *newline = editor->newline;
    const char *body = statements(editor, arena_printf(editor->arena, "%s%s", newline, indent));
    const char *text = arena_printf(editor->arena, "%s%s%s", indent, body, newline);
    const Formula *known = known_at(editor, token);
    for (const Condition *const *next = editor->remedy->conditions; *next; next++) {
        const Condition *wanted = *next;
        if (formula_implies(known, wanted->test)) continue;
        if (wanted->is_else) return NULL;
        known = formula_and(editor->arena, known, wanted->test);
        text = arena_printf(editor->arena, "%s%s%s#endif%s", wanted->directive, newline, text, newline);
    }
    return text;
}

static bool insert_lines(Editor *editor, size_t offset, size_t token, const char *indent) {
    const char *text = whole_lines(editor, token, indent);
    if (text) replace(editor, offset, offset, text);
    return text != NULL;
}

static bool insert_in_line(Editor *editor, size_t token, bool is_after) {
    if (!is_under_all_conditions(editor, token)) return false;
    size_t offset = is_after ? token_end(editor->code, token) : token_start(editor->code, token);
    replace(editor, offset, offset,
            arena_printf(editor->arena, is_after ? " %s" : "%s ", statements(editor, " ")));
    return true;
}

// ---- Each kind of spot

// Two fixes at one statement make the same edits for the braces, which count once.
static bool insert_with_braces(Editor *editor, Statement statement) {
    const Code *code = editor->code;
    size_t head = statement.body - 1, lead = token_among(code, head, ")") ? code->tokens[head].partner : head;
    if (statement.last == NO_TOKEN || lead == NO_TOKEN ||
        code->tokens[head].condition != code->tokens[statement.last].condition)
        return false;
    Arena *arena = editor->arena;
    const char *newline = editor->newline, *outer = indent_of(editor, lead);
    bool is_on_own_line = begins_line(editor, statement.body);
    const char *inner =
        is_on_own_line ? indent_of(editor, statement.body)
                       : arena_printf(arena, "%s%s", outer, indent_step(editor, code->tokens[head].block));
    const char *open = puts_braces_on_own_line(code) ? arena_printf(arena, "%s%s{", newline, outer) : " {";
    size_t start = is_on_own_line ? line_start(code, statement.body) : token_start(code, statement.body);
    size_t gap = token_end(code, head), blanks = is_on_own_line ? 0 : strspn(code->text + gap, " \t");
    if (!is_on_own_line && gap + blanks != start) return false;
    replace(editor, gap, gap + blanks,
            is_on_own_line ? open : arena_printf(arena, "%s%s%s", open, newline, inner));
    const char *lines = whole_lines(editor, statement.body, inner);
    if (!lines || (!is_on_own_line && *lines == '#')) return false;
    replace(editor, start, start,
            is_on_own_line ? lines : arena_printf(arena, "%s%s", lines + strlen(inner), inner));
    size_t end = token_end(code, statement.last);
    if (ends_line(code, statement.last)) end = line_end(code, end);
    replace(editor, end, end, arena_printf(arena, "%s%s}", newline, outer));
    return true;
}

static bool insert_before(Editor *editor, size_t token) {
    Statement statement;
    if (!statement_at(editor->code, token, &statement)) return false;
    for (size_t i = statement.body; i < token; i++)
        if (token_among(editor->code, i, "&& || ?")) return false;
    if (statement.is_governed) return insert_with_braces(editor, statement);
    if (!begins_line(editor, statement.body)) return insert_in_line(editor, statement.body, false);
    return insert_lines(editor, line_start(editor->code, statement.body), statement.body,
                        indent_of(editor, statement.body));
}

static bool insert_before_brace(Editor *editor, size_t close) {
    if (!token_among(editor->code, close, "}")) return false;
    if (!begins_line(editor, close)) return insert_in_line(editor, close, false);
    const char *indent = arena_printf(editor->arena, "%s%s", indent_of(editor, close),
                                      indent_step(editor, editor->code->tokens[close].partner));
    return insert_lines(editor, line_start(editor->code, close), close, indent);
}

static bool mentions(const Code *code, size_t first, size_t end, const char *name) {
    while (first < end && !word_is(code->tokens[first].word, name)) first++;
    return first < end;
}

// Takes in a following `field = NULL;`.
static size_t past_clearing(const Code *code, size_t last, const char *field) {
    Statement next;
    if (last == NO_TOKEN || !statement_at(code, last + 1, &next) || next.last == NO_TOKEN ||
        next.last < last + 4)
        return last;
    return token_among(code, next.last - 2, "=") && token_among(code, next.last - 3, field) ? next.last
                                                                                            : last;
}

size_t neighbour_end(const Code *code, size_t token, const char *field, bool *is_tested) {
    Statement statement;
    if (!statement_at(code, token, &statement)) return NO_TOKEN;
    size_t last = past_clearing(code, statement.last, field), block = code->tokens[token].block;
    *is_tested = mentions(code, statement.first, statement.body, field);
    size_t open =
        block != NO_TOKEN && token_among(code, block - 1, ")") ? code->tokens[block - 1].partner : NO_TOKEN;
    if (open != NO_TOKEN && token_among(code, open - 1, "if") && mentions(code, open, block, field)) {
        *is_tested = true;
        last = code->tokens[block].partner;
    }
    return last == NO_TOKEN || token_among(code, last + 1, "else") ? NO_TOKEN : last;
}

static bool insert_after(Editor *editor, size_t token) {
    const Code *code = editor->code;
    bool is_tested;
    size_t last = neighbour_end(code, token, editor->remedy->neighbour, &is_tested);
    Statement statement;
    if (last == NO_TOKEN || !statement_at(code, token, &statement)) return false;
    if (!ends_line(code, last)) return insert_in_line(editor, last, true);
    size_t next_line = line_end(code, token_end(code, last)) + strlen(newline_near(code, last));
    return insert_lines(editor, next_line, last,
                        indent_of(editor, token_among(code, last, "}") ? last : statement.first));
}

// A whole statement gets the release with its own check; inside an expression only the call can change.
static bool replace_call(Editor *editor, size_t token) {
    const Code *code = editor->code;
    size_t first = token,
           last = token_among(code, token + 1, "(") ? code->tokens[token + 1].partner : NO_TOKEN;
    Statement statement;
    if (last == NO_TOKEN || !statement_at(code, token, &statement) || !is_under_all_conditions(editor, token))
        return false;
    bool is_alone = statement.body == token && statement.last == last + 1;
    bool is_checked =
        statement.body + 2 == token && statement.last == last + 2 && token_among(code, token - 1, "(");
    bool has_check = g_str_has_suffix(editor->call, "))");
    if (has_check && !is_alone && !is_checked) return false;
    // A macro of the project's would be lost with all else that it does.
    if (!word_is(code->tokens[token].word, editor->remedy->replaced)) return false;
    if (is_checked) {
        first = statement.body;
        last++;
    }
    replace(editor, token_start(code, first), token_end(code, last), editor->call);
    return true;
}

static bool edit_spot(Editor *editor, size_t token) {
    const Code *code = editor->code;
    size_t block = code->tokens[token].block;
    switch (editor->remedy->kind) {
    case SPOT_BEFORE: return insert_before(editor, token);
    case SPOT_AFTER: return insert_after(editor, token);
    case SPOT_EXIT:
        return token_among(code, token, "return break continue goto") ? insert_before(editor, token)
                                                                      : insert_before_brace(editor, token);
    case SPOT_BLOCK_END: return block != NO_TOKEN && insert_before_brace(editor, code->tokens[block].partner);
    case SPOT_REPLACE: return replace_call(editor, token);
    }
    return false;
}

static int compare_spots(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

// The spots' tokens in order, or NULL if one is not a token of this file.
static GArray *spot_tokens(const Code *code, const Remedy *remedy) {
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < remedy->spot_count; i++) {
        size_t token = code_token_at(code, remedy->spots[i]);
        if (token == NO_TOKEN || !g_str_equal(remedy->spots[i].path, code->path)) return NULL;
        g_array_append_val(tokens, token);
    }
    g_array_sort(tokens, compare_spots);
    return g_steal_pointer(&tokens);
}

const Fix *remedy_edits(const Workshop *workshop, const Remedy *remedy, const char *call) {
    const Code *code = code_files_get(workshop->files, remedy->spots->path);
    g_autoptr(GArray) tokens = spot_tokens(code, remedy);
    if (!tokens) return NULL;
    g_autoptr(GArray) edits = g_array_new(false, false, sizeof(Edit));
    for (guint i = 0; i < tokens->len; i++) {
        size_t token = g_array_index(tokens, size_t, i);
        Editor editor = {workshop->arena, code, remedy, call, newline_near(code, token), edits};
        bool is_repeat = i > 0 && token == g_array_index(tokens, size_t, i - 1);
        if (!is_repeat && !edit_spot(&editor, token)) return NULL;
    }
    Fix fix = {arena_printf(workshop->arena, "call `%s` %s", call, remedy->where_text),
               arena_copy(workshop->arena, edits->data, edits->len * sizeof(Edit)), edits->len};
    return arena_copy(workshop->arena, &fix, sizeof fix);
}
