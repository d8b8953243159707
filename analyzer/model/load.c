// Fills a model set from the files that are built into the program, and from users' own.
#include "base/embedded.h"
#include "model/nearest.h"
#include "model/reader.h"

#include <string.h>

const EmbeddedFile *bundled_models(void);

static char *bundled_name(const EmbeddedFile *file) {
    return g_strndup(file->name, strcspn(file->name, "."));
}

static Document *parse_bundled(const EmbeddedFile *file) {
    return document_parse(file->name, file->text, file->length);
}

static bool is_enabled(Document *document) {
    return document_flag(document, node_get(document_root(document), "enabled"), true);
}

ModelSet *model_set_new(void) {
    ModelSet *set = registry_new();
    const EmbeddedFile *files = bundled_models();
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    for (const EmbeddedFile *file = files; file->name; file++) {
        Document *document = parse_bundled(file);
        if (is_enabled(document)) read_declarations(set, document);
        g_ptr_array_add(documents, document);
    }
    for (guint i = 0; i < documents->len; i++) {
        Document *document = g_ptr_array_index(documents, i);
        GError *error = NULL;
        if (is_enabled(document)) read_definitions(set, document, files[i].name);
        if (!document_finish(document, &error)) g_error("a bundled model is wrong: %s", error->message);
    }
    registry_link(set);
    return set;
}

static const EmbeddedFile *find_bundled(const char *name) {
    for (const EmbeddedFile *file = bundled_models(); file->name; file++) {
        g_autofree char *candidate = bundled_name(file);
        if (strcmp(candidate, name) == 0) return file;
    }
    return NULL;
}

static void fail_unknown_name(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const EmbeddedFile *file = bundled_models(); file->name; file++)
        g_ptr_array_add(names, bundled_name(file));
    g_ptr_array_add(names, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                "`%s` is neither a file nor a bundled model; did you mean `%s`? The bundled models are %s",
                name, nearest_word(name, (const char *const *)names->pdata), all);
}

bool model_set_add(ModelSet *set, const char *name_or_path, GError **error) {
    const EmbeddedFile *bundled = find_bundled(name_or_path);
    if (!bundled && !strpbrk(name_or_path, "./") && !g_file_test(name_or_path, G_FILE_TEST_EXISTS)) {
        fail_unknown_name(name_or_path, error);
        return false;
    }
    Document *document = bundled ? parse_bundled(bundled) : document_read(name_or_path);
    read_declarations(set, document);
    read_definitions(set, document, bundled ? bundled->name : name_or_path);
    registry_link(set);
    return document_finish(document, error);
}
