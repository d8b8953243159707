// Finds what the name under the cursor means to the analysis: a function, or a place that holds buffers. The
// IR has no place for a name inside a statement, so names are matched in the text.
#include "engine/state/outcome.h"
#include "frontend/tokens.h"
#include "server/descriptions.h"

typedef struct {
    const View *view;
    const Program *program;
    const Function *function; // that the cursor is in, or NULL
    char *name;
    bool is_member; // it follows `.` or `->`
    Location where;
} Subject;

// ---- The name

static bool read_name(Subject *subject, const char *path, const cJSON *params) {
    uint32_t number = json_count_at(params, "position.line") + 1;
    SourceLine line;
    if (!sources_line(subject->view->sources, path, number, &line)) return false;
    const char *at = line.text + offset_of_character(line, json_count_at(params, "position.character"));
    Lexer lexer = lexer_start(line.text, line.length);
    Word before = {0}, word = lexer_next(&lexer);
    for (; word.kind != WORD_END && word.start + word.length <= at; word = lexer_next(&lexer)) before = word;
    if (word.kind != WORD_NAME || word.start > at) return false;
    uint32_t column = (uint32_t)(word.start - line.text + line.skipped) + 1;
    subject->name = word_text(word);
    subject->is_member = word_is_listed(before, ". ->");
    subject->where = (Location){path, number, column, number, column + (uint32_t)word.length};
    return true;
}

static const Function *function_around(const Program *program, Location where) {
    const Function *innermost = NULL;
    EACH_FUNCTION(function, program) {
        const IrFunction *ir = function->ir;
        if (ir->symbol != IR_NONE && ir->span.line <= where.line && where.line <= ir->end.line &&
            g_str_equal(ir_location(function->unit->ir, ir->span).path, where.path) &&
            (!innermost || ir->span.line > innermost->ir->span.line))
            innermost = function;
    }
    return innermost;
}

// ---- Functions

static bool is_called(const Function *function, const char *name) {
    const char *scope = function->name ? g_strrstr(function->name, "::") : NULL;
    return g_strcmp0(scope ? scope + 2 : function->name, name) == 0;
}

// Of several with one name, the one that is defined or called here. Elsewhere the name must be unique.
static const Function *function_named(const Subject *subject) {
    const Function *around = subject->function, *found = NULL;
    if (around && around->ir->span.line == subject->where.line && is_called(around, subject->name))
        return around;
    for (const FunctionList *edge = around ? around->callees : NULL; edge; edge = edge->next) {
        if (!is_called(edge->function, subject->name)) continue;
        if (found && found != edge->function) return NULL;
        found = edge->function;
    }
    if (around) return found;
    EACH_FUNCTION(function, subject->program) {
        if (!is_called(function, subject->name)) continue;
        if (found) return NULL;
        found = function;
    }
    return found;
}

// ---- Buffers

static Word after_subscripts(Lexer lexer) {
    Word word = lexer_next(&lexer);
    for (int depth = 0; word.kind != WORD_END && (depth || word_is(word, "[")); word = lexer_next(&lexer))
        depth += word_is(word, "[") - word_is(word, "]");
    return word;
}

// Whether a line has `name =`, or `&name` as an argument, where the name may end a longer expression.
static bool fills(SourceLine line, const char *name) {
    Lexer lexer = lexer_start(line.text, line.length);
    bool follows_address = false;
    for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer)) {
        follows_address = word_is(word, "&") || (follows_address && !word_is_listed(word, ", ;"));
        if (!word_is(word, name)) continue;
        Word next = after_subscripts(lexer);
        if (word_is(next, "=") || (follows_address && word_is_listed(next, ", )"))) return true;
    }
    return false;
}

static bool is_held_by(const Subject *subject, const Site *site) {
    if (site->field && !site->owner && g_str_equal(site->field->name, subject->name)) return true;
    Location where = step_location(site->acquired);
    SourceLine line;
    for (uint32_t n = where.line;
         n <= where.end_line && sources_line(subject->view->sources, where.path, n, &line); n++)
        if (fills(line, subject->name)) return true;
    return false;
}

static void add_sites(const Subject *subject, const Function *function, GPtrArray *sites) {
    for (Site *site = function->outcome ? function->outcome->sites : NULL; site; site = site->next)
        if (site->acquired && site->buffer.family && is_held_by(subject, site)) g_ptr_array_add(sites, site);
}

static bool has_variable(const Function *function, const char *name) {
    for (uint32_t i = 0; function && i < function->ir->variable_count; i++)
        if (!function->ir->variables[i].is_temporary && g_str_equal(function->ir->variables[i].name, name))
            return true;
    return false;
}

// The function's own; failing those, for a field or a global, any function's.
static GPtrArray *sites_named(const Subject *subject) {
    GPtrArray *sites = g_ptr_array_new();
    if (subject->function) add_sites(subject, subject->function, sites);
    if (sites->len || (!subject->is_member && has_variable(subject->function, subject->name))) return sites;
    EACH_FUNCTION(function, subject->program) {
        if (!has_variable(function, subject->name) || subject->is_member) add_sites(subject, function, sites);
    }
    return sites;
}

// ---- The answer

static char *describe(const Subject *subject) {
    const Function *function = function_named(subject);
    if (function) return describe_function(function);
    g_autoptr(GPtrArray) sites = sites_named(subject);
    return sites->len ? describe_buffers(subject->view, subject->name, sites) : NULL;
}

cJSON *view_hover(const View *view, const cJSON *params) {
    g_autofree char *path = path_of_uri(json_text_at(params, "textDocument.uri"));
    Subject subject = {.view = view};
    if (!path || !read_name(&subject, path, params)) return NULL;
    G_GNUC_UNUSED g_autofree char *name = subject.name;
    subject.program = analysis_program(view->results.analysis_of(view->results.run, path));
    subject.function = function_around(subject.program, subject.where);
    g_autofree char *text = describe(&subject);
    if (!text) return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON *hover = cJSON_CreateObject();
    cJSON *contents = cJSON_AddObjectToObject(hover, "contents");
    cJSON_AddStringToObject(contents, "kind", "markdown");
    cJSON_AddStringToObject(contents, "value", valid);
    view_add_range(view, hover, subject.where);
    return hover;
}
