// System headers are nearly all of a parse. Sources with the same language and flags share one precompiled
// header, built with exactly those flags, of the headers that several of them include.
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
    "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h cublas_v2.h cublasLt.h cudnn.h "
    "curand.h "
    "cufft.h cusparse.h cusparse_v2.h cusolverDn.h nccl.h";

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
static const char *common_includes(Arena *arena, const GPtrArray *users, Language language, bool only_heavy) {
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
    if (!only_heavy) add_shareable(text, counts, language);
    return arena_strdup(arena, text->str);
}

// Takes the sources that are like the first out of `waiting`.
static void plan_group(Arena *arena, GPtrArray *waiting, GArray *plans) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    const Source *first = waiting->pdata[0];
    bool is_heavy_group = has_heavy_header(first);
    guint kept = 0;
    for (guint i = 0; i < waiting->len; i++) {
        Source *source = waiting->pdata[i];
        if (source->flags == first->flags && source->language == first->language &&
            has_heavy_header(source) == is_heavy_group)
            g_ptr_array_add(users, source);
        else
            waiting->pdata[kept++] = source;
    }
    g_ptr_array_set_size(waiting, (int)kept);
    if (users->len < MIN_USERS && !is_heavy_group) return;
    SharedHeader plan = {first->language,
                         first->flags,
                         common_includes(arena, users, first->language, is_heavy_group),
                         is_heavy_group,
                         arena_copy(arena, users->pdata, users->len * sizeof(Source *)),
                         users->len,
                         false};
    // CUDA always has its prelude.
    if (*plan.includes || plan.language == LANGUAGE_CUDA) g_array_append_val(plans, plan);
}

GArray *plan_shared_headers(Arena *arena, const GPtrArray *sources) {
    GArray *plans = g_array_new(false, false, sizeof(SharedHeader));
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++)
        if (can_share(sources->pdata[i])) g_ptr_array_add(waiting, sources->pdata[i]);
    while (waiting->len) plan_group(arena, waiting, plans);
    return plans;
}
