// For each finding on the lines asked about: its fix, if one is safe, and a comment that suppresses it. A fix
// costs an analysis, so it is tried only when first asked for.
#include "report/sarif_parts.h"
#include "server/view.h"

#define KIND "quickfix"

static cJSON *add_action(const View *view, cJSON *actions, const Finding *finding, const char *title,
                         const Fix *fix) {
    cJSON *action = sarif_append_object(actions);
    sarif_add_string(action, "title", title);
    cJSON_AddStringToObject(action, "kind", KIND);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"), diagnostic_of(view, finding));
    g_autofree char *uri = workspace_uri(view->workspace, fix->edits->where.path);
    cJSON *edits = cJSON_AddArrayToObject(
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(action, "edit"), "changes"), uri);
    for (const Edit *edit = fix->edits; edit < fix->edits + fix->edit_count; edit++) {
        cJSON *entry = sarif_append_object(edits);
        add_range(entry, editor_edit(view->sources, edit));
        cJSON_AddStringToObject(entry, "newText", edit->text);
    }
    return action;
}

static void add_fix(const View *view, cJSON *actions, const Finding *finding) {
    if (!g_hash_table_contains(view->fixes, finding))
        g_hash_table_insert(view->fixes, (void *)finding,
                            (void *)view->results.fix_for(view->results.run, finding));
    const Fix *fix = g_hash_table_lookup(view->fixes, finding);
    if (!fix) return;
    g_autofree char *title = g_strdup(fix->description);
    *title = g_ascii_toupper(*title);
    cJSON_AddTrueToObject(add_action(view, actions, finding, title, fix), "isPreferred");
}

// A line of its own would break a macro's definition, or whatever else a backslash continues.
static bool is_continued(const View *view, Location where) {
    SourceLine above;
    return sources_line(view->sources, where.path, where.line - 1, &above) && above.length &&
           above.text[above.length - 1] == '\\';
}

static void add_suppression(const View *view, cJSON *actions, const Finding *finding) {
    Location where = finding->where;
    SourceLine line;
    if (!sources_line(view->sources, where.path, where.line, &line) || is_continued(view, where)) return;
    const char *id = finding->rule->id, *line_end = line.text[line.length] == '\r' ? "\r\n" : "\n";
    g_autofree char *comment = g_strdup_printf("%.*s// gpulint-ignore(%s)%s", (int)strspn(line.text, " \t"),
                                               line.text, id, line_end);
    g_autofree char *title = g_strdup_printf("Suppress %s here", id);
    Edit edit = {{where.path, where.line, 1, where.line, 1}, comment};
    add_action(view, actions, finding, title, &(Fix){.edits = &edit, .edit_count = 1});
}

static bool wants_quick_fixes(const cJSON *params) {
    const cJSON *kinds = json_at(params, "context.only");
    for (const cJSON *kind = kinds ? kinds->child : NULL; kind; kind = kind->next)
        if (g_strcmp0(cJSON_GetStringValue(kind), KIND) == 0) return true;
    return !kinds || !kinds->child;
}

cJSON *view_code_actions(const View *view, const cJSON *params) {
    g_autofree char *path = path_of_uri(json_text_at(params, "textDocument.uri"));
    if (!path || !wants_quick_fixes(params)) return NULL;
    unsigned first = json_count_at(params, "range.start.line") + 1;
    unsigned last = json_count_at(params, "range.end.line") + 1;
    const Report *report = view->results.report;
    cJSON *actions = cJSON_CreateArray();
    for (const Finding *each = report->findings; each < report->findings + report->finding_count; each++) {
        Location where = each->where;
        if (!view_shows(view, each) || !g_str_equal(where.path, path) || where.line > last ||
            MAX(where.line, where.end_line) < first)
            continue;
        add_fix(view, actions, each);
        add_suppression(view, actions, each);
    }
    return actions;
}
