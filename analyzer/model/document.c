// Builds the tree from libyaml's events, which unlike its loader show duplicate keys and stray aliases.
#include "model/document.h"

#include "base/arena.h"
#include "model/nearest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <yaml.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define REPLACEMENT "\xef\xbf\xbd"

enum { MAX_DEPTH = 32, MAX_FILE_BYTES = 16 << 20, READ_BYTES = 4096 };

struct Document {
    Arena *arena;
    const char *path;
    const Node *root;
    GError *error;
};

typedef struct {
    Document *document;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text; // ends in a zero
    bool was_mended;
} Parser;

static const Node empty_map = {.kind = NODE_MAP, .line = 1, .text = ""};
static const char quote_hint[] = "text that starts with `*` needs quotes, as in \"*0\"";

static GQuark error_domain(void) { return g_quark_from_static_string("gpulint-document"); }

void document_fail(Document *document, const Node *node, const char *format, ...) {
    if (document->error) return;
    va_list arguments;
    va_start(arguments, format);
    document->error = g_error_new_valist(error_domain(), 0, format, arguments);
    va_end(arguments);
    if (node)
        g_prefix_error(&document->error, "%s:%u: ", document->path, node->line);
    else
        g_prefix_error(&document->error, "%s: ", document->path);
}

enum { FEW_CHOICES = 4 };

void document_fail_unknown(Document *document, const Node *node, const char *what,
                           const char *const *choices) {
    const char *nearest = nearest_word(node->text, choices);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    if (nearest && g_strv_length((char **)choices) <= FEW_CHOICES)
        document_fail(document, node, "unknown %s `%s`; did you mean `%s`? The choices are %s", what,
                      node->text, nearest, all);
    else if (nearest)
        document_fail(document, node, "unknown %s `%s`; did you mean `%s`?", what, node->text, nearest);
    else
        document_fail(document, node, "unknown %s `%s`", what, node->text);
}

// The YAML parser's own words for these do not say what to change, and an editor does not show them.
static const char *invisible_cause(const char *text, uint32_t *line) {
    g_auto(GStrv) lines = g_strsplit(text, strchr(text, '\n') ? "\n" : "\r", (int)*line + 1);
    for (uint32_t n = MIN(g_strv_length(lines), *line); n > 0; n--) {
        char *code = g_strdelimit(lines[n - 1], "#", '\0');
        if (n == *line && code[strspn(code, " ")] == '\t') return "it is indented with a tab; use spaces";
        if (!strstr(code, NO_BREAK_SPACE)) continue;
        *line = n;
        return "it has a no-break space; use a plain one";
    }
    return NULL;
}

static void fail_syntax(Parser *parser) {
    const yaml_parser_t *yaml = &parser->parser;
    const char *problem = yaml->problem ? yaml->problem : "out of memory";
    Node where = {.line = (uint32_t)yaml->problem_mark.line + 1};
    const char *cause = invisible_cause(parser->text, &where.line);
    if (yaml->error == YAML_READER_ERROR)
        document_fail(parser->document, NULL, "not UTF-8 text: %s at byte %zu", problem,
                      yaml->problem_offset);
    else if (cause || !yaml->context)
        document_fail(parser->document, &where, "not valid YAML: %s", cause ? cause : problem);
    else if (strstr(yaml->context, "alias"))
        document_fail(parser->document, &where, "%s", quote_hint);
    else
        document_fail(parser->document, &where, "not valid YAML: %s %s that starts on line %zu", problem,
                      yaml->context, yaml->context_mark.line + 1);
}

static bool advance(Parser *parser) {
    if (parser->document->error) return false;
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->parser, &parser->event)) return true;
    fail_syntax(parser);
    return false;
}

static Node *parse_node(Parser *parser, int depth);

static void parse_list(Parser *parser, Node *list, int depth) {
    const Node **link = &list->first;
    list->kind = NODE_LIST;
    while (advance(parser) && parser->event.type != YAML_SEQUENCE_END_EVENT) {
        Node *item = parse_node(parser, depth + 1);
        *link = item;
        link = &item->next;
    }
}

static void parse_map(Parser *parser, Node *map, int depth) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const Node **link = &map->first;
    map->kind = NODE_MAP;
    while (advance(parser) && parser->event.type != YAML_MAPPING_END_EVENT) {
        Node *key = parse_node(parser, depth + 1);
        const Node *earlier = g_hash_table_lookup(seen, key->text);
        if (!*key->text) document_fail(parser->document, key, "a key must be text");
        if (earlier)
            document_fail(parser->document, key, "`%s` is given twice, first on line %u", key->text,
                          earlier->line);
        if (!advance(parser)) return;
        g_hash_table_insert(seen, (char *)key->text, key);
        Node *value = parse_node(parser, depth + 1);
        value->key = key;
        if (value->kind == NODE_TEXT && !*value->text) value->line = key->line;
        *link = value;
        link = &value->next;
    }
}

static Node *parse_node(Parser *parser, int depth) {
    Document *document = parser->document;
    const yaml_event_t *event = &parser->event;
    Node *node = ARENA_NEW(document->arena, Node);
    *node = (Node){.line = (uint32_t)event->start_mark.line + 1, .text = ""};
    if (depth > MAX_DEPTH)
        document_fail(document, node, "lists and maps are nested too deeply");
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        parse_list(parser, node, depth);
    else if (event->type == YAML_MAPPING_START_EVENT)
        parse_map(parser, node, depth);
    else if (event->type == YAML_SCALAR_EVENT)
        node->text = arena_strdup(document->arena, (const char *)event->data.scalar.value);
    else
        document_fail(document, node, "aliases are not supported; %s", quote_hint);
    if (parser->was_mended && strstr(node->text, REPLACEMENT))
        document_fail(document, node, "this value is not UTF-8 text; save the file as UTF-8");
    return node;
}

static void parse_stream(Parser *parser) {
    Document *document = parser->document;
    const Node *root = NULL;
    while (advance(parser) && parser->event.type != YAML_STREAM_END_EVENT) {
        if (parser->event.type != YAML_DOCUMENT_START_EVENT || !advance(parser)) continue;
        const Node *node = parse_node(parser, 0);
        if (root) document_fail(document, node, "a second YAML document starts here; a file holds one");
        root = node;
    }
    if (!document->error && document_map(document, root, NULL) && root->kind == NODE_MAP)
        document->root = root;
}

static Document *document_new(const char *path) {
    Arena *arena = arena_new();
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){.arena = arena, .path = arena_strdup(arena, path), .root = &empty_map};
    return document;
}

// Comments may be in Latin-1, GBK or the like, and some of those pairs of bytes are line ends in UTF-8. So
// all but the ASCII in such a line is replaced. libyaml reads UTF-16 itself.
static GString *mended_text(const char *text, size_t length) {
    if (g_utf8_validate_len(text, length, NULL) || memchr(text, '\0', length))
        return g_string_new_len(text, (gssize)length);
    GString *mended = g_string_new(NULL);
    for (size_t start = 0, end = 0; start < length; start = end) {
        while (end < length && text[end] != '\n' && text[end] != '\r') end++;
        end += end < length;
        bool is_valid = g_utf8_validate_len(text + start, end - start, NULL);
        for (size_t i = start; i < end; i++)
            if (is_valid || !(text[i] & 0x80))
                g_string_append_c(mended, text[i]);
            else
                g_string_append(mended, REPLACEMENT);
    }
    return mended;
}

Document *document_parse(const char *path, const char *text, size_t length) {
    g_autoptr(GString) mended = mended_text(text, length);
    Parser parser = {.document = document_new(path), .text = mended->str, .was_mended = mended->len > length};
    if (!yaml_parser_initialize(&parser.parser)) g_error("out of memory");
    yaml_parser_set_input_string(&parser.parser, (const unsigned char *)mended->str, mended->len);
    parse_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.parser);
    return parser.document;
}

// These return what went wrong, or NULL. The limit keeps a wrong path, such as a data set's, from filling
// memory.
static const char *read_all(int file, GString *text) {
    char block[READ_BYTES];
    for (ssize_t count; (count = read(file, block, sizeof block)) != 0;) {
        if (count < 0) return g_strerror(errno);
        g_string_append_len(text, block, count);
        if (text->len > MAX_FILE_BYTES) return "it is larger than the limit of 16 MiB";
    }
    struct stat status;
    bool is_idle_pipe = !text->len && fstat(file, &status) == 0 && S_ISFIFO(status.st_mode);
    return is_idle_pipe ? "it is a pipe that nothing writes to" : NULL;
}

// A pipe is read, for `--baseline <(git show ...)`, but a writer is not waited for.
static const char *read_text(const char *path, GString *text) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return g_strerror(errno);
    const char *problem = fcntl(file, F_SETFL, 0) == 0 ? read_all(file, text) : g_strerror(errno);
    close(file);
    return problem;
}

Document *document_read(const char *path) {
    g_autoptr(GString) text = g_string_new("");
    const char *problem = read_text(path, text);
    if (!problem) return document_parse(path, text->str, text->len);
    Document *document = document_new(path);
    document_fail(document, NULL, "cannot be read: %s", problem);
    return document;
}

bool document_finish(Document *document, GError **error) {
    bool is_sound = !document->error;
    if (!is_sound) g_propagate_error(error, document->error);
    arena_free(document->arena);
    return is_sound;
}

const Node *document_root(const Document *document) { return document->root; }

bool document_failed(const Document *document) { return document->error != NULL; }

const Node *node_get(const Node *map, const char *key) {
    if (!map || map->kind != NODE_MAP) return NULL;
    const Node *value = map->first;
    while (value && strcmp(value->key->text, key) != 0) value = value->next;
    return value;
}

const Node *node_first(const Node *list) { return list && list->kind == NODE_LIST ? list->first : list; }

const Node *node_next(const Node *list, const Node *item) { return item == list ? NULL : item->next; }

static void fail_shape(Document *document, const Node *node, const char *expected) {
    if (node->key)
        document_fail(document, node, "`%s` takes %s", node->key->text, expected);
    else
        document_fail(document, node, "expected %s", expected);
}

bool document_map(Document *document, const Node *node, const char *const *keys) {
    if (!node) return false;
    if (node->kind == NODE_LIST || *node->text) {
        fail_shape(document, node, "`key: value` pairs");
        return false;
    }
    for (const Node *value = node->first; keys && value; value = value->next) {
        if (g_strv_contains(keys, value->key->text)) continue;
        document_fail_unknown(document, value->key, "key", keys);
        return false;
    }
    return true;
}

const char *document_text(Document *document, const Node *node) {
    if (!node) return NULL;
    if (*node->text) return node->text;
    fail_shape(document, node, "a single value");
    return NULL;
}

int document_choice(Document *document, const Node *node, const char *const *choices, int fallback) {
    const char *text = document_text(document, node);
    if (!text) return fallback;
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], text) == 0) return i;
    document_fail_unknown(document, node, "value", choices);
    return fallback;
}

bool document_flag(Document *document, const Node *node, bool fallback) {
    if (!node) return fallback;
    if (g_ascii_strcasecmp(node->text, "true") == 0) return true;
    if (g_ascii_strcasecmp(node->text, "false") == 0) return false;
    fail_shape(document, node, "`true` or `false`");
    return fallback;
}

void document_check_version(Document *document, int supported) {
    const Node *version = node_get(document->root, "version");
    if (!version) {
        document_fail(document, document->root, "`version: %d` is missing", supported);
        return;
    }
    const char *text = document_text(document, version);
    if (text && !g_ascii_string_to_signed(text, 10, supported, supported, NULL, NULL))
        document_fail(document, version, "version `%s` is not supported; this gpulint reads version %d", text,
                      supported);
}
