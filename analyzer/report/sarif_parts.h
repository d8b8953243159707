// SARIF's locations and messages, which results and notifications are built from.
#ifndef GPULINT_REPORT_SARIF_PARTS_H
#define GPULINT_REPORT_SARIF_PARTS_H

#include "report/finding.h"
#include "report/source.h"

#include <cJSON.h>

// The name of the one base that relative paths hang from.
#define SARIF_ROOT_ID "SRCROOT"

typedef struct {
    Sources *sources;
    const char *root;
} SarifPlaces;

// Appends a new object to an array, and returns it.
cJSON *sarif_append_object(cJSON *array);
// Adds a string, made valid and printable; NULL adds nothing.
void sarif_add_string(cJSON *object, const char *key, const char *text);

// A place in an editor's columns, which count UTF-16 units. It is at least one wide; an edit's may be empty.
Location editor_location(Sources *sources, Location where);
Location editor_edit(Sources *sources, const Edit *edit);

// Returns a `file:` URI; free with g_free.
char *sarif_file_uri(const char *path);
// Returns a location object. `where.path` must not be NULL.
cJSON *sarif_location(const SarifPlaces *places, Location where);
void sarif_add_signature(cJSON *properties, const SarifPlaces *places, const Signature *signature);
void sarif_add_fix(cJSON *result, const SarifPlaces *places, const Fix *fix);

// These build a message's text out of plain text, escaping what SARIF would read as a placeholder or a link.
void sarif_append_sentence(GString *message, const char *text);
void sarif_append_link(GString *message, const char *text, int related_id);
void sarif_add_built_message(cJSON *object, const GString *message);
// Adds plain text as an object's message.
void sarif_add_message(cJSON *object, const char *text);

#endif
