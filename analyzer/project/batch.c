// Takes what it can from the cache. Then two rounds of workers: the first builds the precompiled headers, and
// the second parses the remaining sources. Those that turn out to need more of their header
// (frontend/parse.h) answer with their needs, and go through all that again.
#include "project/batch.h"

#include "ir/serial.h"
#include "project/openings.h"
#include "project/precompile.h"
#include "project/shared_headers.h"

#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

typedef struct {
    Project *project;
    const ProjectRequest *request;
    ParseCache *parses;   // NULL if there is no cache
    GPtrArray *waiting;   // of Source: those that can be parsed and were not in the cache
    Preamble *preamble;   // each worker's own
    GPtrArray *unscanned; // of SourceFile: those whose mentions will be needed
} Batch;

// While signals are held, one that arrives makes `descriptor` readable, and takes effect on their release.
typedef struct {
    sigset_t before;
    int descriptor;
} HeldSignals;

static HeldSignals hold_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    HeldSignals held;
    sigset_t set;
    sigemptyset(&set);
    sigprocmask(SIG_BLOCK, NULL, &held.before);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
            !sigismember(&held.before, endings[i]))
            sigaddset(&set, endings[i]);
    }
    held.descriptor = signalfd(-1, &set, SFD_CLOEXEC);
    if (held.descriptor >= 0) sigprocmask(SIG_BLOCK, &set, NULL);
    return held;
}

static void release_signals(const HeldSignals *held) {
    if (held->descriptor >= 0) close(held->descriptor);
    sigprocmask(SIG_SETMASK, &held->before, NULL);
}

ParseRequest request_for_source(Arena *arena, const Source *source) {
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (const char *const *flag = source->flags; *flag; flag++) g_ptr_array_add(flags, (char *)*flag);
    for (const char *const *flag = source->folder_flags; *flag; flag++) g_ptr_array_add(flags, (char *)*flag);
    return (ParseRequest){.path = source->path,
                          .language = source->language,
                          .flags = list_in_arena(arena, flags),
                          .files = source->generated,
                          .precompiled = source->precompiled,
                          .is_peripheral = source->is_peripheral};
}

static bool is_cacheable(const Batch *batch, const Source *source) {
    return batch->parses && !source->basis.is_unknown;
}

static ParseRequest request_with_needs(const Batch *batch, const Source *source) {
    ParseRequest request = request_for_source(batch->project->arena, source);
    request.is_lean = source->is_lean;
    request.needs = source->needs;
    return request;
}

// Needs go as three numbers, which no unit is short enough to be taken for.
typedef uint32_t SentNeeds[3];

static void send_needs(GByteArray *result, Needs needs) {
    SentNeeds sent = {needs.bodies, needs.dialect, needs.default_weight};
    g_byte_array_append(result, (const guint8 *)sent, sizeof sent);
}

// Needs only grow, so the batches come to an end.
static void take_result(Source *source, const uint8_t *bytes, size_t length) {
    SentNeeds sent;
    if (length != sizeof sent) {
        source->unit = ir_deserialize(bytes, length);
        return;
    }
    memcpy(sent, bytes, sizeof sent);
    source->is_put_off = (sent[0] && !source->needs.bodies) || (sent[1] && !source->needs.dialect);
    if (source->is_put_off) source->needs = (Needs){sent[0], (Dialect)sent[1], sent[2]};
}

static void recall_unit(const Batch *batch, Source *source) {
    ParseRequest request = request_with_needs(batch, source);
    Digest key = parse_cache_key(batch->parses, &request, source->basis.digest), state;
    g_autoptr(GBytes) bytes = parse_cache_get(batch->parses, key, &request, &state);
    if (bytes) take_result(source, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    batch->project->work.cached_files += source->unit != NULL;
}

static void drop_finished(GPtrArray *waiting) {
    guint kept = 0;
    for (guint i = 0; i < waiting->len; i++)
        if (source_is_waiting(waiting->pdata[i])) waiting->pdata[kept++] = waiting->pdata[i];
    g_ptr_array_set_size(waiting, (int)kept);
}

static void recall_units(const Batch *batch) {
    for (guint i = 0; i < batch->waiting->len; i++)
        if (is_cacheable(batch, batch->waiting->pdata[i])) recall_unit(batch, batch->waiting->pdata[i]);
    drop_finished(batch->waiting);
}

static void parse_source(size_t job, GByteArray *result, void *context) {
    const Batch *batch = context;
    const Source *source = batch->waiting->pdata[job];
    g_auto(Readings) readings = readings_new();
    ParseRequest request = request_with_needs(batch, source);
    request.readings = is_cacheable(batch, source) ? &readings : NULL;
    request.opening = source->opening;
    request.preamble = batch->preamble;
    IrUnit *unit = parse_file(batch->project->toolchain, &request);
    if (unit)
        ir_serialize(result, unit);
    else
        send_needs(result, request.needs);
    ir_unit_free(unit);
    request.needs = source->needs;
    if (request.readings)
        parse_cache_put(batch->parses, parse_cache_key(batch->parses, &request, source->basis.digest),
                        &request, result, &(Digest){0});
}

// Only a parse with no opening can show that a source passes a limit. Clang may crash on a precompiled
// header. Drops what the source shared, and returns whether to parse it again.
static bool retry_with_less(Source *source, const JobFailure *failure) {
    if (g_steal_pointer(&source->opening)) return failure != NULL;
    return failure && failure->is_crash && g_steal_pointer(&source->precompiled);
}

static void take_unit(size_t job, const GByteArray *result, const JobFailure *failure, void *context) {
    const Batch *batch = context;
    Source *source = batch->waiting->pdata[job];
    if (result) take_result(source, result->data, result->len);
    if (retry_with_less(source, failure) || source->is_put_off) return;
    batch->project->work.parsed_files++;
    if (!source->unit)
        source->unit = failed_unit(source->path,
                                   failure ? failure->cause
                                           : "the parser's result is not valid, which is a bug in gpulint");
}

static void show_progress(size_t finished, void *context) {
    const Batch *batch = context;
    progress_tell(batch->request->progress, STAGE_PARSING, finished, batch->waiting->len);
}

// Those with one opening are together. The heaviest go first, so that no core is left alone with one at the
// end.
static int compare_turns(const void *left, const void *right) {
    const Source *a = *(Source *const *)left, *b = *(Source *const *)right;
    if (a->opening != b->opening) return (uintptr_t)a->opening < (uintptr_t)b->opening ? -1 : 1;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

static bool read_mentions(void *context) {
    GPtrArray *unscanned = ((const Batch *)context)->unscanned;
    if (unscanned->len) source_file_mentions(g_ptr_array_steal_index(unscanned, unscanned->len - 1));
    return unscanned->len > 0;
}

static void run_workers(Batch *batch, int stop) {
    openings_share(batch->project->arena, batch->waiting, batch->request->limits.workers);
    g_ptr_array_sort(batch->waiting, compare_turns);
    Jobs jobs = {batch->waiting->len, parse_source, take_unit, show_progress, batch, read_mentions};
    while (jobs.count && workers_run(&jobs, batch->request->limits, stop)) {
        drop_finished(batch->waiting);
        jobs.count = batch->waiting->len;
    }
}

static void parse_waiting(Batch *batch, SharedHeaders *headers) {
    HeldSignals held = hold_signals();
    if (shared_headers_provide(headers, held.descriptor)) {
        // Building a header shows what its users' entries are kept under.
        if (headers->built_count) recall_units(batch);
        run_workers(batch, held.descriptor);
    }
    shared_headers_remove(headers);
    release_signals(&held);
}

static void run_batch(Project *project, const ProjectRequest *request, GPtrArray *waiting,
                      GPtrArray *unscanned) {
    ParseCache *parses =
        request->cache ? parse_cache_new(request->cache, project->toolchain, request->limits) : NULL;
    Batch batch = {project, request, parses, waiting, preamble_new(), unscanned};
    g_autoptr(GArray) plans = plan_shared_headers(project->arena, waiting);
    SharedHeaders headers = {
        project->arena, project->toolchain,           request->limits, request->cache, parses,
        .plans = plans, .progress = request->progress};
    shared_headers_recall(&headers);
    recall_units(&batch);
    if (waiting->len) parse_waiting(&batch, &headers);
    project->work.built_headers += headers.built_count;
    preamble_free(batch.preamble);
    parse_cache_free(parses);
}

// Returns whether there are any.
static bool take_put_off(const GArray *sources, GPtrArray *put_off) {
    g_ptr_array_set_size(put_off, 0);
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        if (!source->is_put_off) continue;
        source->is_put_off = source->is_lean = false;
        source->precompiled = NULL;
        source->basis = (Basis){0};
        g_ptr_array_add(put_off, source);
    }
    return put_off->len > 0;
}

static void add_if_included(G_GNUC_UNUSED void *path, void *file, void *list) {
    if (((const SourceFile *)file)->is_included) g_ptr_array_add(list, file);
}

static GPtrArray *files_to_parse(const SourceFiles *files, const GPtrArray *sources) {
    GPtrArray *list = g_ptr_array_new();
    g_hash_table_foreach(files->by_path, add_if_included, list);
    for (guint i = 0; i < sources->len; i++)
        g_ptr_array_add(list, g_hash_table_lookup(files->by_path, ((const Source *)sources->pdata[i])->path));
    return list;
}

void parse_sources(Project *project, const ProjectRequest *request, const SourceFiles *files) {
    g_autoptr(GPtrArray) parsable = g_ptr_array_new();
    for (guint i = 0; i < project->sources->len; i++) {
        Source *source = &g_array_index(project->sources, Source, i);
        if (!source->failure && !source->passed_over) g_ptr_array_add(parsable, source);
    }
    g_autoptr(GPtrArray) unscanned = files_to_parse(files, parsable);
    do run_batch(project, request, parsable, unscanned);
    while (take_put_off(project->sources, parsable));
    for (guint i = 0; i < project->sources->len; i++) {
        Source *source = &g_array_index(project->sources, Source, i);
        if (source->passed_over) continue;
        if (!source->unit)
            source->unit = failed_unit(source->path, source->failure ? source->failure : "interrupted");
        g_ptr_array_add(project->units, source->unit);
    }
}
