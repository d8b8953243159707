// The members of a summary and of its parts.
#include "engine/store/members.h"

// A stored step holds its whole chain of calls, which is quadratic in a deep program.
enum { MAX_CHAIN = 200 };

// One that stands for a branch's condition is not among its function's, and is passed whole.
static void pass_instruction(Stream *stream, const Function *function, const IrInstruction **instruction) {
    if (!function || stream->failed) return;
    const IrFunction *ir = function->ir;
    uintptr_t index = ((uintptr_t)*instruction - (uintptr_t)ir->instructions) / sizeof(IrInstruction);
    bool has_label = !stream->arena && index < ir->instruction_count;
    uint64_t label =
        stream_label(stream, has_label ? label_of_instruction(stream->labels, function, (IrId)index) : 0);
    stream->unit = function->unit->ir;
    if (!label) stream_array(stream, (void *)instruction, 1, sizeof(IrInstruction), pass_IrInstruction);
    if (!label || !stream->arena) return;
    *instruction = label_find_instruction(stream->labels, function, label);
    stream->failed |= !*instruction;
}

void pass_Step(Stream *stream, void *item) {
    Step *it = item;
    stream->failed |= stream->depth > MAX_CHAIN;
    MEMBERS(Step, M(function), APART(instruction), M(inner));
    pass_instruction(stream, it->function, &it->instruction);
}

void pass_LatentId(Stream *stream, void *item) {
    LatentId *it = item;
    MEMBERS(LatentId, M(function), APART(instruction), M(field));
    pass_instruction(stream, it->function, &it->instruction);
}

void pass_SavedTerm(Stream *stream, void *item) {
    SavedTerm *it = item;
    MEMBERS(SavedTerm, M(kind), M(flags), M(cause), M(left), M(right), M(possible), M(number), APART(entity));
    (it->kind == TERM_OBJECT ? pass_pointer_to_SavedObject : stream_entity)(stream, (void *)&it->entity);
}

// A saved node's first parent means nothing.
LIST(GuardNode, M(bound), M(symbol), M(low), M(high), APART(first_parent));

LIST(FieldList, M(field), M(next));
LIST(Accumulation, M(step), M(name), M(loop), M(links), M(has_bare_link), M(has_new_slot));
LIST(Cycle, M(chain), M(fields));
LIST(Lineage, M(family), M(accumulation), M(claimed), M(type), M(made_as), M(keeps), M(retained), M(cycle),
     M(size_at), M(lasting_use), M(lent_at), M(is_unreferenced), M(is_enclosed), M(is_managed),
     M(is_reported), M(may_be_refused), M(is_outlived));
LIST(Cause, M(reason), M(is_loan), M(callee));
LIST(Buffer, M(name), M(family), M(type), M(keeps), M(bytes), M(size), M(size_at), M(acquired));
LIST(Scratch, M(buffer), M(released));
LIST(Traits, M(kind), M(is_made), M(is_ordered), M(is_pageable));
LIST(SavedObject, M(lineage), M(acquired_at), M(released_at), M(release), M(acquired), M(released), M(gone),
     M(kept), M(handed), M(shared), M(cause), M(size), M(copy_of), M(is_gpu_copy));
LIST(SavedEffect, M(kind), M(is_gpu_copy), M(is_work), M(is_logged), M(cause), M(subject), M(source),
     M(guard), M(effect), M(step), M(lineage), M(chain));
LIST(SavedChoice, M(guard), M(term));
LIST(SavedWrite, M(address), M(first_choice), M(choice_count), M(step), M(named), M(is_scribble),
     M(is_computed), M(is_settled), M(is_result));
LIST(SavedLatent, M(kind), M(is_relayed), M(id), M(guard), M(subject), M(size));
LIST(SavedApart, M(written), M(read));
LIST(SavedParty, M(term), M(traits), M(buffer));
LIST(SavedOp, M(kind), M(is_loose), M(is_source), M(guard), M(stream), M(subject), M(other), M(step));
LIST(DroppedMove, M(buffer), M(name), M(source), M(stored));
LIST(Summary, M(function), ARRAY(terms, term_count), ARRAY(guards, guard_count), ARRAY(effects, effect_count),
     ARRAY(writes, write_count), ARRAY(choices, choice_count), M(term_count), M(guard_count), M(effect_count),
     M(write_count), M(choice_count), M(returns), M(resets), M(trims), M(returns_status), M(trimmed),
     M(scratch), M(scratch_size), M(dropped_move), ARRAY(latents, latent_count), ARRAY(aparts, apart_count),
     M(latent_count), M(apart_count), M(is_destructor), M(creates_struct), M(kept_parameters),
     M(lasting_parameters), M(begins_capture), M(ends_capture), ARRAY(parties, party_count),
     ARRAY(ops, op_count), M(party_count), M(op_count));
