// A function stores a new buffer over what its caller left in a field. That is latent: the calls in sight, or
// the states that constructors leave, say whether the field held a live buffer.
#include "engine/checks/checks.h"
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/memory_read.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/binding.h"

enum { MIN_BUFFERS_OF_SETUP = 4 };

static bool is_taken_elsewhere(const Frame *frame, const Track *old) {
    for (const Holder *holder = old->holders; holder; holder = holder->next)
        if (holder->address != old->term->left && !term_is_loan(holder->address) &&
            holders_reach(frame, holder->address))
            return true;
    return false;
}

// It reads something of the caller's that this function writes, as a flag for "done once" would be.
static bool is_rewritten(const Term *term) {
    if (!term) return false;
    if (term->kind == TERM_INITIAL) return term->left->kind != TERM_LOCAL && term->left->cell;
    return term->kind >= TERM_SUM && (is_rewritten(term->left) || is_rewritten(term->right));
}

static bool is_kept_up(const void *terms, uint32_t symbol) {
    const Term *term = ((const Terms *)terms)->all[symbol];
    return !term_has(term, TERM_IS_LATE) && is_rewritten(term);
}

static bool is_same_next_time(const void *terms, uint32_t symbol) { return !is_kept_up(terms, symbol); }

static const Field *field_read_by(const Term *term, const Term *object) {
    if (!term) return NULL;
    if (term->kind == TERM_INITIAL) return term->left->root == object ? term_last_field(term->left) : NULL;
    const Field *field = term->kind >= TERM_SUM ? field_read_by(term->left, object) : NULL;
    return field || term->kind < TERM_SUM ? field : field_read_by(term->right, object);
}

static const Event *store_at(const Track *track, const Term *address) {
    const Event *event = track->events;
    while (event && !(event->kind == EVENT_STORED && event->address == address)) event = event->earlier;
    return event;
}

// It allocates a whole series of buffers for later, where a step allocates what it works with.
static bool only_sets_up(const Frame *frame, const Track *buffer) {
    uint32_t unused = 0;
    Guard together = buffer->acquired;
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || !track->reached || track->is_used) continue;
        Guard with_it = both(frame, together, track->acquired);
        if (!with_it) continue;
        together = with_it;
        unused++;
    }
    return unused >= MIN_BUFFERS_OF_SETUP;
}

static void open_refill(Frame *frame, Track *buffer, const Link *link, Guard bad) {
    const Event *store = store_at(buffer, link->cell);
    // A callee that makes the buffer and names the field has seen for itself what was there.
    if (!store || (store->named && store->step.instruction == buffer->acquired_at.instruction)) return;
    Incident *open = incident_open(frame, INCIDENT_LOST, buffer, spell_event(frame, store));
    const Step *step = step_keep(frame->results, store->step);
    open->overwritten = store->named ? step_innermost(step) : step;
    open->is_refill = true;
    open->owning_field = link->address->entity;
    open->is_dropped = true;
    open->latent = (LatentId){frame->function, store->step.instruction, open->owning_field};
    g_array_append_val(frame->latents, ((Latent){LATENT_REFILL, open->latent, GUARD_ALWAYS, link->cell,
                                                 buffer->size, false}));
    Refill *refill = ARENA_NEW(frame->results, Refill);
    *refill = (Refill){.pending = open, .next = frame->outcome->refills};
    // A function that clears the field first, or sets the object up, takes it to hold nothing yet.
    refill->is_untested =
        !link->cell->nulled_at.instruction && !only_sets_up(frame, buffer) &&
        guard_forget(frame->guards, bad, is_same_next_time, &frame->terms) ==
            guard_not(frame->guards,
                      term_is_zero(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, link->cell)));
    refill->is_sized_by_call = term_varies_by_call(buffer->size);
    refill->size_field = field_read_by(buffer->size, link->cell->root);
    frame->outcome->refills = refill;
}

static bool is_on_record(const Frame *frame, const Term *cell) {
    for (guint i = 0; i < frame->latents->len; i++) {
        const Latent *latent = &g_array_index(frame->latents, Latent, i);
        if (latent->subject == cell && !latent->is_relayed) return true;
    }
    return false;
}

// The new buffer replaces what the caller had in the field, which may be a live one.
static void note_refill(Frame *frame, Track *buffer, const OwningPath *path) {
    const Link *link = &path->links[0];

    if (link->cell != link->address || is_on_record(frame, link->cell) ||
        frame->function->ir->role == IR_CONSTRUCTOR)
        return;
    if (link->cell->root->kind != TERM_INITIAL || link->cell->left->cell) return;
    Term *block = term_block(&frame->terms, link->cell->root);
    if (block->cell) return;
    Term *old = term_unary(&frame->terms, TERM_INITIAL, link->cell);
    Guard safe = term_is_zero(&frame->terms, old);
    if (old->track && is_taken_elsewhere(frame, old->track)) return;
    if (old->track) safe = either(frame, safe, either(frame, old->track->released, old->track->gone));
    // A capacity or a flag that this function keeps up may stand for "there is a buffer".
    if (old->track)
        safe =
            either(frame, safe, guard_forget(frame->guards, old->track->released, is_kept_up, &frame->terms));
    if (link->cell->root->track) safe = either(frame, safe, link->cell->root->track->kept);
    Guard bad = frame_certain(frame, unless(frame, path->guard, safe), both(frame, path->guard, safe));
    if (bad) open_refill(frame, buffer, link, bad);
}

// A field that shares its buffer with another may be a mere alias.
static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        OwningPath paths[MAX_PATHS];
        uint32_t count = track_is_buffer(track) ? owners_find_paths(frame, track, paths) : 0;
        bool is_shared = false;
        for (uint32_t i = 1; i < count; i++)
            is_shared |= paths[i].links[0].address->entity != paths[0].links[0].address->entity;
        if (count && !is_shared && !owners_is_claimed(track, paths[0].links[0].address->entity))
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
                               ((Latent){LATENT_REFILL, refill->id, GUARD_ALWAYS, address, NULL, true}));
        if (held->term->kind != TERM_OBJECT && !refill->is_relayed) seen |= SEEN_UNKNOWN;
    }
    return seen;
}

static void on_call(Frame *frame, Binding *call) {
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

static bool assigns_field(const Function *function, const Field *field) {
    const IrFunction *ir = function->ir;
    for (IrId i = 0; i < ir->instruction_count; i++)
        if (ir->instructions[i].kind == IR_ASSIGN &&
            place_field(function, ir->instructions[i].target) == field)
            return true;
    return false;
}

// It takes its size from a field that only fillers set, so another of them has run before.
static bool follows_other_filler(const Program *program, const Function *function, const Refill *refill) {
    const FunctionList *fillers = refill->pending->owning_field->row->fillers;
    bool follows = false;
    for (const FunctionList *other = fillers; refill->size_field && other; other = other->next)
        follows |= other->function != function && assigns_field(other->function, refill->size_field);
    for (uint32_t i = 0; follows && i < program->function_count; i++) {
        const Function *other = &program->functions[i];
        if (other->ir->role != IR_CONSTRUCTOR && !function_list_has(fillers, other))
            follows = !assigns_field(other, refill->size_field);
    }
    return follows;
}

// A constructor that leaves the field empty makes objects for a later step, such as loading, to fill.
static bool may_start_empty(const Program *program, const Field *field) {
    for (uint32_t i = 0; i < program->function_count; i++) {
        const Function *function = &program->functions[i];
        if (function->ir->role != IR_CONSTRUCTOR || function->ir->parameter_count != 1 ||
            !function->is_called || function_list_has(field->row->fillers, function))
            continue;
        IrId record = function->ir->variables[IR_FIRST_PARAMETER].record;
        if (record != IR_NONE && function->unit->records[record] == field->owner) return true;
        for (const FunctionList *creator = field->row->creators; creator; creator = creator->next)
            if (strcmp(creator->function->name, function->name) == 0) return true;
    }
    return false;
}

static void settle_refill(const Program *program, const Function *function, const Refill *refill) {
    const Field *field = refill->pending->owning_field;
    const Owner *owner = field->owner->owner;
    unsigned seen = refill->pending->seen;
    if ((seen & SEEN_EMPTY) && !(seen & SEEN_UNKNOWN)) return;
    bool comes_filled = has_other(field->row->creators, function) ||
                        (refill->is_untested && follows_other_filler(program, function, refill));
    bool is_filled_before = (comes_filled && !may_start_empty(program, field)) ||
                            (function->outcome->is_resize && has_other(field->row->fillers, function));
    bool is_repeatable = owner && has_other(owner->creators, function) &&
                         (refill->is_sized_by_call || (seen & SEEN_SIZED_BY_CALL)) && refill->is_untested &&
                         !(seen & SEEN_EMPTY);
    const FunctionList *fillers = field->row->creators ? field->row->creators : field->row->fillers;
    if (is_filled_before)
        refill->pending->filler =
            (fillers->function == function && fillers->next ? fillers->next : fillers)->function->name;
    refill->pending->is_dropped = !is_filled_before && !is_repeatable;
}

static void on_program_end(const Program *program, G_GNUC_UNUSED const GPtrArray *incidents) {
    EACH_FUNCTION(function, program) {
        for (const Refill *refill = function->outcome ? function->outcome->refills : NULL; refill;
             refill = refill->next)
            settle_refill(program, function, refill);
    }
}

const Subscriber CHECK_REFILL = {
    .on_call = on_call, .on_function_end = on_function_end, .on_program_end = on_program_end};
