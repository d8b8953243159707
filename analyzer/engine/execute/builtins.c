// A deleter is not run when owners take an object, but read: its summary or its model says what it will do.
#include "engine/execute/builtins.h"

#include "engine/execute/operands.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/summary.h"

typedef struct {
    bool may_release;
    Release release; // of the pointer itself; with no effect if there is no sure one
} Deleter;

static Deleter read_model(const Model *model) {
    for (const Effect *effect = model->effects; effect < model->effects + model->effect_count; effect++)
        if (effect->kind == EFFECT_RELEASE) return (Deleter){true, {.effect = effect}};
    return (Deleter){.may_release = model->effect_count > 0};
}

static Deleter read_summary(const Summary *summary) {
    Deleter deleter = {.may_release = summary->kept_parameters != 0};
    uint32_t releases = 0;
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++) {
        const SavedTerm *subject = &summary->terms[effect->subject];
        deleter.may_release |= effect->kind >= SAVED_RELEASE;
        if (effect->kind == SAVED_RELEASE && subject->kind == TERM_INITIAL &&
            summary->terms[subject->left].kind == TERM_LOCAL && !effect_is_counted(effect->effect))
            deleter.release =
                releases++ ? (Release){0} : (Release){.effect = effect->effect, .inner = effect->step};
    }
    return deleter;
}

static Deleter read_deleter(const Frame *frame, const Value *function) {
    const Term *term = value_single(function);
    const Symbol *symbol = term && term->kind == TERM_FUNCTION ? term->entity : NULL;
    if (symbol && symbol->model) return read_model(symbol->model);
    const Summary *summary = symbol && symbol->function ? frame_summary_of(frame, symbol->function) : NULL;
    return summary ? read_summary(summary) : (Deleter){.may_release = true};
}

static void report_second_owner(Frame *frame, Term *pointer) {
    Incident *open = incident_open_misuse(frame, INCIDENT_UNRETAINED, frame_track(frame, pointer), NULL);
    if (!open) return;
    open->has_second_owner = true;
    open->name = spell_pointer(frame, pointer);
}

static void share_pointer(Frame *frame, Term *pointer, Guard here, const Deleter *deleter, int64_t tag) {
    Track *track = pointer->track;
    bool has_owners =
        track_is_managed(track) || (pointer->kind == TERM_INITIAL && term_is_shared_cell(pointer->left));
    if (deleter->release.effect && has_owners) report_second_owner(frame, pointer);
    if (!track_is_object(track) || track_is_counted(track)) {
        hand_over(frame, pointer, here);
        return;
    }
    if (deleter->release.effect) RAISE(frame, on_release, pointer, here, &deleter->release);
    track->lineage.is_managed = true;
    track->shared_as = tag;
}

static void share(Frame *frame) {
    Deleter deleter = read_deleter(frame, frame->now.arguments[1]);
    EACH_CHOICE(choice, frame->now.arguments[0]) {
        Guard here = on_path(frame, choice->guard);
        if (deleter.may_release && here && choice->term->root->kind >= TERM_LOCAL)
            share_pointer(frame, choice->term, here, &deleter,
                          frame->now.arguments[2]->choices->term->number);
    }
}

static void has_no_owner(Frame *frame) {
    Guard unowned = GUARD_NEVER;
    EACH_CHOICE(choice, frame->now.arguments[0]) {
        const Track *track = choice->term->track;
        if (track_is_managed(track) && track->shared_as == frame->now.arguments[1]->choices->term->number)
            unowned = either(frame, unowned, both(frame, choice->guard, sharing_unowned(frame, track)));
    }
    memory_assign(frame, frame->now.target, value_of_guard(frame, unowned), GUARD_ALWAYS);
}

static void made_as(Frame *frame) {
    const Term *object = value_single(frame->now.arguments[0]);
    const Unit *unit = frame->function->unit;
    int64_t tag = frame->now.arguments[1]->choices->term->number;
    if (object && track_is_object(object->track) && tag > 0 && tag <= unit->ir->record_count)
        object->track->lineage.made_as = unit->records[tag - 1];
}

void builtin_run(Frame *frame) {
    switch ((IrBuiltin)frame->now.instruction->builtin) {
    case IR_SHARE: share(frame); break;
    case IR_HAS_NO_OWNER: has_no_owner(frame); break;
    case IR_MADE_AS: made_as(frame); break;
    case IR_EACH_INDEX: call_return(frame, frame_fresh(frame, TERM_IS_COUNTER)); break;
    default: break; // only a check looks at it
    }
}
