// Reads an entry of `families`. With `acquired-by` it also stands for the usual pair of functions.
#include "model/reader.h"

#include "model/place.h"

#include <string.h>

static const char *const family_keys[] = {"noun",   "release", "memory",        "quiet",       "counted",
                                          "pooled", "like",    "ends-at-reset", "acquired-by", "at",
                                          "size",   "result",  "status",        "released-by", "retained-by",
                                          "duty",   "shared",  "reused",        NULL};

static void read_text(const Reader *reader, const Node *node, const char **text) {
    const char *given = document_text(reader->document, node);
    if (given) *text = arena_strdup(reader->set->arena, given);
}

static void read_flag(const Reader *reader, const Node *node, bool *flag) {
    *flag = document_flag(reader->document, node, *flag);
}

// A family that an earlier model stated keeps whatever this one leaves out.
void declare_family(const Reader *reader, const Node *node) {
    if (!document_map(reader->document, node, family_keys)) return;
    const char *id = node->key->text;
    const Node *release = node_get(node, "release");
    FamilyEntry *entry = registry_find_family(reader->set, id);
    if (strcmp(id, "any") == 0) document_fail(reader->document, node->key, "`any` cannot name a family");
    if (!entry && !release)
        document_fail(reader->document, node->key, "the family `%s` needs a `release`, such as `my_free(%%)`",
                      id);
    if (release && !strchr(release->text, '%'))
        document_fail(reader->document, release,
                      "`release` is a call with `%%` for the buffer, such as `my_free(%%)`");
    if (document_failed(reader->document)) return;
    if (!entry) {
        entry = registry_add_family(reader->set, id);
        entry->family.noun = "buffer";
        entry->family.ends_at_reset = reader->ends_at_reset;
    }
    Family *family = &entry->family;
    read_text(reader, node_get(node, "noun"), &family->noun);
    read_text(reader, release, &family->release);
    read_flag(reader, node_get(node, "memory"), &family->is_memory);
    read_flag(reader, node_get(node, "quiet"), &family->is_quiet);
    read_flag(reader, node_get(node, "counted"), &family->is_counted);
    read_flag(reader, node_get(node, "duty"), &family->is_duty);
    read_flag(reader, node_get(node, "shared"), &family->is_shared);
    read_flag(reader, node_get(node, "reused"), &family->is_reused);
    read_flag(reader, node_get(node, "pooled"), &family->is_pooled);
    read_flag(reader, node_get(node, "ends-at-reset"), &family->ends_at_reset);
}

static Effect *effect_on(const Reader *reader, EffectKind kind, ModelPlace place, const FamilyEntry *entry) {
    Effect *effect = ARENA_NEW(reader->set->arena, Effect);
    *effect = (Effect){
        .kind = kind,
        .place = place,
        .source = place_of(MODEL_NOWHERE),
        .families = registry_only(reader->set, entry),
        .family_count = 1,
        .only_on_success = kind == EFFECT_ACQUIRE,
        .slot_argument = MODEL_NOWHERE,
    };
    return effect;
}

static void define_acquirers(const Reader *reader, const Node *node, const FamilyEntry *entry) {
    Effect *effect = effect_on(reader, EFFECT_ACQUIRE, read_place(reader, node_get(node, "at")), entry);
    const Model *model = read_model(reader, node, effect, 1);
    if (effect->place.argument == MODEL_NOWHERE)
        effect->place = model->result == RESULT_STATUS ? place_pointee(0) : place_of(MODEL_RESULT);
    check_acquisition(reader, node, model, effect);
    read_size(reader, node_get(node, "size"), effect);
    read_names(reader, node_get(node, "acquired-by"), model);
}

// The argument that `%` is in: 1 for `pool_put(pool, %)`.
static int buffer_argument(const char *call) {
    int argument = 0;
    for (; *call != '%'; call++) argument += *call == ',';
    return argument;
}

// A release or a retain gives no pointer, whatever the file's other functions do.
static const Model *count_model(const Reader *reader, EffectKind kind, const FamilyEntry *entry) {
    Effect *effect = effect_on(reader, kind, place_of(buffer_argument(entry->family.release)), entry);
    if (kind == EFFECT_RELEASE) registry_add_release(reader->set, effect);
    Model *model = read_model(reader, NULL, effect, 1);
    if (model->result != RESULT_STATUS) model->result = RESULT_OTHER;
    return model;
}

static void define_implied_release(const Reader *reader, const Node *node, const FamilyEntry *entry) {
    const char *call = entry->family.release;
    g_autofree char *name = g_strndup(call, strspn(call, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:"));
    if (*name && call[strlen(name)] == '(')
        state_name(reader, node, name, count_model(reader, EFFECT_RELEASE, entry));
    else
        document_fail(reader->document, node,
                      "`%s` is no plain call, so `released-by` must name its function", call);
}

static void read_like(const Reader *reader, const Node *like, FamilyEntry *entry) {
    if (like && strcmp(like->text, "any") == 0) {
        entry->is_like_any = true;
        return;
    }
    FamilyEntry *other = read_family_id(reader, like);
    if (other) registry_join_families(entry, other);
}

static void forbid_acquirer_keys(const Reader *reader, const Node *node) {
    static const char *const keys[] = {"at", "size", "result", "status"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const Node *value = node_get(node, keys[i]);
        if (value) document_fail(reader->document, value->key, "`%s` goes only with `acquired-by`", keys[i]);
    }
}

void define_family(const Reader *reader, const Node *node) {
    FamilyEntry *entry = registry_find_family(reader->set, node->key->text);
    const Node *acquirers = node_get(node, "acquired-by");
    const Node *releasers = node_get(node, "released-by");
    const Node *retainers = node_get(node, "retained-by");
    const Node *release = node_get(node, "release");
    read_like(reader, node_get(node, "like"), entry);
    if (acquirers)
        define_acquirers(reader, node, entry);
    else
        forbid_acquirer_keys(reader, node);
    if (releasers)
        read_names(reader, releasers, count_model(reader, EFFECT_RELEASE, entry));
    else if (acquirers && release)
        define_implied_release(reader, release, entry);
    if (retainers && !entry->family.is_counted)
        document_fail(reader->document, retainers->key, "`retained-by` needs `counted: true`");
    if (retainers) read_names(reader, retainers, count_model(reader, EFFECT_RETAIN, entry));
}
