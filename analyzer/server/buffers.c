// Describes buffers. Names and places stand in code spans, so that no `*` or `<` of the user's is read as
// Markdown.
#include "server/descriptions.h"

#include "engine/ownership/owners.h"
#include "report/not_followed.h"
#include "report/order.h"

enum { MOST_PLACES = 5, MOST_RELEASES = 4 };

// The sites of one statement: an object's buffers, or one buffer on several passes through a loop.
typedef struct {
    const Site *const *sites;
    guint count;
} Statement;

static char *place_of(const Step *step) {
    Location where = step_location(step);
    g_autofree char *name = g_path_get_basename(where.path);
    return g_strdup_printf("`%s:%u`", name, where.line);
}

static guint count_buffers(Statement statement) {
    guint count = 0;
    for (guint i = 0; i < statement.count; i++) {
        guint earlier = 0;
        while (!step_equal(statement.sites[earlier]->acquired, statement.sites[i]->acquired)) earlier++;
        count += earlier == i;
    }
    return count;
}

static void append_size(GString *text, Statement statement) {
    const Buffer *buffer = &statement.sites[0]->buffer;
    guint count = count_buffers(statement);
    if (count > 1) {
        g_string_append_printf(text, "%u buffers", count);
        return;
    }
    g_string_append(text, buffer->family->noun);
    g_autofree char *size = g_format_size_full(buffer->bytes, G_FORMAT_SIZE_IEC_UNITS);
    if (buffer->bytes)
        g_string_append_printf(text, " of %s", size);
    else if (buffer->size)
        g_string_append_printf(text, " of `%s` bytes", buffer->size);
}

static void add_release(GPtrArray *releases, const char *name, const Step *step) {
    g_autofree char *place = place_of(step);
    g_autofree char *release = name ? g_strdup_printf("`%s` at %s", name, place) : g_strdup(place);
    if (!g_ptr_array_find_with_equal_func(releases, release, g_str_equal, NULL))
        g_ptr_array_add(releases, g_steal_pointer(&release));
}

// Those of the acquiring function, and those of the field that holds it.
static GPtrArray *releases_of(Statement statement) {
    GPtrArray *releases = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < statement.count; i++) {
        const Site *site = statement.sites[i];
        for (const StepList *each = site->releases; each; each = each->next)
            add_release(releases, step_callee_name(each->step), each->step);
        const Row *row = site->field ? site->field->row : NULL;
        for (const FieldRelease *each = row ? row->releases : NULL; each; each = each->next_in_row)
            if (each->effect && each->step) add_release(releases, each->function->name, each->step);
    }
    return releases;
}

static bool append_releases(GString *text, Statement statement) {
    g_autoptr(GPtrArray) releases = releases_of(statement);
    for (guint i = 0; i < MIN(releases->len, MOST_RELEASES); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "; released by ", (const char *)releases->pdata[i]);
    if (releases->len > MOST_RELEASES)
        g_string_append_printf(text, " and %u more", releases->len - MOST_RELEASES);
    return releases->len > 0;
}

static const Finding *finding_about(const Finding *findings, size_t count, Location acquired) {
    for (const Finding *finding = findings; finding < findings + count; finding++)
        for (size_t i = 0; i < finding->trace_count; i++)
            if (finding->trace[i].is_acquisition && !finding->trace[i].depth &&
                location_compare(finding->trace[i].where, acquired) == 0)
                return finding;
    return NULL;
}

static const NotFollowed *giving_up(Statement statement) {
    for (guint i = 0; i < statement.count; i++)
        if (statement.sites[i]->entry.reason) return &statement.sites[i]->entry;
    return NULL;
}

static void append_fate(GString *text, const Report *report, Statement statement) {
    Location acquired = step_location(statement.sites[0]->acquired);
    const Finding *finding = finding_about(report->findings, report->finding_count, acquired);
    if (!finding) finding = finding_about(report->hidden, report->hidden_count, acquired);
    const NotFollowed *lost = giving_up(statement);
    g_autofree char *reason = lost ? not_followed_reason(lost) : NULL;
    bool is_released = append_releases(text, statement);
    if (finding) g_string_append_printf(text, "; has a `%s` finding", finding->rule->id);
    if (reason) g_string_append_printf(text, "; not followed, as %s", reason);
    if (!is_released && !finding && !reason)
        g_string_append(text, "; not released by the function that acquires it");
}

static int compare_sites(const void *a, const void *b) {
    return location_compare(step_location((*(const Site *const *)a)->acquired),
                            step_location((*(const Site *const *)b)->acquired));
}

char *describe_buffers(const View *view, const char *name, GPtrArray *sites) {
    g_ptr_array_sort(sites, compare_sites);
    const Site *const *all = (const Site *const *)sites->pdata;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "`%s` holds:\n", name);
    guint places = 0;
    for (guint first = 0, end = 0; first < sites->len; first = end) {
        while (end < sites->len && compare_sites(&all[first], &all[end]) == 0) end++;
        if (places++ >= MOST_PLACES) continue;
        Statement statement = {all + first, end - first};
        g_autofree char *place = place_of(all[first]->acquired);
        g_string_append(text, "\n- ");
        append_size(text, statement);
        g_string_append_printf(text, " from %s", place);
        append_fate(text, view->results.report, statement);
    }
    if (places > MOST_PLACES) g_string_append_printf(text, "\n- and %u more", places - MOST_PLACES);
    return g_string_free(text, false);
}
