// Reads an entry of `functions`: its result, and one effect in place or a list of them under `effects`.
#include "model/reader.h"

#include "model/place.h"

#include <string.h>

// How an effect is written: `VERB: PLACE`, and the keys that may go with it.
typedef struct {
    const char *verb;
    EffectKind kind;
    const char *required;
    const char
        *source; // the key that holds the effect's source; where that is the verb, `to` or `in` is its place
    const char *optional[9];
} EffectForm;

static const EffectForm forms[] = {
    {"acquires",
     EFFECT_ACQUIRE,
     "family",
     "lives-in",
     {"size", "count", "only-if-null", "lives-in", "unless-is", "unless-lent", "slot", "or-retains"}},
    {"releases", EFFECT_RELEASE, "family", NULL, {"on-success", "deleter"}},
    {"retains", EFFECT_RETAIN, NULL, NULL, {"on-success", "family"}},
    {"takes", EFFECT_TAKE, NULL, NULL, {"on-success"}},
    {"copies", EFFECT_COPY, "to", "copies", {"on-success"}},
    {"view", EFFECT_VIEW, "of", "of", {"on-success"}},
    {"alias", EFFECT_ALIAS, "of", "of", {"on-success"}},
    {"clears", EFFECT_ALIAS, NULL, NULL, {"on-success"}},
    {"shows", EFFECT_SHOW, "in-views", "shows", {"on-success"}},
    {"holds", EFFECT_HOLD, "in", "holds", {"on-success"}},
    {"fills", EFFECT_FILL, NULL, "with", {"with", "on-success"}},
    {"increments", EFFECT_INCREMENT, NULL, "by", {"by", "gives"}},
    {"decrements", EFFECT_DECREMENT, NULL, "by", {"by", "gives"}},
    {"ignores", EFFECT_IGNORE, NULL, NULL, {NULL}},
    {"resets", EFFECT_RESET, NULL, NULL, {NULL}},
    {"retains-context", EFFECT_RETAIN_CONTEXT, NULL, NULL, {NULL}},
    {"releases-context", EFFECT_RELEASE_CONTEXT, NULL, NULL, {NULL}},
    {"trims", EFFECT_TRIM, NULL, NULL, {NULL}},
    {"lends", EFFECT_LEND, NULL, "lends", {"to", "slot", "slot-argument", "only-contents", "on-success"}},
    {"empties", EFFECT_LEND, "slot", NULL, {"slot-argument", "on-success"}},
    {"inspects", EFFECT_LEND, NULL, NULL, {NULL}},
    {"recalls", EFFECT_RECALL, NULL, "from", {"from", "slot", "slot-argument", "on-success"}},
    {"begins-capture", EFFECT_BEGIN_CAPTURE, NULL, NULL, {NULL}},
    {"ends-capture", EFFECT_END_CAPTURE, NULL, NULL, {NULL}},
};

// The keys of a function itself come first; an item of `effects` has only the others.
enum { FUNCTION_KEY_COUNT = 6 };
static const char *const keys[] = {"also",
                                   "result",
                                   "status",
                                   "prints",
                                   "compares",
                                   "effects",
                                   "acquires",
                                   "releases",
                                   "retains",
                                   "takes",
                                   "copies",
                                   "view",
                                   "alias",
                                   "holds",
                                   "fills",
                                   "ignores",
                                   "resets",
                                   "trims",
                                   "family",
                                   "size",
                                   "count",
                                   "only-if-null",
                                   "or-retains",
                                   "increments",
                                   "decrements",
                                   "by",
                                   "gives",
                                   "on-success",
                                   "to",
                                   "of",
                                   "in",
                                   "with",
                                   "lives-in",
                                   "lends",
                                   "empties",
                                   "recalls",
                                   "begins-capture",
                                   "ends-capture",
                                   "from",
                                   "slot",
                                   "slot-argument",
                                   "only-contents",
                                   "inspects",
                                   "clears",
                                   "shows",
                                   "in-views",
                                   "unless-is",
                                   "unless-lent",
                                   "deleter",
                                   "retains-context",
                                   "releases-context",
                                   NULL};
static const char *const *const effect_keys = keys + FUNCTION_KEY_COUNT;

static const EffectForm *find_form(const Node *map) {
    for (const Node *value = map->first; value; value = value->next)
        for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
            if (strcmp(forms[i].verb, value->key->text) == 0) return &forms[i];
    return NULL;
}

static bool form_has_key(const EffectForm *form, const char *key) {
    return strcmp(form->verb, key) == 0 || g_strcmp0(form->required, key) == 0 ||
           g_strv_contains(form->optional, key);
}

// `form` is NULL where the map names no effect.
static void check_form(const Reader *reader, const Node *map, const EffectForm *form) {
    for (const Node *value = map->first; value; value = value->next) {
        const char *key = value->key->text;
        if (!g_strv_contains(effect_keys, key) || (form && form_has_key(form, key))) continue;
        if (form)
            document_fail(reader->document, value->key,
                          "`%s` does not go with `%s`; list several effects under `effects`", key,
                          form->verb);
        else
            document_fail(reader->document, value->key,
                          "`%s` needs an effect, such as `acquires` or `releases`", key);
    }
    if (form && form->required && !node_get(map, form->required))
        document_fail(reader->document, node_get(map, form->verb), "`%s` needs `%s`", form->verb,
                      form->required);
}

static void read_families(const Reader *reader, const Node *ids, Effect *effect) {
    if (!ids || (effect->kind == EFFECT_RELEASE && strcmp(ids->text, "any") == 0)) return;
    uint32_t count = 0;
    for (const Node *id = node_first(ids); id; id = node_next(ids, id)) count++;
    if (count == 0 || (count > 1 && effect->kind == EFFECT_ACQUIRE)) {
        document_fail(reader->document, ids, "`family` takes one family, or for a release a list of them");
        return;
    }
    const Family **families = ARENA_ARRAY(reader->set->arena, const Family *, count);
    effect->families = families;
    for (const Node *id = node_first(ids); id; id = node_next(ids, id)) {
        const FamilyEntry *entry = read_family_id(reader, id);
        if (entry) families[effect->family_count++] = &entry->family;
    }
}

static bool takes_no_place(EffectKind kind) {
    return kind == EFFECT_RESET || kind == EFFECT_TRIM || kind == EFFECT_BEGIN_CAPTURE ||
           kind == EFFECT_RETAIN_CONTEXT || kind == EFFECT_RELEASE_CONTEXT;
}

static void read_places(const Reader *reader, const Node *map, const EffectForm *form, Effect *effect) {
    const Node *operand = node_get(map, form->verb);
    effect->place = effect->source = place_of(MODEL_NOWHERE);
    if (takes_no_place(form->kind)) {
        if (!document_flag(reader->document, operand, true))
            document_fail(reader->document, operand, "`%s` takes only `true`; leave it out otherwise",
                          form->verb);
        return;
    }
    if (form->source) effect->source = read_place(reader, node_get(map, form->source));
    bool verb_is_source = g_strcmp0(form->source, form->verb) == 0;
    const Node *target = node_get(map, form->required ? form->required : "to");
    effect->place = read_place(reader, verb_is_source ? target : operand);
    bool needs_argument =
        form->kind == EFFECT_RELEASE || form->kind == EFFECT_TAKE || form->kind == EFFECT_IGNORE;
    if (needs_argument && effect->place.argument == MODEL_RESULT)
        document_fail(reader->document, operand, "`%s` takes an argument, not `ret`", form->verb);
}

static void read_count(const Reader *reader, const Node *node, Effect *effect) {
    if (!node) return;
    ModelPlace count = read_place(reader, node);
    if (!effect->place.is_each || count.argument == MODEL_RESULT || count.is_each)
        document_fail(reader->document, node,
                      "`count` names the argument that gives the length of an array such as \"1[]\"");
    effect->count = arena_copy(reader->set->arena, &count, sizeof count);
}

static const ModelPlace *read_optional_place(const Reader *reader, const Node *node) {
    ModelPlace place = read_place(reader, node);
    return node ? arena_copy(reader->set->arena, &place, sizeof place) : NULL;
}

static void read_slot(const Reader *reader, const Node *map, Effect *effect) {
    const char *name = document_text(reader->document, node_get(map, "slot"));
    const Node *argument = node_get(map, "slot-argument");
    ModelPlace place = read_place(reader, argument);
    effect->slot = name ? registry_slot(reader->set, name) : NULL;
    effect->slot_argument = place.argument;
    if (argument && !place_is_numbered_argument(place))
        document_fail(reader->document, argument,
                      "`slot-argument` takes an argument by its number, as in `1`");
    if (argument && !name) document_fail(reader->document, argument->key, "`slot-argument` needs `slot`");
}

// Without a holder, nothing could replace a lend or take its contents over.
static void check_lend(const Reader *reader, const Node *map, const Effect *lend) {
    if (lend->place.argument == MODEL_NOWHERE && lend->only_contents)
        document_fail(reader->document, map, "`only-contents` needs a holder, as in `to: 0`");
}

void check_acquisition(const Reader *reader, const Node *map, const Model *model, const Effect *acquisition) {
    ModelPlace place = acquisition->place;
    bool is_plain_argument =
        place.argument != MODEL_RESULT && !place.is_pointee && !place.is_each && !place.field;
    if (acquisition->family_count && is_plain_argument != acquisition->families[0]->is_duty)
        document_fail(reader->document, map,
                      "a new buffer goes to `ret` or through an argument, as in \"*0\"; only a family with "
                      "`duty: true` "
                      "is acquired at a plain argument");
    if (acquisition->place.argument == MODEL_RESULT && model->result != RESULT_POINTER &&
        model->result != RESULT_OTHER)
        document_fail(reader->document, map,
                      "a function that returns its buffer needs `result: pointer` or `result: other`");
}

static Gives read_gives(const Reader *reader, const Node *node) {
    static const char *const words[] = {"new", "old", "is-zero", NULL};
    return (Gives)document_choice(reader->document, node, words, GIVES_NEW);
}

static void read_effect(const Reader *reader, const Node *map, const Model *model, Effect *effect) {
    const EffectForm *form = find_form(map);
    check_form(reader, map, form);
    if (!form) {
        document_fail(reader->document, map, "expected an effect, such as `acquires` or `releases`");
        return;
    }
    effect->kind = form->kind;
    read_places(reader, map, form, effect);
    read_families(reader, node_get(map, "family"), effect);
    read_size(reader, node_get(map, "size"), effect);
    read_count(reader, node_get(map, "count"), effect);
    read_slot(reader, map, effect);
    effect->only_contents = document_flag(reader->document, node_get(map, "only-contents"), false);
    effect->only_into_null = document_flag(reader->document, node_get(map, "only-if-null"), false);
    effect->only_on_success =
        document_flag(reader->document, node_get(map, "on-success"), form->kind == EFFECT_ACQUIRE);
    effect->unless_is = read_optional_place(reader, node_get(map, "unless-is"));
    effect->unless_lent = read_optional_place(reader, node_get(map, "unless-lent"));
    effect->or_retains = read_optional_place(reader, node_get(map, "or-retains"));
    effect->gives = read_gives(reader, node_get(map, "gives"));
    effect->is_deleter = document_flag(reader->document, node_get(map, "deleter"), false);
    if (form->kind == EFFECT_ACQUIRE && !effect->unless_lent != !effect->slot)
        document_fail(reader->document, map, "in an acquisition, `unless-lent` and `slot` go together");
    if (form->kind == EFFECT_SHOW && !effect->place.field)
        document_fail(reader->document, map, "`in-views` names a field, as in `0.tensor::buffer`");
    if (form->kind == EFFECT_ACQUIRE) check_acquisition(reader, map, model, effect);
    if (form->kind == EFFECT_LEND) check_lend(reader, map, effect);
    if (form->kind == EFFECT_RELEASE) registry_add_release(reader->set, effect);
}

static void read_effects(const Reader *reader, const Node *function, Model *model) {
    const Node *list = node_get(function, "effects");
    const EffectForm *form = find_form(function);
    check_form(reader, function, form);
    if (form && list)
        document_fail(reader->document, list->key, "move `%s` into the list of `effects`", form->verb);
    if (form) list = function;
    for (const Node *item = node_first(list); item; item = node_next(list, item)) model->effect_count++;
    if (!model->effect_count) return;
    Effect *effect = ARENA_ARRAY(reader->set->arena, Effect, model->effect_count);
    model->effects = effect;
    for (const Node *item = node_first(list); item; item = node_next(list, item))
        if (form || document_map(reader->document, item, effect_keys))
            read_effect(reader, item, model, effect++);
}

void define_function(const Reader *reader, const Node *node) {
    if (!document_map(reader->document, node, keys)) return;
    Model *model = read_model(reader, node, NULL, 0);
    model->compares = document_flag(reader->document, node_get(node, "compares"), false);
    model->only_prints = document_flag(reader->document, node_get(node, "prints"), false);
    read_effects(reader, node, model);
    read_names(reader, node->key, model);
    read_names(reader, node_get(node, "also"), model);
}
