// A buffer is used, or released again, after its release.
#include "engine/checks/checks.h"
#include "engine/checks/no_return.h"
#include "engine/logic/algebra.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/binding.h"

static bool is_reported_release(const Track *track, const Event *release) {
    return release && (release->moved_to || !effect_is_quiet(release->effect) || track_is_buffer(track));
}

typedef struct {
    Frame *frame;
    GPtrArray *counts;
} Counts;

static bool note_count(const void *context, uint32_t symbol) {
    const Counts *found = context;
    Term *term = found->frame->terms.all[symbol];
    if (term_is_provided(term) && term->left->kind == TERM_FIELD &&
        ((const Field *)term->left->entity)->is_count)
        g_ptr_array_add(found->counts, term);
    return false;
}

// What the caller hands in is alive, so its count starts above zero.
static Guard counted_from_one(Frame *frame, Guard guard) {
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    guard_count(frame->guards, guard, 1, note_count, &(Counts){frame, counts});
    for (guint i = 0; i < counts->len; i++)
        guard = unless(frame, guard, term_at_most(&frame->terms, counts->pdata[i], 0));
    return guard;
}

// The call that released the source is already on record for dropping the copy, and this makes that worse.
static bool blame_discarded_move(Frame *frame, Track *source, const Event *release, const Step *inner) {
    for (Incident *incident = frame->outcome->incidents; incident; incident = incident->next) {
        if (!incident->is_move_result || incident->moved->instruction != release->step.instruction) continue;
        if (!incident->is_consumed) incident->at = step_keep(frame->results, frame_step(frame, inner));
        incident->is_consumed = true;
        source->misuse = incident;
        return true;
    }
    return false;
}

// What was read through a pointer exists only where that pointer is not null.
static Guard where_readable(Frame *frame, const Term *value, Guard guard) {
    for (; value->kind == TERM_INITIAL && value->left->root->kind == TERM_INITIAL; value = value->left->root)
        guard = unless(frame, guard, term_is_zero(&frame->terms, value->left->root));
    return guard;
}

// Two events on one buffer, and the paths that have only one of them.
typedef struct {
    IncidentKind kind;
    Track *track;
    const Step *inner;
    Guard here; // the second
    Guard only_second, only_first;
} Misuse;

// Where the caller's fields or globals could keep the two events apart: each has a flag of its own, or a
// callee that is called again has one that says whether it is to release again.
static Guard where_latent(Frame *frame, const Misuse *misuse, bool is_same_call) {
    if (track_is_object(misuse->track)) return GUARD_NEVER;
    Guard apart = both(frame, frame_forget_stored_state(frame, misuse->only_second),
                       frame_forget_stored_state(frame, misuse->only_first));
    if (!is_same_call || !misuse->inner) return apart;
    Guard skipped = unless(frame, unless(frame, frame->path, misuse->here),
                           term_is_zero(&frame->terms, misuse->track->term));
    return either(frame, apart, frame_forget_stored_state(frame, skipped));
}

static Incident *open_latent(Frame *frame, const Misuse *misuse, Guard bad) {
    LatentId id = {frame->function, frame->now.instruction, term_last_field(misuse->track->term)};
    if (id.instruction == &frame->condition) return NULL;
    for (const Incident *other = frame->outcome->incidents; other; other = other->next)
        if (other->latent.instruction == id.instruction && other->latent.field == id.field) return NULL;
    Incident *open =
        incident_open(frame, misuse->kind, misuse->track, spell_operand(frame, misuse->track->term));
    open->at = step_keep(frame->results, frame_step(frame, misuse->inner));
    open->latent = id;
    open->is_dropped = true;
    g_array_append_val(frame->latents, ((Latent){LATENT_MISUSE, id, bad, misuse->track->term, NULL, false}));
    return open;
}

// Code that goes on to use the buffer could never have worked if the call returned, and a branch that a
// failure takes is there to end things. A second release alone goes unnoticed in a run, so it is no such
// sign.
static bool may_not_get_here(Frame *frame, const Misuse *misuse, const Event *release) {
    bool has_sign = misuse->kind == INCIDENT_LATE_USE || misuse->track->awaits_no_return ||
                    !frame_successes(frame, release->guard);
    return has_sign && assume_no_return(frame, misuse->track, release,
                                        both(frame, misuse->here, misuse->track->acquired));
}

static void report(Frame *frame, const Misuse *misuse, Guard bad, bool is_latent) {
    Track *track = misuse->track;
    const Event *release = frame_last_event(frame, track, EVENT_RELEASED, bad);
    if (!is_reported_release(track, release) || may_not_get_here(frame, misuse, release)) return;
    if (!is_latent && blame_discarded_move(frame, track, release, misuse->inner)) return;
    Incident *open = is_latent ? open_latent(frame, misuse, bad)
                               : incident_open_misuse(frame, misuse->kind, track, misuse->inner);
    if (!open) return;
    open->released = step_keep(frame->results, release->step);
    open->is_consumed = release->moved_to != NULL;
    if (release->moved_to) open->moved = open->released;
    incident_add_decisions(frame, open, bad, misuse->only_second, track->order);
}

// The call takes the buffer from a variable that has not been set since the release.
static bool passes_same_variable(Frame *frame, const Track *track, const Event *release) {
    const IrExpr *exprs = frame->function->ir->exprs;
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        const IrExpr *argument = &exprs[call_argument(frame, i)->value];
        if (argument->kind != IR_LOAD || exprs[argument->left].kind != IR_VARIABLE) continue;
        const Term *variable = term_local(&frame->terms, exprs[argument->left].left);
        if (variable->cell && variable->written_at < release->order && value_is(variable->cell, track->term))
            return true;
    }
    return false;
}

// A statement that meets its own release is wrong however often its loop is thought to run, unless what picks
// the buffer for the next iteration was lost to a limit.
static bool is_repeated_by_loop(Frame *frame, const Track *track, const Event *release, Guard here) {
    if (!frame->loop) return false;
    return passes_same_variable(frame, track, release) ||
           !((frame_vague_causes(frame, here) & ~(1U << REASON_LOOP)) >> REASON_TANGLED);
}

static void check_not_released(Frame *frame, IncidentKind kind, Track *track, Guard here, const Step *inner) {
    // Where another reference may be left, the object is still there.
    here = unless(frame, here, both(frame, track->unreferenced, either(frame, track->shared, track->gone)));
    if (!overlap(frame, here, track->released)) return;
    const Event *latest = frame_last_event(frame, track, EVENT_RELEASED, here);
    if (!latest || (!is_reported_release(track, latest) && !track->is_copied)) return;
    if (latest->effect == frame->program->drain) return;
    bool is_same_call = latest->step.instruction == frame->now.instruction;
    Misuse misuse = {kind, track, inner, here, unless(frame, here, track->released), GUARD_NEVER};
    if (!is_same_call || !is_repeated_by_loop(frame, track, latest, here))
        misuse.only_first =
            unless(frame, unless(frame, track->released, here), term_is_zero(&frame->terms, track->term));
    Guard bad = counted_from_one(frame, both(frame, here, track->released));
    bad = frame_certain(frame, where_readable(frame, track->term, bad),
                        either(frame, misuse.only_second, misuse.only_first));
    if (!bad) return;
    Guard manifest = unless(frame, bad, where_latent(frame, &misuse, is_same_call));
    report(frame, &misuse, manifest ? manifest : bad, !manifest);
}

static void on_use(Frame *frame, Track *track, Guard here, const Step *inner) {
    check_not_released(frame, INCIDENT_LATE_USE, track, here, inner);
}

// Releasing null twice is harmless.
static void on_release(Frame *frame, Term *pointer, Guard here, const Release *release) {
    if (!release_is_whole(pointer)) return;
    Guard not_null = unless(frame, here, term_is_zero(&frame->terms, pointer));
    check_not_released(frame, INCIDENT_SECOND_RELEASE, pointer->track, not_null, release->inner);
}

// A callee's latent misuse happens where this function's state makes it certain. Where that state comes from
// its own caller, it stays latent.
static void meet_latent(Frame *frame, Binding *call, const SavedLatent *latent) {
    Guard happens = on_path(frame, binding_guard(call, latent->guard));
    const Value *subjects = happens ? binding_term(call, latent->subject) : NULL;
    for (uint32_t i = 0; subjects && i < subjects->count; i++) {
        Choice subject = subjects->choices[i];
        if (subject.term->kind != TERM_OBJECT && !term_is_provided(subject.term)) continue;
        Guard exists =
            unless(frame, on_path(frame, subject.guard), term_is_zero(&frame->terms, subject.term));
        Guard spared = unless(frame, exists, happens),
              bad = frame_certain(frame, both(frame, exists, happens), spared);
        if (unless(frame, bad, frame_forget_stored_state(frame, spared)))
            frame_note_sighting(frame, latent->id, SEEN_CERTAIN);
        else if (bad)
            g_array_append_val(frame->latents,
                               ((Latent){LATENT_MISUSE, latent->id, bad, subject.term, NULL, true}));
    }
}

static void on_call(Frame *frame, Binding *call) {
    for (uint32_t i = 0; i < call->summary->latent_count; i++)
        if (call->summary->latents[i].kind == LATENT_MISUSE)
            meet_latent(frame, call, &call->summary->latents[i]);
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->seen & SEEN_CERTAIN) open->is_dropped = false;
    }
}

const Subscriber CHECK_AFTER_RELEASE = {
    .on_use = on_use, .on_release = on_release, .on_call = on_call, .on_program_end = on_program_end};
