// Writing the symbolic memory, and logging what each write does to the pointers involved.
#include "engine/state/memory_write.h"
#include "engine/logic/algebra.h"
#include "engine/state/counting.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/events.h"
#include "engine/state/references.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

enum {
    MAX_COMPUTED_CHOICES = 3,
    MAX_TESTS_OF_COMPUTED = 6,
    MAX_TESTS_OF_FLAG = 40,
    MAX_TESTS_OF_STATUS = 24,
    PARTS_FOR_MANY_CHOICES = 16
};

static bool is_variable(const Term *address) {
    return address->root->kind == TERM_LOCAL && address->root->number != IR_RESULT;
}

// Whether what is stored there can be found again: in a variable, an object or the caller's memory.
static bool is_followed(const Term *address) {
    for (const Term *part = address; part != address->root; part = part->left)
        if (part->kind == TERM_VIEW) return false;
    const Term *root = address->root;
    if (term_is_unfollowed(address)) return false;
    return root->kind == TERM_LOCAL || root->kind == TERM_OBJECT ||
           (term_has(root, TERM_IS_ENTRY) && root->kind != TERM_OPERATION);
}

static Reason why_not_followed(const Term *address) {
    const Term *anchor = term_anchor(address);
    if (anchor->kind != TERM_FRESH)
        return is_followed(address) || anchor->kind == TERM_GLOBAL ? REASON_UNKNOWN_INDEX
                                                                   : REASON_COMPUTED_POINTER;
    if (!term_has(anchor, TERM_IS_VAGUE) || anchor->cause == REASON_UNKNOWN_RESULT)
        return REASON_UNKNOWN_MEMORY;
    return anchor->cause ? anchor->cause : REASON_TANGLED;
}

static bool is_in_array(const Term *address) {
    while (address->kind == TERM_FIELD) address = address->left;
    return address->kind == TERM_ELEMENT || address->kind == TERM_DECAY;
}

static bool may_be_several(const Term *term) {
    return term->kind == TERM_CONTENTS ? term->left->root->candidates != NULL
                                       : term->root->candidates != NULL;
}

// The object's further references share its story.
static void log_store(Frame *frame, const Store *store, Track *track, EventKind kind, Guard guard) {
    Event *event = frame_log(frame, track, kind, guard, store->inner);
    event->address = store->address;
    event->place = operand_place(frame, store->address);
    event->named = store->named;
    if (kind != EVENT_STORED) event->replacement = store->value;
    EACH_REFERENCE(reference, track) {
        Guard live = unless(frame, both(frame, guard, reference->acquired), reference->released);
        if (live) log_store(frame, store, reference, kind, live);
    }
}

static bool has_references(const Term *root) { return root->track && root->track->references; }

// A place that is known to own needs no more following, wherever its struct is.
static bool is_lost_from_sight(const Store *store, const Term *pointer) {
    Holding holding = enclosure_holding(store->address);
    if (!is_followed(store->address) && (!holding || term_is_unfollowed(store->address))) return true;
    bool is_plain_variable = is_variable(store->address) && !is_in_array(store->address);
    return !is_plain_variable && may_be_several(pointer) && holding != HOLDS_REFERENCE &&
           !has_references(pointer);
}

static void log_new_pointers(Frame *frame, const Store *store) {
    if (term_is_loan(store->address) || store->is_settled) return;
    EACH_CHOICE(choice, store->value) {
        Term *root = choice->term->root;
        if (root->kind < TERM_LOCAL) continue;
        bool is_away = is_lost_from_sight(store, choice->term);
        bool is_logged =
            root->kind == TERM_OBJECT || has_references(root) ||
            (!is_variable(store->address) && term_is_provided(root) && !term_has(root, TERM_IS_NUMBER));
        if (!is_away && !is_logged) continue;
        Guard guard = on_path(frame, both(frame, store->guard, choice->guard));
        // A pointer into a buffer is a view, which leaves the buffer with its owner.
        bool is_view = choice->term->kind == TERM_ELEMENT &&
                       (track_is_buffer(root->track) || term_is_in_reals(&frame->terms, choice->term));
        if (is_away)
            give_up(frame, choice->term, guard,
                    (Cause){.reason = why_not_followed(store->address), .is_loan = is_view});
        if (is_logged && guard) log_store(frame, store, frame_track(frame, root), EVENT_STORED, guard);
    }
}

// What the caller left in a place that may own it, or NULL.
static Term *callers_own(Frame *frame, const Store *store, const Term *old) {
    bool is_original =
        (old->kind == TERM_CONTENTS || old->kind == TERM_INITIAL) && old->left == store->address;
    if (!is_original || !frame->program->has_counts || !term_has(old, TERM_IS_ENTRY) ||
        !enclosure_holding(store->address))
        return NULL;
    return term_unary(&frame->terms, TERM_INITIAL, store->address);
}

static void log_old_pointers(Frame *frame, const Store *store, const Value *old) {
    if (term_is_loan(store->address)) return;
    bool ends_life = store->value->choices[0].term->kind == TERM_UNSET;
    EACH_CHOICE(choice, old) {
        Term *original = callers_own(frame, store, choice->term),
             *root = original ? original : choice->term->root;
        if (root->kind != TERM_OBJECT && !has_references(root) && !original) continue;
        Guard guard = on_path(frame, unless(frame, both(frame, store->guard, choice->guard),
                                            value_is(store->value, original ? original : choice->term)));
        if (!guard) continue;
        // What is added to a container joins what it held.
        if (track_is_contents(frame, root->track))
            doors_restore(frame, root->track,
                          unless(frame, guard, ends_life ? GUARD_ALWAYS : value_is_zero(frame, store->value)),
                          HANDED_OVER);
        log_store(frame, store, frame_track(frame, root), ends_life ? EVENT_UNSCOPED : EVENT_OVERWRITTEN,
                  guard);
    }
}

// An unknown value says that the callee was not followed there, not that it dropped the reference.
static void unsettle(Frame *frame, const Store *store) {
    Guard here = on_path(frame, store->guard);
    if (store->is_scribble ||
        (store->value->count == 1 && term_is_blank(store->value->choices[0].term) && !store->is_settled))
        store->address->settled = unless(frame, store->address->settled, here);
    references_take_out(frame, store->address, here, store->inner);
}

static bool is_number(const Frame *frame, const Term *address) {
    if (address->kind == TERM_FIELD) return ((const Field *)address->entity)->shape <= IR_REAL;
    return address->kind == TERM_LOCAL && frame->function->ir->variables[address->number].shape <= IR_REAL;
}

// Flags and statuses decide what becomes of buffers. Computed numbers rarely do, and a test of one that
// depends on many conditions would bring all of those into the path.
static bool is_worth_its_guards(const Frame *frame, const Term *address, const ValueBuilder *builder) {
    bool is_computed = false;
    for (const Choice *choice = builder->choices; choice < builder->choices + builder->count; choice++) {
        const Term *term = choice->term;
        bool is_old = term->kind == TERM_CONTENTS || (term->kind == TERM_INITIAL && term->left == address);
        is_computed |= !is_old && term->kind != TERM_CONSTANT && !term_has(term, TERM_IS_STATUS);
    }
    is_computed &= is_number(frame, address);
    // A loop leaves a standard container with no element, one, two or more.
    bool is_size = address->kind == TERM_FIELD && field_is_storage(address->entity);
    if (is_computed && builder->count > MAX_COMPUTED_CHOICES + (unsigned)is_size) return false;
    uint32_t limit = is_computed ? MAX_TESTS_OF_COMPUTED : MAX_TESTS_OF_FLAG;
    for (const Choice *choice = builder->choices; choice < builder->choices + builder->count; choice++)
        if (frame_is_tangled(frame, choice->guard, limit)) return false;
    return true;
}

// Of a status with too many codes, it is enough to know where it is zero. NULL if that is not simple either.
static const Value *blur_codes(Frame *frame, const ValueBuilder *builder) {
    Guard zero = GUARD_NEVER;
    Term *code = NULL;
    for (const Choice *choice = builder->choices; choice < builder->choices + builder->count; choice++) {
        zero = either(frame, zero, both(frame, choice->guard, term_is_zero(&frame->terms, choice->term)));
        if (choice->term->kind == TERM_CONSTANT && choice->term->number) code = choice->term;
    }
    if (!code || !zero || frame_is_tangled(frame, zero, MAX_TESTS_OF_STATUS)) return NULL;
    Term *other = frame_fresh(frame, TERM_IS_VAGUE | TERM_IS_STATUS);
    const Value *failure = value_choose(frame, term_is_zero(&frame->terms, other), code->alone, other->alone);
    return value_choose(frame, zero, value_constant(frame, 0), failure);
}

static bool is_code(const Choice *choice) {
    return choice->term->kind == TERM_CONSTANT || term_has(choice->term, TERM_IS_STATUS | TERM_IS_UNSET);
}

// An integer may hold one too.
static bool may_be_pointer(const Term *address, const Term *term) {
    return term->root->kind == TERM_OBJECT ||
           (term_is_provided(term) && !term_has(term, TERM_IS_NUMBER) && term->left != address);
}

bool memory_is_only_scribbled(const Term *address, const Choice *choices, uint32_t count) {
    for (const Choice *choice = choices; choice < choices + count; choice++)
        if (choice->term->kind != TERM_CONTENTS ||
            !(choice->term->left == address || term_is_blank(choice->term)))
            return false;
    return address->root->kind == TERM_GLOBAL;
}

static const Value *blur(Frame *frame, const Term *address, const ValueBuilder *builder) {
    if (memory_is_only_scribbled(address, builder->choices, builder->count))
        return term_unary(&frame->terms, TERM_CONTENTS, frame_fresh(frame, TERM_IS_VAGUE))->alone;
    uint32_t codes = 0;
    while (codes < builder->count && is_code(&builder->choices[codes])) codes++;
    const Value *status =
        codes == builder->count && is_number(frame, address) ? blur_codes(frame, builder) : NULL;
    if (status) return status;
    for (const Choice *choice = builder->choices; choice < builder->choices + builder->count; choice++)
        if (!is_number(frame, address) || may_be_pointer(address, choice->term))
            give_up(frame, choice->term, GUARD_ALWAYS, on_loan(REASON_TANGLED));
    return value_vague(frame);
}

// One unknown says as much as several.
static void join_blanks(Frame *frame, ValueBuilder *builder) {
    uint32_t blanks = 0, count = 0;
    for (uint32_t i = 0; i < builder->count; i++) blanks += term_is_blank(builder->choices[i].term);
    if (blanks < 2) return;
    Guard blank = GUARD_NEVER;
    for (uint32_t i = 0; i < builder->count; i++) {
        if (term_is_blank(builder->choices[i].term))
            blank = either(frame, blank, builder->choices[i].guard);
        else
            builder->choices[count++] = builder->choices[i];
    }
    builder->count = count;
    Term *unknown = term_unique(&frame->terms, TERM_FRESH, TERM_IS_VAGUE, GUARD_NEVER);
    value_add(frame, builder, blank, term_unary(&frame->terms, TERM_CONTENTS, unknown));
}

// The cell's value on all paths after the store.
static const Value *merge(Frame *frame, const Store *store, const Value *old) {
    bool holds_object = value_has_object(old) || value_has_object(store->value);
    // Paths that have returned need their variables only to tell how a buffer was lost.
    bool serves_returned = holds_object || !is_variable(store->address);
    Guard selector = frame_selector(frame, serves_returned);
    Guard here = both(frame, selector, store->guard);
    // An object's memory exists only on the paths that made it.
    const Track *owner = store->address->root->track;
    if (track_is_object(owner) && here != GUARD_ALWAYS && !unless(frame, owner->acquired, here))
        here = GUARD_ALWAYS;
    if (here == GUARD_ALWAYS) return store->value;
    Guard alive = GUARD_ALWAYS;
    if (old->count > 2)
        alive = either(frame, frame_other_paths(frame, serves_returned),
                       unless(frame, frame->path, store->guard));
    ValueBuilder builder;
    value_start(&builder);
    value_add_all(frame, &builder, here, store->value);
    uint32_t new_count = builder.count;
    EACH_CHOICE(choice, old) {
        bool is_unset = term_has(choice->term, TERM_IS_UNSET) && choice->term->root->kind != TERM_OBJECT &&
                        choice->term->root->kind != TERM_LOCAL;
        if (is_unset && !frame->keeps_unset && !holds_object && new_count == 1 && old->count == 1) continue;
        if (overlap(frame, choice->guard, alive))
            value_add(frame, &builder, unless(frame, choice->guard, here), choice->term);
    }
    if (builder.count > MAX_COMPUTED_CHOICES) join_blanks(frame, &builder);
    if (builder.count > MAX_COMPUTED_CHOICES && frame->function->is_relevant &&
        guards_have_spent(frame->guards, PARTS_FOR_MANY_CHOICES))
        return blur(frame, store->address, &builder);
    if (!holds_object && builder.count > 1 && !is_worth_its_guards(frame, store->address, &builder))
        return blur(frame, store->address, &builder);
    return value_finish(frame, &builder);
}

static void set_cell(Frame *frame, Term *address, const Value *old, const Value *value) {
    if (frame->loop_depth && address->stamp != frame->pass) {
        address->stamp = frame->pass;
        g_array_append_val(frame->changes, ((Change){address, old}));
    }
    if (!address->cell) {
        memory_list(frame, address);
        g_ptr_array_add(frame->cells, address);
    }
    address->cell = value;
    address->written_at = ++frame->order;
    address->written_on = frame->path;
}

// The parts go first, while those with no cell of their own still read the old whole.
static void store_tree(Frame *frame, const Store *store, bool is_top) {
    guards_spend(frame->guards, 1);
    for (Term *child = store->address->first_child; child; child = child->next_sibling) {
        if (child->kind == TERM_FIELD && !((const Field *)child->entity)->owner) continue;
        Store part = *store;
        part.address = child;
        part.value = memory_part(frame, store->value, child);
        store_tree(frame, &part, false);
    }
    if (!is_top && !store->address->cell) return;
    const Value *old = memory_read(frame, store->address);
    if (store->address->settled) unsettle(frame, store);
    log_old_pointers(frame, store, old);
    set_cell(frame, store->address, old, merge(frame, store, old));
    if (store->is_settled && is_top)
        store->address->settled = either(frame, store->address->settled, on_path(frame, store->guard));
    store->address->is_computed = store->is_computed;
    if (is_top && term_is_null(store->value->choices[0].term))
        store->address->nulled_at = frame_step(frame, store->inner);
}

void memory_store(Frame *frame, const Store *store) {
    if (!overlap(frame, store->guard, frame->path)) return;
    if (store->address->root->kind == TERM_CONSTANT) {
        // Writing through null ends the process, unless no path would be left: then the null is in doubt.
        Guard others = unless(frame, frame->path, store->guard);
        if (others) frame->path = others;
        if (others) return;
    }
    Store interpreted;
    if (term_counts_references(store->address)) {
        interpreted = counting_interpret(frame, store);
        store = &interpreted;
    }
    RAISE(frame, on_store, store);
    log_new_pointers(frame, store);
    if (store->address->root->kind >= TERM_LOCAL && !term_is_unfollowed(store->address))
        store_tree(frame, store, true);
}

void memory_assign(Frame *frame, const Value *addresses, const Value *value, Guard guard) {
    EACH_CHOICE(address, addresses) {
        memory_store(
            frame,
            &(Store){.address = address->term, .value = value, .guard = both(frame, guard, address->guard)});
    }
}

static void plan_parts(Frame *frame, GArray *stores, Store to, const Term *source) {
    Term *parent = to.address;
    for (Term *child = source->first_child; child; child = child->next_sibling) {
        if (child->kind == TERM_FIELD && !((const Field *)child->entity)->owner) continue;
        to.address = memory_rebase(&frame->terms, child, parent);
        if (child->cell) {
            to.value = value_on_path(frame, child->cell);
            g_array_append_val(stores, to);
        }
        plan_parts(frame, stores, to, child);
    }
}

void memory_plan_copy(Frame *frame, GArray *stores, Store to, Term *source) {
    if (source == to.address) return;
    if (term_is_unfollowed(source)) {
        to.value = term_unary(&frame->terms, TERM_CONTENTS, frame_fresh(frame, TERM_IS_VAGUE))->alone;
    } else if (memory_is_ambiguous(frame, source)) {
        Term *unknown = frame_vague(frame, REASON_UNKNOWN_INDEX);
        unknown->is_swept = memory_is_swept(source);
        const Value *aliases = memory_aliases(frame, source);
        Value *candidates =
            arena_alloc(frame->arena, sizeof(Value) + ((aliases->count + 1) * sizeof(Choice)));
        EACH_CHOICE(alias, aliases) candidates->choices[candidates->count++] = *alias;
        candidates->choices[candidates->count++] = (Choice){GUARD_ALWAYS, source};
        unknown->candidates = candidates;
        to.value = term_unary(&frame->terms, TERM_CONTENTS, unknown)->alone;
    } else {
        to.value = value_on_path(frame, memory_read(frame, source));
    }
    g_array_append_val(stores, to);
    plan_parts(frame, stores, to, source);
}

static bool holds_object(const Frame *frame, const Term *address, bool only_followed) {
    for (uint32_t i = 0; address->cell && i < address->cell->count; i++) {
        const Choice *choice = &address->cell->choices[i];
        const Track *track = choice->term->root->track;
        if (!only_followed && has_references(choice->term->root)) return true;
        if (!track_is_object(track) || term_is_loan(address)) continue;
        if (!only_followed) return true;
        if (unless(frame, on_path(frame, choice->guard), either(frame, track->gone, track->released)))
            return true;
    }
    for (const Term *child = address->first_child; child; child = child->next_sibling)
        if (holds_object(frame, child, only_followed)) return true;
    return false;
}

void memory_end_life(Frame *frame, IrId variable) {
    Term *address = term_local(&frame->terms, variable);
    if (!holds_object(frame, address, false)) return;
    const Value *unset = term_make(&frame->terms, TERM_UNSET, NULL, NULL, 0, NULL)->alone;
    memory_store(frame, &(Store){.address = address, .value = unset, .guard = GUARD_ALWAYS});
}

// Through a pointer that came out of the caller's structs, it is nearly always a buffer's data that is
// written, which is not followed unless the function has read it.
static bool is_worth_scribbling(const Term *address) {
    const Term *root = address->root;
    if (root->kind == TERM_LOCAL || root->kind == TERM_GLOBAL) return true;
    if (root->kind == TERM_OBJECT) return root->track->lineage.family->is_quiet || address->is_listed;
    if (root->kind != TERM_INITIAL) return false;
    return address->kind == TERM_FIELD || address->is_listed || root->is_read_through ||
           root->left->kind == TERM_LOCAL;
}

static void scribble(Frame *frame, const Store *store) {
    if (is_worth_scribbling(store->address) &&
        (store->address->is_listed || !term_is_in_reals(&frame->terms, store->address)) &&
        !holds_object(frame, store->address, true))
        memory_store(frame, store);
}

void memory_scribble(Frame *frame, Term *address, Term *contents, Guard guard) {
    scribble(frame, &(Store){.address = address, .value = contents->alone, .guard = guard});
}

void memory_commit(Frame *frame, const GArray *stores) {
    for (guint i = 0; i < stores->len; i++) {
        const Store *store = &g_array_index(stores, Store, i);
        (store->is_scribble ? scribble : memory_store)(frame, store);
    }
}
