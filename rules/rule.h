// What a rule is, and what the rules share for telling a finding's story.
#ifndef GPULINT_RULES_RULE_H
#define GPULINT_RULES_RULE_H

#include "engine/engine.h"
#include "engine/state/incident.h"
#include "report/finding.h"
#include "report/source.h"

// Writes one incident down as a finding.
typedef struct {
    Arena *arena;
    Sources *sources;
    const Incident *incident;
    Finding finding;
    GArray *trace;
    GPtrArray *notes;
} FindingWriter;

typedef struct {
    RuleInfo info;
    bool (*fits)(const Incident *incident);
    void (*write)(FindingWriter *writer);
} Rule;

#define SAY(writer, ...) arena_printf((writer)->arena, __VA_ARGS__)

// Sets where the finding points, and the words under that line.
void writer_point_at(FindingWriter *writer, const Step *step, const char *label);
void writer_note(FindingWriter *writer, const char *note);

// Where the verdict is against a release, says in the help where the buffer's life ends and why, and returns
// true.
bool writer_withholds_release(FindingWriter *writer);

// The trace is told in order by these. `what` ends the way down through the calls.
void tell_acquisition(FindingWriter *writer);
void tell_step(FindingWriter *writer, const Step *step, const char *what);
void tell_decisions(FindingWriter *writer);
void tell_exits(FindingWriter *writer, const char *what);
// Says how often the loss happens, in the finding's fields and in a note.
void tell_growth(FindingWriter *writer);
// Says what the finding may share with others. Every finding gets this, after its rule has written it.
void tell_cause(FindingWriter *writer);

// Adds an incident to the signature of the finding that reports it. One finding may report several.
void signature_add(Signature *signature, const Incident *incident, Arena *arena);

// "device buffer" or "counted Tensor"
const char *phrase_noun(FindingWriter *writer, const Buffer *buffer);
// "device buffer, 2 MiB" or "2 device buffers, 2 MiB", for all of the incident's buffers.
const char *phrase_buffers(FindingWriter *writer);
// The call that the verdict advises, as source; NULL if it advises none.
const char *phrase_release(FindingWriter *writer);
// The name of the function that releases such a buffer: the project's own if there is one.
const char *phrase_releaser(FindingWriter *writer);
// "file.c:12, 20": where the buffer is lost.
const char *phrase_exits(FindingWriter *writer);
// "`copy`", or "the default stream" for NULL
const char *phrase_stream(FindingWriter *writer, const char *name);
// "file.c:12"
const char *short_place(Arena *arena, Location where);
const char *phrase_place(FindingWriter *writer, Location where);
// "`cuda_free` (layer.c:12)"
const char *phrase_call(FindingWriter *writer, const Step *step);

#endif
