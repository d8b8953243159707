// Follows a container's elements through a function's variables, without regard to paths.
#include "engine/execute/elements.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/value.h"
#include "engine/summary/summary.h"

// In rising order.
typedef enum { FATE_KEPT = 1, FATE_UNKNOWN, FATE_RELEASED } Fate;

typedef struct {
    const Frame *frame;
    const Container *container;
    bool *leads_to_element; // by variable
} Taint;

static const IrExpr *expr_at(const Taint *taint, IrId id) { return &taint->frame->function->ir->exprs[id]; }

static bool is_array(const Taint *taint, IrId address) {
    const Place *place = place_at(taint->frame->function, address);
    return place && place->container == taint->container && !place->is_length;
}

// What a counted element holds is that element's own. Its header stands for the element.
static bool is_counted_part(const Field *field) {
    return field->owner && field->owner->is_counted && (field->shape != IR_AGGREGATE || field->is_array);
}

static bool is_tainted(const Taint *taint, IrId id) {
    const IrExpr *expr = expr_at(taint, id);
    if (is_array(taint, id)) return true;
    if (expr->kind == IR_VARIABLE) return taint->leads_to_element[expr->left];
    if (expr->kind == IR_FIELD) {
        const Field *field = taint->frame->function->unit->fields[expr->right];
        if (field->is_number || is_counted_part(field)) return false;
    }
    return expr->kind >= IR_FIELD && expr->kind <= IR_LOAD && is_tainted(taint, expr->left);
}

static bool spread(const Taint *taint) {
    bool has_news = false;
    EACH_INSTRUCTION(at, taint->frame->function) {
        const IrExpr *target = at->kind == IR_ASSIGN ? expr_at(taint, at->target) : NULL;
        if (!target || target->kind != IR_VARIABLE || taint->leads_to_element[target->left]) continue;
        has_news |= taint->leads_to_element[target->left] = is_tainted(taint, at->value);
    }
    return has_news;
}

static bool is_inside_counted(const Summary *summary, uint32_t term) {
    for (; term; term = summary->terms[term].left) {
        const Field *field = summary->terms[term].kind == TERM_FIELD ? summary->terms[term].entity : NULL;
        if (field && is_counted_part(field)) return true;
    }
    return false;
}

// With `is_element`, the argument is an element's pointer, which releasing something in it leaves where it
// is.
static Fate fate_in_callee(const Frame *frame, const Function *callee, uint32_t index, bool is_element) {
    const Summary *summary = frame_summary_of(frame, callee);
    if (!summary && frame->group_reaches && callee->group == frame->function->group)
        return frame->group_reaches[callee->place_in_group].kept & argument_bit((int)index) ? FATE_RELEASED
                                                                                            : FATE_KEPT;
    if (!summary) return callee->releases ? FATE_RELEASED : FATE_KEPT;
    Fate fate = FATE_KEPT;
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++) {
        const SavedTerm *anchor = summary_anchor(summary, effect->subject);
        if (effect->kind < SAVED_RELEASE || anchor->kind != TERM_LOCAL ||
            anchor->number != IR_FIRST_PARAMETER + index || is_inside_counted(summary, effect->subject) ||
            (is_element && &summary->terms[summary->terms[effect->subject].left] != anchor))
            continue;
        fate =
            MAX(fate, effect->kind == SAVED_RELEASE || !effect->cause.reason ? FATE_RELEASED : FATE_UNKNOWN);
    }
    return fate;
}

// A pointer that is read from the array, directly or into a variable.
static bool is_element_pointer(const Taint *taint, IrId value) {
    const IrExpr *load = expr_at(taint, value),
                 *from = load->kind == IR_LOAD ? expr_at(taint, load->left) : NULL;
    if (!from || load->shape != IR_POINTER) return false;
    if (from->kind == IR_ELEMENT) return true;
    EACH_INSTRUCTION(at, taint->frame->function) {
        const IrExpr *target =
            from->kind == IR_VARIABLE && at->kind == IR_ASSIGN ? expr_at(taint, at->target) : NULL;
        if (target && target->kind == IR_VARIABLE && target->left == from->left && at->value < value)
            return is_element_pointer(taint, at->value);
    }
    return false;
}

static bool is_constant(const Taint *taint, IrId id, int64_t value) {
    return expr_at(taint, id)->kind == IR_CONSTANT && expr_at(taint, id)->value == value;
}

// The function's only use of the array is at an index that a loop keeps below the length less one.
static bool stops_short(const Taint *taint) {
    const IrFunction *ir = taint->frame->function->ir;
    const IrExpr *index = NULL;
    for (const IrExpr *expr = ir->exprs; expr < ir->exprs + ir->expr_count; expr++) {
        const IrExpr *base = expr->kind == IR_ELEMENT ? expr_at(taint, expr->left) : NULL;
        if (!base || (base->kind != IR_LOAD && base->kind != IR_DECAY) || !is_array(taint, base->left))
            continue;
        if (index) return false;
        index = expr_at(taint, expr->right);
    }
    for (const IrBlock *block = ir->blocks;
         index && index->kind == IR_LOAD && block < ir->blocks + ir->block_count; block++) {
        const IrExpr *test = block->exit == IR_BRANCH ? expr_at(taint, block->condition) : NULL;
        if (!test || test->kind != IR_BINARY || test->op != IR_LESS) continue;
        const IrExpr *counter = expr_at(taint, test->left), *bound = expr_at(taint, test->right);
        if (counter->kind != IR_LOAD || expr_at(taint, counter->left)->kind != IR_VARIABLE ||
            expr_at(taint, index->left)->kind != IR_VARIABLE ||
            expr_at(taint, counter->left)->left != expr_at(taint, index->left)->left ||
            bound->kind != IR_BINARY || bound->op != IR_SUBTRACT || !is_constant(taint, bound->right, 1) ||
            expr_at(taint, bound->left)->kind != IR_LOAD)
            continue;
        const Place *length = place_at(taint->frame->function, expr_at(taint, bound->left)->left);
        return length && length->is_length && length->container == taint->container;
    }
    return false;
}

static Fate fate_of_argument(const Taint *taint, const IrInstruction *call, uint32_t index) {
    const Function *function = taint->frame->function;
    const IrArgument *argument = &function->ir->arguments[call->first_argument + index];
    const IrExpr *value = expr_at(taint, argument->value);
    if (!is_tainted(taint, argument->value)) return FATE_KEPT;
    if (call->kind == IR_LOST) return FATE_UNKNOWN;
    const Model *model = call_model(function, call);
    if (model) {
        bool is_storage = !taint->container->node && value->kind == IR_LOAD && is_array(taint, value->left);
        bool parts = model_has_effect(model, EFFECT_RELEASE) || model_has_effect(model, EFFECT_TAKE);
        return parts && !is_storage ? FATE_RELEASED : FATE_KEPT;
    }
    const Symbol *symbol = call_symbol(function, call);
    const FunctionList *targets = call_targets(function, call);
    bool is_element = taint->frame->program->has_counts && is_element_pointer(taint, argument->value);
    if (!targets && symbol && symbol->function)
        return fate_in_callee(taint->frame, symbol->function, index, is_element);
    Fate fate = targets || argument->is_read_only || (symbol && (symbol->borrowed & argument_bit((int)index)))
                    ? FATE_KEPT
                    : FATE_UNKNOWN;
    for (; targets; targets = targets->next)
        fate = MAX(fate, fate_in_callee(taint->frame, targets->function, index, is_element));
    return fate;
}

static bool is_link_read(const Taint *taint, IrId value) {
    const Place *from = expr_at(taint, value)->kind == IR_LOAD
                            ? place_at(taint->frame->function, expr_at(taint, value)->left)
                            : NULL;
    return from && from->is_link;
}

// An element that is put somewhere else has moved, if the function also changes the container.
static Fate fate_of_elements(const Taint *taint) {
    const Function *function = taint->frame->function;
    Fate fate = FATE_KEPT;
    bool is_copied = false, is_changed = false, is_relinked = false;
    EACH_INSTRUCTION(at, function) {
        for (uint32_t i = 0; (at->kind == IR_CALL || at->kind == IR_LOST) && i < at->argument_count; i++)
            fate = MAX(fate, fate_of_argument(taint, at, i));
        if (at->kind != IR_ASSIGN) continue;
        const IrExpr *target = expr_at(taint, at->target), *value = expr_at(taint, at->value);
        const Place *place = place_at(function, at->target);
        is_changed |= place && place->container == taint->container && value->kind == IR_CONSTANT;
        is_relinked |=
            target->kind != IR_VARIABLE && is_tainted(taint, at->target) && is_link_read(taint, at->value);
        is_copied |=
            target->kind != IR_VARIABLE && !is_tainted(taint, at->target) && is_tainted(taint, at->value);
        bool drops = target->kind == IR_FIELD && function->unit->fields[target->right]->counts_references &&
                     value->kind == IR_BINARY && value->op == IR_SUBTRACT;
        while (drops && expr_at(taint, target->left)->kind == IR_FIELD) target = expr_at(taint, target->left);
        if (drops && is_tainted(taint, target->left)) fate = FATE_RELEASED;
    }
    bool is_unlinked = taint->container->node && taint->leads_to_element[IR_RESULT] && is_relinked;
    return (is_copied && is_changed) || is_unlinked ? FATE_RELEASED : fate;
}

static Fate fate_in(Frame *frame, const Container *container) {
    if (!frame->drains) frame->drains = g_hash_table_new(NULL, NULL);
    Fate fate = GPOINTER_TO_UINT(g_hash_table_lookup(frame->drains, container));
    if (fate) return fate;
    Taint taint = {frame, container, ARENA_ARRAY(frame->arena, bool, frame->function->ir->variable_count)};
    while (spread(&taint)) continue;
    fate = stops_short(&taint) ? FATE_KEPT : fate_of_elements(&taint);
    g_hash_table_insert(frame->drains, (void *)container, GUINT_TO_POINTER(fate));
    return fate;
}

static const Container *owning_container(const Term *address) {
    const Place *place = term_place(address);
    return place && place->container && place->container->is_owning ? place->container : NULL;
}

static void empty(Frame *frame, Term *contents, Guard guard) {
    memory_assign(frame, contents->alone, value_constant(frame, 0), guard);
}

void elements_note_read(Frame *frame, const Value *addresses) {
    EACH_CHOICE(address, addresses) {
        Term *part = address->term;
        while (part->kind == TERM_ELEMENT || part->kind == TERM_DECAY) part = part->left;
        const Container *container = owning_container(part);
        Fate fate = container ? fate_in(frame, container) : FATE_KEPT;
        if (fate == FATE_KEPT) continue;
        Term *cell = container_contents(frame, part);
        const Value *contents = memory_load(frame, cell);
        if (fate == FATE_UNKNOWN) {
            give_up_value(frame, contents, on_path(frame, address->guard), on_loan(REASON_UNKNOWN_INDEX));
            continue;
        }
        lifetime_release(frame, contents, address->guard,
                         &(Release){.effect = frame->program->drain, .through = cell});
        empty(frame, cell, address->guard);
    }
}

void elements_note_length(Frame *frame, Term *address, const Value *length, Guard guard) {
    while (address->kind == TERM_ELEMENT || address->kind == TERM_DECAY) address = address->left;
    const Container *container = owning_container(address);
    if (!container || !(container->node || term_place(address)->is_length)) return;
    bool is_zero = value_single(length) && term_is_null(value_single(length));
    if (container->node &&
        (!is_zero || frame->function->ir->exprs[frame->now.instruction->value].kind != IR_CONSTANT))
        return;
    const IrExpr *value = &frame->function->ir->exprs[frame->now.instruction->value];
    if (value->kind == IR_BINARY && value->op == IR_ADD) return;
    Term *cell = container_contents(frame, address);
    if (value->kind != IR_CONSTANT || !is_zero)
        give_up_value(frame, memory_load(frame, cell), on_path(frame, guard), HANDED_OVER);
    empty(frame, cell, guard);
}
