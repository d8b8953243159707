#include "frontend/parser.h"

#include "frontend/charset.h"
#include "frontend/complaints.h"

static GArray *files_in_memory(const Parser *parser, const EmbeddedFile *more_files) {
    GArray *unsaved = g_array_new(false, false, sizeof(struct CXUnsavedFile));
    const EmbeddedFile *lists[] = {toolchain_files(parser->toolchain), parser->request.files, more_files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const EmbeddedFile *file = lists[i]; file && file->name; file++)
            g_array_append_vals(unsaved, &(struct CXUnsavedFile){file->name, file->text, file->length}, 1);
    return unsaved;
}

CXTranslationUnit parser_run(const Parser *parser, const char *const *more_flags,
                             const EmbeddedFile *more_files) {
    const ParseRequest *request = &parser->request;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    toolchain_add_arguments(parser->toolchain, request->language, request->flags, arguments);
    for (guint i = arguments->len; i-- > 0;)
        if (g_str_has_prefix(arguments->pdata[i], CHARSET_FLAG)) g_ptr_array_remove_index(arguments, i);
    if (request->needs.dialect) g_ptr_array_add(arguments, (char *)dialect_flag(request->needs.dialect));
    if (request->watched) complaints_add_arguments(arguments);
    for (const char *const *flag = more_flags; *flag; flag++) g_ptr_array_add(arguments, (char *)*flag);

    g_autoptr(GArray) unsaved = files_in_memory(parser, more_files);
    CXTranslationUnit tu = NULL;
    clang_parseTranslationUnit2(parser->index, request->path, (const char *const *)arguments->pdata,
                                (int)arguments->len, (struct CXUnsavedFile *)unsaved->data, unsaved->len,
                                parser->options, &tu);
    if (request->readings) readings_add(request->readings, tu, request->files);
    return tu;
}

bool parser_run_again(const Parser *parser, CXTranslationUnit tu, const EmbeddedFile *more_files) {
    g_autoptr(GArray) unsaved = files_in_memory(parser, more_files);
    if (clang_reparseTranslationUnit(tu, unsaved->len, (struct CXUnsavedFile *)unsaved->data, 0) != 0)
        return false;
    if (parser->request.readings) readings_add(parser->request.readings, tu, parser->request.files);
    return true;
}
