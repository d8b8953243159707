// Finds the file of each module, has its addresses resolved, and keeps the frames that are the program's own.
#include "confirm/traces/symbols.h"

#include "confirm/traces/debug_info.h"
#include "confirm/traces/elf_file.h"
#include "confirm/traces/staleness.h"

#include <string.h>

static bool has_any_prefix(const char *text, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(text, *prefixes)) return true;
    return false;
}

static bool file_name_has_prefix(const char *path, const char *const *prefixes) {
    const char *slash = strrchr(path, '/');
    return has_any_prefix(slash ? slash + 1 : path, prefixes);
}

// Libraries that acquire buffers for their own use, and are too large to read for nothing.
static bool is_vendor_library(const Module *module) {
    static const char *const names[] = {"libcublas",   "libcudnn",    "libcurand", "libcufft",
                                        "libcusparse", "libcusolver", "libnccl",   NULL};
    return module && file_name_has_prefix(module->path, names);
}

static bool is_plumbing(const Module *module) {
    static const char *const names[] = {"libc.so",     "libc-2",   "ld-linux",  "libpthread", "libstdc++",
                                        "libgomp",     "libcuda.", "libcudart", "libcupti",   "libOpenCL",
                                        "libgpulint-", "libasan",  NULL};
    return !module || file_name_has_prefix(module->path, names);
}

static bool is_own_frame(const Frame *frame) {
    static const char *const folders[] = {"/usr/include/", "/usr/lib/gcc/", NULL};
    static const char *const headers[] = {"cuda_runtime.h", "gpulint_marks.h", NULL};
    // Without lines, these are the start-up code and the static runtime's insides.
    static const char *const functions[] = {"_start",           "__libc_", "cuda", "__cuda",
                                            "libcudart_static", "__wrap_", NULL};
    if (!frame->path) return frame->function && !has_any_prefix(frame->function, functions);
    return !has_any_prefix(frame->path, folders) && !file_name_has_prefix(frame->path, headers);
}

// ---- Modules

typedef struct {
    Execution *run;
    GHashTable *modules;                      // each to a table from offset to a GArray of Frame
    GHashTable *with_lines, *hiding_releases; // sets of modules
} Resolver;

// Another build's lines would be wrong, and so would the verdicts.
static char *find_module_file(Execution *run, const Module *module, const char *trace_folder,
                              ElfFacts *facts) {
    g_autofree char *name = g_path_get_basename(module->path);
    g_autofree char *beside_traces = g_build_filename(trace_folder, name, NULL);
    const char *places[] = {module->path, beside_traces};
    bool found_another = false;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        *facts = elf_file_inspect(places[i]);
        if (facts->is_elf && strcmp(facts->build_id, module->build_id) == 0)
            return g_canonicalize_filename(places[i], NULL);
        found_another |= facts->is_elf;
    }
    execution_add_problem(
        run, false,
        "%s %s, so its calls have no source lines; copy the file that ran into the folder of traces",
        module->path, found_another ? "was rebuilt since the run" : "is not on this machine");
    return NULL;
}

// Returns whether its file could be read.
static bool resolve_module(Resolver *resolver, const Module *module, const char *trace_folder) {
    GHashTable *frames_by_offset = g_hash_table_lookup(resolver->modules, module);
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ElfFacts facts;
    g_autofree char *file = find_module_file(resolver->run, module, trace_folder, &facts);
    if (!file || !debug_info_resolve(resolver->run, file, frames_by_offset, sources)) return false;
    staleness_check(resolver->run, file, sources);
    if (g_hash_table_size(sources)) g_hash_table_add(resolver->with_lines, (void *)module);
    if (facts.holds_cuda_runtime && facts.has_destructors)
        g_hash_table_add(resolver->hiding_releases, (void *)module);
    return true;
}

// ---- Stacks

static bool is_worth_asking(const Module *module) {
    return !is_plumbing(module) && !is_vendor_library(module);
}

static void collect_addresses(Resolver *resolver, const Stack *stack, GPtrArray *modules) {
    for (size_t i = 0; i < stack->address_count; i++) {
        CodeAddress address = stack->addresses[i];
        if (!is_worth_asking(address.module)) continue;
        GHashTable *offsets = g_hash_table_lookup(resolver->modules, address.module);
        if (!offsets) {
            offsets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
            g_hash_table_insert(resolver->modules, (void *)address.module, offsets);
            g_ptr_array_add(modules, (void *)address.module);
        }
        if (!g_hash_table_contains(offsets, GSIZE_TO_POINTER(address.offset)))
            g_hash_table_insert(offsets, GSIZE_TO_POINTER(address.offset),
                                g_array_new(FALSE, FALSE, sizeof(Frame)));
    }
}

// No list names every vendor's library, but the project's own are those that were built with -g.
static bool is_foreign_library(const Resolver *resolver, const Module *module) {
    if (!is_worth_asking(module)) return is_vendor_library(module);
    bool is_shared = g_str_has_suffix(module->path, ".so") || strstr(module->path, ".so.");
    return is_shared && !g_hash_table_contains(resolver->with_lines, module);
}

static void fill_stack(Resolver *resolver, Stack *stack) {
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Frame));
    for (size_t i = 0; i < stack->address_count; i++) {
        CodeAddress address = stack->addresses[i];
        stack->is_inside_library |= own->len == 0 && is_foreign_library(resolver, address.module);
        stack->may_hide_release |=
            own->len == 0 && g_hash_table_contains(resolver->hiding_releases, address.module);
        GHashTable *offsets = g_hash_table_lookup(resolver->modules, address.module);
        const GArray *frames =
            offsets ? g_hash_table_lookup(offsets, GSIZE_TO_POINTER(address.offset)) : NULL;
        for (size_t j = 0; frames && j < frames->len; j++) {
            const Frame *frame = &g_array_index(frames, Frame, j);
            if (is_own_frame(frame)) g_array_append_val(own, *frame);
        }
    }
    stack->frame_count = own->len;
    if (own->len) stack->frames = arena_copy(resolver->run->arena, own->data, own->len * sizeof(Frame));
}

static bool has_lines(const Stack *stack) {
    for (size_t i = 0; i < stack->frame_count; i++)
        if (stack->frames[i].path) return true;
    return false;
}

// Names the module that made the call, for each stack with no line at all. `silent` has those already named.
static void name_modules_without_lines(Execution *run, GHashTable *silent) {
    for (size_t i = 0; i < run->stacks->len; i++) {
        const Stack *stack = run->stacks->pdata[i];
        size_t caller = 0;
        while (caller < stack->address_count && !is_worth_asking(stack->addresses[caller].module)) caller++;
        if (has_lines(stack) || caller == stack->address_count) continue;
        const Module *module = stack->addresses[caller].module;
        if (g_hash_table_add(silent, (void *)module))
            execution_add_problem(
                run, false,
                "%s has no debug information, so findings are matched by function alone; build it with -g "
                "(nvcc's -lineinfo is not enough)",
                module->path);
    }
}

void symbols_resolve(Execution *run, const char *trace_folder) {
    g_autoptr(GHashTable) by_module =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) already_named = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_autoptr(GHashTable) with_lines = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hiding_releases = g_hash_table_new(NULL, NULL);
    Resolver resolver = {run, by_module, with_lines, hiding_releases};
    for (size_t i = 0; i < run->stacks->len; i++)
        collect_addresses(&resolver, run->stacks->pdata[i], modules);
    for (size_t i = 0; i < modules->len; i++)
        if (!resolve_module(&resolver, modules->pdata[i], trace_folder))
            g_hash_table_add(already_named, modules->pdata[i]);
    for (size_t i = 0; i < run->stacks->len; i++) fill_stack(&resolver, run->stacks->pdata[i]);
    name_modules_without_lines(run, already_named);
}
