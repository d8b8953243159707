// A round analyses the lowest groups that need it, all of one height, against frozen facts. Their
// observations are then joined. A new fact sends its readers back, and their callers follow only while
// summaries change.
#include "engine/rounds.h"

#include "base/debug.h"
#include "engine/group.h"
#include "engine/state/outcome.h"
#include "engine/summary/serial.h"

// A serial form holds whole chains of calls, so checking them all is quadratic in a deep program.
enum { MAX_CHECKED_FUNCTIONS = 3000 };

typedef struct {
    const Program *program;
    const GArray *groups;
    GPtrArray *arenas;
    const Directory *directory; // only in a debug build
    uint32_t round;
    uint32_t *analysed_in; // by group; 0 for never
    uint32_t *changed_in;  // by function: when its summary last changed
    uint32_t news_in;      // the latest round that gave a new fact
    ProgressListener progress;
    size_t begun, total; // functions: those that have been analysed at least once, and all
} Schedule;

static const CallGroup *group_at(const Schedule *schedule, guint index) {
    return &g_array_index(schedule->groups, CallGroup, index);
}

// A summary brings the fields and globals that it names into its callers.
static uint32_t latest_fact_in(const Summary *summary) {
    uint32_t latest = 0;
    for (uint32_t i = 1; summary && i < summary->term_count; i++) {
        const SavedTerm *term = &summary->terms[i];
        if (term->kind == TERM_FIELD) latest = MAX(latest, ((const Field *)term->entity)->learnt_in);
        if (term->kind == TERM_GLOBAL || term->kind == TERM_FUNCTION)
            latest = MAX(latest, ((const Symbol *)term->entity)->learnt_in);
    }
    return latest;
}

static bool has_read_stale(const Schedule *schedule, const Function *function, uint32_t since) {
    if (facts_latest_in(function) >= since) return true;
    for (const FunctionList *edge = function->callees; edge; edge = edge->next) {
        const Function *callee = edge->function;
        if (schedule->changed_in[callee->index] > since || latest_fact_in(callee->summary) >= since)
            return true;
    }
    return false;
}

// A group that is found to be up to date counts as analysed now, which spares the search next time.
static bool needs_analysis(const Schedule *schedule, guint index) {
    uint32_t since = schedule->analysed_in[index];
    if (!since) return true;
    const CallGroup *group = group_at(schedule, index);
    for (uint32_t i = 0; since <= schedule->news_in && i < group->count; i++)
        if (has_read_stale(schedule, group->functions[i], since)) return true;
    schedule->analysed_in[index] = schedule->round;
    return false;
}

static bool is_same_summary(const Summary *a, const Summary *b) {
    return a && b ? digest_equal(summary_digest(a), summary_digest(b)) : a == b;
}

// A debug build gives callers each summary as it would come back from storage, so every test checks that
// form.
static const Summary *as_stored(const Schedule *schedule, const Summary *summary, Arena *arena) {
    if (!schedule->directory || !summary) return summary;
    g_autoptr(GBytes) bytes = summary_to_bytes(summary);
    const Summary *stored = summary_from_bytes(bytes, schedule->directory, arena);
    assert(stored && is_same_summary(stored, summary));
    return stored;
}

static void publish(Schedule *schedule, const CallGroup *group, GroupResults results) {
    g_ptr_array_add(schedule->arenas, results.arena);
    for (uint32_t i = 0; i < group->count; i++) {
        Function *function = group->functions[i];
        function->outcome = results.outcomes[i];
        if (is_same_summary(function->summary, results.summaries[i])) continue;
        function->summary = as_stored(schedule, results.summaries[i], results.arena);
        schedule->changed_in[function->index] = schedule->round;
    }
}

static bool join_observations(const Schedule *schedule, const CallGroup *group) {
    bool has_news = false;
    for (uint32_t i = 0; i < group->count; i++)
        has_news |= facts_join(group->functions[i]->outcome->observations, schedule->round);
    return has_news;
}

// Runs the groups from `first` that have its height. Returns the group to go on with.
static guint run_round(Schedule *schedule, guint first) {
    guint end = first;
    schedule->round++;
    for (;
         end < schedule->groups->len && group_at(schedule, end)->height == group_at(schedule, first)->height;
         end++) {
        if (!needs_analysis(schedule, end)) continue;
        publish(schedule, group_at(schedule, end), group_analyse(schedule->program, group_at(schedule, end)));
        if (!schedule->analysed_in[end]) schedule->begun += group_at(schedule, end)->count;
        progress_tell(schedule->progress, STAGE_ANALYSING, schedule->begun, schedule->total);
        schedule->analysed_in[end] = schedule->round;
    }
    bool has_news = false;
    for (guint i = first; i < end; i++) has_news |= join_observations(schedule, group_at(schedule, i));
    if (has_news) schedule->news_in = schedule->round;
    return has_news ? 0 : end;
}

bool rounds_run(Program *program, const GArray *groups, GPtrArray *arenas, ProgressListener progress) {
    g_autofree uint32_t *analysed_in = g_new0(uint32_t, groups->len);
    g_autofree uint32_t *changed_in = g_new0(uint32_t, program->function_count);
    bool checks_serial_form = IS_DEBUG_BUILD && program->function_count <= MAX_CHECKED_FUNCTIONS;
    g_autoptr(Directory) directory = checks_serial_form ? directory_new(program) : NULL;
    Schedule schedule = {program, groups,   arenas, directory, program->rounds, analysed_in, changed_in,
                         0,       progress, 0,      0};
    for (guint i = 0; i < groups->len; i++) schedule.total += group_at(&schedule, i)->count;
    for (guint next = 0; next < groups->len;) {
        next = run_round(&schedule, next);
        program->rounds = schedule.round;
        if (!next && facts_mark_counted(program)) return false;
    }
    EACH_FUNCTION(function, program) {
        if (function->outcome) facts_join_final(function->outcome->observations);
    }
    return true;
}
