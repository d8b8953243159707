// The table of `--statistics`: for each rule, its findings, their causes, and those that were kept back.
#include "report/causes.h"
#include "report/words.h"

#include <string.h>

typedef struct {
    const char *rule;
    size_t findings, causes, known, suppressed;
} Row;

static Row *row_for(GArray *rows, const Finding *finding) {
    for (guint i = 0; i < rows->len; i++)
        if (g_str_equal(g_array_index(rows, Row, i).rule, finding->rule->id))
            return &g_array_index(rows, Row, i);
    g_array_append_vals(rows, &(Row){.rule = finding->rule->id}, 1);
    return &g_array_index(rows, Row, rows->len - 1);
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    if (a->findings != b->findings) return a->findings > b->findings ? -1 : 1;
    if (a->known != b->known) return a->known > b->known ? -1 : 1;
    return strcmp(a->rule, b->rule);
}

static GArray *count_rows(const Report *report) {
    GArray *rows = g_array_new(false, false, sizeof(Row));
    g_autoptr(GPtrArray) causes = report_causes(report, true);
    for (guint i = 0; i < causes->len; i++) {
        const GPtrArray *cause = causes->pdata[i];
        Row *row = row_for(rows, cause->pdata[0]);
        row->findings += cause->len;
        row->causes++;
    }
    for (size_t i = 0; i < report->hidden_count; i++) {
        Row *row = row_for(rows, &report->hidden[i]);
        row->known += report->hidden[i].is_known;
        row->suppressed += !report->hidden[i].is_known;
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

char *report_statistics(const Report *report, bool colour) {
    Printer out = {g_string_new(NULL), colour};
    g_autoptr(GArray) rows = count_rows(report);
    if (rows->len) {
        append_styled(&out, STYLE_BOLD, "findings  causes  baseline  suppressed  rule");
        end_line(&out);
    }
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        append_styled(&out, NULL, "%8zu  %6zu  %8zu  %10zu  %s", row->findings, row->causes, row->known,
                      row->suppressed, row->rule);
        end_line(&out);
    }
    return g_string_free(out.text, FALSE);
}
