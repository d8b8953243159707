// Reads a compile database. libclang's own reader invents commands for files that are not listed. Entries are
// parsed one by one, so that a fault has a line and a large database takes little memory.
#include "project/database.h"

#include "project/command.h"
#include "project/folders.h"
#include "project/inputs.h"

#include <cJSON.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATABASE_NAME "compile_commands.json"

typedef struct {
    Arena *arena;
    const char *folder; // of the database
    const char *at, *end;
    GPtrArray *commands;
} Reader;

static const char *string_member(const cJSON *entry, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, name));
}

// Like the functions below, returns the fault or NULL.
static const char *read_arguments(Arena *arena, const cJSON *entry, GPtrArray *arguments) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(entry, "arguments");
    if (cJSON_IsArray(list)) {
        for (const cJSON *item = list->child; item; item = item->next) {
            if (!cJSON_IsString(item)) return "this entry's \"arguments\" must all be strings";
            g_ptr_array_add(arguments, (char *)arena_strdup(arena, item->valuestring));
        }
        return NULL;
    }
    const char *command = string_member(entry, "command");
    if (!command) return "this entry has neither a \"command\" string nor an \"arguments\" list";
    g_auto(GStrv) words = command_split(command, NULL);
    if (!words) return "this entry's \"command\" is empty or has an open quote";
    for (char **word = words; *word; word++) g_ptr_array_add(arguments, (char *)arena_strdup(arena, *word));
    return NULL;
}

static const char *add_entry(Reader *reader, const cJSON *entry) {
    if (!cJSON_IsObject(entry)) return "each entry must be an object";
    const char *file = string_member(entry, "file"), *directory = string_member(entry, "directory");
    if (!file) return "this entry has no \"file\" string";
    if (!directory) return "this entry has no \"directory\" string";
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    const char *fault = read_arguments(reader->arena, entry, arguments);
    if (fault) return fault;

    g_autofree char *folder = g_canonicalize_filename(directory, reader->folder);
    g_autofree char *path = g_canonicalize_filename(file, folder);
    CompileCommand *command = ARENA_NEW(reader->arena, CompileCommand);
    *command = (CompileCommand){arena_strdup(reader->arena, path), arena_strdup(reader->arena, folder),
                                list_in_arena(reader->arena, arguments), NULL};
    g_ptr_array_add(reader->commands, command);
    return NULL;
}

static void skip_space(Reader *reader) {
    while (reader->at < reader->end && g_ascii_isspace(*reader->at)) reader->at++;
}

static bool take(Reader *reader, char wanted) {
    skip_space(reader);
    if (reader->at == reader->end || *reader->at != wanted) return false;
    reader->at++;
    return true;
}

// Leaves the reader at the fault, if there is one.
static const char *read_entry(Reader *reader) {
    skip_space(reader);
    const char *after = reader->at;
    cJSON *entry = cJSON_ParseWithLengthOpts(reader->at, (size_t)(reader->end - reader->at), &after, false);
    const char *fault = entry ? add_entry(reader, entry) : "this is not valid JSON";
    if (!entry || !fault) reader->at = after;
    cJSON_Delete(entry);
    return fault;
}

static const char *read_list(Reader *reader) {
    if (!take(reader, '[')) return "a compile database must be a JSON list";
    for (bool is_first = true; !take(reader, ']'); is_first = false) {
        if (!is_first && !take(reader, ',')) return "expected `,` or `]` after an entry";
        const char *fault = read_entry(reader);
        if (fault) return fault;
    }
    skip_space(reader);
    return reader->at == reader->end ? NULL : "there is text after the end of the list";
}

static Database *database_new(Arena *arena, const char *path) {
    Database *database = ARENA_NEW(arena, Database);
    *database = (Database){.path = arena_strdup(arena, path),
                           .commands = g_ptr_array_new(),
                           .by_source = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL)};
    return database;
}

void database_free(Database *database) {
    g_ptr_array_unref(database->commands);
    g_hash_table_unref(database->by_source);
}

static void index_commands(Database *database) {
    g_hash_table_remove_all(database->by_source);
    for (guint i = database->commands->len; i-- > 0;) {
        CompileCommand *command = database->commands->pdata[i];
        g_autofree char *path = relocated_path(database->relocation, command->path, "/");
        char *real = realpath(path, NULL);
        if (!real) continue;
        command->next = g_hash_table_lookup(database->by_source, real);
        g_hash_table_insert(database->by_source, real, command);
    }
}

Database *database_parse(Arena *arena, const char *path, const char *text, size_t length, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(Database) database = database_new(arena, absolute);
    size_t byte_order_mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Reader reader = {arena, folder, text + byte_order_mark, text + length, database->commands};
    const char *fault = text_fault(text, length);
    if (!fault) fault = read_list(&reader);
    if (!fault) {
        index_commands(database);
        return g_steal_pointer(&database);
    }
    unsigned line = 1;
    for (const char *c = text; c < reader.at; c++) line += *c == '\n';
    g_set_error(error, PROJECT_ERROR, 0, "%s:%u: %s", path, line, fault);
    return NULL;
}

static char *find_database(const char *place, const char *const *roots) {
    if (place)
        return g_file_test(place, G_FILE_TEST_IS_DIR) ? g_build_filename(place, DATABASE_NAME, NULL)
                                                      : g_strdup(place);
    for (; *roots; roots++) {
        if (folder_has(*roots, DATABASE_NAME)) return g_build_filename(*roots, DATABASE_NAME, NULL);
        if (folder_has(*roots, "build/" DATABASE_NAME))
            return g_build_filename(*roots, "build", DATABASE_NAME, NULL);
    }
    return NULL;
}

Database *database_load(Arena *arena, const char *place, const char *const *roots, GError **error) {
    g_autofree char *path = find_database(place, roots);
    if (!path) return database_new(arena, NULL);
    const char *fault = access(path, R_OK) != 0 ? g_strerror(errno) : NULL;
    if (fault || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, PROJECT_ERROR, 0, "cannot read the compile database %s: %s", path,
                    fault ? fault : "it is not a regular file");
        return NULL;
    }
    g_autofree char *text = NULL;
    size_t length = 0;
    return g_file_get_contents(path, &text, &length, error) ? database_parse(arena, path, text, length, error)
                                                            : NULL;
}

static gboolean is_below_any(void *path, void *command, void *roots) {
    (void)command;
    for (const char *const *root = roots; *root; root++)
        if (path_is_within(path, *root)) return true;
    return false;
}

bool database_fit(Database *database, Arena *arena, const char *const *roots) {
    if (g_hash_table_find(database->by_source, is_below_any, (void *)roots)) return true;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < database->commands->len; i++)
        g_ptr_array_add(paths, (char *)((const CompileCommand *)database->commands->pdata[i])->path);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *root = roots; *root; root++) g_ptr_array_add(folders, g_strdup(*root));
    g_autofree char *beside = g_path_get_dirname(database->path);
    g_ptr_array_add(folders, g_path_get_dirname(beside));
    g_ptr_array_add(folders, g_steal_pointer(&beside));
    database->relocation = relocation_find(arena, paths, folders);
    index_commands(database);
    return g_hash_table_find(database->by_source, is_below_any, (void *)roots) != NULL;
}
