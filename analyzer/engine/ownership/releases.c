// Puts on record which fields of its caller's structs a function releases, and under what conditions.
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/state/counting.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/visibility.h"

enum { MAX_GUARD_NODES = 200 };

// A FieldRelease while its guard is still being gathered.
typedef struct {
    FieldRelease *release;
    Term *base;
    Guard guard;
} Gathering;

typedef struct {
    Frame *frame;
    GArray *gathered;
    bool releases_field, refills_field;
} Recorder;

static void add_record(Frame *frame, RecordList **list, Record *record) {
    if (!record) return;
    for (const RecordList *item = *list; item; item = item->next)
        if (item->record == record) return;
    RecordList *item = ARENA_NEW(frame->results, RecordList);
    *item = (RecordList){record, *list};
    *list = item;
}

// The struct that a value of the caller's is declared to be, or to point to.
static Record *record_of(const Frame *frame, const Term *value) {
    const Term *address = value->left;
    while (address->kind == TERM_ELEMENT || address->kind == TERM_DECAY || address->kind == TERM_INITIAL ||
           address->kind == TERM_BLOCK)
        address = address->left;
    if (address->kind == TERM_FIELD) return ((const Field *)address->entity)->record;
    if (address->kind != TERM_LOCAL) return NULL;
    IrId record = frame->function->ir->variables[address->number].record;
    return record == IR_NONE ? NULL : frame->function->unit->records[record];
}

// A destructor that is given an embedded header frees the struct around it.
static Record *record_freed(const Frame *frame, const Term *pointer) {
    return pointer->kind == TERM_CONTAINER ? ((const Field *)pointer->entity)->owner
                                           : record_of(frame, pointer->root);
}

// Where the cell holds something other than what it held on entry; `is_null` picks null or anything else.
static Guard replaced(Frame *frame, Term *address, bool is_null) {
    Guard guard = GUARD_NEVER;
    const Value *now = memory_read(frame, address);
    EACH_CHOICE(choice, now) {
        const Term *term = choice->term;
        bool is_old = (term->kind == TERM_CONTENTS || term->kind == TERM_INITIAL) && term->left == address;
        bool is_empty = term->kind == TERM_CONSTANT;
        bool is_given_up = term->kind == TERM_CONTENTS && term_is_blank(term);
        if (!is_old && !is_given_up && is_empty == is_null) guard = either(frame, guard, choice->guard);
    }
    return guard;
}

static FieldRelease *new_release(Frame *frame, const Field *field, unsigned hops, const Event *event) {
    FieldRelease *release = ARENA_NEW(frame->results, FieldRelease);
    *release = (FieldRelease){.field = (Field *)field,
                              .function = frame->function,
                              .hops = hops,
                              .effect = event->effect,
                              .step = step_keep(frame->results, event->step),
                              .spelling = spell_argument_with(frame, event->step.instruction, field),
                              .next = frame->outcome->releases};
    return frame->outcome->releases = release;
}

static void gather(Recorder *recorder, Term *field_address, unsigned hops, const Event *event, Guard guard,
                   bool is_refilled) {
    const Effect *effect = hops == HOPS_DEEP ? NULL : event->effect;
    for (guint i = recorder->gathered->len; i-- > 0;) {
        Gathering *other = &g_array_index(recorder->gathered, Gathering, i);
        const FieldRelease *release = other->release;
        if (release->field != field_address->entity || other->base != field_address->left ||
            release->hops != hops)
            continue;
        if ((hops != HOPS_DEEP && release->effect != effect) || release->is_refilled != is_refilled) continue;
        other->guard = either(recorder->frame, other->guard, guard);
        return;
    }
    Gathering added = {new_release(recorder->frame, field_address->entity, hops, event), field_address->left,
                       guard};
    added.release->is_refilled = is_refilled;
    g_array_append_val(recorder->gathered, added);
}

// One release for each field on the way to the subject, but for those that a callee has on record already.
static void gather_fields(Recorder *recorder, Term *subject, const Event *event, Guard guard,
                          bool is_refilled) {
    unsigned hops = 0, fields = 0;
    bool is_shell = event->effect && effect_is_quiet(event->effect);
    for (Term *part = subject; part && part->kind != TERM_FRESH; part = part->left) {
        hops += part->kind == TERM_INITIAL || part->kind == TERM_CONTENTS;
        if (part->kind != TERM_FIELD || !((const Field *)part->entity)->owner) continue;
        if (fields >= event->known_fields && (!fields || !is_shell))
            gather(recorder, part, fields ? HOPS_DEEP : hops, event, guard, is_refilled);
        fields++;
    }
}

static void record_release(Recorder *recorder, Track *track, const Event *event) {
    Frame *frame = recorder->frame;
    Term *subject = track->term->root;
    bool is_refilled = event->effect->only_on_success ||
                       !frame_successes(frame, unless(frame, both(frame, event->guard, frame->returned),
                                                      replaced(frame, subject->left, false)));
    is_refilled &= event->effect->only_on_success || replaced(frame, subject->left, false) != GUARD_NEVER;
    if (!effect_is_quiet(event->effect) && term_last_field(subject)) {
        recorder->releases_field |= !is_refilled;
        recorder->refills_field |= is_refilled;
    }
    Guard spared =
        unless(frame, unless(frame, frame->returned, either(frame, track->released, track->dropped)),
               term_is_zero(&frame->terms, subject));
    // A container that is passed by value is the function's own copy.
    bool is_own_copy = subject->left->kind == TERM_FIELD && subject->left->root->kind == TERM_LOCAL &&
                       field_is_storage(subject->left->entity);
    bool is_struct = (subject->left->kind == TERM_LOCAL || subject->left->kind == TERM_FIELD) && !is_own_copy;
    if (is_struct && effect_is_quiet(event->effect) && !is_refilled && !frame_successes(frame, spared))
        add_record(frame, &frame->outcome->freed, record_freed(frame, track->term));
    // How often a releasing loop runs is no condition: it gives up on the elements where it runs less.
    gather_fields(recorder, subject, event, either(frame, event->guard, track->kept), is_refilled);
}

static bool may_hold_new_buffer(Frame *frame, Term *address) {
    const Value *now = memory_read(frame, address);
    EACH_CHOICE(choice, now) {
        if (track_is_buffer(choice->term->track)) return true;
    }
    return false;
}

// A field's buffer changes hands when a destructor passes it on, or any function takes it out of the field.
static void record_handover(Recorder *recorder, Track *track, const Event *event) {
    Frame *frame = recorder->frame;
    Term *subject = track->term;
    if (event->kind == EVENT_STORED && event->address == subject->left) return;
    Guard guard = event->guard;
    // A function that sets the object up, works with it and takes it down passes the field on for the work.
    bool is_ending = frame->outcome->is_destructor && !may_hold_new_buffer(frame, subject->left);
    if (!is_ending) guard = both(frame, guard, replaced(frame, subject->left, true));
    if (!guard) return;
    gather_fields(recorder, subject, event, guard, false);
    const Symbol *callee = call_symbol(frame->function, event->step.instruction);
    // A base class's destructor knows nothing of the members that this class adds.
    if (frame->function->ir->role == IR_DESTRUCTOR && event->step.instruction->is_implicit &&
        subject->left->kind == TERM_LOCAL)
        return;
    bool is_out_of_sight = subject->left->kind == TERM_LOCAL || (callee && !callee->function);
    if (frame->outcome->is_destructor && event->kind == EVENT_LENT && is_out_of_sight)
        add_record(frame, &frame->outcome->given_away, record_of(frame, subject));
}

// The callee that released the buffer has on record the fields that it went through itself. Only a
// sub-object's destructor says anything of the fields above those.
static bool is_known_to_callee(const Frame *frame, const Field *field, const Event *release) {
    const Step *inner = release->step.inner;
    const Summary *callee = release->known_fields && inner ? frame_summary_of(frame, inner->function) : NULL;
    return callee && (!callee->is_destructor || summary_releases_field(callee, field));
}

// A caller that releases what a callee left in a struct shows that this is how it is done.
static void record_release_by_caller(Frame *frame, const Track *track, const Event *release) {
    if (release->step.instruction == track->acquired_at.instruction || track_was_replaced(track, release))
        return;
    // Of several references, it is the one that the release was read from.
    if (track_is_counted(track)) {
        const Field *field =
            release->address && !release->known_fields ? term_last_field(release->address) : NULL;
        if (field && field->owner) new_release(frame, field, HOPS_DEEP, release)->effect = NULL;
        return;
    }
    for (const FieldList *claim = track->lineage.claimed; claim; claim = claim->next)
        if (!is_known_to_callee(frame, claim->field, release))
            new_release(frame, claim->field, HOPS_DEEP, release)->effect = NULL;
    for (const Event *event = release->known_fields ? NULL : release->earlier; event;
         event = event->earlier) {
        const Field *field = event->kind == EVENT_STORED ? term_last_field(event->address) : NULL;
        if (field && event->named == field && track->acquired_at.instruction != event->step.instruction)
            new_release(frame, field, HOPS_DEEP, release)->effect = NULL;
    }
}

typedef struct {
    const Terms *terms;
    const Term *base;
} OwnFields;

static bool is_own(const Term *term, const Term *base) {
    if (term->kind == TERM_INITIAL) return term->left != base && term_is_within(term->left, base);
    if (term->kind == TERM_SUM) return is_own(term->left, base);
    return term->kind == TERM_CONSTANT ||
           (term->kind == TERM_OPERATION && is_own(term->left, base) && is_own(term->right, base));
}

static bool is_foreign(const void *context, uint32_t symbol) {
    const OwnFields *own = context;
    const Term *term = own->terms->all[symbol];
    return !is_own(term, own->base) || (term->kind == TERM_INITIAL && term_counts_references(term->left));
}

static void save_release(Saver *saver, const Summary *summary, const Gathering *item) {
    Frame *frame = saver->frame;
    OwnFields own = {&frame->terms, item->base};
    Guard spared = frame_successes(frame, unless(frame, frame->returned, item->guard));
    spared = unless(frame, spared, term_is_zero(&frame->terms, item->base));
    Guard may = guard_forget(frame->guards, item->guard, is_foreign, &own);
    Guard returns = guard_forget(frame->guards, frame->returned, is_foreign, &own);
    Guard surely = unless(frame, may, guard_forget(frame->guards, spared, is_foreign, &own));
    may = either(frame, may, guard_not(frame->guards, returns));
    if (guard_size(frame->guards, may, MAX_GUARD_NODES) == MAX_GUARD_NODES) may = GUARD_ALWAYS;
    if (guard_size(frame->guards, surely, MAX_GUARD_NODES) == MAX_GUARD_NODES) surely = GUARD_NEVER;
    item->release->summary = summary;
    item->release->may = saver_guard(saver, may);
    item->release->surely = saver_guard(saver, surely);
    item->release->base = saver_term(saver, item->base);
}

static bool is_callers(const Track *track) {
    const Term *root = track->term->root;
    return (root->kind == TERM_INITIAL || root->kind == TERM_CONTENTS) && term_has(root, TERM_IS_ENTRY);
}

// The field whose contents the term is, or whose container has the term in an element; or NULL.
static const Field *aggregate_around(const Term *term) {
    const Term *address = term->left;
    if (term->kind != TERM_CONTENTS) return NULL;
    if (address->root->kind == TERM_INITIAL && term_is_field_of_kind(address->root->left, IR_ELEMENTS))
        address = address->root->left->left;
    const Field *field = address->kind == TERM_FIELD ? address->entity : NULL;
    return field && field->shape == IR_AGGREGATE ? field : NULL;
}

// What an iterator or a tuple gives may come from any container or element that the function gave up on.
static void hide_given_up_fields(Frame *frame) {
    EACH_TRACK(track, frame) {
        const Field *field = track->gone ? aggregate_around(track->term) : NULL;
        if (field) frame_observe(frame, (Observation){.kind = FACT_OUT_OF_SIGHT, .field = field});
    }
}

void owners_record_releases(Saver *saver, const Summary *summary) {
    Frame *frame = saver->frame;
    g_autoptr(GArray) gathered = g_array_new(false, false, sizeof(Gathering));
    Recorder recorder = {frame, gathered, false, false};
    EACH_TRACK(track, frame) {
        // A release that a macro spells out makes no destructor of the function that uses it.
        if (term_is_in_dissolved(track->term)) continue;
        for (const Event *event = track->released ? track->events : NULL; event; event = event->earlier) {
            if (event->kind != EVENT_RELEASED) continue;
            if (is_callers(track))
                record_release(&recorder, track, event);
            else if (track_is_buffer(track))
                record_release_by_caller(frame, track, event);
        }
    }
    frame->outcome->is_destructor = frame->function->ir->role == IR_DESTRUCTOR || frame->outcome->freed ||
                                    (recorder.releases_field && !recorder.refills_field);
    frame->outcome->is_resize = recorder.refills_field;
    if (frame->function->ir->role == IR_DESTRUCTOR && frame->function->ir->parameter_count)
        add_record(frame, &frame->outcome->freed,
                   record_of(frame, term_unary(&frame->terms, TERM_INITIAL,
                                               term_local(&frame->terms, IR_FIRST_PARAMETER))));
    EACH_TRACK(track, frame) {
        for (const Event *event = is_callers(track) ? track->events : NULL; event; event = event->earlier)
            if (event->kind == EVENT_LENT || event->kind == EVENT_STORED)
                record_handover(&recorder, track, event);
    }
    if (frame->releases_unknown) hide_given_up_fields(frame);
    for (guint i = 0; i < gathered->len; i++)
        save_release(saver, summary, &g_array_index(gathered, Gathering, i));
}
