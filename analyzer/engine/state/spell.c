// Turns expressions and terms back into source text. Expressions are preferred, since they know their
// indices.
#include "engine/state/spell.h"

#include "engine/state/sharing.h"
#include "engine/state/value.h"

#include <string.h>

enum { MAX_DEPTH = 16 };

static const char *const OPERATORS[] = {"+", "-", "*", "/",  "%",  "<<", ">>",
                                        "&", "|", "^", "==", "!=", "<",  "<="};

typedef struct {
    Frame *frame;
    GString *text;
    unsigned depth;
    bool is_nameless;
} Speller;

static Speller start(Frame *frame) { return (Speller){frame, g_string_new(NULL), 0, false}; }

static const char *finish(Speller *speller) {
    g_string_replace(speller->text, "this->", "", 0);
    g_string_replace(speller->text, ".data()[", "[", 0);
    g_string_replace(speller->text, "[].second", "[key]", 0);
    g_string_replace(speller->text, "[_].second", "[key]", 0);
    g_string_replace(speller->text, ".get()->", "->", 0);
    g_string_replace(speller->text, "->.", "->", 0);
    g_string_replace(speller->text, "..", ".", 0);
    const char *text = arena_strdup(speller->frame->results, speller->text->str);
    g_string_free(speller->text, true);
    return text;
}

static void put(Speller *speller, const char *text) { g_string_append(speller->text, text); }

static const IrExpr *expr_at(const Speller *speller, IrId id) {
    return &speller->frame->function->ir->exprs[id];
}

static const IrVariable *variable_at(const Frame *frame, int64_t index) {
    return &frame->function->ir->variables[index];
}

static bool is_reference_load(const Speller *speller, const IrExpr *expr) {
    const IrExpr *from = expr->kind == IR_LOAD ? expr_at(speller, expr->left) : NULL;
    return from && from->kind == IR_VARIABLE && variable_at(speller->frame, from->left)->is_reference;
}

static const Field *loaded_field(const Speller *speller, IrId id) {
    const IrExpr *load = expr_at(speller, id);
    const IrExpr *from = load->kind == IR_LOAD ? expr_at(speller, load->left) : NULL;
    return from && from->kind == IR_FIELD ? speller->frame->function->unit->fields[from->right] : NULL;
}

// How the source reaches an element that is being added to a standard container; NULL for any other.
static const char *end_of_container(const Speller *speller, const IrExpr *element) {
    const Field *data = loaded_field(speller, element->left), *size = loaded_field(speller, element->right);
    const IrExpr *index = expr_at(speller, element->right);
    if (!data || data->kind != IR_ELEMENTS) return NULL;
    if (index->kind == IR_CONSTANT && index->value == -1) return "front()";
    return size && size->owner == data->owner ? "back()" : NULL;
}

static void put_value(Speller *speller, IrId id);

static void put_place(Speller *speller, IrId id) {
    const IrExpr *expr = expr_at(speller, id);
    const Unit *unit = speller->frame->function->unit;
    if (expr->kind == IR_VARIABLE) {
        put(speller, variable_at(speller->frame, expr->left)->name);
    } else if (expr->kind == IR_GLOBAL) {
        put(speller, unit->symbols[expr->left]->name);
    } else if (expr->kind == IR_FIELD) {
        const IrExpr *base = expr_at(speller, expr->left);
        bool is_pointer = base->kind == IR_LOAD && !is_reference_load(speller, base);
        (is_pointer ? put_value : put_place)(speller, expr->left);
        g_string_append_printf(speller->text, "%s%s", is_pointer ? "->" : ".",
                               unit->fields[expr->right]->name);
    } else if (expr->kind == IR_ELEMENT && end_of_container(speller, expr)) {
        put_value(speller, expr->left);
        g_string_truncate(speller->text, speller->text->len - strlen("data()"));
        put(speller, end_of_container(speller, expr));
    } else if (expr->kind == IR_ELEMENT) {
        put_value(speller, expr->left);
        put(speller, "[");
        put_value(speller, expr->right);
        put(speller, "]");
    } else if (expr->kind == IR_CONTAINER || is_reference_load(speller, expr)) {
        put_place(speller, expr->left);
    } else {
        put(speller, expr->kind == IR_DECAY ? "" : "*");
        put_value(speller, id);
        put(speller, expr->kind == IR_DECAY ? "[0]" : "");
    }
}

static void put_value(Speller *speller, IrId id) {
    const IrExpr *expr = expr_at(speller, id);
    if (expr->kind == IR_CONSTANT) {
        g_string_append_printf(speller->text, "%" G_GINT64_FORMAT, expr->value);
    } else if (expr->kind == IR_LOAD || expr->kind == IR_DECAY) {
        put_place(speller, expr->left);
    } else if (expr->kind == IR_BINARY || expr->kind == IR_ELEMENT) {
        put_value(speller, expr->left);
        g_string_append_printf(speller->text, " %s ", OPERATORS[expr->kind == IR_BINARY ? expr->op : IR_ADD]);
        put_value(speller, expr->right);
    } else if (expr->kind == IR_VARIABLE || expr->kind == IR_GLOBAL || expr->kind == IR_FIELD ||
               expr->kind == IR_CONTAINER) {
        put(speller, "&");
        put_place(speller, id);
    } else {
        put(speller, "_");
    }
}

static bool is_nameless_variable(const Frame *frame, const Term *address) {
    if (address->root->kind != TERM_LOCAL) return false;
    return address->root->number == IR_RESULT || variable_at(frame, address->root->number)->is_temporary;
}

static const Event *first_naming(const Frame *frame, const Track *track) {
    const Event *first = NULL;
    for (const Event *event = track->events; event; event = event->earlier) {
        if (event->kind != EVENT_STORED || is_nameless_variable(frame, event->address) ||
            event->address->root == track->term)
            continue;
        // Earlier stores were of other references.
        if (first && track->referent && first->step.instruction == track->acquired_at.instruction &&
            event->step.instruction != first->step.instruction)
            break;
        // One call may store it both in a variable and in its own children.
        if (!first || first->address->kind != TERM_LOCAL || event->address->kind == TERM_LOCAL ||
            event->step.instruction != track->acquired_at.instruction)
            first = event;
    }
    return first;
}

static void put_address(Speller *speller, const Term *address);
static void put_term(Speller *speller, const Term *term);

static void put_event(Speller *speller, const Event *event) {
    // A variable is better known by its name than by a reference to it.
    if (event->place != IR_NONE &&
        (event->address->kind != TERM_LOCAL || expr_at(speller, event->place)->kind != IR_LOAD))
        put_place(speller, event->place);
    else
        put_address(speller, event->address);
}

static const Record *class_of(const Term *object) {
    const Term *part = object->first_child;
    return part && part->kind == TERM_FIELD ? ((const Field *)part->entity)->owner : NULL;
}

static void put_object(Speller *speller, const Track *track) {
    const Event *naming = first_naming(speller->frame, track);
    const char *maker = step_callee_name(&track->acquired_at);
    if (naming)
        put_event(speller, naming);
    else if (track->referent)
        put_term(speller, track->referent->term);
    else if (!track->acquired_at.inner && maker && g_str_equal(maker, "operator new") &&
             class_of(track->term))
        g_string_append_printf(speller->text, "new %s", class_of(track->term)->name);
    else
        g_string_append_printf(speller->text, "%s()", maker ? maker : "_");
}

static void put_operand(Speller *speller, const Term *term, const Term *outer);

static void put_term(Speller *speller, const Term *term) {
    if (++speller->depth > MAX_DEPTH || term->kind == TERM_FRESH) {
        speller->is_nameless = true;
        put(speller, term_has(term, TERM_IS_COUNTER) ? "i" : "_");
    } else if (term->kind == TERM_CONSTANT) {
        g_string_append_printf(speller->text, "%" G_GINT64_FORMAT, term->number);
    } else if (term->kind == TERM_OBJECT) {
        put_object(speller, term->track);
    } else if (term->kind == TERM_INITIAL || term->kind == TERM_CONTENTS || term->kind == TERM_DECAY) {
        put_address(speller, term->left);
    } else if (term->kind == TERM_SUM) {
        put_term(speller, term->left);
        g_string_append_printf(speller->text, " %+" G_GINT64_FORMAT, term->number);
        g_string_insert_c(speller->text, strrchr(speller->text->str, ' ') - speller->text->str + 2, ' ');
    } else if (term->kind == TERM_OPERATION && !term->entity) {
        put_operand(speller, term->left, term);
        g_string_append_printf(speller->text, " %s ", OPERATORS[term->number]);
        put_operand(speller, term->right, term);
    } else if (term->kind >= TERM_ELEMENT && term->kind <= TERM_VIEW) {
        put_term(speller, term->left);
    } else if (term->kind >= TERM_LOCAL && term->kind <= TERM_CONTAINER) {
        put(speller, "&");
        put_address(speller, term);
    } else {
        speller->is_nameless = true;
        put(speller, "_");
    }
    speller->depth--;
}

static void put_operand(Speller *speller, const Term *term, const Term *outer) {
    bool is_product =
        term->kind == TERM_OPERATION && term->number == IR_MULTIPLY && outer->number <= IR_MULTIPLY;
    bool needs_brackets = term->kind >= TERM_SUM && !is_product;
    put(speller, needs_brackets ? "(" : "");
    put_term(speller, term);
    put(speller, needs_brackets ? ")" : "");
}

static bool is_reference(const Frame *frame, const Term *pointer) {
    return pointer->kind == TERM_INITIAL && pointer->left->kind == TERM_LOCAL &&
           variable_at(frame, pointer->left->number)->is_reference;
}

static bool is_first_element(const Term *address) {
    return address->kind == TERM_INITIAL && term_is_field_of_kind(address->left, IR_ELEMENTS);
}

static void put_address(Speller *speller, const Term *address) {
    if (address->kind == TERM_LOCAL) {
        const char *name = variable_at(speller->frame, address->number)->name;
        put(speller, *name && address->number != IR_RESULT ? name : "result");
    } else if (address->kind == TERM_GLOBAL) {
        put(speller, ((const Symbol *)address->entity)->name);
    } else if (address->kind == TERM_FIELD) {
        const Term *base = address->left;
        while (base->kind == TERM_CONTAINER) base = base->left;
        const Field *field = address->entity;
        bool is_pointer = base->kind >= TERM_OBJECT && base->kind <= TERM_INITIAL &&
                          !is_reference(speller->frame, base) && !is_first_element(base);
        (is_pointer ? put_term : put_address)(speller, base);
        if (field->is_contents && !field->owner) g_string_assign(speller->text, field->name);
        if (field->owner) g_string_append_printf(speller->text, "%s%s", is_pointer ? "->" : ".", field->name);
    } else if (address->kind == TERM_CONTAINER || is_reference(speller->frame, address)) {
        put_address(speller, address->left);
    } else if (address->kind == TERM_ELEMENT || address->kind == TERM_DECAY || is_first_element(address)) {
        put_term(speller, address);
        put(speller, "[i]");
    } else {
        put(speller, "*");
        put_term(speller, address);
    }
}

static const IrArgument *arguments_of(const Frame *frame, const IrInstruction *call) {
    return frame->function->ir->arguments + call->first_argument;
}

IrId operand_place(const Frame *frame, const Term *address) {
    const Operands *now = &frame->now;
    if (now->target && value_is(now->target, address)) return now->instruction->target;
    for (uint32_t i = 0; now->arguments && i < now->instruction->argument_count; i++) {
        IrId argument = arguments_of(frame, now->instruction)[i].value;
        if (frame->function->ir->exprs[argument].shape != IR_AGGREGATE &&
            value_is(now->arguments[i], address))
            return argument;
    }
    return IR_NONE;
}

const char *spell_event(Frame *frame, const Event *event) {
    Speller speller = start(frame);
    put_event(&speller, event);
    return finish(&speller);
}

const char *spell_address(Frame *frame, const Term *address) {
    Speller speller = start(frame);
    put_address(&speller, address);
    return finish(&speller);
}

const char *spell_pointer(Frame *frame, const Term *pointer) {
    Speller speller = start(frame);
    put_term(&speller, pointer);
    return finish(&speller);
}

const char *spell_shared_owner(Frame *frame, const Term *object) {
    const char *name = spell_pointer(frame, object);
    if (!g_str_has_suffix(name, ".get()")) return name;
    return arena_printf(frame->results, "%.*s", (int)(strlen(name) - strlen(".get()")), name);
}

static IrId operand_with_root(const Frame *frame, const Term *root) {
    const Operands *now = &frame->now;
    for (uint32_t i = 0; now->touched == IR_NONE && now->arguments && i < now->instruction->argument_count;
         i++) {
        if (!now->arguments[i]) break;
        EACH_CHOICE(choice, now->arguments[i]) {
            if (choice->term->root == root) return arguments_of(frame, now->instruction)[i].value;
        }
    }
    return now->touched;
}

const char *spell_operand(Frame *frame, const Term *pointer) {
    const IrExpr *exprs = frame->function->ir->exprs;
    IrId id = operand_with_root(frame, pointer->root);
    while (id != IR_NONE && exprs[id].kind >= IR_FIELD && exprs[id].kind != IR_LOAD) id = exprs[id].left;
    if (id == IR_NONE || exprs[id].kind != IR_LOAD) return spell_pointer(frame, pointer);
    Speller speller = start(frame);
    put_value(&speller, id);
    const char *text = finish(&speller);
    return *text && *text != '.' ? text : spell_pointer(frame, pointer);
}

const char *spell_argument_with(Frame *frame, const IrInstruction *call, const Field *field) {
    const IrExpr *exprs = frame->function->ir->exprs;
    for (uint32_t i = 0; call->kind == IR_CALL && i < call->argument_count; i++) {
        IrId argument = arguments_of(frame, call)[i].value;
        IrId place = exprs[argument].kind == IR_LOAD ? exprs[argument].left : argument;
        if (exprs[place].kind != IR_FIELD || place_field(frame->function, place) != field) continue;
        Speller speller = start(frame);
        put_value(&speller, argument);
        return finish(&speller);
    }
    return NULL;
}

const char *spell_number(Frame *frame, const Term *number) {
    Speller speller = start(frame);
    put_term(&speller, number);
    const char *text = finish(&speller);
    return speller.is_nameless ? NULL : text;
}
