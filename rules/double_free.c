// double-free: a buffer is released twice.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_SECOND_RELEASE || incident->kind == INCIDENT_UNRETAINED;
}

static void write_unretained(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *place = incident->source;
    writer_point_at(writer, incident->at, "this place releases what it holds");
    writer->finding.message =
        SAY(writer, "`%s` is put in `%s` with no reference of its own, so it is released once too often",
            name, place);
    tell_acquisition(writer);
    tell_step(writer, incident->at, SAY(writer, "`%s` takes it over", place));
    writer->finding.help = SAY(writer, "retain it for `%s`", place);
}

static void write_second_owner(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    writer_point_at(writer, incident->at, "this owner knows nothing of the others");
    writer->finding.message =
        SAY(writer, "`%s` has shared owners already and is given a new deleter, so it is released twice",
            incident->name);
    tell_acquisition(writer);
    tell_step(writer, incident->at, "a second owner is made from the raw pointer");
    writer->finding.help = "copy the `shared_ptr` instead, or use its aliasing constructor";
}

static void write_kept_elements(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Destructor *destructor = &incident->destructor;
    writer_point_at(writer, incident->at, "released here, and left in the container");
    writer->finding.message =
        SAY(writer, "the elements of `%s` are released and kept, so `%s` releases them again (%s)",
            incident->name, destructor->name, phrase_buffers(writer));
    tell_step(writer, incident->at, "each is released");
    writer_note(writer, SAY(writer, "released again at %s", phrase_place(writer, destructor->where)));
    writer->finding.help = SAY(writer, "clear `%s` after the loop", incident->name);
}

static void write_stale_member(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Destructor *destructor = &incident->destructor;
    writer_point_at(writer, incident->at, "released here, and still set if what follows throws");
    writer->finding.message = SAY(
        writer, "`%s` is released and left set when an exception leaves `%s`, so it is released again (%s)",
        incident->name, incident->function->name, phrase_buffers(writer));
    tell_step(writer, incident->at, "it is released");
    writer_note(writer, SAY(writer, "`%s` releases it at %s", destructor->name,
                            phrase_place(writer, destructor->where)));
    writer->finding.help = "set it to null after the release, or make the new buffer first";
}

static void write_shallow_copy(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Destructor *destructor = &incident->destructor;
    const char *name = incident->name, *class = incident->owning_field->owner->name;
    const char *buffers = phrase_buffers(writer), *label = "both objects have it from here on";
    if (incident->member_fault == MEMBER_COPIED) {
        label = "the copy is destroyed here";
        writer->finding.message =
            SAY(writer, "`%s` is released by a copy of its `%s`, and again by the original (%s)", name, class,
                buffers);
        writer->finding.help =
            SAY(writer, "take the `%s` by reference, and delete or write its copy constructor", class);
    } else if (incident->member_fault == MEMBER_SHARED) {
        writer->finding.message =
            SAY(writer, "`%s` is taken from another `%s` that keeps it too, so it is released twice (%s)",
                name, class, buffers);
        writer->finding.help = "in a move, set the other's pointer to null; in a copy, make a new buffer";
    } else {
        label = "the old elements are copied and destroyed here";
        writer->finding.message =
            SAY(writer, "`%s` copies each `%s` as it grows, so their `%s` is released twice (%s)", name,
                class, incident->field, buffers);
        writer->finding.help = SAY(writer, "give `%s` a move constructor that sets the other's `%s` to null",
                                   class, incident->field);
    }
    writer_point_at(writer, incident->at, label);
    tell_step(writer, incident->at, label);
    writer_note(writer, SAY(writer, "`%s` releases it at %s", destructor->name,
                            phrase_place(writer, destructor->where)));
}

static void write_second_release(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *first = phrase_call(writer, incident->released);
    bool is_same_call = incident->at->instruction == incident->released->instruction;
    writer_point_at(writer, incident->at, "released again here");
    writer->finding.message = SAY(writer, "`%s` is released twice (%s)", name, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->released, "it is released");
    tell_decisions(writer);
    tell_step(writer, incident->at, "it is released again");
    writer_note(writer, is_same_call ? "this same call has released it before"
                                     : SAY(writer, "first released by %s", first));
    writer->finding.help = "release it once, or set every pointer to it to null after the first release";
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->has_second_owner)
        write_second_owner(writer);
    else if (incident->member_fault >= MEMBER_COPIED)
        write_shallow_copy(writer);
    else if (incident->member_fault == MEMBER_STALE)
        write_stale_member(writer);
    else if (incident->member_fault)
        write_kept_elements(writer);
    else if (incident->kind == INCIDENT_UNRETAINED)
        write_unretained(writer);
    else
        write_second_release(writer);
}

const Rule RULE_DOUBLE_FREE = {{"double-free", "release", LEVEL_ERROR}, fits, write_finding};
