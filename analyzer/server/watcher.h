// Notices changes to the files that an analysis read, and to the folders in which new ones may appear.
#ifndef GPULINT_SERVER_WATCHER_H
#define GPULINT_SERVER_WATCHER_H

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

typedef struct Watcher Watcher;

Watcher *watcher_new(void);
void watcher_free(Watcher *watcher);

// Takes a JSON array of paths in place of the last, from an analysis of `inputs` that began at a real time.
void watcher_follow(Watcher *watcher, const cJSON *paths, char *const *inputs, gint64 began);
// Whether anything has changed since the last call.
bool watcher_has_news(Watcher *watcher);

#endif
