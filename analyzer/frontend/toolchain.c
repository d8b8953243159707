// Finds the system's headers, and decides the order in which they and the bundled ones are searched:
//
//   headers/light      stand-ins for headers that hold only device code and take most of a parse
//   headers/removed    wrappers that add what newer versions have dropped
//   the toolkit        if there is one
//   headers/cuda       the CUDA libraries: all of them with no toolkit, else those that it lacks
//   headers/libraries  other libraries, where they are not installed
//
// headers/generators include a file of the project's, which would count as a system header if they did. They
// come after the project's own folders.
#include "frontend/toolchain.h"

#include "base/arena.h"
#include "frontend/tokens.h"

#include <clang-c/Index.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

const EmbeddedFile *bundled_headers(void);

enum { BUNDLED_CUDA_VERSION = 13000 };

struct Toolchain {
    Arena *arena;
    const char *cuda_headers, *cccl_headers, *resource_folder, *version_flag;
    GPtrArray *system_folders;
    GPtrArray *other_folders; // that the parser may search unasked
    EmbeddedFile *files;
};

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void add_matches(Arena *arena, const char *pattern, GPtrArray *paths) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) return;
    for (size_t i = found.gl_pathc; i-- > 0;)
        g_ptr_array_add(paths, (char *)arena_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
}

// Some packages split the runtime's headers from the `crt` folder that they include.
bool folder_has_cuda_headers(const char *folder) {
    return has_file(folder, "cuda_runtime_api.h") && has_file(folder, "driver_types.h") &&
           (has_file(folder, "crt/host_defines.h") || has_file(folder, "host_defines.h"));
}

static const char *headers_of_toolkit(Arena *arena, const char *toolkit) {
    static const char *const places[] = {"include", "targets/x86_64-linux/include",
                                         "targets/sbsa-linux/include", "."};
    for (size_t i = 0; toolkit && *toolkit && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_build_filename(toolkit, places[i], NULL);
        g_autofree char *real = realpath(folder, NULL);
        if (real && folder_has_cuda_headers(real)) return arena_strdup(arena, real);
    }
    return NULL;
}

static const char *toolkit_of_nvcc(Arena *arena) {
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    g_autofree char *real = nvcc ? realpath(nvcc, NULL) : NULL;
    g_autofree char *bin = real ? g_path_get_dirname(real) : NULL;
    return bin ? arena_printf(arena, "%s/..", bin) : NULL;
}

static const char *find_cuda_headers(Arena *arena) {
    g_autoptr(GPtrArray) toolkits = g_ptr_array_new();
    const char *usual[] = {g_getenv("CUDA_PATH"), g_getenv("CUDA_HOME"), toolkit_of_nvcc(arena),
                           "/usr/local/cuda",     "/opt/cuda",           "/usr"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) g_ptr_array_add(toolkits, (char *)usual[i]);
    add_matches(arena, "/usr/local/cuda-*", toolkits);
    const char *headers = NULL;
    for (guint i = 0; !headers && i < toolkits->len; i++)
        headers = headers_of_toolkit(arena, toolkits->pdata[i]);
    return headers;
}

// The wrappers in headers/removed need it before the header that defines it is read.
static long runtime_version(const char *headers) {
    g_autofree char *path = headers ? g_build_filename(headers, "cuda_runtime_api.h", NULL) : NULL;
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file) return BUNDLED_CUDA_VERSION;
    Lexer lexer = lexer_start(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    for (Word word = lexer_next(&lexer), last = {0}; word.kind != WORD_END;
         last = word, word = lexer_next(&lexer)) {
        if (word.kind != WORD_NUMBER || !word_is(last, "CUDART_VERSION")) continue;
        g_autofree char *number = word_text(word);
        return strtol(number, NULL, 10);
    }
    return 0;
}

char *toolchain_clang_version(void) {
    CXString version = clang_getClangVersion();
    char *text = g_strdup(clang_getCString(version));
    clang_disposeString(version);
    return text;
}

// Only some builds of libclang find their own `stddef.h`. Looking is cheaper than a trial parse.
static const char *find_resource_folder(Arena *arena) {
    g_autofree char *version = toolchain_clang_version();
    const char *number = strstr(version, "version ");
    long major = number ? strtol(number + strlen("version "), NULL, 10) : 0;
    Dl_info library = {0};
    dladdr(dlsym(RTLD_NEXT, "clang_createIndex"), &library);
    g_autofree char *beside = g_path_get_dirname(library.dli_fname ? library.dli_fname : "/usr/lib/");
    const char *folders[] = {beside, arena_printf(arena, "/usr/lib/llvm-%ld/lib", major), "/usr/lib",
                             "/usr/lib64"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        const char *folder = arena_printf(arena, "%s/clang/%ld", folders[i], major);
        if (has_file(folder, "include/stddef.h")) return folder;
    }
    return NULL;
}

static void list_system_folders(Toolchain *toolchain) {
    GPtrArray *folders = toolchain->system_folders = g_ptr_array_new();
    if (toolchain->cuda_headers) g_ptr_array_add(folders, (char *)toolchain->cuda_headers);
    if (toolchain->cccl_headers) g_ptr_array_add(folders, (char *)toolchain->cccl_headers);
    if (toolchain->resource_folder)
        g_ptr_array_add(folders,
                        (char *)arena_printf(toolchain->arena, "%s/include", toolchain->resource_folder));
    g_ptr_array_add(folders, "/usr/include");
    g_ptr_array_add(folders, "/usr/local/include");
    add_matches(toolchain->arena, "/usr/include/*-linux-*", folders);
}

static void list_other_folders(Toolchain *toolchain) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    GPtrArray *folders = toolchain->other_folders = g_ptr_array_new();
    add_matches(toolchain->arena, "/usr/include/c++/*", folders);
    add_matches(toolchain->arena, "/usr/include/*-linux-*/c++/*", folders);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        g_auto(GStrv) parts = g_strsplit(value ? value : "", ":", -1);
        for (char **part = parts; *part; part++) {
            g_autofree char *folder = g_canonicalize_filename(*part, NULL);
            g_ptr_array_add(folders, (char *)arena_strdup(toolchain->arena, folder));
        }
        // It matters which variable names a folder.
        if (*parts)
            g_ptr_array_add(folders, (char *)arena_printf(toolchain->arena, BUNDLED_FOLDER "/%zu", i));
    }
}

static EmbeddedFile *name_bundled_files(Arena *arena) {
    size_t count = 0;
    while (bundled_headers()[count].name) count++;
    EmbeddedFile *files = arena_copy(arena, bundled_headers(), (count + 1) * sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i].name = arena_printf(arena, BUNDLED_FOLDER "/%s", files[i].name);
    return files;
}

Toolchain *toolchain_new(const char *cuda_path, GError **error) {
    Arena *arena = arena_new();
    Toolchain *toolchain = ARENA_NEW(arena, Toolchain);
    toolchain->arena = arena;
    bool is_declined = g_strcmp0(cuda_path, "none") == 0;
    if (!is_declined)
        toolchain->cuda_headers = cuda_path ? headers_of_toolkit(arena, cuda_path) : find_cuda_headers(arena);
    if (cuda_path && !is_declined && !toolchain->cuda_headers) {
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
            "--cuda-path %s: no include/cuda_runtime_api.h there; name a CUDA toolkit's folder, or `none`",
            cuda_path);
        arena_free(arena);
        return NULL;
    }
    if (toolchain->cuda_headers)
        toolchain->cccl_headers = arena_printf(arena, "%s/cccl", toolchain->cuda_headers);
    toolchain->version_flag =
        arena_printf(arena, "GPULINT_CUDA_VERSION=%ld", runtime_version(toolchain->cuda_headers));
    toolchain->resource_folder = find_resource_folder(arena);
    toolchain->files = name_bundled_files(arena);
    list_system_folders(toolchain);
    list_other_folders(toolchain);
    return toolchain;
}

void toolchain_free(Toolchain *toolchain) {
    if (!toolchain) return;
    g_ptr_array_unref(toolchain->system_folders);
    g_ptr_array_unref(toolchain->other_folders);
    arena_free(toolchain->arena);
}

const char *toolchain_cuda_headers(const Toolchain *toolchain) { return toolchain->cuda_headers; }
const EmbeddedFile *toolchain_files(const Toolchain *toolchain) { return toolchain->files; }

HeaderPresence toolchain_find_header(const Toolchain *toolchain, const char *name) {
    for (guint i = 0; i < toolchain->system_folders->len; i++)
        if (has_file(toolchain->system_folders->pdata[i], name)) return HEADER_INSTALLED;
    for (const EmbeddedFile *file = bundled_headers(); file->name; file++) {
        const char *slash = strchr(file->name, '/');
        if (slash && strcmp(slash + 1, name) == 0)
            return has_listed_prefix(file->name, "libraries/ generators/") ? HEADER_SUBSTITUTE
                                                                           : HEADER_INSTALLED;
    }
    return HEADER_ABSENT;
}

char **toolchain_search_path(const Toolchain *toolchain, const char *const *flags) {
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter"};
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (; *flags; flags++) {
        for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
            if (g_str_has_prefix(*flags, options[i]))
                g_strv_builder_add(folders, *flags + strlen(options[i]));
        // A forced header is looked for in the working folder first.
        g_autofree char *here = has_listed_prefix(*flags, "-include -imacros") ? g_get_current_dir() : NULL;
        if (here) g_strv_builder_add(folders, here);
    }
    const GPtrArray *lists[] = {toolchain->system_folders, toolchain->other_folders};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint k = 0; k < lists[i]->len; k++) g_strv_builder_add(folders, lists[i]->pdata[k]);
    return g_strv_builder_end(folders);
}

bool header_is_generator(const char *name) { return has_listed_part(name, "THGenerate THCGenerate"); }

bool flag_names_processor(const char *flag) {
    if (!g_str_has_prefix(flag, "-m")) return false;
    const char *feature = flag + strlen(g_str_has_prefix(flag, "-mno-") ? "-mno-" : "-m");
    return has_listed_prefix(feature,
                             "arch= cpu= avx sse ssse amx- fma f16c bmi aes vaes pclmul vpclmul gfni "
                             "sha popcnt lzcnt movbe mmx adx rdrnd rdseed rtm cx16 crc xop altivec vsx");
}

static void add_pair(GPtrArray *arguments, const char *flag, const char *value) {
    if (!value) return;
    g_ptr_array_add(arguments, (char *)flag);
    g_ptr_array_add(arguments, (char *)value);
}

// Clang's own CUDA wrapper is ten times slower than the prelude, and fails where a project has a `cuda.h`.
static void add_language(GPtrArray *arguments, Language language) {
    add_pair(arguments, "-x", language == LANGUAGE_C ? "c" : language == LANGUAGE_CXX ? "c++" : "cuda");
    g_ptr_array_add(arguments, language == LANGUAGE_C ? "-std=gnu17" : "-std=gnu++17");
    if (language != LANGUAGE_C) add_pair(arguments, "-include", BUNDLED_FOLDER "/cxx_prelude.h");
    if (language != LANGUAGE_CUDA) return;
    add_pair(arguments, "--cuda-host-only", "--cuda-path=" BUNDLED_FOLDER);
    add_pair(arguments, "-nocudalib", "-nocudainc");
    add_pair(arguments, "-include", BUNDLED_FOLDER "/prelude.h");
}

void toolchain_add_arguments(const Toolchain *toolchain, Language language, const char *const *flags,
                             GPtrArray *arguments) {
    add_language(arguments, language);
    add_pair(arguments, "-ferror-limit=0", "-Wno-everything");
    // At its own limit Clang drops the rest of the file. The lowering's limit costs only what is nested.
    g_ptr_array_add(arguments, "-fbracket-depth=1000000");
    add_pair(arguments, "-resource-dir", toolchain->resource_folder);
    add_pair(arguments, "-isystem", BUNDLED_FOLDER "/light");
    add_pair(arguments, "-isystem", BUNDLED_FOLDER "/removed");
    add_pair(arguments, "-D", toolchain->version_flag);
    add_pair(arguments, "-D", "__GPULINT__");
    // Naming /usr/include would put it before the C++ library, whose headers go on to it with `include_next`.
    if (g_strcmp0(toolchain->cuda_headers, "/usr/include") != 0)
        add_pair(arguments, "-isystem", toolchain->cuda_headers);
    add_pair(arguments, "-isystem", toolchain->cccl_headers);
    add_pair(arguments, toolchain->cuda_headers ? "-idirafter" : "-isystem", BUNDLED_FOLDER "/cuda");
    for (; *flags; flags++) g_ptr_array_add(arguments, (char *)*flags);
    add_pair(arguments, "-idirafter", BUNDLED_FOLDER "/libraries");
    add_pair(arguments, "-I", BUNDLED_FOLDER "/generators");
}
