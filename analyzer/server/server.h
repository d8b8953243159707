// `gpulint server`: a language server. One process talks to the editor and never analyses. Each analysis is a
// child of it, which is ended when an edit supersedes it, and otherwise stays to answer questions.
//
//     server.c       the editor's messages
//     session.c      when to analyse, and what to publish
//     channel.c      JSON-RPC, with the editor and with the child
//     workspace.c    folders, open documents and their URIs
//     watcher.c      changes on disk
//     analyst.c      the child; view.h lists what it tells the editor
#ifndef GPULINT_SERVER_SERVER_H
#define GPULINT_SERVER_SERVER_H

#include "base/embedded.h"
#include "engine/engine.h"
#include "report/report.h"

// One analysis of the workspace. It lasts as long as its process.
typedef struct {
    const Report *report;
    bool shows_notes;
    GPtrArray *paths; // of the files that it depends on
    void *run;        // for the two below
    const Analysis *(*analysis_of)(void *run, const char *path);
    // Returns NULL if no fix is safe.
    const Fix *(*fix_for)(void *run, const Finding *finding);
} Results;

// `analyse` is called in the child. It returns false for a mistake in the settings or the options.
typedef struct {
    bool (*analyse)(char **inputs, const EmbeddedFile *unsaved, void *context, Results *results,
                    GError **error);
    void *context;
} Backend;

typedef enum {
    SERVER_SHUT_DOWN, // as the protocol asks
    SERVER_ABANDONED, // the editor left without a `shutdown`
    SERVER_NO_CLIENT, // no editor ever spoke
} ServerEnd;

// Serves on standard input and output.
ServerEnd server_run(Backend backend);

#endif
