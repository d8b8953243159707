// An analysis as the editor sees it: places are URIs and ranges, with lines from 0 and columns in UTF-16
// units.
#ifndef GPULINT_SERVER_VIEW_H
#define GPULINT_SERVER_VIEW_H

#include "report/source.h"
#include "server/channel.h"
#include "server/server.h"
#include "server/workspace.h"

typedef struct {
    Results results;
    const Workspace *workspace;
    Sources *sources;  // as they were analysed
    GHashTable *fixes; // from each finding that has been tried to its Fix, or to NULL
} View;

// Takes a place in the editor's columns, from editor_location or editor_edit.
void add_range(cJSON *object, Location shown);
// A place with no line stands for its file's first.
void view_add_range(const View *view, cJSON *object, Location where);
// The byte of the line that a position's `character` is at.
size_t offset_of_character(SourceLine line, unsigned character);

// ---- diagnostics.c

bool view_shows(const View *view, const Finding *finding);
cJSON *diagnostic_of(const View *view, const Finding *finding);
// An object with an array of diagnostics under each URI that has any.
cJSON *view_diagnostics(const View *view);

// ---- actions.c and hover.c: the results of requests, or NULL

cJSON *view_code_actions(const View *view, const cJSON *params);
cJSON *view_hover(const View *view, const cJSON *params);

#endif
