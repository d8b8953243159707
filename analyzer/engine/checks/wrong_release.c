// A release is given a buffer of another family, a pointer into a buffer, or the address of the pointer.
#include "engine/checks/checks.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_read.h"
#include "engine/state/outcome.h"

static void report_wrong(Frame *frame, Track *track, WrongRelease wrong, Guard here, Guard good,
                         const Release *release) {
    Guard bad = frame_certain(frame, both(frame, here, track->acquired), good);
    Incident *open = bad ? incident_open_misuse(frame, INCIDENT_WRONG_RELEASE, track, release->inner) : NULL;
    if (!open) return;
    open->wrong = wrong;
    incident_add_decisions(frame, open, bad, good, track->order);
}

// Releasing what holds a pointer, in place of the pointer.
static void check_address(Frame *frame, Term *address, Guard here, const Release *release) {
    bool is_pointer = address->kind == TERM_FIELD && ((const Field *)address->entity)->shape == IR_POINTER;
    if (address->kind == TERM_LOCAL)
        is_pointer = frame->function->ir->variables[address->number].shape == IR_POINTER;
    const Value *held = memory_load(frame, address);
    EACH_CHOICE(choice, held) {
        Term *root = choice->term->root;
        bool is_suspect = is_pointer && !effect_is_quiet(release->effect) && term_is_provided(root);
        if (address->kind == TERM_FIELD && effect_is_quiet(release->effect)) continue;
        if (track_is_buffer(root->track) || is_suspect)
            report_wrong(frame, frame_track(frame, root), WRONG_ADDRESS, both(frame, here, choice->guard),
                         unless(frame, frame->path, here), release);
    }
}

static bool is_surely_inside(const Term *pointer) {
    if (pointer->kind != TERM_ELEMENT || pointer->left != pointer->root) return false;
    const Term *index = pointer->right;
    return index->kind == TERM_CONSTANT ||
           (term_has(index, TERM_IS_COUNTER) && !term_has(index, TERM_COUNTS_DOWN)) ||
           (term_has(index, TERM_IS_ENTRY) && !term_has(index, TERM_IS_VAGUE) &&
            !term_has(index, TERM_IS_LATE) && index->kind == TERM_INITIAL && index->left->kind == TERM_LOCAL);
}

// `free` of a counted object that a constructor made leaves all that it holds.
static bool frees_only_shell(const Track *track, const Release *release) {
    return track_is_counted(track) && track->lineage.family->is_inferred && track->acquired_at.inner &&
           (track->lineage.keeps || track->kept_alive) && !track->is_dismantled && !release->inner &&
           effect_is_quiet(release->effect);
}

static bool is_of_other_family(const Track *track, const Effect *release) {
    return track_is_object(track) && !effect_accepts(release, track->lineage.family) &&
           (track_is_buffer(track) || !effect_is_quiet(release));
}

static void on_release(Frame *frame, Term *pointer, Guard here, const Release *release) {
    Track *track = pointer->root->track;
    if (pointer->kind == TERM_LOCAL || pointer->kind == TERM_GLOBAL || pointer->kind == TERM_FIELD)
        check_address(frame, pointer, here, release);
    else if (pointer->kind == TERM_OBJECT &&
             (is_of_other_family(track, release->effect) || frees_only_shell(track, release)))
        report_wrong(frame, track, WRONG_FAMILY, here, unless(frame, frame->path, here), release);
    else if (track_is_buffer(track) && track->lineage.family->is_memory && is_surely_inside(pointer))
        report_wrong(frame, track, WRONG_INTERIOR, here, unless(frame, frame->path, here), release);
}

const Subscriber CHECK_WRONG_RELEASE = {.on_release = on_release};
