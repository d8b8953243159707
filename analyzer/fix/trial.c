// Findings are compared by identity, over every rule, whether or not the user is shown them.
#include "fix/trial.h"

#include "project/launches.h"
#include "project/reparse.h"
#include "report/identity.h"
#include "rules/rules.h"

struct Trials {
    const FixRequest *request;
    CodeFiles *files;
    GHashTable *before; // how many findings had each identity
};

typedef struct {
    const Trials *trials;
    const GPtrArray *attempts;
    Patch *patch;
    Fault fault;
} Trial;

static GHashTable *new_tally(void) { return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL); }

static int tally_add(GHashTable *tally, const Finding *finding, int amount) {
    char *identity = finding_identity(finding, "/");
    int count = GPOINTER_TO_INT(g_hash_table_lookup(tally, identity)) + amount;
    g_hash_table_insert(tally, identity, GINT_TO_POINTER(count));
    return count;
}

Trials *trials_new(const FixRequest *request, CodeFiles *files) {
    Trials *trials = g_new(Trials, 1);
    *trials = (Trials){request, files, new_tally()};
    g_autoptr(GArray) findings = rules_judge(request->analysis, request->unsaved, files->arena);
    for (guint i = 0; i < findings->len; i++)
        tally_add(trials->before, &g_array_index(findings, Finding, i), 1);
    return trials;
}

void trials_free(Trials *trials) {
    g_hash_table_unref(trials->before);
    g_free(trials);
}

static void blame(Trial *trial, Attempt *attempt, Fault fault) {
    if (!trial->fault) trial->fault = fault;
    if (attempt && !attempt->fault) attempt->fault = fault;
}

// Blames the attempts that wrote the place's line, and returns whether any did.
static bool blame_line(Trial *trial, Location where, Fault fault) {
    bool is_written = false;
    for (guint i = 0; where.path && i < trial->attempts->len; i++) {
        Attempt *attempt = trial->attempts->pdata[i];
        for (size_t k = 0; k < attempt->fix->edit_count; k++) {
            Location lines = patch_lines_of(trial->patch, &attempt->fix->edits[k]);
            if (where.line < lines.line || where.line > lines.end_line ||
                g_strcmp0(where.path, lines.path) != 0)
                continue;
            blame(trial, attempt, fault);
            is_written = true;
        }
    }
    return is_written;
}

// ---- Parsing

// The edited files as the parser must be given them. `kept` gets the texts that had to change for that.
static GArray *texts_to_parse(Patch *patch, GPtrArray *kept) {
    GArray *texts = g_array_new(true, true, sizeof(EmbeddedFile));
    for (const EmbeddedFile *edited = patch_texts(patch); edited->name; edited++) {
        g_autoptr(GBytes) plain = g_bytes_new_static(edited->text, edited->length);
        GBytes *joined = with_joined_chevrons(plain);
        EmbeddedFile text = {edited->name, joined ? g_bytes_get_data(joined, NULL) : edited->text,
                             edited->length};
        if (joined) g_ptr_array_add(kept, joined);
        g_array_append_val(texts, text);
    }
    return texts;
}

static GHashTable *parse_patched(const Trial *trial) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) texts = texts_to_parse(trial->patch, kept);
    g_autoptr(GArray) watched = g_array_new(true, true, sizeof(Location));
    for (guint i = 0; i < trial->attempts->len; i++) {
        const Fix *fix = ((const Attempt *)trial->attempts->pdata[i])->fix;
        for (size_t k = 0; k < fix->edit_count; k++) {
            Location lines = patch_lines_of(trial->patch, &fix->edits[k]);
            g_array_append_val(watched, lines);
        }
    }
    const FixRequest *request = trial->trials->request;
    return project_reparse(request->project, (const EmbeddedFile *)texts->data,
                           (const Location *)watched->data, request->limits);
}

static GPtrArray *patched_units(Trial *trial, GHashTable *reparsed) {
    const GPtrArray *old_units = trial->trials->request->project->units;
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; i < old_units->len; i++) {
        IrUnit *old = old_units->pdata[i], *unit = g_hash_table_lookup(reparsed, old->files[0]);
        g_ptr_array_add(units, unit ? unit : old);
        for (uint32_t k = 0; unit && k < unit->gap_count; k++) {
            blame_line(trial, unit->gaps[k].where, FAULT_COMPILE);
            if (unit->gaps[k].kind == GAP_FILE_FAILED || k >= old->gap_count)
                blame(trial, NULL, FAULT_COMPILE);
        }
    }
    return units;
}

// ---- Judging

static bool is_meant_for(const Attempt *attempt, const char *identity) {
    for (guint i = 0; i < attempt->findings->len; i++) {
        g_autofree char *own = finding_identity(attempt->findings->pdata[i], "/");
        if (g_str_equal(own, identity)) return true;
    }
    return false;
}

// Where several attempts were meant for findings that look alike, it is not known whose is left.
static void blame_surplus(Trial *trial, const Finding *finding) {
    g_autofree char *identity = finding_identity(finding, "/");
    Attempt *only = NULL;
    size_t count = 0;
    for (guint i = 0; i < trial->attempts->len; i++) {
        if (!is_meant_for(trial->attempts->pdata[i], identity)) continue;
        only = trial->attempts->pdata[i];
        count++;
    }
    blame(trial, count == 1 ? only : NULL, count ? FAULT_REMAINS : FAULT_NEW_FINDING);
    if (count || blame_line(trial, finding->where, FAULT_NEW_FINDING)) return;
    for (size_t i = 0; i < finding->trace_count; i++)
        blame_line(trial, finding->trace[i].where, FAULT_NEW_FINDING);
}

static void compare_findings(Trial *trial, const GArray *after) {
    g_autoptr(GHashTable) taken = new_tally();
    for (guint i = 0; i < trial->attempts->len; i++) {
        const GPtrArray *findings = ((const Attempt *)trial->attempts->pdata[i])->findings;
        for (guint k = 0; k < findings->len; k++) tally_add(taken, findings->pdata[k], 1);
    }
    for (guint i = 0; i < after->len; i++) {
        const Finding *finding = &g_array_index(after, Finding, i);
        // Releasing in a loop turns a leak into advice about churn, which is progress.
        if (g_str_equal(finding->rule->group, "advice")) continue;
        if (tally_add(taken, finding, 1) > tally_add(trial->trials->before, finding, 0))
            blame_surplus(trial, finding);
    }
}

static size_t count_gaps(const Analysis *analysis) {
    size_t count;
    analysis_gaps(analysis, &count);
    return count;
}

static void judge(Trial *trial, const GPtrArray *units) {
    const FixRequest *request = trial->trials->request;
    Analysis *analysis = analysis_run(
        (IrUnit *const *)units->pdata, units->len, request->models,
        (AnalysisMeans){.cache = request->cache, .threads = request->limits.workers, .is_trial = true});
    Arena *arena = arena_new();
    g_autoptr(GArray) findings = rules_judge(analysis, request->unsaved, arena);
    compare_findings(trial, findings);
    // A finding also vanishes when the analysis loses sight of its buffer.
    if (count_gaps(analysis) > count_gaps(request->analysis) ||
        analysis_not_followed(analysis)->len > analysis_not_followed(request->analysis)->len)
        blame(trial, NULL, FAULT_NEW_FINDING);
    arena_free(arena);
    analysis_free(analysis);
}

Fault trials_run(Trials *trials, const GPtrArray *attempts) {
    g_autoptr(Patch) patch = patch_new(trials->files);
    Trial trial = {trials, attempts, patch, FAULT_NONE};
    for (guint i = 0; i < attempts->len; i++) {
        Attempt *attempt = attempts->pdata[i];
        attempt->fault = FAULT_NONE;
        if (!patch_add(patch, attempt->fix)) blame(&trial, attempt, FAULT_NO_ROOM);
    }
    if (trial.fault) return trial.fault;
    g_autoptr(GHashTable) reparsed = parse_patched(&trial);
    g_autoptr(GPtrArray) units = patched_units(&trial, reparsed);
    if (!trial.fault) judge(&trial, units);
    return trial.fault;
}
