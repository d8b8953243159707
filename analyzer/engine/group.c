// Walks each function, and writes its summary.
#include "engine/group.h"

#include "engine/checks/checks.h"
#include "engine/execute/walk.h"
#include "engine/ownership/owners.h"
#include "engine/state/spell.h"

// In steps. A function that touches no buffer is run only for its callers' sake, and they can do without.
enum { BUDGET = 1000000, BYSTANDER_BUDGET = 8000, BUDGET_PER_EXPR = 8 };

static Frame *start(const GroupContext *context, const Function *function, Outcome *outcome) {
    uint64_t budget = function->is_relevant ? BUDGET : BYSTANDER_BUDGET * (function->releases ? 2 : 1);
    return frame_new(context, function, outcome,
                     budget + ((uint64_t)BUDGET_PER_EXPR * function->ir->expr_count));
}

// A buffer counts as followed if it is everywhere: in the function that acquires it and in all that get it.
static void note_sites(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (track_is_object(track) && track->lineage.is_unreferenced && !track->lineage.name)
            track->lineage.name = spell_pointer(frame, track->term);
        if (!track_is_buffer(track) || track->lineage.claimed) continue;
        Guard out_of_sight = unless(frame, both(frame, track->acquired, track->gone),
                                    either(frame, track->kept, track->released));
        Site *site = ARENA_NEW(frame->results, Site);
        *site = (Site){step_keep(frame->results, track->acquired_at), !out_of_sight, frame->outcome->sites};
        frame->outcome->sites = site;
    }
}

static Summary *summarise(Frame *frame) {
    Summary *summary = ARENA_NEW(frame->results, Summary);
    summary->function = frame->function;
    Saver saver;
    saver_init(&saver, frame);
    note_sites(frame);
    owners_record_releases(&saver, summary);
    owners_record_fills(frame);
    summary->is_destructor = frame->outcome->is_destructor;
    summary->creates_struct = frame->outcome->created != NULL;
    if (!frame->function->is_main) {
        summary_write(&saver, summary);
        RAISE(frame, on_summary, &saver, summary);
    }
    saver_finish(&saver, summary);
    return summary;
}

static const Summary *analyse(const GroupContext *context, const Function *function, Outcome *outcome) {
    Frame *frame = start(context, function, outcome);
    walk_function(frame);
    const Summary *summary = guards_exhausted(frame->guards) ? NULL : summarise(frame);
    if (guards_exhausted(frame->guards)) *outcome = (Outcome){.is_exhausted = true};
    if (outcome->is_exhausted || function->is_main || frame->has_paths_apart) summary = NULL;
    frame_free(frame);
    return summary;
}

// In recursion the first pass takes the calls that close the circle as unknown, and the second reads them by
// the first's summaries. Further passes would only say the same of deeper nodes.
GroupResults group_analyse(const Program *program, const CallGroup *group) {
    Arena *arena = arena_new();
    GroupResults results = {arena, ARENA_ARRAY(arena, const Summary *, group->count),
                            ARENA_ARRAY(arena, Outcome *, group->count)};
    GroupContext context = {program, arena, results.summaries, all_subscribers()};
    for (int pass = 0; pass < (group->is_recursive ? 2 : 1); pass++) {
        for (uint32_t i = 0; i < group->count; i++) {
            results.outcomes[i] = ARENA_NEW(arena, Outcome);
            results.summaries[i] = analyse(&context, group->functions[i], results.outcomes[i]);
        }
    }
    return results;
}

Outcome *function_check_owners(const Program *program, const Function *function, Arena *results) {
    Outcome repeated = {0}, *checked = ARENA_NEW(results, Outcome);
    Frame *frame = start(&(GroupContext){program, results, NULL, all_subscribers()}, function, &repeated);
    Ending ending = walk_function(frame);
    frame->outcome = checked;
    RAISE(frame, on_owners_known, &ending);
    if (guards_exhausted(frame->guards)) *checked = (Outcome){.is_exhausted = true};
    frame_free(frame);
    return checked;
}
