// A buffer is lost where it is live and nothing reaches it. One path is then picked on which that happens,
// and its events tell the story: the last pointer to go, the destructor that ran, the move that was dropped.

#include "engine/checks/checks.h"
#include "engine/checks/loss.h"
#include "engine/link/flow.h"
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/holders.h"
#include "engine/state/loans.h"
#include "engine/state/references.h"

static bool is_open_to_judgement(const Track *track, const LoopRun *run) {
    if (!track_is_object(track) || track->is_judged || track->misuse ||
        (run && track->order < run->first_order))
        return false;
    return track_is_buffer(track) || track->is_gpu_copy || track->is_copied;
}

static void close_site(Frame *frame, Track *lost) {
    lost->is_judged = lost->lineage.is_reported = true;
    // A caller would find the loss of its place's reference again.
    if (lost->referent && term_is_provided(lost->referent->term) && lost->referent->term->left->cell &&
        lost->referent->term->left->kind != TERM_LOCAL)
        doors_restore(frame, lost->referent, lost->acquired, HANDED_OVER);
    if (!track_may_have_twin(lost)) return;
    EACH_TRACK(track, frame) {
        if (track_same_site(track, lost)) track->is_judged = track->lineage.is_reported = true;
    }
}

// A request for no bytes gives no buffer, so a size of zero often stands for "not allocated".
static bool is_empty_on(Frame *frame, const Track *track, Guard paths) {
    return track->size && track->size->kind != TERM_CONSTANT && track->lineage.family->is_memory &&
           !unless(frame, paths, term_is_zero(&frame->terms, track->size));
}

// Another pass's buffer has a misuse; or it is released, and this one may exist only by approximation.
static bool is_settled_by_twin(Frame *frame, Track *track, Guard lost) {
    if (!track_may_have_twin(track)) return false;
    EACH_TRACK(other, frame) {
        if (!track_same_site(other, track)) continue;
        if (other->misuse) return track->is_judged = true;
        if (frame->loop || !other->released || track->released || !frame_is_vague(frame, track->acquired))
            continue;
        give_up_judging(frame, track, lost, because(REASON_LOOP));
        return true;
    }
    return false;
}

// It is lost on paths that were forced out of a loop, and no other path shows it to be dealt with.
static bool is_decided_by_loop(const Frame *frame, const Track *track, Guard exists, Guard lost) {
    Guard sure = unless(frame, exists, frame->doubtful);
    return overlap(frame, lost, frame->doubtful) &&
           !overlap(frame, sure, either(frame, track->released, track->handed));
}

// No finding stands. Either no run loses the buffer there, or an approximation is to blame.
static void dismiss(Frame *frame, Track *track, Guard exists, Guard lost) {
    Guard possible = frame_possible(frame, lost);
    if (possible && !is_empty_on(frame, track, possible))
        give_up_judging(frame, track, lost, because(frame_vague_cause(frame, lost)));
    else if (is_decided_by_loop(frame, track, exists, lost))
        give_up_judging(frame, track, lost, because(REASON_LOOP));
    else if (!frame->loop)
        track->ruled_out = either(frame, track->ruled_out, lost);
}

// Every path to the return tried to acquire the buffer, and went on to use it. So the return does not stand
// for a failure to get it, and the paths that did not get it are no excuse.
static bool comes_after_use(const Frame *frame, const Track *track, const Branch *exit, Guard holding) {
    return holding && !unless(frame, holding, track->first_use) &&
           track->acquired_at.function == frame->function &&
           flow_must_pass(frame->function->ir, track->acquired_at.instruction, exit->block);
}

// Whatever decides to take it, a return that loses the buffer on every path is at fault as it is written.
static Guard losing_returns(const Frame *frame, const Track *track, Guard lost) {
    Guard losing = GUARD_NEVER;
    for (guint i = frame->branches->len; i-- > 0;) {
        const Branch *branch = &g_array_index(frame->branches, Branch, i);
        if (branch->order < track->order) break;
        if (branch->block->exit != IR_RETURN) continue;
        Guard taken = both(frame, branch->then, frame->returned);
        Guard holding = both(frame, taken, track->acquired);
        if (unless(frame, holding, lost)) continue;
        if (holding == taken || comes_after_use(frame, track, branch, holding))
            losing = either(frame, losing, holding);
    }
    return frame_as_written(frame, losing);
}

// Where the same call gives a reference to another object instead, and that one is released.
static Guard alternatives_released(const Frame *frame, const Track *reference) {
    Guard released = GUARD_NEVER;
    EACH_TRACK(other, frame) {
        if (track_is_counted(other) && other->acquired_at.instruction == reference->acquired_at.instruction &&
            !other->lineage.is_enclosed && !overlap(frame, other->acquired, reference->acquired))
            released = either(frame, released, other->released);
    }
    return released;
}

static bool find_loss(Frame *frame, Track *track, const Ending *ending, Loss *loss) {
    Guard among = ending->paths, in_variables = ending->in_variables;
    Guard exists = both(frame, track->acquired, among);
    Guard settled = either(frame, track->released, track->gone);
    Guard lost = unless(frame, unless(frame, exists, settled), track->reached);
    // On the way to a failing end of `main`, leaving the variable's block loses nothing that matters.
    for (const Event *event = track->events; lost && event && among == frame->returned;
         event = event->earlier)
        if (event->kind == EVENT_UNSCOPED)
            track->ruled_out = either(frame, track->ruled_out, both(frame, event->guard, in_variables));
    lost = unless(frame, lost, track->ruled_out);
    // The caller's object is in reach for as long as the variables are.
    if (track->referent && term_is_provided(track->referent->term) && !ending->run)
        lost = unless(frame, lost, in_variables);
    // Nothing says which of the places that point to an unknown object was given the reference.
    if (track->referent && !track_is_object(track->referent) && !term_is_provided(track->referent->term) &&
        (!reference_is_named(frame, track) || term_has(track->referent->term, TERM_IS_VAGUE))) {
        give_up(frame, track->term, lost, because(REASON_REFERENCE_COUNT));
        return false;
    }
    Guard recallable = both(frame, lost, loans_where_recallable(frame, track));
    give_up(frame, track->term, recallable, on_loan(REASON_GETTER));
    lost = unless(frame, lost, recallable);
    if (!lost || is_settled_by_twin(frame, track, lost)) return false;
    Guard bad = frame_certain(frame, lost, unless(frame, exists, lost));
    if (!bad && among == frame->returned) bad = losing_returns(frame, track, lost);
    if (!bad || is_empty_on(frame, track, bad)) {
        dismiss(frame, track, exists, lost);
        return false;
    }
    Guard handed_on = unless(frame, both(frame, exists, track->reached), in_variables);
    *loss = (Loss){.track = track, .bad = bad, .story = bad, .is_handed_on = handed_on != GUARD_NEVER};
    Guard given_away = both(frame, track->gone, either(frame, among, frame_other_paths(frame, true)));
    loss->good =
        either(frame, both(frame, track->acquired, either(frame, track->released, given_away)), handed_on);
    if (track_is_counted(track)) loss->good = either(frame, loss->good, alternatives_released(frame, track));
    // The story is best told on a path where nothing failed.
    Guard plain = frame_successes(frame, bad);
    if (plain) loss->story = plain;
    loss_find_owners(frame, loss);
    if (!loss_may_be_refusal(frame, loss)) return loss_is_reported(frame, loss);
    give_up_judging(frame, track, lost, because(REASON_MAY_BE_REFUSED));
    return false;
}

// A move that may give back its argument is told by its copy, and not by the further reference.
static guint place_among(const GArray *losses, const Track *track) {
    for (guint i = 0; track->is_moved_here && i < losses->len; i++) {
        const Track *other = g_array_index(losses, Loss, i).track;
        if (other->referent && other->acquired_at.instruction == track->acquired_at.instruction) return i;
    }
    return losses->len;
}

static void judge(Frame *frame, const Ending *ending) {
    g_autoptr(GArray) losses = g_array_new(false, false, sizeof(Loss));
    EACH_TRACK(track, frame) {
        if (guards_exhausted(frame->guards)) break;
        Loss loss;
        if (is_open_to_judgement(track, ending->run) && find_loss(frame, track, ending, &loss))
            g_array_insert_val(losses, place_among(losses, track), loss);
    }
    for (guint i = 0; i < losses->len && !guards_exhausted(frame->guards); i++) {
        if (!g_array_index(losses, Loss, i).is_placed) loss_report(frame, losses, i, ending->run);
        close_site(frame, g_array_index(losses, Loss, i).track);
    }
}

// A store in a callee that loses a buffer from before a loop will lose the loop's own too: that is one bug.
static bool repeats_overwrite(const Incident *open) {
    const Step *store = open->overwritten;
    if (!open->is_in_loop || !store) return false;
    for (const Incident *other = open->function->outcome->incidents; other; other = other->next) {
        const Step *other_store = other->overwritten;
        if (other == open || !other_store || other->is_in_loop) continue;
        if (store->inner && step_innermost(store)->instruction == step_innermost(other_store)->instruction)
            return true;
    }
    return false;
}

static bool is_repeated_by_loop(const Incident *open) {
    const Step *store = open->overwritten;
    if (open->is_in_loop || !store || store->inner) return false;
    for (const Incident *other = open->function->outcome->incidents; other; other = other->next) {
        const Step *other_store = other->overwritten;
        if (other_store && other->is_in_loop && other_store->instruction == store->instruction) return true;
    }
    return false;
}

static void drop_repeats(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->kind == INCIDENT_LOST && !open->suspects)
            open->is_dropped |= repeats_overwrite(open) || is_repeated_by_loop(open);
    }
}

const Subscriber CHECK_LEAK = {.on_iteration_end = judge,
                               .on_process_end = judge,
                               .on_function_end = judge,
                               .on_program_end = drop_repeats};
