// Keeps the editor's findings current: when to analyse, what to publish, and the requests that wait for that.
#ifndef GPULINT_SERVER_SESSION_H
#define GPULINT_SERVER_SESSION_H

#include "server/analyst.h"
#include "server/watcher.h"

// Times are monotonic.
typedef struct {
    Backend backend;
    Channel editor;
    Workspace workspace;
    Watcher *watcher;
    Analyst analyst;
    gint64 analyse_at; // 0 if no analysis is due
    gint64 changed_at, watch_at;
    GHashTable *published; // from a URI to its diagnostics, as JSON text
    GQueue requests;       // for the analyst, oldest first
    bool is_asking;        // it has the first of them
    char *complaint;       // the last that was shown, until an analysis succeeds
} Session;

Session session_new(Backend backend, Channel editor);
void session_clear(Session *session);

// Drops the analysis in hand, and starts another: at once, or in a burst of changes once they pause.
void session_note_change(Session *session);
// Takes a request for the analyst.
void session_ask(Session *session, cJSON *request);
void session_cancel(Session *session, const cJSON *id);
// Refuses what waits, and analyses no more.
void session_stop(Session *session);

// Does what is due, and returns the milliseconds until it should be called again.
int session_tick(Session *session);
// For when the analyst's channel can be read.
void session_hear_analyst(Session *session);

#endif
