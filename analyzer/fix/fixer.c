// All fixes are tried at once, since a trial costs an analysis of the whole program. One that is to blame for
// a fault moves on to its next form. When none plainly is, each half is tried by itself.
#include "fix/fixer.h"

#include "fix/builds.h"
#include "fix/trial.h"
#include "report/identity.h"

typedef struct {
    Attempt attempt; // its fix is NULL once every form has failed
    GArray *remedies;
    guint remedy, wording;
    const char *const *wordings; // of the current remedy
    Fault worst;
    const char *missing; // a name that kept a form out, since some build lacks it
} Candidate;

struct Fixer {
    CodeFiles files;
    Patch *patch;
    GHashTable *obstacles; // by a finding's identity
};

typedef struct {
    const FixRequest *request;
    Fixer *fixer;
    Workshop workshop;
    Trials *trials;
    unsigned trial_count, candidate_count;
    GPtrArray *accepted; // of Candidate, each of which begins with its Attempt
} Search;

static void note_obstacle(Fixer *fixer, const Finding *finding, const char *obstacle) {
    g_hash_table_insert(fixer->obstacles, finding_identity(finding, "/"), (char *)obstacle);
}

// ---- A candidate's forms

// Moves on to the first form, from the current one, that can be laid into its file.
static void find_form(const Search *search, Candidate *candidate) {
    candidate->attempt.fix = NULL;
    for (; candidate->remedy < candidate->remedies->len; candidate->remedy++, candidate->wording = 0) {
        const Remedy *remedy = &g_array_index(candidate->remedies, Remedy, candidate->remedy);
        if (!candidate->wording) candidate->wordings = remedy_wordings(&search->workshop, remedy);
        for (; candidate->wordings[candidate->wording]; candidate->wording++) {
            const char *call = candidate->wordings[candidate->wording];
            const char *missing = builds_missing_name(&search->workshop, remedy, call);
            if (missing) candidate->missing = missing;
            candidate->attempt.fix = missing ? NULL : remedy_edits(&search->workshop, remedy, call);
            if (candidate->attempt.fix) return;
        }
    }
}

// Other words may compile, but only another spot changes what the code does.
static void move_on(const Search *search, Candidate *candidate, Fault fault) {
    candidate->worst = MAX(candidate->worst, fault);
    candidate->wording = fault == FAULT_COMPILE ? candidate->wording + 1 : 0;
    candidate->remedy += fault != FAULT_COMPILE;
    find_form(search, candidate);
}

static void free_candidate(void *data) {
    Candidate *candidate = data;
    g_ptr_array_unref(candidate->attempt.findings);
    g_array_unref(candidate->remedies);
    g_free(candidate);
}

// A field that several functions fill has a finding for each, and needs one release.
static Candidate *twin_of(const GPtrArray *candidates, const Finding *finding) {
    const Destructor *own = &finding->incident->destructor;
    for (guint i = 0; own->field && i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        const Destructor *other =
            &((const Finding *)candidate->attempt.findings->pdata[0])->incident->destructor;
        if (other->field == own->field && other->function == own->function) return candidate;
    }
    return NULL;
}

static void add_candidate(const Search *search, GPtrArray *candidates, Finding *finding) {
    if (finding->level == LEVEL_NOTE) return;
    g_autoptr(GArray) remedies = g_array_new(false, false, sizeof(Remedy));
    const char *obstacle = remedies_for(&search->workshop, finding, remedies);
    const FixRequest *request = search->request;
    if (remedies->len &&
        !request->may_edit(g_array_index(remedies, Remedy, 0).spots->path, request->context)) {
        obstacle = "the file to change is excluded, outside the project, or under other settings";
        g_array_set_size(remedies, 0);
    }
    if (!remedies->len) {
        note_obstacle(search->fixer, finding, obstacle);
        return;
    }
    Candidate *candidate = twin_of(candidates, finding);
    if (!candidate) {
        candidate = g_new(Candidate, 1);
        *candidate = (Candidate){.attempt.findings = g_ptr_array_new(),
                                 .remedies = g_steal_pointer(&remedies),
                                 .worst = FAULT_NO_ROOM};
        find_form(search, candidate);
        g_ptr_array_add(candidates, candidate);
    }
    g_ptr_array_add(candidate->attempt.findings, finding);
}

// ---- Trials

static GPtrArray *with_a_form(Candidate *const *candidates, size_t count) {
    GPtrArray *left = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        if (candidates[i]->attempt.fix) g_ptr_array_add(left, candidates[i]);
    return left;
}

static Fault try_group(Search *search, GPtrArray *group) {
    g_autoptr(GPtrArray) all = g_ptr_array_copy(search->accepted, NULL, NULL);
    g_ptr_array_extend(all, group, NULL, NULL);
    if (!search->trials) search->trials = trials_new(search->request, &search->fixer->files);
    search->trial_count++;
    progress_tell(search->request->progress, STAGE_TRYING_FIXES, search->accepted->len,
                  search->candidate_count);
    return trials_run(search->trials, all);
}

static bool move_blamed_on(const Search *search, const GPtrArray *group, Fault fault) {
    bool has_moved = false;
    for (guint i = 0; i < group->len; i++) {
        Candidate *candidate = group->pdata[i];
        if (!candidate->attempt.fault && group->len > 1) continue;
        move_on(search, candidate, candidate->attempt.fault ? candidate->attempt.fault : fault);
        has_moved = true;
    }
    return has_moved;
}

static void settle(Search *search, Candidate *const *candidates, size_t count) {
    while (search->trial_count < search->request->max_trials) {
        g_autoptr(GPtrArray) group = with_a_form(candidates, count);
        Fault fault = group->len ? try_group(search, group) : FAULT_NONE;
        if (!fault) {
            g_ptr_array_extend(search->accepted, group, NULL, NULL);
            return;
        }
        if (move_blamed_on(search, group, fault)) continue;
        Candidate *const *members = (Candidate *const *)group->pdata;
        settle(search, members, group->len / 2);
        settle(search, members + group->len / 2, group->len - group->len / 2);
        return;
    }
}

static void conclude(const Search *search, const Candidate *candidate) {
    static const char *const reasons[] = {
        [FAULT_NO_ROOM] = "there is no plain way to write the release there",
        [FAULT_COMPILE] = "the release would not compile there",
        [FAULT_REMAINS] = "one more release would not be enough",
        [FAULT_NEW_FINDING] = "the release would cause another finding, or hide code from the analysis",
    };
    bool is_accepted = g_ptr_array_find(search->accepted, candidate, NULL);
    if (is_accepted) patch_add(search->fixer->patch, candidate->attempt.fix);
    const char *reason =
        candidate->attempt.fix ? "there were too many fixes to check in one run" : reasons[candidate->worst];
    if (!candidate->attempt.fix && candidate->missing && candidate->worst <= FAULT_COMPILE)
        reason = arena_printf(search->workshop.arena,
                              "`%s` does not exist in every build that would compile the release",
                              candidate->missing);
    for (guint i = 0; i < candidate->attempt.findings->len; i++) {
        Finding *finding = candidate->attempt.findings->pdata[i];
        if (is_accepted)
            finding->fix = candidate->attempt.fix;
        else
            note_obstacle(search->fixer, finding, reason);
    }
}

Fixer *fixer_run(const FixRequest *request, GArray *findings) {
    Arena *arena = arena_new();
    Fixer *fixer = ARENA_NEW(arena, Fixer);
    *fixer = (Fixer){code_files_new(arena, request->unsaved), patch_new(&fixer->files),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(free_candidate);
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    Workshop workshop = {arena, analysis_program(request->analysis), &fixer->files,
                         catalog_new(request->project, &fixer->files), request->models};
    Search search = {request, fixer, workshop, .accepted = accepted};
    for (guint i = 0; i < findings->len; i++)
        add_candidate(&search, candidates, &g_array_index(findings, Finding, i));
    search.candidate_count = candidates->len;
    settle(&search, (Candidate *const *)candidates->pdata, candidates->len);
    // In the order of the trial that passed, which decides the order of releases at one spot.
    for (guint i = 0; i < accepted->len; i++) conclude(&search, accepted->pdata[i]);
    for (guint i = 0; i < candidates->len; i++)
        if (!g_ptr_array_find(accepted, candidates->pdata[i], NULL)) conclude(&search, candidates->pdata[i]);
    if (search.trials) trials_free(search.trials);
    catalog_free(workshop.catalog);
    return fixer;
}

void fixer_free(Fixer *fixer) {
    if (!fixer) return;
    g_hash_table_unref(fixer->obstacles);
    patch_free(fixer->patch);
    code_files_clear(&fixer->files);
    arena_free(fixer->files.arena);
}

Patch *fixer_patch(const Fixer *fixer) { return fixer->patch; }

const char *fixer_obstacle(const Fixer *fixer, const Finding *finding) {
    g_autofree char *identity = finding_identity(finding, "/");
    return finding->fix ? NULL : g_hash_table_lookup(fixer->obstacles, identity);
}
