// The writes in a summary: the cells that a caller can see, and the objects in them.
#include "engine/state/doors.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/value.h"
#include "engine/summary/writer.h"

enum {
    MAX_WRITES = 600,
    MAX_CALLERS_WRITES = 150,
    MAX_OBJECTS = 96,
    MAX_SHARED_TESTS = 3,
    MAX_TESTS_WITH_CASES = 16,
    MAX_LATE_ELEMENTS = 1
};

static bool is_unchanged(const Term *address, const Term *term) {
    return (term->kind == TERM_CONTENTS || term->kind == TERM_INITIAL) && term->left == address;
}

// The first store of the object into that field is the one that names it; copies of the struct come later.
static const Event *naming_store(const Term *address) {
    const Field *field = term_last_field(address);
    const Event *found = NULL;
    EACH_CHOICE(choice, address->cell) {
        const Track *track = choice->term->root->track;
        for (const Event *event = track ? track->events : NULL; event; event = event->earlier)
            if (event->kind == EVENT_STORED &&
                (field ? term_last_field(event->address) == field : event->address == address))
                found = event;
    }
    return found;
}

// A store of null has no event of its own, so the cell remembers it.
static const Step *store_step(const Writer *writer, const Term *address) {
    if (!term_last_field(address) && term_anchor(address)->kind == TERM_LOCAL) return NULL;
    const Event *event = naming_store(address);
    if (event) return step_keep(writer->frame->results, event->step);
    return step_keep(writer->frame->results, address->nulled_at);
}

// An array in a counted object that leads neither to structs nor to reals holds its sizes.
static bool is_number(const Term *value) {
    const Field *field = term_last_field(value->left);
    return term_has(value, TERM_IS_NUMBER) ||
           (field && field->is_array && field->owner->is_counted && !field->record && !field->leads_to_reals);
}

static void add_choice(Writer *writer, SavedWrite *write, Guard guard, Term *term) {
    bool has_own_reference =
        write->is_settled || (write->is_result && term->track && term->track->references);
    if (term->root->kind == TERM_INITIAL && term->kind != TERM_VIEW && !has_own_reference &&
        !is_number(term->root))
        writer_note_kept_parameter(writer, term);
    bool is_decisive = term->root->kind == TERM_OBJECT || write->is_result;
    // Of a status that the caller gets to see, it must also learn which values let the function return.
    term->is_decisive |= is_decisive || term_has(term, TERM_IS_STATUS);
    SavedChoice choice = {is_decisive ? writer_save_decisive(writer, guard)
                                      : saver_guard(writer->saver, guard),
                          saver_term(writer->saver, term)};
    g_array_append_val(writer->choices, choice);
    write->choice_count++;
}

static void write_unknown(Writer *writer, Term *address, bool is_scribble, Reason cause) {
    Frame *frame = writer->frame;
    SavedWrite write = {.address = saver_term(writer->saver, address),
                        .first_choice = writer->choices->len,
                        .is_scribble = is_scribble};
    add_choice(writer, &write, GUARD_ALWAYS,
               term_unary(&frame->terms, TERM_CONTENTS, frame_vague(frame, cause)));
    g_array_append_val(writer->writes, write);
}

static void give_up_on(Writer *writer, Term *address, Reason reason) {
    Frame *frame = writer->frame;
    if (address->cell && !address->first_child &&
        memory_is_only_scribbled(address, address->cell->choices, address->cell->count)) {
        write_unknown(writer, address, true, reason);
        return;
    }
    give_up_all_contents(frame, address, because(reason));
    bool holds_number = address->kind == TERM_FIELD && ((const Field *)address->entity)->is_number;
    if (term_is_callers(address) && !holds_number &&
        !value_is(memory_read(frame, address), term_unary(&frame->terms, TERM_CONTENTS, address)))
        give_up(frame, term_unary(&frame->terms, TERM_CONTENTS, address), GUARD_ALWAYS, because(reason));
    write_unknown(writer, address, term_is_callers(address), reason);
}

static Term *visible_term(Frame *frame, Term *term) {
    const Track *track = term->root->track;
    bool is_given_away = track_is_object(track) && !unless(frame, track->acquired, track->kept) &&
                         !track->released && !track->lineage.is_enclosed;
    bool is_variable = term->root->kind == TERM_LOCAL;
    if (term->kind == TERM_CONTENTS && term_has(term, TERM_IS_UNSET))
        return term_make(&frame->terms, TERM_UNSET, NULL, NULL, 0, NULL);
    return is_variable || is_given_away || term_is_in_unknown_table(term) ? frame_fresh(frame, TERM_IS_VAGUE)
                                                                          : term;
}

static bool is_argument(const Term *term) { return term_is_provided(term) && term->left->kind == TERM_LOCAL; }

static bool tests_state(const void *terms, uint32_t symbol) {
    const Term *term = ((const Terms *)terms)->all[symbol];
    return !is_argument(term) && !term_has(term, TERM_IS_STATUS);
}

// How many tests the guard of this choice is worth.
static bool is_too_tangled(const Writer *writer, const Term *address, const Term *term, Guard guard) {
    if (!writer_is_small(writer, guard)) return true;
    if (address->kind == TERM_LOCAL) return false;
    const Term *anchor = term_anchor(address);
    if (anchor->kind == TERM_GLOBAL)
        return frame_is_tangled(writer->frame, guard, MAX_SHARED_TESTS) ||
               frame_is_vague(writer->frame, guard);
    const Term *old = term_is_null(term)
                          ? term_find(&writer->frame->terms, TERM_INITIAL, (Term *)address, NULL, 0, NULL)
                          : NULL;
    bool goes_with_buffers = (old && old->track && old->track->released) || anchor->kind == TERM_OBJECT ||
                             !term_has(anchor, TERM_IS_ENTRY) || term->root->kind == TERM_OBJECT;
    if (goes_with_buffers) return false;
    uint32_t limit = writer->cases ? MAX_TESTS_WITH_CASES : MAX_MINOR_TESTS;
    // A setter often checks each of its arguments first, and a call settles most such tests.
    if (is_argument(term) && !term_has(term, TERM_IS_NUMBER))
        return guard_count(writer->frame->guards, guard, limit + 1, tests_state, &writer->frame->terms) >
               limit;
    return frame_is_tangled(writer->frame, guard, limit);
}

static bool leads_to_buffer(Term *address) {
    if (address->is_visited) return false;
    address->is_visited = true;
    bool does = false;
    for (uint32_t i = 0; address->cell && i < address->cell->count && !does; i++) {
        Term *root = address->cell->choices[i].term->root;
        does = track_is_buffer(root->track) ||
               (root->kind == TERM_OBJECT && root != address->root && leads_to_buffer(root));
    }
    for (Term *child = address->first_child; child && !does; child = child->next_sibling)
        does = leads_to_buffer(child);
    address->is_visited = false;
    return does;
}

// It may be vague, and is otherwise at best a constant that goes with vague conditions.
static bool says_little(const Frame *frame, const Choice *choices, uint32_t count) {
    bool may_be_vague = false;
    for (const Choice *choice = choices; choice < choices + count; choice++) {
        const Term *anchor = term_anchor(choice->term);
        if (anchor->kind == TERM_FRESH && term_has(anchor, TERM_IS_VAGUE))
            may_be_vague = true;
        else if (anchor->kind != TERM_CONSTANT || !frame_is_vague(frame, choice->guard))
            return false;
    }
    return may_be_vague;
}

static Reason cause_of_vagueness(const Choice *choices, uint32_t count) {
    Reason cause = REASON_NONE;
    for (uint32_t i = 0; i < count; i++) cause = MAX(cause, choices[i].term->cause);
    return cause ? cause : REASON_TANGLED;
}

// An allocator with several kinds of memory fails in many ways, and each success is simple. Its null then
// needs no guard: it is the result wherever no other is.
static const Choice *tangled_failure(const Writer *writer, const Term *address) {
    if (address->kind != TERM_LOCAL || !value_has_object(address->cell)) return NULL;
    EACH_CHOICE(choice, address->cell) {
        if (term_is_null(choice->term) && !writer_is_small(writer, writer_tidy(writer, choice->guard)))
            return choice;
    }
    return NULL;
}

static void write_cell(Writer *writer, Term *address, bool is_covered) {
    Choice kept[VALUE_MAX_CHOICES + 1];
    uint32_t count = 0;
    const Choice *failure = tangled_failure(writer, address);
    EACH_CHOICE(choice, address->cell) {
        if (choice == failure || (!is_covered && is_unchanged(address, choice->term))) continue;
        Guard guard = writer_tidy(writer, choice->guard);
        bool is_one_too_many = choice->term->root->kind == TERM_OBJECT && !choice->term->root->saved &&
                               writer->saver->objects->len >= MAX_OBJECTS;
        if (is_one_too_many || is_too_tangled(writer, address, choice->term, guard)) {
            give_up_on(writer, address, is_one_too_many ? REASON_TOO_LARGE : REASON_TANGLED);
            return;
        }
        if (guard) kept[count++] = (Choice){guard, visible_term(writer->frame, choice->term)};
    }
    if (failure) kept[count++] = (Choice){GUARD_ALWAYS, failure->term};
    if (!count) return;
    if (says_little(writer->frame, kept, count) && (count > 1 || term_anchor(address)->kind == TERM_GLOBAL)) {
        give_up_on(writer, address, cause_of_vagueness(kept, count));
        return;
    }
    SavedWrite write = {.address = saver_term(writer->saver, address),
                        .first_choice = writer->choices->len,
                        .step = store_step(writer, address),
                        .named = term_last_field(address),

                        .is_settled = overlap(writer->frame, address->settled, writer->frame->returned),
                        .is_result = address->kind == TERM_LOCAL,
                        .is_scribble = term_is_callers(address),
                        .is_computed = address->is_computed};
    for (uint32_t i = 0; i < count; i++) {
        write.is_scribble &=
            kept[i].term->kind == TERM_CONTENTS && kept[i].term->left->root->kind == TERM_FRESH;
        add_choice(writer, &write, kept[i].guard, kept[i].term);
    }
    g_array_append_val(writer->writes, write);
}

static void write_tree(Writer *writer, Term *address, bool is_covered) {
    if (address->is_collapsed) {
        write_unknown(writer, address,
                      address->is_sealed && !(term_place(address) && term_place(address)->container),
                      REASON_UNKNOWN_INDEX);
        for (Term *part = address->first_child; part && address->kind == TERM_GLOBAL;
             part = part->next_sibling)
            if (part->kind == TERM_FIELD) write_tree(writer, part, false);
        return;
    }
    if (address->cell) write_cell(writer, address, is_covered);
    for (Term *child = address->first_child; child; child = child->next_sibling)
        write_tree(writer, child, is_covered || address->cell);
}

// Of a large new struct, only the way to its buffers is kept.
static void write_skeleton(Writer *writer, Term *address) {
    for (Term *child = address->first_child; child; child = child->next_sibling) {
        if (child->cell && value_has_object(child->cell) && leads_to_buffer(child))
            write_cell(writer, child, true);
        else if (child->cell && !child->first_child)
            give_up_value(writer->frame, child->cell, GUARD_ALWAYS, because(REASON_TOO_LARGE));
        write_skeleton(writer, child);
    }
}

static bool has_unknown_index(const Term *address) {
    for (const Term *child = address->is_collapsed ? NULL : address->first_child; child;
         child = child->next_sibling)
        if (term_is_unplaceable(child) || has_unknown_index(child)) return true;
    return false;
}

static bool is_unknown_table(const Term *top) { return top->kind == TERM_GLOBAL && has_unknown_index(top); }

// Each loop over an array adds an element to it, and callers that run several such loops would add them up.
static bool is_much_indexed(const Term *address) {
    uint32_t count = 0;
    for (const Term *child = address->first_child; child; child = child->next_sibling)
        count += child->kind == TERM_ELEMENT && term_has(child->right, TERM_IS_LATE);
    return count > MAX_LATE_ELEMENTS;
}

// It is reached through a block that the summary has given up on.
static bool is_inside_given_away(const Term *top) {
    for (const Term *pointer = top->root; pointer->kind == TERM_INITIAL; pointer = pointer->left->root)
        if (pointer->left->root->is_given_up) return true;
    return false;
}

static uint32_t count_cells(const Term *address) {
    uint32_t count = address->cell != NULL;
    for (const Term *child = address->first_child; child; child = child->next_sibling)
        count += count_cells(child);
    return count;
}

static void observe_unknown_table(Frame *frame, const Term *global) {
    frame_observe(frame, (Observation){.kind = FACT_UNKNOWN_TABLE, .symbol = global->entity});
}

static void write_root(Writer *writer, Term *top) {
    bool is_new = !term_has(top, TERM_IS_ENTRY);
    if (top->is_collapsed) {
        write_tree(writer, top, false);
        return;
    }
    if (!is_new && is_inside_given_away(top)) {
        give_up_contents(writer->frame, top, GUARD_ALWAYS, because(REASON_TOO_LARGE));
    } else if (!is_new && is_much_indexed(top) && !leads_to_buffer(top)) {
        give_up_on(writer, top, REASON_UNKNOWN_INDEX);
        if (term_anchor(top)->kind == TERM_GLOBAL) observe_unknown_table(writer->frame, term_anchor(top));
    } else if (writer->writes->len >= (is_new ? MAX_WRITES : MAX_CALLERS_WRITES) ||
               top->depth > MAX_SUBJECT_DEPTH || (!is_new && count_cells(top) > MAX_CALLERS_WRITES)) {
        top->root->is_given_up = true;
        give_up_on(writer, top, REASON_TOO_LARGE);
    } else if (is_new && writer->is_crowded && top->first_child) {
        write_unknown(writer, top, false, REASON_TOO_LARGE);
        write_skeleton(writer, top);
    } else {
        write_tree(writer, top, false);
    }
}

static void write_objects_cells(Writer *writer) {
    for (; writer->objects_written < writer->saver->objects->len; writer->objects_written++) {
        const Track *track = writer->saver->objects->pdata[writer->objects_written];
        Term *block = term_find(&writer->frame->terms, TERM_BLOCK, track->term, NULL, 0, NULL);
        if (block && block->is_listed && !track->lineage.is_enclosed) write_root(writer, block);
    }
}

static bool is_always_released(const Writer *writer, const Term *root) {
    return root->track && writer_tidy(writer, root->track->released) == GUARD_ALWAYS;
}

void writer_write_memory(Writer *writer) {
    Frame *frame = writer->frame;
    for (uint32_t id = 1; id < frame->terms.count; id++) {
        Term *top = frame->terms.all[id];
        if (!is_unknown_table(top)) continue;
        give_up_contents(frame, top, GUARD_ALWAYS, because(REASON_UNKNOWN_INDEX));
        observe_unknown_table(frame, top);
    }
    write_root(writer, term_local(&frame->terms, IR_RESULT));
    write_objects_cells(writer);
    for (uint32_t id = 1, count = frame->terms.count; id < count; id++) {
        Term *top = frame->terms.all[id];
        bool is_top = top->kind == TERM_GLOBAL || top->kind == TERM_BLOCK;
        if (!is_top || !top->is_listed || !term_is_callers(top)) continue;
        if (!is_always_released(writer, top->root)) write_root(writer, top);
    }
    write_objects_cells(writer);
}
