#include "frontend/lower/recovery/scan.h"

#include "frontend/lower/tree/sources.h"

enum { MAX_MACROS = 256, MAX_CALL_DEPTH = 16 };

typedef struct {
    Unit *unit;
    VisitToken *visit;
    void *data;
    const Macro *entered[MAX_MACROS];
    uint32_t entered_count;
} Scan;

// The calls whose brackets are open.
typedef struct {
    Token callees[MAX_CALL_DEPTH];
    int depth;
    Token launch; // the `<<<` whose arguments come next
} Calls;

static const Token NO_TOKEN = {WORD_END, "", 0, 0};

bool is_macro_parameter(const Macro *macro, Token name) {
    if (!macro || name.kind != WORD_NAME) return false;
    Reader parameters = macro->parameters;
    Name text = token_name(name);
    for (Token token = reader_next(&parameters); token.kind != WORD_END; token = reader_next(&parameters))
        if (token_is(token, text.text)) return true;
    return false;
}

static bool enter_macro(Scan *scan, const Macro *macro) {
    for (uint32_t i = 0; i < scan->entered_count; i++)
        if (scan->entered[i] == macro) return false;
    if (scan->entered_count == MAX_MACROS) return false;
    scan->entered[scan->entered_count++] = macro;
    return true;
}

static Token innermost(const Calls *calls) {
    return calls->depth > 0 && calls->depth <= MAX_CALL_DEPTH ? calls->callees[calls->depth - 1] : NO_TOKEN;
}

static void follow_brackets(Calls *calls, Token token, Token previous) {
    if (token_is(token, "<<<")) calls->launch = token;
    if (token_is_any(token, ") }") && calls->depth > 0) calls->depth--;
    if (!token_is_any(token, "( {")) return;
    Token callee = previous.kind == WORD_NAME ? previous : innermost(calls);
    if (token_is(token, "{") || token_is_any(previous, "] )")) callee = NO_TOKEN;
    if (token_is_any(previous, "> >>>")) {
        callee = calls->launch;
        calls->launch = NO_TOKEN;
    }
    if (calls->depth < MAX_CALL_DEPTH) calls->callees[calls->depth] = callee;
    calls->depth++;
}

static bool scan_tokens(Scan *scan, Reader reader, const Macro *within) {
    Calls calls = {.launch = NO_TOKEN};
    Token previous = NO_TOKEN;
    for (Token token = reader_next(&reader); token.kind != WORD_END;
         previous = token, token = reader_next(&reader)) {
        follow_brackets(&calls, token, previous);
        if (is_macro_parameter(within, token)) continue;
        if (scan->visit(&(ScannedToken){token, previous, reader, innermost(&calls), within}, scan->data))
            return true;
        for (const Macro *macro = find_macro(scan->unit, token); macro; macro = macro->other)
            if (enter_macro(scan, macro) && scan_tokens(scan, macro->body, macro)) return true;
    }
    return false;
}

bool scan_text(Unit *unit, Range range, VisitToken *visit, void *data) {
    Scan scan;
    scan.unit = unit;
    scan.visit = visit;
    scan.data = data;
    scan.entered_count = 0;
    return scan_tokens(&scan, source_reader(unit, range.source, range.begin, range.end), NULL);
}
