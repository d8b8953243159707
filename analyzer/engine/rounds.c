// A round analyses the lowest groups that need it, all of one height, against frozen facts. Their
// observations are then joined. A new fact sends its readers back, and their callers follow only while
// summaries change.
#include "engine/rounds.h"

#include "engine/group.h"
#include "engine/store/members.h"
#include "engine/store/memo.h"

typedef struct {
    const Program *program;
    const GArray *groups;
    GArray *tasks; // of the round that is under way
    uint32_t round;
    uint32_t *analysed_in; // by group; 0 for never
    uint32_t *changed_in;  // by function: when its summary last changed
    uint32_t news_in;      // the latest round that gave a new fact
    ProgressListener progress;
    size_t fresh;        // the groups of this round that have not been analysed before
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

static void analyse_group(const Task *task, Arena *arena, const void *context) {
    const Schedule *schedule = context;
    *(GroupResults *)task->result =
        group_analyse(schedule->program, group_at(schedule, task->functions[0]->group), arena);
}

static void pass_results(Stream *stream, void *results) {
    GroupResults *it = results;
    MEMBERS(GroupResults, M(count), ARRAY(summaries, count), ARRAY(outcomes, count));
}

static void show_progress(size_t finished, const void *context) {
    const Schedule *schedule = context;
    progress_tell(schedule->progress, STAGE_ANALYSING, schedule->begun + MIN(finished, schedule->fresh),
                  schedule->total);
}

static void publish(Schedule *schedule, const Task *task) {
    const GroupResults *results = task->result;
    for (uint32_t i = 0; i < task->count; i++) {
        Function *function = task->functions[i];
        function->outcome = results->outcomes[i];
        if (memo_same_summary(schedule->program->memo, function->summary, results->summaries[i])) continue;
        function->summary = results->summaries[i];
        schedule->changed_in[function->index] = schedule->round;
    }
    uint32_t *analysed_in = &schedule->analysed_in[task->functions[0]->group];
    if (!*analysed_in) schedule->begun += task->count;
    *analysed_in = schedule->round;
}

static void analyse_groups(Schedule *schedule, guint first, guint end) {
    GArray *tasks = g_array_set_size(schedule->tasks, 0);
    schedule->fresh = 0;
    for (guint i = first; i < end; i++) {
        Task task = {.functions = group_at(schedule, i)->functions, .count = group_at(schedule, i)->count};
        if (needs_analysis(schedule, i)) g_array_append_val(tasks, task);
        schedule->fresh += !schedule->analysed_in[i];
    }
    if (!tasks->len) return;
    Work work = {"group", analyse_group, schedule, pass_results, sizeof(GroupResults), false, show_progress};
    memo_run(schedule->program->memo, &work, (Task *)tasks->data, tasks->len);
    for (guint i = 0; i < tasks->len; i++) publish(schedule, &g_array_index(tasks, Task, i));
    show_progress(0, schedule);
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
    while (end < schedule->groups->len &&
           group_at(schedule, end)->height == group_at(schedule, first)->height)
        end++;
    analyse_groups(schedule, first, end);
    bool has_news = false;
    for (guint i = first; i < end; i++) has_news |= join_observations(schedule, group_at(schedule, i));
    if (!has_news) return end;
    schedule->news_in = schedule->round;
    memo_refresh(schedule->program->memo);
    return 0;
}

bool rounds_run(Program *program, const GArray *groups, ProgressListener progress) {
    g_autofree uint32_t *analysed_in = g_new0(uint32_t, groups->len);
    g_autofree uint32_t *changed_in = g_new0(uint32_t, program->function_count);
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(Task));
    Schedule schedule = {.program = program,
                         .groups = groups,
                         .tasks = tasks,
                         .round = program->rounds,
                         .analysed_in = analysed_in,
                         .changed_in = changed_in,
                         .progress = progress};
    memo_refresh(program->memo);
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
