// What the checks of a class's members share. A class owns what its destructor releases, which is known only
// with the whole program, so their incidents start out dropped.
#ifndef GPULINT_ENGINE_CHECKS_MEMBERS_H
#define GPULINT_ENGINE_CHECKS_MEMBERS_H

#include "engine/summary/summary.h"

// Whether the address, which may be NULL, is that of a field in an object of the caller's.
bool is_callers_member(const Term *address);
Incident *member_open(Frame *frame, IncidentKind kind, const Term *member, MemberFault fault);
// Whether the function returns with a change in memory that its caller can reach.
bool writes_callers_memory(const Frame *frame);

// Whether the saved term is reached through the field.
bool saved_term_passes(const Summary *summary, uint32_t term, const Field *field);
// A release of a buffer that the field leads to, or NULL. The summary may be NULL.
const SavedEffect *release_through(const Summary *summary, const Field *field);
// Lets the incident stand, with the destructor's release as its evidence.
void member_confirm(Incident *open, const Function *destructor, const SavedEffect *release);

#endif
