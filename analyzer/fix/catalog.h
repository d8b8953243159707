// The project's text in all of its builds: which files mention a name, and where it is declared and defined.
#ifndef GPULINT_FIX_CATALOG_H
#define GPULINT_FIX_CATALOG_H

#include "fix/code.h"
#include "project/project.h"

typedef struct Catalog Catalog;

// It covers the parsed files and the project's headers that any branch of them includes, read on first use.
Catalog *catalog_new(const Project *project, CodeFiles *files);
void catalog_free(Catalog *catalog);

// The lists that are const live as long as the catalog.

// Of Code: the files that have the name, also in a macro's body.
const GPtrArray *catalog_files_with(Catalog *catalog, const char *name);
// Of Macro: the definitions of the name that code in `user` could see.
GPtrArray *catalog_macros(Catalog *catalog, const char *name, const Code *user) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
    const Code *code;
    size_t name; // a token
    size_t body; // its `{`, or NO_TOKEN for a mere declaration
} Prototype;

// Of Prototype: the declarations and definitions of a function.
const GArray *catalog_prototypes(Catalog *catalog, const char *name);

// In which builds `from` includes the file `to`, directly or not. With `to` NULL, a GPU library's header.
const Formula *catalog_reach(Catalog *catalog, const Code *from, const Code *to);

#endif
