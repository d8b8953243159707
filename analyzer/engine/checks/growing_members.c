// Each step adds a buffer to a member container that only the destructor empties. That is no leak, and may be
// meant, but nothing shows a bound on it; so the buffer is listed.
#include "engine/checks/checks.h"
#include "engine/checks/members.h"
#include "engine/link/repetition.h"
#include "engine/ownership/owners.h"
#include "engine/state/doors.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"

// The member of `this` at whose end the cell lies, or NULL.
static const Term *container_ending_in(const Frame *frame, const Term *cell) {
    while (cell->kind == TERM_FIELD) cell = cell->left;
    if (cell->kind != TERM_ELEMENT || cell->left->kind != TERM_INITIAL || cell->right->kind != TERM_INITIAL ||
        !term_is_field_of_kind(cell->left->left, IR_ELEMENTS))
        return NULL;
    const Term *member = cell->left->left->left;
    return is_callers_member(member) && cell->right->left->left == member &&
                   function_is_method_of(frame->function, ((const Field *)member->entity)->owner)
               ? member
               : NULL;
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    if (frame->function->ir->role != IR_PLAIN_FUNCTION || frame->function->ir->only_throws) return;
    EACH_TRACK(track, frame) {
        for (const Holder *holder =
                 track_is_buffer(track) && track->lineage.family->is_memory ? track->holders : NULL;
             holder; holder = holder->next) {
            const Term *member = container_ending_in(frame, holder->address);
            const Event *store = member ? track_store_at(track, holder->address) : NULL;
            if (!store || unless(frame, frame_successes(frame, frame->returned), holder->guard) ||
                !function_names_field(frame->function, member->entity))
                continue;
            Site *site = frame_list(frame, track, because(REASON_BOUNDED), store->step);
            site->entry.buffer = spell_address(frame, member);
            site->field = member->entity;
            return;
        }
    }
}

// The address of the member or of its storage; or a reference, which may be to it.
static bool may_be_member(const Function *function, IrId address, const Field *member) {
    const IrExpr *expr = &function->ir->exprs[address];
    const Field *field = place_field(function, address);
    if (field && field_is_storage(field)) return may_be_member(function, expr->left, member);
    return field == member || (!field && expr->kind == IR_LOAD);
}

static bool may_shrink(const Function *function, const Field *member) {
    if (function->ir->role != IR_PLAIN_FUNCTION || !function_names_field(function, member)) return false;
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_ASSIGN && place_field(function, at->target) == member) return true;
        bool is_plain_call = at->kind == IR_CALL && !at->builtin;
        for (IrId i = 0;
             (is_plain_call || at->kind == IR_LOST || at->builtin == IR_DISCARD) && i < at->argument_count;
             i++) {
            const IrArgument *argument = &function->ir->arguments[at->first_argument + i];
            if (is_plain_call ? place_field(function, argument->value) == member && !argument->is_read_only
                              : may_be_member(function, argument->value, member))
                return true;
        }
    }
    return false;
}

static bool makes_owner(const Function *function, const void *member) {
    return function->ir->role == IR_CONSTRUCTOR && function_class(function) == ((const Field *)member)->owner;
}

static bool only_grows(const Program *program, const Function *method, const Field *member) {
    if (!method->outcome->calling_loop.line || (member->row && member->row->is_reported)) return false;
    EACH_FUNCTION(function, program) {
        if (may_shrink(function, member)) return false;
    }
    return method_is_repeated(program, method, makes_owner, member);
}

static void on_program_end(const Program *program, G_GNUC_UNUSED const GPtrArray *incidents) {
    EACH_FUNCTION(function, program) {
        for (Site *site = function->outcome ? function->outcome->sites : NULL; site; site = site->next)
            if (site->entry.reason == REASON_BOUNDED && !only_grows(program, function, site->field))
                site->entry.reason = REASON_NONE;
    }
}

const Subscriber CHECK_GROWING_MEMBERS = {.on_function_end = on_function_end,
                                          .on_program_end = on_program_end};
