// Orders and counts a run's results. Workers finish in any order, so every comparison here is total.
#include "report/report.h"

#include "report/order.h"

static int compare_numbers(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

int location_compare(Location a, Location b) {
    int order = g_strcmp0(a.path, b.path);
    if (!order) order = compare_numbers(a.line, b.line);
    return order ? order : compare_numbers(a.column, b.column);
}

static int compare_traces(const Finding *a, const Finding *b) {
    int order = compare_numbers(a->trace_count, b->trace_count);
    for (size_t i = 0; !order && i < a->trace_count; i++)
        order = location_compare(a->trace[i].where, b->trace[i].where);
    return order;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = location_compare(a->where, b->where);
    if (!order) order = g_strcmp0(a->rule->id, b->rule->id);
    if (!order) order = g_strcmp0(a->message, b->message);
    if (!order) order = g_strcmp0(a->function, b->function);
    if (!order) order = g_strcmp0(a->help, b->help);
    return order ? order : compare_traces(a, b);
}

void findings_sort(GArray *findings) { g_array_sort(findings, compare_findings); }

static int compare_gaps(const void *left, const void *right) {
    const Gap *a = left, *b = right;
    int order = compare_numbers(a->kind, b->kind);
    // The subject of these two kinds is the cause that their notice names; the others are listed by place.
    bool by_subject = a->kind == GAP_MISSING_HEADER || a->kind == GAP_SKIPPED_CODE;
    if (!order && by_subject) order = g_strcmp0(a->subject, b->subject);
    if (!order) order = location_compare(a->where, b->where);
    if (!order) order = g_strcmp0(a->subject, b->subject);
    return order ? order : g_strcmp0(a->cause, b->cause);
}

GArray *report_sorted_gaps(const Report *report) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Gap));
    g_array_append_vals(all, report->gaps, report->gap_count);
    g_array_sort(all, compare_gaps);
    GArray *distinct = g_array_new(FALSE, FALSE, sizeof(Gap));
    for (size_t i = 0; i < all->len; i++) {
        const Gap *gap = &g_array_index(all, Gap, i);
        if (i == 0 || compare_gaps(gap - 1, gap) != 0) g_array_append_vals(distinct, gap, 1);
    }
    return distinct;
}

size_t report_count(const Report *report, Level level) {
    size_t count = 0;
    for (size_t i = 0; i < report->finding_count; i++) count += report->findings[i].level == level;
    return count;
}

bool report_has_failed_file(const Report *report) {
    for (size_t i = 0; i < report->gap_count; i++)
        if (report->gaps[i].kind == GAP_FILE_FAILED) return true;
    return false;
}

const char *level_name(Level level) {
    static const char *const names[] = {
        [LEVEL_NOTE] = "note", [LEVEL_WARNING] = "warning", [LEVEL_ERROR] = "error"};
    return names[level];
}
