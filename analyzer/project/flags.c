// Picks flags from a command line by an allow-list. Anything else could fail the parse, as `-gencode` does,
// or write a file, as `-MF` does.
#include "project/flags.h"

#include "frontend/charset.h"
#include "frontend/tokens.h"
#include "frontend/toolchain.h"
#include "project/command.h"
#include "project/inputs.h"
#include "project/switches.h"

#include <string.h>

enum { MAX_OPTION_FILES = 64, MAX_FORWARDING_DEPTH = 8 };

typedef enum {
    TAKES_PATH,
    TAKES_HEADER,
    TAKES_MACRO,
    TAKES_STANDARD,
    TAKES_LANGUAGE,
    TAKES_FILE,
    TAKES_CHARSET,
    TAKES_STREAM
} FlagKind;

typedef struct {
    const char *name;
    const char *long_names; // of GCC and nvcc, separated by spaces
    FlagKind kind;
} KnownFlag;

static const KnownFlag known_flags[] = {
    {"-I", "--include-path --include-directory", TAKES_PATH},
    {"-isystem", "--system-include", TAKES_PATH},
    {"-iquote", "", TAKES_PATH},
    {"-idirafter", "--include-directory-after", TAKES_PATH},
    {"-include", "--pre-include --include", TAKES_HEADER},
    {"-imacros", "--imacros", TAKES_HEADER},
    {"-D", "--define-macro", TAKES_MACRO},
    {"-U", "--undefine-macro", TAKES_MACRO},
    {"-std", "--std", TAKES_STANDARD},
    {"-x", "--x --language", TAKES_LANGUAGE},
    {"@", "", TAKES_FILE},
    {"-optf", "--options-file", TAKES_FILE},
    {"-finput-charset", "", TAKES_CHARSET},
    {"-default-stream", "--default-stream", TAKES_STREAM},
};

typedef struct {
    Flags *flags;
    const char *folder;
    bool is_nvcc; // then a value is a list, separated by commas
    int files_read, forwarding_depth;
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
    g_autofree char *path = relocated_path(reader->flags->relocation, value, reader->folder);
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

static bool is_blank(const char *text) { return !text[strspn(text, " \t\r\n")]; }

static bool read_text(Reader *reader, const char *text, GError **error) {
    if (is_blank(text)) return true;
    g_auto(GStrv) words = command_split(text, error);
    return words && read_command(reader, (const char *const *)words, error);
}

static bool read_option_file(Reader *reader, const char *name, GError **error) {
    // CMake writes this one during the build, and it says only where C++ modules are.
    if (g_str_has_suffix(name, ".modmap")) return true;
    g_autofree char *path = relocated_path(reader->flags->relocation, name, reader->folder);
    const char *failure = "option files name each other without end";
    g_autoptr(GBytes) text = ++reader->files_read > MAX_OPTION_FILES ? NULL : source_text(path, &failure);
    if (text) return read_text(reader, g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "", error);
    g_set_error(error, PROJECT_ERROR, 0, "cannot read the option file %s: %s", path, failure);
    return false;
}

static bool read_charset(Reader *reader, const char *name, GError **error) {
    g_autofree char *trial = g_convert("", 0, "UTF-8", name, NULL, NULL, NULL);
    if (trial)
        keep(reader, CHARSET_FLAG, name);
    else
        g_set_error(error, PROJECT_ERROR, 0, CHARSET_FLAG "%s: no such encoding; `iconv -l` lists them",
                    name);
    return trial != NULL;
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
    case TAKES_CHARSET: return read_charset(reader, value, error);
    case TAKES_STREAM:
        if (strcmp(value, "per-thread") == 0) keep(reader, "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    }
    return true;
}

// Commas that are escaped, quoted or in parentheses separate nothing.
static GPtrArray *split_list(const char *list) {
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) value = g_string_new(NULL);
    int depth = 0;
    bool is_quoted = false;
    for (const char *c = list;; c++) {
        if (*c && (*c != ',' || depth > 0 || is_quoted)) {
            c += c[0] == '\\' && c[1] == ',';
            depth += (*c == '(') - (*c == ')');
            is_quoted ^= *c == '"';
            g_string_append_c(value, *c);
            continue;
        }
        if (value->len) g_ptr_array_add(values, g_strdup(value->str));
        if (!*c) return values;
        g_string_truncate(value, 0);
    }
}

static bool take_list(Reader *reader, const KnownFlag *flag, const char *list, GError **error) {
    if (!reader->is_nvcc) return !*list || take_value(reader, flag, list, error);
    g_autoptr(GPtrArray) values = split_list(list);
    for (guint i = 0; i < values->len; i++)
        if (!take_value(reader, flag, values->pdata[i], error)) return false;
    return true;
}

// What follows one of the names in an argument: nothing, or `=` and a value. NULL for another flag.
static const char *after_name(const char *argument, const char *names) {
    Word name = {.start = argument, .length = strcspn(argument, "=")};
    return word_is_listed(name, names) ? argument + name.length : NULL;
}

// `rest` is what follows the name of the flag at `*at`. Leaves `*at` on the argument that has the value.
static const char *value_of(const char *const **at, const char *rest, GError **error) {
    if (*rest) return rest + (*rest == '=');
    if ((*at)[1]) return *++*at;
    g_set_error(error, PROJECT_ERROR, 0, "the compiler flag %s needs a value", **at);
    return NULL;
}

static void read_switch(Reader *reader, const char *argument) {
    if (switch_is_passed_on(argument)) keep(reader, argument, "");
    const char *replacement = switch_replacement(argument);
    g_auto(GStrv) flags = g_strsplit(replacement ? replacement : "", " ", -1);
    for (char **flag = flags; *flag && **flag; flag++) keep(reader, *flag, "");
}

// Reads the flag at `*at`, and leaves `*at` on the last argument that belongs to it.
static bool read_flag(Reader *reader, const char *const **at, GError **error) {
    const char *argument = **at;
    // These pass on a value that looks like a flag, or start like one that is allowed.
    if (is_listed(argument,
                  "-Xlinker -Xptxas -Xassembler -Xnvlink -Xcudafe -Xarch_device -mllvm -include-pch -o")) {
        *at += (*at)[1] != NULL;
        return true;
    }
    if (has_listed_prefix(argument, "-stdlib -stdpar -xHost -xCORE -xAVX -xSSE")) return true;
    for (const KnownFlag *flag = known_flags; flag < known_flags + G_N_ELEMENTS(known_flags); flag++) {
        const char *rest = g_str_has_prefix(argument, flag->name) ? argument + strlen(flag->name)
                                                                  : after_name(argument, flag->long_names);
        if (!rest) continue;
        const char *value = value_of(at, rest, error);
        return value && take_list(reader, flag, value, error);
    }
    read_switch(reader, argument);
    return true;
}

// ---- Flags that one tool forwards to the next

#define HOST_FORWARDERS "-Xcompiler --compiler-options"
#define WORD_FORWARDERS "-Xclang -Xpreprocessor -Xarch_host"

static bool is_forwarder(const char *argument) {
    return g_str_has_prefix(argument, "-Wp,") || after_name(argument, HOST_FORWARDERS " " WORD_FORWARDERS);
}

// nvcc puts the items of its list into a command for a shell.
static bool add_host_words(GPtrArray *words, const char *list, GError **error) {
    g_autoptr(GPtrArray) items = split_list(list);
    for (guint i = 0; i < items->len; i++) {
        if (is_blank(items->pdata[i])) continue;
        g_auto(GStrv) parts = command_split(items->pdata[i], error);
        if (!parts) return false;
        for (char **part = parts; *part; part++) g_ptr_array_add(words, g_strdup(*part));
    }
    return true;
}

static bool add_forwarded_words(GPtrArray *words, const char *const **at, GError **error) {
    const char *argument = **at;
    if (g_str_has_prefix(argument, "-Wp,")) {
        g_ptr_array_extend_and_steal(words, split_list(argument + strlen("-Wp,")));
        return true;
    }
    const char *value = value_of(at, argument + strcspn(argument, "="), error);
    if (!value) return false;
    if (after_name(argument, HOST_FORWARDERS)) return add_host_words(words, value, error);
    g_ptr_array_add(words, g_strdup(value));
    return true;
}

// A run of them makes one command, since a flag and its value may be forwarded apart.
static bool read_forwarded(Reader *reader, const char *const **at, GError **error) {
    if (reader->forwarding_depth == MAX_FORWARDING_DEPTH) {
        g_set_error(error, PROJECT_ERROR, 0, "-Xcompiler or its like is nested more than %d deep",
                    MAX_FORWARDING_DEPTH);
        return false;
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (;; ++*at) {
        if (!add_forwarded_words(words, at, error)) return false;
        if (!(*at)[1] || !is_forwarder((*at)[1])) break;
    }
    g_ptr_array_add(words, NULL);
    Reader inner = {reader->flags, reader->folder, false, reader->files_read, reader->forwarding_depth + 1};
    bool is_read = read_command(&inner, (const char *const *)words->pdata, error);
    reader->files_read = inner.files_read;
    return is_read;
}

// ---- Commands

static bool read_command(Reader *reader, const char *const *command, GError **error) {
    for (; *command; command++)
        if (!(is_forwarder(*command) ? read_forwarded : read_flag)(reader, &command, error)) return false;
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
