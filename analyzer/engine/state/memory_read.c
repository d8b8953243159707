// Reading the symbolic memory, also through array indices that are not known.
#include "engine/state/memory_read.h"
#include "engine/logic/algebra.h"
#include "engine/state/value.h"

enum { MAX_ALIASES = 32, MAX_ADDRESS_DEPTH = 40 };

void memory_list(Frame *frame, Term *address) {
    while (address && !address->is_listed) {
        address->is_listed = true;
        Term *parent = term_parent(&frame->terms, address);
        if (parent) {
            address->next_sibling = parent->first_child;
            parent->first_child = address;
            parent->has_varying_element |=
                address->kind == TERM_ELEMENT && address->right->kind != TERM_CONSTANT;
        }
        address = parent;
    }
}

Term *memory_rebase(Terms *terms, Term *child, Term *parent) {
    if (child->kind == TERM_FIELD) return term_field(terms, parent, child->entity);
    if (child->kind == TERM_CONTAINER) return term_container(terms, parent, child->entity);
    Term *first = parent->kind == TERM_BLOCK ? parent->left : term_unary(terms, TERM_DECAY, parent);
    return child->kind == TERM_ELEMENT ? term_element(terms, first, child->right, child->number) : first;
}

const Value *memory_part(Frame *frame, const Value *whole, Term *child) {
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(choice, whole) {
        Term *part = choice->term;
        if (part->kind == TERM_CONTENTS)
            part = term_unary(&frame->terms, TERM_CONTENTS, memory_rebase(&frame->terms, child, part->left));
        else if (part->kind == TERM_FRESH || part->kind == TERM_INITIAL)
            part = term_unary(&frame->terms, TERM_CONTENTS, memory_rebase(&frame->terms, child, part));
        else if (!term_is_null(part) && part->kind != TERM_UNSET)
            part = frame_fresh(frame, TERM_IS_VAGUE);
        value_add(frame, &builder, choice->guard, part);
    }
    return value_finish(frame, &builder);
}

// NULL where neither the address nor anything around it was written.
static const Value *read_written(Frame *frame, Term *address) {
    if (address->cell) return address->cell;
    Term *parent = term_parent(&frame->terms, address);
    const Value *whole = parent ? read_written(frame, parent) : NULL;
    // The engine's own fields belong to the object, not to the bytes that were copied into it.
    if (!whole || (address->kind == TERM_FIELD && !((const Field *)address->entity)->owner)) return NULL;
    return memory_part(frame, whole, address);
}

const Value *memory_read(Frame *frame, Term *address) {
    const Value *value = read_written(frame, address);
    return value ? value : term_unary(&frame->terms, TERM_CONTENTS, address)->alone;
}

typedef struct {
    uint32_t count;
    bool is_partial; // another address overlaps, but stands for elements beyond those being read
    Term *addresses[MAX_ALIASES];
} Aliases;

static void add_alias(Aliases *aliases, Term *address) {
    if (address && address->is_listed && aliases->count < MAX_ALIASES)
        aliases->addresses[aliases->count++] = address;
}

static Term *counter_of(Term *index) {
    Term *base = index->kind == TERM_SUM ? index->left : index;
    return term_has(base, TERM_IS_COUNTER) ? base : NULL;
}

static bool counter_excludes(const Term *element, int64_t bytes) {
    Term *counter = counter_of(element->right);
    if (!counter) return false;
    int64_t index = (bytes / element->number) - (counter == element->right ? 0 : element->right->number);
    if (counter->left && counter->left->kind == TERM_CONSTANT && index < counter->left->number) return true;
    return counter->right && counter->right->kind == TERM_CONSTANT && index >= counter->right->number;
}

static bool has_known_offset(const Term *element, int64_t *bytes) {
    *bytes = element->kind == TERM_ELEMENT ? element->right->number : 0;
    return element->kind != TERM_ELEMENT || element->right->kind == TERM_CONSTANT;
}

static bool may_coincide(const Term *a, const Term *b) {
    int64_t a_bytes, b_bytes, distance;
    bool a_is_known = has_known_offset(a, &a_bytes), b_is_known = has_known_offset(b, &b_bytes);
    if (a_is_known && b_is_known) return a_bytes == b_bytes;
    if (!a_is_known && !b_is_known && a->right->kind == TERM_LITERAL && b->right->kind == TERM_LITERAL)
        return a->right == b->right;
    if (a_is_known || b_is_known)
        return !(a_is_known ? counter_excludes(b, a_bytes) : counter_excludes(a, b_bytes));
    return a->number != b->number || !term_distance(a->right, b->right, &distance) || distance == 0;
}

// The loop that reads stops before the loop that wrote did.
static bool stops_short(const Term *read, const Term *written) {
    if (read->kind != TERM_ELEMENT || written->kind != TERM_ELEMENT) return false;
    const Term *a = read->right, *b = written->right;
    int64_t distance;
    if (term_has(a, TERM_COUNTS_DOWN)) return false;
    return term_has(a, TERM_IS_COUNTER) && term_has(b, TERM_IS_COUNTER) && a->right && b->right &&
           term_distance(a->right, b->right, &distance) && distance < 0;
}

static void add_elements_of(Frame *frame, Aliases *aliases, Term *element, const Term *block) {
    for (Term *other = block->first_child; other; other = other->next_sibling) {
        guards_spend(frame->guards, 1);
        if (other == element || other->kind == TERM_FIELD || !may_coincide(element, other)) continue;
        if (stops_short(element, other))
            aliases->is_partial = true;
        else
            add_alias(aliases, other);
    }
}

static void find_aliases(Frame *frame, Term *address, Aliases *aliases) {
    aliases->count = 0;
    if (address->kind == TERM_BLOCK && address->left->candidates) {
        EACH_CHOICE(candidate, address->left->candidates)
        add_alias(aliases, term_block(&frame->terms, candidate->term));
    }
    for (uint32_t i = 0; address->candidates && i < address->candidates->count; i++)
        add_alias(aliases, address->candidates->choices[i].term);
    Term *parent = term_parent(&frame->terms, address);
    if (!parent) return;
    Aliases outer;
    outer.is_partial = false;
    find_aliases(frame, parent, &outer);
    aliases->is_partial |= outer.is_partial;
    bool is_member = address->kind == TERM_FIELD || address->kind == TERM_CONTAINER;
    for (uint32_t i = 0; i < outer.count; i++) {
        if (!is_member) {
            add_elements_of(frame, aliases, address, outer.addresses[i]);
            continue;
        }
        Term *member = memory_rebase(&frame->terms, address, outer.addresses[i]);
        if (outer.addresses[i]->cell) memory_list(frame, member);
        add_alias(aliases, member);
    }
    if (!is_member) add_elements_of(frame, aliases, address, parent);
}

static Value *new_list(Frame *frame, size_t capacity) {
    guards_spend(frame->guards, capacity / 4);
    return arena_alloc(frame->arena, sizeof(Value) + (capacity * sizeof(Choice)));
}

const Value *memory_aliases(Frame *frame, Term *address) {
    Aliases aliases;
    aliases.is_partial = false;
    find_aliases(frame, address, &aliases);
    // Candidates that the caller provided have no cells here, but are aliases all the same.
    const Value *candidates = address->root->candidates;
    Value *list = new_list(frame, aliases.count + (candidates ? candidates->count : 0));
    for (uint32_t i = 0; i < aliases.count; i++)
        list->choices[list->count++] = (Choice){GUARD_ALWAYS, aliases.addresses[i]};
    if (!candidates || address->kind != TERM_FIELD || address->left != address->root) return list;
    EACH_CHOICE(candidate, candidates) {
        if (!term_has(candidate->term, TERM_IS_ENTRY)) continue;
        Term *member = term_field(&frame->terms, candidate->term, address->entity);
        list->choices[list->count++] = (Choice){GUARD_ALWAYS, member};
    }
    return list;
}

// The address or the part around it that was written last, or NULL.
static const Term *latest_write(Frame *frame, Term *address) {
    const Term *latest = NULL;
    for (; address; address = term_parent(&frame->terms, address))
        if (address->cell && (!latest || address->written_at > latest->written_at)) latest = address;
    return latest;
}

// An element's own cell is not to be trusted if it was last written on other paths, or if another index that
// may be the same was written since.
static bool may_be_stale(Frame *frame, Term *address) {
    const Term *array = address;
    while (array && !array->has_varying_element) array = term_parent(&frame->terms, (Term *)array);
    const Term *own = array && array != address && address->cell ? latest_write(frame, address) : NULL;
    if (!own) return false;
    Aliases aliases;
    aliases.is_partial = false;
    find_aliases(frame, address, &aliases);
    for (uint32_t i = 0; i < aliases.count; i++) {
        const Term *other = aliases.addresses[i];
        if (!other->cell || !value_has_object(value_on_path(frame, other->cell))) continue;
        if (other->written_at > own->written_at || unless(frame, frame->path, own->written_on)) return true;
    }
    return false;
}

bool memory_is_ambiguous(Frame *frame, Term *address) {
    if (address->is_listed) return may_be_stale(frame, address);
    if (address->root->candidates) return true;
    Aliases aliases;
    aliases.is_partial = false;
    find_aliases(frame, address, &aliases);
    return aliases.count || aliases.is_partial;
}

static Term *as_scalar(Frame *frame, Term *term) {
    if (term->kind != TERM_CONTENTS) return term;
    if (term->depth > MAX_ADDRESS_DEPTH) return frame_fresh(frame, TERM_IS_VAGUE);
    return term_unary(&frame->terms, TERM_INITIAL, term->left);
}

static void add_candidates(Frame *frame, Value *list, const Value *value) {
    EACH_CHOICE(choice, value) {
        if (choice->term->kind >= TERM_LOCAL)
            list->choices[list->count++] = (Choice){choice->guard, as_scalar(frame, choice->term)};
    }
}

bool memory_is_swept(Term *address) {
    bool is_swept = address->root->is_swept;
    if (address->root->candidates && !is_swept) return false;
    for (; address != address->root; address = address->left) {
        if (address->kind != TERM_ELEMENT || address->right->kind == TERM_CONSTANT) continue;
        if (!counter_of(address->right)) return false;
        is_swept = true;
    }
    return is_swept;
}

// An unknown that may be what any of the aliases holds. Releasing it, or giving it away, gives up on them
// all.
static Term *load_any(Frame *frame, Term *address) {
    const Value *aliases = memory_aliases(frame, address);
    const Value *own = memory_read(frame, address);
    size_t capacity = own->count;
    EACH_CHOICE(alias, aliases) capacity += memory_read(frame, alias->term)->count;
    Value *candidates = new_list(frame, capacity);
    add_candidates(frame, candidates, own);
    EACH_CHOICE(alias, aliases) add_candidates(frame, candidates, memory_read(frame, alias->term));
    Term *unknown = frame_vague(frame, REASON_UNKNOWN_INDEX);
    if (!candidates->count) return unknown;
    unknown->candidates = candidates;
    unknown->is_swept = memory_is_swept(address);
    return unknown;
}

// What a constant table of functions has there; NULL for any other address.
static Term *table_entry(Frame *frame, const Term *address) {
    if (address->kind != TERM_FIELD || address->left->kind != TERM_GLOBAL) return NULL;
    const Symbol *table = address->left->entity;
    const Field *field = address->entity;
    if (!table->is_table || !field->owner || field->owner->is_assigned || field->shape != IR_POINTER ||
        field->is_array || address->cell || address->left->cell)
        return NULL;
    const TableEntry *entry = table->entries;
    while (entry && entry->field != field) entry = entry->next;
    if (!entry) return field->record || field->leads_to_reals ? NULL : term_constant(&frame->terms, 0);
    return entry->function ? term_make(&frame->terms, TERM_FUNCTION, NULL, NULL, 0, entry->function) : NULL;
}

const Value *memory_load(Frame *frame, Term *address) {
    const Term *entry = table_entry(frame, address);
    if (entry) return entry->alone;
    if (address->kind == TERM_GLOBAL && ((const Symbol *)address->entity)->is_constant)
        return value_constant(frame, ((const Symbol *)address->entity)->initial);
    if (term_is_unfollowed(address)) return frame_vague(frame, REASON_UNKNOWN_INDEX)->alone;
    if (address->root->kind == TERM_CONSTANT) return value_vague(frame);
    address->root->is_read_through = true;
    if (address->kind != TERM_LOCAL && !term_is_loan(address) && memory_is_ambiguous(frame, address))
        return load_any(frame, address)->alone;
    const Value *value = value_on_path(frame, memory_read(frame, address));
    if (value->count == 1 && value->choices[0].term->kind != TERM_CONTENTS) return value;
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(choice, value) {
        Term *term = choice->term;
        bool is_ambiguous = term->kind == TERM_CONTENTS && term->left->root->candidates;
        value_add(frame, &builder, choice->guard,
                  is_ambiguous ? load_any(frame, term->left) : as_scalar(frame, term));
    }
    return value_finish(frame, &builder);
}

const Value *memory_load_value(Frame *frame, const Value *addresses) {
    if (addresses->count == 1) return memory_load(frame, addresses->choices[0].term);
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(address, addresses)
    value_add_all(frame, &builder, address->guard, memory_load(frame, address->term));
    return value_finish(frame, &builder);
}
