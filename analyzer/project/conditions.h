// The conditions of `#if`, judged with partial knowledge of the macros.
#ifndef GPULINT_PROJECT_CONDITIONS_H
#define GPULINT_PROJECT_CONDITIONS_H

#include <glib.h>

// In this order, `and` is the minimum and `or` the maximum.
typedef enum { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

typedef struct {
    GHashTable *given;   // from a macro to its value, by flag or by assumption; the value is NULL after -U
    GHashTable *defined; // the set of macros that some file may define; NULL if any may be defined
    GHashTable *options; // NULL, or remembers for each name that it owns whether it is off unless defined
} MacroKnowledge;

Truth condition_truth(const char *condition, const MacroKnowledge *macros);

#endif
