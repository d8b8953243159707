// The text is not preprocessed, so macros can mislead all of this. A wrong guess only costs a fix, since each
// is parsed and analysed before it is offered.
#include "fix/code.h"

#include <string.h>

CodeFiles code_files_new(Arena *arena, const EmbeddedFile *unsaved) {
    return (CodeFiles){arena, g_hash_table_new(g_str_hash, g_str_equal), unsaved};
}

void code_files_clear(CodeFiles *files) { g_hash_table_unref(files->by_path); }

const Code *code_files_get(CodeFiles *files, const char *path) {
    const Code *code = g_hash_table_lookup(files->by_path, path);
    if (!code && (code = code_read(files->arena, files->unsaved, path)))
        g_hash_table_insert(files->by_path, (char *)code->path, (void *)code);
    return code;
}

// ---- Positions

size_t code_offset(const Code *code, uint32_t line, uint32_t column) {
    if (line == 0 || line > code->line_count) return code->length;
    size_t end = line < code->line_count ? code->line_starts[line] : code->length;
    return MIN(code->line_starts[line - 1] + MAX(column, 1) - 1, end);
}

static uint32_t line_of(const Code *code, size_t offset) {
    size_t low = 1, high = code->line_count;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (code->line_starts[middle - 1] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return (uint32_t)low;
}

Location code_location(const Code *code, size_t start, size_t end) {
    uint32_t first = line_of(code, start), last = line_of(code, end);
    return (Location){code->path, first, (uint32_t)(start - code->line_starts[first - 1] + 1), last,
                      (uint32_t)(end - code->line_starts[last - 1] + 1)};
}

size_t code_token_from(const Code *code, Location where) {
    size_t offset = code_offset(code, where.line, where.column), low = 0, high = code->token_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (token_start(code, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t code_token_at(const Code *code, Location where) {
    size_t token = code_token_from(code, where);
    bool starts_there = token_start(code, token) == code_offset(code, where.line, where.column);
    return token < code->token_count && starts_there ? token : NO_TOKEN;
}

bool code_has_branch(const Code *code, size_t first, size_t last) {
    for (size_t i = first; i < last; i++)
        if (code->tokens[i].condition != code->tokens[i + 1].condition) return true;
    return false;
}

bool token_among(const Code *code, size_t index, const char *list) {
    return index < code->token_count && word_is_listed(code->tokens[index].word, list);
}

size_t token_start(const Code *code, size_t index) {
    return (size_t)(code->tokens[index].word.start - code->text);
}

size_t token_end(const Code *code, size_t index) {
    return token_start(code, index) + code->tokens[index].word.length;
}

const Formula *token_builds(const Code *code, size_t index) {
    return condition_builds(code->tokens[index].condition);
}

bool token_is_in_function(const Code *code, size_t index) {
    for (size_t block = code->tokens[index].block; block != NO_TOKEN; block = code->tokens[block].block) {
        size_t before = block - 1;
        while (token_among(code, before, "const noexcept override final try")) before--;
        if (token_among(code, before, ")")) return true;
    }
    return false;
}

// ---- Macros

static bool has_word(const Word *words, size_t count, const char *name) {
    while (count && !word_is(words[count - 1], name)) count--;
    return count > 0;
}

bool macro_has_parameter(const Macro *macro, const char *name) {
    return has_word(macro->parameters, macro->parameter_length, name);
}

bool macro_has_word(const Macro *macro, const char *name) {
    return has_word(macro->words, macro->length, name);
}

// ---- Statements

static bool ends_statement(const Code *code, size_t index) {
    return !code->tokens[index].is_in_brackets && token_among(code, index, "; { }");
}

static size_t after_label(const Code *code, size_t at, size_t limit) {
    if (!token_among(code, at, "case")) return at + 1 < limit && token_among(code, at + 1, ":") ? at + 2 : at;
    size_t colon = at;
    while (colon < limit && !token_among(code, colon, ":")) colon++;
    return colon < limit ? colon + 1 : at;
}

// Where the label or the head that starts at `at` ends; `at` if none that ends before `limit` starts there.
static size_t after_head(const Code *code, size_t at, size_t limit, bool *governs) {
    size_t close = token_among(code, at, "if while for switch") ? code->tokens[at + 1].partner : NO_TOKEN;
    if (close >= limit && !token_among(code, at, "else do")) return after_label(code, at, limit);
    *governs = true;
    return (close < limit ? close : at) + 1;
}

static size_t statement_end(const Code *code, size_t at) {
    for (; at < code->token_count && !token_among(code, at, "}"); at++) {
        if (token_among(code, at, ";")) return at;
        if (token_among(code, at, "( [ {")) at = code->tokens[at].partner;
        if (at == NO_TOKEN) break;
    }
    return NO_TOKEN;
}

bool statement_at(const Code *code, size_t token, Statement *statement) {
    size_t at = token;
    while (at > 0 && !ends_statement(code, at - 1)) at--;
    *statement = (Statement){.first = at};
    for (size_t next; at < token && (next = after_head(code, at, token, &statement->is_governed)) != at;)
        at = next;
    statement->body = at;
    statement->last = token_among(code, at, "if") ? NO_TOKEN : statement_end(code, at);
    return !token_among(code, at, "while for switch");
}
