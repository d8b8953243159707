// Walks each function, and writes its summary.
#include "engine/group.h"

#include "engine/checks/checks.h"
#include "engine/execute/walk.h"
#include "engine/ownership/owners.h"
#include "engine/ownership/variants.h"
#include "engine/state/doors.h"
#include "engine/state/spell.h"

// In steps. A function that touches no buffer is run only for its callers' sake, and they can do without.
enum { BUDGET = 1000000, BYSTANDER_BUDGET = 8000, BUDGET_PER_EXPR = 8 };

static Frame *start(const GroupContext *context, const Function *function, Outcome *outcome) {
    uint64_t budget = function->is_relevant ? BUDGET : BYSTANDER_BUDGET * (function->releases ? 2 : 1);
    return frame_new(context, function, outcome,
                     budget + ((uint64_t)BUDGET_PER_EXPR * function->ir->expr_count));
}

// A caller's finding names a buffer as the code that dropped its reference did.
static void name_unreferenced(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (track_is_object(track) && track->lineage.is_unreferenced && !track->lineage.name)
            track->lineage.name = spell_pointer(frame, track->term);
    }
}

static Summary *summarise(Frame *frame) {
    Summary *summary = ARENA_NEW(frame->results, Summary);
    summary->function = frame->function;
    Saver saver;
    saver_init(&saver, frame);
    name_unreferenced(frame);
    owners_record_releases(&saver, summary);
    owners_record_fills(frame);
    variants_record(frame);
    summary->is_destructor = frame->outcome->is_destructor;
    summary->creates_struct = frame->outcome->created != NULL;
    if (!frame->function->is_main) summary_write(&saver, summary);
    RAISE(frame, on_summary, &saver, summary);
    saver_finish(&saver, summary);
    return summary;
}

// Past the budget nothing that was found can be trusted.
static void abandon(Frame *frame) {
    *frame->outcome = (Outcome){.is_exhausted = true};
    EACH_TRACK(track, frame) {
        if (track_is_buffer(track)) frame_list(frame, track, because(REASON_TOO_LARGE), (Step){0});
    }
}

static const Summary *analyse(const GroupContext *context, const Function *function, Outcome *outcome) {
    Frame *frame = start(context, function, outcome);
    walk_function(frame);
    const Summary *summary = guards_exhausted(frame->guards) ? NULL : summarise(frame);
    if (guards_exhausted(frame->guards)) abandon(frame);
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
    if (guards_exhausted(frame->guards)) abandon(frame);
    frame_free(frame);
    return checked;
}
