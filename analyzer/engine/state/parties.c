// Tells streams and events apart.
#include "engine/state/parties.h"

#include "engine/state/outcome.h"
#include "engine/state/spell.h"

static const Origin *origin_of(const Frame *frame, const Term *term) {
    if (!term_is_provided(term)) return NULL;
    const Term *place = term->left;
    while (place->kind == TERM_ELEMENT || place->kind == TERM_DECAY) place = place->left;
    bool is_named = place->kind == TERM_FIELD || place->kind == TERM_GLOBAL;
    return is_named ? stream_origin(frame->program->streams, place->entity) : NULL;
}

static bool is_default_stream(const Term *term) {
    return term->kind == TERM_CONSTANT &&
           (term->number == LEGACY_STREAM || term->number == PER_THREAD_STREAM);
}

static bool is_pageable(Frame *frame, Term *term) {
    bool is_host = term->kind == TERM_LOCAL || term->kind == TERM_GLOBAL ||
                   (track_is_object(term->track) && term->track->lineage.family->is_quiet);
    return is_host && !term_find(&frame->terms, TERM_FIELD, term, NULL, 0, &frame->program->duty);
}

Party *parties_find(Frame *frame, Parties *parties, Term *term) {
    Party **bucket = &parties->buckets[term->id % PARTY_BUCKETS], *party = *bucket;
    while (party && party->term != term) party = party->next_equal_hash;
    if (party) return party;
    party = ARENA_NEW(frame->arena, Party);
    *party = (Party){
        .term = term, .origin = origin_of(frame, term), .next = parties->first, .next_equal_hash = *bucket};
    party->traits.is_made = term->kind == TERM_OBJECT;
    party->traits.is_pageable = is_pageable(frame, term);
    if (party->origin) party->traits.kind = party->origin->kind;
    if (is_default_stream(term))
        party->traits.kind = term->number == LEGACY_STREAM ? STREAM_LEGACY : STREAM_BLOCKING;
    return parties->first = *bucket = party;
}

static bool is_known(const Party *party) {
    return party->traits.is_made || party->origin || is_default_stream(party->term);
}

Answer party_is_same(const Party *a, const Party *b) {
    if (a == b) return ANSWER_YES;
    // Two objects of one struct may be one object, and two elements of an array one element.
    if (a->origin && a->origin == b->origin) return ANSWER_MAYBE;
    if (is_known(a) && is_known(b)) return ANSWER_NO;
    bool is_newer =
        (a->traits.is_made && term_is_provided(b->term)) || (b->traits.is_made && term_is_provided(a->term));
    return is_newer ? ANSWER_NO : ANSWER_MAYBE;
}

static Answer is_kind(const Party *stream, StreamKind kind) {
    if (stream->traits.kind != STREAM_UNKNOWN) return stream->traits.kind == kind ? ANSWER_YES : ANSWER_NO;
    return kind == STREAM_LEGACY && is_known(stream) ? ANSWER_NO : ANSWER_MAYBE;
}

static Answer are_legacy_and_blocking(const Party *a, const Party *b) {
    Answer is_legacy = is_kind(a, STREAM_LEGACY), is_blocking = is_kind(b, STREAM_BLOCKING);
    return MIN(is_legacy, is_blocking);
}

Answer party_is_tied(const Party *a, const Party *b) {
    Answer one_way = are_legacy_and_blocking(a, b), other_way = are_legacy_and_blocking(b, a);
    return MAX(one_way, other_way);
}

const Family *party_family(const Party *party) {
    if (party->inner) return party->inner->family;
    return track_is_object(party->term->track) ? party->term->track->lineage.family : NULL;
}

Buffer party_describe(Frame *frame, const Party *party) {
    if (party->inner) return *party->inner;
    if (party->term->kind == TERM_CONSTANT) return (Buffer){0};
    const char *name = party->term->kind == TERM_LOCAL ? spell_address(frame, party->term)
                                                       : spell_pointer(frame, party->term);
    return track_describe(frame, party->term->track, name);
}
