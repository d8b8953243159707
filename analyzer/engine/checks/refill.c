// A function stores a new buffer over what its caller left in a field. That is latent: the calls in sight, or
// the states that constructors leave, say whether the field held a live buffer.
#include "engine/checks/checks.h"
#include "engine/checks/members.h"
#include "engine/link/repetition.h"
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/ownership/variants.h"
#include "engine/state/changes.h"
#include "engine/state/doors.h"
#include "engine/state/holders.h"
#include "engine/state/memory_read.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/binding.h"

enum { MIN_BUFFERS_OF_SETUP = 4 };

static bool is_result(const Track *buffer) {
    const Holder *holder = buffer->holders;
    while (holder && !(holder->address->kind == TERM_LOCAL && holder->address->number == IR_RESULT))
        holder = holder->next;
    return holder != NULL;
}

static bool is_taken_elsewhere(const Frame *frame, const Track *old, Guard among) {
    for (const Holder *holder = old->holders; holder; holder = holder->next)
        if (holder->address != old->term->left && !term_is_loan(holder->address) &&
            holders_reach(frame, holder->address) &&
            (holder->address->kind != TERM_LOCAL || overlap(frame, holder->guard, among)))
            return true;
    return false;
}

static bool is_kept_up(const void *terms, uint32_t symbol) {
    const Term *term = ((const Terms *)terms)->all[symbol];
    return !term_has(term, TERM_IS_LATE) && term_is_rewritten(term);
}

static bool is_same_next_time(const void *terms, uint32_t symbol) { return !is_kept_up(terms, symbol); }

static const Field *field_read_by(const Term *term, const Term *object) {
    if (!term) return NULL;
    if (term->kind == TERM_INITIAL) return term->left->root == object ? term_last_field(term->left) : NULL;
    const Field *field = term->kind >= TERM_SUM ? field_read_by(term->left, object) : NULL;
    return field || term->kind < TERM_SUM ? field : field_read_by(term->right, object);
}

// The buffers that the function makes along with this one. Returns 0 if it uses any, as a step would.
static uint32_t count_only_allocated(const Frame *frame, const Track *buffer) {
    uint32_t count = 0;
    Guard together = buffer->acquired;
    EACH_TRACK(track, frame) {
        Guard with_it =
            track_is_buffer(track) && track->reached ? both(frame, together, track->acquired) : GUARD_NEVER;
        if (!with_it) continue;
        if (track->is_used) return 0;
        together = with_it;
        count++;
    }
    return count;
}

static bool is_open_next_time(const void *terms, uint32_t symbol) {
    return is_same_next_time(terms, symbol) || term_is_test_of_change(((const Terms *)terms)->all[symbol]);
}

// Nothing that the function keeps up stops a second call from filling the cell again.
static bool would_happen_again(Frame *frame, Term *cell, Guard bad) {
    Guard is_empty = term_is_zero(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, cell));
    return guard_forget(frame->guards, bad, is_open_next_time, &frame->terms) ==
           guard_not(frame->guards, is_empty);
}

// On other paths the function tests what the cell holds, and releases it.
static bool releases_if_filled(Frame *frame, Term *cell) {
    Term *old = term_unary(&frame->terms, TERM_INITIAL, cell);
    return old->track && old->track->released &&
           !overlap(frame, old->track->released, term_is_zero(&frame->terms, old));
}

static void open_refill(Frame *frame, Track *buffer, const Link *link, Guard bad) {
    const Event *store = track_store_at(link->holding, link->cell);
    // A callee that makes the buffer and names the field has seen for itself what was there.
    if (!store || (store->named && store->step.instruction == buffer->acquired_at.instruction)) return;
    Incident *open = incident_open(frame, INCIDENT_LOST, buffer, spell_event(frame, store));
    const Step *step = step_keep(frame->results, store->step);
    open->overwritten = store->named ? step_innermost(step) : step;
    open->is_refill = true;
    if (link->holding != buffer) open->member_fault = MEMBER_REFILLED;
    open->owning_field = link->address->entity;
    open->is_dropped = true;
    open->latent = (LatentId){frame->function, store->step.instruction, open->owning_field};
    g_array_append_val(frame->latents, ((Latent){LATENT_REFILL, open->latent, GUARD_ALWAYS, link->cell,
                                                 buffer->size, false}));
    Refill *refill = ARENA_NEW(frame->results, Refill);
    *refill = (Refill){.pending = open, .next = frame->outcome->refills};
    // A function that clears the field first takes it to hold nothing yet.
    refill->is_untested = !link->cell->nulled_at.instruction && would_happen_again(frame, link->cell, bad);
    refill->is_on_change = frame_tests_change(frame, bad);
    refill->expects_old = releases_if_filled(frame, link->cell) && would_happen_again(frame, link->cell, bad);
    refill->only_allocated = refill->is_on_change ? 0 : count_only_allocated(frame, buffer);
    refill->site = frame_list(frame, buffer, because(REASON_RUNS_ONCE), *step);
    refill->site->entry.reason = REASON_NONE;
    refill->is_returned = is_result(buffer);
    refill->is_sized_by_call = term_varies_by_call(buffer->size);
    refill->size_field = field_read_by(buffer->size, link->cell->root);
    refill->within = link->cell->left->kind == TERM_FIELD ? link->cell->left->entity : NULL;
    frame->outcome->refills = refill;
}

static bool is_on_record(const Frame *frame, const Term *cell) {
    for (guint i = 0; i < frame->latents->len; i++) {
        const Latent *latent = &g_array_index(frame->latents, Latent, i);
        if (latent->subject == cell && !latent->is_relayed) return true;
    }
    return false;
}

static bool reads_other_object(const Term *term, const Term *object) {
    if (!term) return false;
    if (term->kind == TERM_INITIAL) return term->left->kind == TERM_FIELD && term->left->root != object;
    return term->kind >= TERM_SUM &&
           (reads_other_object(term->left, object) || reads_other_object(term->right, object));
}

typedef struct {
    const Terms *terms;
    const Term *object;
} Owning;

static bool is_of_other_object(const void *context, uint32_t symbol) {
    const Owning *owning = context;
    return reads_other_object(owning->terms->all[symbol], owning->object);
}

// An allocator that is given the old buffer decides by its own state whether to release it now, as a pool
// does.
static Guard given_to_allocator(Frame *frame, const Track *old, const Term *object) {
    Guard given = GUARD_NEVER;
    for (const Event *event = old->events; event; event = event->earlier)
        if (event->kind == EVENT_RELEASED && event->step.inner && !event->known_fields)
            given = either(frame, given, event->guard);
    return guard_forget(frame->guards, given, is_of_other_object, &(Owning){&frame->terms, object});
}

// The field that holds the buffer; or the member of `this` that points to the new object which does.
static const Link *filled_link(const Frame *frame, const OwningPath *path) {
    const Link *last = &path->links[path->link_count - 1];
    const Field *field = last->address->entity;
    bool holds_object = !track_is_buffer(last->holding) && !track_is_counted(last->holding) &&
                        field->record && !field_is_storage(field) &&
                        function_is_method_of(frame->function, field->owner);
    return holds_object ? last : path->links;
}

// It lies in the element at a length that the function moves on, so just past a container's old end.
static bool is_appended(const Term *cell) {
    while (cell->kind == TERM_FIELD) cell = cell->left;
    return cell->kind == TERM_ELEMENT && cell->right->kind == TERM_INITIAL && term_is_rewritten(cell->right);
}

// The new buffer replaces what the caller had in the field, which may be a live one.
static void note_refill(Frame *frame, Track *buffer, const OwningPath *path) {
    const Link *link = filled_link(frame, path);
    if (link->cell != link->address || is_on_record(frame, link->cell) ||
        frame->function->ir->role == IR_CONSTRUCTOR)
        return;
    if (link->cell->root->kind != TERM_INITIAL || link->cell->left->cell || is_appended(link->cell)) return;
    Term *block = term_block(&frame->terms, link->cell->root);
    if (block->cell) return;
    Term *old = term_unary(&frame->terms, TERM_INITIAL, link->cell);
    Guard safe = term_is_zero(&frame->terms, old);
    if (old->track && is_taken_elsewhere(frame, old->track, path->guard)) return;
    if (old->track) safe = either(frame, safe, either(frame, old->track->released, old->track->gone));
    // A capacity or a flag that this function keeps up may stand for "there is a buffer".
    if (old->track)
        safe =
            either(frame, safe, guard_forget(frame->guards, old->track->released, is_kept_up, &frame->terms));
    if (old->track) safe = either(frame, safe, given_to_allocator(frame, old->track, link->cell->root));
    if (link->cell->root->track) safe = either(frame, safe, link->cell->root->track->kept);
    Guard bad = frame_certain(frame, unless(frame, path->guard, safe), both(frame, path->guard, safe));
    if (bad) open_refill(frame, buffer, link, bad);
}

static bool is_global_or_its_field(const Term *address) {
    while (address->kind == TERM_FIELD) address = address->left;
    return address->kind == TERM_GLOBAL;
}

// A global's buffer is made again when the size that is asked for changes, and the old one is left.
static void check_regrown_global(Frame *frame, Track *buffer) {
    const Holder *holder = buffer->holders;
    while (holder && (!is_global_or_its_field(holder->address) || holder->pointer != buffer->term))
        holder = holder->next;
    const Event *store = holder ? track_store_at(buffer, holder->address) : NULL;
    if (!store || buffer->is_judged || buffer->lineage.is_reported || store->step.inner) return;
    Term *old = term_unary(&frame->terms, TERM_INITIAL, holder->address);
    if (old->track && (old->track->released || old->track->gone)) return;
    Guard bad = unless(frame, both(frame, both(frame, holder->guard, buffer->acquired), frame->returned),
                       term_is_zero(&frame->terms, old));
    for (const Holder *other = old->track ? old->track->holders : NULL; other; other = other->next)
        bad = unless(frame, bad, both(frame, other->guard, holders_reach(frame, other->address)));
    if (!frame_tests_change(frame, bad) || !frame_certain(frame, bad, GUARD_NEVER)) return;
    Incident *open = incident_open(frame, INCIDENT_LOST, buffer, spell_event(frame, store));
    open->overwritten = step_keep(frame->results, store->step);
    open->is_refill = true;
    open->global = holder->address->root->entity;
    buffer->is_judged = buffer->lineage.is_reported = true;
}

static bool holds_live_buffer(const Term *cell) {
    for (uint32_t i = 0; cell->cell && i < cell->cell->count; i++) {
        const Track *track = cell->cell->choices[i].term->track;
        if (track_is_buffer(track) && !track->released) return true;
    }
    return false;
}

// Until the function ends, a relayed refill's guard is the path of its call.
static void judge_relayed(Frame *frame, Latent *latent) {
    const Term *old = term_unary(&frame->terms, TERM_INITIAL, latent->subject);
    bool is_untouched = !old->track || !(old->track->released || old->track->gone ||
                                         is_taken_elsewhere(frame, old->track, GUARD_ALWAYS));
    if (is_untouched && holds_live_buffer(latent->subject) && frame_tests_change(frame, latent->guard) &&
        guard_forget(frame->guards, latent->guard, is_open_next_time, &frame->terms) == GUARD_ALWAYS)
        frame_note_sighting(frame, latent->id, SEEN_ON_CHANGE);
    latent->guard = GUARD_ALWAYS;
}

// A method that keeps a buffer in a member and lends it to its caller. Returns the number of paths.
static uint32_t find_lent_member(Frame *frame, Track *buffer, OwningPath *path) {
    const Holder *member = NULL;
    for (const Holder *holder = is_result(buffer) ? buffer->holders : NULL; holder; holder = holder->next) {
        if (holder->address->root->kind == TERM_LOCAL) continue;
        if (member || holder->address->kind != TERM_FIELD || !((const Field *)holder->address->entity)->owner)
            return 0;
        member = holder;
    }
    if (!member || buffer->released || buffer->gone) return 0;
    *path = (OwningPath){.guard = both(frame, both(frame, member->guard, buffer->acquired), frame->returned),
                         .link_count = 1,
                         .links = {{member->address, buffer, NULL, member->address, 1}}};
    return 1;
}

// A field that shares its buffer with another may be a mere alias.
static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    for (guint i = 0; i < frame->latents->len; i++) {
        Latent *latent = &g_array_index(frame->latents, Latent, i);
        if (latent->kind == LATENT_REFILL && latent->is_relayed) judge_relayed(frame, latent);
    }
    EACH_TRACK(track, frame) {
        if (track_is_buffer(track)) check_regrown_global(frame, track);
        OwningPath paths[MAX_PATHS];
        uint32_t count = track_is_buffer(track) ? owners_find_paths(frame, track, paths) : 0;
        if (!count && track_is_buffer(track) && !track->lineage.is_managed)
            count = find_lent_member(frame, track, paths);
        bool is_shared = false;
        for (uint32_t i = 1; i < count; i++)
            is_shared |= paths[i].links[0].address->entity != paths[0].links[0].address->entity;
        if (count && !is_shared && !owners_is_claimed(track, filled_link(frame, paths)->address->entity))
            note_refill(frame, track, &paths[0]);
    }
}

// ---- At a call

static bool is_empty(Frame *frame, const Term *address, Choice held) {
    const Term *term = held.term;
    Guard live = unless(frame, on_path(frame, held.guard), term_is_zero(&frame->terms, held.term));
    if (term->track) live = unless(frame, live, term->track->released);
    // An object that was picked out of an array may be a new one.
    return !live || term_has(term, TERM_IS_UNSET) || address->root->candidates ||
           (term->kind == TERM_INITIAL && term->left->root->kind == TERM_OBJECT);
}

// What the field holds. Where that is still the caller's own, the question goes to the caller.
static unsigned look_at_field(Frame *frame, const SavedLatent *refill, Term *address) {
    unsigned seen = 0;
    const Value *old = memory_load(frame, address);
    EACH_CHOICE(held, old) {
        if (is_empty(frame, address, *held)) {
            seen |= SEEN_EMPTY;
            continue;
        }
        if (term_is_provided(held->term) && held->term->left == address)
            g_array_append_val(frame->latents,
                               ((Latent){LATENT_REFILL, refill->id, frame->path, address, NULL, true}));
        if (held->term->kind != TERM_OBJECT && !refill->is_relayed) seen |= SEEN_UNKNOWN;
    }
    return seen;
}

// A destructor calls a setter only to empty the field, which says nothing of the calls that fill it.
static void on_call(Frame *frame, Binding *call) {
    if (frame->function->ir->role == IR_DESTRUCTOR) return;
    const Summary *summary = call->summary;
    for (const SavedLatent *refill = summary->latents; refill < summary->latents + summary->latent_count;
         refill++) {
        if (refill->kind != LATENT_REFILL) continue;
        unsigned seen = 0;
        const Value *addresses = binding_term(call, refill->subject);
        EACH_CHOICE(address, addresses) seen |= look_at_field(frame, refill, address->term);
        if (refill->size && term_varies_by_call(value_single(binding_term(call, refill->size))))
            seen |= SEEN_SIZED_BY_CALL;
        if (seen) frame_note_sighting(frame, refill->id, seen);
    }
}

// ---- With the whole program known

static bool has_other(const FunctionList *list, const Function *function) {
    return list && (list->function != function || list->next);
}

// It fills a struct of the same type that another field embeds, as each of two layers has its own settings.
static bool fills_elsewhere(const Function *filler, const Field *within) {
    bool is_elsewhere = false;
    for (const Fill *fill = within ? filler->outcome->fills : NULL; fill; fill = fill->next) {
        if (fill->field == within) return false;
        is_elsewhere |= fill->field->shape == IR_AGGREGATE && fill->field->record == within->record;
    }
    return is_elsewhere;
}

// One of the fillers that may have had the same object before `function`, or NULL.
static const Function *earlier_filler(const FunctionList *fillers, const Function *function,
                                      const Refill *refill) {
    for (; fillers; fillers = fillers->next)
        if (fillers->function != function && !fills_elsewhere(fillers->function, refill->within))
            return fillers->function;
    return NULL;
}

// It takes its size from a field that only other fillers and constructors set, so one of those has run
// before.
static bool follows_other_filler(const Function *function, const Refill *refill) {
    const FunctionList *fillers = refill->pending->owning_field->row->fillers;
    bool follows = false;
    for (const FunctionList *setter = refill->size_field ? refill->size_field->setters : NULL; setter;
         setter = setter->next) {
        bool is_filler = function_list_has(fillers, setter->function);
        if (!is_filler && setter->function->ir->role != IR_CONSTRUCTOR) return false;
        follows |= is_filler && setter->function != function;
    }
    return follows;
}

// A constructor that is in use leaves the field empty, for a later step such as loading to fill.
static bool has_empty_variant(const Field *field) {
    for (const Variant *variant = variants_of(field); variant; variant = variant->next_of_record) {
        const Function *constructor = variant->constructor;
        if (constructor->ir->role == IR_CONSTRUCTOR && constructor->is_called &&
            !function_list_has(field->row->fillers, constructor))
            return true;
    }
    return false;
}

// No constructor gives the field a value, so the function that fills it could not release it first.
static bool starts_unset(const Field *field) {
    for (const Variant *variant = variants_of(field); variant; variant = variant->next_of_record)
        if (!variant->starts_unset || variant_state(variant, field)) return false;
    return variants_of(field) != NULL;
}

static bool may_come_filled(const Function *function, const Refill *refill) {
    return earlier_filler(refill->pending->owning_field->row->creators, function, refill) ||
           (refill->is_untested && follows_other_filler(function, refill));
}

static bool is_filled_before(const Function *function, const Refill *refill) {
    const Field *field = refill->pending->owning_field;
    if (function->outcome->is_resize && earlier_filler(field->row->fillers, function, refill)) return true;
    return may_come_filled(function, refill) && !has_empty_variant(field);
}

// Another function makes the object, and each call of this one asks for a size of its own.
static bool is_repeatable(const Function *function, const Refill *refill) {
    const Owner *owner = refill->pending->owning_field->owner->owner;
    unsigned seen = refill->pending->seen;
    return owner && has_other(owner->creators, function) && refill->is_untested && !(seen & SEEN_EMPTY) &&
           (refill->is_sized_by_call || (seen & SEEN_SIZED_BY_CALL));
}

static bool is_set_up(const Refill *refill) {
    return refill->only_allocated >= (starts_unset(refill->pending->owning_field) ? 1 : MIN_BUFFERS_OF_SETUP);
}

// The class keeps the buffer until it is destroyed, and makes it again for each new size.
static bool is_regrown(const Refill *refill) {
    return refill->is_untested && (refill->is_on_change || (refill->pending->seen & SEEN_ON_CHANGE)) &&
           owners_class_destructor_of(refill->pending->owning_field);
}

// A setter of the class's own allows for an old buffer, but only where it makes no new one.
static bool forgets_old(const Function *function, const Refill *refill) {
    const Field *field = refill->pending->owning_field;
    return refill->expects_old && function_is_method_of(function, field->owner) &&
           owners_class_destructor_of(field);
}

// A method that uses what it allocates is called in a loop, which may or may not be one over objects.
static bool may_be_repeated(const Function *function, const Refill *refill) {
    return refill->is_untested && !refill->only_allocated && function->outcome->calling_loop.line &&
           function_is_method_of(function, refill->pending->owning_field->owner) &&
           owners_class_destructor_of(refill->pending->owning_field);
}

// It makes such an object, or takes the buffer out of one that lives on.
static bool may_empty(const Function *function, const void *context) {
    const Field *field = context;
    // A class with no constructor shows that its objects come and go only by its destructor.
    if (function->ir->role != IR_PLAIN_FUNCTION)
        return function_class(function) == field->owner &&
               (function->ir->role == IR_CONSTRUCTOR || !variants_of(field));
    const FieldRelease *release = field->row->releases;
    while (release && release->function != function) release = release->next_in_row;
    return release != NULL;
}

// A function with the loop in it has seen the loss itself.
static bool is_seen_lost(const GPtrArray *incidents, const Incident *refill) {
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        if (!other->is_dropped && other->kind == INCIDENT_LOST && other->buffer_count &&
            other->buffers->acquired &&
            step_passes_through(other->buffers->acquired, refill->buffers->acquired))
            return true;
    }
    return false;
}

static bool is_repeated(const Program *program, const Function *function, const Refill *refill) {
    const Field *field = refill->pending->owning_field;
    return refill->is_untested && function->outcome->calling_loop.line &&
           function_is_method_of(function, field->owner) && owners_class_destructor_of(field) &&
           method_is_repeated(program, function, may_empty, field);
}

// Only a class's destructor shows that a member owns the object that it points to.
static void settle_object(const Function *function, const Refill *refill, bool is_certain) {
    Incident *incident = refill->pending;
    const Function *destructor = owners_class_destructor_of(incident->owning_field);
    const SavedEffect *release =
        destructor ? release_through(destructor->summary, incident->owning_field) : NULL;
    if (release && is_certain)
        member_confirm(incident, destructor, release);
    else if (release && may_be_repeated(function, refill))
        refill->site->entry.reason = REASON_RUNS_ONCE;
}

static void settle_refill(const Function *function, const Refill *refill, bool repeats) {
    Incident *incident = refill->pending;
    const Row *row = incident->owning_field->row;
    bool is_only_first = (incident->seen & SEEN_EMPTY) && !(incident->seen & SEEN_UNKNOWN);
    bool is_certain =
        repeats || (is_regrown(refill) && (!is_only_first || function->outcome->calling_loop.line));
    if (incident->member_fault) {
        settle_object(function, refill, is_certain);
        return;
    }
    if (is_certain) incident->is_dropped = false;
    if (forgets_old(function, refill) && !is_only_first) incident->is_dropped = false;
    if (is_only_first || !incident->is_dropped || refill->is_returned) return;
    if (is_filled_before(function, refill)) {
        const Function *filler = earlier_filler(row->creators, function, refill);
        if (!filler) filler = earlier_filler(row->fillers, function, refill);
        incident->filler = filler ? filler->name : NULL;
        incident->is_dropped = false;
    } else if (is_repeatable(function, refill)) {
        incident->is_dropped = is_set_up(refill);
        if (incident->is_dropped) refill->site->entry.reason = REASON_RUNS_ONCE;
    } else if (may_come_filled(function, refill) || may_be_repeated(function, refill)) {
        refill->site->entry.reason = REASON_RUNS_ONCE;
    }
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    EACH_FUNCTION(function, program) {
        for (const Refill *refill = function->outcome ? function->outcome->refills : NULL; refill;
             refill = refill->next)
            settle_refill(function, refill,
                          is_repeated(program, function, refill) &&
                              !is_seen_lost(incidents, refill->pending));
    }
}

const Subscriber CHECK_REFILL = {
    .on_call = on_call, .on_function_end = on_function_end, .on_program_end = on_program_end};
