// A YAML file as a tree, with the checks that every hand-written format needs.
//
// A document keeps its first mistake, as "FILE:LINE: what is wrong". A check that fails records one and
// returns a harmless value, so a reader can go on to its end and ask once, with document_finish.
#ifndef GPULINT_MODEL_DOCUMENT_H
#define GPULINT_MODEL_DOCUMENT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    uint32_t line;
    const char *text;  // "" for a list, a map or a missing value
    const Node *key;   // of a map's value; always text
    const Node *first; // of a list or a map: its first value
    const Node *next;  // the next value of the same list or map
};

typedef struct Document Document;

// Neither returns NULL. `path` is only for messages in the first.
Document *document_parse(const char *path, const char *text, size_t length);
Document *document_read(const char *path);
// Frees the document and its nodes. Returns false, and sets `error`, if it had a mistake.
bool document_finish(Document *document, GError **error);

// A map; an empty one if the file is empty or could not be parsed.
const Node *document_root(const Document *document);
bool document_failed(const Document *document);
void document_fail(Document *document, const Node *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Fails with "unknown WHAT `text`" and the nearest of `choices`. Lists of words end with NULL.
void document_fail_unknown(Document *document, const Node *node, const char *what,
                           const char *const *choices);

// Each of these takes NULL for an absent value.
// The value of `key`, or NULL.
const Node *node_get(const Node *map, const char *key);
// Checks that `node` is a map and, unless `keys` is NULL, has no other keys. A missing value is an empty map.
bool document_map(Document *document, const Node *node, const char *const *keys);
// Returns NULL unless `node` is text that is not empty.
const char *document_text(Document *document, const Node *node);
// The index of the node's text in `choices`.
int document_choice(Document *document, const Node *node, const char *const *choices, int fallback);
bool document_flag(Document *document, const Node *node, bool fallback);
// Checks that the root's `version` is there and is `supported`.
void document_check_version(Document *document, int supported);

// Walks a list, or a single value as a list of one:
// `for (const Node *item = node_first(list); item; item = node_next(list, item))`.
const Node *node_first(const Node *list);
const Node *node_next(const Node *list, const Node *item);

#endif
