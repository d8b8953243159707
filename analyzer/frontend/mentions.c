// A function's body is a brace that follows a name with brackets. Each branch of a conditional starts at the
// depth of its `#if`, since branches often open the same brace in different ways.
#include "frontend/mentions.h"

// Where the reader stands among the braces.
typedef struct {
    Definition *function; // whose body this is, or NULL
    int braces;           // open in that body
    // Of the declaration being read:
    Definition heading;
    int brackets;
    bool has_initializers, is_device, is_host;
} Scope;

typedef struct {
    Arena *arena;
    const char *text;
    Lexer lexer;
    Word previous, word, next;
    GArray *mentions;
    GArray *statics;      // of Word: the static variables so far
    GHashTable *pointees; // from the name of each pointer so far to that of its type, both as Words
    Word path;            // the latest name with its qualifiers
    Word object;          // the name before the latest `->`
    Scope scope;
    GArray *conditionals; // of Scope: as it was at each open `#if`
    bool has_own_loop;    // since the latest directive, so that a `break` may stay inside its branch
    // Of the statement being read:
    Word last_name, target;
    int subscripts;
    bool is_printing, is_static;
} Reader;

static void advance(Reader *reader) {
    reader->previous = reader->word;
    reader->word = reader->next;
    reader->next = lexer_next(&reader->lexer);
}

// A quick look for `)(`, which a comment could hide.
static bool may_be_called_again(const Lexer *arguments) {
    const char *at = arguments->at;
    while (at < arguments->end && *at != ')' && *at != '(' && *at != '/' && *at != '\\') at++;
    return arguments->end - at > 1 && *at != '(' && (*at != ')' || at[1] == '(');
}

// In `TENSOR_(free)(t)` a macro makes the function's name, so its call is taken for that name.
static void join_made_name(Reader *reader) {
    if (reader->word.kind != WORD_NAME || !word_is(reader->next, "(") ||
        !may_be_called_again(&reader->lexer) || word_is_listed(reader->word, "if while switch return"))
        return;
    Lexer ahead = reader->lexer;
    Word last = lexer_next(&ahead);
    while (last.kind == WORD_NAME || word_is(last, ",")) last = lexer_next(&ahead);
    Word next = lexer_next(&ahead);
    if (!word_is(last, ")") || !word_is(next, "(") || next.start != last.start + 1) return;
    reader->word.length = (size_t)(next.start - reader->word.start);
    reader->next = next;
    reader->lexer = ahead;
}

static void read_first_argument(const Reader *reader, CallText *call) {
    enum { MAX_WORDS = 40 };
    Lexer lexer = reader->lexer;
    for (int depth = 1, subscripts = 0, count = 0; count < MAX_WORDS; count++) {
        Word word = lexer_next(&lexer);
        depth += word_is(word, "(") - word_is(word, ")");
        subscripts += word_is(word, "[") - word_is(word, "]");
        if (word.kind == WORD_END || depth == 0 || (depth == 1 && word_is(word, ","))) return;
        call->passes_address |= word_is(word, "&");
        if (word.kind == WORD_NAME && !subscripts) call->argument = word;
    }
}

static Word full_name(const Reader *reader) {
    if (!word_is(reader->previous, "->")) return reader->path;
    const Word *type = g_hash_table_lookup(reader->pointees, &reader->object);
    if (!type) return reader->word;
    const char *name = arena_printf(reader->arena, "%.*s.%.*s", (int)type->length, type->start,
                                    (int)reader->word.length, reader->word.start);
    return (Word){.start = name, .length = strlen(name)};
}

static void note_full_names(Reader *reader) {
    Word word = reader->word;
    if (word_is(word, "->")) reader->object = reader->previous;
    if (word_is(word, "*") && reader->previous.kind == WORD_NAME && reader->next.kind == WORD_NAME) {
        Word *pair = arena_copy(reader->arena, (Word[]){reader->next, reader->previous}, 2 * sizeof *pair);
        g_hash_table_insert(reader->pointees, pair, pair + 1);
    }
    if (word.kind != WORD_NAME) return;
    const char *path_end = reader->path.length ? reader->path.start + reader->path.length : NULL;
    if (word_is(reader->previous, "::") && reader->previous.start == path_end)
        reader->path.length = (size_t)(word.start + word.length - reader->path.start);
    else
        reader->path = word;
}

static void add_mention(Reader *reader, MentionKind kind, const Definition *owner) {
    Mention mention = {.kind = kind,
                       .word = reader->word,
                       .offset = (uint32_t)(reader->word.start - reader->text),
                       .owner = owner};
    if (kind == MENTION_USE && word_is(reader->next, "(")) {
        CallText call = {.full_name = full_name(reader), .target = reader->target};
        read_first_argument(reader, &call);
        mention.call = arena_copy(reader->arena, &call, sizeof call);
    }
    g_array_append_val(reader->mentions, mention);
}

static Definition *keep(const Reader *reader, Definition definition) {
    return arena_copy(reader->arena, &definition, sizeof definition);
}

// ---- Static variables

static void note_static(Reader *reader) {
    Word word = reader->word;
    if (word_is(word, "static")) reader->is_static = true;
    if (reader->is_static && word_is_listed(word, "; { ( =")) reader->is_static = false;
    if (reader->is_static && word.kind == WORD_NAME && word_is_listed(reader->next, "[ = ; ,"))
        g_array_append_val(reader->statics, word);
    if (!reader->scope.function || !word_is(word, "return")) return;
    for (guint i = 0; i < reader->statics->len; i++)
        if (words_equal(reader->next, g_array_index(reader->statics, Word, i)))
            reader->scope.function->returned_static = reader->next;
}

// ---- Statements

static bool is_jump(const Reader *reader) {
    Word word = reader->word;
    return word_is(word, "return") || word_is(word, "goto") || word_is(word, "throw") ||
           (!reader->has_own_loop && (word_is(word, "break") || word_is(word, "continue")));
}

// Besides calls and declarations: `= f;`, `new T`, `make_unique<T>`, and a macro that is a whole statement.
static bool is_used(const Reader *reader) {
    Word before = reader->previous, after = reader->next;
    return word_is(after, "(") || word_is(after, "<") || after.kind == WORD_NAME || word_is(before, "new") ||
           (word_is(before, "=") && word_is_listed(after, "; , }")) ||
           (word_is(before, "<") && word_is(after, ">")) ||
           (word_is(after, ";") && word_is_listed(before, "; { } ) else"));
}

static bool prints(Word name) {
    for (size_t i = 0; i + strlen("print") <= name.length; i++)
        if (memcmp(name.start + i, "print", strlen("print")) == 0) return true;
    return word_is(name, "cout") || word_is(name, "cerr") || word_is(name, "assert");
}

static bool has_breaks(Word keyword) {
    return word_is(keyword, "for") || word_is(keyword, "while") || word_is(keyword, "do") ||
           word_is(keyword, "switch");
}

static void read_name(Reader *reader) {
    const Definition *owner = reader->scope.function;
    if (!reader->subscripts) reader->last_name = reader->word;
    bool may_be_skipped = reader->conditionals->len > 0;
    reader->is_printing = reader->is_printing || prints(reader->word);
    reader->has_own_loop = reader->has_own_loop || (may_be_skipped && has_breaks(reader->word));
    if (may_be_skipped && is_jump(reader))
        add_mention(reader, MENTION_JUMP, owner);
    else if (is_used(reader))
        add_mention(reader, MENTION_USE, owner);
    else if (may_be_skipped && !reader->is_printing)
        add_mention(reader, MENTION_VALUE, owner);
}

static void read_mark(Reader *reader) {
    Word word = reader->word;
    if (word_is(word, "<<<")) add_mention(reader, MENTION_LAUNCH, reader->scope.function);
    if (word_is(word, "=")) reader->target = reader->last_name;
    reader->subscripts += word_is(word, "[") - word_is(word, "]");
    if (!word_is(word, ";") && !word_is(word, "{") && !word_is(word, "}")) return;
    reader->target = reader->last_name = (Word){0};
    reader->subscripts = 0;
    reader->is_printing = false;
}

static void read_body(Reader *reader) {
    Scope *scope = &reader->scope;
    if (!scope->is_device || scope->is_host) {
        if (reader->word.kind == WORD_NAME) read_name(reader);
        if (reader->word.kind == WORD_PUNCTUATION) read_mark(reader);
    }
    scope->braces += word_is(reader->word, "{") - word_is(reader->word, "}");
    if (!scope->braces) *scope = (Scope){0};
}

// ---- Declarations

static bool may_name_function(Word name) {
    return !(name.length > 2 && name.start[0] == '_' && name.start[1] == '_') &&
           !word_is_listed(name, "alignas decltype noexcept throw requires GPULINT_RETURNS_OWNED");
}

// A call out here has no type before it. It is a macro's, an initializer's, or in a fragment of a function.
static void read_bracketed_name(Reader *reader) {
    Scope *scope = &reader->scope;
    if (scope->has_initializers)
        add_mention(reader, MENTION_USE, keep(reader, scope->heading));
    else if (reader->previous.kind != WORD_NAME && !word_is_listed(reader->previous, "* & > :: ~"))
        add_mention(reader, MENTION_USE, NULL);
    if (scope->brackets || scope->has_initializers || !may_name_function(reader->word)) return;
    scope->heading.name = reader->word;
    scope->heading.returns_number = word_is_listed(reader->previous, "void int bool float double");
}

// An annotation of a result comes before the function's name.
static void read_annotation(Reader *reader) {
    Definition owner = reader->scope.heading;
    Lexer ahead = reader->lexer;
    for (Word name = {0}, word = lexer_next(&ahead); !reader->scope.brackets && word.kind != WORD_END;
         name = word, word = lexer_next(&ahead)) {
        if (word_is(word, "(")) owner.name = name;
        if (word_is_listed(word, "( ; {")) break;
    }
    add_mention(reader, MENTION_ANNOTATION, keep(reader, owner));
}

// In `Layer() : size{0} {`, only the second brace opens the body.
static void read_brace(Reader *reader) {
    Scope *scope = &reader->scope;
    if (scope->brackets || (scope->has_initializers && reader->previous.kind == WORD_NAME)) {
        scope->brackets++;
    } else if (scope->heading.name.length) {
        scope->function = keep(reader, scope->heading);
        scope->braces = 1;
    } else {
        *scope = (Scope){0};
    }
}

static void read_declaration(Reader *reader) {
    Scope *scope = &reader->scope;
    Word word = reader->word;
    scope->is_device |= word_is(word, "__global__") || word_is(word, "__device__");
    scope->is_host |= word_is(word, "__host__");
    scope->has_initializers |= word_is(word, ":") && word_is(reader->previous, ")") && !scope->brackets;
    // What came before was a macro's call with no semicolon.
    if (!scope->brackets && word_is_listed(word, "class struct union enum extern namespace"))
        scope->heading = (Definition){0};
    if (word_is_listed(word, "GPULINT_RETURNS_OWNED GPULINT_RELEASES"))
        read_annotation(reader);
    else if (word.kind == WORD_NAME && word_is(reader->next, "("))
        read_bracketed_name(reader);
    else if (word_is(word, "("))
        scope->brackets++;
    else if (word_is(word, "{"))
        read_brace(reader);
    else if (scope->brackets && word_is_listed(word, ") }"))
        scope->brackets--;
    else if (!scope->brackets && word_is_listed(word, "; }"))
        *scope = (Scope){0};
}

// ---- Directives

static void read_macro(Reader *reader) {
    if (reader->next.starts_line) return;
    advance(reader);
    const Definition *macro = keep(reader, (Definition){.name = reader->word, .is_macro = true});
    while (!reader->next.starts_line) {
        advance(reader);
        if (reader->word.kind == WORD_NAME) add_mention(reader, MENTION_USE, macro);
    }
}

// Ends on the directive's last word.
static void read_directive(Reader *reader) {
    GArray *open = reader->conditionals;
    Word before = reader->previous;
    if (!reader->next.starts_line) advance(reader);
    Word keyword = reader->word;
    if (word_is(keyword, "define"))
        read_macro(reader);
    else if (word_is_listed(keyword, "if ifdef ifndef"))
        g_array_append_val(open, reader->scope);
    else if (open->len && word_is_listed(keyword, "else elif elifdef elifndef"))
        reader->scope = g_array_index(open, Scope, open->len - 1);
    else if (open->len && word_is(keyword, "endif"))
        g_array_set_size(open, open->len - 1);
    while (!reader->next.starts_line) advance(reader);
    reader->has_own_loop = false;
    reader->word = before;
}

static void read_code(Reader *reader) {
    join_made_name(reader);
    note_full_names(reader);
    note_static(reader);
    if (reader->scope.function)
        read_body(reader);
    else
        read_declaration(reader);
}

GArray *mentions_read(Arena *arena, GBytes *text) {
    size_t length = g_bytes_get_size(text);
    const char *start = length ? g_bytes_get_data(text, NULL) : "";
    g_autoptr(GArray) conditionals = g_array_new(false, false, sizeof(Scope));
    g_autoptr(GArray) statics = g_array_new(false, false, sizeof(Word));
    g_autoptr(GHashTable) pointees = g_hash_table_new(word_hash, words_match);
    Reader reader = {.arena = arena,
                     .text = start,
                     .lexer = lexer_start(start, length),
                     .mentions = g_array_new(false, false, sizeof(Mention)),
                     .statics = statics,
                     .pointees = pointees,
                     .conditionals = conditionals};
    for (advance(&reader); reader.next.kind != WORD_END;) {
        advance(&reader);
        if (reader.word.starts_line && word_is(reader.word, "#"))
            read_directive(&reader);
        else
            read_code(&reader);
    }
    return reader.mentions;
}
