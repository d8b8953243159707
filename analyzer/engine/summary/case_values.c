// Makes each value that the caller can read the same throughout each case.
#include "engine/logic/algebra.h"
#include "engine/state/value.h"
#include "engine/summary/cases.h"
#include "engine/summary/visibility.h"

// A failure is shown by those of its paths that leave the cell with its first value.
static void narrow_failures(Cases *cases, const Term *address) {
    for (Case *one = cases->all; one < cases->all + cases->count; one++)
        for (uint32_t i = 0; one->is_failure && i + 1 < address->cell->count; i++)
            cases_narrow(cases, one, address->cell->choices[i].guard);
}

static Term *unknown_like(Frame *frame, const Value *value) {
    Term *unknown = frame_fresh(frame, TERM_IS_VAGUE);
    EACH_CHOICE(choice, value) {
        if (choice->term->kind == TERM_CONTENTS && term_is_blank(choice->term))
            return term_unary(&frame->terms, TERM_CONTENTS, unknown);
    }
    return unknown;
}

// What differs within a success turns vague there.
static void settle_cell(const Cases *cases, Term *address) {
    Frame *frame = cases->frame;
    ValueBuilder builder;
    value_start(&builder);
    Guard visible = cell_visibility(frame, address), open = GUARD_NEVER;
    for (const Case *one = cases->all; one < cases->all + cases->count; one++) {
        Guard paths = both(frame, one->sample, visible);
        open = either(frame, open, paths);
        EACH_CHOICE(choice, address->cell) {
            Guard sure =
                unless(frame, paths, noise_forget(&cases->noise, unless(frame, paths, choice->guard)));
            value_add(frame, &builder, sure, choice->term);
            open = unless(frame, open, sure);
        }
    }
    if (open) value_add(frame, &builder, open, unknown_like(frame, address->cell));
    address->cell = value_finish(frame, &builder);
}

static void settle_cells(Cases *cases) {
    Frame *frame = cases->frame;
    for (guint i = 0; i < frame->cells->len; i++)
        if (cell_visibility(frame, frame->cells->pdata[i])) narrow_failures(cases, frame->cells->pdata[i]);
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        if (cell_visibility(frame, address) && address->cell->count > 1) settle_cell(cases, address);
    }
}

static bool is_raw(const Term *code) { return term_is_own_unknown(code) || term_has(code, TERM_IS_VAGUE); }

// A code that comes from noise keeps only its sign.
static void add_code(const Cases *cases, ValueBuilder *builder, Choice code, Guard paths) {
    Frame *frame = cases->frame;
    if (!is_raw(code.term)) {
        value_add(frame, builder, paths, code.term);
        return;
    }
    Guard negative = overlap(frame, code.guard, term_at_most(&frame->terms, code.term, -1));
    Guard positive = unless(frame, code.guard, term_at_most(&frame->terms, code.term, 0)) != GUARD_NEVER;
    Guard fits = guard_choose(frame->guards, term_at_most(&frame->terms, cases->status, -1), negative,
                              unless(frame, positive, term_at_most(&frame->terms, cases->status, 0)));
    value_add(frame, builder, both(frame, paths, fits), cases->status);
    value_add(frame, builder, unless(frame, paths, fits),
              term_constant(&frame->terms, positive ? 1 : -(int)negative));
}

// `picker` chooses among the case's codes, so a test for failure does not depend on it.
static void add_codes(const Cases *cases, ValueBuilder *builder, const Case *one, Term *picker) {
    Frame *frame = cases->frame;
    Guard open = one->sample, later = one->paths;
    int64_t turn = 0;
    EACH_CHOICE(code, status_cell(frame)->cell) {
        Guard here = both(frame, one->paths, code->guard);
        if (!here) continue;
        later = unless(frame, later, here);
        Guard passes =
            unless(frame, noise_forget(&cases->noise, later), term_at_most(&frame->terms, picker, turn++));
        Guard picked = both(frame, open, unless(frame, noise_forget(&cases->noise, here), passes));
        add_code(cases, builder, (Choice){here, code->term}, picked);
        open = unless(frame, open, picked);
    }
}

// A raw code of either sign stands for all the others of its case.
static bool add_any_code(const Cases *cases, ValueBuilder *builder, const Case *one) {
    Frame *frame = cases->frame;
    EACH_CHOICE(code, status_cell(frame)->cell) {
        Guard here = both(frame, one->paths, code->guard);
        if (!is_raw(code->term) || !overlap(frame, here, term_at_most(&frame->terms, code->term, -1)) ||
            !unless(frame, here, term_at_most(&frame->terms, code->term, 0)))
            continue;
        add_code(cases, builder, (Choice){here, code->term}, one->sample);
        return true;
    }
    return false;
}

static void settle_status(const Cases *cases) {
    Frame *frame = cases->frame;
    Term *picker = frame_fresh(frame, TERM_IS_STATUS);
    ValueBuilder builder;
    value_start(&builder);
    for (const Case *one = cases->all; one < cases->all + cases->count; one++)
        if (!add_any_code(cases, &builder, one)) add_codes(cases, &builder, one, picker);
    status_cell(frame)->cell = value_finish(frame, &builder);
}

void cases_settle_values(Cases *cases) {
    settle_cells(cases);
    if (status_cell(cases->frame)) settle_status(cases);
}
