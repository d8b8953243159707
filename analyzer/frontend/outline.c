// Reads a file's outline in one pass over its tokens. That is a hundred times cheaper than parsing it, and
// sees every branch of every conditional.
#include "frontend/outline.h"

#include "frontend/tokens.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *text;
    Lexer lexer;
    Word word, previous;
    GArray *items;
    Outline outline;
    int depth;          // of conditionals
    int cxx_depth;      // of the outermost open test for C++, or 0
    int brackets;       // the round ones that are open
    size_t plain_count; // of the items before the first code, or the first directive that has no item
    int outer_parts;    // words, directives and branches outside all conditionals
    bool has_pragma_once;
} Reader;

static const char *copy_text(Arena *arena, const char *start, const char *end) {
    size_t length = (size_t)(end - start);
    return memcpy(arena_alloc(arena, length + 1), start, length);
}

static void add_item(Reader *reader, const char *at, OutlineItem item) {
    item.offset = (size_t)(at - reader->text);
    g_array_append_val(reader->items, item);
}

static void note_gpu_code(Reader *reader, const char *at, GpuApi api) {
    if (!api) return;
    reader->outline.has_gpu_code = true;
    add_item(reader, at, (OutlineItem){.kind = OUTLINE_GPU_CODE, .api = api});
}

static void note_call(Reader *reader, Word callee) {
    char name[64];
    if (callee.length >= sizeof name || !strchr("chn", *callee.start)) return;
    memcpy(name, callee.start, callee.length);
    name[callee.length] = '\0';
    note_gpu_code(reader, callee.start, gpu_api_of_lifetime_call(name));
}

static void advance(Reader *reader) {
    reader->previous = reader->word;
    reader->word = lexer_next(&reader->lexer);
}

// Notes what the current word shows, and moves on.
static void read_code(Reader *reader) {
    Word word = reader->word, previous = reader->previous;
    bool is_launch = word_is(word, "<<<") && (previous.kind == WORD_NAME || word_is(previous, ">"));
    if (is_launch && !word_is(previous, "operator")) note_gpu_code(reader, word.start, GPU_CUDA);
    if (word_is(word, "(") && previous.kind == WORD_NAME) note_call(reader, previous);
    reader->brackets = MAX(0, reader->brackets + word_is(word, "(") - word_is(word, ")"));
    // A kernel in a macro's argument is most likely made a string, to be compiled at run time.
    bool is_kernel = word_is(word, "__global__") && !reader->brackets;
    if ((is_launch || is_kernel) && reader->depth <= reader->outline.has_guard)
        reader->outline.has_cuda_syntax = true;
    bool is_cxx = word_is(word, "::") || (word_is(previous, "template") && word_is(word, "<")) ||
                  (word.kind == WORD_NAME && (word_is(previous, "namespace") || word_is(previous, "class")));
    if (is_cxx && previous.kind == WORD_NAME && !reader->cxx_depth) reader->outline.has_cxx_syntax = true;
    advance(reader);
}

static const char *rest_of_line(Reader *reader) {
    const char *start = reader->word.start, *end = start;
    for (; !reader->word.starts_line; advance(reader)) end = reader->word.start + reader->word.length;
    return copy_text(reader->arena, start, end);
}

static void read_include(Reader *reader, const char *at) {
    const char *operand = rest_of_line(reader);
    bool is_angled = operand[0] == '<';
    const char *end = is_angled || operand[0] == '"' ? strchr(operand + 1, is_angled ? '>' : '"') : NULL;
    if (!end) return;
    const char *name = copy_text(reader->arena, operand + 1, end);
    add_item(reader, at, (OutlineItem){.kind = OUTLINE_INCLUDE, .text = name, .is_angled = is_angled});
    note_gpu_code(reader, at, gpu_api_of_header(name));
}

static const char *lone_number(const Reader *reader) {
    Word word = reader->word;
    Lexer ahead = reader->lexer;
    if (word.starts_line || word.kind != WORD_NUMBER || !lexer_next(&ahead).starts_line) return NULL;
    return copy_text(reader->arena, word.start, word.start + word.length);
}

static void read_definition(Reader *reader, const char *at) {
    if (reader->word.starts_line) return;
    const char *name = copy_text(reader->arena, reader->word.start, reader->word.start + reader->word.length);
    // The macro's own name is no call, even where it replaces a GPU function.
    advance(reader);
    add_item(reader, at, (OutlineItem){.kind = OUTLINE_DEFINE, .text = name, .value = lone_number(reader)});
    reader->previous = (Word){0};
    // Syntax in a macro's body may never be used.
    Outline before = reader->outline;
    while (!reader->word.starts_line) read_code(reader);
    reader->outline.has_cuda_syntax = before.has_cuda_syntax;
    reader->outline.has_cxx_syntax = before.has_cxx_syntax;
}

static void read_condition(Reader *reader, const char *at, Word keyword) {
    const char *condition = rest_of_line(reader);
    bool is_negated = word_is_listed(keyword, "ifndef elifndef"), opens = *keyword.start == 'i';
    if (!word_is_listed(keyword, "if elif"))
        condition = arena_printf(reader->arena, "%sdefined %s", is_negated ? "!" : "", condition);
    if (opens && is_negated && reader->items->len == 0) reader->outline.has_guard = true;
    reader->depth += opens;
    if (!reader->cxx_depth && has_listed_part(condition, "__cplusplus __CUDACC__"))
        reader->cxx_depth = reader->depth;
    add_item(reader, at, (OutlineItem){.kind = opens ? OUTLINE_IF : OUTLINE_ELIF, .text = condition});
}

static void read_endif(Reader *reader, const char *at) {
    if (reader->depth == reader->cxx_depth) reader->cxx_depth = 0;
    reader->depth--;
    add_item(reader, at, (OutlineItem){.kind = OUTLINE_ENDIF});
}

static void note_other(Reader *reader) { reader->plain_count = MIN(reader->plain_count, reader->items->len); }

// Drops branches and ends that nothing opened, so that readers of the outline need not check.
static void read_directive(Reader *reader) {
    const char *at = reader->word.start;
    advance(reader);
    Word keyword = reader->word;
    if (keyword.starts_line) return;
    advance(reader);
    guint count = reader->items->len;
    bool is_once = word_is(keyword, "pragma") && word_is(reader->word, "once");
    reader->has_pragma_once |= is_once && reader->depth == 0;
    reader->outer_parts += !is_once && reader->depth == word_is_listed(keyword, "else elif elifdef elifndef");
    if (word_is(keyword, "include"))
        read_include(reader, at);
    else if (word_is(keyword, "define"))
        read_definition(reader, at);
    else if (word_is_listed(keyword, "if ifdef ifndef") ||
             (reader->depth && word_is_listed(keyword, "elif elifdef elifndef")))
        read_condition(reader, at, keyword);
    else if (reader->depth && word_is(keyword, "else"))
        add_item(reader, at, (OutlineItem){.kind = OUTLINE_ELSE});
    else if (reader->depth && word_is(keyword, "endif"))
        read_endif(reader, at);
    else if (word_is(keyword, "undef"))
        add_item(reader, at, (OutlineItem){.kind = OUTLINE_UNDEFINE, .text = rest_of_line(reader)});
    else if (word_is(keyword, "error"))
        add_item(reader, at, (OutlineItem){.kind = OUTLINE_ERROR});
    if (count == reader->items->len && !is_once) note_other(reader);
    while (!reader->word.starts_line) advance(reader);
}

static const char *whole_guard(const Reader *reader) {
    const OutlineItem *items = reader->outline.items;
    if (!reader->outline.has_guard || reader->outer_parts != 1 || reader->plain_count < 2 ||
        reader->outline.count < 2 || items[1].kind != OUTLINE_DEFINE)
        return NULL;
    return g_str_equal(items[0].text + strlen("!defined "), items[1].text) ? items[1].text : NULL;
}

// A GPU library's header has a second item, at the same offset.
static void find_opening(Reader *reader) {
    Outline *outline = &reader->outline;
    outline->guard = whole_guard(reader);
    outline->is_read_once = outline->guard || reader->has_pragma_once;
    size_t at = outline->opening_start = outline->guard ? 2 : 0;
    while (at < MIN(outline->count, reader->plain_count) &&
           (outline->items[at].kind == OUTLINE_INCLUDE || outline->items[at].kind == OUTLINE_GPU_CODE))
        at++;
    outline->opening_end = at;
}

Outline outline_read(Arena *arena, const char *text, size_t length) {
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(OutlineItem));
    Reader reader = {.arena = arena,
                     .text = text,
                     .lexer = lexer_start(text, length),
                     .items = items,
                     .plain_count = SIZE_MAX};
    for (advance(&reader); reader.word.kind != WORD_END;) {
        if (reader.word.starts_line && word_is(reader.word, "#")) {
            read_directive(&reader);
            continue;
        }
        note_other(&reader);
        reader.outline.word_count++;
        reader.outer_parts += !reader.depth && reader.outer_parts < 2;
        read_code(&reader);
    }
    reader.outline.count = items->len;
    if (items->len) reader.outline.items = arena_copy(arena, items->data, items->len * sizeof(OutlineItem));
    find_opening(&reader);
    return reader.outline;
}

void condition_options(Arena *arena, const char *condition, bool negated, GPtrArray *options) {
    Lexer lexer = lexer_start(condition, strlen(condition));
    guint64 outer = 0; // one bit for each open parenthesis: whether it is negated
    bool is_negated = false;
    for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer)) {
        if (word_is(word, "!")) {
            is_negated = !is_negated;
        } else if (word_is(word, "(")) {
            outer = outer << 1 | is_negated;
        } else if (!word_is(word, "defined")) {
            const char *name = copy_text(arena, word.start, word.start + word.length);
            if (word.kind == WORD_NAME && is_negated == negated && macro_is_option(name))
                g_ptr_array_add(options, (char *)name);
            if (word_is(word, ")")) outer >>= 1;
            is_negated = outer & 1;
        }
    }
}
