// Follows `kept_alive` from object to object.
#include "engine/state/chains.h"

#include "engine/state/spell.h"

#include <string.h>

enum { MAX_CHAIN_TEXT = 120 };

const char *references_chain(Frame *frame, const Track *track) {
    if (track->referent) track = track->referent;
    const Track *kept = track->kept_alive;
    if (!track_is_object(kept) || !track->kept_by || kept->index >= track->index) return track->lineage.keeps;
    const char *name = spell_pointer(frame, kept->term), *rest = references_chain(frame, kept);
    g_autoptr(GString) chain = g_string_new(track->kept_by);
    if (!strchr(name, '(') && !strstr(name, "->")) g_string_append_printf(chain, " → `%s`", name);
    if (rest && strlen(rest) < MAX_CHAIN_TEXT) g_string_append_printf(chain, " → %s", rest);
    return arena_strdup(frame->results, chain->str);
}

const char *references_retained(Frame *frame, const Track *track) {
    const Track *kept = track->kept_alive;
    const Event *release =
        track_is_object(kept) ? frame_last_event(frame, kept, EVENT_RELEASED, track->acquired) : NULL;
    bool is_released_later = release && release->step.instruction != track->acquired_at.instruction &&
                             release->order > track->order && !kept->lineage.is_enclosed;
    return is_released_later ? spell_pointer(frame, kept->term) : track->lineage.retained;
}
