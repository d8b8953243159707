// Picks flags from a command line by an allow-list. Anything else could fail the parse, as `-gencode` does,
// refuse the precompiled header, as `-O2` does, or write a file, as `-MF` does.
#include "project/flags.h"

#include "frontend/tokens.h"
#include "frontend/toolchain.h"
#include "project/inputs.h"

#include <string.h>

enum { MAX_OPTION_FILES = 64, MAX_HOST_DEPTH = 8 };

typedef enum {
    TAKES_PATH,
    TAKES_HEADER,
    TAKES_MACRO,
    TAKES_STANDARD,
    TAKES_LANGUAGE,
    TAKES_FILE,
    TAKES_HOST_FLAGS,
    TAKES_STREAM
} FlagKind;

typedef struct {
    const char *name;
    const char *nvcc_name;
    FlagKind kind;
} KnownFlag;

static const KnownFlag known_flags[] = {
    {"-I", "--include-path", TAKES_PATH},
    {"-isystem", "--system-include", TAKES_PATH},
    {"-iquote", NULL, TAKES_PATH},
    {"-idirafter", NULL, TAKES_PATH},
    {"-include", "--pre-include", TAKES_HEADER},
    {"-imacros", NULL, TAKES_HEADER},
    {"-D", "--define-macro", TAKES_MACRO},
    {"-U", "--undefine-macro", TAKES_MACRO},
    {"-std", "--std", TAKES_STANDARD},
    {"-x", "--x", TAKES_LANGUAGE},
    {"@", NULL, TAKES_FILE},
    {"-optf", "--options-file", TAKES_FILE},
    {"-Xcompiler", "--compiler-options", TAKES_HOST_FLAGS},
    {"-default-stream", "--default-stream", TAKES_STREAM},
};

typedef struct {
    Flags *flags;
    const char *folder;
    bool is_nvcc; // then a value is a list, separated by commas
    int files_read, host_depth;
} Reader;

static bool read_command(Reader *reader, const char *const *command, GError **error);

Flags flags_new(Arena *arena) { return (Flags){.arena = arena, .arguments = g_ptr_array_new()}; }
void flags_clear(Flags *flags) { g_ptr_array_unref(flags->arguments); }

static void keep(Reader *reader, const char *name, const char *value) {
    g_ptr_array_add(reader->flags->arguments,
                    (char *)arena_printf(reader->flags->arena, "%s%s", name, value));
}

// The toolkit's folder is a system folder however it is named, so that the light headers come before it.
static void keep_path(Reader *reader, const KnownFlag *flag, const char *value) {
    g_autofree char *path = g_canonicalize_filename(value, reader->folder);
    if (flag->kind == TAKES_HEADER)
        keep(reader, flag->name, g_file_test(path, G_FILE_TEST_EXISTS) ? path : value);
    else
        keep(reader, folder_has_cuda_headers(path) ? "-isystem" : flag->name, path);
}

// A standard that this Clang may not know is left at the default.
static void keep_standard(Flags *flags, const char *value) {
    const char *year = value + strcspn(value, "0123456789");
    const char *flag = arena_printf(flags->arena, "-std=%s", value);
    if (has_listed_prefix(value, "c++ gnu++")) {
        // The bundled headers need C++11, which takes older code too.
        if (is_listed(year, "11 0x 14 1y 17 1z 20 2a 23 2b 26 2c")) flags->cxx_standard = flag;
    } else if (has_listed_prefix(value, "c gnu") && is_listed(year, "89 90 99 11 17 18 2x 23")) {
        flags->c_standard = flag;
    }
}

static bool read_text(Reader *reader, const char *text, GError **error) {
    g_auto(GStrv) words = NULL;
    if (!text[strspn(text, " \t\r\n")]) return true;
    g_autofree char *line = g_strdelimit(g_strdup(text), "\r", ' ');
    return g_shell_parse_argv(line, NULL, &words, error) &&
           read_command(reader, (const char *const *)words, error);
}

static bool read_option_file(Reader *reader, const char *name, GError **error) {
    g_autofree char *path = g_canonicalize_filename(name, reader->folder);
    const char *failure = "option files name each other without end";
    g_autoptr(GBytes) text = ++reader->files_read > MAX_OPTION_FILES ? NULL : source_text(path, &failure);
    if (text) return read_text(reader, g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "", error);
    g_set_error(error, PROJECT_ERROR, 0, "cannot read the option file %s: %s", path, failure);
    return false;
}

static bool read_host_flags(Reader *reader, const char *text, GError **error) {
    if (reader->host_depth == MAX_HOST_DEPTH) {
        g_set_error(error, PROJECT_ERROR, 0, "-Xcompiler is nested more than %d deep", MAX_HOST_DEPTH);
        return false;
    }
    reader->host_depth++;
    bool is_read = read_text(reader, text, error);
    reader->host_depth--;
    return is_read;
}

static bool read_language(Flags *flags, const char *value, GError **error) {
    flags->language = language_of_name(value);
    if (flags->language || strcmp(value, "none") == 0) return true;
    g_set_error(error, PROJECT_ERROR, 0, "-x %s: the language must be c, c++, cuda or hip", value);
    return false;
}

static bool take_value(Reader *reader, const KnownFlag *flag, const char *value, GError **error) {
    switch (flag->kind) {
    case TAKES_PATH:
    case TAKES_HEADER: keep_path(reader, flag, value); break;
    case TAKES_MACRO: keep(reader, flag->name, value); break;
    case TAKES_STANDARD: keep_standard(reader->flags, value); break;
    case TAKES_LANGUAGE: return read_language(reader->flags, value, error);
    case TAKES_FILE: return read_option_file(reader, value, error);
    case TAKES_HOST_FLAGS: return read_host_flags(reader, value, error);
    case TAKES_STREAM:
        if (strcmp(value, "per-thread") == 0) keep(reader, "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    }
    return true;
}

// Commas that are escaped, quoted or in parentheses separate nothing.
static bool take_list(Reader *reader, const KnownFlag *flag, const char *list, GError **error) {
    g_autoptr(GString) value = g_string_new(NULL);
    int depth = 0;
    bool is_quoted = false;
    for (const char *c = list;; c++) {
        if (*c && (*c != ',' || depth > 0 || is_quoted || !reader->is_nvcc)) {
            c += reader->is_nvcc && c[0] == '\\' && c[1] == ',';
            depth += (*c == '(') - (*c == ')');
            is_quoted ^= *c == '"';
            g_string_append_c(value, *c);
            continue;
        }
        if (value->len && !take_value(reader, flag, value->str, error)) return false;
        if (!*c) return true;
        g_string_truncate(value, 0);
    }
}

// What follows the flag's name in an argument, or NULL if it is another flag.
static const char *attached_value(const KnownFlag *flag, const char *argument) {
    if (flag->nvcc_name && g_str_has_prefix(argument, flag->nvcc_name)) {
        const char *rest = argument + strlen(flag->nvcc_name);
        return !*rest || *rest == '=' ? rest : NULL;
    }
    return g_str_has_prefix(argument, flag->name) ? argument + strlen(flag->name) : NULL;
}

// Reads the flag at `*at`, and leaves `*at` on the last argument that belongs to it.
static bool read_flag(Reader *reader, const char *const **at, GError **error) {
    const char *argument = **at;
    if (is_listed(argument, "-fms-extensions -funsigned-char -fsigned-char")) keep(reader, argument, "");
    // These pass on a value that looks like a flag, or start like one that is allowed.
    if (is_listed(argument,
                  "-Xclang -Xlinker -Xptxas -Xassembler -Xnvlink -Xcudafe -mllvm -include-pch -o")) {
        *at += (*at)[1] != NULL;
        return true;
    }
    if (has_listed_prefix(argument, "-stdlib -stdpar -xHost -xCORE -xAVX -xSSE")) return true;
    for (const KnownFlag *flag = known_flags; flag < known_flags + G_N_ELEMENTS(known_flags); flag++) {
        const char *value = attached_value(flag, argument);
        if (!value) continue;
        if (*value) return take_list(reader, flag, value + (*value == '='), error);
        if ((*at)[1]) return take_list(reader, flag, *++*at, error);
        g_set_error(error, PROJECT_ERROR, 0, "the compiler flag %s needs a value", argument);
        return false;
    }
    return true;
}

static bool read_command(Reader *reader, const char *const *command, GError **error) {
    for (; *command; command++)
        if (!read_flag(reader, &command, error)) return false;
    return true;
}

static bool has_nvcc_flag(const char *const *command) {
    for (; *command; command++)
        if (has_listed_prefix(*command, "-gencode --generate-code -forward-unknown -Xcompiler --options-file "
                                        "--compiler-options -arch=sm --expt- --use_fast_math"))
            return true;
    return false;
}

bool flags_add(Flags *flags, const char *const *command, const char *folder, GError **error) {
    Reader reader = {.flags = flags, .folder = folder, .is_nvcc = has_nvcc_flag(command)};
    // A launcher such as ccache may come before the compiler.
    for (int i = 0; i < 2 && command[i] && command[i][0] != '-' && !language_of_path(command[i]); i++) {
        g_autofree char *compiler = g_path_get_basename(command[i]);
        reader.is_nvcc |= g_str_has_prefix(compiler, "nvcc");
        if (strstr(compiler, "++")) flags->least_language = LANGUAGE_CXX;
    }
    return read_command(&reader, command, error);
}
