// Reads an entry of `streams`.
#include "model/reader.h"

#include "model/place.h"
#include "model/queueing.h"

#include <string.h>

typedef enum { TAKES_SUBJECT, TAKES_STREAM, TAKES_FUNCTION, TAKES_TRUE } Operand;

typedef struct {
    const char *verb;
    QueueingKind kind;
    Operand operand;
    const char *optional[6];
} QueueingForm;

static const QueueingForm forms[] = {
    {"creates", QUEUEING_CREATE, TAKES_SUBJECT, {"flags"}},
    {"queues", QUEUEING_WORK, TAKES_SUBJECT, {"and", "on", "on-handle", "waits", "direction"}},
    {"launches", QUEUEING_LAUNCH, TAKES_SUBJECT, {"on"}},
    {"calls", QUEUEING_CALLBACK, TAKES_FUNCTION, {"with", "on"}},
    {"allocates", QUEUEING_ALLOCATE, TAKES_SUBJECT, {"on"}},
    {"frees", QUEUEING_FREE, TAKES_SUBJECT, {"on"}},
    {"frees-now", QUEUEING_FREE_NOW, TAKES_SUBJECT, {NULL}},
    {"unpins", QUEUEING_UNPIN, TAKES_SUBJECT, {NULL}},
    {"records", QUEUEING_RECORD, TAKES_SUBJECT, {"on"}},
    {"awaits", QUEUEING_AWAIT, TAKES_SUBJECT, {"on"}},
    {"finishes", QUEUEING_FINISH, TAKES_STREAM, {"query"}},
    {"finishes-event", QUEUEING_FINISH_EVENT, TAKES_SUBJECT, {"query"}},
    {"finishes-all", QUEUEING_FINISH_ALL, TAKES_TRUE, {NULL}},
    {"begins-group", QUEUEING_BEGIN_GROUP, TAKES_TRUE, {NULL}},
    {"ends-group", QUEUEING_END_GROUP, TAKES_TRUE, {NULL}},
};

static const char *const keys[] = {
    "creates", "queues", "launches", "calls",          "allocates",    "frees",        "frees-now",  "unpins",
    "records", "awaits", "finishes", "finishes-event", "finishes-all", "begins-group", "ends-group", "flags",
    "and",     "with",   "on",       "on-handle",      "waits",        "direction",    "query",      NULL};

// NULL for an entry with no keys, and after a mistake.
static const QueueingForm *read_form(const Reader *reader, const Node *map) {
    const QueueingForm *form = NULL;
    for (size_t i = 0; !form && i < G_N_ELEMENTS(forms); i++)
        if (node_get(map, forms[i].verb)) form = &forms[i];
    for (const Node *value = map->first; value; value = value->next) {
        const char *key = value->key->text;
        if (!form)
            document_fail(reader->document, value->key, "`%s` needs an action, such as `queues`", key);
        else if (strcmp(key, form->verb) != 0 && !g_strv_contains(form->optional, key))
            document_fail(reader->document, value->key, "`%s` does not go with `%s`", key, form->verb);
    }
    return form;
}

static void read_operand(const Reader *reader, const Node *map, const QueueingForm *form,
                         Queueing *queueing) {
    const Node *operand = node_get(map, form->verb);
    queueing->kind = form->kind;
    if (form->kind == QUEUEING_WORK && g_strcmp0(operand->text, "all") == 0) return;
    switch (form->operand) {
    case TAKES_SUBJECT: queueing->subject = read_place(reader, operand); break;
    case TAKES_STREAM: queueing->stream = read_place(reader, operand); break;
    case TAKES_FUNCTION: queueing->other = read_place(reader, operand); break;
    case TAKES_TRUE:
        if (!document_flag(reader->document, operand, true))
            document_fail(reader->document, operand, "`%s` takes only `true`; leave it out otherwise",
                          form->verb);
        break;
    }
}

void define_queueing(const Reader *reader, const Node *node) {
    if (!document_map(reader->document, node, keys)) return;
    Queueing queueing = {
        .subject = read_place(reader, node_get(node, "with")),
        .other = read_place(reader, node_get(node, node_get(node, "flags") ? "flags" : "and")),
        .stream = read_place(reader, node_get(node, "on")),
        .handle = read_place(reader, node_get(node, "on-handle")),
        .direction = read_place(reader, node_get(node, "direction")),
        .waits = document_flag(reader->document, node_get(node, "waits"), false),
        .is_query = document_flag(reader->document, node_get(node, "query"), false),
    };
    const QueueingForm *form = read_form(reader, node);
    if (form) read_operand(reader, node, form, &queueing);
    const Queueing *kept = arena_copy(reader->set->arena, &queueing, sizeof queueing);
    g_autoptr(GPtrArray) names = expand_names(reader, node->key);
    for (guint i = 0; i < names->len; i++)
        registry_add_queueing(reader->set, names->pdata[i], reader->origin, kept);
}
