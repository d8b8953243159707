// Finds the holders, slots and buffers that a model's effects name.
#include "engine/execute/model_loans.h"

#include "engine/state/doors.h"
#include "engine/state/lasting.h"
#include "engine/state/loans.h"
#include "engine/state/memory_read.h"
#include "engine/state/value.h"

#include <string.h>

static LoanSlot slot_of(ModelCall *call, const Effect *effect) {
    if (effect->slot_argument == MODEL_NOWHERE) return (LoanSlot){effect->slot, NULL};
    Term *key = value_single(place_value(call, (ModelPlace){.argument = effect->slot_argument}));
    return (LoanSlot){effect->slot ? effect->slot : "", key ? key : frame_fresh(call->frame, TERM_IS_VAGUE)};
}

// Lends what each field of that name holds, at any depth inside `address`.
static void lend_fields(ModelCall *call, const Effect *effect, const Value *holders, Term *address,
                        Guard guard) {
    for (Term *part = address->first_child; part; part = part->next_sibling) {
        bool is_named = part->kind == TERM_FIELD &&
                        strcmp(((const Field *)part->entity)->name, effect->source.field) == 0;
        if (is_named && part->cell)
            loans_lend(call->frame, holders, slot_of(call, effect), memory_load(call->frame, part), guard);
        else if (part->cell)
            lasting_mark(call->frame, part->cell, NULL);
        lend_fields(call, effect, holders, part, guard);
    }
}

static bool passes_struct(Frame *frame, uint32_t index) {
    EACH_CHOICE(choice, frame->now.arguments[index]) {
        if (choice->term->first_child) return true;
    }
    return false;
}

// The library itself keeps the buffer, and some call in the program asks for it back.
static bool is_kept_for_getter(const Frame *frame, const Effect *lend) {
    return lend->place.argument == MODEL_NOWHERE && lend->slot &&
           program_recalls(frame->program, program_slot_number(lend->slot));
}

void model_lend(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    const Value *holders = place_value(call, effect->place);
    int index = argument_index(call, effect->source);
    if (is_kept_for_getter(frame, effect))
        give_up_value(frame, place_value(call, effect->source), on_path(frame, guard),
                      on_loan(REASON_GETTER));
    if (effect->only_contents) {
        if (effect->slot && !call->made)
            loans_lend(frame, holders, slot_of(call, effect), value_constant(frame, 0), guard);
        loans_inherit(frame, holders, place_value(call, effect->source), guard);
    } else if (index >= 0 && (effect->source.field || effect->source.is_each)) {
        EACH_CHOICE(choice, frame->now.arguments[index]) {
            if (choice->term->root->kind < TERM_LOCAL) continue;
            Term *block = term_block(&frame->terms, choice->term);
            if (effect->source.field && block->root->kind == TERM_LOCAL && !term_has(block, TERM_IS_ENTRY))
                lend_fields(call, effect, holders, block, both(frame, guard, choice->guard));
            else
                lasting_mark_contents(frame, block, NULL);
        }
    } else {
        loans_lend(frame, holders, slot_of(call, effect), place_value(call, effect->source), guard);
        // What is passed by address may be a struct, of which the load shows only the start.
        if (index >= 0 && effect->source.is_pointee && passes_struct(frame, (uint32_t)index))
            lasting_mark_pointees(frame, (uint32_t)index);
    }
}

// A call that sets a holder up, queries it or releases it does none of the holder's work.
static bool does_work(const Model *model) {
    for (uint32_t i = 0; i < model->effect_count; i++)
        if (model->effects[i].kind != EFFECT_COPY && model->effects[i].kind != EFFECT_FILL &&
            model->effects[i].kind != EFFECT_ACQUIRE)
            return false;
    return model->uses_end;
}

// Whether an effect says what becomes of the argument.
static bool is_accounted_for(const ModelCall *call, int index) {
    for (const Effect *effect = call->model->effects;
         effect < call->model->effects + call->model->effect_count; effect++) {
        bool names_source = effect->kind == EFFECT_LEND || effect->kind == EFFECT_RECALL ||
                            effect->kind == EFFECT_VIEW || effect->kind == EFFECT_ALIAS ||
                            effect->kind == EFFECT_HOLD;
        if (argument_index(call, effect->place) == index ||
            (names_source && argument_index(call, effect->source) == index))
            return true;
    }
    return false;
}

void model_note_lasting_uses(const ModelCall *call) {
    Frame *frame = call->frame;
    if (call->model->only_prints || call->model->result == RESULT_PURE) return;
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        bool is_copy = call_argument_is_aggregate(frame, i);
        if (!is_copy && does_work(call->model))
            loans_operate(frame, frame->now.arguments[i], GUARD_ALWAYS, NULL);
        if (is_accounted_for(call, (int)i)) continue;
        if (!call->model->uses_end)
            lasting_mark_argument(frame, i);
        else if (!is_copy)
            lasting_mark_pointees(frame, i);
    }
}

void model_recall(ModelCall *call, const Effect *effect, Guard guard) {
    place_set(call, effect->place,
              loans_recall(call->frame, place_value(call, effect->source), slot_of(call, effect)), guard);
}

Guard model_give_back(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    const Value *lent = loans_recall(frame, place_value(call, *effect->unless_lent), slot_of(call, effect));
    Guard given = GUARD_NEVER;
    EACH_CHOICE(choice, lent) {
        bool is_loan = choice->term->track && choice->term->track->lineage.lent_at;
        if (is_loan) given = either(frame, given, choice->guard);
    }
    if (given) place_set(call, effect->place, lent, both(frame, guard, given));
    return given;
}
