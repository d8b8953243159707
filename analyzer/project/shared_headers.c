// The cache has two entries for a header: a small one that says what it depends on and whether it could be
// built, and the header itself. Sources are parsed with a copy, which no other run can replace or drop
// meanwhile.
#include "project/shared_headers.h"

#include "project/folders.h"
#include "project/precompile.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// What a worker answers.
typedef struct {
    Basis basis;
    bool is_usable;
} Outcome;

typedef struct {
    SharedHeaders *headers;
    GPtrArray *plans; // those to build
} Building;

static ParseRequest request_for(const SharedHeaders *headers, const SharedHeader *plan) {
    size_t index = (size_t)(plan - &g_array_index(headers->plans, SharedHeader, 0));
    return (ParseRequest){
        .language = plan->language,
        .flags = plan->flags,
        .needs.dialect = plan->dialect,
        .precompiled =
            headers->folder ? arena_printf(headers->arena, "%s/%zu.pch", headers->folder, index) : NULL};
}

static Digest key_for(const SharedHeaders *headers, const SharedHeader *plan, const ParseRequest *request) {
    Digest text = {plan->skips_bodies, plan->is_on_trial};
    digest_add_text(&text, plan->includes);
    return parse_cache_key(headers->parses, request, text);
}

static void tell_users(const SharedHeader *plan, Basis basis, const char *precompiled) {
    for (size_t i = 0; i < plan->user_count; i++) {
        plan->users[i]->basis = basis;
        plan->users[i]->precompiled = precompiled;
        plan->users[i]->is_lean = precompiled && plan->is_on_trial;
    }
}

void shared_headers_recall(SharedHeaders *headers) {
    for (guint i = 0; i < headers->plans->len; i++) {
        SharedHeader *plan = &g_array_index(headers->plans, SharedHeader, i);
        ParseRequest request = request_for(headers, plan);
        Digest state;
        g_autoptr(GBytes) verdict =
            headers->parses
                ? parse_cache_get(headers->parses, key_for(headers, plan, &request), &request, &state)
                : NULL;
        plan->is_hopeless = verdict && !g_bytes_get_size(verdict);
        tell_users(plan, (Basis){verdict && !plan->is_hopeless ? state : (Digest){0}, !verdict}, NULL);
    }
}

// Returns false if the header cannot be told from another.
static bool keep(const SharedHeaders *headers, const SharedHeader *plan, const ParseRequest *request,
                 bool is_usable, Digest *state) {
    g_autoptr(GByteArray) verdict = g_byte_array_append(g_byte_array_new(), (guint8[]){1}, is_usable);
    if (!parse_cache_put(headers->parses, key_for(headers, plan, request), request, verdict, state))
        return false;
    g_autoptr(GMappedFile) file = is_usable ? g_mapped_file_new(request->precompiled, false, NULL) : NULL;
    if (file)
        cache_put(headers->cache, *state, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return true;
}

static void build(size_t job, GByteArray *result, void *context) {
    const Building *building = context;
    const SharedHeaders *headers = building->headers;
    const SharedHeader *plan = building->plans->pdata[job];
    g_auto(Readings) readings = readings_new();
    ParseRequest request = request_for(headers, plan);
    request.readings = headers->parses ? &readings : NULL;
    Outcome outcome;
    memset(&outcome, 0, sizeof outcome);
    outcome.is_usable = parse_precompile(headers->toolchain, &request, plan->includes, plan->skips_bodies);
    if (headers->parses)
        outcome.basis.is_unknown = !keep(headers, plan, &request, outcome.is_usable, &outcome.basis.digest);
    g_byte_array_append(result, (const guint8 *)&outcome, sizeof outcome);
}

// Without it the sources only take longer.
static void show_progress(size_t finished, void *context) {
    const Building *building = context;
    progress_tell(building->headers->progress, STAGE_PRECOMPILING, finished, building->plans->len);
}

static void take_built(size_t job, const GByteArray *result, const JobFailure *failure, void *context) {
    const Building *building = context;
    const SharedHeader *plan = building->plans->pdata[job];
    Outcome outcome = {0};
    if (!failure && result->len == sizeof outcome) memcpy(&outcome, result->data, sizeof outcome);
    building->headers->built_count += outcome.is_usable;
    if (outcome.is_usable) tell_users(plan, outcome.basis, request_for(building->headers, plan).precompiled);
}

static bool restore(const SharedHeaders *headers, const SharedHeader *plan, Basis basis) {
    g_autoptr(GBytes) bytes = basis.is_unknown ? NULL : cache_get(headers->cache, basis.digest);
    const char *path = request_for(headers, plan).precompiled;
    struct rlimit largest;
    if (!bytes || getrlimit(RLIMIT_FSIZE, &largest) != 0 || g_bytes_get_size(bytes) > largest.rlim_cur ||
        !g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        return false;
    tell_users(plan, basis, path);
    return true;
}

static bool is_needed(const SharedHeader *plan) {
    for (size_t i = 0; i < plan->user_count; i++)
        if (source_is_waiting(plan->users[i])) return !plan->is_hopeless;
    return false;
}

bool shared_headers_provide(SharedHeaders *headers, int stop) {
    g_autoptr(GPtrArray) unbuilt = g_ptr_array_new();
    for (guint i = 0; i < headers->plans->len; i++) {
        SharedHeader *plan = &g_array_index(headers->plans, SharedHeader, i);
        if (!is_needed(plan)) continue;
        Basis recalled = plan->users[0]->basis;
        tell_users(plan, (Basis){0}, NULL);
        if (!headers->folder) headers->folder = g_dir_make_tmp("gpulint-XXXXXX", NULL);
        if (headers->folder && !restore(headers, plan, recalled)) g_ptr_array_add(unbuilt, plan);
    }
    Jobs jobs = {unbuilt->len, build, take_built, show_progress, &(Building){headers, unbuilt}, NULL};
    return workers_run(&jobs, headers->limits, stop);
}

void shared_headers_remove(SharedHeaders *headers) {
    g_autofree char *folder = g_steal_pointer(&headers->folder);
    g_autoptr(GPtrArray) names = folder ? folder_names(folder) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        unlink(path);
    }
    if (folder) rmdir(folder);
}
