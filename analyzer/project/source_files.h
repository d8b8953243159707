// The texts of the project's files and what they show, each read once.
#ifndef GPULINT_PROJECT_SOURCE_FILES_H
#define GPULINT_PROJECT_SOURCE_FILES_H

#include "frontend/mentions.h"
#include "frontend/outline.h"
#include "project/source.h"

typedef struct Includer {
    const struct SourceFile *file;
    const struct Includer *next;
} Includer;

typedef struct SourceFile {
    const char *path, *folder;
    GBytes *text; // in UTF-8, if the flags name another encoding
    Outline outline;
    const char
        *generated_text; // for the parser, if the file is only a template, is unsaved or had to be mended
    bool is_included;    // by another file, as far as the survey has got
    const Includer *includers;
    GArray *mentions; // for source_file_mentions
    Arena *arena;     // likewise
} SourceFile;

typedef struct {
    Arena *arena;
    GHashTable *by_path;
    GHashTable *failures; // from a path that was tried to why it is no source file
    GHashTable *refused;  // the set of the real paths of those that exist, and that an include asked for
    const char *charset;  // of the files that are read next, or NULL
    const EmbeddedFile *unsaved; // texts to take in place of the files', or NULL
} SourceFiles;

SourceFiles source_files_new(Arena *arena);
void source_files_clear(SourceFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceFiles, source_files_clear)

// Returns NULL, with the reason in `failure`, if there is no such source file.
SourceFile *source_files_read(SourceFiles *files, const char *path, const char **failure);
// The same for a path that an include may mean.
SourceFile *source_files_include(SourceFiles *files, const char *path);
// Makes the header at `path` from a template beside it, such as config.h.in. Returns NULL if there is none.
SourceFile *source_files_generate(SourceFiles *files, const char *path);
// An array of Mention.
const GArray *source_file_mentions(const SourceFile *file);
// The length of the name that a template is for, or 0 if `name` is not a header's template.
size_t template_stem_length(const char *name);

#endif
