// The top level of a model file, and the values that its families and its functions both have.
#include "model/reader.h"

#include "model/names.h"
#include "model/place.h"

enum { FORMAT_VERSION = 1 };

static const char *const file_keys[] = {"version",   "enabled",   "result",     "ends-at-reset",
                                        "families",  "functions", "unknown",    "uses-end",
                                        "uses-last", "streams",   "never-wait", NULL};
// In the order of ResultKind.
static const char *const result_kinds[] = {"other", "status", "pointer", "pure", "never", NULL};

void state_name(const Reader *reader, const Node *node, const char *name, const Model *model) {
    const Node *earlier = g_hash_table_lookup(reader->stated, name);
    if (earlier)
        document_fail(reader->document, node, "`%s` is modelled twice, also on line %u", name, earlier->line);
    g_hash_table_insert(reader->stated, g_strdup(name), (Node *)node);
    if (!document_failed(reader->document)) registry_add_name(reader->set, name, reader->origin, model);
}

GPtrArray *expand_names(const Reader *reader, const Node *item) {
    GPtrArray *expanded = g_ptr_array_new_with_free_func(g_free);
    const char *text = document_text(reader->document, item);
    const char *problem = text ? name_expand(text, expanded) : NULL;
    if (problem) document_fail(reader->document, item, "bad name `%s`: %s", text, problem);
    return expanded;
}

void read_names(const Reader *reader, const Node *names, const Model *model) {
    for (const Node *item = node_first(names); item; item = node_next(names, item)) {
        g_autoptr(GPtrArray) expanded = expand_names(reader, item);
        for (guint i = 0; i < expanded->len; i++)
            state_name(reader, item, g_ptr_array_index(expanded, i), model);
    }
}

static void read_uses(const Reader *reader, const Node *names, bool do_end) {
    for (const Node *item = node_first(names); item; item = node_next(names, item)) {
        g_autoptr(GPtrArray) expanded = expand_names(reader, item);
        for (guint i = 0; i < expanded->len; i++)
            registry_add_uses(reader->set, g_ptr_array_index(expanded, i), reader->origin, do_end);
    }
}

static void read_never_waiting(const Reader *reader, const Node *names) {
    for (const Node *item = node_first(names); item; item = node_next(names, item))
        g_ptr_array_extend_and_steal(reader->set->never_waiting, expand_names(reader, item));
}

FamilyEntry *read_family_id(const Reader *reader, const Node *node) {
    const char *id = document_text(reader->document, node);
    if (!id) return NULL;
    FamilyEntry *entry = registry_find_family(reader->set, id);
    if (entry) return entry;
    const GPtrArray *families = reader->set->families;
    const char **ids = ARENA_ARRAY(reader->set->arena, const char *, families->len + 1);
    for (guint i = 0; i < families->len; i++) ids[i] = ((const Family *)g_ptr_array_index(families, i))->id;
    document_fail_unknown(reader->document, node, "family", ids);
    return NULL;
}

ModelPlace read_place(const Reader *reader, const Node *node) {
    ModelPlace place;
    const char *text = document_text(reader->document, node);
    if (!text) return place_of(MODEL_NOWHERE);
    if (place_parse(text, reader->set->arena, &place)) return place;
    document_fail(
        reader->document, node,
        "bad place `%s`; write `ret`, an argument from 0 (`1`, `last`), what it points to (`*1`), its "
        "elements (`1[]`), or a field of one of those (`*1.data`)",
        text);
    return place_of(MODEL_NOWHERE);
}

Model *read_model(const Reader *reader, const Node *map, const Effect *effects, uint32_t effect_count) {
    Document *document = reader->document;
    const Node *status = node_get(map, "status");
    ResultKind usual = status ? RESULT_POINTER : reader->result;
    Model *model = ARENA_NEW(reader->set->arena, Model);
    model->result = (ResultKind)document_choice(document, node_get(map, "result"), result_kinds, (int)usual);
    model->status = read_place(reader, status);
    model->effects = effects;
    model->effect_count = effect_count;
    if (status && model->result != RESULT_POINTER)
        document_fail(document, status, "`status` goes only with `result: pointer`");
    if (status && !model->status.is_pointee)
        document_fail(document, status, "`status` is written through an argument, as in \"*last\"");
    return model;
}

void read_size(const Reader *reader, const Node *factors, Effect *acquisition) {
    for (const Node *item = node_first(factors); item; item = node_next(factors, item)) {
        ModelPlace factor = read_place(reader, item);
        if (!place_is_numbered_argument(factor))
            document_fail(reader->document, item,
                          "`size` takes arguments by their numbers, as in `1` or `[0, 1]`");
        else if (acquisition->size_factor_count == MODEL_MAX_SIZE_FACTORS)
            document_fail(reader->document, item, "`size` takes at most %d arguments",
                          MODEL_MAX_SIZE_FACTORS);
        else
            acquisition->size_factors[acquisition->size_factor_count++] = factor.argument;
    }
}

static void read_section(const Reader *reader, const char *key,
                         void (*read_entry)(const Reader *, const Node *)) {
    const Node *section = node_get(document_root(reader->document), key);
    if (!document_map(reader->document, section, NULL)) return;
    for (const Node *entry = section->first; entry && !document_failed(reader->document); entry = entry->next)
        read_entry(reader, entry);
}

void read_declarations(ModelSet *set, Document *document) {
    const Node *root = document_root(document);
    // A later version may have other keys, so a version that is there is judged first.
    if (node_get(root, "version")) document_check_version(document, FORMAT_VERSION);
    document_map(document, root, file_keys);
    document_check_version(document, FORMAT_VERSION);
    document_flag(document, node_get(root, "enabled"), true);
    Reader reader = {
        .set = set,
        .document = document,
        .ends_at_reset = document_flag(document, node_get(root, "ends-at-reset"), false),
    };
    read_section(&reader, "families", declare_family);
}

void read_definitions(ModelSet *set, Document *document, const char *origin) {
    const Node *root = document_root(document);
    g_autoptr(GHashTable) stated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {
        .set = set,
        .document = document,
        .origin = arena_strdup(set->arena, origin),
        .result = (ResultKind)document_choice(document, node_get(root, "result"), result_kinds, RESULT_OTHER),
        .stated = stated,
    };
    read_section(&reader, "families", define_family);
    read_section(&reader, "functions", define_function);
    read_section(&reader, "streams", define_queueing);
    read_never_waiting(&reader, node_get(root, "never-wait"));
    read_names(&reader, node_get(root, "unknown"), NULL);
    read_uses(&reader, node_get(root, "uses-end"), true);
    read_uses(&reader, node_get(root, "uses-last"), false);
}
