// What a rule is, and what the rules share for telling a finding's story.
#ifndef GPULINT_RULES_RULE_H
#define GPULINT_RULES_RULE_H

#include "engine/engine.h"
#include "engine/state/incident.h"
#include "report/finding.h"
#include "report/source.h"

// A finding being written.
typedef struct {
    Arena *arena;
    Sources *sources;
    const Incident *incident;
    Finding finding;
    GArray *trace;
    GPtrArray *notes;
} Draft;

typedef struct {
    RuleInfo info;
    bool (*fits)(const Incident *incident);
    void (*write)(Draft *draft);
} Rule;

#define SAY(draft, ...) arena_printf((draft)->arena, __VA_ARGS__)

// Sets where the finding points, and the words under that line.
void draft_point_at(Draft *draft, const Step *step, const char *label);
void draft_note(Draft *draft, const char *note);

// Where something may go on using the buffer, replaces the advice to release it.
void draft_withhold_release(Draft *draft);

// The trace is told in order by these. `what` ends the way down through the calls.
void tell_acquisition(Draft *draft);
void tell_step(Draft *draft, const Step *step, const char *what);
void tell_decisions(Draft *draft);
void tell_exits(Draft *draft, const char *what);
// Says how often the loss happens, in the finding's fields and in a note.
void tell_growth(Draft *draft);

// Adds an incident to the signature of the finding that reports it. One finding may report several.
void signature_add(Signature *signature, const Incident *incident, Arena *arena);

// "device buffer, 2 MiB" or "2 device buffers, 2 MiB", for all of the incident's buffers.
const char *phrase_buffers(Draft *draft);
// The call that would release `name`: the project's own if there is one.
const char *phrase_release(Draft *draft, const char *name);
const char *phrase_family_release(Draft *draft, const Family *family, const char *name);
// "file.c:12"
const char *phrase_place(Draft *draft, Location where);
// "`cuda_free` (layer.c:12)"
const char *phrase_call(Draft *draft, const Step *step);

#endif
