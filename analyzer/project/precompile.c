// System headers are nearly all of a parse. Sources with the same language and flags share one precompiled
// header, built with exactly those flags, of the headers that several of them include.
//
// Most of what is left of a C++ parse is instantiating the library's functions, whose code is never lowered.
// So the header leaves their bodies out, except for the sources that need them (frontend/instances.h).
#include "project/precompile.h"

#include "frontend/tokens.h"

// Building one costs about as much as parsing its headers twice.
enum { MIN_USERS = 3 };

// These are large, mean the same wherever they are included, and define few macros with everyday names.
static const char shareable[] =
    "stdio.h stdlib.h string.h stdint.h stddef.h math.h time.h ctype.h inttypes.h unistd.h pthread.h "
    "signal.h "
    "fcntl.h sys/types.h sys/stat.h sys/time.h immintrin.h x86intrin.h "
    "algorithm array atomic chrono cmath complex condition_variable cstddef cstdint cstdio cstdlib cstring "
    "ctime "
    "deque filesystem fstream functional future iomanip iostream iterator limits list map memory mutex "
    "numeric "
    "queue random regex set sstream stdexcept string string_view thread tuple type_traits unordered_map "
    "unordered_set utility vector "
    "any barrier bit bitset charconv concepts exception format forward_list latch locale numbers optional "
    "ranges semaphore shared_mutex source_location span stack stop_token system_error valarray variant "
    "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp6.h cuda_fp4.h "
    "cublas_v2.h cublasLt.h cudnn.h curand.h "
    "cufft.h cusparse.h cusparse_v2.h cusolverDn.h nccl.h";

bool header_is_shareable(const char *name) { return is_listed(name, shareable); }

// Thrust and CUB take seconds to read and more to instantiate, so even one user is worth a header that leaves
// their bodies out.
static bool is_heavy(const char *header) { return has_listed_prefix(header, "thrust/ cub/"); }

static bool has_heavy_header(const Source *source) {
    for (const char *const *header = source->system_headers; *header; header++)
        if (is_heavy(*header)) return source->language == LANGUAGE_CUDA;
    return false;
}

static bool can_share(const Source *source) {
    for (const char *const *flag = source->flags; *flag; flag++)
        if (has_listed_prefix(*flag, "-include -imacros")) return false;
    // The two cuBLAS interfaces give the same names different parameters.
    return !source->alters_system_headers &&
           (has_heavy_header(source) || !g_strv_contains(source->system_headers, "cublas.h"));
}

static void add_shareable(GString *text, GHashTable *counts, Language language) {
    g_auto(GStrv) headers = g_strsplit(shareable, " ", -1);
    for (char **header = headers; *header; header++)
        if (GPOINTER_TO_SIZE(g_hash_table_lookup(counts, *header)) >= 2 &&
            (language != LANGUAGE_C || g_str_has_suffix(*header, ".h")))
            g_string_append_printf(text, "#include <%s>\n", *header);
}

// A change in the text costs every user its place in the cache, so the order is the list's and not the
// sources'.
static const char *common_includes(Arena *arena, const GPtrArray *users, Libraries libraries,
                                   bool only_heavy) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < users->len; i++) {
        const Source *source = users->pdata[i];
        for (const char *const *header = source->system_headers; *header; header++) {
            size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, *header)) + 1;
            g_hash_table_insert(counts, (char *)*header, GSIZE_TO_POINTER(count));
            if (only_heavy && count == 1 && is_heavy(*header))
                g_string_append_printf(text, "#include <%s>\n", *header);
        }
    }
    if (!only_heavy) add_shareable(text, counts, ((const Source *)users->pdata[0])->language);
    libraries_append_includes(libraries, text);
    return arena_strdup(arena, text->str);
}

static bool are_alike(const Source *a, const Source *b, bool by_libraries) {
    return a->flags == b->flags && a->language == b->language && has_heavy_header(a) == has_heavy_header(b) &&
           a->needs.bodies == b->needs.bodies && a->needs.dialect == b->needs.dialect &&
           (!by_libraries || a->libraries == b->libraries);
}

// Takes the sources that are like the first out of `waiting`.
static GPtrArray *take_group(GPtrArray *waiting, bool by_libraries) {
    GPtrArray *group = g_ptr_array_new();
    const Source *first = waiting->pdata[0];
    guint kept = 0;
    for (guint i = 0; i < waiting->len; i++) {
        if (are_alike(waiting->pdata[i], first, by_libraries))
            g_ptr_array_add(group, waiting->pdata[i]);
        else
            waiting->pdata[kept++] = waiting->pdata[i];
    }
    g_ptr_array_set_size(waiting, (int)kept);
    return group;
}

// Returns false if the sources are too few.
static bool plan_group(Arena *arena, const GPtrArray *users, Libraries libraries, GArray *plans) {
    const Source *first = users->pdata[0];
    bool is_heavy_group = has_heavy_header(first);
    bool is_on_trial = first->language != LANGUAGE_C && !is_heavy_group && !first->needs.bodies;
    if (users->len < MIN_USERS && !is_heavy_group) return false;
    SharedHeader plan = {.language = first->language,
                         .flags = first->flags,
                         .dialect = first->needs.dialect,
                         .includes = common_includes(arena, users, libraries, is_heavy_group),
                         .skips_bodies = is_heavy_group || is_on_trial,
                         .is_on_trial = is_on_trial,
                         .users = arena_copy(arena, users->pdata, users->len * sizeof(Source *)),
                         .user_count = users->len};
    // CUDA always has its prelude.
    if (*plan.includes || plan.language == LANGUAGE_CUDA) g_array_append_val(plans, plan);
    return true;
}

GArray *plan_shared_headers(Arena *arena, const GPtrArray *sources) {
    GArray *plans = g_array_new(false, false, sizeof(SharedHeader));
    g_autoptr(GPtrArray) with_libraries = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        if (can_share(source))
            g_ptr_array_add(source->libraries && !has_heavy_header(source) ? with_libraries : others,
                            (void *)source);
    }
    while (with_libraries->len) {
        g_autoptr(GPtrArray) users = take_group(with_libraries, true);
        if (!plan_group(arena, users, ((const Source *)users->pdata[0])->libraries, plans))
            g_ptr_array_extend(others, users, NULL, NULL);
    }
    while (others->len) {
        g_autoptr(GPtrArray) users = take_group(others, false);
        plan_group(arena, users, 0, plans);
    }
    return plans;
}
