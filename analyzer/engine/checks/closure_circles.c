// A shared object keeps a closure that has a copy of the object's own owner, as an autograd node may keep its
// backward function. The object is never destroyed unless some code clears that member.
#include "engine/checks/checks.h"
#include "engine/state/outcome.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

enum { MAX_NESTING = 4 };

static bool is_stored_in(const Track *track, const Term *object, unsigned depth) {
    for (const Event *event = track->events; event && depth < MAX_NESTING; event = event->earlier) {
        const Term *block = event->kind == EVENT_STORED ? event->address->root : NULL;
        if (block && block->kind == TERM_OBJECT &&
            (block == object || is_stored_in(block->track, object, depth + 1)))
            return true;
    }
    return false;
}

static void on_arguments(Frame *frame, const IrInstruction *call) {
    const Term *member = call->builtin == IR_CAPTURE ? value_single(frame->now.arguments[0]) : NULL;
    if (!member || member->kind != TERM_FIELD || !track_is_managed(member->root->track) ||
        !value_is(frame->now.arguments[1], member->root) || frame->function->ir->only_throws)
        return;
    EACH_TRACK(buffer, frame) {
        if (!track_is_buffer(buffer) || buffer->released || buffer->is_judged ||
            !is_stored_in(buffer, member->root, 0))
            continue;
        Incident *open =
            incident_open(frame, INCIDENT_CYCLE, buffer, spell_shared_owner(frame, member->root));
        open->is_shared = open->is_by_closure = true;
        open->owning_field = member->entity;
        open->chain = arena_printf(frame->results, "`%s`", open->owning_field->name);
        open->received = step_keep(frame->results, member->root->track->acquired_at);
        open->stored = step_keep(frame->results, frame_step(frame, NULL));
        return;
    }
}

// It changes the member, and not by giving it a closure that captures something.
static bool may_clear(const Function *function, const Field *member) {
    if (function->ir->role != IR_PLAIN_FUNCTION || function_is_implicit(function) ||
        !function_names_field(function, member))
        return false;
    bool changes = false;
    EACH_INSTRUCTION(at, function) {
        changes |= at->kind == IR_ASSIGN && (place_field(function, at->target) == member ||
                                             place_field(function, at->value) == member);
        for (IrId i = 0; at->kind != IR_ASSIGN && i < at->argument_count; i++) {
            const IrArgument *argument = &function->ir->arguments[at->first_argument + i];
            bool is_captured = at > function->ir->instructions && at[-1].builtin == IR_CAPTURE;
            changes |= !at->builtin && !is_captured && !argument->is_read_only &&
                       place_field(function, argument->value) == member;
        }
    }
    return changes;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (!open->is_by_closure) continue;
        EACH_FUNCTION(function, program) open->is_dropped |= may_clear(function, open->owning_field);
    }
}

const Subscriber CHECK_CLOSURE_CIRCLES = {.on_arguments = on_arguments, .on_program_end = on_program_end};
