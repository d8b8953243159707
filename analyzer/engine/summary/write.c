// Cuts a function's final state down to its summary. Whatever is too large to keep is given up on, in a way
// that makes callers quiet: pointers escape, and values turn vague.
#include "engine/state/chains.h"
#include "engine/state/doors.h"
#include "engine/state/loans.h"
#include "engine/summary/aliasing.h"
#include "engine/summary/stream_log.h"
#include "engine/summary/writer.h"

enum { CROWDED_CELLS = 100, MAX_ARGUMENT_TESTS = 6, MAX_LATENTS = 150 };

static Guard save_or(Writer *writer, Guard guard, Guard fallback) {
    guard = (fallback ? writer_tidy : writer_tidy_surely)(writer, guard);
    return writer_is_small(writer, guard) ? writer_save_decisive(writer, guard) : fallback;
}

// It comes from the caller, or from something that the summary hands over.
static bool is_known_to_caller(const Term *size) {
    return size &&
           (!term_has(size, TERM_IS_LATE) || (size->kind != TERM_OPERATION && term_anchor(size)->saved));
}

// Where a guard is too large, the caller takes the object to be gone on every path.
static void describe_fate(Writer *writer, Track *track, SavedObject *object) {
    Frame *frame = writer->frame;
    const GiveUp *give_up = track_give_up(frame, track, frame->returned);
    object->gone = save_or(writer, track->gone, GUARD_ALWAYS);
    object->kept = save_or(writer, track->kept, GUARD_ALWAYS);
    object->handed = save_or(writer, track->handed, GUARD_NEVER);
    object->shared = save_or(writer, track->shared, GUARD_ALWAYS);
    object->cause = give_up ? give_up->cause : because(REASON_TANGLED);
    track->is_passed_on = true;
}

static void describe_object(Writer *writer, Track *track, SavedObject *object) {
    Frame *frame = writer->frame;
    Arena *arena = frame->results;
    // What was lost here is on record already, and is not the caller's to lose.
    Guard exists =
        both(frame, track->acquired,
             either(frame, track->reached,
                    either(frame, track->gone,
                           writer->cases && !track->lineage.is_enclosed ? GUARD_NEVER : track->released)));
    Guard acquired = writer_tidy(writer, exists),
          released = guard_simplify(frame->guards, writer_tidy(writer, track->released), acquired);
    const Event *release = frame_last_event(frame, track, EVENT_RELEASED, frame->returned);
    *object =
        (SavedObject){.lineage = track->lineage,
                      .acquired_at = step_keep(arena, (track->sample ? track->sample : track)->acquired_at),
                      .acquired = GUARD_ALWAYS,
                      .gone = GUARD_ALWAYS,
                      .kept = GUARD_ALWAYS,
                      .handed = GUARD_ALWAYS};
    object->lineage.keeps = references_chain(frame, track);
    object->lineage.retained = references_retained(frame, track);
    object->lineage.lasting_use = loans_lasting_use(frame, track, frame->returned);
    if (!writer_is_small(writer, acquired) || !writer_is_small(writer, released)) {
        give_up_judging(frame, track, exists, because(REASON_TANGLED));
        return;
    }
    object->acquired = writer_save_decisive(writer, acquired);
    object->lineage.may_be_refused |=
        acquired != GUARD_ALWAYS && frame_tests_own_value(frame, track->acquired);
    if (track->misuse) return;
    describe_fate(writer, track, object);
    Term *size = (track->sample ? track->sample : track)->size;
    object->size = saver_term(writer->saver, is_known_to_caller(size) ? size : NULL);
    object->copy_of = saver_term(writer->saver, track_callers_source(track));
    object->is_gpu_copy = track->is_gpu_copy;
    if (!release || !released) return;
    object->released = writer_save_decisive(writer, released);
    object->released_at = step_keep(arena, release->step);
    object->release = release->effect;
}

// Objects that only a guard mentions have no cells written, and are out of the caller's sight.
static void describe_objects(Writer *writer) {
    for (guint i = 0; i < writer->saver->objects->len; i++) {
        Track *track = writer->saver->objects->pdata[i];
        SavedObject *object =
            (SavedObject *)g_array_index(writer->saver->terms, SavedTerm, track->term->saved).entity;
        describe_object(writer, track, object);
        if (i < writer->objects_written) continue;
        object->gone = object->kept = object->handed = GUARD_ALWAYS;
        track->is_passed_on = false;
    }
}

static bool is_indecisive(const void *terms, uint32_t symbol) {
    return !((const Terms *)terms)->all[symbol]->is_decisive;
}

static bool is_incidental(const void *terms, uint32_t symbol) {
    const Term *term = ((const Terms *)terms)->all[symbol];
    return !term->is_decisive && !(term_is_provided(term) && term->left->kind == TERM_LOCAL);
}

static bool is_own_value(const void *terms, uint32_t symbol) {
    return term_is_own_value(((const Terms *)terms)->all[symbol]);
}

// The other guards were simplified on the strength of what is about to be forgotten.
static bool blur_if_own_value(const void *context, uint32_t symbol) {
    const Writer *writer = context;
    if (!is_own_value(&writer->frame->terms, symbol)) return false;
    for (const Term *term = writer->frame->terms.all[symbol]; term;
         term = term->right && term_has(term->right, TERM_IS_LATE) ? term->right : term->left) {
        if (term->kind != TERM_FRESH) continue;
        if (term->saved) g_array_index(writer->saver->terms, SavedTerm, term->saved).flags |= TERM_IS_VAGUE;
        break;
    }
    return false;
}

// Of the conditions that no buffer depends on, only a simple check of the arguments is kept.
static Guard save_return_condition(Writer *writer) {
    Frame *frame = writer->frame;
    Guard returns = writer->cases ? cases_may(writer->cases, GUARD_ALWAYS)
                                  : frame_forget_bookkeeping(frame, frame->returned);
    returns = guard_forget(frame->guards, returns, is_incidental, &frame->terms);
    if (frame_is_tangled(frame, returns, MAX_ARGUMENT_TESTS))
        returns = guard_forget(frame->guards, returns, is_indecisive, &frame->terms);
    if (frame_is_tangled(frame, returns, MAX_ARGUMENT_TESTS)) {
        guard_count(frame->guards, returns, UINT32_MAX, blur_if_own_value, writer);
        returns = guard_forget(frame->guards, returns, is_own_value, &frame->terms);
    }
    if (guard_size(frame->guards, returns, 8 * MAX_GUARD_NODES) < 8 * MAX_GUARD_NODES)
        return saver_guard(writer->saver, returns);
    // The other guards were simplified on the strength of this one, so none of their unknowns can be trusted.
    for (guint i = 1; i < writer->saver->terms->len; i++) {
        SavedTerm *term = &g_array_index(writer->saver->terms, SavedTerm, i);
        if (term->kind == TERM_FRESH) term->flags |= TERM_IS_VAGUE;
    }
    return GUARD_ALWAYS;
}

static uint32_t count_new_cells(const Frame *frame) {
    uint32_t count = 0;
    for (guint i = 0; i < frame->cells->len; i++) {
        const Term *root = ((const Term *)frame->cells->pdata[i])->root;
        count += root->kind == TERM_OBJECT ? root->track->reached && !root->track->lineage.is_enclosed
                                           : root->kind == TERM_LOCAL && root->number == IR_RESULT;
    }
    return count;
}

static const void *keep_array(Arena *arena, const GArray *array) {
    return arena_copy(arena, array->data, (size_t)array->len * g_array_get_element_size((GArray *)array));
}

// Of those that do not fit, no call gives word.
static void write_latents(Writer *writer) {
    Frame *frame = writer->frame;
    SavedLatent *latents = ARENA_ARRAY(frame->results, SavedLatent, MIN(frame->latents->len, MAX_LATENTS));
    uint32_t count = 0;
    for (guint i = 0; i < frame->latents->len && count < MAX_LATENTS; i++) {
        const Latent *latent = &g_array_index(frame->latents, Latent, i);
        Guard guard = writer_tidy_surely(writer, latent->guard);
        if (!term_is_callers(latent->subject) || latent->subject->depth > MAX_SUBJECT_DEPTH || !guard ||
            !writer_is_small(writer, guard))
            continue;
        Term *size = latent->size && !term_has(latent->size, TERM_IS_LATE) ? latent->size : NULL;
        latents[count++] = (SavedLatent){latent->kind,
                                         latent->is_relayed,
                                         latent->id,
                                         saver_guard(writer->saver, guard),
                                         saver_term(writer->saver, latent->subject),
                                         saver_term(writer->saver, size)};
    }
    writer->summary->latents = latents;
    writer->summary->latent_count = count;
}

void summary_write(Saver *saver, Summary *summary) {
    Frame *frame = saver->frame;
    Arena *arena = frame->results;
    g_autoptr(GArray) effects = g_array_new(false, false, sizeof(SavedEffect));
    g_autoptr(GArray) writes = g_array_new(false, false, sizeof(SavedWrite));
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(SavedChoice));
    Writer writer = {frame, saver, summary, effects, writes, choices, count_new_cells(frame) > CROWDED_CELLS,
                     0,     NULL};
    if (!frame->returned) return;
    writer.cases = cases_split(frame);
    summary->returns_status = term_local(&frame->terms, IR_RESULT)->cell &&
                              frame->function->ir->variables[IR_RESULT].shape == IR_INTEGER;
    writer_write_borrowings(&writer);
    writer_write_retains(&writer);
    writer_write_memory(&writer);
    writer_write_handovers(&writer);
    write_latents(&writer);
    summary->resets = save_or(&writer, frame->reset, GUARD_ALWAYS);
    summary->trims = save_or(&writer, frame->trimmed_on, GUARD_NEVER);
    summary->begins_capture = frame->capture_order != 0;
    summary->ends_capture = frame->ends_capture;
    summary->trimmed = step_keep(arena, frame->trimmed);
    describe_objects(&writer);
    guint described = saver->objects->len;
    summary->returns = save_return_condition(&writer);
    if (saver->objects->len > described) describe_objects(&writer);
    summary->effects = keep_array(arena, effects);
    summary->effect_count = effects->len;
    summary->writes = keep_array(arena, writes);
    summary->write_count = writes->len;
    summary->choices = keep_array(arena, choices);
    summary->choice_count = choices->len;
    aliasing_write(saver, summary);
    stream_log_write(saver, summary);
}
