// Records variants, and pairs them by tags and stored function pointers.
#include "engine/ownership/variants.h"

#include "engine/link/dispatch.h"
#include "engine/state/memory_read.h"
#include "engine/state/value.h"

enum { MAX_CALLER_DEPTH = 3 };

static const Family *family_in(const Value *cell) {
    for (uint32_t i = 0; cell && i < cell->count; i++)
        if (track_is_object(cell->choices[i].term->track))
            return cell->choices[i].term->track->lineage.family;
    return NULL;
}

static bool is_unset(Frame *frame, Term *base) {
    const Value *contents = memory_read(frame, base);
    EACH_CHOICE(choice, contents) {
        if (choice->term->kind != TERM_CONTENTS || term_anchor(choice->term)->kind == TERM_FRESH)
            return false;
    }
    return true;
}

static void record_variant(Frame *frame, Term *base) {
    Variant variant = {.record = owners_record_made_at(frame, base),
                       .constructor = frame->function,
                       .next = frame->outcome->variants};
    for (const Term *part = base->first_child; part; part = part->next_sibling) {
        const Field *field = part->kind == TERM_FIELD ? part->entity : NULL;
        if (!field || !field->owner || field->is_number) continue;
        FieldState state = {field, family_in(part->cell), variant.fields};
        variant.fields = arena_copy(frame->results, &state, sizeof state);
    }
    if (!variant.record) return;
    variant.starts_unset = is_unset(frame, base);
    frame->outcome->variants = arena_copy(frame->results, &variant, sizeof variant);
}

// What a function returns is its own variant, even if another made the struct.
void variants_record(Frame *frame) {
    Term *result = term_local(&frame->terms, IR_RESULT);
    record_variant(frame, result);
    for (uint32_t i = 0; result->cell && i < result->cell->count; i++)
        if (result->cell->choices[i].term->kind == TERM_OBJECT)
            record_variant(frame, result->cell->choices[i].term);
    if (frame->function->ir->role == IR_CONSTRUCTOR)
        record_variant(
            frame, term_unary(&frame->terms, TERM_INITIAL, term_local(&frame->terms, IR_FIRST_PARAMETER)));
}

const Variant *variants_of(const Field *field) {
    return field->owner->owner ? field->owner->owner->variants : NULL;
}

const FieldState *variant_state(const Variant *variant, const Field *field) {
    const FieldState *state = variant->fields;
    while (state && state->field != field) state = state->next;
    return state;
}

// ---- Pairing

bool function_makes_variant(const Function *function) {
    const Outcome *outcome = function->outcome;
    return outcome ? outcome->variants || outcome->created || outcome->fills
                   : function->ir->variables[IR_RESULT].record != IR_NONE;
}

static bool is_among(const Dispatch *dispatch, int64_t value) {
    for (uint32_t i = 0; i < dispatch->value_count; i++)
        if (dispatch->values[i] == value) return true;
    return false;
}

// Whether some code may give an existing object a tag that the dispatch takes.
static bool may_be_retagged(const Dispatch *dispatch) {
    for (const FunctionList *setter = dispatch->tag->setters; setter; setter = setter->next) {
        const Function *function = setter->function;
        if (function_makes_variant(function)) continue;
        EACH_INSTRUCTION(store, function) {
            if (store->kind != IR_ASSIGN || place_field(function, store->target) != dispatch->tag) continue;
            const IrExpr *value = &function->ir->exprs[store->value];
            if (value->kind != IR_CONSTANT || is_among(dispatch, value->value)) return true;
        }
    }
    return false;
}

static Pairing pair_by_tag(Frame *frame, Term *base, const Dispatch *dispatch) {
    const Term *address = term_find(&frame->terms, TERM_FIELD, base, NULL, 0, dispatch->tag);
    const Term *tag = address && address->cell ? value_single(memory_load(frame, (Term *)address)) : NULL;
    if (!tag || tag->kind != TERM_CONSTANT) return PAIRING_UNKNOWN;
    if (is_among(dispatch, tag->number)) return PAIRED;
    return may_be_retagged(dispatch) ? PAIRING_UNKNOWN : UNPAIRED;
}

const Function *variant_function_for(Frame *frame, const Term *base, const Function *like) {
    for (Term *part = base->first_child; part; part = part->next_sibling) {
        if (part->kind != TERM_FIELD || !function_list_has(((const Field *)part->entity)->targets, like))
            continue;
        const Value *stored = memory_load(frame, part);
        EACH_CHOICE(choice, stored) {
            if (choice->term->kind == TERM_FUNCTION) return ((const Symbol *)choice->term->entity)->function;
        }
    }
    return NULL;
}

static Pairing pair_by_pointer(Frame *frame, const Term *base, const Function *function) {
    Pairing pairing = PAIRING_UNKNOWN;
    for (Term *part = base->first_child; part; part = part->next_sibling) {
        if (part->kind != TERM_FIELD || !function_list_has(((const Field *)part->entity)->targets, function))
            continue;
        const Term *stored = value_single(memory_load(frame, part));
        if (!stored || stored->kind != TERM_FUNCTION) return PAIRING_UNKNOWN;
        if (((const Symbol *)stored->entity)->function == function) return PAIRED;
        pairing = UNPAIRED;
    }
    return pairing;
}

// The object gets there if any way leads it there, and is kept away only if every way is known not to.
static Pairing pair(Frame *frame, Term *base, const Function *function, unsigned depth) {
    Pairing by_pointer = pair_by_pointer(frame, base, function);
    bool is_kept_away = by_pointer == UNPAIRED || function->dispatches;
    if (by_pointer == PAIRED) return PAIRED;
    if (function->is_handed_out || (by_pointer != UNPAIRED && function->is_stored)) is_kept_away = false;
    for (const Dispatch *dispatch = function->dispatches; dispatch; dispatch = dispatch->next) {
        guards_spend(frame->guards, 1);
        Pairing way = dispatch->tag ? pair_by_tag(frame, base, dispatch) : PAIRING_UNKNOWN;
        if (!dispatch->tag && is_kept_away && depth < MAX_CALLER_DEPTH)
            way = pair(frame, base, dispatch->caller, depth + 1);
        if (way == PAIRED) return PAIRED;
        is_kept_away &= way == UNPAIRED;
    }
    return is_kept_away ? UNPAIRED : PAIRING_UNKNOWN;
}

Pairing variant_pairing(Frame *frame, Term *base, const Function *function) {
    return pair(frame, base, function, 0);
}
