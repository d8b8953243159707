// Code can matter if it acquires, releases or launches, even through the project's wrappers; if it names a
// buffer that its function has handled, or jumps after that; or if it includes a header that matters.
//
// A wrapper counts only if it is one in the build that has the branch, so a CPU fallback goes unmentioned.
#include "project/unread.h"

#include "project/causes.h"
#include "project/inputs.h"
#include "project/macro_tables.h"
#include "project/wrappers.h"

typedef struct {
    Project *project;
    const ProjectSettings *settings;
    const Coverage *coverage;
    IncludeFinder *finder;
    Wrappers *wrappers;
} Judge;

// One file as one source compiles it.
typedef struct {
    const Judge *judge;
    CoveredFile *covered;
    const Source *source;
    BuildMacros macros;
    GHashTable *named; // the set of the branches that have a gap
    // The latest branch that was asked about:
    const Branch *branch;
    Cause cause;
    GHashTable *needed;
} Reading;

// A call that gave a buffer its name.
typedef struct {
    const Mention *call;
    Word buffer;
} Handling;

static bool mention_matters(Wrappers *wrappers, const Mention *mention, const MacroKnowledge *macros) {
    return mention->kind == MENTION_LAUNCH ||
           (mention->kind == MENTION_USE && wrappers_include(wrappers, mention, macros));
}

static bool any_matters(Wrappers *wrappers, const GArray *mentions, const MacroKnowledge *macros) {
    for (guint i = 0; i < mentions->len; i++)
        if (mention_matters(wrappers, &g_array_index(mentions, Mention, i), macros)) return true;
    return false;
}

// ---- Branches

// Returns whether the branch would get a gap if it mattered, and then sets `cause` and `needed`.
static bool turn_to(Reading *reading, const Branch *branch) {
    Arena *arena = reading->judge->coverage->arena;
    if (branch != reading->branch) {
        reading->branch = branch;
        reading->cause = cause_of_skipping(arena, branch, &reading->macros);
        g_clear_pointer(&reading->needed, g_hash_table_unref);
    }
    if (!reading->cause.branch || g_hash_table_contains(reading->named, reading->cause.branch)) return false;
    if (!reading->needed) reading->needed = macros_needed_by(arena, branch, &reading->macros);
    return true;
}

static void add_gap(const Reading *reading, Cause cause, const char *detail) {
    Project *project = reading->judge->project;
    Gap gap = gap_of_skipping(project->arena, reading->covered->file->path, cause);
    if (detail) gap = (Gap){gap.kind, gap.where, arena_strdup(project->arena, cause.macro), detail};
    if (g_hash_table_add(reading->named, (void *)cause.branch)) g_array_append_val(project->gaps, gap);
}

// Whether `call` acquires or releases in the build that has the branch.
static bool holds_in_branch(Reading *reading, const Branch *branch, const Mention *call) {
    if (!turn_to(reading, branch)) return false;
    MacroKnowledge macros = {.given = reading->needed};
    return branch_truth(branch_at(&reading->covered->branches, call->offset), &macros) != TRUTH_NO &&
           mention_matters(reading->judge->wrappers, call, &macros);
}

static bool touches_buffer(Reading *reading, const Branch *branch, const Mention *mention,
                           const GArray *handlings) {
    for (guint i = 0; i < handlings->len; i++) {
        const Handling *handling = &g_array_index(handlings, Handling, i);
        if ((mention->kind == MENTION_JUMP || words_equal(mention->word, handling->buffer)) &&
            holds_in_branch(reading, branch, handling->call))
            return true;
    }
    return false;
}

// `#ifndef CHECK`, `#define CHECK`: the definition that was used instead has been read.
static bool is_fallback(const Reading *reading, const Mention *mention) {
    return mention->owner && mention->owner->is_macro && word_is(mention->owner->name, reading->cause.macro);
}

static void judge_mentions(Reading *reading) {
    Wrappers *wrappers = reading->judge->wrappers;
    const GArray *mentions = source_file_mentions(reading->covered->file);
    g_autoptr(GArray) handlings = g_array_new(false, false, sizeof(Handling));
    for (guint i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        if (i && mention->owner != mention[-1].owner) g_array_set_size(handlings, 0);
        bool may_matter = mention_matters(wrappers, mention, NULL);
        const Branch *branch = branch_at(&reading->covered->branches, mention->offset);
        if (branch && branch->is_unread &&
            ((may_matter && holds_in_branch(reading, branch, mention)) ||
             touches_buffer(reading, branch, mention, handlings)) &&
            !is_fallback(reading, mention))
            add_gap(reading, reading->cause, NULL);
        Handling handling = {mention, may_matter ? wrappers_buffer_of(wrappers, mention) : (Word){0}};
        if (handling.buffer.length) g_array_append_val(handlings, handling);
    }
}

// Follows the includes that no parse read, in all their branches.
static bool include_matters(const Reading *reading, const SourceFile *from, const OutlineItem *include,
                            GHashTable *seen) {
    const Judge *judge = reading->judge;
    const SourceFile *file = include_find_own(judge->finder, from, include, reading->source->flags);
    if (!file || g_hash_table_contains(judge->coverage->by_path, file->path) ||
        !g_hash_table_add(seen, (void *)file))
        return false;
    bool matters =
        any_matters(judge->wrappers, source_file_mentions(file), &(MacroKnowledge){.given = reading->needed});
    for (size_t i = 0; !matters && i < file->outline.count; i++)
        matters = file->outline.items[i].kind == OUTLINE_INCLUDE &&
                  include_matters(reading, file, &file->outline.items[i], seen);
    return matters;
}

static void judge_includes(Reading *reading) {
    const SourceFile *file = reading->covered->file;
    for (size_t i = 0; i < file->outline.count; i++) {
        const Branch *branch = reading->covered->branches.after[i];
        const OutlineItem *item = &file->outline.items[i];
        if (item->kind != OUTLINE_INCLUDE || !branch || !branch->is_unread || !turn_to(reading, branch))
            continue;
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        if (include_matters(reading, file, item, seen)) add_gap(reading, reading->cause, NULL);
    }
}

// A build that has only some of a file's acquisitions and releases may leak where the analysed one does not.
static void judge_other_build(const Reading *reading, const Build *build) {
    Wrappers *wrappers = reading->judge->wrappers;
    g_autoptr(GHashTable) other =
        macros_of_build(reading->judge->coverage->arena, build, reading->source->builds);
    Cause dropped = {0};
    bool keeps_some = false;
    const GArray *mentions = source_file_mentions(reading->covered->file);
    for (guint i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        const Branch *branch = branch_at(&reading->covered->branches, mention->offset);
        if ((branch && branch->is_unread) || !mention_matters(wrappers, mention, NULL)) continue;
        Cause cause = cause_of_difference(reading->judge->coverage->arena, branch, &reading->macros, other);
        if (!dropped.branch) dropped = cause;
        keeps_some = keeps_some || (branch_truth(branch, &(MacroKnowledge){.given = other}) != TRUTH_NO &&
                                    mention_matters(wrappers, mention, &(MacroKnowledge){.given = other}));
    }
    if (dropped.branch && keeps_some)
        add_gap(reading, dropped,
                "another entry of the compile database builds the file without this branch");
}

static void judge_reading(const Judge *judge, CoveredFile *covered, const Source *source, GHashTable *named) {
    Arena *arena = judge->coverage->arena;
    g_autoptr(GHashTable) chosen = macros_of_all_builds(arena, source->builds);
    g_autoptr(GHashTable) parsed = macros_of_flags(arena, source->flags);
    const char *const *ignored = judge->settings->ignored_branches;
    Reading reading = {
        judge, covered, source, {chosen, parsed, ignored ? ignored : (const char *[]){NULL}}, .named = named};
    judge_mentions(&reading);
    judge_includes(&reading);
    for (const Build *build = source->builds; build && source->builds->next; build = build->next)
        judge_other_build(&reading, build);
    g_clear_pointer(&reading.needed, g_hash_table_unref);
}

static void judge_branches(const Judge *judge, CoveredFile *covered) {
    const ProjectSettings *settings = judge->settings;
    if (settings->excludes && settings->excludes(covered->file->path, settings->context)) return;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < covered->readers->len; i++) {
        const Source *source = covered->readers->pdata[i];
        if (covered->has_unread_branch || source->builds->next) judge_reading(judge, covered, source, named);
    }
}

// ---- Files

static bool is_unread(const Coverage *coverage, const Source *source) {
    return source->passed_over && !g_hash_table_contains(coverage->by_path, source->path);
}

static void judge_file(const Judge *judge, const Source *source) {
    g_autoptr(GBytes) text = source_text_without_zeros(source->path);
    g_autoptr(GArray) mentions = text ? mentions_read(judge->coverage->arena, text) : NULL;
    if (!text || !any_matters(judge->wrappers, mentions, NULL)) return;
    Gap gap = {.kind = GAP_SKIPPED_FILE, .where.path = source->path, .cause = source->passed_over};
    g_array_append_val(judge->project->gaps, gap);
}

static bool has_doubts(const Coverage *coverage, const GArray *sources) {
    for (guint i = 0; i < coverage->files->len; i++)
        if (((const CoveredFile *)coverage->files->pdata[i])->branches.count) return true;
    for (guint i = 0; i < sources->len; i++)
        if (is_unread(coverage, &g_array_index(sources, Source, i))) return true;
    return false;
}

void name_unread_code(Project *project, const ProjectRequest *request, const Coverage *coverage,
                      IncludeFinder *finder) {
    if (!has_doubts(coverage, project->sources)) return;
    g_autoptr(Wrappers) wrappers = wrappers_new(request->lifetime_calls);
    for (guint i = 0; i < coverage->files->len; i++) {
        CoveredFile *covered = coverage->files->pdata[i];
        wrappers_add(wrappers, source_file_mentions(covered->file), &covered->branches);
    }
    wrappers_link(wrappers);
    Judge judge = {project, &request->settings, coverage, finder, wrappers};
    for (guint i = 0; i < coverage->files->len; i++) judge_branches(&judge, coverage->files->pdata[i]);
    for (guint i = 0; i < project->sources->len; i++) {
        const Source *source = &g_array_index(project->sources, Source, i);
        if (is_unread(coverage, source)) judge_file(&judge, source);
    }
}
