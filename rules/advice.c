// Puts an incident's verdict into words: the release to write, or what stands in its way.
#include "rules/rule.h"
#include "rules/rules.h"

#include <string.h>

// Each follows the buffer's name.
static const char *const PROBLEMS[] = {
    [OBSTACLE_UNSET] = "may be unset there on other paths",
    [OBSTACLE_UNSET_FIELD] = "may be unset in a struct that is not zeroed",
    [OBSTACLE_BORROWED] = "may be borrowed, or not newly acquired",
    [OBSTACLE_BORROWED_PART] = "may borrow a buffer that its destructor releases",
    [OBSTACLE_HALF_BUILT] = "may be only half built",
    [OBSTACLE_OTHER_FAMILY] = "may hold another kind of memory",
    [OBSTACLE_SHARED] = "may be shared with another pointer",
    [OBSTACLE_HANDED_ON] = "is handed on by other paths",
    [OBSTACLE_RELEASED] = "may be released already",
    [OBSTACLE_RELEASED_OTHERWISE] = "has a release already, under another condition",
    [OBSTACLE_IN_USE] = "may still be in use elsewhere",
    [OBSTACLE_CAPTURED] = "may be used while a graph is captured",
    [OBSTACLE_READ_THERE] = "is read by the statement that loses it",
    [OBSTACLE_NO_NAME] = "has no plain name where it is lost",
    [OBSTACLE_PRIVATE] = "may be private to its class",
    [OBSTACLE_IN_MACRO] = "is lost inside a macro that leaves",
    [OBSTACLE_EXCEPTION] = "may be lost by an exception; give it to an object whose destructor releases it",
    [OBSTACLE_NEEDS_ARGUMENTS] = "needs a release that takes more than the buffer",
    [OBSTACLE_NO_RELEASER] = "holds buffers, and no function that can be called there releases them",
    [OBSTACLE_NO_DROP] = "is counted, and only a macro or code out of reach lowers its count",
    [OBSTACLE_SEVERAL] = "is one of several buffers that are lost together",
    [OBSTACLE_NO_BODY] = "belongs to an object whose destructor the compiler writes",
    [OBSTACLE_NO_DESTRUCTOR] = "belongs to an object that may live on after that function",
    [OBSTACLE_TOO_LARGE] = "passes through code that could not be checked on every path",
};

// The function's name in the family's release: "f" of "f(%, stream)".
static const char *family_releaser(Arena *arena, const Family *family) {
    const char *call = family->release + (g_str_has_prefix(family->release, "%->") ? strlen("%->") : 0);
    const char *arguments = strrchr(call, '(');
    size_t length = arguments ? (size_t)(arguments - call) : strcspn(call, " ");
    return arena_printf(arena, "%.*s", (int)length, call);
}

const char *rules_obstacle(const Incident *incident, Arena *arena) {
    Obstacle obstacle = incident->verdict.obstacle;
    if (!obstacle.kind) return NULL;
    const char *problem = PROBLEMS[obstacle.kind];
    if (obstacle.kind == OBSTACLE_IN_USE && obstacle.callee)
        problem = arena_printf(arena, "may still be in use after `%s`", obstacle.callee);
    if (obstacle.kind == OBSTACLE_NEEDS_ARGUMENTS)
        problem = arena_printf(arena, "needs `%s`, which takes more than the buffer",
                               family_releaser(arena, incident->buffers->family));
    const char *name = incident->accumulated ? incident->accumulated_name : incident->name;
    if (!obstacle.where.line) return arena_printf(arena, "`%s` %s", name, problem);
    return arena_printf(arena, "`%s` %s (%s)", name, problem, short_place(arena, obstacle.where));
}

const char *phrase_releaser(FindingWriter *writer) {
    const Verdict *verdict = &writer->incident->verdict;
    bool is_own = verdict->own_release && !verdict->needs_cast;
    const char *name = is_own ? verdict->own_release : verdict->api_release;
    if (!name) name = writer->incident->releaser;
    return name ? name : family_releaser(writer->arena, writer->incident->buffers->family);
}

const char *phrase_release(FindingWriter *writer) {
    const Verdict *verdict = &writer->incident->verdict;
    if (verdict->obstacle.kind || !verdict->buffer) return NULL;
    if (verdict->has_arguments) {
        g_autoptr(GString) call = g_string_new(writer->incident->buffers->family->release);
        g_string_replace(call, "%", verdict->buffer, 0);
        return arena_strdup(writer->arena, call->str);
    }
    return SAY(writer, "%s(%s%s)", phrase_releaser(writer), verdict->needs_address ? "&" : "",
               verdict->buffer);
}

static const char *end_of_life(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->accumulated) return "its life ends with its container's";
    if (incident->kind == INCIDENT_KEPT || incident->kind == INCIDENT_LEFT)
        return "its life ends with the process";
    if (incident->kind == INCIDENT_OMITTED)
        return SAY(writer, "it is left behind by `%s` (%s)", incident->destructor.name,
                   phrase_place(writer, incident->destructor.where));
    if (incident->overwritten)
        return SAY(writer, "its life ends at the store at %s",
                   phrase_place(writer, step_location(step_innermost(incident->overwritten))));
    if (incident->exit_count) return SAY(writer, "its life ends at %s", phrase_exits(writer));
    return incident->is_in_loop ? "its life ends with the iteration"
                                : SAY(writer, "its life ends in `%s`", writer->finding.function);
}

// The function is named where the trouble is only how or where to call it.
static const char *withheld_release(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    ObstacleKind kind = incident->verdict.obstacle.kind;
    bool is_one = incident->buffer_count == 1 && !incident->is_owner && !incident->is_sub_object;
    bool is_matter_of_writing = kind == OBSTACLE_UNSET || kind == OBSTACLE_READ_THERE ||
                                kind == OBSTACLE_NO_NAME || kind == OBSTACLE_IN_MACRO ||
                                kind == OBSTACLE_NO_BODY;
    return is_one && is_matter_of_writing && *phrase_releaser(writer)
               ? SAY(writer, "call of `%s`", phrase_releaser(writer))
               : "release";
}

bool writer_withholds_release(FindingWriter *writer) {
    const char *obstacle = rules_obstacle(writer->incident, writer->arena);
    if (obstacle)
        writer->finding.help = SAY(writer, "%s; no %s is known to be safe, as %s", end_of_life(writer),
                                   withheld_release(writer), obstacle);
    return obstacle != NULL;
}
