// Runs addr2line on many addresses at once, with no shell, and reads its answers. Inlined frames are needed:
// in a .cu file even `cudaMalloc(&p, n)` is first a template in the toolkit's header.
#include "confirm/traces/binutils.h"

#include "report/words.h"

#include <stdlib.h>
#include <string.h>

enum { ADDRESSES_PER_RUN = 4000 };

typedef struct {
    Execution *run;
    const char *file;
    GHashTable *frames_by_offset;
    GHashTable *real_paths; // of the source files named so far
} Lookup;

// Returns the lines that a command prints, or NULL if it fails.
static char **output_of(const char *const *command, GError **error) {
    g_autofree char *output = NULL;
    int status = 0;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL;
    bool has_run =
        g_spawn_sync(NULL, (char **)command, NULL, flags, NULL, NULL, &output, NULL, &status, error);
    return has_run && g_spawn_check_wait_status(status, error) ? g_strsplit(output, "\n", -1) : NULL;
}

static const char *real_path(Lookup *lookup, const char *path) {
    const char *known = g_hash_table_lookup(lookup->real_paths, path);
    if (known) return known;
    g_autofree char *resolved = resolved_folder(path);
    known = arena_strdup(lookup->run->arena, resolved);
    g_hash_table_insert(lookup->real_paths, g_strdup(path), (void *)known);
    return known;
}

// `place` is "PATH:LINE", perhaps with a remark after it, and with question marks for what is unknown.
static Frame parse_place(Lookup *lookup, char *place) {
    char *colon = strrchr(place, ':');
    uint32_t line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!line) return (Frame){0};
    *colon = '\0';
    return (Frame){.path = real_path(lookup, place), .line = line};
}

// Each address is echoed on a line, and followed by a function and a place for each frame.
static void parse_answers(Lookup *lookup, char **lines) {
    GArray *frames = NULL;
    for (char **line = lines; line[0] && line[1]; line++) {
        if (g_str_has_prefix(*line, "0x")) {
            frames = g_hash_table_lookup(lookup->frames_by_offset,
                                         GSIZE_TO_POINTER(g_ascii_strtoull(*line, NULL, 16)));
            continue;
        }
        const char *function = *line++;
        Frame frame = parse_place(lookup, *line);
        if (*function && strcmp(function, "??") != 0) // without a C++ function's parameters
            frame.function =
                arena_printf(lookup->run->arena, "%.*s", (int)strcspn(function + 1, "(") + 1, function);
        if (frames) g_array_append_val(frames, frame);
    }
}

static bool ask_addr2line(Lookup *lookup, void **offsets, size_t count) {
    const char *chosen = g_getenv("GPULINT_ADDR2LINE"), *tool = chosen && *chosen ? chosen : "addr2line";
    g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
    const char *start[] = {tool, "-a", "-C", "-f", "-i", "-e", lookup->file};
    for (size_t i = 0; i < G_N_ELEMENTS(start); i++) g_ptr_array_add(command, g_strdup(start[i]));
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(command, g_strdup_printf("0x%zx", GPOINTER_TO_SIZE(offsets[i])));
    g_ptr_array_add(command, NULL);

    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = output_of((const char *const *)command->pdata, &error);
    if (lines)
        parse_answers(lookup, lines);
    else
        execution_add_problem(lookup->run, false,
                              "no source lines for %s, since %s failed (%s); install binutils, or name "
                              "another in GPULINT_ADDR2LINE",
                              lookup->file, tool, error->message);
    return lines != NULL;
}

// ---- A fault of addr2line 2.40: where a DWARF 5 unit begins with a header's functions, it gives their lines
// in the unit's main file. nm takes a function's file from its declaration, and has it right.

static Frame *only_frame(const Lookup *lookup, void *offset) {
    const GArray *frames = g_hash_table_lookup(lookup->frames_by_offset, offset);
    Frame *frame = frames->len == 1 ? &g_array_index(frames, Frame, 0) : NULL;
    return frame && frame->path ? frame : NULL;
}

// `symbol` is "START SIZE TYPE NAME<tab>PATH:LINE".
static void correct_function(Lookup *lookup, char *symbol, void **offsets, size_t count) {
    char *place = strchr(symbol, '\t'), *rest = NULL;
    uint64_t start = g_ascii_strtoull(symbol, &rest, 16), size = g_ascii_strtoull(rest, NULL, 16);
    const char *path = NULL;
    for (size_t i = 0; place && i < count; i++) {
        Frame *frame = GPOINTER_TO_SIZE(offsets[i]) - start < size ? only_frame(lookup, offsets[i]) : NULL;
        if (frame && !path) path = parse_place(lookup, place + 1).path;
        if (frame && path) frame->path = path;
    }
}

static void correct_files(Lookup *lookup, void **offsets, size_t count) {
    bool has_lines = false;
    for (size_t i = 0; i < count; i++) has_lines |= only_frame(lookup, offsets[i]) != NULL;
    // Without a target, nm first loads every linker plugin, which can take 200 MB.
    const char *command[] = {
        "nm", "--target=elf64-little", "--line-numbers", "--print-size", "--defined-only", lookup->file,
        NULL};
    g_auto(GStrv) symbols = has_lines ? output_of(command, NULL) : NULL;
    for (char **symbol = symbols; symbol && *symbol; symbol++)
        correct_function(lookup, *symbol, offsets, count);
}

bool binutils_resolve(Execution *run, const char *file, GHashTable *frames_by_offset) {
    g_autoptr(GHashTable) real_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Lookup lookup = {run, file, frames_by_offset, real_paths};
    unsigned count = 0;
    g_autofree void **offsets = g_hash_table_get_keys_as_array(frames_by_offset, &count);
    for (size_t done = 0; done < count; done += ADDRESSES_PER_RUN)
        if (!ask_addr2line(&lookup, offsets + done, MIN(count - done, ADDRESSES_PER_RUN))) return false;
    correct_files(&lookup, offsets, count);
    return true;
}
