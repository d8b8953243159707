// field-not-freed: a struct owns the buffer, and the struct's destructor leaves it out.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_OMITTED; }

#include <string.h>

// A part of the struct with one buffer in it is easier to find by that buffer.
static const char *phrase_field(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *inner = incident->is_sub_object && incident->buffer_count == 1 ? incident->buffers->name : "";
    bool names_member = g_str_has_prefix(inner, incident->name) || strstr(inner, "->");
    if (!names_member || g_str_equal(inner, incident->name)) return SAY(writer, "`%s`", incident->name);
    return SAY(writer, "`%s`, which holds `%s`,", incident->name, inner);
}

static void write_sliced(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *base = incident->destructor.name, *own = incident->owning_field->owner->name;
    writer_point_at(writer, incident->stored, "owned from here on");
    writer->finding.message = SAY(
        writer,
        "`%s` is not released, since a `%s` is deleted through `%s`, whose destructor is not virtual (%s)",
        incident->name, own, base, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->stored, SAY(writer, "`%s` takes ownership", incident->name));
    tell_growth(writer);
    writer->finding.help = SAY(writer, "declare `virtual ~%s()`", base);
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->member_fault) {
        write_sliced(writer);
        return;
    }
    const Destructor *destructor = &incident->destructor;
    const char *name = incident->name;
    writer_point_at(writer, incident->stored, "owned from here on");
    writer->finding.message =
        SAY(writer, "%s is not %sreleased by `%s` (%s)", phrase_field(writer),
            incident->released ? "always " : "", destructor->name, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->stored, SAY(writer, "`%s` takes ownership", name));
    tell_step(writer, incident->released, "this release does not cover it");
    TraceStep end = {.where = destructor->where,
                     .text = SAY(writer, "`%s` leaves it out", destructor->name),
                     .is_key = true};
    g_array_append_val(writer->trace, end);
    tell_growth(writer);
    if (incident->released) {
        writer->finding.help =
            SAY(writer, "make sure that %s is reached for it too", phrase_call(writer, incident->released));
        return;
    }
    if (writer_withholds_release(writer)) return;
    const char *release = phrase_release(writer);
    writer->finding.omission = (Omission){destructor->name, destructor->where, SAY(writer, "%s;", release)};
    writer->finding.help = SAY(writer, "call `%s` in `%s` (%s)", release, destructor->name,
                               phrase_place(writer, destructor->where));
}

const Rule RULE_FIELD_NOT_FREED = {{"field-not-freed", "leak", LEVEL_WARNING}, fits, write_finding};
