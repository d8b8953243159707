// Reads the command line. Every value is taken as a file name, since GLib would otherwise convert it from the
// locale's encoding.
#include "cli/options.h"

#include <string.h>

enum { DEFAULT_SECONDS = 60, DEFAULT_MEBIBYTES = 2048, DEFAULT_CACHE_MEBIBYTES = 512 };
enum { MAX_WORKERS = 1024, MAX_LIMIT = 1000000 };

const char *options_help(void) {
    return "gpulint finds device buffers that are never freed, moved without being reassigned, or escape "
           "their scope.\n"
           "\n"
           "Usage:\n"
           "  gpulint [OPTION...] FILE|DIR... [-- COMPILER FLAGS]\n"
           "  gpulint [OPTION...] -p DIR [-- COMPILER FLAGS]\n"
           "  gpulint confirm --help    run the program, and see which findings happen\n"
           "  gpulint explain [RULE]    list the rules, or explain one or a group\n"
           "  gpulint server [OPTION...]  a language server, for an editor to start\n"
           "\n"
           "Input:\n"
           "  -p DIR                    the folder of compile_commands.json (default: the root, then "
           "build/)\n"
           "  --extra-arg=FLAG          one more compiler flag, as in clang-tidy; also "
           "--extra-arg-before=FLAG\n"
           "  --cuda-path DIR|none      the CUDA toolkit; `none` uses the bundled declarations\n"
           "  --model NAME|FILE         one more API model; repeatable\n"
           "  --context DIR             read this folder too, but report only on the named files; "
           "repeatable\n"
           "  --exclude PATTERN         leave these files out, as a line of .gitignore would; repeatable\n"
           "  --config FILE             the settings for all files (default: the .gpulint.yaml nearest to "
           "each)\n"
           "  --isolated                ignore .gpulint.yaml\n"
           "\n"
           "Findings:\n"
           "  --select RULES            report only these rules or groups: leak, move, escape, release, "
           "stream, "
           "advice\n"
           "  --ignore RULES            leave these rules or groups out\n"
           "  --notes                   show notes too\n"
           "  --format FORMAT           text (default), concise, sarif, json, github or gitlab\n"
           "  -o, --output FILE         write the findings to a file\n"
           "  --statistics              print counts by rule in place of the findings\n"
           "  -q, --quiet               print only the findings, and what else fails the run\n"
           "  --show-suppressed         put suppressed and known findings in SARIF and JSON too\n"
           "  --exit-zero               exit with 0 despite findings\n"
           "  --strict                  exit with 2 if any code was left unanalysed, or a limit cost a "
           "buffer\n"
           "\n"
           "Fixes:\n"
           "  --fix                     apply the safe fixes, and report what is left\n"
           "  --diff                    print them as a patch\n"
           "  --no-fixes                leave them out of SARIF and JSON, which saves checking them\n"
           "\n"
           "Old findings:\n"
           "  --write-baseline FILE     record today's findings; the entries of other files stay\n"
           "  --update-baseline         the same, in the baselines that the settings name\n"
           "  --baseline FILE           report only those that are new since\n"
           "  --no-baseline             ignore the baselines that the settings name\n"
           "  --prune-baseline          drop the stale entries, and add none; with --fix, fix old findings "
           "first\n"
           "  --fail-on-stale           exit with 1 if the finding of an entry is gone\n"
           "\n"
           "Resources:\n"
           "  -j, --jobs N              files or functions to work on at once (default: the cores)\n"
           "  --time-limit SECONDS      for parsing one file (default: 60)\n"
           "  --memory-limit MIB        for parsing one file (default: 2048)\n"
           "  --no-cache                keep nothing between runs\n"
           "  --cache-dir DIR           where to keep parsed files (default: gpulint in XDG_CACHE_HOME)\n"
           "  --cache-limit MIB         the most that is kept there (default: 512)\n"
           "  --timings                 say what was parsed and analysed, and how long each took\n"
           "\n"
           "Other:\n"
           "  --dump-ir                 print each function as it was parsed, in place of findings\n"
           "  --dump-summaries [NAME]   print what each function does to buffers, or one's contract in "
           "words\n"
           "  -h, --help, --version\n"
           "\n"
           "Exit status: 0 with no warning or error, 1 with any, 2 for bad usage or a file that was not "
           "analysed.\n";
}

// The numbers as typed.
typedef struct {
    char *workers, *seconds, *mebibytes, *cache_mebibytes;
} LimitTexts;

#define SWITCH(name, letter, place) {name, letter, 0, G_OPTION_ARG_NONE, place, NULL, NULL}
#define VALUE(name, letter, place) {name, letter, 0, G_OPTION_ARG_FILENAME, place, NULL, NULL}
#define VALUES(name, place) {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, place, NULL, NULL}

static GOptionContext *context_for(Options *options, LimitTexts *limits, const GOptionEntry *more) {
    const GOptionEntry entries[] = {
        VALUE("compile-commands", 'p', &options->database),
        VALUE("cuda-path", 0, &options->cuda_path),
        VALUES("model", &options->models),
        VALUES("context", &options->context),
        VALUES("exclude", &options->exclude),
        VALUES("select", &options->select),
        VALUES("ignore", &options->ignore),
        VALUE("config", 0, &options->config),
        SWITCH("isolated", 0, &options->isolated),
        VALUE("baseline", 0, &options->baseline),
        SWITCH("no-baseline", 0, &options->no_baseline),
        SWITCH("notes", 0, &options->notes),
        VALUE("format", 0, &options->format),
        VALUE("output", 'o', &options->output),
        SWITCH("quiet", 'q', &options->quiet),
        SWITCH("exit-zero", 0, &options->exit_zero),
        SWITCH("strict", 0, &options->strict),
        VALUE("jobs", 'j', &limits->workers),
        VALUE("time-limit", 0, &limits->seconds),
        VALUE("memory-limit", 0, &limits->mebibytes),
        SWITCH("no-cache", 0, &options->no_cache),
        VALUE("cache-dir", 0, &options->cache_folder),
        VALUE("cache-limit", 0, &limits->cache_mebibytes),
        SWITCH("timings", 0, &options->timings),
        SWITCH("dump-ir", 0, &options->dump_ir),
        SWITCH("dump-summaries", 0, &options->dump_summaries),
        SWITCH("help", 'h', &options->help),
        SWITCH("version", 0, &options->version),
        G_OPTION_ENTRY_NULL,
    };
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_ignore_unknown_options(context, true);
    g_option_context_add_main_entries(context, entries, NULL);
    if (more) g_option_context_add_main_entries(context, more, NULL);
    return context;
}

static bool read_number(const char *option, const char *text, unsigned most, unsigned *number,
                        GError **error) {
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL)) {
        g_set_error(error, CLI_ERROR, 0, "%s takes a whole number from 1 to %u, not `%s`", option, most,
                    text);
        return false;
    }
    *number = (unsigned)value;
    return true;
}

static bool read_limits(Options *options, const LimitTexts *texts, GError **error) {
    WorkerLimits *limits = &options->limits;
    options->cache_mebibytes = DEFAULT_CACHE_MEBIBYTES;
    *limits = (WorkerLimits){g_get_num_processors(), DEFAULT_SECONDS, DEFAULT_MEBIBYTES};
    return read_number("-j", texts->workers, MAX_WORKERS, &limits->workers, error) &&
           read_number("--time-limit", texts->seconds, MAX_LIMIT, &limits->seconds, error) &&
           read_number("--memory-limit", texts->mebibytes, MAX_LIMIT, &limits->mebibytes, error) &&
           read_number("--cache-limit", texts->cache_mebibytes, MAX_LIMIT, &options->cache_mebibytes, error);
}

static bool looks_like_compiler_flag(const char *word) {
    return word[0] == '-' && word[1] &&
           (strchr("DUIxWOfm", word[1]) || g_str_has_prefix(word, "-std=") ||
            g_str_has_prefix(word, "-isystem") || g_str_has_prefix(word, "-include"));
}

static bool refuse_option(const char *word, GError **error) {
    if (looks_like_compiler_flag(word))
        g_set_error(error, CLI_ERROR, 0, "unknown option %s; compiler flags go last, after `--`", word);
    else if (!word[1])
        g_set_error(error, CLI_ERROR, 0, "standard input cannot be analysed; name a file");
    else
        g_set_error(error, CLI_ERROR, 0, "unknown option %s; `gpulint --help` lists the options", word);
    return false;
}

// A hook is given a file such as `-old.c` as it is.
static bool is_file_with_dash(const char *word) {
    return word[0] == '-' && word[1] && strchr(word, '.') && g_file_test(word, G_FILE_TEST_IS_REGULAR);
}

// GLib reads `-abc` as three options, so it would miss `-j4` and find `-o` in `-Dfoo`.
static bool add_word(GPtrArray *words, const char *word, GError **error) {
    if (is_file_with_dash(word)) {
        g_ptr_array_add(words, g_strconcat("./", word, NULL));
        return true;
    }
    bool is_cluster = word[0] == '-' && word[1] && word[1] != '-' && word[2];
    if (is_cluster && word[1] != 'j' && !g_ascii_isdigit(word[1])) return refuse_option(word, error);
    g_ptr_array_add(words,
                    is_cluster && word[1] == 'j' ? g_strconcat("--jobs=", word + 2, NULL) : g_strdup(word));
    return true;
}

// clang-tidy's ways to pass a compiler flag, which CMake uses. Returns whether the word is one of them.
static bool take_extra_flag(const char *word, GPtrArray *before, GPtrArray *after) {
    bool is_before = g_str_has_prefix(word, "--extra-arg-before=");
    if (!is_before && !g_str_has_prefix(word, "--extra-arg=")) return false;
    g_ptr_array_add(is_before ? before : after, g_strdup(strchr(word, '=') + 1));
    return true;
}

// Takes both arrays. A command may start with its compiler, which stays first.
static char **compiler_flags(GPtrArray *before, char *const *command, GPtrArray *after) {
    if (*command && **command != '-') g_ptr_array_insert(before, 0, g_strdup(*command++));
    for (; *command; command++) g_ptr_array_add(before, g_strdup(*command));
    g_ptr_array_extend_and_steal(before, after);
    g_ptr_array_add(before, NULL);
    return (char **)g_ptr_array_free(before, false);
}

// `--dump-summaries` has a function's name after `=`, or as the next word if no file has that name.
static bool take_contract_name(Options *options, char *const **arguments) {
    static const char OPTION[] = "--dump-summaries";
    const char *word = (*arguments)[0], *next = (*arguments)[1];
    if (!g_str_has_prefix(word, OPTION)) return false;
    if (word[strlen(OPTION)] == '=')
        options->contract_of = word + sizeof OPTION;
    else if (!word[strlen(OPTION)] && next && !strpbrk(next, "-./") && !g_file_test(next, G_FILE_TEST_EXISTS))
        options->contract_of = *++*arguments;
    else
        return false;
    options->dump_summaries = true;
    return true;
}

// Takes what follows `--` as the flags, and returns the rest after a program's name.
static char **own_words(Options *options, char *const *arguments, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("gpulint"));
    g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(g_free);
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (!take_contract_name(options, &arguments) && !take_extra_flag(*arguments, before, after) &&
            !add_word(words, *arguments, error))
            return NULL;
    options->flags =
        compiler_flags(g_steal_pointer(&before), arguments + (*arguments != NULL), g_steal_pointer(&after));
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&words), false);
}

// Flags that the parser has no use for are dropped, so a `--simulate` among them would start a real run.
static bool check_flags(char *const *flags, const GOptionEntry *entries, GError **error) {
    for (; *flags; flags++) {
        g_autofree char *name = g_strndup(*flags, strcspn(*flags, "="));
        for (const GOptionEntry *entry = entries; entry && entry->long_name; entry++) {
            if (!g_str_has_prefix(name, "--") || !g_str_equal(name + 2, entry->long_name)) continue;
            g_set_error(error, CLI_ERROR, 0, "%s is not a compiler flag; put it before `--`", name);
            return false;
        }
    }
    return true;
}

bool options_parse(Options *options, char *const *arguments, const GOptionEntry *more, GError **error) {
    *options = (Options){0};
    g_auto(GStrv) words = own_words(options, arguments, error);
    LimitTexts texts = {0};
    g_autoptr(GOptionContext) context = context_for(options, &texts, more);
    // GLib drops the words that it takes from the list, so it gets a list that does not own them.
    int count = words ? (int)g_strv_length(words) : 0;
    g_autofree char **rest = g_memdup2(words, ((size_t)count + 1) * sizeof *words);
    bool is_valid = words && g_option_context_parse(context, &count, &rest, error) &&
                    read_limits(options, &texts, error) && check_flags(options->flags, more, error);
    for (int i = 1; is_valid && i < count; i++)
        if (rest[i][0] == '-') is_valid = refuse_option(rest[i], error);
    if (is_valid) options->inputs = g_strdupv(rest + 1);
    g_free(texts.workers);
    g_free(texts.seconds);
    g_free(texts.mebibytes);
    g_free(texts.cache_mebibytes);
    return is_valid;
}

void options_clear(Options *options) {
    char **lists[] = {options->inputs, options->flags,   options->models, options->select,
                      options->ignore, options->context, options->exclude};
    char *values[] = {options->format, options->output,   options->database,     options->cuda_path,
                      options->config, options->baseline, options->cache_folder, options->write_baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_strfreev(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) g_free(values[i]);
    *options = (Options){0};
}
