// Says why each buffer was given up on and what to do about it: one notice for each cause.
#include "report/not_followed.h"

#include "report/formats.h"
#include "report/identity.h"

enum { PLACES_IN_NOTICE = 3 };

#define RUN_IT "check it at run time with `gpulint confirm`"
#define ADD_SOURCE "add the function's source file to the run, or describe it in a model"

// `reason` completes "not followed, since".
static const struct {
    const char *reason, *help;
} WORDING[REASON_COUNT] = {
    [REASON_NO_BODY] = {"it goes to a function with no body and no model, which may keep it", ADD_SOURCE},
    [REASON_UNKNOWN_TARGET] = {"it goes through a function pointer whose targets are not known",
                               "add the files that set the pointer to the run, or " RUN_IT},
    [REASON_UNKNOWN_MEMORY] = {"it is stored in memory that comes from a function with no body", ADD_SOURCE},
    [REASON_UNKNOWN_RESULT] = {"its release depends on what a function with no body does", ADD_SOURCE},
    [REASON_MAY_NOT_RETURN] = {"it is released before a call that is assumed not to return",
                               "declare the function `noreturn`, or return after it"},
    [REASON_MAY_BE_REFUSED] = {"the result is only tested, so the call is assumed to be refused",
                               "keep the result in a variable, and release it if it is not null"},
    [REASON_RUNS_ONCE] = {"the function that fills the field is assumed to run once for each object",
                          "assert that the field is null there, or add the function's callers to the run"},
    [REASON_BOUNDED] =
        {"each step adds one to a container that only its destructor empties, which is assumed to stay small",
         "take out the elements that are no longer needed, or " RUN_IT},
    [REASON_OTHER_KIND] =
        {"a release that could not release it is assumed to be for other objects of its struct",
         "add the callers of that release to the run"},
    [REASON_OTHER_OWNER] = {"its destructor leaves it, and another owner is assumed to release it",
                            "add the code that hands it over to the run, or " RUN_IT},
    [REASON_GETTER] = {"it is lent to a handle or a library, from which a getter may take it back", RUN_IT},
    [REASON_UNKNOWN_STREAM] = {"its order with queued work depends on a stream or an event of unknown origin",
                               "add the file that creates the stream to the run"},
    [REASON_NO_DESTRUCTOR] = {"a struct keeps it, and no code that could be followed releases that field",
                              "add the file with the struct's destructor to the run, or write one"},
    [REASON_GLOBAL] = {"a global keeps it, and no code that could be followed releases that global",
                       "release it at shutdown, or add the file that does to the run"},
    [REASON_LOST_CODE] =
        {"code that did not parse names it",
         "correct the error, or pass the build's flags after `--` or through `-p BUILD_DIR`"},
    [REASON_TANGLED] = {"the conditions that decide its fate are too tangled",
                        "simplify the conditions around its release, or " RUN_IT},
    [REASON_TOO_LARGE] = {"a function or an object that it passes through is too large",
                          "split the function, or " RUN_IT},
    [REASON_RECURSION] = {"it goes deeper into a recursion than is followed", RUN_IT},
    [REASON_MANY_TARGETS] = {"its fate depends on which of several functions an indirect call reaches",
                             RUN_IT},
    [REASON_VARIADIC] = {"it is among the variable arguments of a function",
                         "pass it as a named parameter, or " RUN_IT},
    [REASON_UNKNOWN_INDEX] = {"it is in an array, at an index that cannot be worked out", RUN_IT},
    [REASON_LOOP] = {"its release depends on how often a loop runs",
                     "fill and release by loops with the same bounds, or " RUN_IT},
    [REASON_BYTE_COPY] = {"the pointer is copied as bytes", "copy the pointer by assignment, or " RUN_IT},
    [REASON_COMPUTED_POINTER] = {"it is reached through a pointer that is computed from another",
                                 "keep the pointer that the allocation gave, or " RUN_IT},
    [REASON_ALIASED] = {"two pointers that are taken to differ may be the same", RUN_IT},
    [REASON_REFERENCE_COUNT] = {"its release depends on a count of references that is not known", RUN_IT},
};

char *not_followed_reason(const NotFollowed *entry) {
    const char *reason = WORDING[entry->reason].reason;
    return entry->subject ? g_strdup_printf("%s (`%s`)", reason, entry->subject) : g_strdup(reason);
}

const char *not_followed_help(const NotFollowed *entry) { return WORDING[entry->reason].help; }

static void add_entry(cJSON *list, const NotFollowed *entry, const char *root) {
    g_autofree char *full = not_followed_reason(entry);
    g_autofree char *file = path_in_project(entry->where.path, root);
    cJSON *object = sarif_append_object(list);
    sarif_add_string(object, "buffer", entry->buffer);
    sarif_add_string(object, "file", file);
    cJSON_AddNumberToObject(object, "line", entry->where.line);
    sarif_add_string(object, "reason", full);
    sarif_add_string(object, "help", WORDING[entry->reason].help);
}

void json_add_not_followed(cJSON *object, const Report *report, const char *root) {
    cJSON *list = cJSON_AddArrayToObject(object, "notFollowed");
    for (size_t i = 0; i < report->buffers_not_followed; i++) add_entry(list, &report->not_followed[i], root);
}

static void print_entry(Printer *out, const NotFollowed *entry, const char *folder) {
    g_autofree char *place = location_for_display(entry->where, folder);
    append_styled(out, STYLE_BLUE, "  -->");
    append_styled(out, NULL, " %s: `%s`", place, entry->buffer);
    if (entry->subject) append_styled(out, NULL, ", in the call of `%s`", entry->subject);
    end_line(out);
}

static void print_notice(Printer *out, const Report *report, Reason reason, size_t most, const char *folder) {
    size_t count = 0, shown = 0;
    for (size_t i = 0; i < report->buffers_not_followed; i++)
        count += report->not_followed[i].reason == reason;
    if (!count) return;
    append_styled(out, STYLE_CYAN, reason_is_limit(reason) ? "notice" : "note");
    append_styled(out, STYLE_BOLD, ": %zu buffer%s not followed: %s", count, plural(count),
                  WORDING[reason].reason);
    end_line(out);
    for (size_t i = 0; i < report->buffers_not_followed && shown < most; i++) {
        if (report->not_followed[i].reason != reason) continue;
        print_entry(out, &report->not_followed[i], folder);
        shown++;
    }
    if (count > shown) {
        append_styled(out, NULL, "      and %zu more (`--notes` lists them all)", count - shown);
        end_line(out);
    }
    append_styled(out, STYLE_BLUE, "   =");
    append_styled(out, STYLE_BOLD, " help:");
    append_styled(out, NULL, " %s", WORDING[reason].help);
    end_line(out);
    end_line(out);
}

void report_print_not_followed(const Report *report, bool all, FILE *stream) {
    g_autofree char *folder = resolved_folder(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Printer out = {text, report_wants_colour(stream)};
    for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (all || reason_is_limit((Reason)reason))
            print_notice(&out, report, (Reason)reason, all ? SIZE_MAX : PLACES_IN_NOTICE, folder);
    fputs(text->str, stream);
}
