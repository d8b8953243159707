// Objects own each other through shared pointers, so none of them is ever destroyed.
#include "engine/checks/checks.h"
#include "engine/state/doors.h"
#include "engine/state/outcome.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/summary/summary.h"

enum { MAX_CIRCLE = 6, MAX_NESTING = 3 };

typedef struct {
    Track *start;
    uint32_t length;
    const Term *cells[MAX_CIRCLE]; // each lies in the object that the next one points to
} Circle;

// Returns where the way from the track back to the circle's start is closed.
static Guard close_circle(Frame *frame, Circle *circle, const Track *track, Guard guard) {
    for (const Holder *holder = track->holders; holder && circle->length < MAX_CIRCLE;
         holder = holder->next) {
        const Track *block = holder->address->root->track;
        bool owns = track->lineage.is_managed
                        ? term_is_shared_cell(holder->address)
                        : holder->address->kind == TERM_FIELD && field_is_storage(holder->address->entity);
        guards_spend(frame->guards, 1);
        if (!owns || !track_is_object(block) || guards_exhausted(frame->guards)) continue;
        Guard held = unless(frame, both(frame, guard, holder->guard), block->released);
        circle->cells[circle->length++] = holder->address;
        if (held && block != circle->start) held = close_circle(frame, circle, block, held);
        if (held) return held;
        circle->length--;
    }
    return GUARD_NEVER;
}

static bool is_on_circle(const Circle *circle, const Term *block) {
    for (uint32_t i = 0; i < circle->length; i++)
        if (circle->cells[i]->root == block) return true;
    return false;
}

// A live buffer that one of its objects holds, itself or in a part that it owns.
static bool is_held_by(const Circle *circle, const Track *track, unsigned depth) {
    for (const Holder *holder = track->holders; holder && depth < MAX_NESTING; holder = holder->next) {
        const Term *root = holder->address->root;
        if (root->kind == TERM_OBJECT &&
            (is_on_circle(circle, root) || is_held_by(circle, root->track, depth + 1)))
            return true;
    }
    return false;
}

// The members on it, from its start.
static Cycle describe(Frame *frame, const Circle *circle) {
    Cycle cycle = {0};
    for (uint32_t i = 0; i < circle->length; i++) {
        const Term *part = circle->cells[i];
        while (part != part->root && (part->kind != TERM_FIELD || field_is_storage(part->entity)))
            part = part->left;
        if (part == part->root) continue;
        const Field *field = part->entity;
        cycle.fields = arena_copy(frame->results, &(FieldList){field, cycle.fields}, sizeof(FieldList));
        cycle.chain = cycle.chain ? arena_printf(frame->results, "`%s` → %s", field->name, cycle.chain)
                                  : arena_printf(frame->results, "`%s`", field->name);
    }
    return cycle;
}

// Returns NULL if it holds no buffer.
static Incident *open_circle(Frame *frame, const Circle *circle, Guard closed) {
    Cycle cycle = describe(frame, circle);
    EACH_TRACK(buffer, frame) {
        if (!cycle.chain || !track_is_buffer(buffer) || buffer->is_judged || buffer->lineage.is_reported ||
            !unless(frame, both(frame, closed, buffer->acquired), buffer->released) ||
            (overlap(frame, closed, buffer->reached) && !circle->start->reached) ||
            !is_held_by(circle, buffer, 0))
            continue;
        Incident *open =
            incident_open(frame, INCIDENT_CYCLE, buffer, spell_shared_owner(frame, circle->start->term));
        open->is_shared = true;
        open->cycle = arena_copy(frame->results, &cycle, sizeof cycle);
        open->chain = cycle.chain;
        open->received = step_keep(frame->results, circle->start->acquired_at);
        return open;
    }
    return NULL;
}

// A circle that nothing else reaches is one finding, at its oldest object.
static void check_lost(Frame *frame, Track *track, Guard exists) {
    Circle circle = {.start = track};
    Guard lost =
        unless(frame, exists, either(frame, track->reached, either(frame, track->released, track->gone)));
    if (lost) lost = close_circle(frame, &circle, track, lost);
    if (!lost || !frame_certain(frame, lost, unless(frame, exists, lost))) return;
    if (!track->is_judged) open_circle(frame, &circle, lost);
    EACH_TRACK(twin, frame) twin->is_judged |= track_same_site(twin, track);
    hand_over(frame, track->term, lost);
}

static void on_ending(Frame *frame, const Ending *ending) {
    Guard paths = frame->function->is_main && !ending->run
                      ? unless(frame, ending->paths, ending->in_variables)
                      : ending->paths;
    EACH_TRACK(track, frame) {
        if (track_is_managed(track)) check_lost(frame, track, both(frame, paths, track->acquired));
    }
}

// The circle goes through an array in which more than one element is set.
static bool has_siblings(const Frame *frame, const Circle *circle) {
    for (uint32_t i = 0; i < circle->length; i++) {
        const Term *block = term_find(&frame->terms, TERM_BLOCK, circle->cells[i]->root, NULL, 0, NULL);
        for (const Term *part = block ? block->first_child : NULL; part; part = part->next_sibling)
            if (part->kind == TERM_ELEMENT) return true;
    }
    return false;
}

// One that the function makes and leaves to its caller is at fault if no code can break it.
static void on_function_end(Frame *frame, const Ending *ending) {
    on_ending(frame, ending);
    EACH_TRACK(track, frame) {
        if (!track_is_managed(track) || !track->shared_as || frame->function->is_main) continue;
        Circle circle = {.start = track};
        Guard left = both(frame, both(frame, ending->paths, track->acquired), track->reached);
        Guard closed = left ? close_circle(frame, &circle, track, left) : GUARD_NEVER;
        Incident *open = closed && closed == left ? open_circle(frame, &circle, closed) : NULL;
        if (!open) continue;
        open->is_for_callers = true;
        open->has_more_circles = has_siblings(frame, &circle);
        return;
    }
}

// ---- With the whole program known

typedef enum { BREAKS_NONE, BREAKS_ONE, BREAKS_ALL } Breaking;

static Breaking breaking_by(const Summary *summary, const SavedWrite *write, const Field *field) {
    const SavedTerm *terms = summary->terms, *part = &terms[write->address];
    const Field *cell = part->kind == TERM_FIELD ? part->entity : NULL;
    bool is_each = cell && cell->kind == IR_ELEMENTS, clears = is_each, is_through = false;
    for (uint32_t i = 0; i < write->choice_count; i++) {
        TermKind kind = terms[summary->choices[write->first_choice + i].term].kind;
        clears |= (kind == TERM_CONSTANT || kind == TERM_CONTENTS || kind == TERM_FRESH) &&
                  !(cell && cell->shape <= IR_REAL);
    }
    for (; part != terms; part = &terms[part->left]) {
        is_through |= part->entity == field;
        is_each |= part->kind == TERM_ELEMENT && terms[part->right].kind == TERM_FRESH;
    }
    return !clears || !is_through ? BREAKS_NONE : is_each ? BREAKS_ALL : BREAKS_ONE;
}

// Any other function may break it in an object of its own, which its summary would not show.
static bool is_method_on_circle(const Function *function, const Cycle *cycle) {
    const FieldList *link = cycle->fields;
    while (link && !function_is_method_of(function, link->field->owner)) link = link->next;
    return link != NULL;
}

// A summary also has unknown writes where the function only calls others.
static bool drops_stored_owner(const Function *function) {
    const IrExpr *exprs = function->ir->exprs;
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_LOST || at->builtin == IR_DISCARD) return true;
        if (at->kind != IR_ASSIGN) continue;
        const IrExpr *target = &exprs[at->target];
        const Field *field = place_field(function, at->target);
        if (target->kind == IR_FIELD && exprs[target->left].kind != IR_VARIABLE &&
            (field->kind || field->shape == IR_AGGREGATE))
            return true;
    }
    return false;
}

// A method that takes out one child does not end a parent that has several, unless it is repeated.
static bool may_break(const Function *function, const Field *field, const Incident *open) {
    bool is_own_life = (function->ir->role == IR_CONSTRUCTOR || function->ir->role == IR_DESTRUCTOR) &&
                       function_class(function) == field->owner;
    if (is_own_life || function == open->function || function->ir->only_throws ||
        !function_names_field(function, field))
        return false;
    const Summary *summary = function->summary;
    if (!summary || !is_method_on_circle(function, open->cycle)) return true;
    if (!drops_stored_owner(function)) return false;
    bool one_may_do = !open->has_more_circles || !function->is_called || function->is_recursive ||
                      function->outcome->calling_loop.line;
    for (uint32_t i = 0; i < summary->write_count; i++)
        if (breaking_by(summary, &summary->writes[i], field) >= (one_may_do ? BREAKS_ONE : BREAKS_ALL))
            return true;
    return false;
}

static bool may_be_broken(const Program *program, const Incident *open) {
    for (const FieldList *link = open->cycle->fields; link; link = link->next) {
        EACH_FUNCTION(function, program) {
            if (may_break(function, link->field, open)) return true;
        }
    }
    return false;
}

static bool is_seen_lost(const GPtrArray *incidents, const Incident *open) {
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        if (other->is_shared && other->cycle && !other->is_for_callers &&
            g_str_equal(other->chain, open->chain))
            return true;
    }
    return false;
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->is_shared && open->is_for_callers)
            open->is_dropped |= is_seen_lost(incidents, open) || may_be_broken(program, open);
    }
}

const Subscriber CHECK_SHARED_CIRCLES = {.on_iteration_end = on_ending,
                                         .on_process_end = on_ending,
                                         .on_function_end = on_function_end,
                                         .on_program_end = on_program_end};
