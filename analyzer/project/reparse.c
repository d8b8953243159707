// No precompiled header is used here, since it could declare what the edited file itself does not include.
#include "project/reparse.h"

#include "frontend/parse.h"
#include "ir/serial.h"
#include "project/batch.h"

typedef struct {
    const Project *project;
    const EmbeddedFile *edited;
    const Location *watched;
    GPtrArray *sources;
    GHashTable *units;
} Reparse;

static void append_files(GArray *list, const EmbeddedFile *files) {
    for (; files && files->name; files++) g_array_append_vals(list, files, 1);
}

static void parse_edited(size_t job, GByteArray *result, void *context) {
    const Reparse *reparse = context;
    ParseRequest request = request_for_source(reparse->project->arena, reparse->sources->pdata[job]);
    g_autoptr(GArray) files = g_array_new(true, true, sizeof(EmbeddedFile));
    append_files(files, request.files);
    append_files(files, reparse->edited);
    request.files = (const EmbeddedFile *)files->data;
    request.precompiled = NULL;
    request.watched = reparse->watched;
    IrUnit *unit = parse_file(reparse->project->toolchain, &request);
    ir_serialize(result, unit);
    ir_unit_free(unit);
}

static void take_unit(size_t job, const GByteArray *result, const JobFailure *failure, void *context) {
    const Reparse *reparse = context;
    const Source *source = reparse->sources->pdata[job];
    IrUnit *unit = result ? ir_deserialize(result->data, result->len) : NULL;
    g_hash_table_insert(reparse->units, (char *)source->path,
                        unit ? unit : failed_unit(source->path, failure ? failure->cause : NULL));
}

static bool reads_any(const IrUnit *unit, const EmbeddedFile *edited) {
    for (; edited->name; edited++)
        for (IrId file = 0; file < unit->file_count; file++)
            if (g_str_equal(unit->files[file], edited->name)) return true;
    return false;
}

static void free_unit(void *unit) { ir_unit_free(unit); }

GHashTable *project_reparse(const Project *project, const EmbeddedFile *edited, const Location *watched,
                            WorkerLimits limits) {
    g_autoptr(GHashTable) reached = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < project->units->len; i++) {
        const IrUnit *unit = project->units->pdata[i];
        if (reads_any(unit, edited)) g_hash_table_add(reached, (char *)unit->files[0]);
    }
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (guint i = 0; i < project->sources->len; i++) {
        Source *source = &g_array_index(project->sources, Source, i);
        if (!source->failure && g_hash_table_contains(reached, source->path))
            g_ptr_array_add(sources, source);
    }
    Reparse reparse = {project, edited, watched, sources,
                       g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_unit)};
    workers_run(&(Jobs){sources->len, parse_edited, take_unit, NULL, &reparse, NULL}, limits, -1);
    return reparse.units;
}
