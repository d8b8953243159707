// Opens incidents, and fills in what all kinds of them share.
#include "engine/state/outcome.h"

#include "engine/state/chains.h"
#include "engine/state/spell.h"

enum { MAX_DECISIONS = 6, MAX_BRANCHES_TRIED = 400, MAX_STEPS_FOR_DECISIONS = 20000 };

const Accumulation *track_undrained(const Frame *frame, const Track *buffer) {
    const Accumulation *accumulation = buffer->lineage.accumulation;
    if (!accumulation) return NULL;
    EACH_TRACK(track, frame) {
        const Accumulation *other = track->lineage.accumulation;
        if (!other || other->step->instruction != accumulation->step->instruction) continue;
        if (overlap(frame, track->contained,
                    track == buffer ? either(frame, track->released, track->gone) : track->released))
            return NULL;
    }
    return accumulation;
}

Buffer track_describe(Frame *frame, const Track *track, const char *name) {
    Buffer buffer = {.name = name};
    if (!track_is_object(track)) return buffer;
    buffer.family = track->lineage.family;
    buffer.type = track->lineage.type;
    buffer.keeps = references_chain(frame, track);
    buffer.acquired = step_keep(frame->results, track->acquired_at);
    if (!track->size) return buffer;
    if (track->size->kind == TERM_CONSTANT)
        buffer.bytes = (uint64_t)MAX(track->size->number, 0);
    else
        buffer.size = spell_number(frame, track->size);
    if (!track->acquired_at.inner || !buffer.size) buffer.size_at = track->lineage.size_at;
    return buffer;
}

Incident *incident_open(Frame *frame, IncidentKind kind, const Track *track, const char *name) {
    Arena *arena = frame->results;
    Incident *open = ARENA_NEW(arena, Incident);
    *open = (Incident){
        .kind = kind, .name = name, .function = frame->function, .next = frame->outcome->incidents};
    if (track) {
        Buffer buffer = track_describe(frame, track, name);
        open->buffers = arena_copy(arena, &buffer, sizeof buffer);
        open->buffer_count = 1;
        open->lasting_use = track->lineage.lasting_use;
        if (track->loop) open->loop = frame_location(frame, track->loop->span);
    }
    return frame->outcome->incidents = open;
}

void incident_add_decisions(Frame *frame, Incident *open, Guard bad, Guard good, uint32_t since) {
    Decision decisions[MAX_DECISIONS];
    uint32_t count = 0, tried = 0;
    open->paths = bad;
    uint64_t limit = guards_spent(frame->guards) + MAX_STEPS_FOR_DECISIONS;
    for (guint i = 0; i < frame->branches->len && count < MAX_DECISIONS && tried < MAX_BRANCHES_TRIED; i++) {
        const Branch *branch = &g_array_index(frame->branches, Branch, i);
        if (branch->order < since || branch->block->exit != IR_BRANCH || !branch->block->span.line) continue;
        if (guards_spent(frame->guards) > limit) break;
        tried++;
        bool then = overlap(frame, bad, branch->then), otherwise = overlap(frame, bad, branch->otherwise);
        if (then == otherwise || !overlap(frame, good, then ? branch->otherwise : branch->then)) continue;
        decisions[count++] = (Decision){frame_location(frame, branch->block->span), then};
        bad = both(frame, bad, then ? branch->then : branch->otherwise);
    }
    open->decisions = arena_copy(frame->results, decisions, count * sizeof *decisions);
    open->decision_count = count;
}

void frame_observe(Frame *frame, Observation observation) {
    observation.next = frame->outcome->observations;
    frame->outcome->observations = arena_copy(frame->results, &observation, sizeof observation);
}

void frame_observe_holding(Frame *frame, const Term *place, Holding holding) {
    if (term_place(place)->holding >= holding) return;
    Observation seen = {.kind = FACT_HOLDS, .argument = holding};
    if (place->kind == TERM_FIELD)
        seen.field = place->entity;
    else
        seen.symbol = place->entity;
    frame_observe(frame, seen);
}

void frame_note_sighting(Frame *frame, LatentId id, unsigned seen) {
    Sighting sighting = {id, seen, frame->outcome->sightings};
    frame->outcome->sightings = arena_copy(frame->results, &sighting, sizeof sighting);
}

Incident *incident_open_misuse(Frame *frame, IncidentKind kind, Track *track, const Step *inner) {
    EACH_TRACK(other, frame) {
        if (!other->misuse || !track_same_site(other, track)) continue;
        const Incident *earlier = other->misuse;
        // A use of a counted object shows a missing reference sooner than the release that follows it.
        if (earlier->kind >= kind || earlier->is_consumed || track_is_counted(track)) return NULL;
        other->misuse->is_dropped = true;
    }
    track->misuse = incident_open(frame, kind, track, spell_operand(frame, track->term));
    track->misuse->at = step_keep(frame->results, frame_step(frame, inner));
    return track->misuse;
}

static void describe_site(Frame *frame, const Track *track, Site *site) {
    site->buffer = track_describe(frame, track, NULL);
    for (const Event *event = track->events; event; event = event->earlier) {
        if (event->kind != EVENT_RELEASED || !event->step.instruction) continue;
        StepList release = {step_keep(frame->results, event->step), site->releases};
        site->releases = arena_copy(frame->results, &release, sizeof release);
    }
    for (const FieldList *each = track->lineage.claimed; each; each = each->next)
        if (!field_is_storage(each->field)) site->field = each->field;
}

Site *frame_list(Frame *frame, const Track *track, Cause cause, Step step) {
    Site *site = ARENA_NEW(frame->results, Site);
    *site = (Site){.acquired = step_keep(frame->results, track->acquired_at), .next = frame->outcome->sites};
    describe_site(frame, track, site);
    if (cause.reason)
        site->entry =
            (NotFollowed){cause.reason, step_location(step.instruction ? &step : &track->acquired_at),
                          spell_pointer(frame, track->term), cause.callee ? cause.callee->name : NULL};
    return frame->outcome->sites = site;
}
