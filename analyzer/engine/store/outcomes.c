// The members of an outcome and of its parts, and of the owner table that is built from outcomes.
#include "engine/store/members.h"

LIST(Decision, M(where), M(is_taken));
LIST(Destructor, M(name), M(where), M(releaser), M(function), M(field));
LIST(Race, M(queued), M(reused), M(stream), M(own_stream), M(callback), M(is_by_host), M(is_allocation),
     M(is_callers_choice));
LIST(Obstacle, M(kind), M(where), M(callee));
LIST(Verdict, M(obstacle), M(advice), M(function), M(step), M(place), M(buffer), M(own_release),
     M(api_release), M(has_arguments), M(needs_address), M(needs_cast), M(may_be_null));
LIST(Incident, M(kind), M(name), ARRAY(buffers, buffer_count), M(buffer_count), M(verdict), M(at),
     M(released), M(stored), M(overwritten), M(cleared), M(accumulated), M(received), M(moved),
     M(lasting_use), M(has_more), M(needs_failure), M(is_owner), M(is_sub_object), M(is_refill),
     M(is_move_result), M(is_consumed), M(is_in_loop), M(is_kept_elsewhere), M(retained), M(source),
     M(accumulated_name), M(chain), M(field), M(releaser), M(filler), M(wrong), M(member_fault), M(is_shared),
     M(is_by_closure), M(has_more_circles), M(has_second_owner), M(destructor), M(race),
     ARRAY(decisions, decision_count), M(decision_count), ARRAY(exits, exit_count), M(exit_count), M(loop),
     M(happens_once), M(function), M(owner), M(owning_field), M(capacity), M(global), M(suspects),
     M(accumulation), M(cycle), M(is_for_callers), M(paths), M(latent), M(seen), M(needs_no_caller),
     M(is_owner_by_value), M(is_from_table), M(is_dropped), M(next));
LIST(Suspect, M(field), M(name), M(stored), M(destructor), M(outer));
LIST(Refill, M(pending), M(is_sized_by_call), M(size_field), M(within), M(is_returned), M(is_on_change),
     M(is_untested), M(expects_old), M(only_allocated), M(site), M(next));
LIST(Sighting, M(id), M(seen), M(next));
LIST(Observation, M(kind), M(field), M(symbol), M(argument), M(step), M(next));
LIST(RecordList, M(record), M(next));
LIST(SymbolList, M(symbol), M(next));
LIST(FieldState, M(field), M(family), M(next));
LIST(Fill, M(field), M(family), M(creates_owner), M(next));
LIST(StepList, M(step), M(next));
LIST(NotFollowed, M(reason), M(where), M(buffer), M(subject));
LIST(Site, M(acquired), M(entry), M(is_callers_business), M(fields), M(global), M(owner), M(is_owned_here),
     M(is_left_in_place), M(buffer), M(releases), M(field), M(next));
LIST(Call, M(callee), M(is_applied), M(loop), M(next));
LIST(Outcome, M(incidents), M(refills), M(sightings), M(observations), M(releases), M(fills), M(freed),
     M(given_away), M(created), M(variants), M(sites), M(calls), M(dropped), M(emptied), M(shuts_down),
     M(fills_global), M(is_destructor), M(is_resize), M(is_exhausted), M(has_caller), M(serves_drop),
     M(ends_dropped), M(calling_loop));

// The table links these two kinds across outcomes. It passes only whose they are, since the outcomes have the
// rest.
LIST(FieldRelease, M(field), M(function), M(hops), M(effect), M(step), M(spelling), M(is_refilled),
     M(summary), M(base), M(may), M(surely), M(next), APART(next_in_row));
LIST(Variant, M(record), M(constructor), M(fields), M(starts_unset), M(next), APART(next_of_record));

// The index follows from the releases.
void pass_Row(Stream *stream, void *item) {
    Row *it = item;
    MEMBERS(Row, APART(releases), APART(index), M(fillers), M(creators), M(is_reported));
    for (FieldRelease *each = it->releases; each; each = each->next_in_row)
        stream_entity(stream, (void *)&each->function);
    stream_number(stream, 0);
}

void pass_Owner(Stream *stream, void *item) {
    Owner *it = item;
    MEMBERS(Owner, M(destructor), M(destructors), M(releaser), M(rank), M(is_given_away), M(creators),
            APART(variants));
    for (const Variant *each = it->variants; each; each = each->next_of_record)
        stream_entity(stream, (void *)&each->constructor);
    stream_number(stream, 0);
}
